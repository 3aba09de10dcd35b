"""Solving a table of what each combination of picks is worth, for the first seat's mixed strategy.

A table is by seat, by the first seat's secret, and then by each seat's pick. The first secret is the real one.
"""

import math
from functools import lru_cache

import numpy as np

from steelyard.simulator.chunk import Array
from steelyard.simulator.native.library.marks import in_python

_TINY = 1e-9
Table = list[list[float]]
"""For each combination of picks in turn, what it was worth to each seat."""


@in_python
def own_mix(
    tried: list[list[Table]], counts: tuple[int, ...], chances: list[float], partners: list[int], rounds: int
) -> list[float]:
    """The weight of each of the first seat's moves, from the tables that were tried for each of its secrets."""
    means = [np.mean(np.array(alike, float), axis=0).T.reshape(len(counts), *counts) for alike in tried]
    return [
        float(weight) for weight in _own_mix(np.ascontiguousarray(np.stack(means, axis=1)), chances, partners, rounds)
    ]


def _own_mix(worths: Array, chances: list[float], partners: list[int], rounds: int) -> list[float]:
    """The weight of each of the first seat's moves. `chances` are those of its secrets, as the others see them.

    `partners` are the places in the table of the other seats of its team. They cannot agree on a random plan, so
    they settle for a fixed one if that secures as much as their mixes do.
    """
    rivals = tuple(seat for seat in range(1, len(worths)) if seat not in partners)
    has_plan = bool(partners) and len(chances) == 1
    secured = worths[0, 0].min(axis=rivals)
    if has_plan and not rivals:
        return _towards_best(secured)
    mixes = _equilibrium(worths.round(9).tobytes(), worths.shape, tuple(chances), rounds)
    if has_plan:
        team = (0, *partners)
        mixed = (worths[0, 0] * math.prod(mixes[seat] for seat in team)).sum(axis=team)
        if secured.max() >= mixed.min() - _TINY:
            return _towards_best(secured)
    return list(mixes[0].ravel())


def _towards_best(plans: Array) -> list[float]:
    """Weights on the first seat's part in the best plan. Among equals, it does best if the partners pick otherwise."""
    by_pick = plans.reshape(len(plans), -1)
    value = np.where(by_pick.max(axis=1) >= plans.max() - _TINY, by_pick.mean(axis=1), -np.inf)
    return list((value >= value.max() - _TINY).astype(float))


@lru_cache(maxsize=1024)
def _equilibrium(table: bytes, shape: tuple[int, ...], chances: tuple[float, ...], rounds: int) -> list[Array]:
    """Each seat's mix, along its own axis, after `rounds` of regret matching (RM+).

    The first seat has a mix for each secret, and that for the real one is given. The others have one for all.
    """
    worths, (seats, _, *counts) = np.frombuffer(table).reshape(shape), shape
    worths = np.concatenate([worths[:1], worths[1:] * np.reshape(chances, (-1, *[1] * seats))])
    # What a seat can neither choose nor know is summed out.
    unknown = [tuple(axis for axis in range(seat == 0, seats + 1) if axis != seat + 1) for seat in range(seats)]
    regrets = [np.zeros_like(worths[seat].sum(axis=unknown[seat], keepdims=True)) for seat in range(seats)]
    mixes = [regret + 1 / count for regret, count in zip(regrets, counts, strict=True)]
    totals = [np.zeros_like(mix[0]) for mix in mixes]
    for step in range(rounds):
        before = mixes.copy()
        # Two seats converge faster by answering each other in turn. More would share out roles that way, and real
        # seats cannot agree on those.
        known = mixes if seats == 2 else before
        for seat in reversed(range(seats)):
            earned = math.prod(known[:seat] + known[seat + 1 :], start=worths[seat])
            earned = earned.sum(axis=unknown[seat], keepdims=True)
            regret = regrets[seat] + earned - (earned * mixes[seat]).sum(axis=seat + 1, keepdims=True)
            regrets[seat] = regret = regret * (regret > _TINY)
            sums = regret.sum(axis=seat + 1, keepdims=True)
            mixes[seat] = np.divide(regret, sums, out=mixes[seat].copy(), where=sums > 0)
            totals[seat] += step * mixes[seat][0] * (4 * step >= rounds)  # The first rounds hold plainly bad moves.
        if all((old == new).all() for old, new in zip(before, mixes, strict=True)):
            return [mix[0] for mix in mixes]
    return [total / total.sum() for total in totals]
