import pytest

from tests.harmless.apis.api import INPUT_TOKENS, OUTPUT_TOKENS, QUESTION, RESPONSE_ID, WORDS, Api, httpx_of
from tests.kit.replies import sse_reply


class Gemini(Api):
    package, instrumentor = "google.genai", "genaitrace_google_genai:GoogleGenAIInstrumentor"
    provider, model = "gcp.gemini", "gemini-2.5-flash"
    request_id_header = "x-request-id"
    opening, usage_at_opening = 1, (INPUT_TOKENS, 1)
    is_lazy = True

    @property
    def choke_point(self):
        return "google.genai._api_client:BaseApiClient." + self.mode.pick("_request", "_async_request")

    def connect(self, url=None, retries=0, timeout=30, **options):
        sdk = pytest.importorskip(self.package)
        options |= {"base_url": url or self.server.url, "timeout": int(timeout * 1000)}
        if "retry_options" in sdk.types.HttpOptions.model_fields:
            # Without options of its own, a client on aiohttp retries once after sleeping for seconds.
            options["retry_options"] = {"attempts": retries + 1, "initial_delay": 0.001, "max_delay": 0.001}
        elif retries:
            pytest.skip("This SDK does not retry.")
        if missing := options.keys() - sdk.types.HttpOptions.model_fields.keys():
            pytest.skip(f"This SDK has no {missing}.")
        owner = sdk.Client(http_options=options)
        # The owner is kept, since collecting it closes its async side.
        self.exits.callback(lambda: hasattr(owner, "close") and self.mode.close(self.mode.pick(owner, owner.aio)))
        return self.mode.pick(owner, owner.aio)

    def connect_on_httpx(self, transport=None):
        """Given a transport, the async side leaves aiohttp alone."""
        if not hasattr(self.client, "__aenter__" if self.mode.is_async else "__enter__"):
            pytest.skip("This SDK's clients cannot be closed.")
        transport = transport or self.httpx.AsyncHTTPTransport(verify=False)
        return self.connect(**{self.mode.pick("client_args", "async_client_args"): {"transport": transport}})

    @property
    def httpx(self):
        return httpx_of(self.client._api_client._httpx_client)

    def arguments(self, text=QUESTION):
        return {"model": self.model, "contents": [{"role": "user", "parts": [{"text": text}]}]}

    def method(self, stream):
        return self.client.models.generate_content_stream if stream else self.client.models.generate_content

    def body(self, input_tokens=INPUT_TOKENS):
        return self._chunk("".join(WORDS), input_tokens, OUTPUT_TOKENS, finishReason="STOP")

    def events(self, input_tokens=INPUT_TOKENS):
        first, last = WORDS
        return [
            self._chunk(first, input_tokens, 1),
            self._chunk(last, input_tokens, OUTPUT_TOKENS, finishReason="STOP"),
        ]

    def _chunk(self, text, input_tokens, output_tokens, **fields):
        return {
            "candidates": [{"content": {"role": "model", "parts": [{"text": text}]}, **fields}],
            "usageMetadata": {"promptTokenCount": input_tokens, "candidatesTokenCount": output_tokens},
            "modelVersion": self.model,
            "responseId": RESPONSE_ID,
        }

    def framed(self, *steps, **options):
        return sse_reply(*steps, **options)

    def error_event(self):
        return {"error": {"code": 503, "status": "UNAVAILABLE", "message": "No."}}
