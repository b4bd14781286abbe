"""Sets up the cassette that pytest-recording opens for a test."""

import re
from collections.abc import Sequence
from typing import Any, NoReturn

import pytest
from vcr.errors import CannotOverwriteExistingCassetteException  # type: ignore[import-untyped]

from genaitrace_pytest._credentials import use_dummies
from genaitrace_pytest._matching import after_scrubbing
from genaitrace_pytest._network import loopback_only
from genaitrace_pytest._scrubbing import ScrubbingPersister, scrub_request
from genaitrace_pytest._secrets import Secrets


def make_safe(recorder: Any) -> None:
    """Add scrubbing on top of whatever the user's `vcr_config` and marks ask for."""
    # Every call to a model has the same URL, so only the body tells a recorded request from a new one.
    recorder.match_on = (*recorder.match_on, "body")
    merge = recorder.get_merged_config

    def get_merged_config(**options: Any) -> dict[str, Any]:
        config = merge(**options)
        safe = {"persister": ScrubbingPersister(config["persister"]), "match_on": after_scrubbing(config["match_on"])}
        return {**config, **safe}

    recorder.get_merged_config = get_merged_config


def replay_only(cassette: Any, patch: pytest.MonkeyPatch, allowed_hosts: Sequence[str], refusals: list[str]) -> None:
    """Give the SDKs dummy keys, and fail the test on any request that the cassette does not hold."""
    filter_request = cassette.filter_request
    allowed = list(allowed_hosts)

    def refuse(message: str) -> NoReturn:
        refusals.append(message)
        # This is not an `Exception`, so the SDKs neither retry it nor turn it into a connection error.
        pytest.fail(message, pytrace=False)

    def refuse_host(host: str) -> NoReturn:
        refuse(
            f"This test replays a cassette, but tried to reach {host} in a way that vcrpy does not record."
            " If the test needs that host, name it in --allowed-hosts."
        )

    def refuse_unless_ignored(request: Any) -> None:
        if filter_request(request):
            miss = CannotOverwriteExistingCassetteException(
                cassette=cassette, failed_request=scrub_request(request, Secrets())
            )
            reason = str(miss).partition("\nHow to fix:")[0]
            refuse(f"{reason}\nThe request was not sent. To record it, run this test with --record-mode=rewrite.")
        allowed.append(f"{re.escape(request.host)}$")  # The user's `ignore_hosts` lets it through.

    # vcrpy's stubs call this once they have found nothing to play, to learn whether the request is one to ignore.
    cassette.filter_request = refuse_unless_ignored
    loopback_only(patch, refuse_host, allowed)
    use_dummies(patch, [request.uri for request in cassette.requests])
