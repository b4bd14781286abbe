interactions:
- request:
    body: '{"model":"gpt-4o-mini","stream":true,"messages":[{"role":"user","content":"Say
      hello."}]}'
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
      - '89'
      content-type:
      - application/json
      host:
      - api.openai.com
      user-agent:
      - AsyncOpenAI/Python 3.77.0
      x-stainless-arch:
      - x64
      x-stainless-async:
      - async:asyncio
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
      string: 'data: {"choices":[{"finish_reason":null,"index":0,"delta":{"role":"assistant","content":null}}],"created":1798899571,"id":"chatcmpl-mWbYNkAqhVxuAdlZIqDYewTkDNI6VSF3","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":"Hello"}}],"created":1798899571,"id":"chatcmpl-mWbYNkAqhVxuAdlZIqDYewTkDNI6VSF3","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":"!"}}],"created":1798899571,"id":"chatcmpl-mWbYNkAqhVxuAdlZIqDYewTkDNI6VSF3","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" I"}}],"created":1798899571,"id":"chatcmpl-mWbYNkAqhVxuAdlZIqDYewTkDNI6VSF3","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":"''m"}}],"created":1798899571,"id":"chatcmpl-mWbYNkAqhVxuAdlZIqDYewTkDNI6VSF3","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" here"}}],"created":1798899571,"id":"chatcmpl-mWbYNkAqhVxuAdlZIqDYewTkDNI6VSF3","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" to"}}],"created":1798899572,"id":"chatcmpl-mWbYNkAqhVxuAdlZIqDYewTkDNI6VSF3","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" help"}}],"created":1798899572,"id":"chatcmpl-mWbYNkAqhVxuAdlZIqDYewTkDNI6VSF3","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" you"}}],"created":1798899572,"id":"chatcmpl-mWbYNkAqhVxuAdlZIqDYewTkDNI6VSF3","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" with"}}],"created":1798899572,"id":"chatcmpl-mWbYNkAqhVxuAdlZIqDYewTkDNI6VSF3","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" any"}}],"created":1798899572,"id":"chatcmpl-mWbYNkAqhVxuAdlZIqDYewTkDNI6VSF3","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" questions"}}],"created":1798899572,"id":"chatcmpl-mWbYNkAqhVxuAdlZIqDYewTkDNI6VSF3","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" or"}}],"created":1798899572,"id":"chatcmpl-mWbYNkAqhVxuAdlZIqDYewTkDNI6VSF3","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" issues"}}],"created":1798899572,"id":"chatcmpl-mWbYNkAqhVxuAdlZIqDYewTkDNI6VSF3","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" you"}}],"created":1798899572,"id":"chatcmpl-mWbYNkAqhVxuAdlZIqDYewTkDNI6VSF3","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" might"}}],"created":1798899573,"id":"chatcmpl-mWbYNkAqhVxuAdlZIqDYewTkDNI6VSF3","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" have"}}],"created":1798899573,"id":"chatcmpl-mWbYNkAqhVxuAdlZIqDYewTkDNI6VSF3","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":"."}}],"created":1798899573,"id":"chatcmpl-mWbYNkAqhVxuAdlZIqDYewTkDNI6VSF3","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" What"}}],"created":1798899573,"id":"chatcmpl-mWbYNkAqhVxuAdlZIqDYewTkDNI6VSF3","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":"''s"}}],"created":1798899573,"id":"chatcmpl-mWbYNkAqhVxuAdlZIqDYewTkDNI6VSF3","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" on"}}],"created":1798899573,"id":"chatcmpl-mWbYNkAqhVxuAdlZIqDYewTkDNI6VSF3","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" your"}}],"created":1798899573,"id":"chatcmpl-mWbYNkAqhVxuAdlZIqDYewTkDNI6VSF3","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":" mind"}}],"created":1798899573,"id":"chatcmpl-mWbYNkAqhVxuAdlZIqDYewTkDNI6VSF3","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":null,"index":0,"delta":{"content":"?"}}],"created":1798899573,"id":"chatcmpl-mWbYNkAqhVxuAdlZIqDYewTkDNI6VSF3","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk"}


        data: {"choices":[{"finish_reason":"stop","index":0,"delta":{}}],"created":1798899573,"id":"chatcmpl-mWbYNkAqhVxuAdlZIqDYewTkDNI6VSF3","model":"SmolLM2-135M-Instruct","system_fingerprint":"b1-3c585b3","object":"chat.completion.chunk","timings":{"cache_n":32,"prompt_n":1,"prompt_ms":114.455,"prompt_per_token_ms":114.455,"prompt_per_second":8.73705823249312,"predicted_n":24,"predicted_ms":2488.187,"predicted_per_token_ms":103.67445833333333,"predicted_per_second":9.645577281771828}}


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
