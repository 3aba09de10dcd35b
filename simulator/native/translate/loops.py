"""Loops and comprehensions.

    for n, (name, count) in enumerate(stock.items()):    counts n, and reads the dict in place

`range`, `enumerate`, `zip`, `reversed` and a dict's views make no object when a loop is all that uses them.
"""

import ast
import itertools
import sys
from collections.abc import Callable
from typing import Any

from steelyard.simulator.native.library.iterators import choices
from steelyard.simulator.native.runtime import dicts, heap, iterating, lists, memory, objects, operators, quick, sets
from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.runtime.operators import put_item
from steelyard.simulator.native.translate.body import STATEMENTS, VALUES, Body, Exits, Item, handles
from steelyard.simulator.native.translate.builder import LIKELY
from steelyard.simulator.native.translate.invoking import Arguments, invoke
from steelyard.simulator.native.translate.sources import codes_in
from steelyard.simulator.native.translate.targets import assign, empty_list

Cursor = Callable[[str], Item]
"""Emits the code that takes the next item, or goes to the given label if there is none."""


_STEPS = {
    quick.begin_sequence: iterating.step_items,
    quick.begin_range: iterating.step_range,
    quick.begin_dict: iterating.step_keys,
}


def is_plain(arguments: list[ast.expr]) -> bool:
    return not any(isinstance(one, ast.Starred) for one in arguments)


def folded_set(body: Body, node: ast.Set) -> frozenset[Any] | None:
    """The frozenset that Python's compiler made of a set of literals. Its order is not that of adding them in turn."""
    if any(isinstance(part, ast.Name | ast.Attribute | ast.Call | ast.Starred) for part in ast.walk(node)):
        return None
    # Compiling the display alone tells whether Python folds it.
    # Equal ones in a file are merged, so the function's own is used.
    alone = [
        one
        for one in compile(
            ast.Expression(ast.Compare(node, [ast.In()], [node], lineno=1, col_offset=0)), "", "eval"
        ).co_consts
        if isinstance(one, frozenset)
    ]
    if not alone:
        return None
    written = sorted(map(repr, alone[0]))
    made = (one for code in codes_in(body.source.home.__code__) for one in code.co_consts if isinstance(one, frozenset))
    return next((one for one in made if sorted(map(repr, one)) == written), None)


def to_read(body: Body, node: ast.expr) -> str:
    """The value of an expression that is only searched or looped over, so that a display can be a constant."""
    if isinstance(node, ast.List) and (known := body.known(ast.Tuple(node.elts))):
        return body.constant(known.thing)
    if isinstance(node, ast.Set) and (folded := folded_set(body, node)):
        return body.constant(folded)
    return body.value(node)


def outermost(body: Body, node: ast.expr) -> str:
    """`to_read`, for what a comprehension loops over first. From Python 3.15 a set is built there, in its own order."""
    return body.value(node) if isinstance(node, ast.Set) and sys.version_info >= (3, 15) else to_read(body, node)


def cursor(body: Body, node: ast.expr) -> Cursor:
    if isinstance(node, ast.Call) and is_plain(node.args):
        callee, given, named = node.func, node.args, {one.arg: one.value for one in node.keywords}
        if body.is_builtin(callee, range) and 1 <= len(given) <= 3 and not named:
            return _counting(body, range_of(body, given))
        if body.is_builtin(callee, enumerate) and given and len(given) + len(named) <= 2 and named.keys() <= {"start"}:
            return _enumerating(body, cursor(body, given[0]), [*given[1:], *named.values(), ast.Constant(0)][0])
        strict = body.known(named.get("strict", ast.Constant(False)))
        if body.is_builtin(callee, zip) and given and named.keys() <= {"strict"} and strict:
            return _zipping(body, [cursor(body, one) for one in given], strict.thing)
        if body.is_builtin(callee, reversed) and len(given) == 1 and not named:
            return _reversing(body, body.run(iterating.reversible, body.value(given[0])))
        if body.is_builtin(callee, map) and len(given) == 2 and not named and (function := body.known(given[0])):
            return _mapping(body, function.thing, cursor(body, given[1]))
        if body.is_builtin(callee, itertools.combinations) and len(given) == 2 and not named:
            return over(body, invoke(body, choices, Arguments([*map(body.value, given), body.constant(1)])))
        is_view = isinstance(callee, ast.Attribute) and callee.attr in ("keys", "values", "items")
        if is_view and isinstance(callee, ast.Attribute) and not (given or named or body.kind_of(callee.value)):
            return _viewing(body, body.value(callee.value), callee.attr)
    return over(body, to_read(body, node))


