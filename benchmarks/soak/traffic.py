"""The application: tasks and threads that carry out plans on shared clients."""

import asyncio
import gc
import random
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from time import monotonic
from typing import Any

from opentelemetry import context, trace

import genaitrace
from benchmarks import workloads
from benchmarks.soak import plans
from benchmarks.soak.audit import Audit
from benchmarks.soak.plans import Plan

TASKS, THREADS = 200, 8


class Traffic:
    def __init__(self, audit: Audit, tracer: trace.Tracer, deadline: float) -> None:
        server = plans.ScriptedServer()
        self._audit, self._deadline, self._tracer = audit, deadline, tracer
        self._callers = {
            (provider, is_async, bool(shape.chunks)): workloads.load(provider).caller(
                shape._replace(is_async=is_async), server
            )
            for provider in workloads.PROVIDERS
            for is_async in (False, True)
            for shape in (plans.PLAIN, plans.STREAM)
        }

    def run(self, calls: int, seed: str) -> None:
        """Make half the calls from tasks and half from threads, all at once, and let go of whatever was dropped."""
        with ThreadPoolExecutor(THREADS) as pool:
            threads = [pool.submit(self._thread, work) for work in self._shares(calls // 2, THREADS, False, seed)]
            asyncio.run(self._tasks(self._shares(calls - calls // 2, TASKS, True, seed)))
        for thread in threads:
            thread.result()
        gc.collect()

    def start(self, plan: Plan) -> Any:
        return self._callers[plan.provider, plan.is_async, plan.streams]()

    def _shares(self, calls: int, workers: int, is_async: bool, seed: str) -> list[Iterator[Plan]]:
        def share(worker: int) -> Iterator[Plan]:
            chance = random.Random(f"{seed} {is_async} {worker}")
            for _ in range(worker, calls, workers):
                if monotonic() < self._deadline:
                    yield plans.draw(chance, is_async)

        return [share(worker) for worker in range(workers)]

    def _thread(self, work: Iterator[Plan]) -> None:
        for plan in work:
            with self.carrying_out(plan):
                self._call(plan)

    async def _tasks(self, shares: list[Iterator[Plan]]) -> None:
        await asyncio.gather(*map(self._task, shares))
        gc.collect()
        await asyncio.sleep(0.05)  # The loop closes dropped async generators in tasks of its own.

    async def _task(self, work: Iterator[Plan]) -> None:
        for plan in work:
            with self.carrying_out(plan):
                await self._async_call(plan)

    def _call(self, plan: Plan) -> None:
        reply = self.start(plan)
        if plan.streams and not _leaves_unread(plan):
            for _ in reply:
                if _leaves_early(plan):
                    break
            if plan.fate == "closed":
                reply.close()

    async def _async_call(self, plan: Plan) -> None:
        reply = await self.start(plan)
        if plan.streams and not _leaves_unread(plan):
            async for _ in reply:
                if _leaves_early(plan):
                    break
            if plan.fate == "closed" and (closing := (getattr(reply, "aclose", None) or reply.close)()):
                await closing

    @contextmanager
    def carrying_out(self, plan: Plan) -> Iterator[None]:
        """Open the plan's parent, and afterwards check the call's outcome and that it left the context as it was."""
        plans.CURRENT.set(plan)
        raised = None
        with ExitStack() as parent:
            if plan.parent != "none":
                is_agent = plan.parent == "agent"
                parent.enter_context(genaitrace.agent("soak") if is_agent else self._tracer.start_as_current_span("s"))
                plan.parent_id = trace.get_current_span().get_span_context().span_id
            before = context.get_current()
            try:
                yield
            except asyncio.CancelledError as error:
                if plan.fate != "cancelled" or not (task := asyncio.current_task()) or task.uncancel():
                    raise
                raised = type(error).__name__
            except Exception as error:
                raised = type(error).__name__
            if context.get_current() != before:
                self._audit.problem(f"the context leaked: {plan}")
        if bool(raised) != plan.fails:
            self._audit.problem(f"the application got {raised or 'no error'}: {plan}")
        self._audit.called(plan)


def _leaves_unread(plan: Plan) -> bool:
    """Google's SDK sends no request until the stream is read, so there an unread stream would be no call."""
    return plan.fate == "dropped unread" and plan.provider != "google"


def _leaves_early(plan: Plan) -> bool:
    return plan.fate in ("closed", "dropped", "dropped unread") and plan.frames >= plans.FRAMES_BEFORE_TROUBLE
