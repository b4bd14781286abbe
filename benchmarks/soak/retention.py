"""How much memory is held near the end of a long stream."""

import asyncio
import gc
import tracemalloc

from benchmarks import workloads
from benchmarks.workloads.shapes import USAGE, Call, Shape
from benchmarks.workloads.transports import Constant


def retained(provider: str, shape: Shape) -> int:
    """The bytes that the call has allocated and not freed by its last chunk of text, when the stream is still open."""
    workload = workloads.load(provider)
    short = shape._replace(chunks=10)
    _read(workload.caller(short, Constant(workload.reply(short, USAGE))), short)  # Fills imports and caches.
    return _read(workload.caller(shape, Constant(workload.reply(shape, USAGE))), shape)


def _read(call: Call, shape: Shape) -> int:
    held: list[int] = []
    seen = 0

    def count() -> None:
        nonlocal seen
        seen += 1
        if seen == shape.chunks:
            gc.collect()
            held.append(tracemalloc.get_traced_memory()[0])

    async def read_async() -> None:
        async for _ in await call():
            count()

    tracemalloc.start()
    try:
        if shape.is_async:
            asyncio.run(read_async())
        else:
            for _ in call():
                count()
    finally:
        tracemalloc.stop()
    return held[0]
