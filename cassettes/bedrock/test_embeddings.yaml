interactions:
- request:
    body: '{"inputText": "Rain"}'
    headers:
      Authorization:
      - SCRUBBED
      Content-Length:
      - '21'
      User-Agent:
      - Botocore/1.44.23 ua/2.1 os/linux#7.3.0-fc-v793 md/arch#x86_64 lang/python#3.11.7
        md/pyimpl#CPython m/E,Z,b cfg/retry-mode#standard
      X-Amz-Date:
      - 20270102T142130Z
      amz-sdk-invocation-id:
      - 31a8ab1f-20a1-40e9-be62-17e6e83e2ae9
      amz-sdk-request:
      - attempt=1; max=1
    method: POST
    uri: https://bedrock-runtime.us-east-1.amazonaws.com/model/amazon.titan-embed-text-v2%3A0/invoke
  response:
    body:
      string: '{"embedding": [0.25, -0.5, 0.125], "inputTextTokenCount": 2}'
    headers:
      content-length:
      - '60'
      content-type:
      - application/json
      server:
      - scripted
      x-amzn-bedrock-input-token-count:
      - '2'
      x-amzn-requestid:
      - 5d1f3c1e-0000-4000-8000-000000000001
    status:
      code: 200
      message: OK
version: 1
