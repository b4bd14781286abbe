interactions:
- request:
    body: '{"max_tokens":16,"messages":[{"role":"user","content":"Where is Oslo?"}],"model":"claude-haiku-4-5","system":"Be
      brief."}'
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
      - '121'
      content-type:
      - application/json
      host:
      - api.anthropic.com
      traceparent:
      - 00-29f12f5e763a8d96454d497596c0a370-d4af2386c315cbc4-03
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
      string: '{"id":"chatcmpl-Xn47y9MYpohqGvvWbEQfvvN6XTHD3Qnm","type":"message","role":"assistant","content":[{"type":"text","text":"Oarsen,
        Norway."}],"model":"SmolLM2-135M-Instruct","stop_reason":"end_turn","stop_sequence":null,"usage":{"cache_read_input_tokens":20,"input_tokens":1,"output_tokens":7}}'
    headers:
      Access-Control-Allow-Origin:
      - ''
      Content-Length:
      - '291'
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
