"""Writes small programs from the forms in `grammar`, and packs several into one function, which compiles faster."""

import ast
import re
from functools import cache
from textwrap import indent
from typing import NamedTuple

from hypothesis import strategies as st

from differential import grammar

PACK = 10
INPUTS = 3
# Compiling takes nearly all the time, so most programs are one expression, or one statement and what it needs.
_STATEMENTS = (0,) * 10 + (1,) * 7 + (2, 2, 4)
_ANSWERS = "IIIIIHFFBBBSSLLLLWMTDOEECQNUYPXX"
_HOLE = re.compile(r"([$@])([A-Za-z])")
_TIGHT = ast.Name | ast.Call | ast.Subscript | ast.Attribute | ast.List | ast.Dict | ast.Set | ast.Constant
_TIGHT |= ast.ListComp | ast.DictComp | ast.SetComp | ast.JoinedStr | ast.Tuple | ast.GeneratorExp
# A set is shown in its order, and an rng by its next draw.
_SHOWN = {"E": "list({})", "C": "dict({})", "A": "dict({})", "Q": "list({})", "R": "{}.random()"}


class Program(NamedTuple):
    statements: tuple[str, ...]
    """The last one returns every variable."""
    inputs: tuple[tuple, ...]
    """The arguments of each call."""


def source_of(pack):
    """A module with one function, `run`, whose first argument says which program of the pack to run."""
    branches = (
        f"    if which == {which}:\n" + indent("\n".join(program.statements), " " * 8)
        for which, program in enumerate(pack)
    )
    return f"{grammar.HEADER}\ndef run(which, {grammar.PARAMETERS}):\n" + "\n".join(branches) + "\n"


def write_pack(rng, size=PACK):
    return [_Writer(rng).program() for _ in range(size)]


def packs():
    return st.randoms(use_true_random=True).map(write_pack)


@cache
def _enclosed(form):
    """The form, in brackets unless it can be an operand without."""
    tight = isinstance(ast.parse(_HOLE.sub("hole", form), mode="eval").body, _TIGHT)
    return form if tight else f"({form})"


class _Writer:
    """Writes one program. A variable is made when a form first asks for it, and given its value at the top."""

    def __init__(self, rng):
        self.rng, self.variables, self.openings = rng, {}, []

    def program(self):
        body = [self.statement(False, nested=False) for _ in range(self.rng.choice(_STATEMENTS))]
        shown = [] if body else [self.answer()]
        shown += [_SHOWN.get(kind, "{}").format(name) for kind, names in self.variables.items() for name in names]
        statements = (*self.openings, *body, f"return [{', '.join(shown)}]")
        return Program(statements, tuple(self.arguments() for _ in range(INPUTS)))

    def answer(self):
        kind = self.rng.choice(_ANSWERS)
        form = _enclosed(self.rng.choice(grammar.EXPRESSIONS[kind]))
        return _SHOWN.get(kind, "{}").format(self.fill(form, self.rng.choice((1, 1, 2)), False))

    def arguments(self):
        rng = self.rng
        row = tuple(rng.randint(-4, rng.choice((4, 70))) for _ in range(rng.randint(2, 7)))
        edge = rng.choice(grammar.EDGES) if rng.random() < 0.7 else rng.randint(-(10**9), 10**9)
        return (
            rng.randint(-5, 9),
            rng.randint(-20, 40),
            edge,
            rng.choice(grammar.FLOATS),
            rng.choice(grammar.WORDS),
            row,
        )

    def statement(self, has_v, nested):
        roll = 1 if nested else self.rng.random()
        forms = grammar.BRANCHES if roll < 0.17 else grammar.LOOPS if roll < 0.32 else grammar.SIMPLE_STATEMENTS
        depth = self.rng.choice((1, 1, 2, 2, 3) if roll >= 0.32 and not nested else (0, 1, 1))
        return self.fill(self.rng.choice(forms), depth, has_v)

    def fill(self, form, depth, has_v):
        def part(hole):
            kind, sees_v = hole[2], has_v or hole[1] == "@"
            if kind == "Z":
                return self.statement(sees_v, nested=True)
            return self.variable(kind.upper()) if kind.islower() else self.expression(kind, depth, sees_v)

        return _HOLE.sub(part, form)

    def expression(self, kind, depth, has_v):
        rng = self.rng
        if depth > 0 and kind in grammar.EXPRESSIONS and rng.random() < 0.75:
            return self.fill(_enclosed(rng.choice(grammar.EXPRESSIONS[kind])), depth - 1, has_v)
        if has_v and kind == "I" and rng.random() < 0.6:
            return "v"
        if kind in self.variables and rng.random() < 0.6:
            return rng.choice(self.variables[kind])
        return _enclosed(rng.choice(grammar.LEAVES[kind]))

    def variable(self, kind):
        names = self.variables.get(kind, [])
        if names and self.rng.random() < 0.85:
            return self.rng.choice(names)
        name, value = f"{kind.lower()}{len(names)}", self.expression(kind, 0, False)  # It may be another's alias.
        self.variables[kind] = [*names, name]
        self.openings.append(f"{name} = {value}")
        return name
