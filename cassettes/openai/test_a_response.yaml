interactions:
- request:
    body: '{"model":"gpt-4o-mini","input":[{"role":"user","content":"What is the capital
      of Norway?"}],"instructions":"Be brief."}'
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
      - '119'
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
    uri: https://api.openai.com/v1/responses
  response:
    body:
      string: '{"completed_at":1798900039,"created_at":1798900039,"id":"resp_n4bfwgdIOC964vEk5a9Pn4AQtJcBw5Ty","model":"SmolLM2-135M-Instruct","object":"response","output":[{"content":[{"type":"output_text","annotations":[],"logprobs":[],"text":"Norway''s
        capital is Oslo."}],"id":"msg_jZqH80vH3X398JCzcP8enrNGwSPgFrSz","role":"assistant","status":"completed","type":"message"}],"status":"completed","usage":{"input_tokens":24,"output_tokens":8,"total_tokens":32,"input_tokens_details":{"cached_tokens":3}}}'
    headers:
      Access-Control-Allow-Origin:
      - ''
      Content-Length:
      - '491'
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
