"""The state of a designer's game as named rows of readable text, for the viewer."""

from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import suppress
from copy import copy
from dataclasses import is_dataclass
from enum import Enum
from itertools import islice
from numbers import Number
from types import ModuleType
from typing import Any

import numpy as np

from steelyard.simulator.contents import attributes
from steelyard.simulator.game import Json
from steelyard.simulator.stream import Stream
from steelyard.simulator.tables.rows import Row, Table

_SIMPLE = (str, int, float, type(None), Row, Enum, bytes, range, np.number, np.bool_, Number)
_MOST_ROWS, _MOST_ITEMS, _LONGEST, _DEEPEST = 64, 100, 400, 4


def readable(values: Mapping[str, Any], owner: object = None) -> dict[str, str]:
    """A row for each value, or several if it holds others. A value that refers back to `owner` is left out."""
    found: dict[str, str] = {}
    for name, value in values.items():
        with suppress(Exception):  # A value may be of any class, and one that cannot be read must not stop a run.
            found.update(islice(_rows(_name(name), value, (id(owner),)), _MOST_ROWS))
    return found


def keep_changes(frames: list[Json]) -> None:
    """Cuts each frame's `fields` down to the rows that differ from the frame before. A row that has gone is None.

    The first frame keeps every row that ever changes, in order, with None for those that are yet to appear.
    """
    states = [frame["fields"] for frame in frames]
    changing = set[str]()
    for frame, before, after in zip(frames[1:], states, states[1:], strict=False):
        frame["fields"] = {name: after.get(name) for name in before | after if before.get(name) != after.get(name)}
        changing.update(frame["fields"])
    order: list[str] = []
    for names in dict.fromkeys(tuple(state) for state in states):
        known = set(order)
        for previous, name in zip((None, *names), names, strict=False):
            if name not in known:
                order.insert(0 if previous is None else order.index(previous) + 1, name)
    frames[0]["fields"] = {name: states[0].get(name) for name in order if name in changing}


def _name(name: str) -> str:
    return name.replace("_", " ").strip()


def _rows(name: str, value: Any, within: tuple[int, ...]) -> Iterator[tuple[str, str]]:
    """`within` holds the ids of the objects around this value."""
    if id(value) in within or callable(value) or isinstance(value, Table | Stream | ModuleType):
        return
    if isinstance(value, np.void):
        value = {key: value[key] for key in value.dtype.names or ()}
    elif isinstance(value, np.ndarray) and not value.dtype.names:
        value = value.tolist()
    if _is_small(value) and type(value) is not tuple:
        yield name, _text(value)[:_LONGEST]
        return
    parts: Iterator[tuple[str, Any]]
    if isinstance(value, Mapping):
        if all(map(_is_small, islice(value.values(), _MOST_ITEMS))):
            yield name, _joined((f"{_text(key)}: {_text(part)}" for key, part in value.items()), len(value))
            return
        parts = ((f"{name}, {_text(key)}", part) for key, part in value.items())
    elif isinstance(value, Sequence | Set | np.ndarray):
        if isinstance(value, Set) or all(map(_is_small, islice(value, _MOST_ITEMS))):
            texts = map(_text, value)
            # A set has no order of its own. Sorting by length first puts 9 before 10.
            in_order = sorted(texts, key=lambda text: (len(text), text)) if isinstance(value, Set) else texts
            yield name, _joined(iter(in_order), len(value))
            return
        parts = ((f"{name} {number}", part) for number, part in enumerate(value, 1))
    else:
        parts = ((f"{name}, {_name(key)}", part) for key, part in attributes(value).items())
    for label, part in parts if len(within) <= _DEEPEST else ():
        yield from _rows(label[: _LONGEST // 4], part, (*within, id(value)))


def _is_small(value: Any, depth: int = 3) -> bool:
    """Whether a value reads as one item, as a number or a card does, because it holds no list or the like."""
    if isinstance(value, _SIMPLE):
        return True
    if not depth or (
        isinstance(value, Mapping | Sequence | Set | np.ndarray | np.void) and not isinstance(value, tuple)
    ):
        return False
    parts = value if isinstance(value, tuple) else attributes(value).values()
    return len(parts) <= 12 and all(_is_small(part, depth - 1) for part in parts)


def _text(value: Any) -> str:
    if value is None:
        return "none"
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, Enum):
        return _name(str(value.name)).lower()
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, _SIMPLE):
        return str(value) or "blank"
    kind: Any = type(value)
    if kind.__str__ is not object.__str__:
        return str(copy(value))  # The designer's own code runs on a copy, where it cannot change the game.
    if isinstance(value, tuple | frozenset) and not hasattr(value, "_fields"):
        return " ".join(map(_text, value)) or "empty"
    parts = dict(zip(kind._fields, value, strict=True)) if isinstance(value, tuple) else attributes(value)
    is_fixed = isinstance(value, tuple) or (is_dataclass(value) and kind.__dataclass_params__.frozen)
    if is_fixed and "name" in parts:
        return _text(parts["name"])
    name = _text(parts.pop("name")) if "name" in parts else ""
    words = " · ".join(
        _name(key) if part is True else f"{_name(key)} {_text(part)}"
        for key, part in parts.items()
        if part is not False and part is not None
    )
    return f"{name} ({words})" if name and words else name or words or kind.__name__


def _joined(items: Iterator[str], count: int) -> str:
    text = ", ".join(islice(items, _MOST_ITEMS))
    if count > _MOST_ITEMS or len(text) > _LONGEST:
        return f"{text[: _LONGEST // 3].rsplit(', ', 1)[0]} … {count:,} in all"
    return text if count else "empty"
