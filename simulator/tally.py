"""`Tally`, the running totals of a run's games. Chunks add up exactly, in any order, in bounded memory."""

from collections import Counter
from fractions import Fraction

import numpy as np

from steelyard.simulator.chunk import Array, Chunk
from steelyard.simulator.metadata import Metadata
from steelyard.simulator.players import learner_of
from steelyard.simulator.rotations import Rotations
from steelyard.simulator.teams import Teams

DISTINCT_AMONG = 4096
"""How many of a run's first games are compared, to count the distinct ones."""


class Tally:
    def __init__(self, seats: int, counters: int) -> None:
        self.games = 0
        self.interpreted = 0
        """The number of games that machine code left for Python."""
        self.outcomes: Counter[tuple[int, int]] = Counter()
        """The number of games with each (ending, winners)."""
        self.lengths: Counter[int] = Counter()
        self.scores: list[Counter[int]] = [Counter() for _ in range(seats)]
        self.counter_sums = np.zeros(counters, np.int64)
        self.counter_games = np.zeros(counters, np.int64)
        """The number of games in which each counter was not zero."""
        self.hashes = np.zeros(DISTINCT_AMONG, np.uint64)
        """A hash of the moves and the result of each of the first `DISTINCT_AMONG` games."""
        self.digest = 0
        self.rotations: Rotations | None = None
        """The totals by faction, if the run goes through line-ups of them."""
        self.by_learner: list[Counter[tuple[int, int]]] = []
        """The `outcomes` of each learner's games, if there are several."""
        self.counter_games_by_learner = np.zeros((0, counters), np.int64)
        self.games_a_deal = 1

    @classmethod
    def blank(cls, metadata: Metadata) -> "Tally":
        tally = cls(len(metadata.sides), len(metadata.counters))
        if (lineups := metadata.lineups) and metadata.repeats == 1:
            unfinished = list(metadata.endings).index("unfinished")
            tally.rotations = Rotations(lineups, metadata.teams, unfinished, metadata.learners)
        if metadata.learners > 1:
            tally.by_learner = [Counter() for _ in range(metadata.learners)]
            tally.counter_games_by_learner = np.zeros((metadata.learners, len(metadata.counters)), np.int64)
            tally.games_a_deal = metadata.rotations * metadata.repeats
        return tally

    def emptied(self) -> "Tally":
        """A tally for other games of the same run, with none in it yet."""
        tally = Tally(len(self.scores), len(self.counter_sums))
        tally.rotations = self.rotations and self.rotations.emptied()
        tally.by_learner = [Counter() for _ in self.by_learner]
        tally.counter_games_by_learner = np.zeros(self.counter_games_by_learner.shape, np.int64)
        tally.games_a_deal = self.games_a_deal
        return tally

    def merge(self, other: "Tally") -> None:
        """Adds the totals of other games of the same run, as if their chunks were added."""
        self.games += other.games
        self.interpreted += other.interpreted
        self.outcomes.update(other.outcomes)
        self.lengths.update(other.lengths)
        for ours, theirs in zip(self.scores, other.scores, strict=True):
            ours.update(theirs)
        for outcomes, more in zip(self.by_learner, other.by_learner, strict=True):
            outcomes.update(more)
        self.counter_sums += other.counter_sums
        self.counter_games += other.counter_games
        self.counter_games_by_learner += other.counter_games_by_learner
        self.hashes += other.hashes  # Each has zeros for the games that it lacks.
        self.digest = (self.digest + other.digest) % 2**64
        if self.rotations and other.rotations:
            self.rotations.merge(other.rotations)

    def add(self, chunk: Chunk) -> None:
        seats = len(self.scores)
        self.games += len(chunk)
        self.interpreted += len(chunk.interpreted)
        for key, count in histogram(chunk.end << seats | chunk.winners).items():
            self.outcomes[divmod(key, 1 << seats)] += count
        for number, outcomes in enumerate(self.by_learner):
            own = learner_of(chunk.index // self.games_a_deal, len(self.by_learner)) == number
            for key, count in histogram(chunk.end[own] << seats | chunk.winners[own]).items():
                outcomes[divmod(key, 1 << seats)] += count
            self.counter_games_by_learner[number] += (chunk.counters[own] != 0).sum(axis=0)
        self.lengths.update(histogram(chunk.length))
        for scores, column in zip(self.scores, chunk.scores.T, strict=True):
            scores.update(histogram(column))
        self.counter_sums += np.einsum("ij->j", chunk.counters, dtype=np.int64)
        self.counter_games += np.einsum("ij->j", chunk.counters != 0, dtype=np.int64)
        hashes = chunk.trace
        for column in (chunk.winners, chunk.end, chunk.length, *chunk.scores.T):
            hashes = _mix(hashes, column)
        self.hashes[chunk.first : chunk.stop] = hashes[: max(0, DISTINCT_AMONG - chunk.first)]
        self.digest = (self.digest + int(_mix(hashes, chunk.index).sum())) % 2**64
        if self.rotations:
            self.rotations.add(chunk)

    def wins(self, seats: list[int], teams: Teams) -> Fraction:
        """The wins of these seats together. A win that several teams share is split evenly."""
        return Fraction(sum(teams.total(mask, seats, Fraction(n)) for (_, mask), n in self.outcomes.items()))

    def ended(self, ending: int) -> int:
        return sum(count for (end, _), count in self.outcomes.items() if end == ending)

    @property
    def without_winners(self) -> int:
        return sum(count for (_, mask), count in self.outcomes.items() if not mask)


def histogram(column: Array) -> dict[int, int]:
    values, counts = np.unique(column, return_counts=True)
    return dict(zip(values.tolist(), counts.tolist(), strict=True))


def _mix(hashes: Array, column: Array) -> Array:
    mixed: Array = (hashes + column.astype(np.uint64) + np.uint64(1)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed ^= mixed >> np.uint64(31)
    mixed *= np.uint64(0x94D049BB133111EB)
    mixed ^= mixed >> np.uint64(29)
    return mixed
