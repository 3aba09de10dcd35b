"""`Mender`: finds the least change of some levers that brings some figures near zero, from their measured slopes.

It first moves each lever once, to see how the figures follow. From then on it fits a slope to all that it has seen, and
asks for the setting that would be best if those slopes held. That is a small integer program, so no combinations are
played for the sake of it.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

from steelyard.analysis.methods.levers import Lever
from steelyard.simulator.chunk import Array
from steelyard.simulator.game import Json

Setting = tuple[Any, ...]
"""A value for each lever."""
_SHORT_OF_IDEAL, _UNSAFE, _DISTANCE, _TO_ZERO = 2, 30, 0.15, 2
"""What it costs to miss by a whole tolerance beyond `ideal`, and beyond `safe`; to move a lever twice as far;
and to take a power away altogether. To change a lever at all costs 1."""
_CURVED = 0.2
"""The part of a miss by which it may lie off a straight line. So points far from the aim count for less."""
_WORTH_A_TRY, _NEAR = 0.02, 1.6


class Reading(NamedTuple):
    """How far each figure is from its aim, in tolerances, so that -1 to 1 will do; and its standard error."""

    misses: Array
    errors: Array

    @property
    def is_beyond(self) -> bool:
        """Whether some figure's whole interval lies beyond its tolerance."""
        return bool(any(abs(self.misses) > 1 + 2 * self.errors))


class Tolerances(NamedTuple):
    """Bounds on each figure's miss."""

    ideal: Array
    """A miss up to this is as good as none."""
    safe: Array
    """A change that misses by more may fail its confirmation."""
    enough: Array
    """Nothing is changed for a miss up to this."""
    slack: Array | float = 0
    """If the search's players are stand-ins: the part of the worst miss, as last confirmed, that is added to `safe`.

    They misjudge a large change, so to polish it with further changes is no use until players are trained for it.
    A figure without slack, such as the length, lends none to the others.
    """

    def safe_after(self, confirmed: Reading) -> Array:
        return np.asarray(self.safe + self.slack * max(abs(confirmed.misses) * (self.slack > 0)))


