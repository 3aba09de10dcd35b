"""For `luck`: measuring the share of the variance in who wins that is due to the deal, and to any later dice."""

import math
from collections import defaultdict
from collections.abc import Callable
from copy import deepcopy
from typing import NamedTuple

import numpy as np

from steelyard.analysis.question import Unanswerable
from steelyard.analysis.request.config import Config
from steelyard.analysis.results.run import Run
from steelyard.analysis.running.runner import Job, Runner
from steelyard.analysis.stats.deals import across_learners, widened
from steelyard.analysis.stats.intervals import Estimate, Moments, mean_interval
from steelyard.simulator.chunk import Array
from steelyard.simulator.game import Chance, Json

COLUMNS = ["deals", "replays", "share", "low", "high", "later_dice"]
REPLAYS = 4
"""The games played on each deal. Chunks hold a multiple of it, so no deal is split."""
FORK_REPLAYS = 32
"""The games played from each fork, a point at which two moves are tried: half go on from each move."""
_FEWEST_FORKS, _FORKS_A_MOVE = 30, 4
_MOST_UNFINISHED = 0.05


class Plan(NamedTuple):
    jobs: list[Job]
    measure: Callable[[Runner], Json | None]
    """The function that plays the jobs and gives a row of `COLUMNS`, or None for a game without chance."""


