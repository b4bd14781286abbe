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
      - 80b33b1c-12e7-4ff4-be65-a482607c65a1
      amz-sdk-request:
      - attempt=1; max=1
    method: POST
    uri: https://bedrock-agent-runtime.us-east-1.amazonaws.com/retrieveAndGenerateStream
  response:
    body:
      string: !!binary |
        AAAAawAAAEz0qpSODTptZXNzYWdlLXR5cGUHAAVldmVudAs6ZXZlbnQtdHlwZQcABm91dHB1dA06
        Y29udGVudC10eXBlBwAQYXBwbGljYXRpb24vanNvbnsidGV4dCI6ICJJbiAiffs6TBwAAABwAAAA
        TOOaMh0NOm1lc3NhZ2UtdHlwZQcABWV2ZW50CzpldmVudC10eXBlBwAGb3V0cHV0DTpjb250ZW50
        LXR5cGUHABBhcHBsaWNhdGlvbi9qc29ueyJ0ZXh0IjogIk9jdG9iZXIuIn0cUAki
    headers:
      content-type:
      - application/vnd.amazon.eventstream
      server:
      - scripted
      x-amzn-bedrock-knowledge-base-session-id:
      - kb-1
      x-amzn-requestid:
      - 5d1f3c1e-0000-4000-8000-000000000001
    status:
      code: 200
      message: OK
version: 1
