"""The built-in functions that are translated in place, when they are called in their usual ways.

    max(moves, key=lambda move: worth[move])    becomes one loop, with no function made or called
    any(c.cost < 3 for c in hand)               likewise, with no generator

Each gives None for a call that it does not know. That goes to the stand-in in `library/builtins.py`.
"""

import ast
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from steelyard.simulator.native.runtime import (
    comparing,
    heap,
    iterating,
    lists,
    objects,
    operators,
    sets,
    sorting,
)
from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.translate.body import Body, handles
from steelyard.simulator.native.translate.builder import LIKELY
from steelyard.simulator.native.translate.expressions import as_bool
from steelyard.simulator.native.translate.invoking import Arguments, call_anything
from steelyard.simulator.native.translate.loops import for_each, is_plain, loop, over, range_of
from steelyard.simulator.native.translate.targets import empty_list

Given = list[ast.expr]
Named = dict[str | None, ast.expr]
IN_PLACE: dict[Any, Callable[[Body, Given, Named], str | None]] = {}


def _of_one(routine: Any, body: Body, given: Given, named: Named) -> str | None:
    return body.run(routine, body.value(given[0])) if len(given) == 1 and not named else None


IN_PLACE[len], IN_PLACE[abs] = partial(_of_one, operators.length), partial(_of_one, operators.absolute)
IN_PLACE[type], IN_PLACE[iter] = partial(_of_one, heap.type_of), partial(_of_one, iterating.iterator)


def _is_inert(body: Body, *nodes: ast.expr) -> bool:
    """Whether these can be computed ahead of the arguments before them."""
    return all(
        body.known(node) or isinstance(node, ast.Name | ast.Lambda) or ast.unparse(node) == "[]" for node in nodes
    )


@handles(IN_PLACE, bool)
def _bool(body: Body, given: Given, named: Named) -> str | None:
    return as_bool(body, given[0]) if len(given) == 1 and not named else None


@handles(IN_PLACE, range)
def _range(body: Body, given: Given, named: Named) -> str | None:
    return range_of(body, given) if 1 <= len(given) <= 3 and not named else None


@handles(IN_PLACE, isinstance)
def _isinstance(body: Body, given: Given, named: Named) -> str | None:
    if len(given) != 2 or named or not (known := body.known(given[1])):
        return None
    thing, result, rest = body.value(given[0]), body.out.box(at.FALSE), body.out.label()
    for kind in known.thing if isinstance(known.thing, tuple) else [known.thing]:
        if not isinstance(kind, type | type(int | str)):
            body.refuse("it gives isinstance something other than classes")
        body.out.store(result, answer := body.run(objects.is_instance, thing, body.constant(kind)))
        body.out.unless(body.out.compare("eq", answer, at.FALSE), rest)
    body.out.place(rest)
    return body.out.load(result)


def _is_call(body: Body, node: ast.expr, *builtins: Any) -> bool:
    return isinstance(node, ast.Call) and any(body.is_builtin(node.func, builtin) for builtin in builtins)


def _view_of(body: Body, node: ast.expr) -> tuple[ast.expr, str] | None:
    match node:
        case ast.Call(ast.Attribute(base, "values" | "items" | "keys" as name), [], []) if not body.kind_of(base):
            return base, name
    return None


def _listed(body: Body, node: ast.expr) -> str:
    """A new list of an expression's items."""
    if isinstance(node, ast.List | ast.ListComp) or _is_call(body, node, sorted, list):
        return body.value(node)
    if isinstance(node, ast.Tuple):
        return body.value(ast.List(node.elts, ast.Load()))
    if (view := _view_of(body, node)) and view[1] == "values":
        return body.run(iterating.values_of, body.value(view[0]))
    if not (view or isinstance(node, ast.GeneratorExp) or _is_call(body, node, zip, enumerate, map, range, reversed)):
        return body.run(iterating.list_of, body.value(node))
    made = empty_list(body)
    for_each(body, node, lambda word: body.run(lists.push, made, word))
    return made


@handles(IN_PLACE, list)
def _list(body: Body, given: Given, named: Named) -> str | None:
    return None if named or len(given) > 1 else _listed(body, given[0]) if given else empty_list(body)


@handles(IN_PLACE, tuple)
def _tuple(body: Body, given: Given, named: Named) -> str | None:
    made = _list(body, given, named)
    return made and body.call(lists.freeze, made)


@handles(IN_PLACE, set)
def _set(body: Body, given: Given, named: Named) -> str | None:
    if named or len(given) > 1:
        return None
    made = body.call(sets.new_set, at.A_SET)
    if given and isinstance(given[0], ast.GeneratorExp):
        for_each(body, given[0], lambda word: body.run(sets.add, made, word))
    elif given:
        body.run(iterating.update_set, made, body.value(given[0]))
    return made


