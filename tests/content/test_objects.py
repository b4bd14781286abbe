import base64
import dataclasses
import datetime
import enum
import io
import itertools
import threading
import uuid
from collections import OrderedDict, deque, namedtuple
from collections.abc import Mapping
from decimal import Decimal
from pathlib import PurePosixPath

import pytest

import genaitrace
from genaitrace import names
from tests.content.recorded import MARK, chat, details, everything, otlp_size, say, stream, tool_says

PNG = {"type": "blob", "modality": "image", "mime_type": "image/png", "size": 300}
ENCODED = base64.b64encode(b"PNG" * 100).decode()


@pytest.fixture(params=["json", "structured"], autouse=True)
def _capture(genai, request):
    genaitrace.configure(capture="SPAN_AND_EVENT", span_content=request.param)


@pytest.fixture
def result_of(genai):
    def record(value):
        genai.clear()
        genaitrace.tool(lambda: {"value": value})()
        assert otlp_size(genai) < 2_000_000
        return genai.content(names.TOOL_CALL_RESULT)["value"]

    return record


class Cabin(enum.StrEnum):
    ECONOMY = "economy"


@dataclasses.dataclass
class Flight:
    to: str
    cabin: Cabin
    api_key: str = "k-123"
    pin: str = dataclasses.field(default="1234", repr=False)


@pytest.mark.parametrize(
    ("value", "recorded"),
    [
        (Flight("Oslo", Cabin.ECONOMY), {"to": "Oslo", "cabin": "economy", "api_key": "[credential]"}),
        (namedtuple("Point", "x y")(1, 2), {"x": 1, "y": 2}),
        (datetime.datetime(2026, 5, 1, 9, 30), "2026-05-01T09:30:00"),
        ((datetime.date(2026, 5, 1), Decimal("9.90"), PurePosixPath("/a")), ["2026-05-01", "9.90", "/a"]),
        (uuid.UUID(int=1), "00000000-0000-0000-0000-000000000001"),
        (OrderedDict({1: {2}, None: deque([3])}), {"1": [2], "None": [3]}),
        ([float("nan"), float("inf"), 2**63, 10**5000], [None, None, str(2**63), "<int>"]),
        ("a\ud800b \ud83d\ude42", "a\ufffdb 🙂"),
        (b"\xff" * 300, {"type": "blob", "modality": "document", "size": 300}),
        (threading.Lock(), "<lock>"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_data_is_recorded_as_data(result_of, value, recorded):
    assert result_of(value) == recorded


def test_a_pydantic_model_gives_its_data_and_keeps_its_secrets(result_of):
    pydantic = pytest.importorskip("pydantic")

    class Account(pydantic.BaseModel, extra="allow"):
        site: pydantic.HttpUrl
        pin: pydantic.SecretStr
        tags: pydantic.RootModel[list[str]]
        note: str = pydantic.Field("private", exclude=True)

    account = Account(site="https://ada:pw@example.org/?page=2&key=k", pin="1234", tags=["a"], plan="free")

    assert result_of(account) == {
        "site": "https://[credential]@example.org/?page=2&key=[credential]",
        "pin": "<SecretStr>",
        "tags": ["a"],
        "plan": "free",
    }


def test_none_of_an_unknown_objects_code_runs(result_of):
    calls = []

    def spy(self, *arguments):
        calls.append(arguments)
        raise AssertionError

    methods = dict.fromkeys(["__repr__", "__str__", "__iter__", "__len__", "__getattr__", "__getitem__", "items"], spy)
    kinds = [type("Odd", (base,), methods) for base in (object, Mapping, dict, list, str)]

    assert result_of([kind() for kind in kinds]) == ["<Odd>", "<Odd>", {}, [], ""]
    assert not calls


def test_iterators_and_files_are_not_used_up(result_of):
    numbers, file = itertools.count(), io.StringIO("text")
    assert result_of([numbers, file]) == ["<count>", "<StringIO>"]
    assert (next(numbers), file.read()) == (0, "text")


def test_a_cycle_is_named_and_a_repeat_is_not(result_of):
    shared = {"a": 1}
    loop = [shared, shared]
    loop.append(loop)
    assert result_of(loop) == [shared, shared, "<cycle>"]


def nested(wrap, times):
    value = "core"
    for _ in range(times):
        value = wrap(value)
    return value


@pytest.mark.parametrize(
    "make",
    [
        lambda: nested(lambda inner: {"a": inner}, 5000),
        lambda: nested(lambda inner: [inner] * 10, 30),
        lambda: ["x" * 5_000_000] * 100_000,
        lambda: dict.fromkeys(range(100_000)),
        lambda: {"k" * 1_000_000: 1},
    ],
    ids=["deep", "wide", "long", "many keys", "long key"],
)
def test_a_huge_object_gives_a_bounded_span(genai, result_of, make):
    genaitrace.configure(max_content_length=10_000)
    assert MARK in str(result_of(make()))
    assert otlp_size(genai) < 100_000


def test_odd_json_in_a_message_encodes_without_a_complaint(genai, caplog):
    chat(tool_says({"": 1, "big": 2**63, "deep": nested(lambda inner: {"a": inner}, 100)}), say("Lone \udc00"))
    chat(tool_says({"": 1, "deep": nested(lambda inner: {"a": inner}, 40)}))

    assert otlp_size(genai)
    assert "core" in str(genai.spans[1].attributes[names.INPUT_MESSAGES])
    assert not [record for record in caplog.records if record.name != "genaitrace"]


def test_a_character_split_between_two_chunks_is_whole_again(genai):
    stream(["Hi \ud83d", "\ude42"])
    assert genai.content(names.OUTPUT_MESSAGES, details(genai)) == [say("Hi 🙂", "assistant")]


@pytest.mark.parametrize(
    ("media", "recorded"),
    [
        ({"type": "image", "data": ENCODED, "mimeType": "image/png"}, PNG),
        ({"type": "base64", "data": ENCODED, "media_type": "image/png"}, PNG),
        ({"uri": "file:///a.png", "blob": ENCODED, "mimeType": "image/png"}, {"uri": "file:///a.png", **PNG}),
        ({"data": b"PNG" * 100, "mime_type": "image/png"}, PNG),
        (f"See ![](data:image/png;base64,{ENCODED}) here", "See ![](<blob image/png, 300 bytes>) here"),
        ({"data": "Not media", "mime_type": "text/plain"},) * 2,
    ],
    ids=["mcp", "anthropic", "resource", "gemini", "data url", "plain"],
)
def test_inline_media_becomes_its_type_and_size(genai, result_of, media, recorded):
    assert result_of(media) == recorded

    genai.clear()
    chat(tool_says([media]))
    assert genai.content(names.INPUT_MESSAGES) == [tool_says([recorded])]
    assert ENCODED[:20] not in everything(genai)
