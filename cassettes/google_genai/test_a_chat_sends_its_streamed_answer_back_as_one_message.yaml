interactions:
- request:
    body: '{"contents": [{"parts": [{"text": "Say hello."}], "role": "user"}], "generationConfig":
      {}}'
    headers:
      accept:
      - '*/*'
      accept-encoding:
      - gzip, deflate
      connection:
      - keep-alive
      content-length:
      - '91'
      content-type:
      - application/json
      host:
      - generativelanguage.googleapis.com
      user-agent:
      - google-genai-sdk/3.12.0+afc+chat gl-python/3.11.7
      x-goog-api-client:
      - google-genai-sdk/3.12.0+afc+chat gl-python/3.11.7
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
- request:
    body: '{"contents": [{"parts": [{"text": "Say hello."}], "role": "user"}, {"parts":
      [{"text": "Hel"}], "role": "model"}, {"parts": [{"text": "lo."}], "role": "model"},
      {"parts": [{"text": "Say goodbye."}], "role": "user"}], "generationConfig":
      {}}'
    headers:
      accept:
      - '*/*'
      accept-encoding:
      - gzip, deflate
      connection:
      - keep-alive
      content-length:
      - '240'
      content-type:
      - application/json
      host:
      - generativelanguage.googleapis.com
      user-agent:
      - google-genai-sdk/3.12.0+afc+chat gl-python/3.11.7
      x-goog-api-client:
      - google-genai-sdk/3.12.0+afc+chat gl-python/3.11.7
      x-goog-api-key:
      - SCRUBBED
    method: POST
    uri: https://generativelanguage.googleapis.com/v1beta/models/gemini-2.5-flash:generateContent
  response:
    body:
      string: '{"responseId": "resp-1", "modelVersion": "gemini-2.5-flash-001", "candidates":
        [{"content": {"role": "model", "parts": [{"text": "Bye."}]}, "finishReason":
        "STOP"}], "usageMetadata": {"promptTokenCount": 9, "candidatesTokenCount":
        8}}'
    headers:
      content-length:
      - '234'
      content-type:
      - application/json
      server:
      - scripted
    status:
      code: 200
      message: OK
version: 1
