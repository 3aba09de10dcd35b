"""Stopping long work, even inside a kernel or in another process."""

import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

import numpy as np

from steelyard.simulator.memory import aligned

T = TypeVar("T")
_MOMENT = 0.1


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


def result_of(future: Future[T]) -> T:
    """Waits for a result a moment at a time, since on Windows Ctrl-C does not end a wait."""
    while not future.done():
        with suppress(TimeoutError):
            future.exception(_MOMENT)
    return future.result()


def interruptibly(work: Callable[[Halt], T]) -> T:
    """Does long work on another thread, so that this one can hear Ctrl-C and halt it."""
    halt = Halt()
    pool = ThreadPoolExecutor(1)
    try:
        return result_of(pool.submit(work, halt))
    finally:
        halt.set()
        pool.shutdown(wait=False)


def end_with(parent: int) -> None:
    """Has this process end when the one that started it does. A parent that is killed cannot see to that."""
    import psutil

    def watch() -> None:
        if sys.platform == "win32":  # There a process keeps the number of a parent that has ended.
            with suppress(psutil.NoSuchProcess):
                psutil.Process(parent).wait()
        else:
            first = os.getppid()  # It is another if a launcher stands between them.
            while os.getppid() == first and psutil.pid_exists(parent):
                time.sleep(_MOMENT)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
