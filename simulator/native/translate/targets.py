"""Storing into a target.

(row, column), *rest = cells    unpacks `cells`, unpacks its first item, and stores three variables
"""

import ast

from steelyard.simulator.native.classes import member_of
from steelyard.simulator.native.runtime import heap, iterating, lists, memory, objects, operators
from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.translate.body import Body, Item


def assign(body: Body, target: ast.expr, item: Item) -> None:
    match target:
        case ast.Name(name):
            body.store(name, body.whole(item))
        case ast.Attribute(base):
            put_attribute(body, target, body.value(base), body.whole(item))
        case ast.Subscript(base, ast.Slice() as bounds):
            thing = body.value(base)
            body.run(
                heap.library,
                body.constant("put_slice"),
                thing,
                body.tuple_of(bounds_of(body, bounds)),
                body.whole(item),
            )
        case ast.Subscript(base, index):
            body.run(operators.put_item, body.value(base), body.value(index), body.whole(item))
        case ast.Tuple(parts) | ast.List(parts):
            star = [place for place, part in enumerate(parts) if isinstance(part, ast.Starred)]
            if star:
                data = body.run(iterating.unpack_starred, body.whole(item), star[0], len(parts) - star[0] - 1)
                item = [body.call(memory.element, data, place) for place in range(len(parts))]
            elif isinstance(item, str) or len(item) != len(parts):
                item = list(unpacked(body, body.whole(item), len(parts)))
            for part, one in zip(parts, item, strict=True):
                assign(body, part.value if isinstance(part, ast.Starred) else part, one)


def unpacked(body: Body, word: str, count: int) -> list[str]:
    data = body.run(iterating.unpack, word, count)
    return [body.call(memory.element, data, place) for place in range(count)]


def bounds_of(body: Body, bounds: ast.Slice) -> list[str]:
    return [body.value(part) if part else str(at.NONE) for part in (bounds.lower, bounds.upper, bounds.step)]


def put_attribute(body: Body, target: ast.Attribute, thing: str, word: str) -> None:
    name, kind = body.source.mangled(target.attr), body.kind_of(target.value)
    if kind and (member := member_of(kind, name)).slot and member.setter is None:
        body.run(objects.put_slot, thing, member.slot, word)
    else:
        body.run(objects.put_attribute, thing, body.row(name), word)


def empty_list(body: Body) -> str:
    return body.call(lists.new_list, 0, 12)
