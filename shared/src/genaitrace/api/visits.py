"""One pass through a block or a decorated function: which context is current, and when its operation ends."""

from contextvars import Token
from functools import cached_property
from time import time_ns
from types import TracebackType
from weakref import WeakValueDictionary

from opentelemetry.context import Context, attach, create_key, detach, get_current

from genaitrace.operations.lifecycle import Operation
from genaitrace.operations.unwinding import unwound
from genaitrace.scope import narrowed, opted_out

_OPEN_BLOCKS = create_key("genaitrace-blocks")


class Visit:
    """`with visit:` covers one step of a decorated function. A step contains no `yield`."""

    __slots__ = ("_token", "context", "operation")
    _token: Token[Context]

    def __init__(self, context: Context, operation: Operation | None = None) -> None:
        self.context = context
        self.operation = operation

    def __enter__(self) -> None:
        self._token = attach(self.context)

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if kind is not GeneratorExit:
            # A generator may pause inside a `with` block of its own, and resumes there.
            inside = get_current()
            if error is None:
                detach(self._token)
            elif not unwound(self._token, error):
                return
            self.context = inside
        elif get_current() is self.context:  # A suspended coroutine is being closed, which any task may do.
            _reset(self._token)

    def pause(self) -> None:
        """If a generator is never resumed, this was its last activity."""
        if self.operation is not None:
            self.operation.active_at = time_ns()

    def end(self, error: BaseException | None = None, result: object = None) -> None:
        if (operation := self.operation) is None:
            return
        if error is None or (isinstance(error, SystemExit) and not error.code):
            operation.returned(result)
        elif isinstance(error, GeneratorExit):
            operation.active_at = time_ns()
            operation.drop()
        else:
            operation.end(error)


class _Mark:
    """Stands for an open block in the contexts inside it."""

    @cached_property
    def heirs(self) -> "WeakValueDictionary[int, Context]":
        """The contexts of revoked inner blocks, which are now copies of this block's."""
        return WeakValueDictionary()


class Stay:
    """Keeps a context current for a `with` block, which may span a `yield` and so end in any task or finaliser."""

    __slots__ = ("_context", "_mark", "_outer", "_token")

    def __init__(self, context: Context) -> None:
        self._outer = get_current()
        self._mark = _Mark()
        self._context = Context({**context, _OPEN_BLOCKS: (*_open_blocks(self._outer), self._mark)})
        self._token = attach(self._context)

    def is_current(self) -> bool:
        """Whether the running code is inside this block, at any depth."""
        return self._mark in _open_blocks(get_current())

    def leave(self, closing: bool) -> None:
        # A generator may be closed from inside a later block of its consumer's, which must stay current.
        if get_current() is self._context or (not closing and self.is_current()):
            if _reset(self._token):
                return
            attach(self._outer)
        self._revoke()

    def _revoke(self) -> None:
        """The task that entered the block is out of reach and still holds its context, so empty that in place."""
        outer = self._outer
        if opted_out(self._context):
            outer = narrowed(outer, capture="NO_CONTENT")  # Tasks that the block started share it, and keep an opt-out.
        for context in (self._context, *self._mark.heirs.values()):
            dict.update(context, outer)
            for key in context.keys() - outer.keys():
                dict.__delitem__(context, key)
            for enclosing in _open_blocks(outer)[-1:]:
                enclosing.heirs[id(context)] = context


def _reset(token: Token[Context]) -> bool:
    """`detach`, except that it says when the token is another task's instead of logging an error."""
    try:
        token.var.reset(token)
    except Exception:
        return False
    return True


def _open_blocks(context: Context) -> tuple[_Mark, ...]:
    return context.get(_OPEN_BLOCKS, ())  # type: ignore[return-value]
