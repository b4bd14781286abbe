interactions:
- request:
    body: '{"model":"gpt-4o-mini","messages":[{"role":"user","content":"What is the
      capital of Norway?"}],"max_tokens":100}'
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
      - '112'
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
      string: '{"choices":[{"finish_reason":"stop","index":0,"message":{"role":"assistant","content":"The
        capital of Norway is Oslo."}}],"created":1798900031,"model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion","usage":{"completion_tokens":8,"prompt_tokens":37,"total_tokens":45,"prompt_tokens_details":{"cached_tokens":24}},"id":"chatcmpl-XelPFkjhkUqK6JaFDp2NSZmLB890YCnr","timings":{"cache_n":24,"prompt_n":13,"prompt_ms":3533.253,"prompt_per_token_ms":271.7886923076923,"prompt_per_second":3.679328935686179,"predicted_n":8,"predicted_ms":2026.776,"predicted_per_token_ms":253.347,"predicted_per_second":3.947155482401607}}'
    headers:
      Access-Control-Allow-Origin:
      - ''
      Content-Length:
      - '651'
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
