"""What every block of the API is: a context manager, sync or async, and a decorator."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from types import TracebackType
from typing import Any, ParamSpec, Protocol, Self, TypeVar, cast, overload

from opentelemetry.context import Context, get_current

from genaitrace.api.visits import Stay, Visit
from genaitrace.api.wrappers import Function, visiting
from genaitrace.guard import report
from genaitrace.operations.arguments import Invocation, Signature

F = TypeVar("F", bound=Function)
P = ParamSpec("P")
B = TypeVar("B", bound="Block", covariant=True)


@dataclass(slots=True, eq=False, repr=False)
class Block:
    _open: list[tuple[Stay, Visit]] = field(default_factory=list, init=False)

    def _begin(self, context: Context, invocation: Invocation | None) -> Visit:
        """Start a visit from `context`. `invocation` is the call of a decorated function."""
        raise NotImplementedError

    def _conclude(self, visit: Visit) -> None:
        """Read what the `with` block has filled in."""

    def _for_function(self, function: Function) -> "Block":
        """This block, with what it takes from the function that it decorates."""
        return self

    def _visit(self, invocation: Invocation | None) -> Visit:
        context = get_current()
        try:
            return self._begin(context, invocation)
        except Exception as fault:
            report(fault)
            return Visit(context)

    def __enter__(self) -> Self:
        visit = self._visit(None)
        self._open.append((Stay(visit.context), visit))
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        # One block object may be open in several threads or tasks at once.
        entries = self._open[::-1]
        entry = entries[0]
        if len(entries) > 1:
            entry = next((each for each in entries if each[0].is_current()), entry)
        self._open.remove(entry)
        stay, visit = entry
        stay.leave(closing=kind is GeneratorExit)
        try:
            self._conclude(visit)
        except Exception as fault:
            report(fault)
        visit.end(error)

    async def __aenter__(self) -> Self:
        return self.__enter__()

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.__exit__(kind, error, traceback)

    def __call__(self, function: F, /) -> F:
        return cast(F, self._decorate(function))

    def _decorate(self, function: Any) -> Any:
        if isinstance(function, classmethod | staticmethod):
            return type(function)(self._decorate(function.__func__))
        if isinstance(function, type) or not callable(function):
            raise TypeError(f"genaitrace decorates functions and methods, not {function!r}.")
        block, signature = self._for_function(function), Signature(function)
        return visiting(function, lambda args, kwargs: block._visit(Invocation(signature, args, kwargs)))


class BareOrCalled(Protocol[P, B]):
    @overload
    def __call__(self, function: F, /) -> F: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> B: ...


def bare_or_called(block: Callable[P, B]) -> BareOrCalled[P, B]:
    """Lets `@name` stand for `@name()`."""

    @wraps(block, updated=())
    def make(*args: Any, **kwargs: Any) -> Any:
        if args and (callable(args[0]) or isinstance(args[0], classmethod)):
            return block(*args[1:], **kwargs)(args[0])
        return block(*args, **kwargs)

    return make
