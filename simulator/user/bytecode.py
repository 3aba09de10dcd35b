"""Reading compiled Python: the names that it uses, and what it does apart from where it was written."""

import dis
import inspect
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from importlib.util import resolve_name
from types import CodeType, FunctionType
from typing import Any

from steelyard.simulator.native.translate.sources import codes_in
from steelyard.simulator.user.notebooks import file_name
from steelyard.simulator.user.source import NO_FILE


@lru_cache(maxsize=4096)
def globals_in(code: CodeType) -> dict[str, int]:
    """Each global that some code uses, and a line at which it does."""
    steps = (step for inner in codes_in(code) for step in dis.get_instructions(inner))
    found = [step for step in steps if step.opname.endswith("_GLOBAL") or step.opname == "LOAD_NAME"]
    return {step.argval: (step.positions and step.positions.lineno) or 0 for step in found}


def globals_behind(function: FunctionType) -> Iterator[tuple[dict[str, Any], str]]:
    """The globals of a function, and of the functions among them."""
    found = [function]
    for one in found:
        for name in (name for name in globals_in(one.__code__) if name in one.__globals__ and name[:2] != "__"):
            yield one.__globals__, name
            if isinstance(value := one.__globals__[name], FunctionType) and value.__globals__ is one.__globals__:
                found += [value] * (value not in found)


def imports_in(code: CodeType, package: str | None) -> Iterator[str]:
    """The modules that the import statements of some code name, with the packages that hold them."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for level, step in zip(steps, steps[2:], strict=False):
        with suppress(ImportError):
            if step.opname == "IMPORT_NAME":
                whole = resolve_name("." * level.argval + step.argval, package)
                yield from (whole.partition(".")[0], whole)


def renamed(code: CodeType) -> CodeType:
    """The same code, with the name that its user knows for its file."""
    # The compiler takes all code from "<string>" for what a dataclass generates.
    is_typed = code.co_filename == "<string>" and not code.co_qualname.startswith("__create_fn__")
    inner = tuple(renamed(one) if isinstance(one, CodeType) else one for one in code.co_consts)
    return code.replace(co_filename=NO_FILE if is_typed else file_name(code.co_filename), co_consts=inner)


def as_text(constant: Any) -> str:
    """Some code, or a constant in it, as text."""
    if isinstance(constant, CodeType):
        counts = constant.co_argcount, constant.co_posonlyargcount, constant.co_kwonlyargcount
        flags = constant.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS)
        names = constant.co_name, constant.co_names, constant.co_varnames, constant.co_freevars, constant.co_cellvars
        return repr((counts, flags, names, constant.co_code, constant.co_exceptiontable, as_text(constant.co_consts)))
    if isinstance(constant, tuple | frozenset):
        parts = sorted(map(as_text, constant)) if isinstance(constant, frozenset) else map(as_text, constant)
        return f"{type(constant).__name__}({', '.join(parts)})"
    return repr(constant)
