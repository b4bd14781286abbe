import pytest

from genaitrace.operations.encodable import encodable


@pytest.mark.parametrize(
    "value", ["stop", "déjà vu", 2**63 - 1, -(2**63), 0.5, True, [], ["stop"], ["é", "stop"], [1], ("a", "b")], ids=repr
)
def test_what_can_be_encoded_keeps_its_value_and_type(value):
    (kept,) = encodable({"key": value}).values()
    assert (kept, type(kept)) == (value, type(value))


@pytest.mark.parametrize(
    ("value", "mended"),
    [("a\ud800", "a?"), (["\ud800"], ["?"]), (["a", "\ud800"], ["a", "?"]), (("\ud800",), ("?",))],
    ids=["text", "one item", "later item", "tuple"],
)
def test_a_lone_surrogate_is_replaced(value, mended):
    assert encodable({"first": 1, "key": value}) == {"first": 1, "key": mended}


@pytest.mark.parametrize("value", [2**63, -(2**63) - 1])
def test_an_integer_beyond_64_bits_is_left_out(value):
    assert encodable({"first": "a", "key": value}) == {"first": "a"}
