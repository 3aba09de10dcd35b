"""Calls, by what is known of the callee.

Card("Hut", 2)       a known class: makes a blank object, and calls its `__init__`
self.draw(5)         a method of a known class: a direct call
hand.append(card)    a common method: appends in place if `hand` is a list
player.draw(5)       any other method: looked up in the row of "draw"
"""

import ast
import inspect
import typing
from types import FunctionType, MethodType
from typing import Any

from steelyard.simulator.native.classes import from_super, member_of, way_to_call
from steelyard.simulator.native.runtime import calls, chance, dicts, heap, iterating, lists, objects, sets
from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.shapes import shape_of
from steelyard.simulator.native.translate.body import VALUES, Body, Known, handles
from steelyard.simulator.native.translate.builtins import IN_PLACE
from steelyard.simulator.native.translate.expressions import get_attribute, spread
from steelyard.simulator.native.translate.invoking import Arguments, call_anything, call_in_python, invoke, keywords_of
from steelyard.simulator.native.translate.loops import for_each, is_plain
from steelyard.simulator.native.translate.words import is_runtime

_COMMON: dict[tuple[str, int], tuple[int, Any]] = {
    ("append", 1): (at.LIST, lists.append),
    ("pop", 0): (at.LIST, lists.pop_last),
    ("pop", 1): (at.LIST, lists.pop_at),
    ("count", 1): (at.LIST, lists.count_of),
    ("extend", 1): (at.LIST, iterating.extend),
    ("add", 1): (at.SET, sets.add_to_set),
    ("get", 1): (at.DICT, dicts.get),
    ("get", 2): (at.DICT, dicts.get),
    ("random", 0): (at.STREAM, chance.random),
    ("_randbelow", 1): (at.STREAM, chance.below_n),
    ("randrange", 1): (at.STREAM, chance.randrange),
    ("randint", 2): (at.STREAM, chance.randint),
    ("choice", 1): (at.STREAM, chance.choice),
    ("shuffle", 1): (at.STREAM, chance.shuffle),
}
"""By name and number of arguments: the layout that most likely has this method, and the routine that is it."""


@handles(VALUES, ast.Call)
def _call(body: Body, node: ast.Call) -> str:
    known, named = body.known(node.func), {one.arg: one.value for one in node.keywords}
    if isinstance(node.func, ast.Attribute) and (found := _from_super(body, node.func)):
        return _gathered(body, node, found)
    if None in named or not is_plain(node.args):
        return _gathered(body, node, body.value(node.func))
    if known:
        in_place = next((way for builtin, way in IN_PLACE.items() if builtin is known.thing), None)
        return (in_place and in_place(body, node.args, named)) or _call_known(body, known.thing, node)
    if isinstance(node.func, ast.Attribute):
        return _call_method(body, node.func, node)
    return call_anything(body, body.value(node.func), _arguments(body, node))


def _arguments(body: Body, node: ast.Call) -> Arguments:
    positional = [body.value(one) for one in node.args]
    return Arguments(positional, {str(one.arg): body.value(one.value) for one in node.keywords})


def _gathered(body: Body, node: ast.Call, callee: str) -> str:
    """A call that may have stars."""
    if is_plain(node.args) and all(one.arg for one in node.keywords):
        return call_anything(body, callee, _arguments(body, node))
    positional = spread(body, node.args)
    named = body.call(dicts.new_dict, at.A_DICT) if node.keywords else at.NONE
    for one in node.keywords:
        given = keywords_of(body, {one.arg: body.value(one.value)}) if one.arg else body.value(one.value)
        body.run(heap.library, body.constant("merge"), named, given, at.TRUE)
    return body.run(calls.call, callee, positional, named)


@handles(VALUES, ast.Attribute)
def _attribute(body: Body, node: ast.Attribute) -> str:
    return _from_super(body, node) or get_attribute(body, node, body.value(node.value))


def _from_super(body: Body, callee: ast.Attribute) -> str | None:
    """What `super().name` is, or None if this is another attribute."""
    if not (isinstance(inner := callee.value, ast.Call) and body.is_builtin(inner.func, super)):
        return None
    if body.source.is_nested or not body.source.positional or len(inner.args) not in (0, 2):
        return body.refuse("it uses super() outside a method")
    below, first = inner.args or (ast.Name("__class__"), ast.Name(body.source.positional[0]))
    thing, kind, owner = body.value(first), body.kind_of(first), body.known(below)
    if kind and owner and (member := member_of(kind, callee.attr, owner.thing)).how == at.BOUND:
        return body.call(objects.bind, body.pooled(body.world.function(member.what, kind)), thing)
    return invoke(body, from_super, Arguments([thing, body.value(below), body.constant(callee.attr)]))


