"""Stopping long work, even inside a kernel."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from steelyard.simulator.memory import aligned

T = TypeVar("T")


class Halted(Exception):
    """A chunk was abandoned because its `Halt` was set."""


class Halt:
    """A flag that stops running chunks, in a form that kernels can poll."""

    def __init__(self) -> None:
        self.flag = aligned(1, np.dtype(np.uint8))

    def set(self) -> None:
        self.flag[0] = 1

    def check(self) -> None:
        if self.flag[0]:
            raise Halted


def interruptibly(work: Callable[[Halt], T]) -> T:
    """Does long work on another thread, so that this one can hear Ctrl-C and halt it."""
    halt = Halt()
    pool = ThreadPoolExecutor(1)
    try:
        return pool.submit(work, halt).result()
    finally:
        halt.set()
        pool.shutdown(wait=False)
