interactions:
- request:
    body: '{"prompt": "Is it raining?", "max_gen_len": 9}'
    headers:
      Authorization:
      - SCRUBBED
      Content-Length:
      - '46'
      User-Agent:
      - Botocore/1.44.23 ua/2.1 os/linux#7.3.0-fc-v793 md/arch#x86_64 lang/python#3.11.7
        md/pyimpl#CPython m/E,Z,b cfg/retry-mode#standard
      X-Amz-Date:
      - 20270102T142130Z
      amz-sdk-invocation-id:
      - bd234e47-fe91-4346-861f-baf166eca535
      amz-sdk-request:
      - attempt=1; max=1
    method: POST
    uri: https://bedrock-runtime.us-east-1.amazonaws.com/model/meta.llama3-8b-instruct-v1%3A0/invoke
  response:
    body:
      string: '{"generation": "Yes.", "stop_reason": "stop"}'
    headers:
      content-length:
      - '45'
      content-type:
      - application/json
      server:
      - scripted
      x-amzn-bedrock-input-token-count:
      - '4'
      x-amzn-bedrock-output-token-count:
      - '2'
      x-amzn-requestid:
      - 5d1f3c1e-0000-4000-8000-000000000001
    status:
      code: 200
      message: OK
version: 1
