"""The `match` statement.

case ("buy", name):    is a sequence of two, whose first item equals "buy"; `name` is bound once all of it fits
"""

import ast

from steelyard.simulator.native.runtime import heap, iterating, memory, objects
from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.translate.body import STATEMENTS, Body, handles
from steelyard.simulator.native.translate.expressions import relates
from steelyard.simulator.native.translate.targets import unpacked

_WHOLE = bool, int, float, str, list, tuple, dict, set, frozenset
"""The classes whose one sub-pattern matches the subject itself."""


@handles(STATEMENTS, ast.Match)
def _match(body: Body, node: ast.Match) -> None:
    out, subject, rest = body.out, body.value(node.subject), body.out.label()
    for case in node.cases:
        body.line, bound = case.pattern.lineno, dict[str, str]()
        _fit(body, case.pattern, subject, other := out.label(), bound)
        for name, box in bound.items():
            body.store(name, out.load(box))
        if case.guard:
            body.require(case.guard, other)
        body.block(case.body)
        out.jump(rest)
        out.place(other)
    out.place(rest)


def _fit(body: Body, pattern: ast.pattern, subject: str, otherwise: str, bound: dict[str, str]) -> None:
    """Goes on if the subject fits, with a box in `bound` for each name that the pattern captures."""
    out = body.out

    def capture(name: str | None, word: str) -> None:
        if name:
            out.store(bound.get(name) or bound.setdefault(name, out.box()), word)

    def present(word: str) -> str:
        out.unless(out.compare("ne", word, at.ABSENT), otherwise)
        return word

    def ask(name: str, *words: object) -> str:
        return present(body.run(heap.library, body.constant(name), subject, *words))

    def attribute(name: str) -> str:
        word = body.run(objects.find_attribute, subject, name)
        return out.either(out.compare("ne", word, at.ABSENT), lambda: word, lambda: ask("pattern_attribute", name, 0))

    match pattern:
        case ast.MatchValue(value):
            out.unless(relates(body, ast.Eq(), subject, body.value(value), value), otherwise)
        case ast.MatchSingleton(value):
            out.unless(out.compare("eq", subject, body.constant(value)), otherwise)
        case ast.MatchAs(inner, name):
            if inner:
                _fit(body, inner, subject, otherwise, bound)
            capture(name, subject)
        case ast.MatchStar(name):
            capture(name, subject)
        case ast.MatchOr(choices):
            fits = out.label()
            for choice in choices:
                _fit(body, choice, subject, other := out.label(), bound)
                out.jump(fits)
                out.place(other)
            out.jump(otherwise)
            out.place(fits)
        case ast.MatchSequence(parts):
            listed = out.either(
                body.holds(heap.is_sequence, subject), lambda: subject, lambda: ask("as_sequence", 0, 0)
            )
            star = [place for place, part in enumerate(parts) if isinstance(part, ast.MatchStar)]
            count = body.call(memory.field, listed, at.LEN)
            out.unless(out.compare("sge" if star else "eq", count, len(parts) - len(star)), otherwise)
            if star:
                data = body.run(iterating.unpack_starred, listed, star[0], len(parts) - star[0] - 1)
                words = [body.call(memory.element, data, place) for place in range(len(parts))]
            else:
                words = unpacked(body, listed, len(parts))
            for part, word in zip(parts, words, strict=True):
                _fit(body, part, word, otherwise, bound)
        case ast.MatchMapping(keys, parts, name):
            found = ask("as_mapping", body.tuple_of([body.value(key) for key in keys]), body.constant(bool(name)))
            *words, others = unpacked(body, found, len(keys) + 1)
            for part, word in zip(parts, words, strict=True):
                _fit(body, part, word, otherwise, bound)
            capture(name, others)
        case ast.MatchClass(written, positional, names, parts):
            kind = (known := body.known(written)) and known.thing
            leading = getattr(kind, "__match_args__", [None] if kind in _WHOLE else [])[: len(positional)]
            if not isinstance(kind, type) or len({*leading, *names}) < len(positional) + len(names):
                body.refuse("it has a `case` whose class cannot be told")
                return
            out.unless(body.is_true(body.run(objects.is_instance, subject, body.constant(kind))), otherwise)
            asked = [name and body.constant(name) for name in (*leading, *names)]
            words = [attribute(name) if name else subject for name in asked]
            for part, word in zip((*positional, *parts), words, strict=True):
                _fit(body, part, word, otherwise, bound)
