interactions:
- request:
    body: '{"max_tokens":64,"messages":[{"role":"user","content":"Where is Oslo?"}],"stream":false,"anthropic_version":"2026-10-21"}'
    headers:
      accept:
      - application/json
      accept-encoding:
      - gzip, deflate
      authorization:
      - SCRUBBED
      connection:
      - keep-alive
      content-length:
      - '121'
      content-type:
      - application/json
      host:
      - us-east5-aiplatform.googleapis.com
      traceparent:
      - 00-9c00b703935cb698c6261e2d8c8a765c-73bb3f1bda0bb699-03
      user-agent:
      - AsyncAnthropicVertex/Python 2.25.0
      x-stainless-arch:
      - x64
      x-stainless-async:
      - async:asyncio
      x-stainless-lang:
      - python
      x-stainless-os:
      - Linux
      x-stainless-package-version:
      - 2.25.0
      x-stainless-read-timeout:
      - '600'
      x-stainless-retry-count:
      - '0'
      x-stainless-runtime:
      - CPython
      x-stainless-runtime-version:
      - 3.11.7
      x-stainless-timeout:
      - '600'
    method: POST
    uri: https://us-east5-aiplatform.googleapis.com/v1/projects/SCRUBBED/locations/us-east5/publishers/anthropic/models/claude-haiku-4-5:rawPredict
  response:
    body:
      string: '{"id": "msg_1", "type": "message", "role": "assistant", "model": "claude-haiku-4-5-20251001",
        "content": [{"type": "text", "text": "In Norway."}], "stop_reason": "end_turn",
        "stop_sequence": null, "usage": {"input_tokens": 10, "output_tokens": 15}}'
    headers:
      content-length:
      - '248'
      content-type:
      - application/json
      server:
      - scripted
    status:
      code: 200
      message: OK
version: 1
