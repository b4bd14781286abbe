interactions:
- request:
    body: '{"content": {"parts": [{"text": "a"}], "role": "user"}}'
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
      - '55'
      content-type:
      - application/json
      host:
      - us-central1-aiplatform.googleapis.com
      user-agent:
      - google-genai-sdk/3.12.0 gl-python/3.11.7
      x-goog-api-client:
      - google-genai-sdk/3.12.0 gl-python/3.11.7
    method: POST
    uri: https://us-central1-aiplatform.googleapis.com/v1beta1/projects/SCRUBBED/locations/us-central1/publishers/google/models/gemini-embedding-2:embedContent
  response:
    body:
      string: '{"embedding": {"values": [0.125, 0.25, 0.5]}, "usageMetadata": {"promptTokenCount":
        4, "promptTokensDetails": [{"modality": "TEXT", "tokenCount": 4}]}}'
    headers:
      content-length:
      - '151'
      content-type:
      - application/json
      server:
      - scripted
    status:
      code: 200
      message: OK
version: 1