def plan_chance(config: Config, games: int) -> Plan:
    if (chance := config.game.chance(config.rules)) is Chance.NONE:
        return Plan([], lambda runner: None)
    if chance is Chance.DEAL:
        job = Job(config.setup.repeated(REPLAYS), REPLAYS * max(2, games // REPLAYS))
        return Plan([job], lambda runner: _by_deals(runner, job))
    usual = Job(config.setup, games)
    forked = Job(config.setup.repeated(FORK_REPLAYS, forked=True), games - games % FORK_REPLAYS)
    return Plan([usual, forked], lambda runner: _by_forks(runner, usual, forked))


def _by_deals(runner: Runner, job: Job) -> Json:
    deals, by_learner = Deals(len(teams := job.setup.teams)), defaultdict[int, Deals](lambda: Deals(len(teams)))
    for [chunk] in runner.together([job.setup], job.games):
        deals.add(chunk.shares(teams))
        for number, own in job.setup.by_learner(chunk).items():
            by_learner[number].add(own.shares(teams))
    _refuse_if_idle(runner.result(job.setup))
    share = widened(deals.share(), job.setup.rotations)
    share = across_learners(share, [own.unpadded_share().value for own in by_learner.values()], 0, 1)
    return {"deals": job.games // REPLAYS, "replays": REPLAYS, **share.named("share"), "later_dice": False}


def _by_forks(runner: Runner, usual: Job, forked: Job) -> Json:
    """The share of the variance in who wins that is due to chance, in a game with dice, measured by `Forks`."""
    # `Deals` would not do: between replays of one deal, it would take the dice for choices.
    if not usual.setup.game.can_fork:
        raise Unanswerable("this game rolls dice during play, and only a plain Python game can be replayed with others")
    [run] = runner.runs([usual])
    _refuse_if_idle(run)
    # With fewer forks, the one choice that decides a game might never be among them. Most moves lie in
    # the longer games, so this is the length of the game around a move picked at random.
    lengths = run.tally.lengths
    length = sum(n * n * count for n, count in lengths.items()) / max(1, sum(n * count for n, count in lengths.items()))
    needed = FORK_REPLAYS * max(_FEWEST_FORKS, math.ceil(_FORKS_A_MOVE * length))
    if forked.games < needed:
        raise Unanswerable(f"telling dice from choices takes about {needed:,} games here, and there were {run.games:,}")
    forks, by_learner, teams = Forks(), defaultdict[int, Forks](Forks), usual.setup.teams
    for [chunk] in runner.together([forked.setup], forked.games):
        forks.add(chunk.shares(teams), chunk.length)
        for number, own in forked.setup.by_learner(chunk).items():
            by_learner[number].add(own.shares(teams), own.length)
    variance = _variance(run)
    own_shares = [1 - own.by_choices / variance.value for own in by_learner.values()]
    row = across_learners(forks.share(variance, length), own_shares, 0, 1).named("share")
    return {"deals": forked.games // FORK_REPLAYS, "replays": FORK_REPLAYS, **row, "later_dice": True}


def _refuse_if_idle(run: Run) -> None:
    if run.unfinished > _MOST_UNFINISHED * run.games:
        cut_off = run.unfinished / run.games
        raise Unanswerable(f"{cut_off:.0%} of the games were cut off, and nobody knows who wins those")
    if len({winners for _, winners in run.tally.outcomes}) == 1:
        raise Unanswerable("every game had the same winners, so there is no variation to share out")


def _variance(run: Run) -> Estimate:
    """The variance from game to game of each team's part of the win, summed over the teams."""
    outcomes, teams = run.tally.outcomes, run.metadata.teams
    shares = np.array([[teams.payoff(mask, seat) for seat in teams.firsts] for _, mask in outcomes])
    weights = np.array(list(outcomes.values())) / run.games
    squares = ((shares - weights @ shares) ** 2).sum(axis=1)
    return mean_interval(
        weights @ squares, weights @ (squares - weights @ squares) ** 2, run.games // run.metadata.rotations
    )


class Forks:
    """Measures the variance in who wins that is due to choices, from forks (see `simulator.plain.forks`).

    Each step of a game, a choice or a roll, moves the players' chances, and the variance of the result is the sum of
    what all steps add. A choice adds half the squared gap between the chances after two moves that the player might
    make. What choices do not add, chance does.
    """

    def __init__(self) -> None:
        self._moments, self._left = Moments(1), np.zeros((0, 0))
        self._largest = 0.0

    def add(self, shares: Array, choices: Array) -> None:
        """Adds games. `choices` is how many choices each game's fork stands for. A chunk may end within a fork."""
        rows = np.column_stack([choices, shares])
        rows = np.vstack([self._left, rows]) if len(self._left) else rows
        whole, self._left = np.split(rows, [len(rows) - len(rows) % FORK_REPLAYS])
        forks = whole.reshape(-1, 2, FORK_REPLAYS // 2, rows.shape[1])
        means, noise = forks[..., 1:].mean(axis=2), forks[..., 1:].var(axis=2, ddof=1) / (FORK_REPLAYS // 2)
        gaps = ((means[:, 0] - means[:, 1]) ** 2 - noise.sum(axis=1)).sum(axis=1)
        added = forks[:, 0, 0, 0] * gaps / 2
        self._moments.add(added[:, None])
        self._largest = max(self._largest, added.max(initial=0))

    @property
    def by_choices(self) -> float:
        """The variance that choices add."""
        return float(self._moments.mean[0])

    def share(self, variance: Estimate, length: float) -> Estimate:
        """The share of `variance` that is due to chance, with its interval.

        A few forks add most, so the upper end of what choices add counts one more like the largest. That is at least
        a choice that alone decides a game of this `length`, since no fork may have met one.
        """
        padded = deepcopy(self._moments)
        padded.add(np.array([[max(self._largest, 2 * variance.value * length)]]))
        both = self._moments, padded
        found, upper = (mean_interval(moments.mean[0], moments.covariance[0, 0], moments.count) for moments in both)
        choices, doubt = found.value / variance.value, (variance.high - variance.value) / variance.value
        above = math.hypot((upper.high - found.value) / variance.value, choices * doubt)
        below = math.hypot((found.value - found.low) / variance.value, choices * doubt)
        # Noise can put an estimate outside 0 to 1, and must not pull the far end with it.
        share = min(1.0, max(0.0, 1 - choices))
        return Estimate(share, max(0.0, share - above), min(1.0, share + below))


class Deals:
    """Measures the share of the variance in who wins that lies between deals, and not between replays of one deal."""

    def __init__(self, seats: int) -> None:
        self._moments = Moments(seats + 2)

    def add(self, shares: Array) -> None:
        replays = shares.reshape(-1, REPLAYS, shares.shape[1])
        within, squares = replays.var(axis=1, ddof=1).sum(axis=1), (replays**2).mean(axis=1).sum(axis=1)
        self._moments.add(np.column_stack([within, squares, replays.mean(axis=1)]))

    def share(self) -> Estimate:
        """The deal's share of the variance. Each end of its interval is widened by adding one extreme, made-up deal.

        Without that, it is far too narrow when there are few deals, or when few of them go to some seat.
        """
        found, means = self.unpadded_share(), self._moments.mean[2:]
        outcomes = np.eye(max(2, len(means)), len(means))  # A win for each seat; in a solo game, also a loss.
        ranked = outcomes[np.argsort([*means, 1 - means.sum()][: len(outcomes)])]
        split, swept = self._with(np.tile(ranked[-2:], (REPLAYS // 2, 1))), self._with(np.tile(ranked[0], (REPLAYS, 1)))
        # Noise can put an estimate below zero, and must not pull the upper end down with it.
        high = max(estimate.high - min(0, estimate.value) for estimate in (found, swept))
        return Estimate(*(min(1.0, max(0.0, value)) for value in (found.value, min(found.low, split.low), high)))

    def _with(self, deal: Array) -> Estimate:
        padded = deepcopy(self)
        padded.add(deal)
        return padded.unpadded_share()

    def unpadded_share(self) -> Estimate:
        within, squares, *means = self._moments.mean
        if (total := squares - np.sum(np.square(means))) < 1e-12:
            return Estimate(0.0, 0.0, 1.0)  # One seat always wins, so there is no variance to share out.
        slope = np.array([-total, within, *(-2 * within * np.array(means))]) / total**2
        return mean_interval(1 - within / total, slope @ self._moments.covariance @ slope, self._moments.count)
