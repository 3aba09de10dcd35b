"""Finding the syntax tree of a live function, and the names that it binds.

    source_of(Kalah.play, Kalah).node    is the `def play(self, pit): ...` of kalah.py

The file's text is compiled again and compared with the function, so that an edit since it was loaded is noticed.
"""

import __future__

import ast
import linecache
import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from types import CodeType, FunctionType
from typing import Any, cast

from steelyard.simulator.native.runtime.layout import REGISTERS
from steelyard.simulator.origins import is_designers

Definition = ast.FunctionDef | ast.Lambda
COMPREHENSIONS = ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp
_AWAIT, _FUTURE = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, __future__.annotations.compiler_flag


@dataclass(frozen=True, eq=False)
class Source:
    node: Definition
    home: FunctionType
    """The function itself, or the outermost that it is written in. Its globals and closure are constants."""
    free: tuple[str, ...] = ()
    """The variables of enclosing functions that it uses, in the order of its cells."""
    receiver: type | None = None
    """The class of its first argument, if this translation is for that class alone."""
    is_nested: bool = False
    _nested: dict[object, "Source"] = field(default_factory=dict)

    @cached_property
    def positional(self) -> list[str]:
        return [one.arg for one in (*self.node.args.posonlyargs, *self.node.args.args)]

    @cached_property
    def named(self) -> list[str]:
        return self.positional + [one.arg for one in self.node.args.kwonlyargs]

    @cached_property
    def parameters(self) -> list[str]:
        return self.named + [one.arg for one in (self.node.args.vararg, self.node.args.kwarg) if one]

    @cached_property
    def defaults(self) -> list[ast.expr | None]:
        given = self.node.args
        return [*[None] * (len(self.positional) - len(given.defaults)), *given.defaults, *given.kw_defaults]

    @property
    def stars(self) -> int:
        return bool(self.node.args.vararg) + 2 * bool(self.node.args.kwarg)

    @property
    def arity(self) -> int:
        """A bit for each number of arguments that can be passed as they are."""
        if self.stars or len(self.named) > REGISTERS:
            return 0
        return sum(1 << count for count in range(len(self.positional) + 1) if all(self.defaults[count:]))

    @cached_property
    def statements(self) -> list[ast.stmt]:
        body = self.node.body
        return body if isinstance(body, list) else [ast.copy_location(ast.Return(body), body)]

    @cached_property
    def own_nodes(self) -> list[ast.AST]:
        return [node for statement in self.statements for node in _in_scope(statement)]

    @cached_property
    def is_generator(self) -> bool:
        return any(isinstance(node, ast.Yield | ast.YieldFrom) for node in self.own_nodes)

    def declared(self, how: type[ast.Global | ast.Nonlocal]) -> set[str]:
        return {name for node in self.own_nodes if isinstance(node, how) for name in node.names}

    @cached_property
    def assigned(self) -> list[str]:
        names = [name for node in self.own_nodes if (name := _bound_by(node))]
        return [
            name for name in dict.fromkeys(names) if name not in self.declared(ast.Global) | self.declared(ast.Nonlocal)
        ]

    @cached_property
    def is_designers(self) -> bool:
        return is_designers(self.home.__code__.co_filename)

    @property
    def builtins(self) -> Any:
        return cast(Any, self.home).__builtins__

    @cached_property
    def size(self) -> int:
        return sum(isinstance(node, ast.expr | ast.stmt) for one in self.statements for node in ast.walk(one))

    def nested(self, written: ast.AST, node: Definition, free: tuple[str, ...]) -> "Source":
        """A function within this one. It is the same each time that this one is translated."""
        return self._nested.setdefault((written, free), Source(node, self.home, free, is_nested=True))

    def mangled(self, name: str) -> str:
        """An attribute's true name: within the class Game, `__deck` is `_Game__deck`."""
        outer = self.home.__code__.co_qualname.split(".")
        classes = [part for part, then in zip(outer, outer[1:], strict=False) if "<locals>" not in (part, then)]  # noqa: RUF007
        is_private = classes and name.startswith("__") and not name.endswith("__")
        return f"_{classes[-1].lstrip('_')}{name}" if is_private else name


