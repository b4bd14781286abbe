interactions:
- request:
    body: '{"model":"gpt-image-1","prompt":"A fjord."}'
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
      - '43'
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
    uri: https://api.openai.com/v1/images/generations
  response:
    body:
      string: '{"created": 1, "data": [{"b64_json": "cGljdHVyZQ=="}], "output_format":
        "png", "usage": {"input_tokens": 12, "output_tokens": 5, "total_tokens": 17,
        "input_tokens_details": {"text_tokens": 12, "image_tokens": 0}}}'
    headers:
      content-length:
      - '213'
      content-type:
      - application/json
      server:
      - scripted
    status:
      code: 200
      message: OK
version: 1
