interactions:
- request:
    body: '{"max_tokens_to_sample":9,"model":"claude-2.1","prompt":"\n\nHuman: Where
      is Oslo?\n\nAssistant:","stream":true}'
    headers:
      accept:
      - application/json
      accept-encoding:
      - gzip, deflate
      anthropic-version:
      - '2023-06-01'
      connection:
      - keep-alive
      content-length:
      - '112'
      content-type:
      - application/json
      host:
      - api.anthropic.com
      user-agent:
      - AsyncAnthropic/Python 0.125.0
      x-api-key:
      - SCRUBBED
      x-stainless-arch:
      - x64
      x-stainless-async:
      - async:asyncio
      x-stainless-lang:
      - python
      x-stainless-os:
      - Linux
      x-stainless-package-version:
      - 0.125.0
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
    uri: https://api.anthropic.com/v1/complete
  response:
    body:
      string: 'event: completion

        data: {"type": "completion", "id": "compl_1", "model": "claude-2.1", "stop_reason":
        null, "completion": " In"}


        event: completion

        data: {"type": "completion", "id": "compl_1", "model": "claude-2.1", "stop_reason":
        "stop_sequence", "completion": " Norway."}


        '
    headers:
      content-type:
      - text/event-stream
      server:
      - scripted
      transfer-encoding:
      - chunked
    status:
      code: 200
      message: OK
version: 1
