"""Reading the factions that a designer's class declares, and the rule option that fixes a line-up."""

import re
from collections.abc import Iterable
from enum import Enum
from functools import partial
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from steelyard.simulator.errors import InputError, brief, hint
from steelyard.simulator.game import Json
from steelyard.simulator.lineups import ANY

MAX_FACTIONS = 200
_BETWEEN = "[/,]"


def read_factions(kind: Any, spec: str) -> Json:
    """The members of the class attribute `factions`, by name."""
    listed = getattr(kind, "factions", None)
    if isinstance(listed, str) or not isinstance(listed, Iterable):
        raise InputError(
            f"In {spec}, `__init__` takes `factions`, so the class should list them, "
            'as in factions = ["ember", "tide", "stone"].'
        )
    found: Json = {}
    # A set's order differs from one start of Python to the next.
    for member in sorted(listed, key=_name) if isinstance(listed, set | frozenset) else listed:
        name = _name(member)
        if name.casefold() in map(str.casefold, found):
            raise InputError(f"In {spec}, the faction {brief(name)} is listed twice.")
        if name.casefold() in ("", ANY) or re.search(f"{_BETWEEN}| at 0x", name):
            raise InputError(f"In {spec}, a faction cannot be called {brief(name)}. Give it a name without / or ,.")
        found[name] = member
        if len(found) > MAX_FACTIONS:
            raise InputError(f"{spec} has more than the limit of {MAX_FACTIONS} factions.")
    if not found:
        raise InputError(f"In {spec}, the list of factions is empty.")
    return found


def _name(faction: object) -> str:
    return (faction.name if isinstance(faction, Enum) else str(getattr(faction, "name", faction))).strip()


def lineup_option(names: list[str]) -> tuple[Any, Any]:
    """The type and the field of the rule option `factions`."""
    meaning = f"A faction for each seat, with / between them, or {ANY} for all in turn. There are {', '.join(names)}."
    return Annotated[str, BeforeValidator(partial(_read_lineup, names))], Field(ANY, description=meaning)


def _read_lineup(names: list[str], given: object) -> str:
    words = given if isinstance(given, list | tuple) else re.split(_BETWEEN, str(given))
    typed, known = [_name(word).casefold() for word in words], {name.casefold(): name for name in names}
    if typed == [ANY]:
        return ANY
    for word in typed:
        if word not in known:
            raise ValueError(f"there is no faction {brief(word)}. {hint(word, names)}")
    return "/".join(known[word] for word in typed)
