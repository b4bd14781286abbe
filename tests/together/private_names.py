"""The SDKs' private names that the packages rely on, found from the packages themselves."""

import ast
import importlib
import inspect
import pkgutil
import sys
from contextlib import contextmanager, suppress
from types import CodeType, FunctionType

import pytest

from genaitrace.hooks.patching import Hooks


def reinstall(instrumentor):
    """Instrument afresh. Gives the targets that were patched, and those that were missed and matter."""
    patched, missed, patch = {}, set(), Hooks.patch

    def noting(hooks, target, *args, **options):
        if done := patch(hooks, target, *args, **options):
            patched[target] = None
        elif not options.get("optional"):
            missed.add(target)
        return done

    if instrumentor.is_instrumented_by_opentelemetry:
        instrumentor.uninstrument()
    with pytest.MonkeyPatch.context() as spy:
        spy.setattr(Hooks, "patch", noting)
        instrumentor.instrument(skip_dep_check=True)
    return list(patched), missed


def hooked(instrumentor):
    """Every target, with the modules that the SDK loads late."""
    when_imported = Hooks.when_imported

    def importing(hooks, module, install):
        with suppress(ImportError):
            importlib.import_module(module)
        when_imported(hooks, module, install)

    with pytest.MonkeyPatch.context() as spy:
        spy.setattr(Hooks, "when_imported", importing)
        return reinstall(instrumentor)[0]


def place(target):
    """The object that has `module:Class.method`, and the name that it has it under."""
    module, _, path = target.partition(":")
    holder, _, name = path.rpartition(".")
    return pkgutil.resolve_name(f"{module}:{holder}"), name


@contextmanager
def hidden(target):
    """To put it back once we have patched is as if the SDK had renamed it: it works, and we never see it called."""
    owner, name = place(target)
    if name not in vars(owner):  # It is inherited, so its holder goes.
        owner, name = place(target.rpartition(".")[0])
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(owner, name)
        yield


def modules_of(instrumentor):
    package = sys.modules[type(instrumentor).__module__]
    names = [f"{package.__name__}.{module.name}" for module in pkgutil.iter_modules(package.__path__)]
    return [importlib.import_module(name) for name in names]


def nodes_of(module):
    return ast.parse(inspect.getsource(module))


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


def read(module):
    """The private attributes of other objects that a module uses, directly or through `getattr` and `hasattr`."""
    found = set()
    for node in ast.walk(nodes_of(module)):
        match node:
            case (
                ast.Attribute(value=owner, attr=name)
                | ast.Call(func=ast.Name("getattr" | "hasattr"), args=[owner, ast.Constant(str(name)), *_])
            ):
                ours = ast.unparse(owner) in ("self", "cls", "super()") or name in ("_replace", "_asdict")
                if is_private(name) and not ours:
                    found.add(name)
    return sorted(found)


@contextmanager
def misspelt(module, name):
    """Our code asks for another name, which is the same as the SDK having lost this one."""

    def rewritten(value):
        if isinstance(value, CodeType):
            names, constants = (tuple(map(rewritten, each)) for each in (value.co_names, value.co_consts))
            return value.replace(co_names=names, co_consts=constants)
        return f"{name}_gone" if type(value) is str and value == name else value

    own = [value for value in vars(module).values() if getattr(value, "__module__", None) == module.__name__]
    members = [member for value in own if isinstance(value, type) for member in vars(value).values()]
    with pytest.MonkeyPatch.context() as patch:
        for function in own + members:
            if isinstance(function, FunctionType):
                patch.setattr(function, "__code__", rewritten(function.__code__))
        yield
