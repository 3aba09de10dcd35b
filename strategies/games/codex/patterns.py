"""Progress on a pattern objective, three cards in a set shape: how often it is finished, and where it could grow."""

from steelyard.simulator.compiled.jit import Record, index, kernel, signed
from steelyard.simulator.compiled.layouts import layout
from steelyard.simulator.games.codex.area import entry_of
from steelyard.simulator.games.codex.state import AREA, CLOSED

CELLS = AREA["cells"].shape[0]
_CARDS = AREA["laid"].shape[0]
SURVEY = layout(
    fits=("f4", (CELLS + 1, 4)),  # by spot, counted from 1, and kingdom: what such a card there is worth to patterns
    used=("i1", CELLS),  # by cell: whether its card is part of a finished pattern
    casts=("u2", 3 * _CARDS),  # the result of `cast`: each is a cell's number times 4, plus a role
    grades=("i1", CELLS),  # by cell: its card's best opening: 1 alone, 2 in a pair, 3 if the gap is a spot
)
_BLOCKED, _OPEN, _FILLED = -2, 0, 1  # How a place stands in a pattern. A sum of two is negative if either is blocked.


@kernel
def number_at(area: Record, place: int) -> int:
    return index(area.index[entry_of(area, place)])


@kernel
def standing(area: Record, survey: Record, number: int, kingdom: int) -> int:
    """Whether a cell where a pattern needs `kingdom` is still _OPEN, _FILLED by an unused such card, or _BLOCKED."""
    cell = area.cells[number]
    fits = (cell.kingdom == kingdom) & (survey.used[number] == 0)
    return _OPEN + _BLOCKED * signed(cell.spot == CLOSED) + (_FILLED - _BLOCKED) * signed(fits)


@kernel
def cast(goal: Record, area: Record, survey: Record, roles: int) -> int:
    """Lists in `survey.casts` each unused card with each of a pattern's first roles that it fits, and counts them.

    Here and below, sums stand in for branches, since a processor cannot guess a card's kingdom.
    """
    count = 0
    for n in range(area.laid_count):
        number = index(area.laid[n])
        kingdom = area.cells[number].kingdom | -survey.used[number]
        for role in range(roles):
            survey.casts[index(count)] = 4 * number + role
            count += kingdom == goal.kingdoms[role]
    return count


@kernel
def count_finished(goal: Record, area: Record, survey: Record) -> int:
    """How often a pattern objective is finished in an area. It marks the cards of each finish in `survey.used`."""
    # Patterns are picked greedily in playing order, as a player would. Now and then exact scoring finds one more.
    for n in range(area.laid_count):
        survey.used[index(area.laid[n])] = survey.grades[index(area.laid[n])] = 0
    finished = 0
    for n in range(cast(goal, area, survey, 1)):
        first = index(survey.casts[n] >> 2)
        place = area.cells[first].place
        second, third = number_at(area, place + goal.offsets[1]), number_at(area, place + goal.offsets[2])
        others = standing(area, survey, second, goal.kingdoms[1]) + standing(area, survey, third, goal.kingdoms[2])
        if others == 2 * _FILLED and not survey.used[first]:
            survey.used[first] = survey.used[second] = survey.used[third] = 1
            finished += 1
    return finished


@kernel
def find_openings(goal: Record, area: Record, survey: Record, second: float, third: float) -> tuple[float, float]:
    """Counts the single cards and the pairs that could still grow into a pattern. Call `count_finished` first.

    A pair counts half while no card can be laid in its gap. Each spot that would take a pattern's second or third
    card gains the worth `second` or `third` in `survey.fits`.
    """
    for n in range(cast(goal, area, survey, 3)):
        number, role = index(survey.casts[n] >> 2), signed(survey.casts[n] & 3)
        origin, one, other = area.cells[number].place - goal.offsets[role], signed(role == 0), 2 - (role >> 1)
        a, b = number_at(area, origin + goal.offsets[one]), number_at(area, origin + goal.offsets[other])
        filled = standing(area, survey, a, goal.kingdoms[one]) + standing(area, survey, b, goal.kingdoms[other])
        # A pair is met once from each of its cards. Row 0 of `fits` absorbs places that are not spots.
        worth = second * (filled == _OPEN) + third / 2 * (filled > _OPEN)
        at_a, at_b = index(max(0, area.cells[a].spot)), index(max(0, area.cells[b].spot))
        survey.fits[at_a, index(goal.kingdoms[one])] += worth
        survey.fits[at_b, index(goal.kingdoms[other])] += worth
        grade = (filled >= _OPEN) + (filled > _OPEN) * (1 + (at_a + at_b > 0))
        survey.grades[number] = max(survey.grades[number], grade)
    singles = quarters = 0
    for n in range(area.laid_count):
        grade = survey.grades[index(area.laid[n])]
        singles, quarters = singles + (grade == 1), quarters + max(0, grade - 1)
    return float(singles), quarters / 4
