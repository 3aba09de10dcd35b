"""A short match between two players, which stops as soon as one is surely the stronger."""

import math
import time
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from steelyard.analysis.stats.deals import Wins, learner_effect
from steelyard.analysis.stats.intervals import Estimate, difference, looks
from steelyard.simulator.chunk import Chunk
from steelyard.simulator.errors import NeedsPython
from steelyard.simulator.halt import Halt
from steelyard.simulator.players import learner_of, learners_of
from steelyard.simulator.rotations import WHOLE
from steelyard.simulator.setups import Setup

_FIRST_LOOK = 32


class Duel(NamedTuple):
    """How one player did against another."""

    games: int
    rate: float
    """Its part of the wins, from each seat alike. A game without winners counts as an even share."""
    low: float
    high: float
    level: float
    """The rate of an equal: an even share or, if all seats win together, the other player's own rate."""
    standing: str
    """`ahead` or `behind` if that is sure, and else `unclear`."""
    seems_ahead: bool
    """Whether it leads by half of what would be sure or, if two co-operative players always end alike, by score."""


def play_anyhow(setup: Setup, first: int, count: int, halt: Halt) -> Chunk:
    try:
        return setup.play(first, count, log_first=0, halt=halt)
    except NeedsPython:
        return replace(setup, engine="python").play(first, count, log_first=0, halt=halt)


def in_each_role(one: Setup, other: Setup) -> list[Setup]:
    """For each team, the setup in which it has the players of `one`, and all the others have those of `other`."""
    pairs, teams = list(enumerate(zip(other.strategies, one.strategies, strict=True))), one.teams
    return [
        replace(one, strategies=tuple(both[seat in teams.of[first]] for seat, both in pairs)) for first in teams.firsts
    ]


def duel(one: Setup, other: Setup, most: int, patience: float | None, halt: Halt) -> Duel:
    """Plays the players of `one` against those of `other`, for about `most` games at most.

    It also stops once the games between two looks have taken `patience` seconds. With None it is a challenge, which
    no clock may decide, and which `one` gives up as soon as it trails by a standard error.
    """
    teams, played = one.teams, 0
    setups = [one, other] if teams.is_cooperative else in_each_role(one, other)
    learners = max(learners_of(player.identity) for player in (*one.strategies, *other.strategies))
    *earlier, last = looks(-(-most // len(setups)), max(one.rotations, _FIRST_LOOK // len(setups)))
    sizes = [*earlier[::2], last]  # Each look takes a part of the error, and a few learners leave little to spare.
    tallies, scores = np.zeros((len(setups), learners, 2)), [0] * len(setups)  # By learner: wins, and games.

    def rate_of(tally: np.ndarray) -> Estimate:
        effect = max(one.rotations, learner_effect(tally.tolist(), alpha := 0.05 / len(sizes)))
        wins = Wins(*tally.sum(axis=0).tolist())
        return Estimate(wins.wins / wins.games, *wins.over(effect).interval(alpha))

    for setup in setups:
        play_anyhow(setup, 0, 1, halt)  # This compiles, which is no cause to lose patience.
    for size in sizes:
        start = time.thread_time()
        for number, setup in enumerate(setups):
            chunk = play_anyhow(setup, played, size - played, halt)
            if teams.is_cooperative:
                won = WHOLE * (chunk.winners != 0)
            else:
                won = teams.payoff(
                    np.where(chunk.winners, chunk.winners, teams.first_bits), teams.firsts[number], WHOLE
                )
            learner = learner_of(chunk.index // one.rotations, learners)
            tallies[number] += np.column_stack([np.bincount(learner, part, learners) for part in (won / WHOLE, None)])
            scores[number] += int(chunk.scores.sum())
        played = size
        if teams.is_cooperative:
            rate, level = map(rate_of, tallies)
        else:
            rate, level = rate_of(tallies.sum(axis=0)), Estimate(*[1 / len(teams)] * 3)
        lead, seconds = difference(rate, level), time.thread_time() - start
        trails = lead.value < -math.sqrt(level.value * (1 - level.value) / (played * len(setups)))
        if lead.excludes_zero or (trails if patience is None else seconds > patience):
            break
    standing = "unclear" if not lead.excludes_zero else "ahead" if lead.value > 0 else "behind"
    by_score = teams.is_cooperative and rate.value == level.value and scores[0] > scores[1]
    seems_ahead = by_score or lead.value > (lead.value - lead.low) / 2
    return Duel(played * len(setups), rate.value, rate.low, rate.high, level.value, standing, bool(seems_ahead))
