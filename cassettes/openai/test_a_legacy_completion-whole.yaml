interactions:
- request:
    body: '{"model":"gpt-3.5-turbo-instruct","stream":false,"prompt":"Oslo is","max_tokens":6}'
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
      - '83'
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
    uri: https://api.openai.com/v1/completions
  response:
    body:
      string: '{"choices":[{"text":" a 19th-","index":0,"logprobs":null,"finish_reason":"length"}],"created":1798900041,"model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"text_completion","usage":{"completion_tokens":6,"prompt_tokens":3,"total_tokens":9,"prompt_tokens_details":{"cached_tokens":0}},"id":"chatcmpl-PlM9tGuwqyqArG7N5wf3UwAUHzdlB9vS","timings":{"cache_n":0,"prompt_n":3,"prompt_ms":257.907,"prompt_per_token_ms":85.969,"prompt_per_second":11.63209994300271,"predicted_n":6,"predicted_ms":515.608,"predicted_per_token_ms":85.93466666666666,"predicted_per_second":11.636747296395713}}'
    headers:
      Access-Control-Allow-Origin:
      - ''
      Content-Length:
      - '606'
      Content-Type:
      - application/json; charset=utf-8
      Keep-Alive:
      - timeout=5, max=100
      Server:
      - llama.cpp
    status:
      code: 200
      message: OK
version: 1
