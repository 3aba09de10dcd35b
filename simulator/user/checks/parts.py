"""The parts in which two states of a plain Python game differ, such as `self.hands[1]`."""

from collections import deque
from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum
from types import ModuleType
from typing import Any

import numpy as np

from steelyard.simulator.contents import attributes, contents

_LISTS, _DEEPEST, _MOST = (list, deque, np.ndarray), 5, 12
_GONE = "<gone>"
UNKNOWN = "<unknown>"
"""What `Part.read` gives for the order of two members of a list, if the list lacks one of them."""


@dataclass(frozen=True)
class Part:
    path: tuple[Any, ...]
    """Where the part lies: attribute names, indices and keys, from the state down."""
    text: str
    any_order: bool = False
    """Whether the part is a list's contents, whatever their order."""
    pair: tuple[Any, ...] = field(default=(), hash=False)
    """Two members of a list, if the part is only which of the two comes first in it."""

    def __str__(self) -> str:
        return self.text

    def read(self, state: Any) -> Any:
        if self.pair:
            held = list(map(contents, _members(_follow(state, self.path[:-1])).values()))
            first, second = (held.index(member) if member in held else None for member in self.pair)
            return UNKNOWN if first is None or second is None else first < second
        value = contents(_follow(state, self.path))
        return sorted(map(repr, value)) if self.any_order and isinstance(value, list) else value

    def pile(self, state: Any) -> list[Any]:
        """The members, in this state, of the innermost list that is this part or holds it."""
        around = (_follow(state, self.path[:depth]) for depth in range(len(self.path), 0, -1))
        return next((list(thing) for thing in around if isinstance(thing, _LISTS)), [])

    @contextmanager
    def grafted(self, state: Any, donor: Any) -> Iterator[None]:
        """A context in which `state` has this part of `donor` (a graft). An item that its list holds is swapped in."""
        owner, key, new = _follow(state, self.path[:-1]), self.path[-1], _follow(donor, self.path)
        old, held = _follow(owner, [key]), contents(owner) if isinstance(owner, _LISTS) else []
        if contents(new) in held:
            _put(owner, held.index(contents(new)), old)
        _put(owner, key, new)
        try:
            yield
        finally:
            if not isinstance(owner, (*_LISTS, MutableMapping)):
                _put(owner, key, old)  # The object may be one that all copies share.


def differing_parts(one: Any, other: Any) -> list[Part]:
    parts = _differences(one, other, Part((), "self"))
    return [part for part in parts if not part.pair or {part.read(one), part.read(other)} == {True, False}]


def _differences(one: Any, other: Any, part: Part) -> Iterator[Part]:
    here, there = _members(one), _members(other)
    ours, theirs = ({key: contents(value) for key, value in members.items()} for members in (here, there))
    is_list = isinstance(one, _LISTS) and isinstance(other, _LISTS)
    if is_list and sorted(map(repr, ours.values())) != sorted(map(repr, theirs.values())):
        yield Part(part.path, part.text, any_order=True)
    if part.path and (not here or here.keys() != there.keys() or len(part.path) == _DEEPEST):
        yield from [part] * (not is_list or len(one) == len(other))
        return
    keys = [key for key in here if key in there and ours[key] != theirs[key]]
    for key in keys[:_MOST]:
        step = f"[{key!r}]" if isinstance(one, (*_LISTS, MutableMapping)) else f".{key}"
        member, has_moved = Part((*part.path, key), part.text + step), is_list and theirs[key] in ours.values()
        yield from [member] if has_moved else _differences(here[key], there[key], member)
        if has_moved and key == keys[-1]:  # A deck can keep its order although every card in it shifts.
            yield Part(member.path, part.text, pair=(ours[key], theirs[key]))


def _members(thing: Any) -> dict[Any, Any]:
    """The members of an object that can be replaced, by index, key or attribute name."""
    if isinstance(thing, _LISTS):
        return dict(enumerate(thing))
    if isinstance(thing, MutableMapping):
        return dict(thing)
    return {} if callable(thing) or isinstance(thing, Enum | ModuleType) else attributes(thing)


def _follow(thing: Any, path: Any) -> Any:
    for key in path:
        thing = _members(thing).get(key, _GONE)
    return thing


def _put(owner: Any, key: Any, value: Any) -> None:
    if isinstance(owner, (*_LISTS, MutableMapping)):
        owner[key] = value
    else:
        object.__setattr__(owner, key, value)
