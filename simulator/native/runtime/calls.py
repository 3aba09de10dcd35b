"""Calls whose callee is not known beforehand.

    call(f, (1,), {"depth": 2})    puts each argument in its parameter's place, and runs f

Most calls need none of this: `takes` tells that the arguments can be passed as they are.
"""

from steelyard.simulator.native.runtime import dicts, lists
from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.runtime.copying import deep_copy
from steelyard.simulator.native.runtime.foreign import call_pure
from steelyard.simulator.native.runtime.heap import (
    ascend,
    ask,
    bail,
    descend,
    has_layout,
    layout_of,
    method_of,
    new,
    run,
    tag,
)
from steelyard.simulator.native.runtime.layout import DATA, LEN, NONE, Value
from steelyard.simulator.native.runtime.memory import field, head, inline, item, likely, must, set_field, set_item
from steelyard.simulator.native.runtime.objects import blank_of, special


@inline
def new_function(code: int, arity: int, defaults: Value, cells: int) -> Value:
    made = new(at.A_FUNCTION, at.CELLS + cells)
    set_field(made, at.CODE, code)
    set_field(made, at.ARITY, arity)
    set_field(made, at.DEFAULTS, defaults)
    return made


@inline
def takes(callee: Value, count: int) -> bool:
    return callee and has_layout(callee, at.FUNCTION) and field(callee, at.ARITY) >> count & 1


@inline
def direct_method(thing: Value, row: int, count: int) -> Value:
    """The method, if it takes so many arguments as they are. Otherwise None."""
    method = method_of(thing, row)
    return method if takes(method, count) else NONE


@inline
def or_default(given: Value, function: Value, place: int) -> Value:
    return given if given else item(field(field(function, at.DEFAULTS), DATA), place)


def call_few(callee: Value, a: Value, b: Value, c: Value, d: Value, e: Value) -> Value:
    """Calls anything with up to five arguments. The rest are 0."""
    count = (a != 0) + (b != 0) + (c != 0) + (d != 0) + (e != 0)
    if takes(callee, count):
        return run(callee, a, b, c, d, e)
    if has_layout(callee, at.METHOD) and takes(field(callee, at.CALLEE), count + 1):
        return run(field(callee, at.CALLEE), field(callee, at.RECEIVER), a, b, c, d)
    if has_layout(callee, at.HOST) and takes(field(callee, at.CALLS), count):
        return run(field(callee, at.CALLS), a, b, c, d, e)
    arguments = lists.new_tuple(at.A_TUPLE, 5)
    set_field(arguments, LEN, count)
    for n in range(5):
        set_item(field(arguments, DATA), n, a if n == 0 else b if n == 1 else c if n == 2 else d if n == 3 else e)
    return call(callee, arguments, NONE)


@inline
def own_copy(result: Value) -> Value:
    """The result of a PURE call, for the caller to change as it likes."""
    return result if likely(result & 3 or head(result) & at.SHARED) else deep_copy(result, NONE)


def call(callee: Value, arguments: Value, keywords: Value) -> Value:
    """`arguments` is a list or a tuple, and `keywords` is a dict or None."""
    layout = layout_of(callee)
    if layout == at.FUNCTION:
        return _bind_and_run(callee, arguments, keywords)
    if layout == at.METHOD:
        return _call_on(field(callee, at.CALLEE), field(callee, at.RECEIVER), arguments, keywords)
    if layout != at.HOST:
        method = must(special(callee, "__call__"))
        return bail("it calls what is no function") if method == NONE else _call_on(method, callee, arguments, keywords)
    way = must(field(callee, at.CALLS) or ask(at.FIND_CALLS, callee, 0))
    if way == at.PURE:
        return own_copy(must(call_pure(callee, arguments, keywords)))
    if way == at.CACHED:
        return call_pure(callee, arguments, keywords)
    if way != at.NEW:
        return call(way, arguments, keywords)
    made = must(blank_of(callee))
    given = must(_call_on(must(special(made, "__init__")), made, arguments, keywords))
    return made if given == NONE else bail("its __init__ returns something")


def _call_on(callee: Value, receiver: Value, arguments: Value, keywords: Value) -> Value:
    longer = must(lists.new_sequence(at.A_TUPLE, field(arguments, LEN) + 1))
    set_item(field(longer, DATA), 0, receiver)
    lists.copy_items(field(longer, DATA) + 8, field(arguments, DATA), field(arguments, LEN))
    return ascend(1, descend(1) and call(callee, longer, keywords))


def _bind_and_run(function: Value, arguments: Value, keywords: Value) -> Value:
    """The parameters lie in this order: the named ones, then `*rest` if STARS has bit 1, then `**rest` if bit 2."""
    code = field(function, at.CODE)
    names, positional, stars = field(code, at.NAMES), field(code, at.POSITIONAL), field(code, at.STARS)
    named, given = field(names, LEN), field(arguments, LEN)
    total = named + (stars & 1) + (stars >> 1)
    if given == total and total == positional and total > at.REGISTERS and keywords == NONE:
        return run(function, field(arguments, DATA), 0, 0, 0, 0)
    bound = field(must(lists.new_sequence(at.A_TUPLE, total + at.REGISTERS)), DATA)
    for n in range(total + at.REGISTERS):
        set_item(bound, n, item(field(arguments, DATA), n) if n < given and n < positional else 0)
    if stars & 1:
        set_item(bound, named, lists.freeze(must(lists.slice_of(arguments, tag(positional), NONE, NONE))))
    elif given > positional:
        return bail("it calls a function with too many arguments")
    if stars & 2:
        set_item(bound, total - 1, dicts.new_dict(at.A_DICT))
    for n in range(0 if keywords == NONE else field(keywords, LEN)):
        name, value = item(field(keywords, DATA), n), item(field(keywords, at.VALUES), n)
        place = field(code, at.ONLY_POSITIONAL)
        while place < named and item(field(names, DATA), place) != name:
            place += 1
        if place < named and not item(bound, place):
            set_item(bound, place, value)
        elif place >= named and stars & 2 and has_layout(name, at.STR):
            must(dicts.put(item(bound, total - 1), name, value))
        else:
            return bail("it calls a function with an argument that it does not take")
    if total > at.REGISTERS:
        return run(function, bound, 0, 0, 0, 0)
    return run(function, item(bound, 0), item(bound, 1), item(bound, 2), item(bound, 3), item(bound, 4))
