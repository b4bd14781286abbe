"""Traces a tool runner as an agent's run, and each tool that it calls, in place of the SDK's own spans."""

import sys
from collections.abc import AsyncGenerator, Generator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from time import time_ns
from typing import Any
from weakref import WeakKeyDictionary

from opentelemetry.context import Context, get_current
from opentelemetry.trace import set_span_in_context

from genaitrace.formats import wire
from genaitrace.guard import guard
from genaitrace.hooks.patching import Function, Hooks
from genaitrace.hooks.streams import first_step
from genaitrace.operations.agents import AgentRun, start_tool_loop
from genaitrace.scope import narrowed, scope_of
from genaitrace_anthropic import _native
from genaitrace_anthropic._tools import TracedTools, noting_errors, start_tool, tool_span

_RUNNERS = "anthropic.lib.tools._beta_runner"
_SESSION_RUNNER = "anthropic.lib.tools._beta_session_runner"
_DONE = object()


class _Loop:
    """One runner's span. It is current only while the runner's own code runs, never in the body of a `for`."""

    def __init__(self, run: AgentRun | None, conversation: str | None) -> None:
        self._run = run
        self._conversation = conversation

    def context(self) -> Context:
        """The caller's context of the moment, so that its suppression and capture mode hold, inside this run."""
        context = _native.in_conversation(get_current(), self._conversation)
        if self._run is None:
            return context
        return narrowed(set_span_in_context(self._run.span, context), run=scope_of(self._run.context).run, tool=None)

    def step(self) -> AbstractContextManager[object]:
        if self._run is None:
            return nullcontext()
        self._run.context = self.context()
        return self._run

    def touch(self) -> None:
        if self._run is not None and not self._run.ended:
            self._run.active_at = time_ns()

    def end(self, runner: Any, exhausted: bool) -> None:
        if self._run is None:
            return
        # `close()` marks the runner. Without the mark it is being collected.
        if exhausted or getattr(runner, "_closed", False):
            self._run.end(interrupted=not exhausted)
        else:
            self._run.drop()


class RunnerHooks:
    def __init__(self, hooks: Hooks) -> None:
        self._hooks = hooks
        self._loops: WeakKeyDictionary[Any, _Loop] = WeakKeyDictionary()
        runner = getattr(sys.modules[_RUNNERS], "BaseToolRunner", None)
        self._sdk_marks_tools = any(hasattr(runner, name) for name in ("_tool_use_span", "_start_tool_runner_span"))

    def install(self) -> None:
        patch = self._hooks.patch
        # The generator behind every way of driving a runner.
        patch(f"{_RUNNERS}:BaseSyncToolRunner.__run__", self._wrap_run)
        patch(f"{_RUNNERS}:BaseAsyncToolRunner.__run__", self._wrap_async_run)
        if self._sdk_marks_tools:
            patch(f"{_RUNNERS}:BaseToolRunner._start_tool_runner_span", self._wrap_native_span)
            # Surrounds each tool and toolset member, also those run while the reply is still streaming.
            patch(f"{_RUNNERS}:BaseToolRunner._tool_use_span", self._wrap_tool_span)
            patch(f"{_RUNNERS}:tool_error_content", partial(noting_errors, self._hooks))

    def _start(self, runner: Any) -> _Loop:
        loop = _Loop(None, None)
        with guard:
            conversation, model = _native.conversation_id(runner._client), wire.text(runner._params.get("model"))
            run = start_tool_loop(self._hooks.telemetry, _native.in_conversation(get_current(), conversation), model)
            if run is not None:
                run.drop_with(runner)
            loop = self._loops[runner] = _Loop(run, conversation)
            if not self._sdk_marks_tools:
                runner._tools_by_name = TracedTools(runner._tools_by_name, self._hooks, loop.context)
        return loop

    def _wrap_run(self, original: Function) -> Function:
        def run(runner: Any) -> Generator[Any, None, None]:
            loop, steps, item = self._start(runner), original(runner), None
            try:
                while True:
                    with loop.step():
                        item = next(steps, _DONE)
                    if item is _DONE:
                        return
                    loop.touch()
                    yield item
            finally:
                try:
                    steps.close()
                finally:
                    loop.end(runner, item is _DONE)

        return run

    def _wrap_async_run(self, original: Function) -> Function:
        async def run(runner: Any) -> AsyncGenerator[Any, None]:
            loop, steps, item = self._start(runner), original(runner), None
            try:
                while True:
                    with loop.step():
                        try:
                            item = await first_step(steps)
                        except StopAsyncIteration:
                            item = _DONE
                            return
                    loop.touch()
                    yield item
            finally:
                try:
                    await steps.aclose()
                finally:
                    loop.end(runner, item is _DONE)

        return run

    def _wrap_native_span(self, original: Function) -> Function:
        def start_tool_runner_span(runner: Any, *args: Any, **kwargs: Any) -> Any:
            replaced = runner in self._loops and _native.replaced(self._hooks, get_current())
            return None if replaced else original(runner, *args, **kwargs)

        return start_tool_runner_span

    def _wrap_tool_span(self, original: Function) -> Function:
        def tool_use_span(runner: Any, client: Any, tool: Any, tool_use: Any) -> Any:
            with guard:
                loop = self._loops.get(runner)
                context = loop.context() if loop else get_current()
                if _native.replaced(self._hooks, context):
                    execution = start_tool(self._hooks, context, tool, tool_use.name, tool_use.input, tool_use.id)
                    return tool_span(execution, loop.touch if loop else None)
            return original(runner, client, tool, tool_use)

        return tool_use_span


def trace_tool_runners(hooks: Hooks) -> None:
    RunnerHooks(hooks).install()


def trace_session_tools(hooks: Hooks) -> None:
    """A session's agent is hosted, so its runner has no run of its own. The tools that it calls are traced."""

    def wrap(original: Function) -> Function:
        def tool_use_span(client: Any, tool: Any, **call: Any) -> Any:
            with guard:
                conversation = _native.conversation_id(client) or wire.text(call.get("conversation_id"))
                context = _native.in_conversation(get_current(), conversation)
                if _native.replaced(hooks, context):
                    execution = start_tool(hooks, context, tool, call["tool_name"], call["input"], call["tool_use_id"])
                    return tool_span(execution)
            return original(client, tool, **call)

        return tool_use_span

    if hooks.patch(f"{_SESSION_RUNNER}:tool_use_span", wrap, optional=True):
        hooks.patch(f"{_SESSION_RUNNER}:tool_error_content", partial(noting_errors, hooks))
