"""For `leads`: a baseline of games pieced together from real turns, in which a lead does not help later gains.

A pieced game takes each round from a real game that was at the same turn, with the same seat to move, whatever the
scores were there. It ends as real games do: at the goal, after the last round, or by luck.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from pandas import DataFrame
from scipy.special import ndtri

from steelyard.simulator.chunk import Array

_BINS, _TINY = 10, 1e-6


@dataclass(frozen=True)
class Race:
    """One game, turn by turn. A round ends when a seat that has had its turn is to move again."""

    seats: Array
    """The seat that takes each turn."""
    places: Array
    """Each turn's place in its round, from 0."""
    standings: Array
    """Each seat's progress after each turn."""

    @classmethod
    def of(cls, movers: Sequence[int], progress: Array) -> "Race":
        """The race of a game's moves. A turn is a seat's moves in a row or, if no other seat ever moves, each move."""
        last = np.flatnonzero(np.diff(movers, append=-1)) if len(set(movers)) > 1 else np.arange(len(movers))
        seats, places, moved = np.array(movers)[last], [], set[int]()
        for seat in seats.tolist():
            moved = {seat} if seat in moved else moved | {seat}
            places.append(len(moved) - 1)
        return cls(seats, np.array(places), progress[last].astype(float))


@dataclass(frozen=True)
class Races:
    """The standings of many games after whole rounds only, since in mid-round whoever moved first seems to lead."""

    rounds: Array
    """By game, round and seat: the standing at the end of each round but the last, and then zeros."""
    count: Array
    """The number of rounds that `rounds` holds for each game."""
    final: Array
    shares: Array
    """By game and seat: its part of the win or, in a pieced game, the part that it can expect."""
    decided: Array
    """By game and seat: 1 if the game has a winner, else 0 or, in a pieced game, the chance that it has."""

    @classmethod
    def of(cls, races: Sequence[Race], shares: Array) -> "Races":
        ends = [race.standings[np.flatnonzero(race.places[1:] == 0)] for race in races]
        rounds = np.zeros((len(races), max(1, *map(len, ends)), shares.shape[1]))
        for row, standings in zip(rounds, ends, strict=True):
            row[: len(standings)] = standings
        final, decided = np.array([race.standings[-1] for race in races]), shares.any(axis=1, keepdims=True)
        return cls(rounds, np.array(list(map(len, ends))), final, shares, np.ones_like(shares) * decided)

    def standing_at(self, part: float) -> Array:
        """Each game's standing after the round that ends nearest to that `part` of it. A game of one round gives 0s."""
        nearest = np.clip(np.floor(part * (self.count + 1) + 0.5).astype(int), 1, np.maximum(1, self.count))
        standing: Array = self.rounds[np.arange(len(nearest)), nearest - 1]
        return standing

    @property
    def lead_changes(self) -> Array:
        changes, leader = np.zeros(len(self.count)), np.full(len(self.count), -1)
        for standing in (*self.rounds.swapaxes(0, 1), self.final):
            ahead = margins(standing) > 0
            now = np.where(ahead.any(axis=1), ahead.argmax(axis=1), leader)
            changes, leader = changes + ((now != leader) & (leader >= 0)), now
        return changes


def margins(standing: Array) -> Any:
    """How far each seat is ahead of the best other one."""
    second, best = np.moveaxis(np.sort(standing)[..., -2:, None], -2, 0)
    return np.round(standing - np.where(standing == best, second, best), 5)


def _extremes(standing: Array) -> Array:
    """The measures that may end a game: any seat's score or the sum, rising or falling, or a gap between seats."""
    total, gaps = standing.sum(axis=1), [margins(standing).max(axis=1), np.ptp(standing, axis=1)]
    return np.column_stack([standing, -standing, total, -total, standing.min(axis=1), -standing.max(axis=1), *gaps])


