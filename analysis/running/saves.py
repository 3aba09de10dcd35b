"""Noticing that a designer has saved a file, and work that can be dropped when that happens."""

import os
import queue
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Generic, TypeVar

from steelyard.analysis.running.runner import Runner, on_new_runner
from steelyard.simulator.halt import Halted
from steelyard.simulator.metadata import Digests
from steelyard.simulator.user.reads import digest, inputs_so_far, last_read

T = TypeVar("T")
PAUSE, _GRACE = 0.2, 1.5
"""The seconds between two looks at the files; and those that dropped work is given to end."""


class Saves:
    """Watches some files, and all that a designer's code reads. A save that changes nothing is not noticed."""

    def __init__(self) -> None:
        self._seen: Digests = {}
        last_read.clear()

    def add(self, paths: Iterable[str]) -> None:
        for path in paths:
            self._seen.setdefault(path := os.path.abspath(os.path.expanduser(path)), digest(path))

    def changed(self) -> list[str]:
        """The files that have changed since this was last asked. It waits until they are no longer being written."""
        before = self._seen = inputs_so_far() | self._seen
        while (now := {path: digest(path) for path in before}) != self._seen:
            self._seen = now
            time.sleep(PAUSE)
        return [path for path in before if now[path] != before[path]]


class Droppable(Generic[T]):
    """Goes through an iterator on a thread of its own, so that this one is free to watch."""

    def __init__(self, steps: Iterator[T]) -> None:
        self.runners: list[Runner] = []
        self._made, self._is_dropped = queue.SimpleQueue[T | BaseException](), False
        self._thread = threading.Thread(target=self._work, args=(steps,), daemon=True)
        self._thread.start()

    def _work(self, steps: Iterator[T]) -> None:
        on_new_runner.set(self._note)
        try:
            for step in steps:
                self._made.put(step)
        except BaseException as error:
            self._made.put(error)

    def _note(self, runner: Runner) -> None:
        self.runners.append(runner)
        if self._is_dropped:
            raise Halted

    def wait(self) -> T | BaseException | None:
        """The next step, or the error that ended them, if either comes within a moment."""
        with suppress(queue.Empty):
            return self._made.get(timeout=PAUSE)
        return None

    def drop(self) -> None:
        self._is_dropped = True
        for runner in self.runners:
            runner.stop()
        self._thread.join(_GRACE)