def _call_known(body: Body, callee: Any, node: ast.Call) -> str:
    if callee is typing.cast:
        return body.value(node.args[1])
    if is_runtime(callee):
        return _call_runtime(body, callee, node)
    first = node.args[0] if node.args else ast.Constant(None)
    if callee is object.__setattr__ and len(node.args) == 3 and (kind := body.kind_of(first)):
        name = body.known(node.args[1]) or Known(None)
        if isinstance(name.thing, str) and (slot := member_of(kind, name.thing).slot):
            return body.run(objects.put_slot, body.value(first), slot, body.value(node.args[2]))
    arguments, way = _arguments(body, node), way_to_call(callee)
    if (
        isinstance(callee, MethodType)
        and isinstance(callee.__self__, type)
        and isinstance(way_to_call(callee.__func__), FunctionType)
    ):
        return invoke(body, way_to_call(callee.__func__), arguments.after(body.constant(callee.__self__)))
    if isinstance(way, FunctionType):
        return invoke(body, way, arguments, body.kind_of(first) if way is callee else None)
    if way in (at.PURE, at.CACHED):
        return call_in_python(body, callee, arguments, way)
    if way == at.NEW and (start := member_of(callee, "__init__")).how == at.BOUND:
        body.count_frames(1)
        made = body.call(objects.blank, body.pooled(body.world.head(callee)), shape_of(callee).size)
        with body.out.when(body.out.compare("ne", invoke(body, start.what, arguments.after(made), callee), at.NONE)):
            body.refuse("its __init__ returns something")
        return made
    return call_anything(body, body.constant(callee), arguments)


def _call_runtime(body: Body, routine: FunctionType, node: ast.Call) -> str:
    """The library calls the runtime as it would any function. Annotations say which words are bare numbers."""
    words, kinds = list[object](), routine.__annotations__
    for name, given in zip(inspect.signature(routine).parameters, node.args, strict=True):
        word = body.value(given)
        if kinds[name] is bool:
            word = body.out.compute(f"zext i1 {body.is_true(word)} to i64")
        words.append(body.untagged(word) if kinds[name] is int else word)
    result = body.attempt(routine, *words)
    if kinds["return"] is bool:
        return body.boolean(body.out.compare("ne", result, 0))
    return body.call(heap.tag, result) if kinds["return"] is int else body.checked(result)


def _call_method(body: Body, callee: ast.Attribute, node: ast.Call) -> str:
    out, thing, name = body.out, body.value(callee.value), body.source.mangled(callee.attr)
    if kind := body.kind_of(callee.value):
        if (member := member_of(kind, name)).how == at.BOUND and not member.slot:
            return invoke(body, member.what, _arguments(body, node).after(thing), kind)
        return call_anything(body, get_attribute(body, callee, thing), _arguments(body, node))
    if name == "extend" and len(node.args) == 1 and isinstance(node.args[0], ast.GeneratorExp) and not node.keywords:

        def extend() -> int:
            for_each(body, node.args[0], lambda word: body.run(lists.append, thing, word))
            return at.NONE

        return out.either(body.is_common(thing, at.LIST), extend, lambda: _any_method(body, thing, name, node))
    return _any_method(body, thing, name, node)


def _any_method(body: Body, thing: str, name: str, node: ast.Call) -> str:
    """As in Python, the method is found before the arguments are computed."""
    out, row = body.out, body.row(name)
    if node.keywords or len(node.args) >= at.REGISTERS:
        return call_anything(body, body.run(objects.get_attribute, thing, row), _arguments(body, node))
    layout, routine = _COMMON.get((name, len(node.args)), (0, None))
    if not hasattr(list, name) and way_to_call(vars(str).get(name)) == at.PURE:
        layout = at.STR
    is_common = body.is_common(thing, layout) if layout else "false"
    method = out.either(is_common, lambda: 0, lambda: body.run(calls.direct_method, thing, row, len(node.args) + 1))
    is_bound = out.compare("eq", method, at.NONE)
    callee = out.either(is_bound, lambda: body.run(objects.get_attribute, thing, row), lambda: method)
    arguments = _arguments(body, node)

    def common() -> str:
        words = [thing, *arguments.positional]
        if routine:
            return body.attempt(routine, *words, *[at.NONE] * (routine.__code__.co_argcount - len(words)))
        return call_in_python(body, vars(str)[name], Arguments(words), at.PURE)

    def other() -> str:
        return out.either(
            is_bound,
            lambda: body.call(calls.call_few, callee, *arguments.padded),
            lambda: body.call(heap.run, callee, *arguments.after(thing).padded),
        )

    return body.checked(out.either(is_common, common, other) if layout else other())
