"""Retrieve, and RetrieveAndGenerate with its stream. Bedrock reports no tokens for either."""

from typing import ClassVar

from genaitrace import names
from genaitrace.content import parts
from genaitrace.content.parts import Message, Part
from genaitrace.formats import wire
from genaitrace.formats.mapper import ContentReaders, Mapper
from genaitrace.formats.wire import Json
from genaitrace.records import Attributes
from genaitrace_bedrock._converse import MODEL_FIELDS
from genaitrace_bedrock._vocabulary import SAMPLING

_GUARDRAIL: wire.Fields = {"guardrailId": (names.BEDROCK_GUARDRAIL_ID, wire.text)}
_SEARCH: wire.Fields = {"numberOfResults": (names.RETRIEVAL_TOP_K, wire.count)}
_GENERATION: wire.Fields = {
    "inferenceConfig": {"textInferenceConfig": SAMPLING},
    "additionalModelRequestFields": MODEL_FIELDS,
    "guardrailConfiguration": _GUARDRAIL,
}
_AT_START: wire.Fields = {
    "modelArn": (names.REQUEST_MODEL, wire.text),
    "knowledgeBaseId": (names.BEDROCK_KNOWLEDGE_BASE_ID, wire.text),
    "sessionId": (names.CONVERSATION_ID, wire.text),
}


def retrieve_start(params: Json) -> Attributes:
    source = wire.text(params.get("knowledgeBaseId"))
    return {names.DATA_SOURCE_ID: source, names.BEDROCK_KNOWLEDGE_BASE_ID: source} if source else {}


def _document_id(result: Json) -> str | None:
    if own := wire.text(result.get("documentId")):
        return own
    for location in wire.objects(list(wire.obj(result.get("location")).values())):
        if address := wire.text(location.get("uri") or location.get("url") or location.get("id")):
            return parts.without_credentials(address)
    return None


def _documents(response: Json) -> list[Json]:
    documents = (
        {
            "id": _document_id(result),
            "score": wire.number(result.get("score")),
            "content": wire.text(wire.obj(result.get("content")).get("text")),
        }
        for result in wire.objects(response.get("retrievalResults"))
    )
    return [{key: value for key, value in document.items() if value is not None} for document in documents]


class RetrieveMapper(Mapper):
    __slots__ = ()

    PARAMETERS: ClassVar[wire.Fields] = {
        "guardrailConfiguration": _GUARDRAIL,
        "retrievalConfiguration": {"vectorSearchConfiguration": _SEARCH, "managedSearchConfiguration": _SEARCH},
    }
    REQUEST_CONTENT: ClassVar[ContentReaders] = {
        names.RETRIEVAL_QUERY_TEXT: lambda params: wire.text(wire.obj(params.get("retrievalQuery")).get("text"))
    }
    REPLY_CONTENT: ClassVar[ContentReaders] = {names.RETRIEVAL_DOCUMENTS: _documents}


def _configuration(params: Json) -> Json:
    either = wire.obj(params.get("retrieveAndGenerateConfiguration"))
    return wire.obj(either.get("knowledgeBaseConfiguration") or either.get("externalSourcesConfiguration"))


def _generation(params: Json) -> Json:
    return wire.obj(_configuration(params).get("generationConfiguration"))


def generate_start(params: Json) -> Attributes:
    attributes: Attributes = {}
    wire.read_fields(params | _configuration(params), _AT_START, attributes)
    return attributes


def attachment(source: Json) -> Part:
    """A file given to a knowledge base or an agent, in S3 or inline."""
    if location := wire.text(wire.obj(source.get("s3Location")).get("uri")):
        return parts.uri(location, parts.mime_type_of(location))
    inline = wire.obj(source.get("byteContent"))
    return parts.blob(inline.get("data"), inline.get("contentType") or inline.get("mediaType"))


def _template(params: Json) -> list[Part]:
    return parts.worded(parts.text, wire.obj(_generation(params).get("promptTemplate")).get("textPromptTemplate"))


def _input_messages(params: Json) -> list[Message]:
    sources = [attachment(source) for source in wire.objects(_configuration(params).get("sources"))]
    question = parts.worded(parts.text, wire.obj(params.get("input")).get("text")) + sources
    return [{"role": "user", "parts": question}] if question else []


def _output_messages(response: Json) -> list[Message]:
    answer = parts.worded(parts.text, wire.obj(response.get("output")).get("text"))
    return [{"role": "assistant", "parts": answer}] if answer else []


class GenerateMapper(Mapper):
    __slots__ = ()

    REQUEST_CONTENT: ClassVar[ContentReaders] = {
        names.SYSTEM_INSTRUCTIONS: _template,
        names.INPUT_MESSAGES: _input_messages,
    }
    REPLY_CONTENT: ClassVar[ContentReaders] = {names.OUTPUT_MESSAGES: _output_messages}

    def read_request(self, body: Json) -> None:
        wire.read_fields(_generation(body), _GENERATION, self.reply.attributes)

    def read_reply(self, body: Json) -> None:
        self._note_guardrail(body.get("guardrailAction"))

    def read_chunk(self, event: Json) -> bool:
        piece = wire.text(wire.obj(event.get("output")).get("text"))
        if piece is None:
            self._note_guardrail(wire.obj(event.get("guardrail")).get("action"))
        elif self.draft is not None and self.draft.keeps_text:
            self.draft.add("text", piece)
        return piece is not None

    def _note_guardrail(self, action: object) -> None:
        if action == "INTERVENED":
            self.reply.finish_reasons = [names.FINISH_CONTENT_FILTER]

    def rebuild(self) -> Json:
        return {"output": {"text": self.draft.text("text")}} if self.draft else {}
