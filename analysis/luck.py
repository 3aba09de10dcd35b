"""How much is luck, and how much is skill?"""

from copy import deepcopy
from dataclasses import replace
from itertools import pairwise
from typing import Unpack

import numpy as np

from steelyard.analysis.config import Config
from steelyard.analysis.inputs import Count
from steelyard.analysis.intervals import Estimate, Moments, difference, mean_interval
from steelyard.analysis.question import Common, Question, ask
from steelyard.analysis.result import Result, answer
from steelyard.analysis.runner import Job, Runner
from steelyard.simulator.chunk import Array
from steelyard.strategies.family import LADDER

REPLAYS = 4
"""Games on each deal. Chunks hold a multiple of it, so no deal is split."""


def luck(game: str, *, games: Count | None = None, **common: Unpack[Common]) -> Result:
    """The share of the outcome that the deal decides (`.deal`), and each rung against the one below (`.skill`)."""
    return ask(game, lambda config: plan_luck(config, config.games(games)), **common)


def plan_luck(config: Config, games: int) -> Question:
    steps = [(upper, lower, seat) for lower, upper in pairwise(LADDER) for seat in config.roles]
    cases = [
        own for upper, lower, seat in steps for own in (config.played_by(lower, seat, upper), config.played_by(lower))
    ]
    jobs = [Job(case.setup, config.games_for(case, games)) for case in cases]
    replayed = Job(replace(config.setup, repeats=REPLAYS), REPLAYS * max(2, games // REPLAYS))

    def solve(runner: Runner) -> Result:
        runs, skill = runner.runs(jobs), []
        for (upper, lower, seat), better, base in zip(steps, runs[::2], runs[1::2], strict=True):
            rate, usual = better._win_rate(seat), base._win_rate(seat)
            gain = difference(rate, usual)
            skill.append(
                {"rung": upper, "against": lower, "seat": seat, "side": config.setup.sides[seat], "games": better.games}
                | rate.named("rate")
                | {"usual": usual.value, "gain": gain.value, "gain_low": gain.low, "gain_high": gain.high}
            )
        if not config.game.has_deal:
            return answer({"skill": skill}, runs)
        deals = Deals(len(config.setup.sides))
        for [chunk] in runner.together([replayed.setup], replayed.games):
            deals.add(chunk.shares())
        deal = {"deals": replayed.games // REPLAYS, "replays": REPLAYS} | deals.share().named("share")
        return answer({"deal": [deal], "skill": skill}, runs)

    return Question("luck", config, [*jobs, *[replayed] * config.game.has_deal], solve, given={"games": games})


class Deals:
    """The share of the variance in who wins that lies between deals, and not between replays of one."""

    def __init__(self, seats: int) -> None:
        self._moments = Moments(seats + 2)

    def add(self, shares: Array) -> None:
        replays = shares.reshape(-1, REPLAYS, shares.shape[1])
        within, squares = replays.var(axis=1, ddof=1).sum(axis=1), (replays**2).mean(axis=1).sum(axis=1)
        self._moments.add(np.column_stack([within, squares, replays.mean(axis=1)]))

    def share(self) -> Estimate:
        """Each end of the interval counts one more deal, the one that would move it most.

        Without that, it is far too narrow when there are few deals, or when few of them go to some seat.
        """
        found, means = self._plain_share(), self._moments.mean[2:]
        outcomes = np.eye(max(2, len(means)), len(means))  # A win for each seat; in a solo game, also a loss.
        ranked = outcomes[np.argsort([*means, 1 - means.sum()][: len(outcomes)])]
        split, swept = self._with(np.tile(ranked[-2:], (REPLAYS // 2, 1))), self._with(np.tile(ranked[0], (REPLAYS, 1)))
        # Noise can put an estimate below zero, and must not pull the upper end down with it.
        high = max(own.high - min(0, own.value) for own in (found, swept))
        return Estimate(*(min(1.0, max(0.0, value)) for value in (found.value, min(found.low, split.low), high)))

    def _with(self, deal: Array) -> Estimate:
        padded = deepcopy(self)
        padded.add(deal)
        return padded._plain_share()

    def _plain_share(self) -> Estimate:
        within, squares, *means = self._moments.mean
        if (total := squares - np.sum(np.square(means))) < 1e-12:
            return Estimate(0.0, 0.0, 1.0)  # One seat always wins, so there is no variance to share out.
        slope = np.array([-total, within, *(-2 * within * np.array(means))]) / total**2
        return mean_interval(1 - within / total, slope @ self._moments.covariance @ slope, self._moments.count)
