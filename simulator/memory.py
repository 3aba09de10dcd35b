"""Memory that kernels touch on every move."""

from typing import Any

import numpy as np

from steelyard.simulator.chunk import Array

_LINE = 128


def aligned(count: int, dtype: np.dtype[Any]) -> Array:
    """Zeros on cache lines of their own: vector loads then split none, and no other thread writes beside them."""
    size = count * dtype.itemsize
    memory = np.zeros(size + 2 * _LINE, np.uint8)
    start = -memory.ctypes.data % _LINE
    return memory[start : start + size].view(dtype)
