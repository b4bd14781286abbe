interactions:
- request:
    body: '{"agent":"deep-research","input":"Dig.","previous_interaction_id":"int-0"}'
    headers:
      accept:
      - application/json
      accept-encoding:
      - gzip, deflate
      connection:
      - keep-alive
      content-length:
      - '74'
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
      string: '{"id": "int-1", "status": "completed", "usage": {"total_input_tokens":
        12, "total_output_tokens": 5, "total_thought_tokens": 20, "total_cached_tokens":
        4}, "steps": [{"type": "model_output", "content": [{"type": "text", "text":
        "Found it."}]}], "agent": "deep-research"}'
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
