"""Replaces SDK functions, and puts them back."""

import functools
import inspect
import pkgutil
from collections.abc import Callable
from typing import Any

import wrapt

from genaitrace import pricing, settings
from genaitrace.guard import guard, warn_once
from genaitrace.hooks.signatures import fitted
from genaitrace.telemetry import SILENCE, Telemetry

Function = Callable[..., Any]


class Hooks:
    """The patches of one `instrument()`. A patch starts by asking `hooks.telemetry.listening(context)`."""

    def __init__(self, telemetry: Telemetry, on_first_call: Callable[[], None] = lambda: None) -> None:
        self.removed = False
        self._telemetry, self._on_first_call = telemetry, on_first_call
        self._patches: list[tuple[object, str, object, Function]] = []

    @functools.cached_property
    def telemetry(self) -> Telemetry:
        """A plain attribute once the first traced call has asked for it."""
        self._on_first_call()
        return self._telemetry

    def when_imported(self, module: str, install: Callable[[], object]) -> None:
        """Call `install` once the application has imported `module`, which may be now or never."""

        def imported(_: object) -> None:
            if not self.removed:
                with guard:
                    install()
                    if settings.current().cost:
                        pricing.preload()

        wrapt.register_post_import_hook(imported, module)

    def install_with(self, module: str, installer: str) -> None:
        """`when_imported` for the function `module:name`, which is given these hooks and is not loaded until then."""
        self.when_imported(module, lambda: pkgutil.resolve_name(installer)(self))

    def patch(
        self,
        target: str,
        wrap: Callable[[Function], Function],
        parameters: tuple[str, ...] | None = None,
        *,
        optional: bool = False,
    ) -> bool:
        """Replace `module:function` or `module:Class.method` by `wrap(original)`.

        If the SDK no longer has it, or has it with other `parameters` or with ones that the patch would misread, log
        one line and return false. The patch names its parameters as the SDK does, `self` aside, and gives no defaults.
        Nothing is logged for an `optional` one, without which no telemetry is lost.
        The patch is a plain function, because a wrapt wrapper costs a microsecond on every call.
        """
        module, _, path = target.partition(":")
        holder, _, name = path.rpartition(".")

        def give_up() -> None:
            if not optional:
                warn_once("This SDK version lacks %s as we know it, so what depends on it is not traced.", target)

        try:
            owner = pkgutil.resolve_name(f"{module}:{holder}")
            found, replaced = getattr(owner, name), vars(owner).get(name)
            is_known = parameters is None or tuple(inspect.signature(found).parameters) == parameters
            patch = fitted(wrap(found), found, give_up) if is_known else None
        except (ImportError, AttributeError, TypeError, ValueError):  # The last two: it is no function any more.
            patch = None
        if patch is None:
            give_up()
            return False
        patch = functools.wraps(found)(patch)
        if inspect.isgeneratorfunction(found) and not name.startswith("_"):
            patch = _passing_for(found, patch)
        setattr(owner, name, staticmethod(patch) if isinstance(replaced, staticmethod) else patch)
        self._patches.append((owner, name, replaced, vars(owner)[name]))
        return True

    def remove(self) -> None:
        """Undo the patches. One that another library has wrapped since stays where it is, and does nothing."""
        self.removed, self.telemetry = True, SILENCE
        while self._patches:
            owner, name, replaced, patch = self._patches.pop()
            if vars(owner).get(name) is patch:
                if replaced is None:
                    delattr(owner, name)
                else:
                    setattr(owner, name, replaced)


def _passing_for(original: Function, patch: Function) -> Function:
    """`patch` in a form that `inspect` takes for `original`. Decorators treat a generator function differently."""

    def call(_: object, instance: object, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        return patch(*args, **kwargs) if instance is None else patch(instance, *args, **kwargs)

    return wrapt.FunctionWrapper(original, call)
