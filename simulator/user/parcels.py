"""`Parcel`: a class or function of a running program, with all that it uses. Opening one builds a copy of them all.

`packing` writes parcels. They pass only from a process to its own workers, and are never stored.
"""

import builtins
import io
import linecache
import marshal
import os
import pickle
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import EnumType
from functools import lru_cache, singledispatch
from importlib import import_module
from importlib.util import resolve_name
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, TypeVar

from steelyard.simulator.native.translate.sources import codes_in
from steelyard.simulator.tables.rows import Origin, Table, table_from
from steelyard.simulator.user.imports import Importer
from steelyard.simulator.user.reads import Reads
from steelyard.simulator.user.source import hash_text


@dataclass(frozen=True)
class Parcel:
    pickles: bytes
    """The thing itself, and then a pickle for each global that it needs."""
    texts: tuple[tuple[str, str], ...]
    """The name and the text of each cell or file in which its functions were written."""


class Opener(pickle.Unpickler):
    """Builds the copy. Its public methods are what a parcel's pickles call.

    `shared` holds the objects of a game's copy by their numbers, for a strategy that was packed beside that game.
    """

    def __init__(
        self, parcel: Parcel, importer: Importer, reads: Reads, label: str, shared: Mapping[int, Any] | None = None
    ) -> None:
        super().__init__(stream := io.BytesIO(parcel.pickles))
        self._importer, self._reads, self._shared, self._texts = importer, reads, shared or {}, dict(parcel.texts)
        self._prefix = f"steelyard_{label}_{hash_text(parcel.pickles.hex())}"
        self._sets, self._built, self._last = dict[int, Any](), dict[str, list[CodeType]](), list[tuple[Any, ...]]()
        self.modules: dict[str, ModuleType] = {}
        """The copy of each module's globals, by the name of the original."""
        for path, text in parcel.texts:
            if "".join(linecache.getlines(path)) != text:  # Such an entry would hide a later edit of a real file.
                linecache.cache[path] = len(text), None, text.splitlines(keepends=True), path
        self.thing = self.load()
        while stream.tell() < len(parcel.pickles):
            self.load()
        for setting in self._last:
            type.__setattr__(*setting)

    def persistent_load(self, key: Any) -> Any:
        if isinstance(key, list):
            return key[0]
        if not isinstance(key, tuple):
            return self if key == "opener" else self._shared[key]
        number, name, members = key
        made = self._importer.names.get(name, getattr(builtins, name))(members)
        if (first := self._sets.setdefault(number, made)) is not made and name == "set":
            first.update(members)  # It was met again within one of its own members, before it was whole.
        return first

    def module(self, name: str, package: str | None, path: str | None) -> ModuleType:
        module = ModuleType(f"{self._prefix}_{len(self.modules)}")
        # Each `exec` may have globals of its own, under one name.
        sys.modules[module.__name__] = self.modules[module.__name__ if name in self.modules else name] = module
        vars(module).update(__builtins__=self._importer.builtins(self._import), __package__=package)
        if path and os.path.isfile(path):
            module.__file__ = path
        return module

    def _import(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        whole = resolve_name("." * level + name, globals.get("__package__")) if level else name
        if found := self.modules.get(whole if fromlist else whole.partition(".")[0]):
            return found
        return self._importer.import_for(self._reads, name, globals, locals, fromlist, level)

    def function(self, home: ModuleType | str | dict[str, Any], code: CodeType, cells: Any) -> FunctionType:
        if isinstance(home, ModuleType):
            self._reads.listen_to(code.co_filename)
        names = home if isinstance(home, dict) else vars(import_module(home) if isinstance(home, str) else home)
        return FunctionType(code, names, None, None, cells)

    def code(self, marshalled: bytes) -> CodeType:
        code: CodeType = marshal.loads(marshalled)
        if not (build := self._importer.build) or (path := code.co_filename) not in self._texts:
            return code
        with suppress(SyntaxError):
            self._built[path] = self._built.get(path) or list(codes_in(build(self._texts[path], path)))
        alike = [other for other in self._built.get(path, ()) if _place(other) == _place(code)]
        return alike[0] if len(alike) == 1 else code

    def kind(self, maker: Any, meta: type, name: str, bases: tuple[type, ...], first: Any, members: Any) -> Any:
        """A class without its methods. `maker` is the nearest of its metaclasses that is not the designer's."""
        body = maker.__prepare__(name, bases)
        for key, value in (first | members).items():
            body[key] = value
        return maker.__new__(meta, name, bases, body)

    def attribute(self, kind: type, name: str, value: Any) -> None:
        if name == "__init_subclass__":  # It has run for each subclass already, and what it did is in the parcel.
            self._last.append((kind, name, value))
        elif not (isinstance(kind, EnumType) and name in kind.__members__):
            type.__setattr__(kind, name, value)


def _place(code: CodeType) -> tuple[object, ...]:
    return code.co_qualname, code.co_firstlineno, code.co_freevars


def done(thing: Any, state: Any) -> None:
    """Takes a state that is a list of calls, each of which was made as it was unpickled."""


def empty_cell() -> CellType:
    return CellType()


def fill(thing: Any, attributes: dict[str, Any]) -> None:
    for name, value in attributes.items():
        object.__setattr__(thing, name, value)


def bind(module: ModuleType, name: str, value: Any) -> None:
    vars(module)[name] = value


def name_after(thing: Any, module: ModuleType) -> None:
    thing.__module__ = module.__name__


def cached(function: Callable[..., Any], settings: dict[str, Any]) -> Any:
    return lru_cache(**settings)(function)


def dispatcher(cases: dict[type, Any]) -> Any:
    made = singledispatch(cases[object])
    for kind, function in cases.items():
        made.register(kind, function)
    return made


def type_variable(name: str) -> Any:
    return TypeVar(name)


def found_in(module: str, name: str) -> Any:
    return getattr(import_module(module), name)


def table(origin: Origin) -> Table:
    made = object.__new__(Table)
    vars(made).update(vars(table_from(origin.text, origin.as_text)), origin=origin)
    return made
