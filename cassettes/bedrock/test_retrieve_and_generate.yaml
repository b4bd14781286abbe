interactions:
- request:
    body: '{"input": {"text": "When does it rain?"}, "retrieveAndGenerateConfiguration":
      {"type": "KNOWLEDGE_BASE", "knowledgeBaseConfiguration": {"knowledgeBaseId":
      "WEATHER001", "modelArn": "us.anthropic.claude-haiku-4-5-20251001-v1:0"}}}'
    headers:
      Authorization:
      - SCRUBBED
      Content-Length:
      - '229'
      Content-Type:
      - application/json
      User-Agent:
      - Botocore/1.44.23 ua/2.1 os/linux#7.3.0-fc-v793 md/arch#x86_64 lang/python#3.11.7
        md/pyimpl#CPython m/E,Z,b cfg/retry-mode#standard
      X-Amz-Date:
      - 20270102T142130Z
      amz-sdk-invocation-id:
      - 09b26558-2f7b-4093-83fb-237123d44213
      amz-sdk-request:
      - attempt=1; max=1
    method: POST
    uri: https://bedrock-agent-runtime.us-east-1.amazonaws.com/retrieveAndGenerate
  response:
    body:
      string: '{"output": {"text": "In October."}, "sessionId": "kb-1"}'
    headers:
      content-length:
      - '56'
      content-type:
      - application/json
      server:
      - scripted
      x-amzn-requestid:
      - 5d1f3c1e-0000-4000-8000-000000000001
    status:
      code: 200
      message: OK
version: 1
