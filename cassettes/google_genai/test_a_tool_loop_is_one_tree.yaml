interactions:
- request:
    body: '{"contents": [{"parts": [{"text": "Find me a flight to Oslo."}], "role":
      "user"}], "tools": [{"functionDeclarations": [{"description": "Finds a flight.",
      "name": "find", "parameters_json_schema": {"type": "object", "properties": {"city":
      {"type": "string"}}, "required": ["city"]}, "response_json_schema": {"additionalProperties":
      true, "type": "object"}}]}], "generationConfig": {}}'
    headers:
      accept:
      - '*/*'
      accept-encoding:
      - gzip, deflate
      connection:
      - keep-alive
      content-length:
      - '383'
      content-type:
      - application/json
      host:
      - generativelanguage.googleapis.com
      user-agent:
      - google-genai-sdk/3.12.0+afc+chat gl-python/3.11.7
      x-goog-api-client:
      - google-genai-sdk/3.12.0+afc+chat gl-python/3.11.7
      x-goog-api-key:
      - SCRUBBED
    method: POST
    uri: https://generativelanguage.googleapis.com/v1beta/models/gemini-2.5-flash:generateContent
  response:
    body:
      string: '{"responseId": "resp-1", "modelVersion": "gemini-2.5-flash-001", "candidates":
        [{"content": {"role": "model", "parts": [{"functionCall": {"name": "find",
        "args": {"city": "Oslo"}}}]}, "finishReason": "STOP"}], "usageMetadata": {"promptTokenCount":
        9, "candidatesTokenCount": 8}}'
    headers:
      content-length:
      - '278'
      content-type:
      - application/json
      server:
      - scripted
    status:
      code: 200
      message: OK
- request:
    body: '{"contents": [{"parts": [{"text": "Find me a flight to Oslo."}], "role":
      "user"}, {"parts": [{"functionCall": {"args": {"city": "Oslo"}, "name": "find"}}],
      "role": "model"}, {"parts": [{"functionResponse": {"name": "find", "response":
      {"result": {"flight": "SK1", "to": "Oslo"}}}}], "role": "user"}], "tools": [{"functionDeclarations":
      [{"description": "Finds a flight.", "name": "find", "parameters_json_schema":
      {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]},
      "response_json_schema": {"additionalProperties": true, "type": "object"}}]}],
      "generationConfig": {}}'
    headers:
      accept:
      - '*/*'
      accept-encoding:
      - gzip, deflate
      connection:
      - keep-alive
      content-length:
      - '601'
      content-type:
      - application/json
      host:
      - generativelanguage.googleapis.com
      user-agent:
      - google-genai-sdk/3.12.0+afc+chat gl-python/3.11.7
      x-goog-api-client:
      - google-genai-sdk/3.12.0+afc+chat gl-python/3.11.7
      x-goog-api-key:
      - SCRUBBED
    method: POST
    uri: https://generativelanguage.googleapis.com/v1beta/models/gemini-2.5-flash:generateContent
  response:
    body:
      string: '{"responseId": "resp-1", "modelVersion": "gemini-2.5-flash-001", "candidates":
        [{"content": {"role": "model", "parts": [{"text": "Take SK1."}]}, "finishReason":
        "STOP"}], "usageMetadata": {"promptTokenCount": 9, "candidatesTokenCount":
        8}}'
    headers:
      content-length:
      - '239'
      content-type:
      - application/json
      server:
      - scripted
    status:
      code: 200
      message: OK
version: 1
