"""The changes of rules that `tune` tries, how large each is, and whether one mostly adds draws."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, product
from typing import Any

from steelyard.analysis.request.config import Config
from steelyard.analysis.request.values import MAX_CELLS, as_played
from steelyard.analysis.results.run import Run
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Json

_MANY_DRAWS = 0.2
FRESH = 1_000_003
"""The number added to the seed, so that a finalist is confirmed on other games than it was chosen on."""


@dataclass(frozen=True)
class Candidate:
    changes: Json
    size: float
    """How large the change is: 1 for each option changed, and a little more for each step beyond the first.

    Steps are free in a game with one side, where the aim is a given difficulty and not the least change.
    """
    configs: list[Config]
    """The changed configuration at each value of `across`."""


def candidates_for(bases: list[Config], vary: Json, most: int, fixed: Collection[str]) -> list[Candidate]:
    """The candidates to try, smallest first: no change, then each playable change of up to `most` options.

    The options that are `fixed` tell the `bases` apart, and so are not changed.
    """
    levers = vary or {name: tries for name, tries in bases[0].game.levers(bases[0].rules).items() if name not in fixed}
    steps = {name: _steps(bases, name, values) for name, values in levers.items()}
    alone = steps
    if (is_cooperative := bases[0].setup.teams.is_cooperative) and not vary:
        # A target may lie far from the present difficulty, so an option that changes alone may take any value.
        spread = bases[0].game.options.spread
        alone = {name: _steps(bases, name, [*values, *spread(name)]) for name, values in levers.items()}

    def combined() -> Iterator[list[tuple[str, Any, float]]]:
        for count in range(min(most, len(steps)) + 1):
            for names in combinations(steps, count):
                yield from map(list, product(*((alone if count == 1 else steps)[name] for name in names)))

    if len(mixes := list(islice(combined(), MAX_CELLS + 1))) > MAX_CELLS:
        advice = "Vary less, or lower --max-changes."
        raise InputError(f"That makes more than the limit of {MAX_CELLS:,} candidates. {advice}")
    found = []
    for mix in sorted(mixes, key=lambda mix: sum(size for *_, size in mix)):
        configs = [base.changed({name: value for name, value, _ in mix}) for base in bases]
        if all(config.playable() for config in configs):
            changes = {name: as_played(configs[0], name, value) for name, value, _ in mix}
            found.append(Candidate(changes, len(mix) if is_cooperative else sum(size for *_, size in mix), configs))
    return found


def _steps(bases: list[Config], name: str, values: Sequence[Any]) -> list[tuple[str, Any, float]]:
    """A (name, value, size) for each value that changes the option. A number further from the present one is larger."""
    now, found = [base.rules.value_named(name) for base in bases], dict[Any, Any]()
    for value in values:
        try:
            read = bases[0].changed({name: value}).rules.value_named(name)
        except InputError:
            # It may yet be playable with another change, if it is a number at all.
            if not re.fullmatch(r"-?[0-9]+", str(value).strip()):
                raise
            read = int(value)
        if any(read != current for current in now):
            found.setdefault(read, value)
    if not all(type(value) in (int, float) for value in [*now, *found]):
        return [(name, value, 1.0) for value in found.values()]
    line = sorted({*now, *found})
    far = {read: max(abs(line.index(read) - line.index(current)) for current in now) for read in found}
    return [(name, value, 2 - 1 / math.sqrt(far[read])) for read, value in found.items()]


def mostly_adds_draws(before: Run, after: Run) -> bool:
    """Whether a change turns a large part of the games into draws or ties, and more than it gives to any seats."""

    def won(run: Run, seat: int) -> float:
        return run.win_rate(seat).value - run.ties / run.games / len(run.metadata.teams)

    added = (after.draws + after.ties) / after.games - (before.draws + before.ties) / before.games
    seats = min(before.metadata.teams.firsts, after.metadata.teams.firsts, key=len)
    gained = sum(max(0, won(after, seat) - won(before, seat)) for seat in seats)
    return added > max(_MANY_DRAWS, gained)
