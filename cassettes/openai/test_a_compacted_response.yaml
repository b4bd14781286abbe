interactions:
- request:
    body: '{"model":"gpt-5","input":[{"role":"user","content":"What is the capital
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
      - '86'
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
    uri: https://api.openai.com/v1/responses/compact
  response:
    body:
      string: '{"id": "resp_1", "object": "response.compaction", "output": [{"type":
        "message", "role": "user", "content": "What is the capital of Norway?"}, {"type":
        "compaction", "id": "cmp_1", "encrypted_content": "b3BhcXVl"}], "usage": {"input_tokens":
        12, "output_tokens": 5, "total_tokens": 17}}'
    headers:
      content-length:
      - '286'
      content-type:
      - application/json
      server:
      - scripted
    status:
      code: 200
      message: OK
version: 1
