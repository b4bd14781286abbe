interactions:
- request:
    body: '{"max_tokens":64,"messages":[{"role":"user","content":"Where is Oslo?"}],"anthropic_version":"2026-10-21"}'
    headers:
      accept:
      - application/json
      accept-encoding:
      - gzip, deflate
      authorization:
      - SCRUBBED
      connection:
      - keep-alive
      content-length:
      - '106'
      content-type:
      - application/json
      host:
      - bedrock-runtime.us-east-1.amazonaws.com
      traceparent:
      - 00-d095d34f4fde9c59607898ea64efde09-8fd8acd76280c09c-03
      user-agent:
      - AsyncAnthropicBedrock/Python 2.25.0
      x-amz-date:
      - 20270102T142901Z
      x-stainless-arch:
      - x64
      x-stainless-async:
      - async:asyncio
      x-stainless-helper-method:
      - stream
      x-stainless-lang:
      - python
      x-stainless-os:
      - Linux
      x-stainless-package-version:
      - 2.25.0
      x-stainless-read-timeout:
      - '600'
      x-stainless-retry-count:
      - '0'
      x-stainless-runtime:
      - CPython
      x-stainless-runtime-version:
      - 3.11.7
      x-stainless-stream-helper:
      - messages
      x-stainless-timeout:
      - NOT_GIVEN
    method: POST
    uri: https://bedrock-runtime.us-east-1.amazonaws.com/model/anthropic.claude-haiku-4-5/invoke-with-response-stream
  response:
    body:
      string: !!binary |
        AAAByAAAAEuWFTfODTptZXNzYWdlLXR5cGUHAAVldmVudAs6ZXZlbnQtdHlwZQcABWNodW5rDTpj
        b250ZW50LXR5cGUHABBhcHBsaWNhdGlvbi9qc29ueyJieXRlcyI6ICJleUowZVhCbElqb2dJbTFs
        YzNOaFoyVmZjM1JoY25RaUxDQWliV1Z6YzJGblpTSTZJSHNpYVdRaU9pQWliWE5uWHpFaUxDQWlk
        SGx3WlNJNklDSnRaWE56WVdkbElpd2dJbkp2YkdVaU9pQWlZWE56YVhOMFlXNTBJaXdnSW0xdlpH
        VnNJam9nSW1Oc1lYVmtaUzFvWVdscmRTMDBMVFV0TWpBeU5URXdNREVpTENBaVkyOXVkR1Z1ZENJ
        NklGdGRMQ0FpYzNSdmNGOXlaV0Z6YjI0aU9pQnVkV3hzTENBaWMzUnZjRjl6WlhGMVpXNWpaU0k2
        SUc1MWJHd3NJQ0oxYzJGblpTSTZJSHNpYVc1d2RYUmZkRzlyWlc1eklqb2dNVEFzSUNKdmRYUndk
        WFJmZEc5clpXNXpJam9nTVgwc0lDSnpkRzl3WDJSbGRHRnBiSE1pT2lCdWRXeHNmWDA9In1IGYjV
        AAAA4AAAAEus+ICuDTptZXNzYWdlLXR5cGUHAAVldmVudAs6ZXZlbnQtdHlwZQcABWNodW5rDTpj
        b250ZW50LXR5cGUHABBhcHBsaWNhdGlvbi9qc29ueyJieXRlcyI6ICJleUowZVhCbElqb2dJbU52
        Ym5SbGJuUmZZbXh2WTJ0ZmMzUmhjblFpTENBaWFXNWtaWGdpT2lBd0xDQWlZMjl1ZEdWdWRGOWli
        RzlqYXlJNklIc2lkSGx3WlNJNklDSjBaWGgwSWl3Z0luUmxlSFFpT2lBaUluMTkifVCXZc0AAADk
        AAAAS1l4Jm4NOm1lc3NhZ2UtdHlwZQcABWV2ZW50CzpldmVudC10eXBlBwAFY2h1bmsNOmNvbnRl
        bnQtdHlwZQcAEGFwcGxpY2F0aW9uL2pzb257ImJ5dGVzIjogImV5SjBlWEJsSWpvZ0ltTnZiblJs
        Ym5SZllteHZZMnRmWkdWc2RHRWlMQ0FpYVc1a1pYZ2lPaUF3TENBaVpHVnNkR0VpT2lCN0luUjVj
        R1VpT2lBaWRHVjRkRjlrWld4MFlTSXNJQ0owWlhoMElqb2dJa2x1SUNKOWZRPT0ife/uozQAAADo
        AAAAS5yIy28NOm1lc3NhZ2UtdHlwZQcABWV2ZW50CzpldmVudC10eXBlBwAFY2h1bmsNOmNvbnRl
        bnQtdHlwZQcAEGFwcGxpY2F0aW9uL2pzb257ImJ5dGVzIjogImV5SjBlWEJsSWpvZ0ltTnZiblJs
        Ym5SZllteHZZMnRmWkdWc2RHRWlMQ0FpYVc1a1pYZ2lPaUF3TENBaVpHVnNkR0VpT2lCN0luUjVj
        R1VpT2lBaWRHVjRkRjlrWld4MFlTSXNJQ0owWlhoMElqb2dJazV2Y25kaGVTNGlmWDA9In0zfn4k
        AAAAoAAAAEv0C9jnDTptZXNzYWdlLXR5cGUHAAVldmVudAs6ZXZlbnQtdHlwZQcABWNodW5rDTpj
        b250ZW50LXR5cGUHABBhcHBsaWNhdGlvbi9qc29ueyJieXRlcyI6ICJleUowZVhCbElqb2dJbU52
        Ym5SbGJuUmZZbXh2WTJ0ZmMzUnZjQ0lzSUNKcGJtUmxlQ0k2SURCOSJ9LhxJTQAAAUAAAABLF4PM
        nQ06bWVzc2FnZS10eXBlBwAFZXZlbnQLOmV2ZW50LXR5cGUHAAVjaHVuaw06Y29udGVudC10eXBl
        BwAQYXBwbGljYXRpb24vanNvbnsiYnl0ZXMiOiAiZXlKMGVYQmxJam9nSW0xbGMzTmhaMlZmWkdW
        c2RHRWlMQ0FpWkdWc2RHRWlPaUI3SW5OMGIzQmZjbVZoYzI5dUlqb2dJbVZ1WkY5MGRYSnVJaXdn
        SW5OMGIzQmZjMlZ4ZFdWdVkyVWlPaUJ1ZFd4c0xDQWljM1J2Y0Y5a1pYUmhhV3h6SWpvZ2JuVnNi
        SDBzSUNKMWMyRm5aU0k2SUhzaWFXNXdkWFJmZEc5clpXNXpJam9nTVRBc0lDSnZkWFJ3ZFhSZmRH
        OXJaVzV6SWpvZ01UVjlmUT09In1Wf2IzAAAAiAAAAEsFurwiDTptZXNzYWdlLXR5cGUHAAVldmVu
        dAs6ZXZlbnQtdHlwZQcABWNodW5rDTpjb250ZW50LXR5cGUHABBhcHBsaWNhdGlvbi9qc29ueyJi
        eXRlcyI6ICJleUowZVhCbElqb2dJbTFsYzNOaFoyVmZjM1J2Y0NKOSJ9GIt1oA==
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
