interactions:
- request:
    body: '{"model":"gpt-4o-mini","stream":true,"input":[{"role":"user","content":"What
      is the capital of Norway?"}],"max_output_tokens":16}'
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
      - '129'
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
      string: 'event: response.created

        data: {"type":"response.created","response":{"id":"resp_rfUWMZAkQBvRWdzs9ltUC1gV1Gfuab8n","object":"response","status":"in_progress"}}


        event: response.in_progress

        data: {"type":"response.in_progress","response":{"id":"resp_rfUWMZAkQBvRWdzs9ltUC1gV1Gfuab8n","object":"response","status":"in_progress"}}


        event: response.output_item.added

        data: {"type":"response.output_item.added","item":{"content":[],"id":"msg_8EGPf3vDOlqpSn0OCI09Meo3JPphrYaZ","role":"assistant","status":"in_progress","type":"message"}}


        event: response.content_part.added

        data: {"type":"response.content_part.added","item_id":"msg_8EGPf3vDOlqpSn0OCI09Meo3JPphrYaZ","part":{"type":"output_text","text":""}}


        event: response.output_text.delta

        data: {"type":"response.output_text.delta","item_id":"msg_8EGPf3vDOlqpSn0OCI09Meo3JPphrYaZ","delta":"The"}


        event: response.output_text.delta

        data: {"type":"response.output_text.delta","item_id":"msg_8EGPf3vDOlqpSn0OCI09Meo3JPphrYaZ","delta":"
        capital"}


        event: response.output_text.delta

        data: {"type":"response.output_text.delta","item_id":"msg_8EGPf3vDOlqpSn0OCI09Meo3JPphrYaZ","delta":"
        of"}


        event: response.output_text.delta

        data: {"type":"response.output_text.delta","item_id":"msg_8EGPf3vDOlqpSn0OCI09Meo3JPphrYaZ","delta":"
        Norway"}


        event: response.output_text.delta

        data: {"type":"response.output_text.delta","item_id":"msg_8EGPf3vDOlqpSn0OCI09Meo3JPphrYaZ","delta":"
        is"}


        event: response.output_text.delta

        data: {"type":"response.output_text.delta","item_id":"msg_8EGPf3vDOlqpSn0OCI09Meo3JPphrYaZ","delta":"
        Oslo"}


        event: response.output_text.delta

        data: {"type":"response.output_text.delta","item_id":"msg_8EGPf3vDOlqpSn0OCI09Meo3JPphrYaZ","delta":"."}


        event: response.output_text.done

        data: {"type":"response.output_text.done","item_id":"msg_8EGPf3vDOlqpSn0OCI09Meo3JPphrYaZ","text":"The
        capital of Norway is Oslo."}


        event: response.content_part.done

        data: {"type":"response.content_part.done","item_id":"msg_8EGPf3vDOlqpSn0OCI09Meo3JPphrYaZ","part":{"type":"output_text","annotations":[],"logprobs":[],"text":"The
        capital of Norway is Oslo."}}


        event: response.output_item.done

        data: {"type":"response.output_item.done","item":{"type":"message","status":"completed","id":"msg_8EGPf3vDOlqpSn0OCI09Meo3JPphrYaZ","content":[{"type":"output_text","annotations":[],"logprobs":[],"text":"The
        capital of Norway is Oslo."}],"role":"assistant"}}


        event: response.completed

        data: {"type":"response.completed","response":{"id":"resp_rfUWMZAkQBvRWdzs9ltUC1gV1Gfuab8n","object":"response","created_at":1798900040,"status":"completed","model":"SmolLM2-135M-Instruct","output":[{"type":"message","status":"completed","id":"msg_8EGPf3vDOlqpSn0OCI09Meo3JPphrYaZ","content":[{"type":"output_text","annotations":[],"logprobs":[],"text":"The
        capital of Norway is Oslo."}],"role":"assistant"}],"usage":{"input_tokens":37,"output_tokens":8,"total_tokens":45,"input_tokens_details":{"cached_tokens":36}}}}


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
