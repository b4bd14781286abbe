"""Keeps a patch from breaking the application when the function under it has changed its signature."""

import inspect
from collections.abc import Callable
from inspect import Parameter, iscoroutinefunction
from typing import Any

Function = Callable[..., Any]
_VARIADIC = {Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD}


def fitted(patch: Function, original: Function, on_misfit: Callable[[], None]) -> Function | None:
    """`patch` itself if it takes every call that `original` does, and `None` if it would misread them.

    In between, as under another library's `*args` wrapper, only the calls can tell. Each is then checked, and one that
    does not fit goes straight to `original`.
    """
    signature = inspect.signature(patch, follow_wrapped=False)
    ours, theirs = list(signature.parameters.values()), list(inspect.signature(original).parameters.values())
    if ours and theirs and theirs[0].name == "self" and ours[0].kind not in _VARIADIC:
        ours, theirs = ours[1:], theirs[1:]
    named, offered = _places(ours), _places(theirs)
    if any(offered.get(name, place) != place for name, place in named.items()):
        return None
    if iscoroutinefunction(patch) and not _may_be_awaited(original, theirs):
        return None
    open_to = {parameter.kind for parameter in ours} & _VARIADIC
    if named.keys() <= offered.keys() and all(_is_taken(parameter, named, open_to) for parameter in theirs):
        return patch

    def checked(*args: Any, **kwargs: Any) -> Any:
        try:
            signature.bind(*args, **kwargs)
        except TypeError:
            on_misfit()
        else:
            return patch(*args, **kwargs)
        return original(*args, **kwargs)

    async def checked_async(*args: Any, **kwargs: Any) -> Any:
        return await checked(*args, **kwargs)

    return checked_async if iscoroutinefunction(patch) else checked


def _places(parameters: list[Parameter]) -> dict[str, int | None]:
    """The position of each named parameter, or `None` for one that only a keyword can give."""
    return {
        parameter.name: None if parameter.kind is Parameter.KEYWORD_ONLY else position
        for position, parameter in enumerate(parameters)
        if parameter.kind not in _VARIADIC
    }


def _is_taken(parameter: Parameter, named: dict[str, int | None], open_to: set[Any]) -> bool:
    if parameter.name in named:
        return parameter.default is Parameter.empty  # A patch names only what every call gives.
    return Parameter.VAR_KEYWORD in open_to if parameter.kind is Parameter.KEYWORD_ONLY else open_to == _VARIADIC


def _may_be_awaited(original: Function, parameters: list[Parameter]) -> bool:
    """Another library's plain wrapper may return the SDK's coroutine."""
    is_wrapper = any(parameter.kind is Parameter.VAR_POSITIONAL for parameter in parameters)
    return is_wrapper or iscoroutinefunction(original) or iscoroutinefunction(inspect.unwrap(original))
