"""Keeps the words of a failure in an opted-out block off the operations outside it.

We do not see every way out of a block: a task or an untraced stream may fail after it has ended, and the application
may quote one exception in another. So an operation records no error text once such a block has run inside it. For the
operations that were not around the block, we also remember the exceptions that did pass through our hands.
"""

import weakref
from collections import OrderedDict
from collections.abc import Iterator

from opentelemetry.context import Context, create_key, get_current

from genaitrace.guard import guard

_ENCLOSURES = create_key("genaitrace.enclosures")
_MOST_REMEMBERED = 256
_remembered: OrderedDict[int, object] = OrderedDict()


class Enclosure:
    """Stands for an operation that may record error text, in the contexts inside it."""

    held_opt_out = False

    def around(self, context: Context) -> Context:
        return Context({**context, _ENCLOSURES: (*_enclosures(context), self)})

    def may_quote(self, error: BaseException | None) -> bool:
        if self.held_opt_out:
            return False
        return not (_remembered and any(_remembered.get(id(each)) is _witness(each) for each in _linked(error)))


def entered(context: Context) -> None:
    """An opted-out block begins in `context`."""
    for enclosure in _enclosures(context):
        enclosure.held_opt_out = True


def failed(error: BaseException) -> None:
    """`error` is leaving an opted-out block or operation, for the running code. Never raises."""
    with guard:
        entered(get_current())
        for each in _linked(error):
            _remembered[id(each)] = _witness(each)
            _remembered.move_to_end(id(each))
            if len(_remembered) > _MOST_REMEMBERED:
                _remembered.popitem(last=False)


def _enclosures(context: Context) -> tuple[Enclosure, ...]:
    return context.get(_ENCLOSURES, ())  # type: ignore[return-value]


def _witness(error: BaseException) -> object:
    """Tells `error` from a later exception at its address, and keeps neither it nor its frames alive."""
    try:
        return weakref.ref(error)
    except TypeError:  # Built-in exceptions take no weak reference. Their type errs on the side of silence.
        return error.args if all(type(each) in (str, int) for each in error.args) else type(error)


def _linked(error: BaseException | None) -> Iterator[BaseException]:
    """`error`, and every exception that its message or stack trace may show."""
    seen: set[int] = set()
    pending: list[object] = [error]
    while pending:
        if isinstance(each := pending.pop(), BaseException) and id(each) not in seen:
            seen.add(id(each))
            yield each
            pending += (each.__cause__, each.__context__, *each.args)
            if isinstance(each, BaseExceptionGroup):
                pending += each.exceptions
