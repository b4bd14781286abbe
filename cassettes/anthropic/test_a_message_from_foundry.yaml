interactions:
- request:
    body: '{"max_tokens":64,"messages":[{"role":"user","content":"Where is Oslo?"}],"model":"claude-haiku-4-5","stream":false}'
    headers:
      accept:
      - application/json
      accept-encoding:
      - gzip, deflate
      anthropic-version:
      - '2026-10-21'
      api-key:
      - SCRUBBED
      connection:
      - keep-alive
      content-length:
      - '115'
      content-type:
      - application/json
      host:
      - demo.services.ai.azure.com
      traceparent:
      - 00-0f970cda387b55e480f2a6971ddac648-101678bae5f2648d-03
      user-agent:
      - AsyncAnthropicFoundry/Python 2.25.0
      x-api-key:
      - SCRUBBED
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
    uri: https://demo.services.ai.azure.com/anthropic/v1/messages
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
