interactions:
- request:
    body: '{"requests": [{"content": {"parts": [{"text": "private words"}], "role":
      "user"}, "model": "models/gemini-embedding-2"}]}'
    headers:
      accept:
      - '*/*'
      accept-encoding:
      - gzip, deflate
      connection:
      - keep-alive
      content-length:
      - '121'
      content-type:
      - application/json
      host:
      - generativelanguage.googleapis.com
      user-agent:
      - google-genai-sdk/3.12.0 gl-python/3.11.7
      x-goog-api-client:
      - google-genai-sdk/3.12.0 gl-python/3.11.7
      x-goog-api-key:
      - SCRUBBED
    method: POST
    uri: https://generativelanguage.googleapis.com/v1beta/models/gemini-embedding-2:batchEmbedContents
  response:
    body:
      string: '{"embeddings": [{"values": [0.125, 0.25, 0.5]}], "usageMetadata": {"promptTokenCount":
        4}}'
    headers:
      content-length:
      - '90'
      content-type:
      - application/json
      server:
      - scripted
    status:
      code: 200
      message: OK
version: 1
