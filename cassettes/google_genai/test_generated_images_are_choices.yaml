interactions:
- request:
    body: '{"instances": [{"prompt": "A cat"}], "parameters": {"sampleCount": 2}}'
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
      - '70'
      content-type:
      - application/json
      host:
      - us-central1-aiplatform.googleapis.com
      user-agent:
      - google-genai-sdk/3.12.0 gl-python/3.11.7
      x-goog-api-client:
      - google-genai-sdk/3.12.0 gl-python/3.11.7
    method: POST
    uri: https://us-central1-aiplatform.googleapis.com/v1beta1/projects/SCRUBBED/locations/us-central1/publishers/google/models/imagen-4.0:predict
  response:
    body:
      string: '{"predictions": [{"bytesBase64Encoded": "iVBORzEy", "mimeType": "image/png"},
        {"raiFilteredReason": "Filtered."}, {"contentType": "Positive Prompt", "safetyAttributes":
        {"categories": ["Violence"], "scores": [0.1]}}]}'
    headers:
      content-length:
      - '217'
      content-type:
      - application/json
      server:
      - scripted
    status:
      code: 200
      message: OK
version: 1
