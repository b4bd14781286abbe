interactions:
- request:
    body: '{"foundationModel": "us.anthropic.claude-haiku-4-5-20251001-v1:0", "instruction":
      "Advise on rain. Advise on rain. Advise on rain. ", "inputText": "Rain?", "enableTrace":
      true}'
    headers:
      Authorization:
      - SCRUBBED
      Content-Length:
      - '176'
      Content-Type:
      - application/json
      User-Agent:
      - Botocore/1.44.23 ua/2.1 os/linux#7.3.0-fc-v793 md/arch#x86_64 lang/python#3.11.7
        md/pyimpl#CPython m/E,Z,b cfg/retry-mode#standard
      X-Amz-Date:
      - 20270102T142130Z
      amz-sdk-invocation-id:
      - f59b9abe-95c7-463c-b765-bc836ff6a8db
      amz-sdk-request:
      - attempt=1; max=1
    method: POST
    uri: https://bedrock-agent-runtime.us-east-1.amazonaws.com/agents/walk-1
  response:
    body:
      string: !!binary |
        AAAA2gAAAEtHaSCJDTptZXNzYWdlLXR5cGUHAAVldmVudAs6ZXZlbnQtdHlwZQcABXRyYWNlDTpj
        b250ZW50LXR5cGUHABBhcHBsaWNhdGlvbi9qc29ueyJ0cmFjZSI6IHsib3JjaGVzdHJhdGlvblRy
        YWNlIjogeyJtb2RlbEludm9jYXRpb25PdXRwdXQiOiB7Im1ldGFkYXRhIjogeyJ1c2FnZSI6IHsi
        aW5wdXRUb2tlbnMiOiAzMTAsICJvdXRwdXRUb2tlbnMiOiAyNH19fX19fa4SmIEAAACAAAAASzXK
        9+MNOm1lc3NhZ2UtdHlwZQcABWV2ZW50CzpldmVudC10eXBlBwAFY2h1bmsNOmNvbnRlbnQtdHlw
        ZQcAEGFwcGxpY2F0aW9uL2pzb257ImJ5dGVzIjogIlZHRnJaU0JoYmlCMWJXSnlaV3hzWVM0PSJ9
        JjbYrA==
    headers:
      content-type:
      - application/vnd.amazon.eventstream
      server:
      - scripted
      x-amz-bedrock-agent-session-id:
      - walk-1
      x-amzn-requestid:
      - 5d1f3c1e-0000-4000-8000-000000000001
    status:
      code: 200
      message: OK
version: 1
