"""Which cards a move takes, and what kind of move it is.

    ("keep", tea)    and    "keep Tea"    both take the card Tea, by the kind of move "keep"

It is translated to machine code with the game, so what runs for each move keeps to what compiles.
"""

import json
import re
from functools import lru_cache
from typing import Any

from steelyard.simulator.contents import attributes
from steelyard.simulator.tables.rows import Row

FIRST, LATER = "(first card)", "(later card)"
_FIELD, _WORD = re.compile(r"\w+="), re.compile(r"\w+")


def rows_in(move: Any, depth: int = 2) -> list[Any]:
    """The rows of a table that a move is, or holds."""
    if isinstance(move, Row):
        return [move]
    if not depth or type(move) is str or type(move) is int or move is None:
        return []
    if isinstance(move, list | tuple):
        parts = list(move)
    else:
        parts = list(attributes(move).values()) if hasattr(move, "__dataclass_fields__") else []
    return [row for part in parts for row in rows_in(part, depth - 1)]


@lru_cache(maxsize=32)
def _finder(ids: tuple[str, ...]) -> re.Pattern[str]:
    """Finds ids as whole words. The longest comes first, so that "Fire Dragon" does not name Fire."""
    choices = "|".join(map(re.escape, sorted(ids, key=len, reverse=True)))
    return re.compile(rf"(?<!\w)(?!(?<=-)[0-9])(?:{choices})(?![\w=])")


def write_lexicon(numbers: dict[str, int | None], words: int) -> str:
    """What `takes` needs, as one text, by which machine code can remember its answers.

    `numbers` has the index of the component that each id names, or None if only its row does. A move's kind is
    known by its first so many `words`.
    """
    return json.dumps([numbers, words])


_lexicon = lru_cache(maxsize=32)(json.loads)


@lru_cache(maxsize=1 << 16)
def _read(lexicon: str, text: str) -> tuple[tuple[str, str, str], tuple[int, ...]]:
    """A move's kind for a card that it names alone, first or later; and the components that its text names.

    The kind is made of its other words, without numbers, squares and the names of fields.
    """
    numbers, count = _lexicon(lexicon)
    finder = _finder(tuple(numbers))
    words = [word for word in _WORD.findall(_FIELD.sub(" ", finder.sub(" ", text))) if not any(map(str.isdigit, word))]
    kind, named = " ".join(words[:count]), [numbers[id_] for id_ in finder.findall(text)]
    return (kind, f"{kind} {FIRST}", f"{kind} {LATER}"), tuple(number for number in named if number is not None)


def takes(lexicon: str, numbers: dict[Any, int], move: Any) -> list[tuple[str, int]]:
    """The kind of move, and the index, for each component that a move takes.

    To give a card and to get one are opposites. So if a move names several, their place in it is a part of the kind.
    """
    kinds, named = _read(lexicon, str(move))
    cards = list(dict.fromkeys([numbers[row] for row in rows_in(move) if row in numbers] or named))
    return [(kinds[0 if len(cards) == 1 else 2 if place else 1], card) for place, card in enumerate(cards)]
