"""What the SDK's types would refuse, or the installed SDK no longer sends."""

import copy

import pytest

from genaitrace import names
from genaitrace.formats.draft import Draft
from genaitrace_google_genai._embeddings import Embeddings
from genaitrace_google_genai._generate_content import GenerateContent
from genaitrace_google_genai._images import Images
from genaitrace_google_genai._interactions import AgentInteraction, Interaction, StoredInteraction
from tests.google_genai.replies import answer, call, candidate, chunk, generation, interaction, said, streamed_step

ODD = [None, True, -1, 1.5, 2**70, "", "x y", [], [None], [[]], [{}], {}, {"type": []}, {"text": {}}]


def streamed(mapper, events, room=10_000):
    mapper.draft = Draft(room, keeps_text=True)
    for event in events:
        mapper.read_chunk(event)
    return mapper.REPLY_CONTENT[names.OUTPUT_MESSAGES](mapper.rebuild())


def mutations(value):
    """Copies of `value`, each with one position replaced by something odd."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        for replacement in (*ODD, *mutations(value[key])):
            changed = copy.copy(value)
            changed[key] = replacement
            yield changed


def arguments(*pieces, more=True):
    return chunk({"functionCall": {"partialArgs": list(pieces), "willContinue": more}})


SPLIT = [{"modality": "TEXT", "tokenCount": 1, "tokens": 1}]
SCHEMA = {"type": "OBJECT", "nullable": True, "anyOf": [{"ref": "#/defs/a"}], "properties": {"a": {"minItems": "1"}}}
PARTS = [
    {"text": "a", "thought": True},
    {"inlineData": {"data": "AA==", "mimeType": "image/png"}},
    {"fileData": {"fileUri": "gs://a"}},
    {
        "functionCall": {
            "id": "c",
            "name": "f",
            "willContinue": True,
            "partialArgs": [{"jsonPath": "$.a[0]", "stringValue": "x"}],
        }
    },
    {"functionResponse": {"name": "f", "response": {}, "parts": [{"inlineData": {}}]}},
    {"toolCall": {"toolType": "URL_CONTEXT", "args": {}}},
    {"audioTranscription": {"text": "a"}},
]
GENERATION = {
    "contents": [{"role": "model", "parts": PARTS}, {"role": "model", "parts": [{"text": "a"}]}],
    "systemInstruction": {"parts": [{"text": "a"}]},
    "generationConfig": {"topK": 1, "responseModalities": ["TEXT"], "responseFormat": [{"text": {"mimeType": "a"}}]},
    "tools": [{"functionDeclarations": [{"name": "f", "parameters": SCHEMA}], "mcpServers": [{"name": "a"}]}],
    "candidates": [
        {
            "index": 0,
            "finishReason": "STOP",
            "content": {"parts": PARTS},
            "groundingMetadata": {"webSearchQueries": ["a"]},
        }
    ],
    "usageMetadata": {"promptTokenCount": 1, "promptTokensDetails": SPLIT, "serviceTier": "flex"},
    "promptFeedback": {"blockReason": "OTHER"},
    "error": {"code": 500},
}
STEPS = [
    {"type": "thought", "summary": [{"type": "text", "text": "a"}]},
    {"type": "model_output", "content": [{"type": "image", "data": "AA=="}]},
    {"type": "function_call", "id": "c", "name": "f", "arguments": {}},
    {"type": "mcp_server_tool_result", "call_id": "c", "result": [{"type": "text", "text": "a"}]},
    {"type": "arguments_delta", "arguments": "{"},
    {"type": "text", "text": "a"},
]
USAGE = {"input_tokens_by_modality": SPLIT, "grounding_tool_count": [{"type": "google_search", "count": 1}]}
INTERACTION = {
    "input": STEPS,
    "steps": STEPS,
    "status": "failed",
    "errors": [{"code": "a"}],
    "usage": USAGE,
    "response_format": {"type": "text"},
    "tools": [{"type": "a"}],
}
IMAGE = {"bytesBase64Encoded": "AA==", "prompt": "a"}


@pytest.mark.parametrize(
    ("mapper", "body"),
    [
        (GenerateContent, GENERATION),
        (GenerateContent, chunk("a")),
        *((mapper, INTERACTION) for mapper in (Interaction, AgentInteraction, StoredInteraction)),
        *((Interaction, {"index": 0, "delta": step, "metadata": {"total_usage": {}}}) for step in STEPS),
        (
            Embeddings,
            {
                "requests": [{"outputDimensionality": 1}],
                "predictions": [{"embeddings": {"values": [1], "statistics": {"token_count": 1}}}],
            },
        ),
        (
            Images,
            {"instances": [{"prompt": "a", "referenceImages": [{"referenceImage": IMAGE}]}], "predictions": [IMAGE]},
        ),
    ],
)
def test_no_odd_value_loses_the_fields_beside_it(mapper, body):
    for odd in mutations(body):
        whole = mapper()
        whole.read_request(odd)
        whole.read_reply({**odd, "usageMetadata": {"promptTokenCount": 7}, "usage": {"total_input_tokens": 7}})
        whole.read_reply({**odd, "usageMetadata": {"promptTokenCount": 7}} if mapper is Embeddings else odd)
        for produce in (*mapper.REQUEST_CONTENT.values(), *mapper.REPLY_CONTENT.values()):
            produce(odd)
        if mapper not in (Embeddings, Images):
            streamed(mapper(), [body, odd, body])
        assert whole.reply.input_tokens in ((None,) if mapper in (Images, StoredInteraction) else (7, 1, 9))


def test_arguments_streamed_by_path_are_put_together():
    mapper = GenerateContent()
    events = [
        chunk({"functionCall": {"id": "c1", "name": "plan", "willContinue": True}}),
        arguments({"jsonPath": "$.stops[0].city", "stringValue": "Os", "willContinue": True}),
        arguments({"jsonPath": "$.stops[0].city", "stringValue": "lo"}, {"jsonPath": "$.seats", "numberValue": 2}),
        arguments({"jsonPath": "$['by air']", "boolValue": False}, more=False),
        answer(call("book", "c2")),
    ]

    first, second = streamed(mapper, events)[0]["parts"]

    assert first["arguments"] == {"stops": [{"city": "Oslo"}], "seats": 2, "by air": False}
    assert (first["id"], second["id"], mapper.reply.finish_reasons) == ("c1", "c2", ["tool_call"])


def test_a_part_invented_tomorrow_is_noted_by_type_alone():
    (message,) = streamed(GenerateContent(), [{"candidates": [candidate({"holoGram": {"data": "private"}})]}])

    assert message["parts"] == [{"type": "google.holo_gram"}]


def test_chunks_without_output_do_not_start_the_clock():
    silent = [generation(), chunk(""), chunk({"text": "", "thoughtSignature": "c2ln"}), answer()]
    steps = streamed_step(0, {"type": "thought"}, {"type": "thought_signature", "signature": "c2ln"})

    assert not any(map(GenerateContent().read_chunk, silent))
    assert not any(map(Interaction().read_chunk, steps))


@pytest.mark.parametrize(("model", "searches"), [("gemini-2.5-flash", 1), ("gemini-3-pro-preview", 2)])
def test_searches_are_billed_by_prompt_or_by_query(model, searches):
    mapper = GenerateContent()
    grounded = candidate("Hi.", finish="STOP", groundingMetadata={"webSearchQueries": ["a", "b", "a"]})

    mapper.read_reply(generation(grounded, modelVersion=model))

    assert mapper.reply.billed_units == {"web_searches": searches}


def test_the_first_interactions_format_gives_the_same_messages():
    read = Interaction.REPLY_CONTENT[names.OUTPUT_MESSAGES]
    asked = {"type": "function_call", "id": "c1", "name": "find", "arguments": {"city": "Oslo"}}
    events = [
        {"event_type": "content.start", "index": 0, "content": {"type": "text"}},
        {"event_type": "content.delta", "index": 0, "delta": {"type": "text", "text": "Hi."}},
        {"event_type": "content.start", "index": 1, "content": {"type": "function_call"}},
        {"event_type": "content.delta", "index": 1, "delta": asked},
    ]
    turns = [{"role": "user", "content": "Hi"}, {"role": "model", "content": [asked]}]

    expected = read(interaction(said("Hi."), asked))
    assert read({"outputs": [{"type": "text", "text": "Hi."}, asked]}) == streamed(Interaction(), events) == expected
    sent = Interaction.REQUEST_CONTENT[names.INPUT_MESSAGES]({"input": turns})
    assert [(message["role"], message["parts"][0]["type"]) for message in sent] == [
        ("user", "text"),
        ("assistant", "tool_call"),
    ]
