"""For `show` and `perft`: playing one game of a kept run again, and counting sequences of moves."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from steelyard.analysis.request.config import Config
from steelyard.analysis.request.inputs import MAX_GAMES, Rules, given_rules, whole
from steelyard.analysis.results.run import frame
from steelyard.analysis.results.shown import Shown
from steelyard.analysis.running.schooling import teach_now
from steelyard.simulator.chunk import SAMPLE
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Json
from steelyard.simulator.games import GameName, find_game
from steelyard.simulator.halt import interruptibly
from steelyard.simulator.metadata import Metadata
from steelyard.simulator.setups import Setup
from steelyard.simulator.storage.records import records_of
from steelyard.simulator.storage.store import Store
from steelyard.strategies.seating.seats import seat_players
from steelyard.strategies.seating.specs import parse_spec

if TYPE_CHECKING:
    from pandas import DataFrame

MAX_DEPTH = 64
_CHANGED = "This game no longer plays as it did when the run was kept: the rules or a strategy have changed since."


@dataclass(repr=False)
class Playback(Shown):
    """One game of a run, move by move."""

    metadata: Metadata
    index: int
    record: Json
    frames: list[Json]
    """The state of the game before each move, and after the last."""
    warnings: list[str]
    page: Path | None = None
    """Where its viewer was written, if one was."""

    def __repr__(self) -> str:
        return f"{self.metadata.title}, {self.record['name']}: {self.record['result']}"

    @property
    def moves(self) -> "DataFrame":
        """Each move, the seat that made it and the scores after it."""
        steps = zip(self.record["moves"], self.frames, self.frames[1:], strict=False)
        rows = [
            {"number": number, "seat": before["seat"], "move": move, "scores": after["scores"]}
            for number, (move, before, after) in enumerate(steps, 1)
        ]
        return frame(rows, "number")

    def to_dict(self) -> Json:
        """The game's record, in the form that `replay` reads."""
        return self.record


def _setup_again(folder: Path, metadata: Metadata) -> Setup:
    specs = [spec or "random" for spec in metadata.specs]  # Nothing finds a function that lives in no file.
    named = metadata.game_path or metadata.game_spec
    for path in [named, *(parse_spec(spec)[0].rpartition(":")[0] for spec in specs)]:
        if os.sep in path and Path(path).resolve().is_relative_to(folder.resolve()):
            raise InputError(f"{folder} names code that lies inside it, {path}. A kept run is data, and is never run.")
    # Not vetted: a game with a fault must still open, and may be opened to find it.
    config = Config.read(named, metadata.rules, None, specs, metadata.seed)
    game, rules, strategies = config.game, config.rules, seat_players(config.game, config.rules, config.assignments)
    teach_now(strategies, folder)
    return Setup(game=game, rules=rules, strategies=strategies, seed=metadata.seed).repeated(metadata.repeats)


def play_again(folder: Path, index: int) -> Playback:
    store, index = Store.open(folder), whole(index, "A game's index", 0, MAX_GAMES)
    metadata = store.manifest
    first = index - index % metadata.chunk_size
    stored = store.read(first)
    if not stored or index - first >= len(stored):
        raise InputError(f"{folder} does not hold game {index}. Its games are counted from 0.")
    setup, kept = _setup_again(folder, metadata), stored.part(index, index + 1)
    result, warnings = kept.result(0, list(metadata.endings)), []
    if None not in metadata.specs:
        chunk = interruptibly(lambda halt: setup.game.play(setup, index, 1, log_first=index + 1, halt=halt))
    elif not kept.move_logs:
        cause = f"{folder} was played by a function that lives in no file, so it cannot be played again."
        raise InputError(f"{cause} It keeps the moves of only its first {SAMPLE:,} games.")
    elif list(setup.game.endings) != list(metadata.endings) or not setup.leads_to(kept.move_logs[0], result):
        raise InputError(_CHANGED)
    else:
        chunk = kept
    if chunk.trace[0] != kept.trace[0] or chunk.result(0, list(setup.game.endings)) != result:
        same_endings = list(setup.game.endings) == list(metadata.endings)
        if kept.move_logs and same_endings and setup.leads_to(kept.move_logs[0], result):
            chunk, warnings = kept, [f"{_CHANGED} These are the moves that were kept."]
        else:
            warnings = [f"{_CHANGED} Its kept result is {result}."]
    [record] = records_of(setup, chunk)
    record["game"] = metadata.game_spec
    return Playback(metadata, index, record, setup.frames(index, record["moves"]), warnings)


def perft(game: GameName, depth: int, *, position: str | None = None, rules: Rules = None) -> int:
    """Counts the sequences of `depth` moves, from the opening or from `position`."""
    found = find_game(game)
    start = None if position is None else found.start_at(position)
    return found.perft(found.make_rules(given_rules(rules)), start, whole(depth, "The depth", 0, MAX_DEPTH))
