interactions:
- request:
    body: '{"messages": [{"role": "user", "content": [{"text": "Is it raining in Oslo?"}]}]}'
    headers:
      Authorization:
      - SCRUBBED
      Content-Length:
      - '81'
      Content-Type:
      - application/json
      User-Agent:
      - Botocore/1.44.23 ua/2.1 os/linux#7.3.0-fc-v793 md/arch#x86_64 lang/python#3.11.7
        md/pyimpl#CPython m/E,Z,g,b cfg/retry-mode#standard
      X-Amz-Date:
      - 20270102T142129Z
      amz-sdk-invocation-id:
      - aa0406dc-4691-484a-ac6e-ceb9d0680c52
      amz-sdk-request:
      - attempt=1; max=1
    method: POST
    uri: https://bedrock-runtime.us-east-1.amazonaws.com/model/us.anthropic.claude-haiku-4-5-20251001-v1%3A0/converse
  response:
    body:
      string: '{"output": {"message": {"role": "assistant", "content": [{"text": "Yes,
        it is."}]}}, "stopReason": "end_turn", "usage": {"inputTokens": 12, "outputTokens":
        5, "totalTokens": 17}, "metrics": {"latencyMs": 90}}'
    headers:
      content-length:
      - '208'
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
