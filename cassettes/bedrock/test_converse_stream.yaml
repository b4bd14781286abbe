interactions:
- request:
    body: '{"messages": [{"role": "user", "content": [{"text": "Is it raining in Oslo?"}]}]}'
    headers:
      Authorization:
      - SCRUBBED
      Content-Length:
      - '81'
      Content-Type:
      - application/json
      User-Agent:
      - Botocore/1.44.23 ua/2.1 os/linux#7.3.0-fc-v793 md/arch#x86_64 lang/python#3.11.7
        md/pyimpl#CPython m/E,Z,b cfg/retry-mode#standard
      X-Amz-Date:
      - 20270102T142130Z
      amz-sdk-invocation-id:
      - 9c2ca500-3bba-46de-bb4d-3f7f5423c983
      amz-sdk-request:
      - attempt=1; max=1
    method: POST
    uri: https://bedrock-runtime.us-east-1.amazonaws.com/model/us.anthropic.claude-haiku-4-5-20251001-v1%3A0/converse-stream
  response:
    body:
      string: !!binary |
        AAAAdwAAAFKrtdNuDTptZXNzYWdlLXR5cGUHAAVldmVudAs6ZXZlbnQtdHlwZQcADG1lc3NhZ2VT
        dGFydA06Y29udGVudC10eXBlBwAQYXBwbGljYXRpb24vanNvbnsicm9sZSI6ICJhc3Npc3RhbnQi
        fcEsDzgAAACbAAAAVzb7DT8NOm1lc3NhZ2UtdHlwZQcABWV2ZW50CzpldmVudC10eXBlBwARY29u
        dGVudEJsb2NrRGVsdGENOmNvbnRlbnQtdHlwZQcAEGFwcGxpY2F0aW9uL2pzb257ImNvbnRlbnRC
        bG9ja0luZGV4IjogMCwgImRlbHRhIjogeyJ0ZXh0IjogIlllcywgIn19aC4P6QAAAJwAAABXhNvR
        Lw06bWVzc2FnZS10eXBlBwAFZXZlbnQLOmV2ZW50LXR5cGUHABFjb250ZW50QmxvY2tEZWx0YQ06
        Y29udGVudC10eXBlBwAQYXBwbGljYXRpb24vanNvbnsiY29udGVudEJsb2NrSW5kZXgiOiAwLCAi
        ZGVsdGEiOiB7InRleHQiOiAiaXQgaXMuIn19l2BF+wAAAHsAAABR90xv1Q06bWVzc2FnZS10eXBl
        BwAFZXZlbnQLOmV2ZW50LXR5cGUHAAttZXNzYWdlU3RvcA06Y29udGVudC10eXBlBwAQYXBwbGlj
        YXRpb24vanNvbnsic3RvcFJlYXNvbiI6ICJlbmRfdHVybiJ9Dg+bTAAAAMAAAABOHVNbJQ06bWVz
        c2FnZS10eXBlBwAFZXZlbnQLOmV2ZW50LXR5cGUHAAhtZXRhZGF0YQ06Y29udGVudC10eXBlBwAQ
        YXBwbGljYXRpb24vanNvbnsidXNhZ2UiOiB7ImlucHV0VG9rZW5zIjogMTIsICJvdXRwdXRUb2tl
        bnMiOiA1LCAidG90YWxUb2tlbnMiOiAxN30sICJtZXRyaWNzIjogeyJsYXRlbmN5TXMiOiA5MH19
        OOchaw==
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
