interactions:
- request:
    body: "--997448938762509daf3e503f312336c2\r\nContent-Disposition: form-data; name=\"model\"\r\n\r\ngpt-4o-transcribe\r\n--997448938762509daf3e503f312336c2\r\nContent-Disposition:
      form-data; name=\"file\"; filename=\"a.wav\"\r\nContent-Type: audio/x-wav\r\n\r\nRIFF4\0\0\0WAVEfmt
      \x10\0\0\0\x01\0\x01\0@\x1F\0\0@\x1F\0\0\x01\0\b\0data\x10\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\r\n--997448938762509daf3e503f312336c2--\r\n"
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
      - '331'
      content-type:
      - multipart/form-data; boundary=997448938762509daf3e503f312336c2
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
    uri: https://api.openai.com/v1/audio/transcriptions
  response:
    body:
      string: '{"text": "Hello.", "usage": {"type": "tokens", "input_tokens": 12,
        "output_tokens": 5, "total_tokens": 17}}'
    headers:
      content-length:
      - '107'
      content-type:
      - application/json
      server:
      - scripted
    status:
      code: 200
      message: OK
version: 1