def _in_scope(node: ast.AST) -> Iterator[ast.AST]:
    """A node and those below it, but not the bodies of functions, nor the loop variables of comprehensions."""
    yield node
    if isinstance(node, Definition):
        children: list[Any] = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
    else:
        children = [node.iter, *node.ifs] if isinstance(node, ast.comprehension) else list(ast.iter_child_nodes(node))
    for child in children:
        yield from _in_scope(child)


def _bound_by(node: ast.AST) -> str | None:
    match node:
        case ast.Name(name, ast.Store() | ast.Del()):
            return name
        case ast.alias():
            return node.asname or node.name.partition(".")[0]
        case ast.FunctionDef() | ast.ClassDef() | ast.ExceptHandler() | ast.MatchAs() | ast.MatchStar():
            return node.name
        case ast.MatchMapping():
            return node.rest
    return None


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from codes_in(inner)


@lru_cache(maxsize=128)
def _read(path: str, text: str) -> tuple[dict[tuple[int, str], list[Definition]], set[CodeType] | None]:
    """A file's functions by first line and name, and for a designer's file all their code."""
    found = defaultdict[tuple[int, str], list[Definition]](list)
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(text)
        codes = set(codes_in(compile(tree, path, "exec", _AWAIT, dont_inherit=True))) if is_designers(path) else None
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            found[min([node.lineno, *(one.lineno for one in node.decorator_list)]), node.name].append(node)
        elif isinstance(node, ast.Lambda):
            found[node.lineno, "<lambda>"].append(node)
    return found, codes


@lru_cache(maxsize=128)
def _as_a_cell(text: str, flags: int) -> set[CodeType]:
    """The code of a text as a notebook compiles it: a statement at a time, with the `__future__` of earlier cells."""
    with warnings.catch_warnings(action="ignore"):
        statements = [ast.Module([statement], []) for statement in ast.parse(text).body]
        return {code for one in statements for code in codes_in(compile(one, "", "exec", flags | _AWAIT, True))}


def source_of(function: FunctionType, receiver: type | None = None) -> Source | None:
    code = function.__code__
    linecache.checkcache(code.co_filename)
    try:
        found, codes = _read(code.co_filename, text := "".join(linecache.getlines(code.co_filename)))
    except SyntaxError:
        return None
    nodes = found.get((code.co_firstlineno, code.co_name), [])
    if len(nodes) > 1:
        nodes = sorted((node for node in nodes if _spans(node, code)), key=lambda node: node.col_offset)
    if not nodes or (codes is not None and code not in codes and code not in _as_a_cell(text, code.co_flags & _FUTURE)):
        return None
    source = Source(nodes[-1], function)
    is_steady = source.positional and source.positional[0] not in source.assigned
    is_steady = is_steady and not any(isinstance(node, ast.Nonlocal) for node in ast.walk(source.node))
    return Source(source.node, function, receiver=receiver) if receiver and is_steady else source


def _spans(node: Any, code: CodeType) -> bool:
    """Whether a lambda's body holds all of the code. That tells it from others on its line."""
    start, end = (node.body.lineno, node.body.col_offset), (node.body.end_lineno, node.body.end_col_offset)
    places = [((line, left), (last, right)) for line, last, left, right in code.co_positions() if right]
    return bool(places) and all(start <= first and last <= end for first, last in places)


def owner_of(function: FunctionType) -> type | None:
    """The class that a function is a method of, if it is plainly one."""
    outer, _, name = function.__qualname__.partition(".")
    kind = function.__globals__.get(outer)
    return kind if isinstance(kind, type) and vars(kind).get(name) is function else None
