interactions:
- request:
    body: '{"model":"gpt-4o-mini","input":[{"role":"user","content":"What is the capital
      of Norway?"}]}'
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
      - '92'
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
    uri: https://api.openai.com/v1/responses
  response:
    body:
      string: '{"id": "resp_1", "object": "response", "created_at": 1, "model": "gpt-4o-mini-2024-07-18",
        "error": null, "tools": [], "tool_choice": "auto", "parallel_tool_calls":
        true, "status": "completed", "output": [{"type": "message", "id": "msg_1",
        "role": "assistant", "status": "completed", "content": [{"type": "output_text",
        "text": "Oslo.", "annotations": []}]}], "usage": {"input_tokens": 12, "output_tokens":
        5, "total_tokens": 17}}'
    headers:
      content-length:
      - '430'
      content-type:
      - application/json
      server:
      - scripted
    status:
      code: 200
      message: OK
- request:
    body: null
    headers:
      accept:
      - application/json
      accept-encoding:
      - gzip, deflate
      authorization:
      - SCRUBBED
      connection:
      - keep-alive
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
    method: GET
    uri: https://api.openai.com/v1/responses/resp_1
  response:
    body:
      string: '{"id": "resp_1", "object": "response", "created_at": 1, "model": "gpt-4o-mini-2024-07-18",
        "error": null, "tools": [], "tool_choice": "auto", "parallel_tool_calls":
        true, "status": "completed", "output": [{"type": "message", "id": "msg_1",
        "role": "assistant", "status": "completed", "content": [{"type": "output_text",
        "text": "Oslo.", "annotations": []}]}], "usage": {"input_tokens": 12, "output_tokens":
        5, "total_tokens": 17}}'
    headers:
      content-length:
      - '430'
      content-type:
      - application/json
      server:
      - scripted
    status:
      code: 200
      message: OK
version: 1
