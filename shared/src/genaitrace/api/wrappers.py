"""Wraps a callable in one of the same kind, so that each call is a visit."""

import inspect
import weakref
from collections.abc import AsyncGenerator, Callable, Coroutine, Generator
from functools import wraps
from types import CoroutineType
from typing import Any

from genaitrace.api.visits import Visit
from genaitrace.hooks.streams import first_step

Function = Callable[..., Any]
Begin = Callable[[tuple[Any, ...], dict[str, Any]], Visit]


def visiting(function: Function, begin: Begin) -> Function:
    # An object's `__call__` says what kind of callable it is.
    bodies = (function, type(function).__call__)
    shell = next((shell for is_kind, shell in _SHELLS if any(map(is_kind, bodies))), _plain)
    if inspect.isfunction(function) or inspect.ismethod(function):
        return wraps(function)(shell(function, begin))
    from wrapt import FunctionWrapper

    # A proxy keeps the object's own attributes, such as the `cache_clear` of a cached function.
    proxy: Function = FunctionWrapper(function, lambda bound, _, args, kwargs: shell(bound, begin)(*args, **kwargs))
    return proxy


def _plain(function: Function, begin: Begin) -> Function:
    def traced(*args: Any, **kwargs: Any) -> Any:
        visit = begin(args, kwargs)
        try:
            with visit:
                result = function(*args, **kwargs)
        except BaseException as error:
            visit.end(error)
            raise
        if type(result) is CoroutineType:
            return _continued(visit, result)
        visit.end(None, result)
        return result

    return traced


def _continued(visit: Visit, pending: "CoroutineType[Any, Any, Any]") -> Coroutine[Any, Any, Any]:
    """Carry the visit into the coroutine that a plain function returned, as a decorator over an async one does."""

    def resume() -> Coroutine[Any, Any, Any]:
        unstarted.detach()
        return pending

    rest: CoroutineType[Any, Any, Any] = _coroutine(resume, lambda args, kwargs: visit)()
    # If nobody awaits it, Python warns once and by the name that the application knows.
    rest.__name__, rest.__qualname__ = pending.__name__, pending.__qualname__
    unstarted = weakref.finalize(rest, pending.close)
    _watch(visit, rest).pause()
    return rest


def _coroutine(function: Function, begin: Begin) -> Function:
    async def traced(*args: Any, **kwargs: Any) -> Any:
        visit = begin(args, kwargs)
        try:
            with visit:
                result = await function(*args, **kwargs)
        except BaseException as error:
            visit.end(error)
            raise
        visit.end(None, result)
        return result

    return traced


def _generator(function: Function, begin: Begin) -> Function:
    def traced(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
        steps = function(*args, **kwargs)
        visit = _watch(begin(args, kwargs), steps)
        resume, value = steps.send, None
        try:
            while True:
                with visit:
                    item = resume(value)
                visit.pause()
                try:
                    resume, value = steps.send, (yield item)
                except GeneratorExit:
                    with visit:
                        steps.close()
                    raise
                except BaseException as thrown:
                    resume, value = steps.throw, thrown
        except StopIteration as stop:
            visit.end(None, stop.value)
            return stop.value
        except BaseException as error:
            visit.end(error)
            raise
        finally:
            value = None  # A thrown exception's traceback leads back to this frame.

    return traced


def _async_generator(function: Function, begin: Begin) -> Function:
    async def traced(*args: Any, **kwargs: Any) -> AsyncGenerator[Any, Any]:
        steps = function(*args, **kwargs)
        visit = _watch(begin(args, kwargs), steps)
        step = first_step(steps)
        try:
            while True:
                with visit:
                    item = await step
                visit.pause()
                try:
                    step = steps.asend((yield item))
                except GeneratorExit:
                    with visit:
                        await steps.aclose()
                    raise
                except BaseException as thrown:
                    step = steps.athrow(thrown)
        except StopAsyncIteration:
            visit.end()
        except BaseException as error:
            visit.end(error)
            raise
        finally:
            del step

    return traced


def _watch(visit: Visit, steps: object) -> Visit:
    if visit.operation is not None:
        visit.operation.drop_with(steps)  # For one that never starts, or is still paused when the process exits.
    return visit


_SHELLS = (
    (inspect.iscoroutinefunction, _coroutine),
    (inspect.isgeneratorfunction, _generator),
    (inspect.isasyncgenfunction, _async_generator),
)
