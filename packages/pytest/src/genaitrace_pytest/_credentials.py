"""What the SDKs need from the environment to build a request that will only be replayed."""

import os
import re
from collections.abc import Iterable
from typing import Any

import pytest

DUMMY = "dummy-for-replay"

# Where a group has two names, the SDK takes either and warns if both are set.
_KEYS = (
    ("OPENAI_API_KEY",),
    ("AZURE_OPENAI_API_KEY",),
    ("ANTHROPIC_API_KEY",),
    ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
    ("AWS_ACCESS_KEY_ID",),
    ("AWS_SECRET_ACCESS_KEY",),
)
# Settings that come from a developer's cloud profile, which CI lacks, and that can be read off a recorded URL.
_FROM_URL = {
    "AWS_DEFAULT_REGION": re.compile(r"://bedrock[\w-]*\.([\w-]+)\.amazonaws\.com"),
    "GOOGLE_CLOUD_PROJECT": re.compile(r"/projects/([^/]+)/locations/"),
    "GOOGLE_CLOUD_LOCATION": re.compile(r"/projects/[^/]+/locations/([^/]+)"),
}


def fill_missing_keys(patch: pytest.MonkeyPatch) -> None:
    for group in _KEYS:
        if not any(os.environ.get(name) for name in group):
            for name in group:
                patch.setenv(name, DUMMY)


def use_dummies(patch: pytest.MonkeyPatch, recorded_urls: Iterable[str]) -> None:
    fill_missing_keys(patch)
    for name in [name for group in _KEYS for name in group if name in os.environ]:
        patch.setenv(name, DUMMY)
    patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    urls = " ".join(recorded_urls)
    for name, pattern in _FROM_URL.items():
        if (found := pattern.search(urls)) and not os.environ.get(name):
            patch.setenv(name, found[1])
    if _FROM_URL["GOOGLE_CLOUD_PROJECT"].search(urls):
        _use_dummy_google_login(patch)


def _use_dummy_google_login(patch: pytest.MonkeyPatch) -> None:
    """Vertex AI clients have no key to set: they ask google-auth for the machine's login, and refresh it."""
    try:
        from google.auth.credentials import Credentials
    except ImportError:
        return

    class DummyLogin(Credentials):
        def refresh(self, request: Any) -> None:
            self.token = DUMMY

    login = DummyLogin()  # type: ignore[no-untyped-call]
    patch.setattr("google.auth.default", lambda *args, **kwargs: (login, os.environ["GOOGLE_CLOUD_PROJECT"]))
