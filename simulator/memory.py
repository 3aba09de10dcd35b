"""Allocating arrays on whole cache lines, for memory that kernels touch on every move."""

from typing import Any

import numpy as np

from steelyard.simulator.chunk import Array

_LINE = 128


def aligned(count: int, dtype: np.dtype[Any]) -> Array:
    """An array of zeros, aligned and padded to cache lines, so that vector loads are fast and threads share none."""
    size = count * dtype.itemsize
    memory = np.zeros(size + 2 * _LINE, np.uint8)
    start = -memory.ctypes.data % _LINE
    return memory[start : start + size].view(dtype)
