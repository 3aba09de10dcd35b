"""`Rotations`, the running totals of a run with factions, deal by deal.

The rotations of a line-up share a deal, so they are not independent games. Their results are summed for each deal,
and the spread of those sums shows how much the games are worth.
"""

import math
from collections import Counter, defaultdict
from itertools import combinations

import numpy as np

from steelyard.simulator.chunk import Array, Chunk
from steelyard.simulator.lineups import Lineups
from steelyard.simulator.players import learner_of
from steelyard.simulator.teams import MAX_SEATS, Teams

WHOLE = math.lcm(*range(1, MAX_SEATS + 1))
"""The unit in which one game is counted, so that any share of a win is a whole number, and sums are exact."""
Deals = Counter[tuple[int, int, int]]
"""The number of deals with each sum of (wins, games that were not drawn, unfinished games)."""


class Rotations:
    def __init__(self, lineups: Lineups, teams: Teams, unfinished: int, learners: int = 1) -> None:
        """`unfinished` is the index of that ending."""
        self.lineups, self._teams, self._unfinished = lineups, teams, unfinished
        self.seats = defaultdict[tuple[int, ...], Deals](Counter)
        self.factions = defaultdict[tuple[int, ...], Deals](Counter)
        self.pairs = defaultdict[tuple[int, ...], Deals](Counter)
        """For each faction and a later one: the first one's wins, among the wins of the two on opposing teams."""
        self.by_learner: list[Rotations] = [
            Rotations(lineups, teams, unfinished) for _ in range(learners) if learners > 1
        ]
        """The same totals for each learner's deals, if there are several."""
        self._waiting = np.zeros((0, 3), np.int64)
        """The index, winners and ending of each game whose deal still lacks some rotation."""

    def emptied(self) -> "Rotations":
        return Rotations(self.lineups, self._teams, self._unfinished, len(self.by_learner))

    def merge(self, other: "Rotations") -> None:
        """Adds the totals of other games of the same run. A deal may have some of its rotations in each."""
        self._add_games(other._waiting)  # noqa: SLF001
        for ours, theirs in (self.seats, other.seats), (self.factions, other.factions), (self.pairs, other.pairs):
            for key, deals in theirs.items():
                ours[key].update(deals)
        for totals, more in zip(self.by_learner, other.by_learner, strict=True):
            totals.merge(more)

    def add(self, chunk: Chunk) -> None:
        self._add_games(np.column_stack([chunk.index, chunk.winners, chunk.end]))

    def _add_games(self, more: Array) -> None:
        rows, seats = np.vstack([self._waiting, more]), self._size
        rows = rows[np.argsort(rows[:, 0])]
        _, deal, games = np.unique(rows[:, 0] // seats, return_inverse=True, return_counts=True)
        self._waiting, whole = rows[games[deal] < seats], rows[games[deal] == seats]
        if len(whole):
            self.add_deals(*whole.reshape(-1, seats, 3).transpose(2, 0, 1))
        for number, totals in enumerate(self.by_learner):
            if len(own := whole[learner_of(whole[:, 0] // seats, len(self.by_learner)) == number]):
                totals.add_deals(*own.reshape(-1, seats, 3).transpose(2, 0, 1))

    @property
    def _size(self) -> int:
        return self.lineups.seats

    def add_deals(self, index: Array, winners: Array, end: Array) -> None:
        """Adds whole deals. Each array is by deal and rotation."""
        teams, turns, lineup = self._teams, np.arange(self._size), self.lineups.table(index[:, 0])
        won = np.stack([teams.payoff(winners, seat, WHOLE) for seat in range(self._size)], axis=2).astype(np.int64)
        cut_off = WHOLE * (end == self._unfinished)
        decided = np.where((winners != 0) | teams.is_cooperative, WHOLE, cut_off)
        # The faction at each place of the first line-up: its seat in each rotation, and what it wins there.
        seat_of = (turns[:, None] - turns) % self._size
        won_by = [won[:, turns, seats] for seats in seat_of]
        for place in range(self._size):
            _count(self.seats, [np.full(len(won), place)], won[..., place], decided, cut_off)
            _count(self.factions, [lineup[:, place]], won_by[place], decided, cut_off)
        team_of = np.array(teams.numbers)[seat_of]
        for a, b in () if teams.is_cooperative else combinations(range(self._size), 2):
            first = np.where(lineup[:, [a]] < lineup[:, [b]], won_by[a], won_by[b])
            sums = (column * (team_of[a] != team_of[b]) for column in (first, won_by[a] + won_by[b] + cut_off, cut_off))
            _count(self.pairs, list(np.sort(lineup[:, [a, b]]).T), *sums)


def _count(totals: dict[tuple[int, ...], Deals], who: list[Array], *by_rotation: Array) -> None:
    rows = np.column_stack([*who, *(column.sum(axis=1) for column in by_rotation)])
    for (*key, wins, games, unfinished), deals in Counter(map(tuple, rows.tolist())).items():
        totals[tuple(key)][wins, games, unfinished] += deals
