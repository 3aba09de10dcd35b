"""Whole functions: their entry, closures and generators.

def neighbours(cell):       The call only makes a generator, which holds the arguments. Each `next` loads the
    for step in STEPS:      saved variables, jumps to where it left off, and saves them again at the next `yield`.
        yield cell + step
"""

import ast
from typing import Any

from steelyard.simulator.native.runtime import calls, heap, iterating, memory, quick
from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.translate import calls as _calls
from steelyard.simulator.native.translate import patterns, statements
from steelyard.simulator.native.translate.body import STATEMENTS, VALUES, Body, Unit, Variable, World, handles
from steelyard.simulator.native.translate.builder import LIKELY
from steelyard.simulator.native.translate.invoking import Arguments, call_anything
from steelyard.simulator.native.translate.loops import cursor, loop, outermost
from steelyard.simulator.native.translate.sources import Definition, Source

STEPS = _calls, patterns, statements
"""Importing these registers their constructs, and those of the modules that they import."""
ENTRY = "entry"
_ENTERING = 4
"""The heat of one call."""
_GIVEN = ["%a", "%b", "%c", "%d", "%e"]


def translate(world: World, source: Source) -> Unit:
    """A function as LLVM's text, in which ENTRY takes the function's value and five words."""
    _define(unit := Unit(world, _define, world.profiles.of(source).is_hot), source, "main", 1)
    body, count = Body(unit, source, 1), len(source.parameters)
    _load_pool(body)
    out, words = body.out, _GIVEN[:count]
    if source.receiver:
        first = "%a" if count <= at.REGISTERS else body.call(memory.item, "%a", 0)
        like, other = body.pooled(world.head(source.receiver)), out.label()
        out.unless(out.compare("ne", first, 0), other, LIKELY)
        out.branch(body.holds(heap.is_exactly, first, like), fits := out.label(), other, LIKELY)
        out.place(other)
        out.leave(body.call(heap.run, body.pooled(world.function(source.home, None)), *_GIVEN))
        out.place(fits)
    if count > at.REGISTERS:
        words = [body.call(memory.item, "%a", place) for place in range(count)]
    for place, default in enumerate(source.defaults):
        words[place] = body.call(calls.or_default, words[place], "%function", place) if default else words[place]
        out.unless(out.compare("ne", words[place], 0), "missing", LIKELY)
    _counting_frames(body, lambda: out.call("main", "%pool", "%function", *words))
    out.place("missing")
    out.leave(body.call(heap.bail, body.constant("it calls a function with too few arguments")))
    unit.add(out, ENTRY, ["%function", *_GIVEN], "")
    return unit


def _load_pool(body: Body) -> None:
    code = body.call(memory.field, "%function", at.CODE)
    body.out.emit(f"%pool = add i64 {body.call(memory.field, code, at.POOL)}, 0")


def _counting_frames(body: Body, call: Any) -> None:
    frames = body.unit.frames
    result = body.out.either(body.holds(heap.descend, frames), call, lambda: 0, LIKELY)
    body.out.leave(body.call(heap.ascend, frames, result))


def _define(unit: Unit, source: Source, name: str, frames: int) -> None:
    unit.copies[source], body = None, Body(unit, source, frames)
    body.out.called |= {"heap.new_cell", "memory.field", "memory.set_field"}  # Lines that are written last use these.
    out, parameters = body.out, [f"%p{place}" for place in range(len(source.parameters))]
    given: dict[str, str] = dict(zip(source.parameters, parameters, strict=True))
    if source.is_generator:
        out.end_block(lambda: _resuming(body))
        out.place("start")
        given = {name: body.call(memory.field, "%generator", at.SAVED + place) for place, name in enumerate(given)}
    for place, free in enumerate(source.free):
        body.scope[free] = Variable(body.kept(body.call(memory.field, "%function", at.CELLS + place)), True, True)
    for local in dict.fromkeys(source.parameters + source.assigned):
        body.declare(local, given.get(local, "0"))
    if source.receiver:
        body.scope[source.positional[0]].kind = source.receiver
    if not unit.is_hot:
        body.run(quick.warm, body.pooled(body.profile.address), _ENTERING)
    body.block(source.statements)
    out.leave(at.ABSENT if source.is_generator else at.NONE)
    out.place("unbound")
    body.line = source.node.lineno
    body.refuse("it reads a variable before setting it")
    body.place_failures()
    if source.is_generator:
        _add_generator(body, name, parameters)
    else:
        unit.add(out, name, ["%pool", "%function", *parameters])
    unit.copies[source] = None if name == "main" else name


