interactions:
- request:
    body: '{"max_tokens":16,"messages":[{"role":"user","content":"Say hello."}],"model":"claude-haiku-4-5"}'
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
      - '96'
      content-type:
      - application/json
      host:
      - api.anthropic.com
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
      string: '{"id":"chatcmpl-r3T3koR4r7Igsfwz8P3K5Od20O7Gerdp","type":"message","role":"assistant","content":[{"type":"text","text":"Hello!
        I''m here to help you with any questions or issues you might have"}],"model":"SmolLM2-135M-Instruct","stop_reason":"max_tokens","stop_sequence":null,"usage":{"cache_read_input_tokens":32,"input_tokens":1,"output_tokens":16}}'
    headers:
      Access-Control-Allow-Origin:
      - ''
      Content-Length:
      - '350'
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
