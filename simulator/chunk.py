"""`Chunk`, the results of consecutive games of a run, and `MoveLog`, the moves of one game."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from steelyard.simulator.payoff import seats_in
from steelyard.simulator.teams import Teams

Array = NDArray[Any]

SAMPLE = 1000
"""How many of a run's first games have their move logs kept, for drawing and for questions about their course."""

VERBS = ("dealt", "drew", "kept", "played", "played_back", "shared")
"""What can happen between a seat and a component, such as a card."""
DEALT, DREW, KEPT, PLAYED, PLAYED_BACK, SHARED = (1 << n for n in range(len(VERBS)))

MOST_OFFERS = 12
"""In an experiment, the most cards that are tried at one decision. Of more, so many are picked at random."""
COMPONENT, KIND, SEAT, MOVE, LEAD, PICKED, TAKEN, LEFT, COLUMNS = range(9)
"""The columns of a trial: 1 plus the component's index, or 0 for no trial; the index of the kind of move; the seat; the
moves made so far; a measure of its lead in score; whether the player would have taken the card
anyway; and the winners, as bits, when it was taken and when it was left.

A card is left only if it has no peer on offer. Otherwise LEFT is `AMONG_PEERS`.
"""
CUT_OFF, AMONG_PEERS = -1, -2
"""`CUT_OFF` stands for the winners of an unfinished game."""


@dataclass(frozen=True)
class MoveLog:
    """How one game went, move by move."""

    index: int
    moves: Sequence[str]
    progress: Array
    """Each seat's visible progress after each move."""
    movers: Sequence[int] = ()
    """The seat that made each move, if the back end tells. They are not kept on disk."""


@dataclass(frozen=True)
class Chunk:
    """The results of consecutive games, from the one with the index `first`: a row per game, held as columns."""

    first: int
    winners: Array
    """Each game's winners, as a bit per winning seat."""
    end: Array
    """How each game ended, as an index into `Game.endings`."""
    length: Array
    scores: Array
    """The final scores, by game and seat."""
    counters: Array
    """The final value of each of `Game.counters`, by game and counter."""
    component_events: Array
    """What happened between each seat and each component, by game, seat and component: a bit for each of `VERBS`."""
    trace: Array
    """A hash of each game's moves."""
    trials: Array | None = None
    """In an experiment, by game and card on offer: the columns of a trial. Its other columns are then left blank."""
    move_logs: list[MoveLog] = field(default_factory=list)
    files: dict[str, dict[str, str | None]] = field(default_factory=dict)
    """What the designer's code had read where these games were played, as `Setup.files` gives it."""
    drew_globally: bool = False
    """Whether anything drew on the global `random` or `numpy.random` while these games were played."""
    interpreted: dict[int, str] = field(default_factory=dict)
    """The games that machine code left for Python, by index, each with the cause. They are not kept on disk."""

    def __len__(self) -> int:
        return len(self.winners)

    @property
    def index(self) -> Array:
        return np.arange(self.first, self.first + len(self))

    @property
    def stop(self) -> int:
        return self.first + len(self)

    def part(self, first: int, stop: int) -> "Chunk":
        """A chunk of only the games with indices from `first` to before `stop`."""
        columns = {name: column[first - self.first : stop - self.first] for name, column in self.columns()}
        move_logs = [log for log in self.move_logs if first <= log.index < stop]
        interpreted = {index: cause for index, cause in self.interpreted.items() if first <= index < stop}
        return Chunk(first, **columns, move_logs=move_logs, interpreted=interpreted)

    def rows(self, wanted: Array) -> "Chunk":
        """The games for which `wanted` is true, without their moves."""
        columns: dict[str, Any] = {name: column[wanted] for name, column in self.columns()}
        return Scattered(self.first, **columns, indices=self.index[wanted].tolist())

    @staticmethod
    def join(chunks: Sequence["Chunk"]) -> "Chunk":
        names = [name for name, _ in chunks[0].columns()]
        columns: dict[str, Any] = {name: np.concatenate([getattr(chunk, name) for chunk in chunks]) for name in names}
        move_logs = [log for chunk in chunks for log in chunk.move_logs]
        interpreted = {index: cause for chunk in chunks for index, cause in chunk.interpreted.items()}
        return Chunk(chunks[0].first, **columns, move_logs=move_logs, interpreted=interpreted)

    def columns(self) -> list[tuple[str, Any]]:
        return [(name, value) for name, value in vars(self).items() if isinstance(value, np.ndarray)]

    def has_same_games(self, other: "Chunk") -> bool:
        return all(np.array_equal(column, getattr(other, name)) for name, column in self.columns())

    def shares(self, teams: Teams) -> Array:
        """Each team's part of the win, by game and team."""
        return np.column_stack([teams.payoff(self.winners, seat) for seat in teams.firsts])

    def result(self, row: int, endings: Sequence[str]) -> dict[str, Any]:
        """One game's result, as a record stores it."""
        return {
            "winners": seats_in(int(self.winners[row])),
            "end": endings[self.end[row]],
            "length": int(self.length[row]),
            "scores": self.scores[row].tolist(),
        }


@dataclass(frozen=True, kw_only=True)
class Scattered(Chunk):
    """The rows of some games that need not be consecutive."""

    indices: Sequence[int]

    @property
    def index(self) -> Array:
        return np.array(self.indices, np.int64)
