interactions:
- request:
    body: '{"max_tokens":64,"messages":[{"role":"user","content":"Where is Oslo?"}],"model":"claude-haiku-4-5","thread":{"type":"create"},"tools":[{"name":"locate","description":"","input_schema":{"additionalProperties":false,"properties":{},"type":"object"}}]}'
    headers:
      accept:
      - application/json
      accept-encoding:
      - gzip, deflate
      anthropic-beta:
      - message-threads-2026-08-12
      anthropic-version:
      - '2026-10-21'
      authorization:
      - SCRUBBED
      connection:
      - keep-alive
      content-length:
      - '250'
      content-type:
      - application/json
      host:
      - api.anthropic.com
      traceparent:
      - 00-99c744c6dcede696eeeccd7d962bb2d1-69553cb03308896c-03
      user-agent:
      - AsyncAnthropic/Python 2.25.0
      x-stainless-arch:
      - x64
      x-stainless-async:
      - async:asyncio
      x-stainless-helper:
      - BetaToolRunner, message-thread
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
    uri: https://api.anthropic.com/v1/messages
  response:
    body:
      string: '{"id": "msg_1", "type": "message", "role": "assistant", "model": "claude-haiku-4-5-20251001",
        "content": [{"type": "tool_use", "id": "toolu_1", "name": "locate", "input":
        {}}], "stop_reason": "tool_use", "stop_sequence": null, "usage": {"input_tokens":
        10, "output_tokens": 15}}'
    headers:
      content-length:
      - '278'
      content-type:
      - application/json
      server:
      - scripted
    status:
      code: 200
      message: OK
- request:
    body: '{"max_tokens":64,"messages":[{"role":"user","content":[{"type":"tool_result","tool_use_id":"toolu_1","content":"Norway"}]}],"model":"claude-haiku-4-5","thread":{"type":"continue","previous_message_id":"msg_1"}}'
    headers:
      accept:
      - application/json
      accept-encoding:
      - gzip, deflate
      anthropic-beta:
      - message-threads-2026-08-12
      anthropic-version:
      - '2026-10-21'
      authorization:
      - SCRUBBED
      connection:
      - keep-alive
      content-length:
      - '210'
      content-type:
      - application/json
      host:
      - api.anthropic.com
      traceparent:
      - 00-99c744c6dcede696eeeccd7d962bb2d1-c41fc7fd04049bdb-03
      user-agent:
      - AsyncAnthropic/Python 2.25.0
      x-stainless-arch:
      - x64
      x-stainless-async:
      - async:asyncio
      x-stainless-helper:
      - BetaToolRunner, message-thread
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
    uri: https://api.anthropic.com/v1/messages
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
