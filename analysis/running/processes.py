"""Worker processes, for games and strategies that hold the GIL."""

import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from typing import Any, TypeVar

import psutil  # noqa: F401  # Without it, loky needs pgrep to end its workers, and hangs where there is none.
from loky import ProcessPoolExecutor

from steelyard.simulator.chunk import Chunk
from steelyard.simulator.errors import InputError
from steelyard.simulator.halt import Halt, end_with, result_of
from steelyard.simulator.setups import Setup

T = TypeVar("T")


def play(setup: Setup, first: int, count: int, log_first: int) -> Chunk:
    return setup.play(first, count, log_first=log_first, halt=Halt())


def _unhalted(work: Callable[..., T], *arguments: Any) -> T:
    return work(*arguments, Halt())


def _result(future: "Future[T]", where: str) -> T:
    try:
        return result_of(future)
    except BrokenExecutor:
        raise InputError(f"A worker died {where}: it crashed, or ran out of memory.") from None
    except InputError as error:
        raise error from None


def _start(parent: int) -> None:
    end_with(parent)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent hears Ctrl-C, and ends its workers.
    sys.stdout = sys.stderr  # What a user's code prints must not get into --json.


class Processes:
    """A pool of processes that play chunks. Unlike the standard library's, they do not run the user's script again."""

    def __init__(self, workers: int) -> None:
        # Python would put the current folder first on a worker's path, where a user's random.py may lie.
        self.workers, was_set = workers, "PYTHONSAFEPATH" in os.environ
        os.environ.setdefault("PYTHONSAFEPATH", "1")
        try:
            # Loky takes 300 MB of growth for a leak, and restarts the worker. Machine code and a tape may need that.
            env = {"PYTHONSAFEPATH": "1", "LOKY_MAX_MEMORY_LEAK_SIZE": "4e9"}
            self._pool = ProcessPoolExecutor(workers, initializer=_start, initargs=(os.getpid(),), env=env)
            self._pool.submit(int)
        finally:
            if not was_set:
                del os.environ["PYTHONSAFEPATH"]

    def prepare(self, setup: Setup) -> None:
        for future in [self._pool.submit(setup.game.prepare, setup) for _ in range(self.workers)]:
            _result(future, "as it started")

    def play(self, setup: Setup, first: int, count: int, log_first: int) -> Chunk:
        future: Future[Chunk] = self._pool.submit(play, setup, first, count, log_first)
        return _result(future, f"near game {first}")

    def each(self, work: Callable[..., T], arguments: Sequence[tuple[Any, ...]]) -> Iterator[T]:
        """Calls a function with each tuple of arguments and a `Halt`, side by side, and yields the results in order."""
        for future in [self._pool.submit(_unhalted, work, *given) for given in arguments]:
            yield _result(future, "in training")

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)
