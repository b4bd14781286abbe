"""The routes of the Interactions API, and the call that both generations of its client share."""

import re
from collections.abc import Mapping
from typing import Any

from genaitrace import names
from genaitrace.formats import wire
from genaitrace.hooks.api_client import Route
from genaitrace.hooks.exchange import Exchange
from genaitrace.hooks.failures import never_sent
from genaitrace.operations import kinds
from genaitrace.records import Attributes
from genaitrace_google_genai._interactions import AgentInteraction, Interaction, StoredInteraction

MODEL = Route(kinds.GENERATE_CONTENT, Interaction)
AGENT = Route(kinds.HOSTED_AGENT, AgentInteraction)
FETCH = Route(kinds.FETCH_RESPONSE, StoredInteraction)
# An API version comes before it, and on Vertex AI a project and location too.
_PATH = re.compile(r"/interactions(?:/([^/]+))?/?$")


def match(method: str, path: str) -> tuple[bool, str | None]:
    """Whether a request creates or fetches an interaction, and the id of a fetched one."""
    found = _PATH.search(path.partition("?")[0])
    if found is None or method.lower() != ("get" if found[1] else "post"):
        return False, None
    return True, found[1]


def agent_attributes(agent: object) -> Attributes:
    """A hosted agent's name is its id too."""
    return dict.fromkeys((names.AGENT_NAME, names.AGENT_ID), name) if (name := wire.text(agent)) else {}


def fetch_attributes(interaction_id: str | None, query: Mapping[str, Any]) -> Attributes:
    attributes: Attributes = {names.RESPONSE_ID: interaction_id}
    if cursor := wire.text(query.get("last_event_id")):
        attributes[names.REQUEST_STREAM_CURSOR] = cursor
    return attributes


class InteractionCall(Exchange):
    def refused(self, status: object) -> None:
        """Name the failure by its HTTP status, as for `models`."""
        self.record.error_type, self.record.unbilled = wire.code(status), True

    def read_error(self, error: BaseException) -> None:
        super().read_error(error)
        if status := getattr(error, "status_code", None):
            self.refused(status)
        else:
            self.record.unbilled = never_sent(error)
