"""Plays a command's runs on all cores, each at most once, and keeps them if asked to."""

import copy
import time
import warnings
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from contextvars import ContextVar
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar

from steelyard.analysis.request.inputs import whole
from steelyard.analysis.results.run import Run
from steelyard.analysis.running.duels import Duel
from steelyard.analysis.running.engines import Engines
from steelyard.analysis.running.ledger import Ledger
from steelyard.analysis.running.progress import Progress
from steelyard.analysis.running.schooling import School
from steelyard.analysis.running.shelf import keep_players
from steelyard.analysis.running.summary import Summary
from steelyard.simulator.chunk import SAMPLE, Chunk
from steelyard.simulator.cores import all_cores
from steelyard.simulator.errors import NeedsPython, SteelyardWarning
from steelyard.simulator.halt import Halt, result_of
from steelyard.simulator.players import Player
from steelyard.simulator.setups import Setup
from steelyard.simulator.storage.manifest import sole_writer
from steelyard.simulator.storage.store import Store
from steelyard.simulator.tally import Tally
from steelyard.strategies.learning.family import Recipe, is_trained_here

if TYPE_CHECKING:
    from steelyard.analysis.running.cluster import Cluster
    from steelyard.analysis.running.processes import Processes

MAX_WORKERS = 1024
_GRACE = 1.0
_WORTH_PROCESSES = 2.0
"""The seconds of play in machine code, by declared costs, that repay the start of worker processes."""
_UNSEEDED = (
    "Something drew on the global `random` or `numpy.random`, so a seed may not give these games again. "
    "Draw only on `rng`."
)
T = TypeVar("T")
Played = TypeVar("Played", bound=Chunk | Summary)
on_new_runner = ContextVar[Callable[["Runner"], None] | None]("on_new_runner", default=None)
"""A function that is told of each runner that this thread makes, so that another thread can `stop` it."""


class Job(NamedTuple):
    setup: Setup
    games: int
    keep: bool = True
    """Whether to store the run. It is False for one so short that playing it again is cheaper."""


_Piece = tuple[Ledger, int, int]


def _has_results(ledger: Ledger) -> bool:
    """The rows of forked games are no sample of the game."""
    return bool(ledger.tally.games) and not ledger.setup.forked


class Interrupted(KeyboardInterrupt):
    """Raised on Ctrl-C. It carries the runs as far as they were played, and the folder that keeps them, if any."""

    def __init__(self, runs: list[Run], folder: Path | None) -> None:
        super().__init__()
        self.runs, self.folder = runs, folder


