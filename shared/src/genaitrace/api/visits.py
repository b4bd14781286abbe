"""One pass through a block or a decorated function: which context is current, and when its operation ends."""

from contextvars import Token
from time import time_ns
from types import TracebackType

from opentelemetry.context import Context, attach, create_key, detach, get_current, set_value

from genaitrace.operations.lifecycle import Operation
from genaitrace.scope import narrowed, scope_of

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
        # Otherwise a suspended coroutine is being collected, from a context in which our token means nothing.
        if kind is not GeneratorExit:
            # A generator may pause inside a `with` block of its own, and resumes there.
            self.context = get_current()
            detach(self._token)
            if self.operation is not None:
                self.operation.active_at = time_ns()

    def end(self, error: BaseException | None = None, result: object = None) -> None:
        if (operation := self.operation) is None:
            return
        if isinstance(error, GeneratorExit):
            operation.active_at = time_ns()
            operation.drop()
        elif error is None:
            operation.returned(result)
        else:
            operation.end(error)


class Stay:
    """Keeps a context current for a `with` block, which may span a `yield` and so end in any task or finaliser."""

    __slots__ = ("_context", "_mark", "_outer", "_token")

    def __init__(self, context: Context) -> None:
        self._outer = get_current()
        self._mark = object()
        self._context = set_value(_OPEN_BLOCKS, (*_open_blocks(self._outer), self._mark), context)
        self._token = attach(self._context)

    def is_current(self) -> bool:
        """Whether the running code is inside this block, at any depth."""
        return self._mark in _open_blocks(get_current())

    def leave(self, closing: bool) -> None:
        # A generator may be closed from inside a later block of its consumer's, which must stay current.
        if get_current() is self._context or (not closing and self.is_current()):
            try:
                # Not `detach`, which logs an error for a token of another task.
                self._token.var.reset(self._token)
                return
            except Exception:
                attach(self._outer)
        self._revoke()

    def _revoke(self) -> None:
        """The task that entered the block is out of reach and still holds its context, so empty that in place."""
        outer = self._outer
        if scope_of(self._context).capture == "NO_CONTENT":
            outer = narrowed(outer, capture="NO_CONTENT")  # Tasks that the block started share it, and keep an opt-out.
        dict.update(self._context, outer)
        for key in self._context.keys() - outer.keys():
            dict.__delitem__(self._context, key)


def _open_blocks(context: Context) -> tuple[object, ...]:
    return context.get(_OPEN_BLOCKS, ())  # type: ignore[return-value]
