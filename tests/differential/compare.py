"""Runs a function as machine code and in CPython. The machine may give up, but may never answer differently."""

import itertools
import linecache
import sys
import warnings
from contextlib import contextmanager
from types import ModuleType
from typing import NamedTuple

from differential.programs import source_of
from steelyard.simulator.native.bail import Bail
from steelyard.simulator.native.machine import Machine

AGREED, RAISED, BAILED, DIFFERED = "agreed", "raised in both", "bailed", "differed"
_numbers = itertools.count()


class Verdict(NamedTuple):
    kind: str
    detail: str = ""
    """Why it bailed, or how it differed."""


class Optimising:
    """A machine that answers with optimised code, if that agrees with its plain code. The two are compiled apart."""

    def __init__(self):
        self.machine = Machine(caches=False)

    def call(self, function, *arguments):
        plain = self.machine.call(function, *arguments)
        self.machine.optimise()
        optimised = self.machine.call(function, *arguments)
        if repr(plain) != repr(optimised) and not (isinstance(plain, Bail) and isinstance(optimised, Bail)):
            raise AssertionError(f"Plain code gave {plain!r}, and optimised code {optimised!r}")
        return optimised


def compare(machine, function, *arguments):
    """The machine goes first, since CPython may change a constant."""
    try:
        ours = machine.call(function, *arguments)
    except Exception as error:
        return Verdict(DIFFERED, f"The machine itself raised {error!r}")
    try:
        theirs = repr(function(*arguments))
    except Exception as error:
        if isinstance(ours, Bail):
            return Verdict(RAISED, type(error).__name__)
        return Verdict(DIFFERED, f"CPython raised {error!r}\nNative:  {ours!r}")
    if isinstance(ours, Bail):
        return Verdict(BAILED, ours.why)
    return Verdict(AGREED) if repr(ours) == theirs else Verdict(DIFFERED, f"CPython: {theirs}\nNative:  {ours!r}")


@contextmanager
def loaded(source):
    """A fresh module made from the text, whose source `inspect` can find."""
    module = ModuleType(f"generated_{next(_numbers)}")
    path = module.__file__ = f"{module.__name__}.py"
    linecache.cache[path] = len(source), None, source.splitlines(keepends=True), path
    sys.modules[module.__name__] = module
    try:
        with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
            exec(compile(source, path, "exec"), vars(module))
        yield module
    finally:
        del sys.modules[module.__name__]
        linecache.cache.pop(path, None)


def compare_pack(machine, pack):
    """For each program, the verdict on each of its inputs."""
    with loaded(source_of(pack)) as module:
        return [
            [compare(machine, module.run, which, *arguments) for arguments in program.inputs]
            for which, program in enumerate(pack)
        ]


def difference(machine, pack):
    """The pack's source and the first call on which the engines differ, or None."""
    for which, verdicts in enumerate(compare_pack(machine, pack)):
        for arguments, verdict in zip(pack[which].inputs, verdicts, strict=True):
            if verdict.kind == DIFFERED:
                return f"{source_of(pack)}\nrun{(which, *arguments)!r}\n{verdict.detail}"
    return None


def smallest_difference(machine, pack, which):
    """The difference in one program of a pack, with every statement dropped that it does not need."""
    program = pack[which]
    if not (found := difference(machine, [program])):
        return difference(machine, pack) or f"{source_of(pack)}\nProgram {which} differed once, but not again."
    for place in reversed(range(len(program.statements) - 1)):
        shorter = program._replace(statements=program.statements[:place] + program.statements[place + 1 :])
        if still := difference(machine, [shorter]):
            program, found = shorter, still
    return found
