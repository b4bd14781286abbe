interactions:
- request:
    body: '{"model":"gpt-3.5-turbo-instruct","stream":true,"prompt":"Oslo is","max_tokens":6}'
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
      - '82'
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
      string: 'data: {"choices":[{"text":" a","index":0,"logprobs":null,"finish_reason":null}],"created":1798900041,"model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"text_completion","id":"chatcmpl-wjkHrrfF9cL4qHHAYybsIB0oyybkkSWz"}


        data: {"choices":[{"text":" ","index":0,"logprobs":null,"finish_reason":null}],"created":1798900041,"model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"text_completion","id":"chatcmpl-wjkHrrfF9cL4qHHAYybsIB0oyybkkSWz"}


        data: {"choices":[{"text":"1","index":0,"logprobs":null,"finish_reason":null}],"created":1798900042,"model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"text_completion","id":"chatcmpl-wjkHrrfF9cL4qHHAYybsIB0oyybkkSWz"}


        data: {"choices":[{"text":"9","index":0,"logprobs":null,"finish_reason":null}],"created":1798900042,"model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"text_completion","id":"chatcmpl-wjkHrrfF9cL4qHHAYybsIB0oyybkkSWz"}


        data: {"choices":[{"text":"th","index":0,"logprobs":null,"finish_reason":null}],"created":1798900042,"model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"text_completion","id":"chatcmpl-wjkHrrfF9cL4qHHAYybsIB0oyybkkSWz"}


        data: {"choices":[{"text":"-","index":0,"logprobs":null,"finish_reason":null}],"created":1798900042,"model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"text_completion","id":"chatcmpl-wjkHrrfF9cL4qHHAYybsIB0oyybkkSWz"}


        data: {"choices":[{"text":"","index":0,"logprobs":null,"finish_reason":"length"}],"created":1798900042,"model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"text_completion","usage":{"completion_tokens":6,"prompt_tokens":3,"total_tokens":9,"prompt_tokens_details":{"cached_tokens":2}},"id":"chatcmpl-wjkHrrfF9cL4qHHAYybsIB0oyybkkSWz","timings":{"cache_n":2,"prompt_n":1,"prompt_ms":103.899,"prompt_per_token_ms":103.899,"prompt_per_second":9.624731710603568,"predicted_n":6,"predicted_ms":522.349,"predicted_per_token_ms":87.05816666666668,"predicted_per_second":11.48657315319834}}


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
