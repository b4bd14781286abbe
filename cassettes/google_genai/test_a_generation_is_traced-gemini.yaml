interactions:
- request:
    body: '{"contents": [{"parts": [{"text": "Say hello."}], "role": "user"}]}'
    headers:
      accept:
      - '*/*'
      accept-encoding:
      - gzip, deflate
      connection:
      - keep-alive
      content-length:
      - '67'
      content-type:
      - application/json
      host:
      - generativelanguage.googleapis.com
      user-agent:
      - google-genai-sdk/3.12.0 gl-python/3.11.7
      x-goog-api-client:
      - google-genai-sdk/3.12.0 gl-python/3.11.7
      x-goog-api-key:
      - SCRUBBED
    method: POST
    uri: https://generativelanguage.googleapis.com/v1beta/models/gemini-2.5-flash:generateContent
  response:
    body:
      string: '{"responseId": "resp-1", "modelVersion": "gemini-2.5-flash-001", "candidates":
        [{"content": {"role": "model", "parts": [{"text": "Hello."}]}, "finishReason":
        "STOP"}], "usageMetadata": {"promptTokenCount": 9, "candidatesTokenCount":
        8}}'
    headers:
      content-length:
      - '236'
      content-type:
      - application/json
      server:
      - scripted
    status:
      code: 200
      message: OK
version: 1
