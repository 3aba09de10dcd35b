"""Packing a class or function of a running program into a `Parcel`, with all that it uses and nothing else.

Cloudpickle does the like, but it drops the names of files, which errors and the compiler need. Its bytes also differ
from one start of Python to the next, and so cannot say whether a game is the same as before.
"""

import ast
import dataclasses
import hashlib
import inspect
import io
import linecache
import marshal
import operator
import random
import re
import sys
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from functools import cached_property, reduce
from types import (
    CellType,
    CodeType,
    FunctionType,
    GetSetDescriptorType,
    MappingProxyType,
    MemberDescriptorType,
    ModuleType,
)
from typing import Any, TypeVar, is_typeddict

import cloudpickle
import numpy as np

from steelyard.simulator.contents import contents
from steelyard.simulator.errors import InputError
from steelyard.simulator.native.shapes import CACHED
from steelyard.simulator.native.translate.sources import codes_in, source_of
from steelyard.simulator.origins import is_designers
from steelyard.simulator.tables.rows import Row, Table
from steelyard.simulator.user import parcels
from steelyard.simulator.user.bytecode import as_text, globals_behind, globals_in, imports_in, renamed
from steelyard.simulator.user.notebooks import file_name
from steelyard.simulator.user.parcels import Opener, Parcel
from steelyard.simulator.user.tables import as_saved_now

_OPENER, _HEAP_TYPE = object(), 1 << 9
_MARSHAL = 2 if marshal.version < 5 else 5
"""Version 2 always gives equal code the same bytes. From Python 3.14, code holds slices, which need version 5."""
_VALUES = str, bytes, tuple, CodeType
_SINGLETONS = {
    id(value): (module.__name__, name)
    for module in (dataclasses, random, np.random.mtrand)
    for name, value in vars(module).items()
    if type(value).__module__ == module.__name__
}
"""Objects of which a copy would not do: the marks in a dataclass's fields, and the global generators."""
_FIRST = "__qualname__", "__doc__", "__slots__", "__orig_bases__"
"""What a class must be given as it is made."""
_REMADE = {*_FIRST, "__module__", "_abc_impl", "__slotnames__", "__firstlineno__", "__annotations__"}
_REMADE |= {"__annotate_func__", "__annotations_cache__", "__dict__", "__weakref__"}
"""What Python itself puts into a class, some of it only when first asked."""
_IN_UNPICKLING = "__hash__", "__eq__", "__new__", "__setstate__"


class _Call:
    """A call to make when the parcel is opened."""

    def __init__(self, function: Callable[..., Any], *arguments: Any) -> None:
        self._reduced = function, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return self._reduced


