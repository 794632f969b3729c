"""Memory settings for a process of our own. A caller's process keeps the settings that it has."""

from __future__ import annotations

import gc

_YOUNG_OBJECTS = 50_000
_LARGE_BLOCK = 16 << 20


def tune_memory() -> None:
    # Terms are many and small. At the default of 700, collecting takes a sixth of a search.
    gc.set_threshold(_YOUNG_OBJECTS, 10, 20)
    # Once glibc has freed a block this large, it stops mapping fresh pages for each smaller array.
    bytes(_LARGE_BLOCK)
