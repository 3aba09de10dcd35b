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


def split_text(ids: tuple[str, ...], text: str) -> tuple[list[str], tuple[str, ...]]:
    """The ids that a move's text names, and its other words. Numbers, squares and fields' names are left out."""
    words = _WORD.findall(_FIELD.sub(" ", _finder(ids).sub(" ", text)))
    return _finder(ids).findall(text), tuple(word for word in words if not any(map(str.isdigit, word)))


def write_lexicon(numbers: dict[str, int | None], kinds: list[tuple[str, ...]], words: int) -> str:
    """What `read_move` needs, as one text, by which machine code can remember its answers.

    `numbers` has the index of the component that each id names, or None if only its row does. A move's kind is
    known by its first so many `words`.
    """
    return json.dumps([numbers, kinds, words])


@lru_cache(maxsize=32)
def _lexicon(written: str) -> tuple[dict[str, int | None], list[tuple[str, ...]], int]:
    numbers, kinds, words = json.loads(written)
    return numbers, list(map(tuple, kinds)), words


@lru_cache(maxsize=1 << 16)
def read_move(lexicon: str, text: str) -> tuple[int, tuple[int, ...]]:
    """The index of a move's kind, which is one past the last for a new kind; and the components that it names."""
    numbers, kinds, count = _lexicon(lexicon)
    ids, words = split_text(tuple(numbers), text)
    kind = kinds.index(words[:count]) if words[:count] in kinds else len(kinds)
    return kind, tuple(number for id_ in ids if (number := numbers[id_]) is not None)