class Packer(cloudpickle.Pickler):  # type: ignore[misc]
    """Packs a thing. What a library holds goes by its name, and so do the designer's modules, unless `whole`.

    An object that was packed `beside`, with a game, goes as its number there. `renewed` has classes and functions
    to pack in place of others, by the ids of those.
    """

    def __init__(
        self, thing: Any, whole: bool, beside: "Packer | None" = None, renewed: Mapping[int, Any] | None = None
    ) -> None:
        super().__init__(stream := io.BytesIO())
        self.whole, self._package = whole, str(getattr(thing, "__module__", "")).partition(".")[0]
        self._thing, self._renewed = thing, renewed or {}
        self._shared: Mapping[int, tuple[int, Any]] = beside.memo.copy() if beside else {}
        self._homes, self._sets = dict[int, _Call](), dict[int, tuple[Any, tuple[Any, ...]]]()
        self._waiting, self._bound = deque[tuple[dict[str, Any], str]](), set[tuple[int, str]]()
        self.name = getattr(thing, "__name__", type(thing).__name__)
        self._reading = self.name
        self.parts: list[Any] = []
        """Each module, class and function that was met, whether it goes by name or not."""
        self.namespaces: list[dict[str, Any]] = []
        """The globals of each module from which something is copied."""
        self.copied: list[tuple[Any, str]] = []
        """Each class and function of the designer's that is in the parcel, and the global that led to it."""
        self.rows, self.edited = list[tuple[Row, str]](), list[tuple[Table, Table]]()
        """The rows of tables, each with its global; and each table whose file has changed, as it was and as it is."""
        self._put(thing)
        # Globals come last, so that each class is whole before an object of it is made, or used as a key.
        while self._waiting:
            names, self._reading = self._waiting.popleft()
            self._put(self._binding(names, self._reading))
        self.pickles = stream.getvalue()

    def _put(self, thing: Any) -> None:
        try:
            self.dump(thing)
        except InputError:
            raise
        except Exception as error:
            what = "something" if self._reading == self.name else f"`{self._reading}`"
            cause = f"{self.name} uses {what} that cannot be sent to a worker: {error}."
            raise InputError(f"{cause} Keep only plain data, classes and functions in what it uses.") from None

    @cached_property
    def functions(self) -> list[FunctionType]:
        return [thing for thing, _ in self.copied if isinstance(thing, FunctionType)]

    @cached_property
    def parcel(self) -> Parcel:
        paths = dict.fromkeys(one.__code__.co_filename for one in self.functions if source_of(one))
        return Parcel(self.pickles, tuple((file_name(path), "".join(linecache.getlines(path))) for path in paths))

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the thing and all that it uses. It is the same after a cell is run again, or Python restarted."""
        return hashlib.sha256(_Printer(self._thing, self.whole, None, self._renewed).pickles).hexdigest()[:16]

    @property
    def outline(self) -> str:
        """Python text that shows what the functions are made of, and whether there are sets among the values."""
        texts = [ast.unparse(source.node) for source in map(source_of, self.functions) if source]
        texts += [name for one in self.functions for name in globals_in(one.__code__) if name.isidentifier()]
        return "\n".join([*texts, *{"set()" for members, _ in self._sets.values() if len(members) > 1}])

    def persistent_id(self, thing: Any) -> Any:
        if thing is _OPENER:
            return "opener"
        if id(thing) in self._renewed:
            return [self._renewed[id(thing)]]
        if id(thing) in self._shared and not isinstance(thing, _VALUES):
            return self._shared[id(thing)][0]
        if type(thing) in (set, frozenset):  # The check of their order opens a parcel with sets of its own.
            if id(thing) not in self._sets:
                self._sets[id(thing)] = thing, (len(self._sets), type(thing).__name__, self._members(thing))
            return self._sets[id(thing)][1]
        return None

    def _members(self, members: Any) -> list[Any]:
        return list(members)

    def reducer_override(self, thing: Any) -> Any:
        if id(thing) in _SINGLETONS:
            return parcels.found_in, _SINGLETONS[id(thing)]
        if isinstance(thing, ModuleType | type | FunctionType | CACHED):
            self.parts.append(thing)
        match thing:
            case ModuleType() if self._is_own(thing.__name__):
                return self._module(thing)
            case type() if is_typeddict(thing):  # Its objects are plain dicts.
                return operator.getitem, ([dict], 0)
            case type() if thing.__flags__ & _HEAP_TYPE and not self._goes_by_name(thing):
                return self._class(thing)
            case FunctionType() if not self._goes_by_name(thing):
                return self._function(thing)
            case CodeType():
                return self._code(thing)
            case CellType():
                with suppress(ValueError):  # A cell may be empty.
                    return parcels.empty_cell, (), {"cell_contents": thing.cell_contents}, None, None, parcels.fill
                return parcels.empty_cell, ()
            case cached_property():
                return type(thing), (thing.func,), {"attrname": thing.attrname}
            case TypeVar():
                return parcels.type_variable, (thing.__name__,)
            case Enum() if type(thing).__members__.get(thing._name_) is thing:
                return getattr, (type(thing), thing._name_)
            case Table():
                return self._table(thing)
            case Row():
                self.rows.append((thing, self._reading))
        if isinstance(thing, CACHED) and not self._goes_by_name(thing):  # The copy starts with nothing remembered.
            calls = self._named(thing, getattr(thing.__wrapped__, "__globals__", {}))
            return parcels.cached, (thing.__wrapped__, thing.cache_parameters()), calls, None, None, parcels.done
        return super().reducer_override(thing)

    def _is_own(self, module: str) -> bool:
        """Whether what a module defines is to be copied."""
        if module == "__main__" or module not in sys.modules:
            return True
        top, path = module.partition(".")[0], getattr(sys.modules[module], "__file__", None)
        if not self.whole or top in ("steelyard", *sys.stdlib_module_names):
            return False
        places = [path] if path else getattr(sys.modules[module], "__path__", ())
        return top == self._package or ((path or ".py").endswith(".py") and any(map(is_designers, places)))

    def _goes_by_name(self, thing: Any) -> bool:
        return not self._is_own(str(thing.__module__)) and named_now(thing) is thing

    def _home(self, names: dict[str, Any]) -> _Call:
        """What stands for the copy of a module's globals."""
        if id(names) not in self._homes:
            self.namespaces.append(names)
            self._homes[id(names)] = _Call(Opener.module, _OPENER, *self._facts(names))
        return self._homes[id(names)]

    def _facts(self, names: dict[str, Any]) -> tuple[Any, ...]:
        return str(names.get("__name__")), names.get("__package__"), names.get("__file__")

    def _binding(self, names: dict[str, Any], name: str) -> _Call:
        return _Call(parcels.bind, self._home(names), name, names[name])

    def _need(self, names: dict[str, Any], wanted: Any) -> None:
        for name in wanted:
            if name in names and name not in ("__name__", "__builtins__") and (id(names), name) not in self._bound:
                self._bound.add((id(names), name))
                self._waiting.append((names, name))

    def _named(self, thing: Any, names: dict[str, Any]) -> list[_Call]:
        """Has the copy of a class or function found by its name, which is how a game's state is copied."""
        self._need(names, [thing.__qualname__] * (names.get(thing.__qualname__) is thing))
        return [_Call(parcels.name_after, thing, self._home(names))]

    def _module(self, module: ModuleType) -> Any:
        self._need(vars(module), [name for name in vars(module) if not name.startswith("__")])
        return operator.getitem, ([self._home(vars(module))], 0)

    def _class(self, kind: Any) -> Any:
        self.copied.append((kind, self._reading))
        body, members = vars(kind), getattr(kind, "__members__", {}) if issubclass(kind, Enum) else {}
        first = {name: body[name] for name in _FIRST if name in body} | {"__qualname__": kind.__qualname__}
        maker = next(meta for meta in type.mro(type(kind)) if not self._is_own(meta.__module__))
        own = {
            name: value
            for name, value in body.items()
            if name not in _REMADE
            and not (isinstance(value, MemberDescriptorType | GetSetDescriptorType) and value.__objclass__ is kind)
            and not (issubclass(kind, Enum) and (name in members or re.fullmatch("_[^_].*[^_]_", name)))
        }
        own |= {name: body[name] for name in ("_missing_", "_boundary_") if members and name in body}
        own |= {"__annotations__": notes} if (notes := _annotations(kind)) else {}
        # Methods go first, since an attribute may hold objects of the class itself.
        names = sorted(own, key=lambda name: not isinstance(own[name], FunctionType | staticmethod))
        home = sys.modules.get(kind.__module__) if kind.__module__ != "builtins" else None
        calls = self._named(kind, vars(home)) if home else [_Call(setattr, kind, "__module__", "__main__")]
        calls += [_Call(Opener.attribute, _OPENER, kind, name, own[name]) for name in names]
        for member in members.values():
            calls += [_Call(parcels.fill, member, {key: one for key, one in vars(member).items() if key[:2] != "__"})]
        values = {name: member._value_ for name, member in members.items()}
        made = _OPENER, maker, type(kind), kind.__name__, kind.__bases__, self._first(first), values
        return Opener.kind, made, calls, None, None, parcels.done

    def _first(self, given: dict[str, Any]) -> dict[str, Any]:
        return given

    def _function(self, function: FunctionType) -> Any:
        if isinstance(cases := vars(function).get("registry"), MappingProxyType):  # It is from `singledispatch`.
            return parcels.dispatcher, (dict(cases),)
        names, name = function.__globals__, str(function.__globals__.get("__name__"))
        facts = {key: getattr(function, key) for key in ("__name__", "__qualname__", "__defaults__", "__kwdefaults__")}
        facts |= {"__doc__": function.__doc__, "__annotations__": _annotations(function), **vars(function)}
        calls = [_Call(parcels.fill, function, facts)]
        if name.startswith("namedtuple_"):
            home: object = names
        elif getattr(sys.modules.get(name), "__dict__", None) is names and self._is_librarys(name):
            home = name
        else:
            self.copied.append((function, self._reading))
            home = self._home(names)
            calls += self._named(function, names)
            self._need(names, self._globals_of(function))
            if function.__name__ in _IN_UNPICKLING:
                calls += [self._binding(*place) for place in globals_behind(function)]
        return (
            Opener.function,
            (_OPENER, home, function.__code__, function.__closure__),
            calls,
            None,
            None,
            parcels.done,
        )

    def _is_librarys(self, module: str) -> bool:
        return not self._is_own(module) and not is_designers(getattr(sys.modules[module], "__file__", "<frozen "))

    def _globals_of(self, function: FunctionType) -> Iterator[str]:
        names, used = function.__globals__, globals_in(function.__code__)
        yield from used
        if function.__name__ == "__init__":  # The types of rule options may be written as text.
            notes = [note for note in _annotations(function).values() if isinstance(note, str)]
            yield from re.findall(r"\w+", " ".join(re.sub(r"'.*?'|\".*?\"", "", note) for note in notes))
        if {"globals", "eval", "exec"} & used.keys():  # Any global may be meant.
            yield from (name for name, value in list(names.items()) if _may_be_looked_up(name, value))
        for code in codes_in(function.__code__):
            if self.whole and "__subclasses__" in code.co_names:
                raise InputError(
                    f"{function.__qualname__} calls __subclasses__(), which also gives the classes of cells as they "
                    "were before an edit. List the classes in a global, and use that."
                )
            for module in imports_in(code, names.get("__package__")) if self.whole else ():
                if module in sys.modules and self._is_own(module):
                    self.parts.append(sys.modules[module])
                    self._module(sys.modules[module])

    def _code(self, code: CodeType) -> Any:
        return Opener.code, (_OPENER, marshal.dumps(renamed(code), _MARSHAL))

    def _table(self, table: Table) -> Any:
        if (now := as_saved_now(table)) != table:
            self.edited.append((table, now))
        return parcels.table, (now.origin,)


