"""Translating the runtime, which is written in a small part of Python where every value is a machine word.

    def tag(number: int) -> Value:      define i64 @heap.tag(i64 %number) {
        return number << 1 | 1            %t0 = shl i64 %number, 1  ...

It may use assignments, `if`, `while`, `for` over a `range` with a positive step, `return`, operators, whole-number
constants, and calls of the runtime. Numbers wrap at 64 bits, and `//` and `%` round towards zero. A text stands for
that text as a value.
"""

import ast
import inspect
import pkgutil
from dataclasses import dataclass, field
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple

from steelyard.simulator.native import runtime
from steelyard.simulator.native.runtime import memory
from steelyard.simulator.native.runtime.layout import LITERALS
from steelyard.simulator.native.translate.builder import LIKELY, READING, UNLIKELY, Builder, convention

_OPERATIONS = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.FloorDiv: "sdiv", ast.Mod: "srem"}
_OPERATIONS |= {ast.LShift: "shl", ast.RShift: "ashr", ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor"}
_RELATIONS = {ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "slt", ast.LtE: "sle", ast.Gt: "sgt", ast.GtE: "sge"}
_INLINE, _COLD = "alwaysinline", ("heap.give_up", "heap.blame", "heap.ask", "lists.make_room")
_ASSEMBLY = {id(thing): f"memory.{name}" for name, thing in vars(memory).items() if isinstance(thing, memory.Assembly)}


def symbol(function: Any) -> str:
    return _ASSEMBLY.get(id(function)) or f"{function.__module__.rpartition('.')[2]}.{function.__name__}"


def is_runtime(thing: Any) -> bool:
    return inspect.isfunction(thing) and thing.__module__.startswith(runtime.__name__)


class Routine(NamedTuple):
    text: str
    declaration: str
    calls: list[str] | None
    """What an inlined routine calls. It is None for any other."""


def _routine(out: Builder, name: str, parameters: list[str], marks: str = "") -> Routine:
    told = f"declare {convention(name)} i64 @{name}({', '.join(['i64'] * len(parameters))}) nounwind"
    told += (
        " cold memory(inaccessiblemem: readwrite)"
        if convention(name)
        else " cold" * (name in _COLD or name.startswith("miss."))
    )
    told = (
        told.replace("cold memory(inaccessiblemem: readwrite)", "willreturn memory(read)") if name == READING else told
    )
    marks = marks or "noinline" * bool(convention(name))
    return Routine(
        out.render(name, parameters, convention(name), marks), told, sorted(out.called) if marks == _INLINE else None
    )


@dataclass
class Runtime:
    routines: dict[str, Routine] = field(default_factory=dict)
    literals: list[str] = field(default_factory=list)
    """The texts that it uses. The machine's state holds them, from LITERALS on."""

    def whole(self) -> str:
        texts = [routine.text for routine in self.routines.values()]
        return "\n".join([memory.PRELUDE, f"@machine = {memory.STATE} zeroinitializer", *texts])

    def around(self, text: str, called: set[str], inlines: bool) -> str:
        """A module of LLVM: the text, and what it needs of the runtime."""
        needed, parts = sorted(called & self.routines.keys()), [memory.PRELUDE, f"@machine = external {memory.STATE}"]
        for name in needed:
            written, declaration, calls = self.routines[name]
            if inlines and calls is not None:
                parts.append(written.replace("define", "define internal", 1))
                needed += [other for other in calls if other not in needed]
            else:
                parts.append(declaration)
        return "\n".join([*parts, text])


def translate_runtime() -> Runtime:
    made = Runtime()
    for thing in vars(memory).values():
        if isinstance(thing, memory.Assembly):
            (out := Builder()).emit(thing.body)
            out.leave("%r")
            parameters = [f"%{letter}" for letter in "abcdefg"[: thing.arguments]]
            made.routines[symbol(thing)] = _routine(out, symbol(thing), parameters, _INLINE)
    for found in pkgutil.iter_modules(runtime.__path__):
        if found.name not in ("layout", "memory"):
            module = import_module(f"{runtime.__name__}.{found.name}")
            for node in ast.parse(inspect.getsource(module)).body:
                if isinstance(node, ast.FunctionDef):
                    made.routines[f"{found.name}.{node.name}"] = _Words(module, made.literals).routine(node)
    for general in memory.WAYS:
        made.routines |= _learners(general)
    return made


def _learners(general: Any) -> dict[str, Routine]:
    """For a routine with quick ways: itself, not inlined; a form that notes which way fits; and one for a miss."""
    name, words = symbol(general), [f"%w{n}" for n in range(general.__code__.co_argcount)]
    plain, learner, miss, noted = Builder(), Builder(), Builder(), ["%profile", "%place"]
    plain.leave(plain.call(name, *words))
    with learner.when(learner.compare("eq", learner.call("quick.warm", "%profile", 1), 0)):
        learner.leave(0)
    for out in (learner, miss):
        for bit, way in enumerate([*memory.WAYS[general], None]):
            result = out.call(symbol(way), *words) if way else "1" if out is miss else out.call(name, *words)
            with out.when(out.compare("ne", result, 0) if way else "true"):
                out.call("quick.note", *noted, bit)
                out.leave(out.call("quick.missed", "%profile") if out is miss else result)
    forms = {"general": (plain, words), "learn": (learner, noted + words), "miss": (miss, noted + words)}
    return {f"{form}.{name}": _routine(out, f"{form}.{name}", given) for form, (out, given) in forms.items()}


class _Words:
    def __init__(self, module: ModuleType, literals: list[str]) -> None:
        self.module, self.literals, self.out = module, literals, Builder()
        self.variables, self.failure = dict[str, str](), self.out.label()

    def routine(self, node: ast.FunctionDef) -> Routine:
        out, function, names = self.out, getattr(self.module, node.name), [one.arg for one in node.args.args]
        stored = [one.id for one in ast.walk(node) if isinstance(one, ast.Name) and isinstance(one.ctx, ast.Store)]
        self.variables = {
            name: out.box(f"%a.{name}" if name in names else None) for name in dict.fromkeys(names + stored)
        }
        self.block(node.body[1:] if ast.get_docstring(node) else node.body)
        out.place(self.failure)
        out.leave(0)
        name, parameters = symbol(function), [f"%a.{name}" for name in names]
        return _routine(out, name, parameters, _INLINE * getattr(function, "inline", False))

    def block(self, statements: list[ast.stmt]) -> None:
        for node in statements:
            self.statement(node)

    def statement(self, node: ast.stmt) -> None:
        out = self.out
        match node:
            case ast.Expr(value):
                self.word(value)
            case ast.Return(ast.expr() as value):
                out.leave(self.word(value))
            case ast.Assign([ast.Name(name)], value):
                out.store(self.variables[name], self.word(value))
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                for target, word in zip(targets, [self.word(value) for value in values], strict=True):
                    out.store(self.variables[ast.unparse(target)], word)
            case ast.AugAssign(ast.Name(name) as target, operator, value):
                out.store(self.variables[name], self.word(ast.BinOp(target, operator, value)))
            case ast.If(test, body, otherwise):
                other, rest = out.label(), out.label()
                self.require(test, other)
                self.block(body)
                out.jump(rest)
                out.place(other)
                self.block(otherwise)
                out.place(rest)
            case ast.While(test, body):
                out.place(top := out.label())
                self.require(test, rest := out.label())
                self.block(body)
                out.jump(top)
                out.place(rest)
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), bounds), body):
                words = [self.word(bound) for bound in bounds]
                start, stop, step = [*(["0"] if len(words) == 1 else []), *words, "1"][:3]
                out.store(counter := self.variables[name], start)
                out.place(top := out.label())
                out.unless(out.compare("slt", out.load(counter), stop), rest := out.label())
                self.block(body)
                out.store(counter, out.compute(f"add nsw i64 {out.load(counter)}, {step}"))
                out.jump(top)
                out.place(rest)
            case _:
                raise NotImplementedError(f"The runtime cannot say: {ast.unparse(node)}")

    def require(self, test: ast.expr, otherwise: str, weights: str = "") -> None:
        """Goes on if the test holds, and else to the label."""
        match test:
            case ast.Call(ast.Name("likely"), [inner]):
                self.require(inner, otherwise, LIKELY)
            case ast.UnaryOp(ast.Not(), ast.Call(ast.Name("likely"), [inner])):
                self.out.unless(self.out.compare("eq", self.word(inner), 0), otherwise, UNLIKELY)
            case ast.BoolOp(ast.And(), parts):
                for part in parts:
                    self.require(part, otherwise, weights)
            case _:
                self.out.unless(self.out.compare("ne", self.word(test), 0), otherwise, weights)

    def word(self, node: ast.expr) -> str:
        out = self.out
        match node:
            case ast.Name(name) if name in self.variables:
                return out.load(self.variables[name])
            case ast.Constant(str(text)):
                self.literals += [] if text in self.literals else [text]
                return out.call("memory.state", LITERALS + self.literals.index(text))
            case ast.Name() | ast.Attribute() | ast.Constant():
                return str((self.outside(node) + 2**63) % 2**64 - 2**63)
            case ast.NamedExpr(ast.Name(name), value):
                out.store(self.variables[name], word := self.word(value))
                return word
            case ast.BinOp(left, operator, right):
                return out.compute(f"{_OPERATIONS[type(operator)]} i64 {self.word(left)}, {self.word(right)}")
            case ast.UnaryOp(ast.Not(), value):
                return self.word(ast.Compare(value, [ast.Eq()], [ast.Constant(0)]))
            case ast.UnaryOp(operator, value):
                return out.compute(f"sub i64 {-isinstance(operator, ast.Invert)}, {self.word(value)}")
            case ast.Compare(left, [relation], [right]):
                holds = out.compare(_RELATIONS[type(relation)], self.word(left), self.word(right))
                return out.compute(f"zext i1 {holds} to i64")
            case ast.BoolOp(operator, parts):
                result, rest = out.box(), out.label()
                for part in parts:
                    out.store(result, word := self.word(part))
                    out.unless(out.compare("ne" if isinstance(operator, ast.And) else "eq", word, 0), rest)
                out.place(rest)
                return out.load(result)
            case ast.IfExp(test, yes, no):
                result, other, rest = out.box(), out.label(), out.label()
                self.require(test, other)
                out.store(result, self.word(yes))
                out.jump(rest)
                out.place(other)
                out.store(result, self.word(no))
                out.place(rest)
                return out.load(result)
            case ast.Call(ast.Name("must"), [ast.BoolOp(ast.And(), [*tests, value])]):
                for test in tests:
                    self.require(test, self.failure, LIKELY)
                return self.word(ast.Call(ast.Name("must"), [value], []))
            case ast.Call(ast.Name("must"), [value]):
                out.unless(out.compare("ne", word := self.word(value), 0), self.failure, LIKELY)
                return word
            case ast.Call(function, arguments):
                return out.call(symbol(self.outside(function)), *(self.word(one) for one in arguments))
        raise NotImplementedError(f"The runtime cannot say: {ast.unparse(node)}")

    def outside(self, node: ast.expr) -> Any:
        match node:
            case ast.Name(name):
                return getattr(self.module, name)
            case ast.Attribute(base, name):
                return getattr(self.outside(base), name)
        return ast.literal_eval(node)