class _Turns:
    """A table of every turn of the simulated games, to draw from: all first turns, then all second ones, and so on."""

    def __init__(self, races: Sequence[Race]) -> None:
        seats, numbers = races[0].standings.shape[1], np.concatenate([np.arange(len(race.seats)) for race in races])
        self.order = order = np.argsort(numbers, kind="stable")
        self.starts = np.searchsorted(numbers[order], np.arange(numbers.max() + 2))
        self.game = np.repeat(np.arange(len(races)), [len(race.seats) for race in races])[order]
        self.gain = np.concatenate([np.diff(race.standings, axis=0, prepend=0) for race in races])[order]
        slots = [race.places * seats + race.seats for race in races]
        self.slot = np.concatenate(slots)[order]
        """A turn's place in its round and its seat, as one number."""
        self.next = np.concatenate([[*in_game[1:], -1] for in_game in slots]).astype(int)[order]
        """The slot of the turn after it, or -1."""
        self.follower = np.argsort(order)[(order + 1) % len(order)]
        """The row of the turn after it."""
        # No real game went on from a standing beyond these limits, so a pieced one that passes them ends.
        extremes = _extremes(np.concatenate([race.standings for race in races])[order])
        self.limits = np.full((seats, extremes.shape[1]), -np.inf)
        np.maximum.at(self.limits, self.slot[self.next >= 0] // seats, extremes[self.next >= 0])
        self.at_limit = (extremes > self.limits[self.slot // seats] + _TINY).any(axis=1)


def piece_together(races: Sequence[Race], shares: Array, sets: int) -> Races:
    """Makes `sets` sets of artificial games, each as large as `races` and pieced from the turns of a resample of it."""
    random, turns, (games, seats) = np.random.default_rng(0), _Turns(races), shares.shape
    times_drawn = random.multinomial(games, np.full(games, 1 / games), sets)
    set_of, standing = np.repeat(np.arange(sets), games), np.zeros((sets * games, seats))

    def draw(pool: Array, takers: Array) -> Array:
        """Draws a real turn from `pool` for each artificial game in `takers`, weighted by its bootstrap resample."""
        weights = times_drawn[:, turns.game[pool]] + _TINY
        steps = (weights.cumsum(axis=1) / weights.sum(axis=1, keepdims=True) + np.arange(sets)[:, None]).ravel()
        targets = set_of[takers] + random.uniform(_TINY, 1 - _TINY, len(takers))
        picks: Array = pool[np.searchsorted(steps, targets) % len(pool)]
        return picks

    slot = turns.slot[draw(np.arange(turns.starts[1]), np.arange(len(standing)))]
    ends, count, kept = [], np.zeros(len(standing), int), np.full(len(standing), -1)
    for start, stop in zip(turns.starts, turns.starts[1:], strict=False):
        now, following = np.arange(start, stop), np.full(len(slot), -1)
        for current in np.unique(turns.slot[now]):
            pool, takers = now[turns.slot[now] == current], np.flatnonzero(slot == current)
            # A round stays whole, since something may befall all seats in it alike.
            taken = np.where(kept[takers] >= 0, kept[takers], draw(pool, takers))
            kept[takers] = np.where(turns.next[taken] >= seats, turns.follower[taken], -1)
            standing[takers] += turns.gain[taken]
            following[takers] = turns.next[taken]
            # The game that gave the turn may have reached the goal with it, which is no reason for this one to end.
            if len(going_on := pool[~turns.at_limit[pool]]):
                following[takers[turns.at_limit[taken]]] = turns.next[draw(going_on, takers[turns.at_limit[taken]])]
            following[takers[(_extremes(standing[takers]) > turns.limits[current // seats] + _TINY).any(axis=1)]] = -1
        slot, between_rounds = following, np.flatnonzero((following >= 0) & (following < seats))
        ends.append((between_rounds, count[between_rounds], standing[between_rounds].astype(np.float32)))
        count[between_rounds] += 1
    rounds = np.zeros((len(standing), max(1, count.max()), seats), np.float32)
    for rows, numbers, standings in ends:
        rounds[rows, numbers] = standings
    return Races(rounds, count, standing, *_chances(Races.of(races, shares), standing))


def leaders_gain_more(races: Sequence[Race]) -> bool:
    """Tests for a runaway leader: whether the last round's leader gains more in a turn than is usual, at the 5% level.

    Usual is the mean for that turn and seat, so that a seat's edge or a game that speeds up does not count.
    """
    turns, leading = _Turns(races), []
    for race in races:
        round_began = np.maximum.accumulate(np.arange(len(race.places)) * (race.places == 0))
        leading.append((margins(race.standings[round_began - 1]) > 0) * (round_began > 0)[:, None])
    numbers = np.repeat(np.arange(len(turns.starts) - 1), np.diff(turns.starts))
    ahead, gain = np.concatenate(leading)[turns.order], turns.gain - turns.gain.mean(axis=1, keepdims=True)
    tables = DataFrame(ahead, dtype=float), DataFrame(gain)
    lead, more = (table - table.groupby([numbers, turns.slot]).transform("mean") for table in tables)
    by_game = np.bincount(turns.game, (lead * more).sum(axis=1))
    return bool(by_game.sum() > ndtri(0.95) * np.linalg.norm(by_game) + _TINY)


def _chances(real: Races, final: Array) -> tuple[Array, Array]:
    """Estimates who wins artificial games (`shares`, `decided`), from real games that end with a like lead."""
    real_margins, pieced_margins, found = margins(real.final), margins(final), np.zeros((2, *final.shape))
    for seat in range(final.shape[1]):
        edges = np.unique([-_TINY, _TINY, *np.quantile(real_margins[:, seat], np.arange(1, _BINS) / _BINS) + _TINY])
        bins = np.searchsorted(edges, real_margins[:, seat])
        seen = np.unique(bins)
        for chances, outcomes in zip(found, (real.shares, real.decided), strict=True):
            rates = np.bincount(bins, outcomes[:, seat])[seen] / np.bincount(bins)[seen]
            chances[:, seat] = np.interp(np.searchsorted(edges, pieced_margins[:, seat]), seen, rates)
    return found[0], found[1]
