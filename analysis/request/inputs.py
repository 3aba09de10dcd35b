"""Reading and checking single arguments: whole numbers, fractions, seeds, paths, counts of games and rules files."""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from decimal import Decimal
from numbers import Integral
from pathlib import Path
from typing import Any

from steelyard.simulator.errors import InputError, brief
from steelyard.simulator.game import Json
from steelyard.simulator.reading.text import read_text
from steelyard.simulator.reading.typed import split_sheet

MAX_GAMES = 10**12
Rules = Mapping[str, Any] | str | Path | None
"""Rule options by name, or the path of a TOML file that holds them."""
Count = int | float | str


def whole(value: object, what: str, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{what} should be a whole number from {low:,} to {high:,}, not {brief(value)}.")
    return int(value)


def fraction(value: object, what: str) -> float:
    """Reads a number between 0 and 1, or a percentage such as 55%. `what` names it in the error."""
    text = str(value).strip()
    try:
        number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        number = -1
    if not 0 < number < 1:
        raise InputError(f"{what} should lie between 0 and 1, as in 0.1 or 10%, and not be {brief(value)}.")
    return number


def read_seed(seed: object) -> int:
    return whole(seed, "The seed", 0, 2**63 - 1)


def read_path(path: str | Path | None, flag: str) -> Path | None:
    if path is not None and not str(path).strip():
        raise InputError(f"{flag} needs a name.")
    return None if path is None else Path(os.path.expanduser(path))


def count_games(games: Count) -> int:
    """Reads a number of games, written like 2500, 10k, 2M, 1e6 or 1,000,000."""
    text = str(games).strip().lower().replace("_", "")
    if re.fullmatch(r"[0-9]{1,3}(,[0-9]{3})+", text):
        text = text.replace(",", "")
    # 1.000 is one game to some readers and a thousand to others, so it is refused.
    found = re.fullmatch(r"(?![0-9]+\.000$)([0-9]{1,20}(?:\.[0-9]{0,20})?(?:e\+?[0-9]{1,2})?) ?([km]?)", text)
    count = Decimal(found[1]) * {"": 1, "k": 10**3, "m": 10**6}[found[2]] if found else Decimal(0)
    if not 1 <= count <= MAX_GAMES or count % 1:
        allowed = f"a whole number from 1 to {MAX_GAMES:,}, such as 2500, 10k, 2M or 1e6"
        raise InputError(f"The number of games should be {allowed}, not {brief(games)}.")
    return int(count)


def given_rules(rules: Rules, players: int | None = None) -> Json:
    seats = {} if players is None else {"players": players}
    if isinstance(rules, str | Path):
        try:
            folder = Path(rules).parent
            return {name: _beside(folder, value) for name, value in _flat(tomllib.loads(read_text(rules)))} | seats
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            advice = 'Write a rule a line, with quotes around words: players = 3, or nest_mix = "random".'
            raise InputError(f"{rules} is not valid TOML: {error}.\n{advice}") from None
    if not isinstance(rules, Mapping | None):
        raise InputError(f"Rules are given as a dict or as the path of a TOML file, not as {brief(rules)}.")
    return dict(rules or {}) | seats


def _flat(rules: Json) -> Iterator[tuple[str, Any]]:
    """TOML reads `cards.Dragon.points = 6` as tables within tables."""
    for name, value in rules.items():
        inner = _flat(value) if isinstance(value, dict) else None
        yield from [(name, value)] if inner is None else ((f"{name}.{rest}", cell) for rest, cell in inner)


def _beside(folder: Path, value: object) -> object:
    """A value from a rules file: as a path into that file's `folder` if it names a file there, or else unchanged."""
    is_file = isinstance(value, str) and "." in value and os.path.isfile(folder / split_sheet(value)[0])
    return str(folder / str(value)) if is_file else value
