"""`Ledger`: the runner's account of one setup, with its tally so far, its first games and where it is stored."""

import copy
import threading
from dataclasses import dataclass, field, replace

from steelyard.analysis.running.summary import Summary
from steelyard.simulator.chunk import SAMPLE, Chunk
from steelyard.simulator.errors import InputError
from steelyard.simulator.metadata import Digests
from steelyard.simulator.setups import Setup
from steelyard.simulator.storage.store import Store
from steelyard.simulator.tally import Tally
from steelyard.simulator.user.reads import digest


@dataclass
class Ledger:
    setup: Setup
    tally: Tally
    store: Store | None = None
    log_first: int = 0
    seconds: float = 0.0
    sample: list[Chunk] = field(default_factory=list)
    earlier: dict[int, Tally | None] = field(default_factory=dict)
    """The tally as it stood at each size that a question will ask for."""
    native: bool = False
    """Whether this is a plain game's run, which began in machine code."""
    cause: str | None = None
    """Why Python plays every game from now on, although it was not asked to."""
    _unkept: int | None = None
    """The first game that this command has played, and not read from the store."""
    _files: dict[str, Digests] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def __post_init__(self) -> None:
        self._files = self.setup.files()

    def keep_in(self, store: Store) -> None:
        self.store = store
        self.note_files(store.manifest.files or {})

    def note_played(self, first: int) -> None:
        with self._lock:
            self._unkept = first if self._unkept is None else min(first, self._unkept)

    def rewind(self) -> None:
        self.tally, self.sample = Tally.blank(self.setup.describe(fully=False)), []

    def forget_native_games(self) -> None:
        """Starts the run again in Python, if it began in machine code, and deletes what was stored of that."""
        if self.native:
            if self.store and self._unkept is not None:
                self.store.discard_from(self._unkept)
            self.setup, self.native, self.cause = replace(self.setup, engine="python"), False, None
            self.earlier = dict.fromkeys(self.earlier)
            self.rewind()

    def engine(self, tally: Tally) -> str:
        """The engine to name in the summary of these games."""
        if not self.setup.game.has_engines:
            return self.setup.game.usual_engine
        return "native" if self.native and tally.interpreted < tally.games else "python"

    def note_files(self, files: dict[str, Digests]) -> None:
        """Records the files that some games read, and raises if one differs from what the run's other games read."""
        with self._lock:
            for owner, name, seen in ((o, *file) for o, digests in files.items() for file in digests.items()):
                path, known = self.setup.path_of(owner, name), self._files.get(owner, {})
                expected = known[name] if name in known else digest(path)
                if seen == expected:
                    self._files.setdefault(owner, {})[name] = seen
                elif expected or name in known:  # Otherwise it is a worker's copy, at a path of that machine.
                    cause = f"{path} changed while the games were being played, or differs on a worker."
                    raise InputError(f"{cause} Run the command again.")
            if self.store:
                self.store.record_files(self._files)

    def merge(self, summary: Summary) -> None:
        """Adds the next games. They must have no move logs, and must not reach past one of the `earlier` sizes."""
        self.tally.merge(summary.tally)
        if self.tally.games in self.earlier:
            self.earlier[self.tally.games] = copy.deepcopy(self.tally)

    def add(self, chunk: Chunk) -> None:
        if chunk.first < min(self.log_first, SAMPLE):
            self.sample.append(chunk.part(chunk.first, min(chunk.stop, SAMPLE)))
        for size in sorted(size for size in self.earlier if chunk.first < size <= chunk.stop):
            self.tally.add(chunk.part(self.tally.games, size))
            self.earlier[size] = copy.deepcopy(self.tally)
        if self.tally.games < chunk.stop:
            self.tally.add(chunk.part(self.tally.games, chunk.stop))
