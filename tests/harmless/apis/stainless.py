"""What the openai and anthropic SDKs have in common."""

from functools import partial
from operator import attrgetter

import pytest

from tests.harmless.apis.api import Api, httpx_of
from tests.kit.replies import sse_reply


class Stainless(Api):
    client_class: str
    resource_path: str

    @property
    def sdk(self):
        return pytest.importorskip(self.package)

    @property
    def resource(self):
        return attrgetter(self.resource_path)(self.client)

    @property
    def choke_point(self):
        return f"{self.package}._base_client:{self.mode.pick('Sync', 'Async')}APIClient.request"

    @property
    def httpx(self):
        return httpx_of(self.client._client)

    def connect(self, url=None, retries=0, timeout=30, **http_options):
        sdk, pick = self.sdk, self.mode.pick
        # The server speaks plain HTTP, and loading certificates would take most of each test's time.
        http = pick(sdk.DefaultHttpxClient, sdk.DefaultAsyncHttpxClient)(verify=False, **http_options)
        kind = getattr(sdk, pick("", "Async") + self.client_class)
        client = kind(base_url=url or self.server.url, http_client=http, max_retries=retries, timeout=timeout)
        client._calculate_retry_timeout = lambda *args, **kwargs: 0
        self.exits.callback(lambda: self.mode.call(client.close()))
        return client

    def connect_on_httpx(self, **http_options):
        return self.connect(**http_options)

    def method(self, stream):
        return partial(self.resource.create, stream=stream)

    def framed(self, *steps, **options):
        return sse_reply(*steps, named=True, **options)

    def close(self, stream):
        self.mode.call(stream.close())
