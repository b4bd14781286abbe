"""A history's turns become the same messages in every format."""

import pytest

from genaitrace import names
from tests.properties import samples

SAMPLES = samples.load()
TURNS = [("user", []), ("assistant", []), ("assistant", ["Hello."]), ("user", ["One", "Two"])]
HISTORIES = {
    "MessagesMapper": {
        "messages": [
            {"role": role, "content": [{"type": "text", "text": text} for text in said]} for role, said in TURNS
        ]
    },
    "ConverseMapper": {
        "messages": [{"role": role, "content": [{"text": text} for text in said]} for role, said in TURNS]
    },
    "GenerateContent": {
        "contents": [
            {"role": role.replace("assistant", "model"), "parts": [{"text": text} for text in said]}
            for role, said in TURNS
        ]
    },
}
MAPPERS = {mapper.__name__: mapper for sample in SAMPLES.values() if (mapper := sample.mapper).__name__ in HISTORIES}


@pytest.mark.parametrize("name", MAPPERS)
def test_an_empty_turn_is_kept_and_the_assistant_s_turns_run_together(name):
    messages = MAPPERS[name].REQUEST_CONTENT[names.INPUT_MESSAGES](HISTORIES[name])

    assert [(message["role"], [part["content"] for part in message["parts"]]) for message in messages] == [
        ("user", []),
        ("assistant", ["Hello."]),
        ("user", ["One", "Two"]),
    ]
