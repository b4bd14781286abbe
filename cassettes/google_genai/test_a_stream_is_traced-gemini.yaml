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
    uri: https://generativelanguage.googleapis.com/v1beta/models/gemini-2.5-flash:streamGenerateContent?alt=sse
  response:
    body:
      string: 'data: {"responseId": "resp-1", "modelVersion": "gemini-2.5-flash-001",
        "candidates": [{"content": {"role": "model", "parts": [{"text": "Hel"}]}}],
        "usageMetadata": {"promptTokenCount": 9, "candidatesTokenCount": 2}}


        data: {"responseId": "resp-1", "modelVersion": "gemini-2.5-flash-001", "candidates":
        [{"content": {"role": "model", "parts": [{"text": "lo."}]}, "finishReason":
        "STOP"}], "usageMetadata": {"promptTokenCount": 9, "candidatesTokenCount":
        8}}


        '
    headers:
      content-type:
      - text/event-stream
      server:
      - scripted
      transfer-encoding:
      - chunked
    status:
      code: 200
      message: OK
version: 1
