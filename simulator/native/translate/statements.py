"""The simple statements, `if`, and exceptions.

try: hand.remove(card)        a failure jumps to the handler, which asks what was raised
except ValueError: ...        a bail is no exception, so it goes on out of the function
"""

import ast
import contextlib
import inspect
import sys
from collections.abc import Callable
from typing import Any

from steelyard.simulator.native.runtime import heap, lists, operators
from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.translate.body import STATEMENTS, Body, Item, handles
from steelyard.simulator.native.translate.expressions import get_attribute, operate
from steelyard.simulator.native.translate.loops import is_plain
from steelyard.simulator.native.translate.targets import assign, bounds_of, put_attribute


@handles(STATEMENTS, ast.Pass, ast.Global, ast.Nonlocal)
def _nothing(body: Body, node: ast.stmt) -> None:
    """`Source` has read the declarations."""


def _item(body: Body, node: ast.expr) -> Item:
    is_tuple = isinstance(node, ast.Tuple) and is_plain(node.elts)
    return [body.value(part) for part in node.elts] if isinstance(node, ast.Tuple) and is_tuple else body.value(node)


@handles(STATEMENTS, ast.Assign)
def _assign(body: Body, node: ast.Assign) -> None:
    is_unpacked = all(isinstance(target, ast.Tuple) for target in node.targets)
    item = _item(body, node.value) if is_unpacked else body.value(node.value)
    for target in node.targets:
        assign(body, target, item)


@handles(STATEMENTS, ast.AnnAssign)
def _annotated(body: Body, node: ast.AnnAssign) -> None:
    if node.value:
        assign(body, node.target, body.value(node.value))


@handles(STATEMENTS, ast.AugAssign)
def _augmented(body: Body, node: ast.AugAssign) -> None:
    def changed(old: str) -> str:
        return operate(body, node.op, old, body.value(node.value), in_place=True)

    match node.target:
        case ast.Name(name) if name not in body.scope:
            body.store(name, str(at.NONE))
        case ast.Name(name):
            body.store(name, changed(body.load(name)))
        case ast.Attribute(base) as target:
            thing = body.value(base)
            put_attribute(body, target, thing, changed(get_attribute(body, target, thing)))
        case ast.Subscript(base, ast.Slice() as part):
            thing, bounds = body.value(base), bounds_of(body, part)
            word = changed(body.run(operators.get_slice, thing, *bounds))
            body.run(heap.library, body.constant("put_slice"), thing, body.tuple_of(bounds), word)
        case ast.Subscript(base, index):
            thing, key = body.value(base), body.value(index)
            body.run(operators.put_item, thing, key, changed(body.run(operators.get_item, thing, key)))


@handles(STATEMENTS, ast.Delete)
def _delete(body: Body, node: ast.Delete) -> None:
    for target in node.targets:
        match target:
            case ast.Name(name):
                body.value(target)
                body.store(name, "0")
            case ast.Subscript(base, ast.Slice() as part):
                body.run(
                    heap.library,
                    body.constant("delete_slice"),
                    body.value(base),
                    body.tuple_of(bounds_of(body, part)),
                    0,
                )
            case ast.Subscript(base, index):
                body.run(heap.library, body.constant("delete_item"), body.value(base), body.value(index), 0)
            case _:
                body.refuse(f"it uses `del {ast.unparse(target)}`")


@handles(STATEMENTS, ast.Import, ast.ImportFrom)
def _import(body: Body, node: ast.Import | ast.ImportFrom) -> None:
    """Only Python's own modules, which hold the same whenever they are imported."""
    for one in node.names:
        module = (node.module or ".") if isinstance(node, ast.ImportFrom) else one.name
        if module not in sys.stdlib_module_names or getattr(node, "level", None):
            body.refuse(f"it imports {module} inside a function, and not at the top of the file")
        elif isinstance(node, ast.Import):
            body.store(one.asname or one.name, body.constant(body.source.builtins["__import__"](module)))
        else:
            found = body.constant(body.source.builtins["__import__"](module))
            body.store(one.asname or one.name, get_attribute(body, ast.Attribute(ast.Constant(None), one.name), found))