def range_of(body: Body, bounds: list[ast.expr]) -> str:
    words = [body.untagged(word) for word in [body.value(bound) for bound in bounds]]
    return body.run(lists.new_range, *[*(["0"] if len(words) == 1 else []), *words, "1"][:3])


def over(body: Body, thing: str) -> Cursor:
    out = body.out
    source, place = body.kept(begun := body.run(iterating.begin, thing)), body.kept(0)
    step, stamp = _STEPS.get(body.only_way(iterating.begin)), body.kept(body.call(iterating.stamp_of, begun))

    def take(done: str) -> Item:
        word = body.run(step or iterating.step, now := out.load(source), index := out.load(place), out.load(stamp))
        out.unless(out.compare("ne", word, at.ABSENT), done)
        out.store(place, out.compute(f"add i64 {index}, 1") if step else body.call(iterating.after, now, index))
        return word

    return take


def _counting(body: Body, span: str) -> Cursor:
    out = body.out
    left, number, step = (body.kept(body.call(memory.field, span, part)) for part in (at.LEN, at.START, at.STEP))

    def take(done: str) -> Item:
        out.unless(out.compare("sgt", count := out.load(left), 0), done)
        out.store(left, out.compute(f"sub i64 {count}, 1"))
        out.store(number, out.compute(f"add i64 {(now := out.load(number))}, {out.load(step)}"))
        return body.call(heap.tag, now)

    return take


def _enumerating(body: Body, inner: Cursor, start: ast.expr) -> Cursor:
    number = body.kept(body.call(heap.tag, body.untagged(body.value(start))))

    def take(done: str) -> Item:
        item, now = inner(done), body.out.load(number)
        body.out.store(number, body.run(operators.operate, at.ADD, now, body.constant(1)))
        return [now, item]

    return take


def _mapping(body: Body, function: Any, inner: Cursor) -> Cursor:
    def take(done: str) -> Item:
        word = body.whole(inner(done))
        with body.inner_scope():
            body.declare(".item", word)
            return body.value(ast.Call(ast.Constant(function), [ast.Name(".item", ast.Load())], []))

    return take


def _zipping(body: Body, inners: list[Cursor], is_strict: bool) -> Cursor:
    def take(done: str) -> Item:
        out = body.out
        if not is_strict:
            return [inner(done) for inner in inners]
        first_ended, uneven, taken = out.label(), out.label(), out.label()
        items = [inner(uneven if place else first_ended) for place, inner in enumerate(inners)]
        out.jump(taken)
        out.place(first_ended)
        for inner in inners[1:]:
            inner(ended := out.label())
            out.jump(uneven)
            out.place(ended)
        out.jump(done)
        out.place(uneven)
        body.fail(heap.throw, body.constant(ValueError))
        out.place(taken)
        return items

    return take


def _reversing(body: Body, thing: str) -> Cursor:
    out = body.out
    source, place = body.kept(thing), body.kept(body.call(memory.field, thing, at.LEN))

    def take(done: str) -> Item:
        out.store(place, index := out.compute(f"sub i64 {out.load(place)}, 1"))
        out.unless(out.compare("ne", word := body.run(iterating.step_back, out.load(source), index), at.ABSENT), done)
        return word

    return take


def _viewing(body: Body, thing: str, view: str) -> Cursor:
    """Anything but a dict has its own method called, and gives an iterator."""
    out, is_dict = body.out, body.is_common(thing, at.DICT)
    viewed = out.either(
        is_dict,
        lambda: thing,
        lambda: body.run(heap.library, body.constant("view"), thing, body.constant(view), 0),
        LIKELY,
    )
    is_sure = body.only_way(objects.is_common) is quick.is_the_common_one
    source, place, stamp = body.kept(viewed), body.kept(0), body.kept(body.call(iterating.stamp_of, viewed))

    def take(done: str) -> Item:
        table, index = out.load(source), out.load(place)
        key, value, other, taken = out.box(), out.box(), out.label(), out.label()
        out.unless("true" if is_sure else body.holds(heap.has_layout, table, at.DICT), other, LIKELY)
        out.store(key, word := body.run(iterating.step_keys, table, index, out.load(stamp)))
        out.unless(out.compare("ne", word, at.ABSENT), done)
        out.store(value, body.call(memory.element, body.call(memory.field, table, at.VALUES), index))
        out.store(place, out.compute(f"add i64 {index}, 1"))
        out.jump(taken)
        out.place(other)
        out.unless(out.compare("ne", pair := body.run(iterating.advance, table), at.ABSENT), done)
        for n, box in enumerate((key, value)):
            out.store(box, body.call(memory.element, body.call(memory.field, pair, at.DATA), n))
        out.place(taken)
        return [out.load(key), out.load(value)] if view == "items" else out.load(key if view == "keys" else value)

    return take


