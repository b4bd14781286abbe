interactions:
- request:
    body: '{"model":"tts-1","input":"Hello.","voice":"alloy"}'
    headers:
      accept:
      - application/octet-stream
      accept-encoding:
      - gzip, deflate
      authorization:
      - SCRUBBED
      connection:
      - keep-alive
      content-length:
      - '50'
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
    uri: https://api.openai.com/v1/audio/speech
  response:
    body:
      string: !!binary |
        //sgc291bmQ=
    headers:
      content-type:
      - audio/mpeg
      server:
      - scripted
      transfer-encoding:
      - chunked
    status:
      code: 200
      message: OK
version: 1
