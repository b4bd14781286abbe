"""What the SDK's types would refuse, or the installed SDK no longer sends."""

import pytest

from genaitrace import names
from genaitrace.formats.draft import Draft
from genaitrace_google_genai._generate_content import GenerateContent
from genaitrace_google_genai._interactions import Interaction
from tests.google_genai.replies import answer, call, candidate, chunk, generation, interaction, said, streamed_step


def streamed(mapper, events, room=10_000):
    mapper.draft = Draft(room, keeps_text=True)
    for event in events:
        mapper.read_chunk(event)
    return mapper.REPLY_CONTENT[names.OUTPUT_MESSAGES](mapper.rebuild())


def arguments(*pieces, more=True):
    return chunk({"functionCall": {"partialArgs": list(pieces), "willContinue": more}})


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
