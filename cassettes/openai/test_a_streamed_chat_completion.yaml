interactions:
- request:
    body: '{"model":"gpt-4o-mini","stream":true,"messages":[{"role":"user","content":"What
      is the capital of Norway?"}],"max_tokens":12,"stream_options":{"include_usage":true}}'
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
      - '165'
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
      string: 'data: {"choices":[{"finish_reason":null,"index":0,"delta":{"role":"assistant","content":null}}],"created":1798900032,"id":"chatcmpl-t1FKr7wSWcfzjAeueYPWn6yKqRl6Uohr","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":"The"}}],"created":1798900032,"id":"chatcmpl-t1FKr7wSWcfzjAeueYPWn6yKqRl6Uohr","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" capital"}}],"created":1798900032,"id":"chatcmpl-t1FKr7wSWcfzjAeueYPWn6yKqRl6Uohr","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" of"}}],"created":1798900033,"id":"chatcmpl-t1FKr7wSWcfzjAeueYPWn6yKqRl6Uohr","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" Norway"}}],"created":1798900033,"id":"chatcmpl-t1FKr7wSWcfzjAeueYPWn6yKqRl6Uohr","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" is"}}],"created":1798900033,"id":"chatcmpl-t1FKr7wSWcfzjAeueYPWn6yKqRl6Uohr","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" Oslo"}}],"created":1798900034,"id":"chatcmpl-t1FKr7wSWcfzjAeueYPWn6yKqRl6Uohr","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":"."}}],"created":1798900034,"id":"chatcmpl-t1FKr7wSWcfzjAeueYPWn6yKqRl6Uohr","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":"stop","index":0,"delta":{}}],"created":1798900034,"id":"chatcmpl-t1FKr7wSWcfzjAeueYPWn6yKqRl6Uohr","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[],"created":1798900034,"id":"chatcmpl-t1FKr7wSWcfzjAeueYPWn6yKqRl6Uohr","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk","usage":{"completion_tokens":8,"prompt_tokens":37,"total_tokens":45,"prompt_tokens_details":{"cached_tokens":36}},"timings":{"cache_n":36,"prompt_n":1,"prompt_ms":388.385,"prompt_per_token_ms":388.385,"prompt_per_second":2.5747647308727166,"predicted_n":8,"predicted_ms":2331.311,"predicted_per_token_ms":291.413875,"predicted_per_second":3.4315455981634364}}


        data: [DONE]


        '
    headers:
      Access-Control-Allow-Origin:
      - ''
      Content-Type:
      - text/event-stream
      Keep-Alive:
      - timeout=5, max=100
      Server:
      - llama.cpp
      Transfer-Encoding:
      - chunked
    status:
      code: 200
      message: OK
version: 1
