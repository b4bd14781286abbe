"""A program that forks, and exits with streams open. It runs each case in a fork, so that the SDKs load only once.

Each case writes `NAME.out` and `NAME.err` in the directory that is given as the argument.
"""

import gc
import importlib.util
import os
import sys
import threading
from contextlib import ExitStack
from pathlib import Path

from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor

import genaitrace
from tests.harmless.apis import APIS
from tests.kit.modes import AsyncMode, SyncMode
from tests.kit.replies import STALL
from tests.kit.server import Server

kept = []


def installed(package):
    try:
        return importlib.import_module(package)
    except ImportError:
        return None


def has_ours(kind):
    return importlib.util.find_spec(kind.instrumentor.partition(":")[0])


def instrument():
    def line(span):
        return f"span {span.attributes['gen_ai.response.finish_reasons'][0]}\n"

    provider = TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(ConsoleSpanExporter(out=sys.stdout, formatter=line)))
    genaitrace.instrument(tracer_provider=provider)


def leave_streams_open(kinds, traced):
    if traced:
        instrument()
    server, exits = Server(), ExitStack()
    for driver in (SyncMode, AsyncMode):
        mode = driver()  # An event loop would not survive the fork.
        for kind in kinds:
            if not mode.is_async or kind.package != "botocore" or installed("aiobotocore"):
                api = kind(mode, server, exits)
                server.queue(api.streamed(STALL))
                kept.append((api, api.begin()))
                print("opened")
        if not mode.is_async:
            fork_a_worker(kinds, server, exits)
    mode.call(mode.loop.shutdown_default_executor())
    print("threads", sum("process_request" not in thread.name for thread in threading.enumerate()))


def fork_a_worker(kinds, server, exits):
    apis = [kind(SyncMode(), server, exits) for kind in kinds]
    server.queue(*(api.whole() for api in apis))
    sys.stdout.flush()
    if worker := os.fork():
        print("worker exited with", os.waitpid(worker, 0)[1])
        return
    for api in apis:
        api.ask()
        print("asked")
    sys.exit()


def use_one_sdk(kind):
    others = {other.package for other in APIS.values()} - {kind.package}
    for name in [name for name in sys.modules if name in others or name.startswith(tuple(f"{it}." for it in others))]:
        del sys.modules[name]
    instrument()
    api = kind(SyncMode(), server := Server(), ExitStack())
    server.queue(api.whole(), api.streamed())
    api.ask()
    api.ask(stream=True)
    print("imported", sorted(others & sys.modules.keys()), flush=True)
    os._exit(0)


def in_a_fork(name, case, *arguments):
    if child := os.fork():
        assert os.waitpid(child, 0)[1] == 0, name
        return
    for descriptor, suffix in ((1, "out"), (2, "err")):
        os.dup2(os.open(Path(sys.argv[1], f"{name}.{suffix}"), os.O_WRONLY | os.O_CREAT | os.O_APPEND), descriptor)
    case(*arguments)
    sys.exit()


def main():
    gc.disable()
    kinds = {kind.package: kind for kind in APIS.values() if installed(kind.package) and has_ours(kind)}
    with Server() as server, ExitStack() as exits:
        for kind in kinds.values():  # The SDKs load much of themselves on first use.
            kind(SyncMode(), server, exits).method(stream=False)
    gc.freeze()
    in_a_fork("untraced", leave_streams_open, kinds.values(), False)
    in_a_fork("traced", leave_streams_open, kinds.values(), True)
    for package, kind in kinds.items():
        in_a_fork(f"only-{package}", use_one_sdk, kind)
    os._exit(0)


if __name__ == "__main__":
    main()
