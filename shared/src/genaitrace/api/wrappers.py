"""Wraps a callable in one of the same kind, so that each call is a visit."""

import inspect
from collections.abc import AsyncGenerator, Callable, Generator
from functools import wraps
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
        visit.end(None, result)
        return result

    return traced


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
        visit = _begin_stepping(begin(args, kwargs), steps)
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
        visit = _begin_stepping(begin(args, kwargs), steps)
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


def _begin_stepping(visit: Visit, steps: object) -> Visit:
    if visit.operation is not None:
        visit.operation.drop_with(steps)  # For a generator that is still paused when the process exits.
    return visit


_SHELLS = (
    (inspect.iscoroutinefunction, _coroutine),
    (inspect.isgeneratorfunction, _generator),
    (inspect.isasyncgenfunction, _async_generator),
)
