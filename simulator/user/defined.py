"""A game that is given as its class, from a notebook, a script or a module.

It is played as a copy, made at each call, of the class and of all that it uses. So this process and its workers play
the same game, and play changes nothing in the notebook, where a filled cache would pass for an edit.
"""

import os
import sys
from collections.abc import Iterator
from functools import cached_property, lru_cache, partial
from types import ModuleType
from typing import Any

from steelyard.simulator.errors import InputError, brief
from steelyard.simulator.game import Game
from steelyard.simulator.origins import CLASS
from steelyard.simulator.tables.rows import Table
from steelyard.simulator.user.bytecode import globals_in
from steelyard.simulator.user.contract import GameFile
from steelyard.simulator.user.engines import needs_python
from steelyard.simulator.user.freshness import pack
from steelyard.simulator.user.imports import Importer
from steelyard.simulator.user.notebooks import file_name
from steelyard.simulator.user.packing import Packer
from steelyard.simulator.user.parcels import Opener, Parcel
from steelyard.simulator.user.plain_game import plain_game
from steelyard.simulator.user.source import Source, tell

_given: dict[str, type] = {}
"""The last class of each name that was played, for records and kept runs, which hold only the name."""


class ClassSource(Source):
    """Stands for the file of a game that has none. Its module holds only the class, so no bot lies beside it."""

    packer: Packer
    """What was packed, by which a strategy finds the copies of the objects that it shares with the game."""

    def __init__(self, name: str, parcel: Parcel, version: str, outline: str) -> None:
        super().__init__(f"{CLASS}{name}", outline)
        self.importer, self._name, self._parcel, self._version = Importer(os.getcwd()), name, parcel, version
        self._strategies = dict[Parcel, Any]()

    def __reduce__(self) -> tuple[Any, ...]:
        return _received, (self._name, self._parcel, self._version, self._token)

    @property
    def hash(self) -> str:
        return self._version

    def _open(self, parcel: Parcel, importer: Importer, label: str, shared: Any = None) -> Opener:
        try:
            return Opener(parcel, importer, self.reads, label, shared)
        except Exception as error:
            raise InputError(f"{self._name}, or something that it uses, cannot be copied.\n{tell(error)}") from None

    @cached_property
    def _opener(self) -> Opener:
        return self._open(self._parcel, self.importer, "user")

    def run(self, importer: Importer, label: str) -> ModuleType:
        opener = self._opener if importer is self.importer else self._open(self._parcel, importer, label)
        setattr(module := ModuleType(self._name), self._name, opener.thing)
        return module

    def modules(self) -> list[tuple[str, ModuleType]]:
        own, *imported = super().modules()
        copies = [("" if name == "__main__" else f"{name}.", one) for name, one in self._opener.modules.items()]
        return [own, *copies, *imported]

    def reads_of(self, kind: type, table: Table) -> Iterator[tuple[bool, str, str]]:
        for function in self.packer.functions:
            for name, line in globals_in(function.__code__).items():
                if isinstance(value := function.__globals__.get(name), Table) and _are_one(value, table):
                    place = f"{os.path.basename(file_name(function.__code__.co_filename))}, line {line}"
                    yield function.__qualname__.startswith(f"{kind.__qualname__}."), place, name

    def strategy(self, parcel: Parcel) -> Any:
        """The copy of a strategy that was packed beside this game, and so shares the classes of the game's copy."""
        if parcel not in self._strategies:
            label = f"bot{self._version}"
            self._strategies[parcel] = self._open(parcel, self.importer, label, self._opener.memo.copy()).thing
        return self._strategies[parcel]

    def refuse_second_copy(self, strategy: Source, label: str) -> None:
        """A strategy's file would have classes of its own, and a card of those equals none of the game's."""
        kinds = [kind for kind, _ in self.packer.copied[1:] if isinstance(kind, type)]
        homes = {getattr(sys.modules.get(kind.__module__), "__file__", None) for kind in kinds}
        if shared := [path for _, one in strategy.modules() if (path := getattr(one, "__file__", "")) in homes]:
            raise InputError(
                f"{label} would load {shared[0]} again, and get other classes than {self._name} has. "
                "Import the strategy, and give the function itself."
            )


def _are_one(one: Table, other: Table) -> bool:
    place = one.origin.path, one.origin.sheet
    return one == other or (place[0] is not None and place == (other.origin.path, other.origin.sheet))


@lru_cache(maxsize=32)
def _received(name: str, parcel: Parcel, version: str, token: object) -> ClassSource:
    return ClassSource(name, parcel, version, "")


_sources: dict[Parcel, ClassSource] = {}


def class_game(given: object) -> Game:
    """The game of a class, or of a spec that names one, as the class and all that it uses are now."""
    kind = _class_called(given.removeprefix(CLASS)) if isinstance(given, str) else given
    if not isinstance(kind, type):
        if hasattr(kind, "play") and not isinstance(kind, ModuleType):
            name = type(kind).__name__
            raise InputError(f"Give the class itself, as {name} and not {name}(). Set its options with rules={{...}}.")
        raise InputError(f"A game is a class, the path of a .py file or a built-in game's name, and not {brief(kind)}.")
    packer = pack(kind)
    source = _sources.get(packer.parcel)
    # What sent the last copy to Python may have been a strategy, which has since been mended.
    if not source or source.reads.changed() or needs_python(source):
        source = ClassSource(kind.__name__, packer.parcel, packer.fingerprint, packer.outline)
    source.packer, _sources[packer.parcel], _given[kind.__name__] = packer, source, kind
    return _load(source)


@lru_cache(maxsize=64)
def _load(source: ClassSource) -> Game:
    kind = getattr(source.module, source.path.removeprefix(CLASS))
    return plain_game(kind, GameFile(source, source.path, partial(_load, source)))


def _class_called(name: str) -> type:
    """The class that a record or a kept run names: the notebook's or script's own, or else the last one played."""
    last, own = _given.get(name), getattr(sys.modules.get("__main__"), name, None)
    is_theirs = last is None or (last.__module__, last.__qualname__) == ("__main__", name)
    if isinstance(own, type) and hasattr(own, "play") and is_theirs:
        return own
    if last is None:
        raise InputError(
            f"The game is the class {name}, which was given in Python and has no file. "
            "Define it, as by running its cell, and call steelyard from there."
        )
    return last
