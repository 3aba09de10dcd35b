"""Progress on a pattern objective, three cards in a set shape: how often it is finished, and where it could grow."""

import numpy as np

from steelyard.simulator.compiled.jit import Record, kernel, signed
from steelyard.simulator.compiled.layouts import layout
from steelyard.simulator.games.codex.area import entry_of
from steelyard.simulator.games.codex.state import AREA, CLOSED

CELLS = AREA["cells"].shape[0]
SURVEY = layout(
    fits=("f4", (CELLS + 1, 4)),  # by spot, counted from 1, and kingdom: what such a card there is worth to patterns
    used=("i1", CELLS),  # by cell: whether its card is part of a finished pattern
)
_BLOCKED, _OPEN, _FILLED = -2, 0, 1  # How a place stands in a pattern. A sum of two is negative if either is blocked.


@kernel
def number_at(area: Record, place: int) -> int:
    return signed(area.index[entry_of(area, place)])


@kernel
def standing(area: Record, survey: Record, number: int, kingdom: int) -> int:
    """Whether a cell where a pattern needs `kingdom` is still _OPEN, _FILLED by an unused such card, or _BLOCKED."""
    cell = area.cells[np.uint16(number)]
    if cell.spot != CLOSED:
        return _OPEN
    return _FILLED if cell.kingdom == kingdom and not survey.used[np.uint16(number)] else _BLOCKED


@kernel
def count_finished(goal: Record, area: Record, survey: Record) -> int:
    """How often a pattern objective is finished in an area. It marks the cards of each finish in `survey.used`."""
    # Patterns are picked greedily in playing order, as a player would. Now and then exact scoring finds one more.
    for n in range(area.laid_count):
        survey.used[np.uint16(area.laid[n])] = 0
    finished = 0
    for n in range(area.laid_count):
        first = area.laid[n]
        cell = area.cells[np.uint16(first)]
        if cell.kingdom == goal.kingdoms[0] and not survey.used[first]:
            second = number_at(area, cell.place + goal.offsets[1])
            if standing(area, survey, second, goal.kingdoms[1]) == _FILLED:
                third = number_at(area, cell.place + goal.offsets[2])
                if standing(area, survey, third, goal.kingdoms[2]) == _FILLED:
                    survey.used[first] = survey.used[second] = survey.used[third] = 1
                    finished += 1
    return finished


@kernel
def find_openings(goal: Record, area: Record, survey: Record, second: float, third: float) -> tuple[float, float]:
    """Counts the single cards and the pairs that could still grow into a pattern. Call `count_finished` first.

    A pair counts half while no card can be laid in its gap. Each spot that would take a pattern's second or third
    card gains the worth `second` or `third` in `survey.fits`.
    """
    singles = pairs = 0.0
    for n in range(area.laid_count):
        cell = area.cells[np.uint16(area.laid[n])]
        single = pair = 0.0
        for role in range(3):
            if cell.kingdom != goal.kingdoms[role] or survey.used[np.uint16(area.laid[n])]:
                continue
            origin, one, other = cell.place - goal.offsets[role], 1 if role == 0 else 0, 2 - (role == 2)
            a, b = number_at(area, origin + goal.offsets[one]), number_at(area, origin + goal.offsets[other])
            filled = standing(area, survey, a, goal.kingdoms[one])
            filled += standing(area, survey, b, goal.kingdoms[other])
            if filled >= 0:
                # A pair is met once from each of its cards. Row 0 of `fits` absorbs places that are not spots.
                worth = third / 2 if filled else second
                at_a, at_b = max(0, area.cells[np.uint16(a)].spot), max(0, area.cells[np.uint16(b)].spot)
                survey.fits[at_a, goal.kingdoms[one]] += worth
                survey.fits[at_b, goal.kingdoms[other]] += worth
                single, pair = 1.0, max(pair, filled * (0.5 if at_a + at_b else 0.25))
        singles += 0.0 if pair else single
        pairs += pair
    return singles, pairs
