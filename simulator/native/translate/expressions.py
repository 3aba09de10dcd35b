"""Operators, comparisons, subscripts, attributes, displays and f-strings.

    self.board[pit] + 1    becomes    operate(ADD, operators.get_item(objects.get_slot(self, 2), pit), 1)

Each of those is the runtime's. Operands are computed in Python's order.
"""

import ast
from enum import Enum
from functools import lru_cache
from types import BuiltinFunctionType, FunctionType
from typing import Any

from steelyard.simulator.native.classes import member_of
from steelyard.simulator.native.library.marks import NOTHING
from steelyard.simulator.native.runtime import (
    comparing,
    dicts,
    heap,
    iterating,
    lists,
    objects,
    operators,
    sets,
)
from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.translate.body import TESTS, VALUES, Body, handles
from steelyard.simulator.native.translate.invoking import Arguments, call_in_python, invoke
from steelyard.simulator.native.translate.loops import folded_set, is_plain, to_read
from steelyard.simulator.native.translate.targets import bounds_of, empty_list

_SIGNS = (
    ast.Add,
    ast.Sub,
    ast.Mult,
    ast.Div,
    ast.FloorDiv,
    ast.Mod,
    ast.Pow,
    ast.LShift,
    ast.RShift,
    ast.BitAnd,
    ast.BitOr,
    ast.BitXor,
)
_BINARY: dict[type, int] = {sign: number for number, sign in enumerate(_SIGNS, at.ADD)}
_UNARY = {ast.USub: operators.negative, ast.UAdd: operators.positive, ast.Invert: operators.inverse}
_ORDERS = {ast.Lt: at.LT, ast.LtE: at.LE, ast.Gt: at.GT, ast.GtE: at.GE}


@handles(VALUES, ast.Name)
def _name(body: Body, node: ast.Name) -> str:
    return body.load(node.id) if node.id in body.scope else body.refuse(f"the name `{node.id}` is not defined")


@handles(VALUES, ast.NamedExpr)
def _named(body: Body, node: ast.NamedExpr) -> str:
    body.store(node.target.id, word := body.value(node.value))
    return word


def operate(body: Body, operator: ast.operator, a: str, b: str, in_place: bool = False) -> str:
    if type(operator) not in _BINARY:
        return body.refuse("it uses the operator @")
    return body.run(operators.operate, _BINARY[type(operator)] + operators.IN_PLACE * in_place, a, b)


@handles(VALUES, ast.BinOp)
def _binary(body: Body, node: ast.BinOp) -> str:
    return operate(body, node.op, body.value(node.left), body.value(node.right))


@handles(VALUES, ast.UnaryOp)
def _unary(body: Body, node: ast.UnaryOp) -> str:
    if isinstance(node.op, ast.Not):
        return as_bool(body, node)
    return body.run(_UNARY[type(node.op)], body.value(node.operand))


@handles(TESTS, ast.UnaryOp)
def _not(body: Body, node: ast.UnaryOp, otherwise: str) -> None:
    if not isinstance(node.op, ast.Not):
        body.out.unless(body.is_true(body.value(node)), otherwise)
        return
    body.require(node.operand, holds := body.out.label())
    body.out.jump(otherwise)
    body.out.place(holds)


@handles(VALUES, ast.Compare)
def _comparison(body: Body, node: ast.Compare) -> str:
    if len(node.ops) > 1:
        return as_bool(body, node)
    [relation], [right], a = node.ops, node.comparators, body.value(node.left)
    b = to_read(body, right) if isinstance(relation, ast.In | ast.NotIn) else body.value(right)
    return body.boolean(relates(body, relation, a, b, node.left, right))


def as_bool(body: Body, node: ast.expr) -> str:
    result, rest = body.out.box(at.FALSE), body.out.label()
    body.require(node, rest)
    body.out.store(result, at.TRUE)
    body.out.place(rest)
    return body.out.load(result)


@handles(VALUES, ast.BoolOp)
def _and_or(body: Body, node: ast.BoolOp) -> str:
    out, result, rest = body.out, body.out.box(), body.out.label()
    for part in node.values[:-1]:
        out.store(result, word := body.value(part))
        more = out.label()
        out.branch(body.is_true(word), *((more, rest) if isinstance(node.op, ast.And) else (rest, more)))
        out.place(more)
    out.store(result, body.value(node.values[-1]))
    out.place(rest)
    return out.load(result)


@handles(TESTS, ast.BoolOp)
def _all_any(body: Body, node: ast.BoolOp, otherwise: str) -> None:
    holds = body.out.label()
    for part in node.values[:-1]:
        if isinstance(node.op, ast.And):
            body.require(part, otherwise)
        else:
            body.require(part, more := body.out.label())
            body.out.jump(holds)
            body.out.place(more)
    body.require(node.values[-1], otherwise)
    body.out.place(holds)


@handles(VALUES, ast.IfExp)
def _conditional(body: Body, node: ast.IfExp) -> str:
    out, result, other, rest = body.out, body.out.box(), body.out.label(), body.out.label()
    body.require(node.test, other)
    out.store(result, body.value(node.body))
    out.jump(rest)
    out.place(other)
    out.store(result, body.value(node.orelse))
    out.place(rest)
    return out.load(result)


@handles(TESTS, ast.Compare)
def _compare(body: Body, node: ast.Compare, otherwise: str) -> None:
    left, a = node.left, body.value(node.left)
    for relation, right in zip(node.ops, node.comparators, strict=True):
        is_search = isinstance(relation, ast.In | ast.NotIn) and right is node.comparators[-1]
        b = to_read(body, right) if is_search else body.value(right)
        body.out.unless(relates(body, relation, a, b, left, right), otherwise)
        left, a = right, b