class Runner:
    """Plays runs on all cores, each once. `folder` keeps each in `runs/KEY` or, if `single`, the one run in itself."""

    def __init__(
        self,
        workers: int | None,
        cluster: str | None = None,
        folder: Path | None = None,
        single: bool = False,
        engine: str = "auto",
    ) -> None:
        self.workers = all_cores() if workers is None else whole(workers, "The number of workers", 1, MAX_WORKERS)
        self.progress, self._engines, self._native_seconds = Progress(), Engines(engine), 0.0
        self.listener: Callable[[Chunk], None] | None = None
        """A function to call with each finished chunk, in order. If `attempt` starts again, so do the chunks."""
        self._address, self._folder, self._single = cluster, folder, single
        self._ledgers: dict[object, Ledger] = {}
        self._halt, self._clock = Halt(), 0.0
        self._drew_globally = False
        self._running: set[Future[Any]] = set()
        self._processes: Processes | None = None
        self._cluster: Cluster | None = None
        spread = (lambda *work: self._workers().each(*work)) if self.workers > 1 else None
        self._school = School(self._engines, self._halt, self.progress, folder, spread)
        self.taught: dict[str, Player] = {}
        """By name, the first of the players that have needed training so far."""
        if tell := on_new_runner.get():
            tell(self)

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            if self._address is not None:
                from steelyard.analysis.running.cluster import Cluster

                self._cluster = Cluster(self._address, self.workers)
                stack.callback(self._cluster.close)
                self.workers = min(MAX_WORKERS, 2 * self._cluster.threads)  # They only wait, and write.
            if self._folder:
                stack.enter_context(sole_writer(self._folder))
            # The main thread only ever waits, so it hears Ctrl-C at once, and never leaves a tally half added.
            self._pool, self._clerk = ThreadPoolExecutor(self.workers), ThreadPoolExecutor(1)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self._halt.set()
        if self._cluster:
            self._cluster.stop()
        self.progress.close()
        self._pool.shutdown(wait=False, cancel_futures=True)
        if self._processes:
            self._processes.close()
        self._clerk.shutdown()
        # Only the compiler, or a user's code that never returns, outlasts this.
        wait([future for future in self._running.copy() if not future.cancelled()], timeout=_GRACE)
        self._stack.close()
        if self._drew_globally:
            warnings.warn(_UNSEEDED, SteelyardWarning, stacklevel=3)
        if isinstance(error, KeyboardInterrupt):
            played = [self.result(ledger.setup) for ledger in self._ledgers.values() if _has_results(ledger)]
            raise Interrupted(played, self._folder) from None

    def stop(self) -> None:
        """From another thread, has the work in hand end soon with an error."""
        self._halt.set()
        if self._cluster:
            self._cluster.stop()
        if self._processes:
            self._processes.close()

    @property
    def pace(self) -> float | None:
        """The seconds that one core has taken for a game, in the run with the most, if that shows it."""
        played = [(one.tally.games * one.setup.games_each, one.seconds) for one in list(self._ledgers.values())]
        games, seconds = max(played, default=(0, 0))
        return seconds * min(self.workers, all_cores()) / games if seconds > 1 else None

    def _start(self, work: Callable[..., T], *arguments: Any) -> Future[T]:
        future = self._pool.submit(work, *arguments)
        self._running.add(future)
        future.add_done_callback(self._running.discard)
        return future

    def _do(self, work: Callable[..., T], *arguments: Any) -> T:
        return result_of(self._start(work, *arguments))

    def attempt(self, work: Callable[[], T]) -> T:
        """Does work that plays runs. If machine code proves unfit, its games are dropped, and the work starts again."""
        try:
            return work()
        except NeedsPython as need:
            wait([future for future in self._running.copy() if not future.cancel()])
            for ledger in self._ledgers.values():
                ledger.forget_native_games()
            self._engines.fall_back(next(iter(self._ledgers.values())).setup, need)
        self.progress.restart()
        return work()

    def log_moves(self, setup: Setup, games: int = SAMPLE) -> None:
        """Asks for move logs of the first `games` of a setup. Call it before that setup is played."""
        ledger = self._ledger(setup)
        ledger.log_first = max(ledger.log_first, games)

    def expect(self, jobs: Iterable[Job]) -> None:
        """Notes jobs to come, so that each gets exactly its games even if a longer run of its setup is played first."""
        for job in jobs:
            self._ledger(job.setup).earlier.setdefault(job.games)

    def runs(self, jobs: Sequence[Job]) -> list[Run]:
        """The run of each job, playing what is missing. A job not passed to `expect` may get extra games."""
        longest = {job.setup.identity: job for job in sorted(jobs, key=lambda job: job.games)}
        wanted = [(self._open(job), job.games) for job in longest.values()]
        work = sum(max(0, games - ledger.tally.games) * ledger.setup.pace for ledger, games in wanted)
        seconds = self._cluster.task_seconds(work, self._cluster.threads) if self._cluster else 0
        pieces = (piece for ledger, games in wanted for piece in self._pieces(ledger, games, seconds))
        for _ in self._play(pieces, self._fetch_totals):
            pass
        return [self.result(job.setup, job.games) for job in jobs]

    def run(self, setup: Setup, games: int) -> Run:
        return self.runs([Job(setup, games)])[0]

    def together(self, setups: Sequence[Setup], games: int, keep: bool = True) -> Iterator[list[Chunk]]:
        """Plays setups side by side from game 0, yielding a chunk of each at a time, all for the same game numbers."""
        ledgers = {setup.identity: self._open(Job(setup, games, keep)) for setup in setups}
        for ledger in ledgers.values():
            ledger.rewind()
        streams = {key: self._play(self._pieces(ledger, games), self._fetch) for key, ledger in ledgers.items()}
        held: dict[object, Chunk] = {}
        first = 0
        while first < games:
            held |= {key: next(streams[key]) for key in streams if key not in held or held[key].stop == first}
            stop = min(chunk.stop for chunk in held.values())
            yield [held[setup.identity].part(first, stop) for setup in setups]
            first = stop

    def result(self, setup: Setup, games: int = 0) -> Run:
        ledger = self._ledger(setup)
        tally = ledger.earlier.get(games) or copy.deepcopy(ledger.tally)
        sample = Chunk.join(ledger.sample).part(0, tally.games) if ledger.sample else None
        return Run(setup.describe(fully=False), tally, ledger.seconds, sample=sample, engine=ledger.engine(tally))

    def _ledger(self, setup: Setup) -> Ledger:
        if setup.identity not in self._ledgers:
            self._ledgers[setup.identity] = Ledger(setup, Tally.blank(setup.describe(fully=False)))
        return self._ledgers[setup.identity]

    def _open(self, job: Job) -> Ledger:
        ledger = self._ledger(job.setup)
        self.teach([*job.setup.strategies, *ledger.setup.strategies])  # Equal players need not be the same objects.
        self._do(job.setup.game.prepare, job.setup)
        self._do(self._engines.choose, ledger, self._halt)
        setup = ledger.setup
        if self._folder and job.keep and not setup.forked and not ledger.store:
            store = Store.create(self._folder if self._single else self._folder / "runs" / self._name(setup), setup)
            self._do(store.refuse_if_played_otherwise, setup, self._halt)
            ledger.keep_in(store)
            keep_players(setup.strategies, self._folder)
        self._spread(ledger, job.games)
        self._clock = time.perf_counter()
        return ledger

    def _spread(self, ledger: Ledger, games: int) -> None:
        """Starts worker processes, if it takes those to use more cores, and a run of this size is worth them."""
        setup = ledger.setup
        if setup.engine == "python":
            many = games > setup.chunk_size
        else:
            self._native_seconds += max(0, games - ledger.tally.games) * setup.pace
            many = self._native_seconds > _WORTH_PROCESSES
        if setup.holds_gil and many and self.workers > 1 and not (self._processes or self._cluster):
            self._workers().prepare(setup)

    def _workers(self) -> "Processes":
        from steelyard.analysis.running.processes import Processes

        self._halt.check()
        self._processes = self._processes or Processes(min(self.workers, all_cores()))
        return self._processes

    @property
    def is_native(self) -> bool:
        """Whether machine code has played the runs of a plain game so far."""
        return any(ledger.native and not ledger.cause for ledger in self._ledgers.values())

    @property
    def notes(self) -> list[str]:
        """Warnings on who took the rungs."""
        return self._school.notes

    def teach(self, players: Sequence[Player]) -> None:
        """Trains whichever of these players need it."""
        self._do(self._school.teach, players)
        self.taught = {player.name: player for player in players if is_trained_here(player)} | self.taught

    def duel(self, one: Setup, other: Setup, most: int, patience: float) -> Duel:
        """A short match, which is no run of the command's."""
        self._do(self._school.teach, [*one.strategies, *other.strategies])
        return self._do(self._school.duel, one, other, most, patience)

    def train(self, recipe: Recipe) -> str:
        """The text of the player file that a recipe gives."""
        return self._do(self._school.text_of, recipe)

    def _name(self, setup: Setup) -> str:
        twins = sum(ledger.setup.key == setup.key for ledger in self._ledgers.values() if ledger.store)
        return f"{setup.key}-{twins + 1}" if twins else setup.key

    def _pieces(self, ledger: Ledger, games: int, seconds: float = 0) -> Iterator[_Piece]:
        """The games still to play, cut where chunks end. Machine code takes several chunks at a time.

        A piece that a worker sums up is made to last about `seconds`, and also ends where a question wants the tally.
        """
        first, chunk = ledger.tally.games, ledger.store.chunk_size if ledger.store else ledger.setup.chunk_size
        while first < games:
            if ledger.native and ledger.cause:  # It has gone over to Python on the way.
                self._spread(ledger, games - first)
            # Move logs of all games, as for records, would take too much memory in large pieces.
            size = chunk * (1 if ledger.log_first > SAMPLE else ledger.setup.piece_size // ledger.setup.chunk_size)
            stop = min(games, first - first % size + size)
            if seconds and self._is_summed_up(ledger, first):
                stop += size * max(0, int(seconds / (size * ledger.setup.pace)) - 1)
                stop = min(stop, games, *(wanted for wanted in ledger.earlier if wanted > first))
            yield ledger, first, stop
            first = stop

    def _is_summed_up(self, ledger: Ledger, first: int) -> bool:
        """Whether a cluster may send only the totals of the games from `first`, as nothing here keeps their rows."""
        return bool(self._cluster) and not (ledger.store or self.listener) and first >= ledger.log_first

    def _play(self, pieces: Iterable[_Piece], fetch: Callable[[Ledger, int, int], Played]) -> Iterator[Played]:
        """Plays pieces in parallel, and yields what they give in order. Few are in flight, so memory stays flat."""
        flying: deque[tuple[Ledger, Future[Played]]] = deque()
        for piece in pieces:
            flying.append((piece[0], self._start(fetch, *piece)))
            if len(flying) > 4 * self.workers:
                yield self._land(*flying.popleft())
        while flying:
            yield self._land(*flying.popleft())

    def _land(self, ledger: Ledger, future: Future[Played]) -> Played:
        self._halt.check()
        played = result_of(future)
        if isinstance(played, Summary):
            self._clerk.submit(ledger.merge, played).result()
            self._engines.note(ledger, len(played), played.causes)
        else:
            self._clerk.submit(ledger.add, played).result()
            self._engines.note(ledger, len(played), Counter(played.interpreted.values()))
            if self.listener:
                self.listener(played)
        before, self._clock = self._clock, time.perf_counter()
        ledger.seconds += self._clock - before
        self.progress.advance(len(played) * ledger.setup.games_each)
        return played

    def _fetch_totals(self, ledger: Ledger, first: int, stop: int) -> Chunk | Summary:
        """Does `_fetch` for a caller that needs only the tally."""
        if not (self._cluster and self._is_summed_up(ledger, first)):
            return self._fetch(ledger, first, stop)
        setup = ledger.setup
        summary = self._cluster.sum_up(setup, first, stop - first, ledger.tally)
        for files in summary.files:
            ledger.note_files(files)
        if ledger.native and ledger.cause and setup.engine == "python":
            summary.tally.interpreted = len(summary)
        return summary

    def _fetch(self, ledger: Ledger, first: int, stop: int) -> Chunk:
        def play(first: int, stop: int) -> Chunk:
            setup = ledger.setup
            ledger.note_played(first)
            if remote := self._cluster or (self._processes if setup.holds_gil else None):
                chunk = remote.play(setup, first, stop - first, ledger.log_first)
            else:
                chunk = setup.play(first, stop - first, log_first=ledger.log_first, halt=self._halt)
            ledger.note_files(chunk.files)
            # Only a warning, since it may be another thread that draws. On a cluster, Dask's own threads do.
            self._drew_globally |= chunk.drew_globally and not self._cluster
            if ledger.native and ledger.cause and setup.engine == "python":
                return replace(chunk, interpreted=dict.fromkeys(range(first, stop), ledger.cause))
            return chunk

        return ledger.store.fetch(first, stop, ledger.log_first, play) if ledger.store else play(first, stop)
