interactions:
- request:
    body: '{"retrievalQuery": {"text": "When does it rain?"}}'
    headers:
      Authorization:
      - SCRUBBED
      Content-Length:
      - '50'
      Content-Type:
      - application/json
      User-Agent:
      - Botocore/1.44.23 ua/2.1 os/linux#7.3.0-fc-v793 md/arch#x86_64 lang/python#3.11.7
        md/pyimpl#CPython m/E,Z,b cfg/retry-mode#standard
      X-Amz-Date:
      - 20270102T142130Z
      amz-sdk-invocation-id:
      - 574023b1-52c6-4935-a3f8-f92db7cdd0f6
      amz-sdk-request:
      - attempt=1; max=1
    method: POST
    uri: https://bedrock-agent-runtime.us-east-1.amazonaws.com/knowledgebases/WEATHER001/retrieve
  response:
    body:
      string: '{"retrievalResults": [{"content": {"text": "Mostly in October."}, "score":
        0.75}]}'
    headers:
      content-length:
      - '82'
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
