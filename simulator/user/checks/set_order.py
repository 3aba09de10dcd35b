"""Whether a plain Python game depends on the order of a set.

Python orders a set of words, or of most objects, anew at each start. To see whether that matters without starting
it again, the designer's files are loaded a second time, with sets whose order we choose.
"""

import ast
import dataclasses
import io
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from functools import lru_cache
from pathlib import Path
from types import CodeType
from typing import Any

from steelyard.simulator.contents import contents
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import IllegalMove, Json
from steelyard.simulator.stream import Stream
from steelyard.simulator.tables.rows import Row
from steelyard.simulator.user.checks.probing import LONGEST, Finding, seeds
from steelyard.simulator.user.class_game import ClassGame, read_class
from steelyard.simulator.user.imports import Importer

_MOVES, _MOVES_TO_COMPARE, _ORDERS = 200, 8000, 10
_SURE = 50
"""The chi-square above which the orders' results surely differ: luck gives it once in ten million times."""
_MAKERS = {"set", "frozenset"}
_OPERATORS = ast.BitOr, ast.BitAnd, ast.BitXor, ast.Sub
_METHODS = {"union", "intersection", "difference", "symmetric_difference", "copy"}


@lru_cache(maxsize=256)
def study_set_order(game: ClassGame, rules: Any) -> Finding | None:
    """Tests whether the order of sets matters: None if not, a fault if it changes the win rates, else a warning."""
    if not _makes_sets(game):
        return None
    with suppress(InputError, IllegalMove):  # The run itself tells of a crash, with its game's index.
        twins = [_Twin(game, order) for order in range(2)]
        if all(twins[0].play(dict(rules), seed) == twins[1].play(dict(rules), seed) for seed in seeds(game, _MOVES)):
            return None
        twins += [_Twin(game, order) for order in range(2, _ORDERS)]
        games = seeds(game, _MOVES_TO_COMPARE // _ORDERS, most=300)
        results = [Counter(twin.play(dict(rules), seed)[-1] for seed in games) for twin in twins]
        cause = "The game depends on the order of a set, which Python changes each time that it starts"
        places = "; ".join(list(twins[0].places)[:5]) or "where it makes one"
        advice = f"Do not loop over a set or make a list of it: use sorted(...) or a list. See {places}."
        if _differ(results, len(games)):
            return Finding(f"{cause}, and that changes who wins. {advice}", True)
        return Finding(f"{cause}, so a seed does not give the same games again. {advice}", False)
    return None


def _differ(results: list[Counter[Any]], games: int) -> bool:
    means = {winners: count / len(results) for winners, count in sum(results, Counter()).items()}
    return any(
        sum((result[winners] - mean) ** 2 for result in results) > _SURE * mean * (1 - mean / games)
        for winners, mean in means.items()
        if 2 <= mean <= games - 2
    )


@lru_cache(maxsize=32)
def _makes_sets(game: ClassGame) -> bool:
    files = [module.__file__ for _, module in game.code.modules()[1:] if getattr(module, "__file__", None)]
    texts = [game.code.text.encode(), *(Path(str(file)).read_bytes() for file in files)]
    return any(
        isinstance(node, ast.Set | ast.SetComp)
        or (isinstance(node, ast.Name) and node.id in _MAKERS)
        or (isinstance(node, ast.BinOp) and ".keys()" in ast.unparse(node))
        for text in texts
        for node in ast.walk(ast.parse(text))
    )


class _Twin:
    """The game, reloaded with sets that iterate in a fixed order: sorted, rotated and, for odd `order`, reversed."""

    def __init__(self, game: ClassGame, order: int) -> None:
        self._order, self.places = order, dict[str, None]()
        kinds = {base: self._ordered_kind(base) for base in (set, frozenset)}
        names: Json = {base.__name__: kind for base, kind in kinds.items()}
        names["__ordered__"] = lambda value: kinds[type(value)](value) if type(value) in kinds else value
        importer = Importer(str(Path(game.code.path).parent), _compile_with_ordered_sets, names)
        with redirect_stdout(io.StringIO()):
            kind = getattr(game.code.run(importer, f"order{order}"), game.adapter.kind.__name__)
            self._game = read_class(kind, game.file)

    def _ordered_kind(self, base: Any) -> type:
        def iterate(members: Any) -> Iterator[Any]:
            found = list(base.__iter__(members))
            if len(found) > 1 and not all(map(_has_steady_hash, found)):
                found.sort(key=lambda member: repr(contents(member, 4)))
                cut = self._order // 2 * len(found) * 2 // _ORDERS
                found = (found[cut:] + found[:cut])[:: -1 if self._order % 2 else 1]
                if "__ordered__" in (caller := sys._getframe(1)).f_builtins:  # The designer's code, and no library.
                    self.places[f"{Path(caller.f_code.co_filename).name}, line {caller.f_lineno}"] = None
            return iter(found)

        def pop(members: Any) -> Any:
            if not members:
                raise KeyError("pop from an empty set")
            members.remove(first := next(iter(members)))
            return first

        class Kind(type):
            def __instancecheck__(cls, thing: object) -> bool:
                return isinstance(thing, base)

        return Kind(base.__name__, (base,), {"__iter__": iterate, "pop": pop, "__repr__": _as_text})

    def play(self, rules: Json, seed: int) -> list[Any]:
        """A random game as the engine would play it: its moves and scores, and last of all its winners."""
        game, rng, course = self._game, Stream(seed), list[Any]()
        match = game.deal(game.options(**rules), 0, seed)
        while match.length < LONGEST and (moves := match.moves()):
            match.play(move := rng.choice(moves))
            course.append(move)
        result = match.result()
        return [*course, result["scores"], tuple(result["winners"])]


def _as_text(members: Any) -> str:
    return f"{{{', '.join(map(repr, members))}}}"


def _has_steady_hash(thing: Any) -> bool:
    if dataclasses.is_dataclass(thing) and type(thing).__hash__ is not object.__hash__:
        thing = tuple(getattr(thing, field.name) for field in dataclasses.fields(thing) if field.compare)
    if isinstance(thing, tuple | frozenset):
        return all(map(_has_steady_hash, thing))
    return isinstance(thing, int | float | Row) or hasattr(thing, "__index__")


class _OrderSets(ast.NodeTransformer):
    """Passes all that could make a set through `__ordered__`: `{a, b}` becomes `__ordered__({a, b})`."""

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.match_case):  # A pattern is no expression.
            node.body = [self.visit(statement) for statement in node.body]
            return node
        self.generic_visit(node)
        is_operation = isinstance(node, ast.BinOp) and isinstance(node.op, _OPERATORS)
        is_method = isinstance(node, ast.Call) and getattr(node.func, "attr", None) in _METHODS
        if isinstance(node, ast.expr) and (isinstance(node, ast.Set | ast.SetComp) or is_operation or is_method):
            return ast.copy_location(ast.Call(ast.Name("__ordered__", ast.Load()), [node], []), node)
        return node


def _compile_with_ordered_sets(text: Any, path: str) -> CodeType:
    tree: ast.Module = ast.fix_missing_locations(_OrderSets().visit(ast.parse(text)))
    return compile(tree, path, "exec", dont_inherit=True)
