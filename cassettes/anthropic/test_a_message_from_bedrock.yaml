interactions:
- request:
    body: '{"max_tokens":64,"messages":[{"role":"user","content":"Where is Oslo?"}],"anthropic_version":"2026-10-21"}'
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
      - '106'
      content-type:
      - application/json
      host:
      - bedrock-runtime.us-east-1.amazonaws.com
      traceparent:
      - 00-f82f25914f77cf88048903fc8c6e8f16-e45c308103b5cdcd-03
      user-agent:
      - AsyncAnthropicBedrock/Python 2.25.0
      x-amz-date:
      - 20270102T142901Z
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
    uri: https://bedrock-runtime.us-east-1.amazonaws.com/model/anthropic.claude-haiku-4-5/invoke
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
