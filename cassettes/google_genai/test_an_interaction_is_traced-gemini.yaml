interactions:
- request:
    body: '{"model":"gemini-2.5-flash","input":"Say hello."}'
    headers:
      accept:
      - application/json
      accept-encoding:
      - gzip, deflate
      connection:
      - keep-alive
      content-length:
      - '49'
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
    uri: https://generativelanguage.googleapis.com/v1beta/interactions
  response:
    body:
      string: '{"id": "int-1", "model": "gemini-2.5-flash", "status": "completed",
        "usage": {"total_input_tokens": 12, "total_output_tokens": 5, "total_thought_tokens":
        20, "total_cached_tokens": 4}, "steps": [{"type": "model_output", "content":
        [{"type": "text", "text": "Hello."}]}]}'
    headers:
      content-length:
      - '270'
      content-type:
      - application/json
      server:
      - scripted
    status:
      code: 200
      message: OK
version: 1