class Mender:
    def __init__(
        self, levers: Sequence[Lever], first: Reading, bounds: Tolerances, most: int, spares_powers: bool
    ) -> None:
        """`first` is the reading with no lever changed. Up to `most` of them may change."""
        self.levers, self._most, self._spares_powers = levers, most, spares_powers
        self._bounds, self._safe = bounds, bounds.safe_after(first)
        self.start: Setting = tuple(lever.now for lever in levers)
        self._stale = set[Setting]()
        """Settings that only earlier players have played. They give slopes, and must be played again to be chosen."""
        self._foreseen: dict[Setting, Array] = {}
        self._seen, self._refused, self._probes = {self.start: first}, set[Setting](), [0] * len(levers)

    @property
    def most_probes(self) -> int:
        return sum(lever.most_probes for lever in self.levers)

    def changes(self, setting: Setting) -> Json:
        return {lever.name: value for lever, value in zip(self.levers, setting, strict=True) if value != lever.now}

    def note(self, setting: Setting, reading: Reading, outdates: bool = False) -> None:
        """Takes a reading. It is averaged with an earlier one of that setting, unless it `outdates` that.

        The two share their deals, so the mean is no surer than the better one.
        """
        then = reading if outdates or setting in self._stale else self._seen.get(setting, reading)
        self._stale.discard(setting)
        self._seen[setting] = Reading((then.misses + reading.misses) / 2, np.minimum(then.errors, reading.errors))

    def refuse(self, setting: Setting) -> None:
        """Notes a setting that cannot be played, or not measured. The start is always left to fall back on."""
        self._refused |= {setting} - {self.start}

    def rebase(self, setting: Setting, reading: Reading) -> None:
        """Takes a reading by other players. Every earlier one is moved by as much as this differs, so slopes stay."""
        shift = reading.misses - self._seen[setting].misses
        self._seen = {seen: Reading(then.misses + shift, then.errors) for seen, then in self._seen.items()}
        self._foreseen = {seen: then + shift for seen, then in self._foreseen.items()}
        self._stale, self._safe = self._seen.keys() - {self.start}, self._bounds.safe_after(reading)
        self.note(setting, reading, outdates=True)

    def _is_within(self, times: float) -> bool:
        return bool(all(abs(self._seen[self.start].misses) <= times * self._bounds.enough))

    @property
    def may_need_none(self) -> bool:
        """Whether it has a change, but was so near without it that the others' changes may have made it needless."""
        return self._is_within(_NEAR) and self.best() != self.start

    def best(self) -> Setting:
        """The best setting that has been measured. One that moves a lever without a clear slope is only lucky."""
        if self._is_within(1):
            return self.start
        idle = [lever.name for lever, works in zip(self.levers, self.works(), strict=True) if not works]
        ruled_out = self._stale | self._refused
        sound = [one for one in self._seen if one not in ruled_out and self.changes(one).keys().isdisjoint(idle)]
        return min(sound, key=lambda one: self._cost(one, self._seen[one].misses))

    def next(self) -> Setting | None:
        """The setting to measure next, or None if none is likely to beat `best`."""
        if self._is_within(1):
            return None
        works = self.works()
        for number in range(len(self.levers)):
            if not works[number] and (probe := self._probe(number)):
                return probe
        (anchor, errors), (slopes, _) = self._seen[best := self.best()], self._fit(best)
        at_start = anchor - self._features(best) @ slopes
        if (found := self._solve(at_start, slopes, works)) is None:
            return None
        # Whole numbers meet thresholds, such as the hits that it takes to win, and no slope shows those. So until some
        # setting is safe, another is worth a try if it would be better by straying from the slopes as others have,
        # beyond their noise.
        foreseen = at_start + self._features(found) @ slopes
        leeway = np.maximum(0, self._roughness() - errors) * any(abs(anchor) > self._safe)
        if self._cost(found, np.maximum(0, abs(foreseen) - leeway)) >= self._cost(best, anchor) - _WORTH_A_TRY:
            return None
        self._foreseen[found] = foreseen
        return found

    def _roughness(self) -> Array:
        """For each figure, how far it has usually been from what the slopes foretold."""
        gaps = [abs(self._seen[one].misses - misses) for one, misses in self._foreseen.items() if one in self._seen]
        return np.asarray(np.median(gaps or [0 * self._safe], axis=0))

    def _probe(self, number: int) -> Setting | None:
        """A setting in which only this lever differs from the start. Later tries go further, each way."""
        lever = self.levers[number]
        tries = lever.others
        if lever.is_number:
            way, step = -1 if self._seen[self.start].misses[0] > 0 else 1, max(abs(lever.now) / 3, 1e-9)
            near = min(tries, key=lambda value: (self._is_lost(lever, value), abs(value - lever.now - way * step)))
            far = [lever.now + sign * 4 * abs(near - lever.now) for sign in (way, -way)]
            ends = [min(tries, key=lambda value, aim=aim: abs(value - aim)) for aim in far]  # type: ignore[misc]
            tries = [near, *ends]
        while self._probes[number] < len(tries):
            setting = (*self.start[:number], tries[self._probes[number]], *self.start[number + 1 :])
            self._probes[number] += 1
            if setting not in self._seen and setting not in self._refused:
                return setting
        return None

    def _is_lost(self, lever: Lever, value: Any) -> bool:
        return self._spares_powers and lever.is_number and value == 0 != lever.now

    def _size(self, lever: Lever, value: Any) -> float:
        if value == lever.now:
            return 0
        return 1 + _DISTANCE * math.log2(lever.steps(value, lever.now)) + _TO_ZERO * self._is_lost(lever, value)

    def _cost(self, setting: Setting, misses: Array) -> float:
        short, unsafe = (max(0.0, float(np.max(abs(misses) - bound))) for bound in (self._bounds.ideal, self._safe))
        return sum(map(self._size, self.levers, setting)) + _SHORT_OF_IDEAL * short + _UNSAFE * unsafe

    def _features(self, setting: Setting) -> Array:
        """How far each number has moved, and a 1 for the value that each other lever has taken."""
        parts = [
            [value - lever.now] if lever.is_number else [value == other for other in lever.others]
            for lever, value in zip(self.levers, setting, strict=True)
        ]
        return np.array([number for part in parts for number in part], float)

    def _fit(self, around: Setting | None = None) -> tuple[Array, Array]:
        """The slopes by feature and figure, and their standard errors. They may be fitted `around` one setting."""
        features = np.array([self._features(setting) for setting in self._seen])
        misses, errors = (np.array(column).T for column in zip(*self._seen.values(), strict=True))
        # A curve leaves its tangent with the square of the distance.
        gaps = abs(features - self._features(around)) if around else 0 * features
        far = ((gaps / np.maximum(gaps.max(axis=0), 1e-12)) ** 2).sum(axis=1)
        design, slopes, doubts = np.column_stack([np.ones(len(features)), features]), [], []
        for values, error in zip(misses, errors, strict=True):
            weights = 1 / np.hypot(error + 1e-6, _CURVED * abs(values) + np.ptp(values) * far / 2)
            solver = (np.linalg.pinv(design * weights[:, None]) * weights)[1:]
            slopes.append(solver @ values)
            doubts.append(np.sqrt(solver**2 @ error**2))
        return np.transpose(slopes), np.transpose(doubts)

    def works(self) -> list[bool]:
        """For each lever, whether it surely moves some figure."""
        slopes, doubts = self._fit()
        ends = np.cumsum([1 if lever.is_number else len(lever.others) for lever in self.levers])
        return [bool(part.any()) for part in np.split(abs(slopes) > 2.5 * doubts + 1e-9, ends[:-1])]

    def _solve(self, at_start: Array, slopes: Array, works: list[bool]) -> Setting | None:
        """The setting that costs least by the slopes, among those not yet tried.

        There is a 0 or 1 for each value of each lever, and then the worst miss beyond `ideal` and beyond `safe`.
        """
        picks = [
            (n, value) for n, lever in enumerate(self.levers) for value in (lever.values if works[n] else [lever.now])
        ]
        owner = np.array([n for n, _ in picks])
        moved = np.array([self._features((*self.start[:n], v, *self.start[n + 1 :])) for n, v in picks]) @ slopes
        sizes = np.array([self._size(self.levers[n], value) for n, value in picks])
        done = [*(one for one in self._seen if one not in self._stale), *self._refused]
        tried = np.array([[value == setting[n] for n, value in picks] for setting in done])

        def bound(rows: Array, low: Any, high: Any, slack: tuple[int, int] = (0, 0)) -> Any:
            return LinearConstraint(np.column_stack([rows, np.tile(slack, (len(rows), 1))]), low, high)

        constraints = [
            bound(owner == np.arange(len(self.levers))[:, None], 1, 1),
            bound(np.array([[value != self.start[n] for n, value in picks]]), 0, self._most),
            bound(tried, 0, len(self.levers) - 1),
            *(
                bound(sign * moved.T, -np.inf, limit - sign * at_start, slack)
                for limit, slack in ((self._bounds.ideal, (-1, 0)), (self._safe, (0, -1)))
                for sign in (1, -1)
            ),
        ]
        found = milp(
            [*sizes, _SHORT_OF_IDEAL, _UNSAFE],
            constraints=constraints,
            integrality=[1] * len(picks) + [0, 0],
            bounds=Bounds(0, [1] * len(picks) + [np.inf] * 2),
            options={"node_limit": 2000},
        )
        return None if found.x is None else tuple(v for (_, v), on in zip(picks, found.x, strict=False) if on > 0.5)
