interactions:
- request:
    body: '{"max_tokens":16,"messages":[{"role":"user","content":"Where is Oslo?"}],"model":"claude-haiku-4-5"}'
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
      - '100'
      content-type:
      - application/json
      host:
      - api.anthropic.com
      traceparent:
      - 00-bfc6ee3f821ad8e9b99e748db61c32c8-ea5561422eb598a6-03
      user-agent:
      - AsyncAnthropic/Python 2.25.0
      x-stainless-arch:
      - x64
      x-stainless-async:
      - async:asyncio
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
      string: '{"id":"chatcmpl-BAnvfdRpkYeZL1jFd5AiX0iEKJinIpTI","type":"message","role":"assistant","content":[{"type":"text","text":"Oarsen,
        the capital of Norway, is a city that''s often overlooked"}],"model":"SmolLM2-135M-Instruct","stop_reason":"max_tokens","stop_sequence":null,"usage":{"cache_read_input_tokens":33,"input_tokens":1,"output_tokens":16}}'
    headers:
      Access-Control-Allow-Origin:
      - ''
      Content-Length:
      - '343'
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
