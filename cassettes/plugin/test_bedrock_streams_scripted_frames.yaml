interactions:
- request:
    body: '{}'
    headers:
      Accept-Encoding:
      - identity
      Authorization:
      - SCRUBBED
      Content-Length:
      - '2'
      User-Agent:
      - aiobotocore/3.11.0 md/Botocore#1.44.23 ua/2.1 os/linux#7.3.0-fc-v793 md/arch#x86_64
        lang/python#3.11.7 md/pyimpl#CPython m/Z,b,g,E cfg/retry-mode#standard botocore/1.44.23
      X-Amz-Date:
      - 20270102T141938Z
      amz-sdk-invocation-id:
      - 6fae6ed1-abbc-430f-ae77-e020b10927bd
      amz-sdk-request:
      - attempt=1; max=3
    method: POST
    uri: https://bedrock-runtime.us-east-1.amazonaws.com/model/meta.llama3-8b-instruct-v1%3A0/invoke-with-response-stream
  response:
    body:
      string: !!binary |
        AAAAhAAAAEvASlEjDTptZXNzYWdlLXR5cGUHAAVldmVudAs6ZXZlbnQtdHlwZQcABWNodW5rDTpj
        b250ZW50LXR5cGUHABBhcHBsaWNhdGlvbi9qc29ueyJieXRlcyI6ICJleUpuWlc1bGNtRjBhVzl1
        SWpvZ0lraGxiQ0o5In2FlOAtAAAAhAAAAEvASlEjDTptZXNzYWdlLXR5cGUHAAVldmVudAs6ZXZl
        bnQtdHlwZQcABWNodW5rDTpjb250ZW50LXR5cGUHABBhcHBsaWNhdGlvbi9qc29ueyJieXRlcyI6
        ICJleUpuWlc1bGNtRjBhVzl1SWpvZ0lteHZJbjA9In0eKp1o
    headers:
      content-type:
      - application/vnd.amazon.eventstream
      server:
      - scripted
      transfer-encoding:
      - chunked
    status:
      code: 200
      message: OK
version: 1
