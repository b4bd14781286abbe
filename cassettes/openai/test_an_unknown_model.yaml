interactions:
- request:
    body: '{"model":"no-such-model","messages":[{"role":"user","content":"What is
      the capital of Norway?"}]}'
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
      - '97'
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
      string: '{"error": {"message": "There is no such model.", "type": "invalid_request_error",
        "code": "model_not_found"}}'
    headers:
      content-length:
      - '109'
      content-type:
      - application/json
      server:
      - scripted
    status:
      code: 404
      message: Not Found
version: 1
