"""Plays chunks on all cores, and hands them over in order."""

import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Self

from steelyard.analysis.inputs import whole
from steelyard.analysis.run import Run
from steelyard.simulator.chunk import Chunk
from steelyard.simulator.game import Halt, Setup
from steelyard.simulator.store import Store
from steelyard.simulator.tally import Tally

if TYPE_CHECKING:
    from steelyard.analysis.processes import Processes

MAX_WORKERS = 1024


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Runner:
    """The workers and the progress bar of one command."""

    def __init__(self, workers: int | None = None) -> None:
        self.workers = (
            all_cores() if workers is None else whole(workers, "The number of workers", 1, MAX_WORKERS)
        )
        self._halt = Halt()
        self._stack = ExitStack()
        self._processes: Processes | None = None
        self._advance: Callable[[int], None] = lambda games: None

    def __enter__(self) -> Self:
        self._pool = ThreadPoolExecutor(self.workers)
        self._stack.callback(self._pool.shutdown, cancel_futures=True)
        return self

    def __exit__(self, *error: object) -> None:
        self._halt.set()
        self._stack.close()

    def plan(self, games: int) -> None:
        """Shows progress towards this many games, on a terminal."""
        if not sys.stderr.isatty():
            return
        from rich.console import Console
        from rich.progress import Progress

        bar = self._stack.enter_context(
            Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
        )
        task = bar.add_task(f"Playing {games:,} games", total=games)
        self._advance = lambda played: bar.advance(task, played)

    def chunks(
        self, setup: Setup, games: int, *, watch: int = 0, store: Store | None = None
    ) -> Iterator[Chunk]:
        """The first `games` games. Only a few chunks are ever in flight, so memory stays flat."""
        size = store.manifest["chunk_size"] if store else setup.chunk_size
        flying: deque[Future[Chunk]] = deque()
        for first in range(0, games, size):
            flying.append(
                self._pool.submit(self._chunk, setup, first, min(size, games - first), watch, store)
            )
            if len(flying) > 2 * self.workers:
                yield self._land(flying)
        while flying:
            yield self._land(flying)

    def _land(self, flying: deque[Future[Chunk]]) -> Chunk:
        chunk = flying.popleft().result()
        self._advance(len(chunk))
        return chunk

    def _chunk(self, setup: Setup, first: int, count: int, watch: int, store: Store | None) -> Chunk:
        kept = store.read(first) if store else None
        if kept and len(kept) >= count and watch <= first:
            return kept.head(count)
        if self._processes and setup.holds_gil:
            chunk = self._processes.play(setup, first, count, watch)
        else:
            chunk = setup.game.play(setup, first, count, watch=watch, halt=self._halt)
        if store and count > len(kept or ()):
            store.write(chunk)
        return chunk

    def _prepare(self, setup: Setup, games: int) -> None:
        setup.game.prepare(setup)
        if setup.holds_gil and not self._processes and self.workers > 1 and games > setup.chunk_size:
            from steelyard.analysis.processes import Processes

            self._processes = Processes(min(self.workers, all_cores()))
            self._stack.callback(self._processes.close)
            self._processes.prepare(setup)

    def run(
        self,
        setup: Setup,
        games: int,
        *,
        out: Path | None = None,
        watch: int = 0,
        each: Callable[[Chunk], None] = lambda chunk: None,
    ) -> Run:
        about = setup.describe()
        store = Store.create(out, setup) if out else None
        tally = Tally(len(about["sides"]), len(about["counters"]))
        self._prepare(setup, games)
        began = time.perf_counter()
        for chunk in self.chunks(setup, games, watch=watch, store=store):
            tally.add(chunk)
            each(chunk)
        return Run(about, tally, time.perf_counter() - began)
