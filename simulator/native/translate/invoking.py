"""Calling a function whose arguments have been computed.

self.pits(me)    `pits` is small, so a private copy of it is compiled along, and LLVM may inline it
key(move)        `key` could be anything: a function that takes one argument is run, and all else goes to `calls`
"""

from collections.abc import Mapping
from types import FunctionType, MappingProxyType
from typing import Any, NamedTuple

from steelyard.simulator.native.runtime import calls, dicts, foreign, heap, memory
from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.shapes import shape_of
from steelyard.simulator.native.translate.body import Body
from steelyard.simulator.native.translate.builder import LIKELY
from steelyard.simulator.native.translate.sources import Source, owner_of

_SMALL, _DEEPEST, _MOST_COPIES = 90, 5, 16
"""Limits on private copies: in nodes of syntax, in frames, and in a unit. Each one is compiled anew."""


class Arguments(NamedTuple):
    positional: list[str]
    named: Mapping[str, str] = MappingProxyType({})

    def after(self, word: str) -> "Arguments":
        return Arguments([word, *self.positional], self.named)

    @property
    def are_few(self) -> bool:
        return not self.named and len(self.positional) <= at.REGISTERS

    @property
    def padded(self) -> list[str]:
        return self.positional + ["0"] * (at.REGISTERS - len(self.positional))


def keywords_of(body: Body, named: Mapping[str, str]) -> str:
    if not named:
        return str(at.NONE)
    made = body.run(dicts.with_keys_of, body.constant(dict.fromkeys(named)), at.A_DICT)
    return body.fill(made, list(named.values()), at.VALUES)


def call_anything(body: Body, callee: str, arguments: Arguments) -> str:
    if not arguments.are_few:
        return body.run(calls.call, callee, body.tuple_of(arguments.positional), keywords_of(body, arguments.named))
    return body.checked(
        body.out.either(
            body.holds(calls.takes, callee, len(arguments.positional)),
            lambda: body.call(heap.run, callee, *arguments.padded),
            lambda: body.call(calls.call_few, callee, *arguments.padded),
            LIKELY,
        )
    )


def call_in_python(body: Body, function: Any, arguments: Arguments, way: int) -> str:
    """A PURE or CACHED call."""
    if arguments.named or len(arguments.positional) > 4:
        given = body.tuple_of(arguments.positional), keywords_of(body, arguments.named)
        result = body.run(foreign.call_pure, body.constant(function), *given)
    else:
        result = body.run(foreign.call_recent, body.constant(function), *arguments.padded[:4])
    return body.run(calls.own_copy, result) if way == at.PURE else result


def defaults_of(function: FunctionType, source: Source) -> dict[str, Any]:
    return dict(zip(source.positional[::-1], (function.__defaults__ or ())[::-1], strict=False)) | (
        function.__kwdefaults__ or {}
    )


def invoke(body: Body, function: Any, arguments: Arguments, receiver: type | None = None) -> str:
    """Calls a known function. `receiver` is the class of the first argument, if that is known too."""
    source, unit = body.world.source(function, receiver), body.unit
    if (
        source
        and not receiver
        and arguments.positional
        and (owner := owner_of(function))
        and shape_of(owner).layout == at.OBJECT
    ):
        return body.out.either(
            body.holds(heap.is_exactly, arguments.positional[0], body.pooled(body.world.head(owner))),
            lambda: invoke(body, function, arguments, owner),
            lambda: call_anything(body, body.pooled(body.world.function(function, None)), arguments),
            LIKELY,
        )
    if not source or (words := _bind(body, function, source, arguments)) is None:
        return call_anything(body, body.pooled(body.world.function(function, receiver)), arguments)
    has_room = unit.is_hot and body.frames < _DEEPEST and len(unit.copies) < _MOST_COPIES
    is_fit = source.size <= _SMALL and not source.is_generator
    if source not in unit.copies and has_room and is_fit and body.world.profiles.has_run(source):
        unit.define(unit, source, f"f{len(unit.copies)}", body.frames + 1)
    if name := unit.copies.get(source):
        body.count_frames(1)
        return body.checked(body.out.call(name, "%pool", 0, *words))
    if len(words) > at.REGISTERS:
        words = [body.call(memory.field, body.tuple_of(words), at.DATA)]
    return body.run(heap.run, body.pooled(body.world.function(function, receiver)), *Arguments(words).padded)


def _bind(body: Body, function: FunctionType, source: Source, arguments: Arguments) -> list[str] | None:
    """A word for each parameter, or None if the call is wrong or must be bound as it runs."""
    count, defaults = len(source.positional), defaults_of(function, source)
    given = dict(zip(source.positional, arguments.positional, strict=False))
    may_name = source.named[max(len(given), len(source.node.args.posonlyargs)) :]
    if (
        source.stars & 2
        or (len(arguments.positional) > count and not source.stars)
        or arguments.named.keys() - may_name
    ):
        return None
    given |= arguments.named
    if set(source.named) - given.keys() - defaults.keys():
        return None
    words = [given.get(name) or body.constant(defaults[name]) for name in source.named]
    return words + ([body.tuple_of(arguments.positional[count:])] if source.stars else [])
