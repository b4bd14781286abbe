interactions:
- request:
    body: '{"query":"refunds","max_num_results":3}'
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
      - '39'
      content-type:
      - application/json
      host:
      - api.openai.com
      openai-beta:
      - assistants=v2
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
    uri: https://api.openai.com/v1/vector_stores/vs_1/search
  response:
    body:
      string: '{"object": "vector_store.search_results.page", "data": [{"file_id":
        "file-1", "filename": "faq.md", "score": 0.8, "content": [{"type": "text",
        "text": "14 days."}]}], "has_more": false}'
    headers:
      content-length:
      - '185'
      content-type:
      - application/json
      server:
      - scripted
    status:
      code: 200
      message: OK
version: 1
