"""A run on disk: its table of games, as a Parquet file per chunk."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from steelyard.simulator.chunk import Chunk
from steelyard.simulator.errors import InputError, SteelyardWarning
from steelyard.simulator.halt import Halt
from steelyard.simulator.metadata import Digests, Metadata
from steelyard.simulator.setups import Setup
from steelyard.simulator.storage.files import portable, write_text, writing
from steelyard.simulator.storage.manifest import MANIFEST, claim, edits_since, other_work, read_manifest, write_manifest

SAMPLE_FILE, PLAYERS = "sample.json", "players"


class Damaged(InputError):
    pass


def belongs_to_a_run(path: Path, folder: Path, setup: Setup) -> bool:
    path, parts = (
        path.resolve(),
        (MANIFEST, "games", PLAYERS, SAMPLE_FILE, *map(portable, setup.game.files(setup.rules))),
    )
    return path == folder.resolve() or any(path.is_relative_to((folder / part).resolve()) for part in parts)


def copy_files(setup: Setup, folder: Path) -> None:
    for name, text in setup.game.files(setup.rules).items():
        if not (path := folder / portable(name)).exists():
            write_text(path, text)


class Store:
    def __init__(self, folder: Path, manifest: Metadata) -> None:
        self.folder, self.manifest, self.chunk_size = folder, manifest, manifest.chunk_size

    @classmethod
    def open(cls, folder: Path) -> "Store":
        manifest = read_manifest(folder)
        if manifest.kind != "run":
            raise InputError(f"{folder} holds a {manifest.kind}, not a single run. Its runs are in {folder / 'runs'}.")
        return cls(folder, manifest)

    @classmethod
    def create(cls, folder: Path, setup: Setup) -> "Store":
        store = cls(folder, claim(folder, "run", setup.describe(), setup))
        copy_files(setup, folder)
        return store

    def refuse_if_played_otherwise(self, setup: Setup, halt: Halt) -> None:
        """Plays the first kept games again, and raises if they differ. File hashes would miss, say, a new library."""
        kept = None
        with suppress(Damaged):
            kept = self.read(0)
        if not (kept and setup.codes and setup.game.is_reproducible(setup.rules)):
            return
        count = min(len(kept), max(1, setup.chunk_size // 4))
        chunk = setup.play(0, count, log_first=0, halt=halt)
        if edited := edits_since(self.manifest, setup):
            raise other_work(self.folder, edited)
        if not chunk.has_same_games(kept.part(0, count)) and not chunk.drew_globally:
            known = self.manifest.files or {}
            new = [(owner, name) for owner, read in chunk.files.items() for name in read.keys() - known.get(owner, {})]
            causes = [f"{setup.path_of(*file)} is read now, and was not then" for file in new]
            guess = "something that the game or a strategy uses has changed, or one of them loops over a set"
            raise other_work(self.folder, ["its first games no longer play as they did", *(causes or [guess])])

    def record_files(self, files: dict[str, Digests]) -> None:
        """Adds to the manifest the files first read during play. Call it before writing the games that read them."""
        if files != (self.manifest.files or {}):
            self.manifest = replace(self.manifest, files=deepcopy(files))
            write_manifest(self.folder, self.manifest)

    def _path(self, first: int) -> Path:
        return self.folder / "games" / f"{first:013d}.parquet"

    def fetch(self, first: int, stop: int, log_first: int, play: Callable[[int, int], Chunk]) -> Chunk:
        """Gives the games from `first` to before `stop`. Those not kept yet are played, in one go, and kept."""
        played: list[Chunk] = []

        def take(start: int, end: int) -> Chunk:
            played[:] = played or [play(start, stop)]
            return played[0].part(start, end)

        cuts = [first, *range(first - first % self.chunk_size + self.chunk_size, stop, self.chunk_size), stop]
        return Chunk.join([self._fetch_chunk(*ends, log_first, take) for ends in pairwise(cuts)])

    def discard_from(self, first: int) -> None:
        """Deletes the chunk that holds the game `first`, and all later ones."""
        for path in self._paths_from(first - first % self.chunk_size):
            path.unlink()

    def _fetch_chunk(self, first: int, stop: int, log_first: int, play: Callable[[int, int], Chunk]) -> Chunk:
        start = first - first % self.chunk_size
        try:
            kept = self.read(start)
        except Damaged:
            warnings.warn(f"{self._path(start)} is damaged, and is played again.", SteelyardWarning, stacklevel=1)
            kept = None
        if kept and len(kept.move_logs) < min(log_first, kept.stop) - start:
            chunk = play(start, stop)
        elif kept and kept.stop >= stop:
            chunk = kept
        else:
            chunk = Chunk.join([kept, play(kept.stop, stop)]) if kept else play(start, stop)
        if not kept or chunk.stop > kept.stop:
            self._write(chunk)
        return chunk.part(first, stop)

    def chunks(self) -> Iterator[Chunk]:
        """The kept chunks in order, from the first game up to the first gap."""
        first = 0
        while first % self.chunk_size == 0 and (chunk := self.read(first)):
            yield chunk
            first = chunk.stop

    def goes_on_after(self, games: int) -> bool:
        return bool(self._paths_from(games))

    def _paths_from(self, first: int) -> list[Path]:
        return [path for path in (self.folder / "games").glob("[0-9]*.parquet") if path.name >= self._path(first).name]

    def _write(self, chunk: Chunk) -> None:
        from steelyard.simulator.storage import parquet  # Slow to import, and only kept runs need it.

        with writing(self._path(chunk.first)) as draft:
            parquet.write(chunk, self.manifest, draft)

    def read(self, first: int) -> Chunk | None:
        """Reads the kept chunk that starts at the game `first`, or gives None if there is none."""
        from steelyard.simulator.storage import parquet

        if not (path := self._path(first)).exists():
            return None
        try:
            return parquet.read(first, self.manifest, path)
        except Exception as error:  # Damage can surface as almost any error of the reader's.
            if isinstance(error, PermissionError | MemoryError):
                raise
            advice = "Run the command that made it again, which plays those games anew."
            raise Damaged(f"{path} is damaged. {advice}") from None
