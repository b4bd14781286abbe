"""Puts odd values in each position of a JSON value."""

ABSENT = object()
ODD = [
    *(None, True, -1, 2**70, 1.5, float("nan"), "", "x", "\ud800 y"),
    *([], [[]], [None, "x", {}], {}, {"type": [], "text": {}}),
]
ONE_OF_EACH_TYPE = [None, -1, "x", [None, "x", {}], {"type": [], "text": {}}]


def positions(value, path=()):
    """The path of everything inside `value`, with what is there."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield (*path, key), value[key]
        yield from positions(value[key], (*path, key))


def replaced(value, path, new):
    """A copy with `new` at `path`. A list keeps its length, with `None` for what is `ABSENT`."""
    key, copy = path[0], value.copy()
    if len(path) > 1:
        copy[key] = replaced(value[key], path[1:], new)
    elif new is not ABSENT:
        copy[key] = new
    elif isinstance(copy, list):
        copy[key] = None
    else:
        copy.pop(key, None)
    return copy


def sought(value, read):
    """The paths that `read` looks for in `value` and does not find, so that no sample has to list every field."""
    missed = {}

    class Watched(dict):
        def __contains__(self, key):
            if not (found := dict.__contains__(self, key)):
                missed[(*self.path, key)] = ABSENT
            return found

        def get(self, key, default=None):
            return self[key] if key in self else default  # noqa: SIM401

    def watched(inner, path):
        if isinstance(inner, list):
            return [watched(item, (*path, index)) for index, item in enumerate(inner)]
        if isinstance(inner, dict):
            inner = Watched({key: watched(item, (*path, key)) for key, item in inner.items()})
            inner.path = path
        return inner

    read(watched(value, ()))
    return list(missed.items())


def with_fields(body, fields):
    """`body` with a value for each field of a mapper's table that it lacks."""
    filled = {
        key: 1 if isinstance(field, tuple) else with_fields({}, field)
        for key, field in fields.items()
        if key not in body
    }
    return filled | body


def json_type(value):
    return float if type(value) is int else str if type(value) is bytes else type(value)
