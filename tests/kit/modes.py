"""Drivers that let one plain test function use either a sync client or an async one."""

import asyncio
import gc
import inspect
from contextlib import contextmanager

_END = object()


class SyncMode:
    is_async = False

    def pick(self, sync, asynchronous):
        return asynchronous if self.is_async else sync

    def call(self, result):
        """What a call gives: `mode.call(client.create(...))`."""
        assert not inspect.isawaitable(result), "An async client was used in sync mode."
        return result

    def iterate(self, stream):
        """A plain iterator over the stream. Like a `for` loop, it closes nothing."""
        return iter(stream)

    def enter(self, manager):
        """`with mode.enter(manager) as value` is `with` or `async with`."""
        return manager

    def close(self, closable):
        closable.close()

    def settle(self):
        """Let dropped objects be finalised."""
        gc.collect()

    def stop(self):
        pass


class _CallersContext:
    """Stands in for a task's `Context`, so that the task shares the test's context variables as `await` would."""

    def run(self, function, *args):
        return function(*args)


class AsyncMode(SyncMode):
    """Awaits everything in one task, as anyio's cancel scopes require. The loop runs only while the test waits."""

    is_async = True

    def __init__(self):
        self._runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self.loop = self._runner.get_loop()
        self._jobs = asyncio.Queue()
        self._worker = self.loop.create_task(self._work(), context=_CallersContext())

    async def _work(self):
        while await self._do_next_job():
            pass

    async def _do_next_job(self):
        # A frame per job, so that no finished job keeps a stream alive.
        awaitable, done, errors = await self._jobs.get()
        if awaitable is None:
            return False
        try:
            done.set_result(await awaitable)
        except BaseException as error:  # The test gets it, cancellation and KeyboardInterrupt included.
            errors.append(error)
            done.set_result(None)
        return True

    def call(self, result):
        if not inspect.isawaitable(result):
            return result
        done, errors = self.loop.create_future(), []
        self._jobs.put_nowait((result, done, errors))
        value = self.loop.run_until_complete(done)
        if errors:
            raise errors.pop()
        return value

    def iterate(self, stream):
        iterator = aiter(stream)

        async def advance():
            return await anext(iterator, _END)

        while (item := self.call(advance())) is not _END:
            yield item

    def enter(self, manager):
        return _Entered(self, manager)

    def close(self, closable):
        self.call(closable.aclose() if hasattr(closable, "aclose") else closable.close())

    def settle(self):
        # The loop closes a dropped async generator in a task, and that may drop the next one.
        for _ in range(3):
            gc.collect()
            self.call(asyncio.sleep(0.001))

    def stop(self):
        self._jobs.put_nowait((None, None, None))
        self.loop.run_until_complete(self._worker)
        self._runner.close()


class _Entered:
    def __init__(self, mode, manager):
        self._mode, self._manager = mode, manager

    def __enter__(self):
        return self._mode.call(self._manager.__aenter__())

    def __exit__(self, *error):
        return self._mode.call(self._manager.__aexit__(*error))


@contextmanager
def driver(name):
    mode = AsyncMode() if name == "async" else SyncMode()
    try:
        yield mode
    finally:
        mode.stop()