def relates(body: Body, relation: ast.cmpop, a: str, b: str, *sides: ast.expr) -> str:
    things, wanted = [known.thing for side in sides if (known := body.known(side))], at.TRUE
    if isinstance(relation, ast.Is | ast.IsNot):
        unique = bool | Enum | type | FunctionType | BuiltinFunctionType | None
        if any(isinstance(one, unique) or one is NOTHING for one in things) or not body.source.is_designers:
            return body.out.compare("eq" if isinstance(relation, ast.Is) else "ne", a, b)
        answer = body.run(comparing.identical, a, b)
    elif isinstance(relation, ast.In | ast.NotIn):
        answer = body.run(operators.contains, b, a)
    elif type(relation) in _ORDERS:
        answer = body.run(comparing.ordered, _ORDERS[type(relation)], a, b)
    elif isinstance(relation, ast.NotEq):
        answer = body.run(comparing.unequal, a, b)
    else:
        is_text = (known := body.known(sides[-1])) and type(known.thing) is str
        answer = body.run(comparing.equal_text if is_text else comparing.equal, a, b)
    return body.out.compare("ne" if isinstance(relation, ast.IsNot | ast.NotIn) else "eq", answer, wanted)


def get_attribute(body: Body, node: ast.Attribute, thing: str) -> str:
    name, kind = body.source.mangled(node.attr), body.kind_of(node.value)
    if kind and (member := member_of(kind, name)).slot:
        return body.run(objects.get_slot, thing, member.slot, body.row(name))
    if kind and member.how == at.PROPERTY:
        return invoke(body, member.what, Arguments([thing]), kind)
    return body.run(objects.get_attribute, thing, body.row(name))


@handles(VALUES, ast.Subscript)
def _subscript(body: Body, node: ast.Subscript) -> str:
    thing = body.value(node.value)
    if isinstance(node.slice, ast.Slice):
        return body.run(operators.get_slice, thing, *bounds_of(body, node.slice))
    return body.run(operators.get_item, thing, body.value(node.slice))


@handles(VALUES, ast.List, ast.Tuple)
def _sequence(body: Body, node: ast.List | ast.Tuple) -> str:
    if not is_plain(node.elts):
        made = spread(body, node.elts)
        return made if isinstance(node, ast.List) else body.call(lists.freeze, made)
    words = [body.value(part) for part in node.elts]
    if isinstance(node, ast.Tuple):
        return body.tuple_of(words)
    return body.fill(body.call(lists.new_list, len(words), len(words)), words) if words else empty_list(body)


def spread(body: Body, parts: list[ast.expr]) -> str:
    """A list of some expressions, of which any may have a star."""
    made = empty_list(body)
    for part in parts:
        if isinstance(part, ast.Starred):
            body.run(iterating.extend, made, body.value(part.value))
        else:
            body.run(lists.push, made, body.value(part))
    return made


@handles(VALUES, ast.Set)
def _set(body: Body, node: ast.Set) -> str:
    made = body.call(sets.new_set, at.A_SET)
    if len(node.elts) > 2 and (folded := folded_set(body, node)):
        return body.run(iterating.update_set, made, body.constant(folded))
    for part in node.elts:
        if isinstance(part, ast.Starred):
            body.run(iterating.update_set, made, body.value(part.value))
        else:
            body.run(sets.add, made, body.value(part))
    return made


@handles(VALUES, ast.Dict)
def _dict(body: Body, node: ast.Dict) -> str:
    keys = [known.thing for key in node.keys if key and (known := body.known(key))]
    if all(isinstance(key, str | int | Enum) for key in keys) and len(set(keys)) == len(node.keys) > 0:
        words = [body.value(value) for value in node.values]
        return body.fill(body.run(dicts.with_keys_of, body.constant(dict.fromkeys(keys)), at.A_DICT), words, at.VALUES)
    pairs = list(zip(node.keys, node.values, strict=True))
    is_copy = pairs and not pairs[0][0]
    made = body.run(dicts.spread, body.value(pairs.pop(0)[1])) if is_copy else body.call(dicts.new_dict, at.A_DICT)
    for key, value in pairs:
        if key:
            body.run(operators.put_item, made, body.value(key), body.value(value))
        else:
            body.run(heap.library, body.constant("merge"), made, body.value(value), at.FALSE)
    return made


@lru_cache(maxsize=4096)
def _formatter(template: str) -> Any:
    return template.format


def _format(body: Body, template: str, words: list[str]) -> str:
    return call_in_python(body, _formatter(template), Arguments(words), at.CACHED)


@handles(VALUES, ast.JoinedStr)
def _text(body: Body, node: ast.JoinedStr) -> str:
    template, words = "", list[str]()
    for place, part in enumerate(node.values):
        if not isinstance(part, ast.FormattedValue):
            template += ast.literal_eval(part).replace("{", "{{").replace("}", "}}")
            continue
        word, field = body.value(part.value), "" if part.conversion < 0 else f"!{chr(part.conversion)}"
        given = (
            [word, body.value(part.format_spec)]
            if part.format_spec
            else [word if field else body.run(objects.shown, word)]
        )
        field = "{" + field + ":{}" * bool(part.format_spec) + "}"
        # A later call might change this value, so then it is written now.
        if any(isinstance(later, ast.Call) for other in node.values[place + 1 :] for later in ast.walk(other)):
            field, given = "{}", [_format(body, field, given)]
        template, words = template + field, words + given
    return _format(body, template, words)
