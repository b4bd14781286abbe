interactions:
- request:
    body: '{"instances": [{"content": "a"}, {"content": "b"}]}'
    headers:
      accept:
      - '*/*'
      accept-encoding:
      - gzip, deflate
      authorization:
      - SCRUBBED
      connection:
      - keep-alive
      content-length:
      - '51'
      content-type:
      - application/json
      host:
      - us-central1-aiplatform.googleapis.com
      user-agent:
      - google-genai-sdk/3.12.0 gl-python/3.11.7
      x-goog-api-client:
      - google-genai-sdk/3.12.0 gl-python/3.11.7
    method: POST
    uri: https://us-central1-aiplatform.googleapis.com/v1beta1/projects/SCRUBBED/locations/us-central1/publishers/google/models/text-embedding-005:predict
  response:
    body:
      string: '{"predictions": [{"embeddings": {"values": [0.125, 0.25, 0.5], "statistics":
        {"token_count": 3}}}, {"embeddings": {"values": [0.125, 0.25, 0.5], "statistics":
        {"token_count": 4.0}}}]}'
    headers:
      content-length:
      - '183'
      content-type:
      - application/json
      server:
      - scripted
    status:
      code: 200
      message: OK
version: 1
