interactions:
- request:
    body: '{"contents": [{"parts": [{"text": "Say hello."}], "role": "user"}]}'
    headers:
      Content-Type:
      - application/json
      user-agent:
      - google-genai-sdk/3.12.0 gl-python/3.11.7
      x-goog-api-client:
      - google-genai-sdk/3.12.0 gl-python/3.11.7
      x-goog-api-key:
      - SCRUBBED
    method: post
    uri: https://generativelanguage.googleapis.com/v1/models/gemini-2.5-flash:streamGenerateContent?alt=sse
  response:
    body:
      string: 'data: {"candidates": [{"content": {"parts": [{"text": "Gr\u00fc\u00df
        "}]}}]}


        data: {"candidates": [{"content": {"parts": [{"text": "dich"}]}}]}


        '
    headers:
      content-length:
      - '147'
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
