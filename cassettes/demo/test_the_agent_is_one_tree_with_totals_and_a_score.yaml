interactions:
- request:
    body: '{"model":"gpt-4o-mini","messages":[{"role":"user","content":"Order 1042
      is late. Where is it?"}],"tool_choice":"required","tools":[{"type":"function","function":{"name":"look_up_order","description":"Find
      where an order is.","parameters":{"type":"object","properties":{"number":{"type":"string"}},"required":["number"]}}}]}'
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
      - '323'
      content-type:
      - application/json
      host:
      - api.openai.com
      user-agent:
      - OpenAI/Python 3.77.0
      x-stainless-arch:
      - x64
      x-stainless-async:
      - 'false'
      x-stainless-lang:
      - python
      x-stainless-os:
      - Linux
      x-stainless-package-version:
      - 3.77.0
      x-stainless-read-timeout:
      - '600'
      x-stainless-retry-count:
      - '0'
      x-stainless-runtime:
      - CPython
      x-stainless-runtime-version:
      - 3.11.7
    method: POST
    uri: https://api.openai.com/v1/chat/completions
  response:
    body:
      string: '{"id": "chatcmpl-demo", "object": "chat.completion", "created": 1798848000,
        "model": "gpt-4o-mini-2024-07-18", "choices": [{"index": 0, "finish_reason":
        "tool_calls", "message": {"role": "assistant", "tool_calls": [{"id": "call_7Qm2",
        "type": "function", "function": {"name": "look_up_order", "arguments": "{\"number\":\"1042\"}"}}]}}],
        "usage": {"prompt_tokens": 58, "completion_tokens": 17, "total_tokens": 75}}'
    headers:
      content-length:
      - '413'
      content-type:
      - application/json
      server:
      - scripted
    status:
      code: 200
      message: OK
- request:
    body: '{"max_tokens":200,"messages":[{"role":"user","content":"Order 1042 is late.
      Where is it?"}],"model":"claude-haiku-4-5","system":"Answer in two sentences,
      from these facts alone: [{''number'': ''1042'', ''status'': ''held at customs'',
      ''due'': ''Friday''}] [''When an order is over a week late, we refund the shipping.'']"}'
    headers:
      accept:
      - application/json
      accept-encoding:
      - gzip, deflate
      anthropic-version:
      - '2026-10-21'
      authorization:
      - SCRUBBED
      connection:
      - keep-alive
      content-length:
      - '309'
      content-type:
      - application/json
      host:
      - api.anthropic.com
      traceparent:
      - 00-ee6bb95fc1f258152dfd33ca7551ab92-3e6f6673ae20437c-03
      user-agent:
      - Anthropic/Python 2.25.0
      x-stainless-arch:
      - x64
      x-stainless-async:
      - 'false'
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
      string: '{"id": "msg_demo", "type": "message", "role": "assistant", "model":
        "claude-haiku-4-5-20251001", "content": [{"type": "text", "text": "Order 1042
        is held at customs and is due on Friday."}], "stop_reason": "end_turn", "usage":
        {"input_tokens": 71, "output_tokens": 19}}'
    headers:
      content-length:
      - '269'
      content-type:
      - application/json
      server:
      - scripted
    status:
      code: 200
      message: OK
version: 1
