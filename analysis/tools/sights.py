"""For `play`: what one seat may see of a designer's game, as a tree of dicts, lists and single values."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from enum import Enum
from numbers import Number
from types import ModuleType
from typing import Any

import numpy as np

from steelyard.analysis.request.config import Config
from steelyard.simulator.contents import attributes
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Match
from steelyard.simulator.stream import Stream
from steelyard.simulator.tables.rows import Row, Table
from steelyard.strategies.seating.seats import make_player

HIDDEN = ...
"""Stands in a tree for a part that the seat cannot see."""
_SAMPLES = 100


@dataclass(frozen=True)
class Secrecy:
    """What a game offers for telling its secrets from what lies open."""

    has_view: bool
    can_copy: bool
    """Whether its copies and samples pass the checks that a search needs."""
    can_sample: bool
    is_blind: bool
    """Whether it has secrets, and neither a view nor a sound sample. Nothing of its state can then be shown."""
    is_doubted: bool = False
    """Whether the checks warn of it, as they do if `sample` keeps something that `view` leaves out."""

    @classmethod
    def of(cls, config: Config, match: Match) -> "Secrecy":
        try:
            make_player(config.game, config.rules, "mcts")
        except InputError:  # It has secrets, and no sample.
            return cls(match.has_view, can_copy=False, can_sample=False, is_blind=not match.has_view)
        try:
            doubts = config.changed({"strategy": "mcts"}).setup.cautions
        except InputError:  # Its copies or its samples are faulty.
            is_blind = match.has_sample and not match.has_view
            return cls(match.has_view, can_copy=False, can_sample=False, is_blind=is_blind)
        return cls(match.has_view, can_copy=True, can_sample=match.has_sample, is_blind=False, is_doubted=bool(doubts))

    @property
    def is_open(self) -> bool:
        return not (self.has_view or self.can_sample or self.is_blind)

    def worlds(self, match: Match, seat: int, count: int = _SAMPLES) -> Iterator[Match]:
        """Games that a seat cannot tell from this one."""
        for seed in range(count if self.can_sample else 0):
            if world := match.resample_hidden(seed, seat):
                yield world

    def whole(self, match: Match, seat: int) -> Any:
        """A seat's view as a tree or, if the game has none, the whole state."""
        sight = match.sight(seat)
        return tree(sight) if self.has_view or isinstance(sight, dict) else _fields(sight, ())

    def seen(self, match: Match, seat: int) -> Any:
        """What a seat sees. Without a view, that is what all its samples have in common."""
        if self.has_view or not self.can_sample:
            return self.whole(match, seat)
        return common([self.whole(world, seat) for world in self.worlds(match, seat)])


def tree(thing: Any, within: tuple[int, ...] = ()) -> Any:
    """A copy of any value as a tree. A row of a table stays as it is, and an object with a `str` becomes that."""
    if isinstance(thing, Enum):
        return str(thing.name)
    if isinstance(thing, np.void):
        return {name: tree(thing[name]) for name in thing.dtype.names or ()}
    if isinstance(thing, np.generic) or (isinstance(thing, np.ndarray) and not thing.ndim):
        return thing.item()
    if thing is None or isinstance(thing, str | bytes | Number | Row):
        return thing
    if id(thing) in within:
        return None
    inner = (*within, id(thing))
    if isinstance(thing, Mapping):
        keys = ((tree(key, inner), value) for key, value in thing.items())
        return {key if isinstance(key, Row) else as_words(key): tree(value, inner) for key, value in keys}
    if isinstance(thing, Set):
        return sorted((tree(part, inner) for part in thing), key=as_words)
    kind: Any = type(thing)
    if kind.__str__ is not object.__str__ and not isinstance(thing, np.ndarray):
        return str(thing)
    if hasattr(thing, "_asdict"):
        return tree(thing._asdict(), inner)
    if isinstance(thing, Sequence | np.ndarray | Table):
        return (tuple if isinstance(thing, tuple) else list)(tree(part, inner) for part in thing)
    return _fields(thing, within)


def _fields(thing: Any, within: tuple[int, ...]) -> dict[str, Any]:
    return {
        name: tree(value, (*within, id(thing)))
        for name, value in attributes(thing).items()
        if not (name.startswith("_") or callable(value) or isinstance(value, Table | Stream | ModuleType))
    }


def common(trees: Sequence[Any]) -> Any:
    """What some trees agree on, with `HIDDEN` wherever they differ."""
    first = trees[0]
    if all(other == first for other in trees):
        return first
    if all(isinstance(other, dict) and other.keys() == first.keys() for other in trees):
        return {key: common([other[key] for other in trees]) for key in first}
    if all(isinstance(other, list | tuple) and len(other) == len(first) for other in trees):
        return type(first)(map(common, zip(*trees, strict=True)))
    return HIDDEN


def masked(whole: Any, like: Any) -> Any:
    """A tree, with `HIDDEN` wherever another has it."""
    if isinstance(whole, dict) and isinstance(like, dict):
        return {key: masked(part, like.get(key)) for key, part in whole.items()}
    if isinstance(whole, list | tuple) and isinstance(like, list | tuple) and len(whole) == len(like):
        return type(whole)(map(masked, whole, like))
    return HIDDEN if like is HIDDEN else whole


def leaves(part: Any) -> Iterator[Any]:
    """The single values of a tree, and its keys."""
    if isinstance(part, dict | list | tuple):
        for inner in part.items() if isinstance(part, dict) else part:
            yield from leaves(inner)
    else:
        yield part


def as_words(part: Any, is_inner: bool = False) -> str:
    """A tree on one line."""
    if isinstance(part, dict):
        text, brackets = ", ".join(f"{key}: {as_words(value, True)}" for key, value in part.items()), "{}"
    elif isinstance(part, list | tuple):
        text, brackets = ", ".join(as_words(one, True) for one in part), "[]" if isinstance(part, list) else "()"
        text = f"{len(part)} hidden" if part and all(one is HIDDEN for one in part) else text
    else:
        return "?" if part is HIDDEN else "-" if part is None else str(part)
    return text.join(brackets) if is_inner else text or "none"
