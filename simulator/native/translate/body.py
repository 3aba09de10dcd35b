"""`Body`: what is known while one function is translated. The other modules here register how each construct goes.

    body.value(node)           gives the word for an expression, and emits the code that computes it
    body.run(lists.push, ...)  calls the runtime, and leaves the function or enters an `except` if that fails
    body.refuse("it uses X")   emits a bail, so one line that cannot be translated costs only the games that reach it

Constants are read from the function's pool, so its machine code can be cached and used at any address.
"""

import ast
from collections import ChainMap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum
from inspect import getattr_static
from types import FunctionType, ModuleType
from typing import Any, NamedTuple, Protocol, TypeVar

from steelyard.simulator.native.runtime import comparing, heap, lists, memory, numbers, objects
from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.translate import learning
from steelyard.simulator.native.translate.builder import LIKELY, Builder
from steelyard.simulator.native.translate.sources import Source
from steelyard.simulator.native.translate.words import symbol

F = TypeVar("F", bound=Callable[..., Any])
Item = str | list["Item"]
"""A word, or the items of a tuple that need not be made if it is unpacked at once."""
VALUES: dict[type, Callable[["Body", Any], str]] = {}
TESTS: dict[type, Callable[["Body", Any, str], None]] = {}
STATEMENTS: dict[type, Callable[["Body", Any], None]] = {}
_LAYOUTS: dict[type, int] = {str: at.STR, list: at.LIST, tuple: at.TUPLE, dict: at.DICT}
_NAMES = {ast.Yield: "the value of a `yield`", ast.ClassDef: "a class within a function", ast.Slice: "a slice here"}


def handles(table: dict[Any, Any], *keys: Any) -> Callable[[F], F]:
    def register(function: F) -> F:
        table.update(dict.fromkeys(keys, function))
        return function

    return register


class Profiles(Protocol):
    def of(self, source: Source) -> learning.Profile: ...
    def has_run(self, source: Source) -> bool: ...


class World(Protocol):
    """The machine's constants, as words."""

    @property
    def profiles(self) -> Profiles: ...
    @property
    def watch(self) -> Any: ...
    def word(self, thing: Any) -> int: ...
    def row(self, name: str) -> int: ...
    def code(self, source: Source) -> int: ...
    def function(self, function: FunctionType, receiver: type | None) -> int: ...
    def head(self, kind: type) -> int: ...
    def source(self, function: FunctionType, receiver: type | None) -> Source | None: ...


@dataclass
class Unit:
    """What is compiled at once: a function, and private copies of the small ones that it calls."""

    world: World
    define: Callable[["Unit", Source, str, int], None]
    """Translates a function under a name, at a depth of Python's frames."""
    is_hot: bool
    pool: dict[int, int] = field(default_factory=dict)
    texts: list[str] = field(default_factory=list)
    called: set[str] = field(default_factory=set)
    copies: dict[Source, str | None] = field(default_factory=dict)
    """The name of each function in it, or None while that is being translated."""
    frames: int = 1

    def add(self, out: Builder, name: str, parameters: list[str], linkage: str = "internal") -> None:
        self.texts.append(out.render(name, parameters, linkage))
        self.called |= out.called


class Known(NamedTuple):
    thing: Any


@dataclass(eq=False)
class Variable:
    box: str
    is_cell: bool = False
    """Whether a closure shares it. Then the box holds a cell, which holds the value."""
    is_free: bool = False
    kind: type | None = None


class Exits(NamedTuple):
    """Where `continue` and `break` go, and how many `finally` blocks were open when the loop began."""

    again: str
    done: str
    finals: int


