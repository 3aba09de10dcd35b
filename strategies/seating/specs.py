"""Strategies as users write them: a spec, such as `memory,capacity=6`, and for whom it is, as in `farmer=expert`."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, cast

from steelyard.simulator.errors import InputError, brief

DEFAULT, EVERYONE = "casual", "all"
Spec = str | Callable[..., Any]
Strategies = Spec | Sequence[Spec] | Mapping[Any, Spec] | None
"""Who plays what: one spec for all, one per seat, or some by side or seat, in a dict or as `WHO=SPEC`. Later wins."""
_NAME = re.compile(r"(?:[^,]|,(?!\s*[\w.]+\s*=))*?(?:\.py:\w+|\.json)\s*(?=,|$)|[^,]*", re.IGNORECASE)
"""What comes before a spec's parameters. A file's path may hold commas, as `OneDrive - Acme, Inc` does."""


class SeatAssignment(NamedTuple):
    who: Any
    """Whom the strategy is for: a side, a seat's number or "all"."""
    strategy: Spec | dict[str, str]
    """A strategy, or parameters to set in the one that those seats have."""


def _name_in(spec: str) -> str:
    return cast(re.Match[str], _NAME.match(spec))[0]


def parse_spec(spec: str) -> tuple[str, dict[str, str]]:
    if not isinstance(spec, str):
        raise InputError(f"A strategy is named by text, such as 'casual', not by {brief(spec)}.")
    name, parameters = _name_in(spec), {}
    for setting in filter(None, map(str.strip, spec[len(name) :].split(","))):
        key, equals, value = (part.strip() for part in setting.partition("="))
        if not (key and equals):
            raise InputError(f"In the strategy {brief(spec)}, write {brief(setting)} as PARAMETER=VALUE.")
        parameters[key] = value
    return name.strip(), parameters


def write_spec(name: str, parameters: Mapping[str, Any]) -> str:
    return ",".join([name, *(f"{key}={value}" for key, value in parameters.items())])


def seats_of(who: object, sides: list[str]) -> list[int]:
    """The seats that a side's name, a seat's number or "all" stands for."""
    word = str(who).strip().casefold()
    seats = [seat for seat, side in enumerate(sides) if word in (EVERYONE, side.casefold(), str(seat))]
    if not seats:
        known = f"The sides are {', '.join(dict.fromkeys(sides))}, and the seats are 0 to {len(sides) - 1}."
        raise InputError(f"There is no side or seat {brief(who)}. {known}")
    return seats


def by_who(specs: Iterable[Spec]) -> dict[str, Spec]:
    """Keys specs by the `WHO=` that each starts with, in the order in which they apply. One without is for everyone."""
    seated: dict[str, Spec] = {}
    for text in specs:
        who, spec = str(text).split("=", 1) if _says_who(text) else (EVERYONE, text)
        seated.pop(who, None)  # A later one must also come later in the dict.
        seated[who] = spec
    return seated


def _says_who(spec: object) -> bool:
    name = _name_in(spec) if isinstance(spec, str) else ""
    paths = name, name.rpartition(":")[0]  # A file's path may hold a = too.
    return "=" in name and not any(map(os.path.isfile, paths))


def assignments_of(strategies: Strategies, seats: Callable[[], int]) -> tuple[SeatAssignment, ...]:
    if strategies is None or isinstance(strategies, Mapping):
        return tuple(SeatAssignment(*item) for item in (strategies or {}).items())
    if not isinstance(strategies, list | tuple):
        return assignments_of(by_who([cast(Spec, strategies)]), seats)
    if any(map(_says_who, strategies)):
        return assignments_of(by_who(strategies), seats)
    if len(strategies) != seats():
        raise InputError(f"A list gives a strategy for each of the {seats()} seats, and this has {len(strategies)}.")
    return assignments_of(dict(enumerate(strategies)), seats)