@handles(IN_PLACE, sum)
def _sum(body: Body, given: Given, named: Named) -> str | None:
    """Whole numbers are added on the way. From the first other item on, the rest are left to the stand-in."""
    known = body.known(given[1] if given[1:] else ast.Constant(0))
    if named or not 1 <= len(given) <= 2 or not known or type(known.thing) is not int:
        return None
    out = body.out
    total, rest = out.box(body.constant(known.thing)), out.box(0)

    def add(word: str) -> None:
        other, added = out.label(), out.label()
        out.unless(out.compare("eq", out.load(rest), 0), other, LIKELY)
        out.unless(out.compare("ne", out.compute(f"and i64 {word}, 3"), 0), other, LIKELY)
        add_plainly(word)
        out.jump(added)
        out.place(other)
        with out.when(out.compare("eq", out.load(rest), 0)):
            out.store(rest, empty_list(body))
        body.run(lists.push, out.load(rest), word)
        out.place(added)

    def add_plainly(word: str) -> None:
        out.store(total, body.run(operators.operate, at.ADD, out.load(total), word))

    # From 3.12, Python's sum of floats makes up for rounding. Before that, all items are added on the way.
    for_each(body, given[0], add if sys.version_info >= (3, 12) else add_plainly)
    with out.when(out.compare("ne", out.load(rest), 0)):
        out.store(total, call_anything(body, body.constant(sum), Arguments([out.load(rest), out.load(total)])))
    return out.load(total)


def _searching(wanted: int, body: Body, given: Given, named: Named) -> str | None:
    """`any` looks for a true item, and `all` for a false one."""
    if named or len(given) != 1:
        return None
    out, result, found = body.out, body.out.box(wanted), body.out.label()
    for_each(body, given[0], lambda word: out.unless(out.compare("ne", body.run(comparing.truth, word), wanted), found))
    out.store(result, at.TRUE + at.FALSE - wanted)
    out.place(found)
    return out.load(result)


IN_PLACE[any], IN_PLACE[all] = partial(_searching, at.TRUE), partial(_searching, at.FALSE)


@handles(IN_PLACE, next)
def _next(body: Body, given: Given, named: Named) -> str | None:
    if named or not 1 <= len(given) <= 2 or not isinstance(given[0], ast.GeneratorExp):
        return None
    early = [] if _is_inert(body, *given[1:]) else [*given[1:], given[0].generators[0].iter]
    if any(isinstance(node, ast.Call | ast.NamedExpr) for one in early for node in ast.walk(one)):
        return None
    out, found = body.out, body.out.label()
    result = out.box(body.value(given[1]) if given[1:] else 0)

    def take(word: str) -> None:
        out.store(result, word)
        out.jump(found)

    for_each(body, given[0], take)
    if not given[1:]:
        body.fail(heap.throw, body.constant(StopIteration))
    out.place(found)
    return out.load(result)


def _keying(body: Body, key: ast.expr | None) -> Callable[[str], str] | None:
    """Emits the key of a word. It is None for a key that might itself be None."""
    if key is None:
        return lambda word: word
    if not isinstance(key, ast.Lambda):
        known = body.known(key)
        if not (known and callable(known.thing)):
            return None
        return lambda word: call_anything(body, body.constant(known.thing), Arguments([word]))
    parameter = ast.unparse(key.args)
    if not parameter.isidentifier() or any(isinstance(node, ast.NamedExpr) for node in ast.walk(key)):
        return None

    def apply(word: str) -> str:
        with body.inner_scope():
            body.declare(parameter, word)
            return body.value(key.body)

    return apply


def _extreme(beats: int, body: Body, given: Given, named: Named) -> str | None:
    may_name = {"key", "default"} if len(given) == 1 else {"key"}
    if not given or named.keys() - may_name or not _is_inert(body, *named.values()):
        return None
    if not (key_of := _keying(body, named.get("key"))):
        return None
    out = body.out
    default, best, top = named.get("default") and body.value(named["default"]), out.box(0), out.box()

    def consider(word: str) -> None:
        key, keep, rest = key_of(word), out.label(), out.label()
        out.unless(out.compare("ne", out.load(best), 0), keep)
        out.branch(out.compare("eq", body.run(comparing.ordered, beats, key, out.load(top)), at.TRUE), keep, rest)
        out.place(keep)
        out.store(best, word)
        out.store(top, key)
        out.place(rest)

    if len(given) == 1:
        for_each(body, given[0], consider)
    for word in [body.value(one) for one in given] if len(given) > 1 else ():
        consider(word)
    with out.when(out.compare("eq", out.load(best), 0)):
        out.store(best, default or body.fail(heap.throw, body.constant(ValueError)))
    return out.load(best)


IN_PLACE[min], IN_PLACE[max] = partial(_extreme, at.LT), partial(_extreme, at.GT)


@handles(IN_PLACE, sorted)
def _sorted(body: Body, given: Given, named: Named) -> str | None:
    backwards = body.known(named.get("reverse", ast.Constant(False)))
    if len(given) != 1 or named.keys() - {"key", "reverse"} or not (backwards and isinstance(backwards.thing, bool)):
        return None
    if not (key_of := _keying(body, named.get("key"))):
        return None
    match given[0]:
        case ast.SetComp(item, clauses) if not named:
            return body.run(iterating.sorted_distinct, body.value(ast.ListComp(item, clauses)))
        case ast.Call(function, [inner], []) if not named and body.is_builtin(function, set) and is_plain([inner]):
            return body.run(
                iterating.sorted_distinct,
                _listed(body, inner) if isinstance(inner, ast.GeneratorExp) else body.value(inner),
            )
    made = keys = _listed(body, given[0])
    if "key" in named:
        keys = empty_list(body)
        loop(body, over(body, made), lambda item: body.run(lists.push, keys, key_of(body.whole(item))))
    return body.run(sorting.sort_either_way, made, keys, int(backwards.thing))
