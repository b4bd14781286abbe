"""The size of everything that is alive. Unlike `tracemalloc`, it costs nothing between two readings."""

import gc
import sys
from collections import Counter


def live_bytes() -> Counter[str]:
    """By type, for the objects that the collector tracks and all that they refer to."""
    gc.collect()
    pending = gc.get_objects()
    sizes: Counter[str] = Counter()
    seen = {id(pending), id(sizes)}
    while pending:
        item = pending.pop()
        if id(item) not in seen:
            seen.add(id(item))
            sizes[type(item).__name__] += sys.getsizeof(item, 0)
            pending += gc.get_referents(item)
            if issubclass(type(item), dict):
                pending += dict.keys(item)  # The collector passes over keys that are strings.
    return sizes
