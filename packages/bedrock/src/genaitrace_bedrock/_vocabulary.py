"""The names that Bedrock's APIs and models use for sampling parameters, finish reasons and parameter types."""

from genaitrace import names
from genaitrace.formats import wire
from genaitrace.formats.wire import Json

PROVIDER = "aws.bedrock"

SAMPLING: wire.Fields = {
    field: reader
    for reader, fields in {
        (names.REQUEST_MAX_TOKENS, wire.count): (
            "maxTokens max_tokens max_new_tokens maxTokenCount max_tokens_to_sample max_gen_len"
        ),
        (names.REQUEST_TEMPERATURE, wire.number): "temperature",
        (names.REQUEST_TOP_P, wire.number): "topP top_p p",
        (names.REQUEST_TOP_K, wire.count): "topK top_k k",
        (names.REQUEST_STOP_SEQUENCES, wire.texts): "stopSequences stop_sequences stop",
        (names.REQUEST_FREQUENCY_PENALTY, wire.number): "frequency_penalty",
        (names.REQUEST_PRESENCE_PENALTY, wire.number): "presence_penalty",
        (names.REQUEST_SEED, wire.integer): "seed",
        (names.REQUEST_CHOICE_COUNT, wire.choice_count): "n num_generations numResults",
    }.items()
    for field in fields.split()
}

_FINISH_REASONS = {
    raw: reason
    for reason, spellings in {
        names.FINISH_STOP: "stop end_turn stop_sequence complete finish finished endoftext stop_criteria_met eos_token",
        names.FINISH_LENGTH: "length max_tokens model_context_window_exceeded model_length error_limit",
        names.FINISH_TOOL_CALL: "tool_use tool_call tool_calls",
        names.FINISH_CONTENT_FILTER: "content_filtered guardrail_intervened refusal error_toxic",
    }.items()
    for raw in spellings.split()
}

_SCHEMA_TYPES = {
    spelling: name
    for name, spellings in {
        "string": "string str",
        "integer": "integer int",
        "number": "number float",
        "boolean": "boolean bool",
        "array": "array list",
        "object": "object dict",
    }.items()
    for spelling in spellings.split()
}


def finish_reason(raw: object) -> str | None:
    return wire.finish_reason(raw, _FINISH_REASONS)


def schema_of(parameters: object) -> Json:
    """JSON Schema for a tool's parameters as agents and Cohere list them: by name, with `type` and `required`."""
    properties: Json = {}
    required = []
    for name, value in wire.obj(parameters).items():
        parameter = wire.obj(value)
        schema = {
            "type": _SCHEMA_TYPES.get(str(parameter.get("type")).partition("[")[0].lower()),
            "description": wire.text(parameter.get("description")),
        }
        properties[name] = {key: value for key, value in schema.items() if value}
        if parameter.get("required") is True:
            required.append(name)
    return {"type": "object", "properties": properties, "required": required}
