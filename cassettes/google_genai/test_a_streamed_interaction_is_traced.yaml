interactions:
- request:
    body: '{"model":"gemini-2.5-flash","input":"Say hello.","stream":true}'
    headers:
      accept:
      - text/event-stream
      accept-encoding:
      - gzip, deflate
      connection:
      - keep-alive
      content-length:
      - '63'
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
      string: 'data: {"event_type": "interaction.created", "interaction": {"id": "int-1",
        "model": "gemini-2.5-flash", "status": "in_progress"}}


        data: {"event_type": "step.start", "index": 0, "step": {"type": "model_output"}}


        data: {"event_type": "step.delta", "index": 0, "delta": {"type": "text", "text":
        "Hel"}}


        data: {"event_type": "step.delta", "index": 0, "delta": {"type": "text", "text":
        "lo."}}


        data: {"event_type": "step.stop", "index": 0}


        data: {"event_type": "interaction.completed", "interaction": {"id": "int-1",
        "model": "gemini-2.5-flash", "status": "completed", "usage": {"total_input_tokens":
        12, "total_output_tokens": 5, "total_thought_tokens": 20, "total_cached_tokens":
        4}}}


        data: [DONE]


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