class _Printer(Packer):
    """Writes only what decides how a thing behaves: no file, line or address, and no order of a set."""

    @cached_property
    def _texts(self) -> dict[Any, Any]:
        return {}

    def persistent_id(self, thing: Any) -> Any:
        if type(thing) in (str, bytes):  # Pickle would tell whether two equal texts are one object.
            return self._texts.setdefault(thing, thing)
        if isinstance(thing, type | FunctionType | Enum):  # All go this way, so that none shows as renewed.
            return self._renewed.get(id(thing), thing)
        return super().persistent_id(thing)

    def _members(self, members: Any) -> list[Any]:
        return sorted(members, key=lambda member: repr([getattr(member, "__qualname__", ""), contents(member, 4)]))

    def _facts(self, names: dict[str, Any]) -> tuple[Any, ...]:
        return ()

    def _first(self, given: dict[str, Any]) -> dict[str, Any]:
        return given | {"__doc__": re.sub(" at 0x[0-9a-fA-F]+", "", str(given.get("__doc__")))}

    def _code(self, code: CodeType) -> Any:
        return str, (as_text(code),)

    def _table(self, table: Table) -> Any:
        return str, (repr(as_saved_now(table).origin[:2]),)


class Glance(_Printer):
    """Writes one class or function, and only the names of the others that it uses."""

    def _need(self, names: dict[str, Any], wanted: Any) -> None:
        pass

    def _class(self, kind: Any) -> Any:
        return super()._class(kind) if kind is self._thing else (str, (kind.__qualname__,))


def named_now(thing: Any) -> Any:
    """What the name of a class or function stands for in its module."""
    home = sys.modules.get(thing.__module__)
    return reduce(lambda outer, name: getattr(outer, name, None), thing.__qualname__.split("."), home)


def _may_be_looked_up(name: str, value: Any) -> bool:
    is_plain = isinstance(value, type | FunctionType | CACHED | Table | int | float | str | tuple | list | dict | set)
    return is_plain and not re.fullmatch(r"In|Out|_[_i0-9]*|_[iod]h|__.*", name)


def _annotations(thing: Any) -> dict[str, Any]:
    with suppress(NameError):  # From Python 3.14, they are worked out only now.
        return inspect.get_annotations(thing)
    return {}
