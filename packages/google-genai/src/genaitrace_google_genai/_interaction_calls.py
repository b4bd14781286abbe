"""The routes of the Interactions API, and the call that both generations of its client share."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote

from opentelemetry.context import Context

from genaitrace import names
from genaitrace.formats import wire
from genaitrace.formats.mapper import Mapper
from genaitrace.hooks.exchange import Exchange
from genaitrace.operations import kinds
from genaitrace.records import Attributes
from genaitrace.telemetry import Telemetry
from genaitrace_google_genai._interactions import AgentInteraction

# An API version comes before it, and on Vertex AI a project and location too.
_PATH = re.compile(r"/interactions(?:/([^/]+))?/?$")


def route(method: str, path: str) -> tuple[bool, str | None]:
    """Whether a request creates or fetches an interaction, and the id of a fetched one."""
    match = _PATH.search(path.partition("?")[0])
    if match is None or method.lower() != ("get" if match[1] else "post"):
        return False, None
    return True, match[1] and unquote(match[1])


def creating(agent: object) -> Attributes:
    """A hosted agent's name is its id too."""
    return dict.fromkeys((names.AGENT_NAME, names.AGENT_ID), name) if (name := wire.text(agent)) else {}


def fetching(interaction_id: str | None, query: Mapping[str, Any]) -> Attributes:
    attributes: Attributes = {names.RESPONSE_ID: interaction_id}
    if cursor := wire.text(query.get("last_event_id")):
        attributes[names.REQUEST_STREAM_CURSOR] = cursor
    return attributes


class InteractionCall(Exchange):
    def __init__(
        self,
        telemetry: Telemetry,
        context: Context,
        kind: kinds.Kind,
        attributes: Attributes,
        mapper: Mapper,
        stream: bool = False,
    ) -> None:
        if names.AGENT_NAME in attributes:  # One route serves models and agents.
            kind, mapper = kinds.HOSTED_AGENT, AgentInteraction()
        super().__init__(telemetry, context, kind, attributes, mapper, stream)

    def refused(self, status: object) -> None:
        """Name the failure by its HTTP status, as for `models`."""
        self.record.error_type, self.record.unbilled = wire.code(status), True

    def _name_refusal(self) -> None:
        if status := getattr(self.error, "status_code", None):
            self.refused(status)

    STEPS = (_name_refusal, *Exchange.STEPS)