def loop(body: Body, items: Cursor, use: Callable[[Item], object]) -> None:
    body.out.place(top := body.out.label())
    item = items(done := body.out.label())
    body.run(heap.tick)
    use(item)
    body.out.jump(top)
    body.out.place(done)


def comprehend(body: Body, clauses: list[ast.comprehension], use: Callable[[], object]) -> None:
    """Emits the loops of a comprehension, with `use` at their heart."""

    def nest(depth: int, items: Cursor) -> None:
        def each(item: Item) -> None:
            assign(body, clauses[depth].target, item)
            skipped = body.out.label()
            for test in clauses[depth].ifs:
                body.require(test, skipped)
            nest(depth + 1, cursor(body, clauses[depth + 1].iter)) if depth + 1 < len(clauses) else use()
            body.out.place(skipped)

        loop(body, items, each)

    items = clauses[0].iter
    first = over(body, outermost(body, items)) if isinstance(items, ast.Set) else cursor(body, items)
    with body.inner_scope():
        targets = [node for clause in clauses for node in ast.walk(clause.target)]
        for name in dict.fromkeys(n.id for n in targets if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)):
            body.declare(name)
        nest(0, first)


def for_each(body: Body, node: ast.expr, use: Callable[[str], object]) -> None:
    """Emits a loop over the items of an expression. A generator expression becomes that loop."""
    # A true generator turns the StopIteration of a `next` into another error.
    if not isinstance(node, ast.GeneratorExp) or any(getattr(one, "id", None) == "next" for one in ast.walk(node)):
        loop(body, cursor(body, node), lambda item: use(body.whole(item)))
        return
    outer = body.scope

    def each() -> None:
        word, inner, body.scope = body.value(node.elt), body.scope, outer
        use(word)
        body.scope = inner

    comprehend(body, node.generators, each)


@handles(VALUES, ast.ListComp)
def _list(body: Body, node: ast.ListComp) -> str:
    made, (*outer, last) = empty_list(body), node.generators
    is_loop_variable = isinstance(node.elt, ast.Name) and node.elt.id in (
        getattr(one, "id", 0) for one in ast.walk(last.target)
    )
    if is_loop_variable and last.ifs and not isinstance(last.ifs[-1], ast.BoolOp):

        def keep() -> None:
            answer = body.answer(last.ifs[-1])
            body.run(lists.push_if, made, body.value(node.elt), answer)

        comprehend(body, [*outer, ast.comprehension(last.target, last.iter, last.ifs[:-1], 0)], keep)
        return made
    comprehend(body, node.generators, lambda: body.run(lists.push, made, body.value(node.elt)))
    return made


@handles(VALUES, ast.SetComp)
def _set(body: Body, node: ast.SetComp) -> str:
    made = body.call(sets.new_set, at.A_SET)
    comprehend(body, node.generators, lambda: body.run(sets.add, made, body.value(node.elt)))
    return made


@handles(VALUES, ast.DictComp)
def _dict(body: Body, node: ast.DictComp) -> str:
    if not node.value:  # From Python 3.15 on
        return body.refuse("it uses `**` in a comprehension")
    made = body.call(dicts.new_dict, at.A_DICT)
    comprehend(body, node.generators, lambda: body.run(put_item, made, body.value(node.key), body.value(node.value)))
    return made


@handles(STATEMENTS, ast.For, ast.While)
def _statement(body: Body, node: ast.For | ast.While) -> None:
    out = body.out
    items = cursor(body, node.iter) if isinstance(node, ast.For) else None
    top, ended, done = out.label(), out.label(), out.label()
    out.place(top)
    if isinstance(node, ast.While):
        body.require(node.test, ended)
    elif items:
        assign(body, node.target, items(ended))
    body.run(heap.tick)
    body.loops.append(Exits(top, done, len(body.finals)))
    body.block(node.body)
    body.loops.pop()
    out.jump(top)
    out.place(ended)
    body.block(node.orelse)
    out.place(done)
