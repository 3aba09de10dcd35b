"""The mixed strategy for a simultaneous turn, from a table of what each combination of picks earned in playouts.

Whatever is best against the others' likely picks can be foreseen and punished. An equilibrium cannot, so a seat that
draws its pick from one stays random just where it must.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from statistics import fmean

Cell = tuple[int, ...]
"""A combination of picks: the index of a move for each seat that chooses."""
_TINY = 1e-9


def cells_of(counts: Sequence[int]) -> list[Cell]:
    return list(product(*map(range, counts)))


def steadied(counts: Sequence[int], rewards: Sequence[Sequence[float]]) -> tuple[float, ...]:
    """Each cell's worth, from its rewards in two or more playouts.

    A mean of few playouts is mostly luck. So it is drawn towards what its picks earn one by one, as far as the luck
    within cells explains the gap (James-Stein). Where playouts agree, it stays as it is.
    """
    cells, means = cells_of(counts), [fmean(cell) for cell in rewards]
    grand, effects = fmean(means), [[0.0] * count for count in counts]
    for cell, mean in zip(cells, means, strict=True):
        for effect, pick in zip(effects, cell, strict=True):
            effect[pick] += (mean - grand) * len(effect) / len(cells)
    fits = [grand + math.fsum(effect[pick] for effect, pick in zip(effects, cell, strict=True)) for cell in cells]
    tries, freedom = len(rewards[0]), len(cells) - 1 - sum(count - 1 for count in counts)
    luck = fmean((reward - mean) ** 2 for cell, mean in zip(rewards, means, strict=True) for reward in cell) / (
        tries - 1
    )
    gaps = math.fsum((mean - fit) ** 2 for mean, fit in zip(means, fits, strict=True))
    kept = max(0.0, 1 - luck * freedom / gaps) if gaps > _TINY else 1.0
    return tuple(round(fit + kept * (mean - fit), 9) for mean, fit in zip(means, fits, strict=True))


@lru_cache(maxsize=4096)
def own_mix(counts: Cell, teams: Cell, worths: tuple[tuple[float, ...], ...], rounds: int) -> list[float]:
    """The weight of each move of the first seat in an equilibrium, found by `rounds` of regret matching (RM+).

    `counts` and `teams` give each choosing seat's number of moves and its team, counted from 0 as they come. `worths`
    holds what each cell is worth to each team. Partners want the same, so a team picks for all its seats at once.
    """
    cells, plans, chosen = cells_of(counts), list[list[Cell]](), list[list[int]]()
    for team in range(len(worths)):
        own = [tuple(pick for pick, of in zip(cell, teams, strict=True) if of == team) for cell in cells]
        numbers = {plan: number for number, plan in enumerate(dict.fromkeys(own))}
        plans.append(list(numbers))
        chosen.append([numbers[plan] for plan in own])
    regrets, mixes = [[0.0] * len(own) for own in plans], [[1 / len(own)] * len(own) for own in plans]
    weights = [0.0] * counts[0]
    for step in range(rounds if len(plans) > 1 else 0):
        for team in reversed(range(len(plans))):
            earned = _earnings(team, worths[team], chosen, mixes)
            usual = math.fsum(map(float.__mul__, earned, mixes[team]))
            gains = (regret + value - usual for regret, value in zip(regrets[team], earned, strict=True))
            regrets[team] = [gain if gain > _TINY else 0.0 for gain in gains]
            if total := math.fsum(regrets[team]):
                mixes[team] = [regret / total for regret in regrets[team]]
        # The first rounds still hold moves that are plainly bad.
        for plan, weight in zip(plans[0], mixes[0], strict=True) if 4 * step >= rounds else ():
            weights[plan[0]] += step * weight
    if len(plans) == 1:
        for cell, worth in zip(cells, worths[0], strict=True):
            weights[cell[0]] += worth >= max(worths[0]) - _TINY
    return weights


def _earnings(team: int, worths: Sequence[float], chosen: list[list[int]], mixes: list[list[float]]) -> list[float]:
    """What each of a team's plans earns against the others' mixes. `chosen` has each team's plan in each cell."""
    for other, mix in enumerate(mixes):
        if other != team:
            worths = [worth * mix[plan] for worth, plan in zip(worths, chosen[other], strict=True)]
    earned = [0.0] * len(mixes[team])
    for worth, plan in zip(worths, chosen[team], strict=True):
        earned[plan] += worth
    return earned
