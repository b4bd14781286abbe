"""The `openai.*` attributes, which the conventions keep for OpenAI's own service."""

from typing import ClassVar

from genaitrace import names
from genaitrace.formats import wire
from genaitrace.formats.mapper import Mapper
from genaitrace.formats.wire import Json


class Flavoured(Mapper):
    """A mapper that adds them once it has been told that OpenAI, or Azure on its behalf, serves the call."""

    API_TYPE: ClassVar[str | None] = None
    _native = False

    def served_by_openai(self) -> None:
        self._native = True
        if self.API_TYPE:
            self.reply.attributes[names.OPENAI_API_TYPE] = self.API_TYPE

    def read_request(self, body: Json) -> None:
        attributes = self.reply.attributes
        wire.read_fields(body, self.PARAMETERS, attributes)
        if self._native and (tier := attributes.get(names.REQUEST_SERVICE_TIER, "auto")) != "auto":
            attributes[names.OPENAI_REQUEST_SERVICE_TIER] = tier

    def read_flavour(self, body: Json) -> None:
        """Call it after the reply's service tier has been read."""
        if self._native:
            attributes = self.reply.attributes
            if tier := attributes.get(names.RESPONSE_SERVICE_TIER):
                attributes[names.OPENAI_RESPONSE_SERVICE_TIER] = tier
            if (fingerprint := body.get("system_fingerprint")) and (fingerprint := wire.code(fingerprint)):
                attributes[names.OPENAI_SYSTEM_FINGERPRINT] = fingerprint
