"""A strategy that was handed over as a Python function: packing it for workers, and finding the files that it needs."""

import ast
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from importlib.machinery import ModuleSpec
from importlib.util import resolve_name
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from steelyard.simulator.errors import InputError
from steelyard.simulator.native.shapes import CACHED
from steelyard.simulator.origins import is_designers
from steelyard.simulator.user.defined import ClassSource
from steelyard.simulator.user.freshness import pack
from steelyard.simulator.user.imports import Importer, package_of
from steelyard.simulator.user.notebooks import file_name
from steelyard.simulator.user.packing import Packer
from steelyard.simulator.user.parcels import Opener, Parcel
from steelyard.simulator.user.reads import Reads
from steelyard.strategies.user.decorators import compiled, kind_of

_first_seen: dict[int, tuple[ModuleSpec | None, Reads]] = {}
"""The `Reads` of each module that the calling program imported, by the id of its spec, which a reload replaces."""


@dataclass(frozen=True)
class Packed:
    parcel: Parcel
    fingerprint: str
    game: ClassSource | None
    """The game beside which it was packed, if that was given as a class."""

    @classmethod
    def of(cls, function: Any, game: ClassSource | None = None) -> "Packed":
        packer = pack(function, bool(game), game.packer if game else None)
        for part in packer.parts if not game else ():  # It plays here itself, and must not go by what it remembers.
            if isinstance(part, CACHED) and part.__module__ == "__main__":
                part.cache_clear()
        return cls(packer.parcel, (pack(function) if game else packer).fingerprint, game)

    def open(self) -> Any:
        return self.game.strategy(self.parcel) if self.game else _opened(self.parcel)


@lru_cache(maxsize=32)
def _opened(parcel: Parcel) -> Any:
    opener = Opener(parcel, Importer(os.getcwd()), Reads(), "bot")
    for part in opener.memo.copy().values():
        if isinstance(part, FunctionType) and kind_of(part) == "compiled":
            compiled(part)
    return opener.thing


def _received(packed: Packed) -> "FunctionCode":
    return FunctionCode(packed.open(), packed)


@dataclass(frozen=True)
class FunctionCode:
    function: Any
    packed: Packed | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return (_received, (self.packed,)) if self.packed else (FunctionCode, (self.function,))

    @property
    def path(self) -> str:
        return os.path.abspath(
            file_name(getattr(getattr(self.function, "__code__", None), "co_filename", "<function>"))
        )

    @cached_property
    def _parts(self) -> list[Any]:
        """The modules, classes and functions that the function refers to."""
        return Packer(self.function, False).parts

    @cached_property
    def reads(self) -> Reads:
        for _, seen in list(_first_seen.values()):
            seen.forget_edited_data()  # Such a module may well read it anew on each call.
        reads = Reads()
        for part in self._parts:
            if isinstance(part, FunctionType) and is_designers(part.__code__.co_filename):
                reads.listen_to(part.__code__.co_filename)
            if module := _designers_module(part.__name__ if isinstance(part, ModuleType) else part.__module__):
                reads.imported.add(_reads_of(module))
        return reads

    def files_read(self) -> Iterator[tuple[str, str | None]]:
        return self.reads.everything()

    def refuse_if_outdated(self, label: str) -> None:
        """Raises `InputError` if a file that the function depends on has changed since it was imported."""
        # Its old code would play here while worker processes import the new, and old classes equal no new one.
        outdated = [path for path in self.reads.changed() if not path.endswith(os.sep)]
        for part in self._parts:
            module = _designers_module(part.__name__ if isinstance(part, ModuleType) else part.__module__)
            if not (module and package_of(module)):
                continue
            if (module if isinstance(part, ModuleType) else getattr(module, part.__qualname__, part)) is not part:
                outdated += [str(module.__file__)] * (part is self.function or not isinstance(part, FunctionType))
        if outdated:
            raise InputError(
                f"{outdated[0]} has changed since Python imported it for the strategy {label}. Import it again, "
                "or start Python again, or name the strategy as FILE.py:NAME, which always plays what is on disk."
            )


def _designers_module(name: str) -> ModuleType | None:
    module = sys.modules.get(name)
    is_imported = name != "__main__" and getattr(module, "__spec__", None) and getattr(module, "__file__", None)
    return module if module and is_imported and is_designers(str(module.__file__)) else None


def _reads_of(module: ModuleType) -> Reads:
    if package := package_of(module):
        return package.reads
    if id(module.__spec__) not in _first_seen:
        _first_seen[id(module.__spec__)] = module.__spec__, (reads := Reads())
        reads.note(str(module.__file__))
        reads.listen_to(str(module.__file__))
        reads.imported.update(_reads_of(other) for name in _imports(module) if (other := _designers_module(name)))
    return _first_seen[id(module.__spec__)][1]


def _imports(module: ModuleType) -> list[str]:
    """The names that a module's import statements could stand for."""
    names = []
    with suppress(OSError, SyntaxError, ValueError, ImportError):
        for node in ast.walk(ast.parse(Path(str(module.__file__)).read_bytes())):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                home = resolve_name("." * node.level + (node.module or ""), module.__package__)
                names += [home, *(f"{home}.{alias.name}" for alias in node.names)]
    return names