def _add_generator(body: Body, name: str, parameters: list[str]) -> None:
    unit, size = body.unit, at.SAVED + len(body.out.kept) + len(parameters)
    unit.add(body.out, "steps", ["%pool", "%function", "%generator", "%place"])
    _load_pool(resume := Body(unit, body.source, 1))
    _counting_frames(resume, lambda: resume.out.call("steps", "%pool", "%function", "%generator", "%place"))
    unit.add(resume.out, "resume", ["%function", "%generator", "%place", *_GIVEN[2:]])
    start = Body(unit, body.source, 1)
    made, address = start.call(heap.new, at.A_GENERATOR, size), start.out.compute("ptrtoint ptr @resume to i64")
    for place, word in enumerate([address, "0", "%function", *parameters], at.RESUME):
        start.call(memory.set_field, made, place, word)
    start.out.leave(made)
    unit.add(start.out, name, ["%pool", "%function", *parameters])


def _resuming(body: Body) -> str:
    """Loads the saved variables, and jumps to just after the last `yield`."""
    lines = ["%begun = icmp ne i64 %place, 0", "br i1 %begun, label %load, label %start", "load:"]
    for place, box in enumerate(body.out.kept, at.SAVED):
        lines += [f"{box}.in = call i64 @memory.field(i64 %generator, i64 {place})", f"store i64 {box}.in, ptr {box}"]
    cases = " ".join(f"i64 {place}, label %{label}" for place, label in enumerate(body.resumes, 1))
    return "\n".join([*lines, f"switch i64 %place, label %start [{cases}]"])


def _yield(body: Body, word: str) -> None:
    out, key = body.out, body.out.name("")
    body.resumes.append(resumed := out.label())
    body.call(memory.set_field, "%generator", at.PLACE, len(body.resumes))
    out.emit(
        lambda: "\n".join(
            f"{box}.{key} = load i64, ptr {box}\n"
            f"{box}.{key}.out = call i64 @memory.set_field(i64 %generator, i64 {place}, i64 {box}.{key})"
            for place, box in enumerate(out.kept, at.SAVED)
        )
    )
    out.leave(word)
    out.place(resumed)


@handles(STATEMENTS, ast.Expr)
def _expression(body: Body, node: ast.Expr) -> None:
    match node.value:
        case ast.Yield(value):
            _yield(body, body.value(value) if value else str(at.NONE))
        case ast.YieldFrom(value):
            loop(body, cursor(body, value), lambda item: _yield(body, body.whole(item)))
        case ast.Constant():
            pass
        case value:
            body.value(value)


@handles(VALUES, ast.Lambda)
def _closure(body: Body, node: Definition, written: ast.AST | None = None) -> str:
    """A function that is made as the game runs."""
    inner = Source(node, body.source.home)
    own = {*inner.parameters, *inner.assigned, *inner.declared(ast.Global)}
    used = dict.fromkeys(name for one in ast.walk(node) for name in _names_in(one))
    free = tuple(name for name in used if name in body.scope and name not in own)
    source = body.source.nested(written or node, node, free)
    defaults = [body.value(default) if default else "0" for default in source.defaults]
    listed = body.tuple_of(defaults) if any(source.defaults) else at.NONE
    made = body.call(calls.new_function, body.pooled(body.world.code(source)), source.arity, listed, len(free))
    for place, name in enumerate(free, at.CELLS):
        body.scope[name].is_cell = True
        body.call(memory.set_field, made, place, body.out.load(body.scope[name].box))
    return made


def _names_in(node: ast.AST) -> list[str]:
    return [node.id] if isinstance(node, ast.Name) else node.names if isinstance(node, ast.Nonlocal) else []


@handles(STATEMENTS, ast.FunctionDef)
def _nested(body: Body, node: ast.FunctionDef) -> None:
    decorators = [body.value(one) for one in node.decorator_list]
    made = _closure(body, node)
    for decorator in reversed(decorators):
        made = call_anything(body, decorator, Arguments([made]))
    body.store(node.name, made)


@handles(VALUES, ast.GeneratorExp)
def _generator(body: Body, node: ast.GeneratorExp) -> str:
    """A generator expression that is kept or passed on is a generator function, called with its first iterator."""
    first = body.run(iterating.iterator, outermost(body, node.generators[0].iter))
    inner: ast.stmt = ast.Expr(ast.Yield(node.elt))
    for clause in reversed(node.generators):
        for test in reversed(clause.ifs):
            inner = ast.If(test, [inner], [])
        inner = ast.For(
            clause.target, ast.Name(".0", ast.Load()) if clause is node.generators[0] else clause.iter, [inner], []
        )
    shared = [one.target.id for one in ast.walk(node) if isinstance(one, ast.NamedExpr)]
    parameters = ast.arguments([], [ast.arg(".0")], None, [], [], None, [])
    definition: Any = ast.FunctionDef("<genexpr>", parameters, [ast.Nonlocal(shared), inner], [])
    made = _closure(body, ast.fix_missing_locations(ast.copy_location(definition, node)), node)
    return body.run(heap.run, made, *Arguments([first]).padded)
