"""How many processor cores this process may use."""

import os
import sys

_MOST_ON_WINDOWS = 61
"""A pool of processes can wait for no more there."""


def all_cores() -> int:
    if sys.platform == "win32":
        return min(os.cpu_count() or 1, _MOST_ON_WINDOWS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
