"""Wins from the sums by deal that a run with factions keeps, scaled to what games that share a deal are worth."""

import operator
from collections import Counter
from collections.abc import Callable, Mapping

from steelyard.analysis.stats.deals import Wins, design_effect, learner_effect
from steelyard.simulator.rotations import WHOLE, Rotations

Sums = Mapping[tuple[int, int, int], int]
Key = tuple[int, ...]
Counted = tuple[int, Wins]
"""A number of decided games, and the wins among them."""


def seat_effect(rotations: Rotations, seat: int, with_draws: bool) -> float:
    """The design effect of a seat's win rate, among all games or among the decided ones."""
    return _effect(rotations.seats.get((seat,), {}), rotations.lineups.seats, with_draws)


def faction_wins(rotations: Rotations | None) -> dict[str, Counted]:
    """Each faction's wins in the games in which it sat, strongest first."""
    if not rotations:
        return {}
    names, of_factions = rotations.lineups.factions, operator.attrgetter("factions")
    found = {name: _added(rotations, of_factions, (number,), len(names)) for number, name in enumerate(names)}
    return dict(sorted(found.items(), key=lambda entry: 1 if (rate := entry[1][1].rate) is None else -rate))


def matchup_wins(rotations: Rotations) -> dict[tuple[str, str], Counted]:
    """For each two factions of which one won a game against the other, both ways round: the first one's wins."""
    names, found = rotations.lineups.factions, {}
    for a, b in rotations.pairs:
        games, wins = _added(rotations, operator.attrgetter("pairs"), (a, b), len(rotations.pairs))
        if wins.games:
            found[a, b] = games, wins
            found[b, a] = games, Wins(max(0, wins.games - wins.unfinished - wins.wins), wins.games, wins.unfinished)
    return {(names[a], names[b]): found[a, b] for a, b in sorted(found)}


def _added(rotations: Rotations, table: Callable[[Rotations], Mapping[Key, Sums]], key: Key, tests: int) -> Counted:
    """One entry of a table of totals, which is among so many `tests`."""
    wins = _sum(sums := table(rotations).get(key, {}))
    training = learner_effect([_sum(table(own).get(key, {}))[:2] for own in rotations.by_learner], 0.05 / tests)
    return round(wins.games), wins.over(max(training, _effect(sums, rotations.lineups.seats, with_draws=False)))


def _sum(sums: Sums) -> Wins:
    return Wins(*(sum(deal[n] * count for deal, count in sums.items()) / WHOLE for n in range(3)))


def _effect(sums: Sums, seats: int, with_draws: bool) -> float:
    deals = Counter[tuple[float, float]]()
    for (wins, decided, _), count in sums.items():
        deals[wins / WHOLE, seats if with_draws else decided / WHOLE] += count
    return design_effect(deals, seats)
