interactions:
- request:
    body: '{"model":"text-embedding-3-small","input":"Oslo","encoding_format":"base64"}'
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
      - '76'
      content-type:
      - application/json
      host:
      - api.openai.com
      user-agent:
      - OpenAI/Python 3.77.0
      x-stainless-arch:
      - x64
      x-stainless-async:
      - 'false'
      x-stainless-lang:
      - python
      x-stainless-os:
      - Linux
      x-stainless-package-version:
      - 3.77.0
      x-stainless-read-timeout:
      - '600'
      x-stainless-retry-count:
      - '0'
      x-stainless-runtime:
      - CPython
      x-stainless-runtime-version:
      - 3.11.7
    method: POST
    uri: https://api.openai.com/v1/embeddings
  response:
    body:
      string: '{"model":"text-embedding-3-small","object":"list","usage":{"prompt_tokens":2,"total_tokens":2},"data":[{"embedding":"uECSvG8yHburz4U86H/OPDRbATzKTZw7xF2luxO6vztOVYa8Y7wxO2LikbnaWcw8OKZtPPjrgLz3V3i8nj+KvBq6PruQosy+WDpuuywMSjxuGqI6ZownulVCbTxseVU8SAu5O8+Tuj26Mog84awoPVBp7Lshugq8aH7WO3IU/L2VV4o8AhB0PFUX7LtEPWA8Uk4tuy3Eo7vSB1Q78nMhvDig+TzRTJa8d+MoPK0dUDzVlQo8HoAQveuKZzyGUFQ8/qYNvEhFHTyMKl87UXDHvEnWoTuiW8G8INRtvL4kGzvuesA7kesyvIcpjjsg3ya8TH1kuQxJHzxfNOs71kUBvBM05zsOm8A7F0/9u2PisrxVGRg8gT9lvLxh3bz3FYk83h2hO3NOJ7ySKa08inmHuzml0TxjADQ7Zwoju3sOoLsroAk8b1zKPPhpdzzlybM8ezPFvJcFNLoBryY8ENLUO13JXTtuPYW8X9YYPDkgIjyTEqC81Vl7PBcoojvp6088o4bju92qqDwRDgG8XbJKvHHc6b1s6pW7UJA9u9kEujtBRsK89PrnPC4nUDzxPCM8VQgwurXcgTysHyi8vH9Buy6UuLvp1l48LZTKOrJHtzyGI7O7tlNkPNR2izqu5jC8isAgO/j56LkyJBW7OsoOvFVSAryBMv48+PIHu4gXu7y7mj08AOPMPEURNz2fkS289yX5O3ifJrwURc25bhcSvCNyIrpAcaC7VBYVvIbz8jsGqa08LgVUvJEElzp6I8W76hz8O4dZx7wLhti8PVnaOkMdsLt7PA68lt0tvEVtKbwfsMM7pUnPPKPHw7uWOhK61hMRPF2FDD0wwEy81A+bPMgalTtKL487V1OwuzXoVrzOvmk8PQagvG1QabuksqM7FFSbuq4Wy7vVsC86JhF6PJnClDyprAM8ab97PKs23jop0UY8eY9VvEcmxLyZ+nS6XfsovbTFJjx/fSS7B110PMEFkTwKRRO8zqTOPDst0ruklSq8negdPIKUgLwU2jO8gsz3OyeDNDxO1jO7tlR1vMFtnTuPo2e8ZxkaPGz2RT/mSiy63QHqu6zLzbuanAi8RMyDPP+ngbvUmAc9bZZmvEZFNjzDtxw75J7nuuIIkT0D9Tk8VKQaO+opfTxQZ4w7qhmhu72ZkzzYtuG7ay8COLCFCTy9fow53vI8vMLpxLzDPM07soe9vPPgdjxglBk85fB+OxPFsbxHqIc7dfzaO0WwtLxKmdC7tqszPMmf6jsjmVe8TyBQvKVfCjyFxKs89ihNvFPfFDxXVDg8ecTpPFA7XjwA43C84TU7vIXFgj37tyK8UTqevIhjGjxbIXy88yF4vHzZprwHQ/a8ee/TvCQqA7gal7g8UfX2uo5iFrv44wc8mUfLO9wRKbz4WL88FEtjO8zWyLvotDY9ASgnPHRJPzx/ey48YWoyPOB+Ezv+nrU7QZSKPP25VDq4Sj08mVFEvX6ZizuqY50729gSvMl0Qzx+low88EsUu7yIxruE0bu7i0gUOdKFHTy2TS+8EGhZPPYaHjx+30w8Y4sqvLAJbTxqYd67jx28O7eGQzyo8rS8ViLlO0cC9LuNB9y81giWPIH5Ory6WSI8KfDnO2/b4Ly4T066MBIxPPlUfjymcWI8d5CDu3PK+bvW/Uq8Nb2NvDWDPTuxh4m8gqPhPOIoSDp5Jdm5DSYvvHIy5rtatp88nydMO77osb3WCS67Bc4zuxtAMLwq0DA8ETYHPKPnlzsfhke84WAjPGDbtDxk1Z88/O2Auw3AYrx5z4a7G0SxO62bO7xXrL47sQkMPLgKSTrgc8Y8FfmFPELEkbvtJ0w8y/QBPCRpLzzWlzy64YrzO5Wg+7qHQ4U9FDckug+3RL2txNA8t4NOvPxSKzyt7qu7o+NCPDSjXLwZQ4+8u0EUPMhh4juuEpG7vQMWO2inATsULlY8vs/rvPNJ+zs7WaK8HKjPvEEyNLwW2b28AtqIPEO+tzs+Ku07viCrPPVWhjsfiim8ksTBvDxzHD0rtkM88kmdOzEt0LuPNMe5aSzlPJM3N7wLFK87hCvQPHkE2bwxQwe8qq1QPOVuibxCCUI8kRi9uxwtLzxNxJS854WEPe1RYjvJhIc5D8SrO86oPTtvVAA4qM5BvMfE4zmMwbG8vyo6PMIXPbvjQqE6bxm/u8zUTbvyMae7d2IDOwplyTxqkZw6B4iuvFPRv7v5j0W7VerROydairuCmBI8tVyVvBlUWrwV2SI8UgDAvAZPszsCLlq8R6mGu3cRn7sGAwc9pvisvDqXdDzFEgk8uGccO2AEjjm7vdW6pQb3utYo5zsrw1453uuYuUa+prlBVRa6DtCFPBfxeLjyVIa8syyIOzF/arutHCy9JK03vJM0krxCQwq8yvjSu7uM6TshOzs7mvMCO4THhTpvN926Dv4ivEXyIjxSQYG8VCqPPHCpX7yHiSo8XgCmu4ujyzsCjqs6/ZWRPPGVFbwV5xs80mQgvFqaXjqbRAu8bckYvixuhDuSqIg87KNUPTdT2TsELE07MRbDO2+LVLwBb+670E2GvCubg716aNo7OaMsPEVD6Ds3ahK8C/c1vGeFGTwAM7G7gix4O9eTxLwowk68uoiiOh/qMjw+djy8SlMCPbZP+zyWKPQ8NXC1us7AuzuUKuq79QmiPNNlRjzX/xM820Q9PLnUKTp9e1a9G2wpPmSeAbodRHE8r+EAvBsdLzw26Io5CJCLPBLYJzu83pe8Hux4PPNJMzp1qVS88EVtvPZJqbsJPdK9mFNluybmgjxIcWu7gc2KPL9GgDxz1Ye7/dTmO5kQ6zy4p7q7TuEhPYAG2bxF0mY8i0WGPL9CoLw8UXy8p+SAvCHtdDyIIcK7DYaMus5etDtPBAk7JH20PE7EorxOcqM8AqRXPHYuort27nu8shXuuwlvhrwWPcs8xHM0vIPVU7uNjBO8nd6KvNzOozy+lj86i9Fuu0M6DLzJ+Wy8rZ2TPPB5cbwQNvM6k2uVPE26vbsku6U7lCXoO0cOwzvpPwA8Ek6+OjNOADwbTx49ytaDPMQ4pTvF7Uq7","index":0,"object":"embedding","encoding_format":"base64"}]}'
    headers:
      Access-Control-Allow-Origin:
      - ''
      Content-Length:
      - '3251'
      Content-Type:
      - application/json; charset=utf-8
      Keep-Alive:
      - timeout=5, max=100
      Server:
      - llama.cpp
    status:
      code: 200
      message: OK
version: 1
