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
      - af36bd28-2f84-4d60-8e05-5c9c7197cb7a
      amz-sdk-request:
      - attempt=1; max=1
    method: POST
    uri: https://bedrock-runtime.us-east-1.amazonaws.com/model/meta.llama3-8b-instruct-v1%3A0/invoke-with-response-stream
  response:
    body:
      string: !!binary |
        AAAAhAAAAEvASlEjDTptZXNzYWdlLXR5cGUHAAVldmVudAs6ZXZlbnQtdHlwZQcABWNodW5rDTpj
        b250ZW50LXR5cGUHABBhcHBsaWNhdGlvbi9qc29ueyJieXRlcyI6ICJleUpuWlc1bGNtRjBhVzl1
        SWpvZ0lsbGxjeUo5In1FcvCcAAABEAAAAEsvkANWDTptZXNzYWdlLXR5cGUHAAVldmVudAs6ZXZl
        bnQtdHlwZQcABWNodW5rDTpjb250ZW50LXR5cGUHABBhcHBsaWNhdGlvbi9qc29ueyJieXRlcyI6
        ICJleUpuWlc1bGNtRjBhVzl1SWpvZ0lpNGlMQ0FpYzNSdmNGOXlaV0Z6YjI0aU9pQWljM1J2Y0NJ
        c0lDSmhiV0Y2YjI0dFltVmtjbTlqYXkxcGJuWnZZMkYwYVc5dVRXVjBjbWxqY3lJNklIc2lhVzV3
        ZFhSVWIydGxia052ZFc1MElqb2dOQ3dnSW05MWRIQjFkRlJ2YTJWdVEyOTFiblFpT2lBeWZYMD0i
        ffMPZHw=
    headers:
      content-type:
      - application/vnd.amazon.eventstream
      server:
      - scripted
      x-amzn-requestid:
      - 5d1f3c1e-0000-4000-8000-000000000001
    status:
      code: 200
      message: OK
version: 1
