"""A stretch of a run's table of games."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

VERBS = ("dealt", "drew", "kept", "played", "played_back", "shared")
"""What can happen between a seat and a component, such as a card."""
DEALT, DREW, KEPT, PLAYED, PLAYED_BACK, SHARED = (1 << n for n in range(len(VERBS)))


@dataclass(frozen=True)
class Story:
    """How one game went, move by move."""

    index: int
    moves: Sequence[str]
    progress: Array
    """Each seat's visible progress after each move."""


@dataclass(frozen=True)
class Chunk:
    """A row per game, held as columns."""

    first: int
    winners: Array
    """A bit per winning seat."""
    end: Array
    """An index into the game's endings."""
    length: Array
    scores: Array
    """By game and seat."""
    counters: Array
    """By game and counter."""
    marks: Array
    """By game, seat and component: a bit for each of `VERBS`."""
    trace: Array
    """A hash of the game's moves."""
    stories: list[Story] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.winners)

    @property
    def index(self) -> Array:
        return np.arange(self.first, self.first + len(self))

    def head(self, count: int) -> "Chunk":
        columns = {name: value[:count] for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        stories = [story for story in self.stories if story.index < self.first + count]
        return Chunk(self.first, **columns, stories=stories)

    def result(self, row: int, endings: Sequence[str]) -> dict[str, Any]:
        """One game's result, as a record stores it."""
        return {
            "winners": seats_in(int(self.winners[row])),
            "end": endings[self.end[row]],
            "length": int(self.length[row]),
            "scores": self.scores[row].tolist(),
        }


def seats_in(mask: int) -> list[int]:
    return [seat for seat in range(mask.bit_length()) if mask >> seat & 1]