class Body:
    def __init__(self, unit: Unit, source: Source, frames: int) -> None:
        self.unit, self.world, self.source, self.frames, self.out = unit, unit.world, source, frames, Builder()
        self.scope = ChainMap[str, Variable]()
        self.line, self.loops, self.finals = source.node.lineno, list[Exits](), list[Callable[[], None]]()
        self.handler: str | None = None
        """The label of the innermost `except`."""
        self.caught: str | None = None
        """The box of the exception that is being handled."""
        self.failures = dict[tuple[int, str | None], str]()
        self.resumes = list[str]()
        """In a generator, the label after each `yield`."""
        self.profile, self._place = self.world.profiles.of(source), 0
        self.count_frames(0)

    def value(self, node: ast.expr) -> str:
        if known := self.known(node):
            return self.constant(known.thing)
        return VALUES[type(node)](self, node) if type(node) in VALUES else self._unknown(node)

    def require(self, node: ast.expr, otherwise: str) -> None:
        """Goes on if the expression is true, and else to the label."""
        if type(node) in TESTS:
            TESTS[type(node)](self, node, otherwise)
        else:
            self.out.unless(self.is_true(self.value(node)), otherwise)

    def answer(self, node: ast.expr) -> str:
        """The truth of an expression as TRUE or FALSE, with no branch on it if it is one comparison."""
        is_bool = isinstance(node, ast.Compare)
        return self.value(node) if is_bool else self.run(comparing.truth, self.value(node))

    def block(self, statements: Sequence[ast.stmt]) -> None:
        for node in statements:
            self.line = node.lineno
            STATEMENTS[type(node)](self, node) if type(node) in STATEMENTS else self._unknown(node)

    def _unknown(self, node: ast.AST) -> str:
        return self.refuse(f"it uses {_NAMES.get(type(node)) or '`' + ast.unparse(node).splitlines()[0] + '`'}")

    def count_frames(self, more: int) -> None:
        """Python may have a frame of C between any two of its own, and counts those too."""
        self.unit.frames = max(self.unit.frames, 2 * self.frames - 1 + more)

    def is_true(self, word: str) -> str:
        return self.out.compare("eq", self.run(comparing.truth, word), at.TRUE)

    def boolean(self, condition: str) -> str:
        return self.out.compute(f"select i1 {condition}, i64 {at.TRUE}, i64 {at.FALSE}")

    def call(self, routine: Any, *words: object) -> str:
        return self.out.call(symbol(routine), *words)

    def holds(self, routine: Any, *words: object) -> str:
        return self.out.compare("ne", self.call(routine, *words), 0)

    def run(self, routine: Any, *words: object) -> str:
        return self.checked(self.attempt(routine, *words))

    def attempt(self, routine: Any, *words: object) -> str:
        """Calls the runtime, in the quick ways that have fitted at this place if the routine has any."""
        if routine not in memory.WAYS or self._place + 1 == self.profile.size:
            return self.call(routine, *words)
        self._place += 1
        fitted = self.profile.ways[self._place] if self.unit.is_hot and self.profile.ways else 0
        return learning.emit(self.out, routine, words, self.pooled(self.profile.address), self._place, fitted, "missed")

    def only_way(self, routine: Any) -> Any:
        """The one way in which the routine that was last attempted can have been done, if there is just one."""
        is_known = self.unit.is_hot and self.profile.ways and self._place + 1 < self.profile.size
        fitted = self.profile.ways[self._place] if is_known and self.profile.ways else 0
        return next((way for bit, way in enumerate(memory.WAYS[routine]) if fitted == 1 << bit), None)

    def is_common(self, thing: str, layout: int) -> str:
        return self.out.compare("eq", self.run(objects.is_common, thing, layout), at.TRUE)

    def kept(self, first: object = None) -> str:
        """A box whose word may be needed in a later statement."""
        return self.out.box(first, is_kept=True)

    def checked(self, word: str) -> str:
        self.out.unless(self.out.compare("ne", word, 0), self.failure(), LIKELY)
        return word

    def failure(self) -> str:
        key = self.line * self.source.is_designers, self.handler
        return self.failures.get(key) or self.failures.setdefault(key, self.out.label())

    def place_failures(self) -> None:
        self.out.place("missed")
        self.out.leave(0)
        for (line, handler), label in self.failures.items():
            self.out.place(label)
            if line:
                self.call(heap.blame, self.pooled(self.world.code(self.source)), line - self.source.node.lineno)
            self.out.jump(handler) if handler else self.out.leave(0)

    def fail(self, routine: Any, *words: object) -> str:
        self.call(routine, *words)
        self.out.jump(self.failure())
        return str(at.NONE)

    def refuse(self, why: str, gravity: int = 0) -> str:
        return self.fail(heap.give_up, self.constant(why), gravity)

    def pooled(self, word: int) -> str:
        return self.call(memory.fixed, "%pool", self.unit.pool.setdefault(word, len(self.unit.pool)))

    def constant(self, thing: Any) -> str:
        word = self.world.word(thing)
        if word & 3:
            return str(word)
        layout = _LAYOUTS.get(type(thing)) if self.unit.is_hot else None
        return self.call(heap.known_as, self.pooled(word), layout) if layout else self.pooled(word)

    def row(self, name: str) -> str:
        return self.pooled(self.world.row(name))

    def known(self, node: ast.expr) -> Known | None:
        """What an expression always is, if that can be told now. Globals count, since changing one bails."""
        match node:
            case ast.Constant(thing):
                return Known(thing)
            case ast.Name(name) if name not in self.scope:
                return self._outside(name)
            case ast.Attribute(base, name) if (kind := self.kind_of(base)) and kind.__module__.startswith("steelyard."):
                held = getattr(kind, "fixed", {})
                return Known(held[name]) if name in held else None
            case ast.Attribute(base, name) if (owner := self.known(base)) and isinstance(
                owner.thing, ModuleType | type
            ):
                self.world.watch.add(owner.thing)
                found = getattr_static(owner.thing, name := self.source.mangled(name), None)
                is_steady = not hasattr(found, "__get__") or callable(found) or isinstance(found, classmethod)
                is_member = issubclass(type(owner.thing), type(Enum)) and name in getattr(
                    owner.thing, "__members__", ()
                )
                return (
                    Known(getattr(owner.thing, name))
                    if (is_steady or is_member) and hasattr(owner.thing, name)
                    else None
                )
            case ast.Subscript(base, index) if (owner := self.known(base)) and isinstance(owner.thing, type):
                is_generic = not issubclass(owner.thing, Enum) and hasattr(owner.thing, "__class_getitem__")
                return owner if is_generic and not isinstance(index, ast.Slice) else None
            case ast.UnaryOp(ast.USub(), inner) if (one := self.known(inner)) and type(one.thing) in (int, float):
                return Known(-one.thing)
            case ast.BinOp(ast.Constant(int(number)), ast.Pow(), ast.Constant(int(power))) if (
                number.bit_length() * power < 256
            ):
                return Known(number**power)
            case ast.Tuple(parts):
                things = [known.thing for part in parts if (known := self.known(part))]
                is_steady = all(isinstance(thing, int | float | str | tuple | Enum | type | None) for thing in things)
                return Known(tuple(things)) if len(things) == len(parts) and is_steady else None
            case ast.BinOp(left, ast.BitOr(), right) if (a := self.known(left)) and (b := self.known(right)):
                is_union = all(isinstance(one.thing, type | type(int | str) | None) for one in (a, b))
                return Known(a.thing | b.thing) if is_union and (a.thing or b.thing) else None
        return None

    def _outside(self, name: str) -> Known | None:
        home = self.source.home
        if name in home.__code__.co_freevars:
            try:
                return Known((home.__closure__ or ())[home.__code__.co_freevars.index(name)].cell_contents)
            except ValueError:
                return None
        name = self.source.mangled(name)
        return next((Known(names[name]) for names in (home.__globals__, self.source.builtins) if name in names), None)

    def is_builtin(self, node: ast.expr, builtin: Any) -> bool:
        return bool((known := self.known(node)) and known.thing is builtin)

    def kind_of(self, node: ast.expr) -> type | None:
        """The class of `self`, where this is `self`."""
        return self.scope[node.id].kind if isinstance(node, ast.Name) and node.id in self.scope else None

    def declare(self, name: str, first: str = "0") -> Variable:
        variable = self.scope[name] = Variable(box := self.kept())
        made = self.out.name()
        self.out.emit(
            lambda: (
                f"{made} = call i64 @heap.new_cell(i64 {first})\nstore i64 {made}, ptr {box}"
                if variable.is_cell
                else f"store i64 {first}, ptr {box}"
            )
        )
        return variable

    @contextmanager
    def inner_scope(self) -> Iterator[None]:
        """The scope of a comprehension or a lambda that is translated in place."""
        self.scope, self.frames = self.scope.new_child(), self.frames + 1
        self.count_frames(0)
        yield
        self.scope, self.frames = self.scope.parents, self.frames - 1

    def held(self, name: str) -> str:
        """A variable's word, which is 0 if it is not set."""
        variable, word = self.scope[name], self.out.name()
        held = self.out.load(variable.box)
        content = f"call i64 @memory.field(i64 {held}, i64 {at.CONTENT})"
        self.out.emit(lambda: f"{word} = {content if variable.is_cell else f'add i64 {held}, 0'}")
        return word

    def load(self, name: str) -> str:
        self.out.unless(self.out.compare("ne", word := self.held(name), 0), "unbound", LIKELY)
        return word

    def store(self, name: str, word: str) -> None:
        if not (variable := self.scope.get(name)):
            self.refuse(f"it changes `{name}`, which outlives the game", at.LASTING)
            return
        held, result = self.out.load(variable.box), self.out.name()
        if variable.is_free:
            self.run(heap.changing, held)
        into_cell = f"{result} = call i64 @memory.set_field(i64 {held}, i64 {at.CONTENT}, i64 {word})"
        self.out.emit(lambda: into_cell if variable.is_cell else f"store i64 {word}, ptr {variable.box}")

    def fill(self, sequence: str, words: Sequence[object], where: int = at.DATA) -> str:
        data = self.call(memory.field, sequence, where)
        for place, word in enumerate(words):
            self.call(memory.set_item, data, place, word)
        return sequence

    def tuple_of(self, words: Sequence[object], like: object = at.A_TUPLE) -> str:
        return self.fill(self.call(lists.new_tuple, like, len(words)), words)

    def whole(self, item: Item) -> str:
        return item if isinstance(item, str) else self.tuple_of([self.whole(part) for part in item])

    def untagged(self, word: str) -> str:
        """A small whole number as a machine number."""
        return self.out.compute(f"ashr i64 {self.run(numbers.small, word)}, 1")
