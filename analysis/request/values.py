"""Reading the values that an option is varied over, as `--vary` and `--across` give them."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import islice
from typing import Any

from steelyard.analysis.request.config import Config
from steelyard.simulator.errors import InputError, brief

MAX_CELLS = 10_000
Vary = Mapping[str, Iterable[Any] | str]
_NUMBER = r"(-?[0-9]{1,12}(?:\.[0-9]{1,12})?)"


def read_vary(vary: Vary) -> dict[str, list[Any]]:
    """Reads a list of values for each name, also from text: `2,4`, `2..5`, `0..1:0.25`, `casual,memory,capacity=4`."""
    if not isinstance(vary, Mapping):
        raise InputError(f"Give what to vary as a dict, such as {{'players': [2, 3]}}, not as {brief(vary)}.")
    read = {}
    for name, given in vary.items():
        values = _from_text(given) if isinstance(given, str) else given if isinstance(given, Iterable) else [given]
        read[name] = [getattr(value, "item", lambda value=value: value)() for value in islice(values, MAX_CELLS + 1)]
        if not 0 < len(read[name]) <= MAX_CELLS:
            raise InputError(f"Give {name} from 1 to {MAX_CELLS:,} values, as in {name}=A,B or {name}=2..5.")
    return read


def _from_text(text: str) -> Iterable[Any]:
    # A comma before PARAMETER= belongs to a strategy's spec.
    for part in filter(None, map(str.strip, re.split(r",(?![^,]*=)", text))):
        if not (span := re.fullmatch(rf"{_NUMBER} ?\.\. ?{_NUMBER}(?::{_NUMBER})?", part)):
            yield part
            continue
        value, last, step = (Decimal(number) for number in span.groups("1"))
        if step <= 0 or value > last or (not span[3] and (last - value) % 1):
            raise InputError(f"Write the range {part} from low to high, with a step if it is not 1: 0..0.5:0.1.")
        while value <= last:
            yield float(value) if value % 1 else int(value)
            value += step


def as_played(config: Config, name: str, value: Any) -> Any:
    """The value that results show for a changed option: as parsed (3 for "3"), or the name of a file or function."""
    if callable(value):
        return getattr(value, "__name__", repr(value))
    if name.count(".") >= 2 and isinstance(value, str) and re.fullmatch(_NUMBER, value):
        return float(value) if "." in value else int(value)
    played = config.rules.model_dump(mode="json").get(name, value)
    return str(value) if isinstance(played, str) and ("\n" in played or "." in str(value)) else played