@handles(STATEMENTS, ast.If)
def _if(body: Body, node: ast.If) -> None:
    other, rest = body.out.label(), body.out.label()
    match node:
        case ast.If(
            ast.Compare(), [ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"), [ast.Name(item)], []))], []
        ):
            answer = body.answer(node.test)
            if name in body.scope and item in body.scope:
                pushed = body.run(lists.try_push_if, body.held(name), body.held(item), answer)
                body.out.unless(body.out.compare("eq", pushed, at.FALSE), rest)
            body.out.unless(body.out.compare("eq", answer, at.TRUE), other)
        case _:
            body.require(node.test, other)
    body.block(node.body)
    body.out.jump(rest)
    body.out.place(other)
    body.block(node.orelse)
    body.out.place(rest)


def run_finals(body: Body, keep: int) -> None:
    """Emits the `finally` blocks that a jump leaves, the innermost first."""
    finals, handler = body.finals, body.handler
    for place in reversed(range(keep, len(finals))):
        body.finals = finals[:place]
        finals[place]()
    body.finals, body.handler = finals, handler


@handles(STATEMENTS, ast.Break, ast.Continue)
def _jump(body: Body, node: ast.Break | ast.Continue) -> None:
    run_finals(body, (exits := body.loops[-1]).finals)
    body.out.jump(exits.done if isinstance(node, ast.Break) else exits.again)


@handles(STATEMENTS, ast.Return)
def _return(body: Body, node: ast.Return) -> None:
    word = body.value(node.value) if node.value else at.NONE
    run_finals(body, 0)
    body.out.leave(at.ABSENT if body.source.is_generator else word)


@handles(STATEMENTS, ast.Assert)
def _assert(body: Body, node: ast.Assert) -> None:
    if __debug__:
        body.require(ast.UnaryOp(ast.Not(), node.test), rest := body.out.label())
        _raise(body, ast.Raise(ast.Call(ast.Constant(AssertionError), [node.msg] if node.msg else [], [])))  # type: ignore[arg-type]
        body.out.place(rest)


@handles(STATEMENTS, ast.Raise)
def _raise(body: Body, node: ast.Raise) -> None:
    """Only the class of an exception is kept, which is all that a handler may use."""
    if not node.exc:
        body.fail(heap.throw, body.out.load(body.caught)) if body.caught else body.refuse("it raises an exception")
        return
    known = body.known(node.exc.func if isinstance(node.exc, ast.Call) else node.exc)
    kind: Any = known and known.thing
    is_class = isinstance(kind, type) and issubclass(kind, Exception)
    if not is_class or inspect.isfunction(kind.__init__) or getattr(node.exc, "keywords", None):
        body.refuse("it raises an exception")
        return
    for given in getattr(node.exc, "args", []) if body.source.is_designers else []:
        body.value(given)
    body.fail(heap.throw, body.constant(kind))


def _guarded(body: Body, attempt: Callable[[], None]) -> tuple[str, str]:
    """Emits an attempt. It gives the label to place for its success, and goes on with the box of what it raised."""
    out, outer, succeeded = body.out, body.handler, body.out.label()
    body.handler = handler = out.label()
    attempt()
    body.handler = outer
    out.jump(succeeded)
    out.place(handler)
    return succeeded, body.kept(body.run(heap.raised))


@handles(STATEMENTS, ast.Try)
def _try(body: Body, node: ast.Try) -> None:
    out, outer, loops = body.out, body.handler, body.loops.copy()
    if not node.finalbody:
        _catch(body, node)
        return

    def final() -> None:
        inner, body.handler, body.loops = body.loops, outer, loops
        body.block(node.finalbody)
        body.loops = inner

    if any(isinstance(inner, ast.Yield | ast.YieldFrom) for inner in ast.walk(node)):
        body.refuse("it yields within `try` and `finally`")
        return
    body.finals.append(final)
    succeeded, raised = _guarded(body, lambda: _catch(body, node))
    body.finals.pop()
    final()
    body.fail(heap.throw, out.load(raised))
    out.place(succeeded)
    final()


def _catch(body: Body, node: ast.Try) -> None:
    out, rest, outer = body.out, body.out.label(), body.caught
    succeeded, body.caught = _guarded(body, lambda: body.block(node.body))
    for handler in node.handlers:
        other = out.label()
        if handler.type:
            caught = body.run(
                heap.library, body.constant("catches"), body.value(handler.type), out.load(body.caught), 0
            )
            out.unless(body.is_true(caught), other)
        if handler.name:
            body.store(handler.name, "0")
        if any(isinstance(inner, ast.Name) and inner.id == handler.name for inner in ast.walk(handler)):
            body.refuse("it reads an exception that it has caught")
        body.block(handler.body)
        out.jump(rest)
        out.place(other)
    out.jump(body.failure())
    body.caught = outer
    out.place(succeeded)
    body.block(node.orelse)
    out.place(rest)


@handles(STATEMENTS, ast.With)
def _with(body: Body, node: ast.With) -> None:
    call: Any = node.items[0].context_expr
    if len(node.items) > 1 or not isinstance(call, ast.Call) or not body.is_builtin(call.func, contextlib.suppress):
        body.refuse("it uses `with`")
    else:
        _catch(body, ast.Try(node.body, [ast.ExceptHandler(ast.Tuple(call.args), None, [])], [], []))
