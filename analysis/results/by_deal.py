"""Wins from the sums by deal that a run with factions keeps, scaled to what games that share a deal are worth."""

from collections import Counter
from collections.abc import Mapping

from steelyard.analysis.stats.deals import Wins, design_effect
from steelyard.simulator.rotations import WHOLE, Rotations

Sums = Mapping[tuple[int, int, int], int]
Counted = tuple[int, Wins]
"""A number of decided games, and the wins among them."""


def seat_effect(rotations: Rotations, seat: int, with_draws: bool) -> float:
    """The design effect of a seat's win rate, among all games or among the decided ones."""
    return _effect(rotations.seats.get((seat,), {}), rotations.lineups.seats, with_draws)


def faction_wins(rotations: Rotations | None) -> dict[str, Counted]:
    """Each faction's wins in the games in which it sat, strongest first."""
    if not rotations:
        return {}
    names, seats = rotations.lineups.factions, rotations.lineups.seats
    found = {name: _added(rotations.factions.get((number,), {}), seats) for number, name in enumerate(names)}
    return dict(sorted(found.items(), key=lambda entry: 1 if (rate := entry[1][1].rate) is None else -rate))


def matchup_wins(rotations: Rotations) -> dict[tuple[str, str], Counted]:
    """For each two factions of which one won a game against the other, both ways round: the first one's wins."""
    names, found = rotations.lineups.factions, {}
    for (a, b), sums in rotations.pairs.items():
        games, wins = _added(sums, rotations.lineups.seats)
        if wins.games:
            found[a, b] = games, wins
            found[b, a] = games, Wins(max(0, wins.games - wins.unfinished - wins.wins), wins.games, wins.unfinished)
    return {(names[a], names[b]): found[a, b] for a, b in sorted(found)}


def _added(sums: Sums, seats: int) -> Counted:
    wins = Wins(*(sum(deal[n] * count for deal, count in sums.items()) / WHOLE for n in range(3)))
    return round(wins.games), wins.over(_effect(sums, seats, with_draws=False))


def _effect(sums: Sums, seats: int, with_draws: bool) -> float:
    deals = Counter[tuple[float, float]]()
    for (wins, decided, _), count in sums.items():
        deals[wins / WHOLE, seats if with_draws else decided / WHOLE] += count
    return design_effect(deals, seats)
