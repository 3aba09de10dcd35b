"""Users' Python files: loading them, sending them to workers, and telling their errors."""

import hashlib
import importlib
import linecache
import os
import random
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from steelyard.simulator.errors import InputError
from steelyard.simulator.text import read_text


@dataclass(frozen=True)
class Source:
    """A file's text, which travels with the work so that a worker needs no shared disk."""

    path: str
    text: str

    @classmethod
    def read(cls, path: str | Path) -> "Source":
        return cls(os.path.abspath(os.path.expanduser(path)), read_text(os.path.expanduser(path)))

    @property
    def hash(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()[:16]

    @property
    def module(self) -> ModuleType:
        return _run(self)


@cache
def _run(source: Source) -> ModuleType:
    # The name is ours, and the folder is searched last, so a file called random.py shadows nothing.
    module = ModuleType(f"steelyard_user_{source.hash}")
    module.__file__, sys.modules[module.__name__] = source.path, module
    _search_last(os.path.dirname(source.path))
    linecache.cache[source.path] = len(source.text), None, source.text.splitlines(keepends=True), source.path
    try:
        exec(compile(source.text, source.path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"{os.path.basename(source.path)} cannot be loaded.\n{tell(error, source.path)}") from None
    return module


def _search_last(folder: str) -> None:
    if folder not in sys.path:
        sys.path.append(folder)


def import_module(name: str) -> Any:
    _search_last(os.getcwd())
    try:
        return importlib.import_module(name)
    except (Exception, SystemExit) as error:
        raise InputError(f"The module {name} cannot be imported.\n{tell(error)}") from None


def global_streams() -> tuple[Any, ...]:
    """It changes when anything draws on the modules `random` or `numpy.random`."""
    state: Any = np.random.get_state()
    return random.getstate(), state[1].tobytes(), state[2]


@contextmanager
def minding_the_seed() -> Iterator[None]:
    """Only a warning, since another thread of the user's program may be the one that draws."""
    before = global_streams()
    yield
    if global_streams() != before:
        _warn_once(
            "Something drew on the global `random` or `numpy.random`, so a seed may not give these games again. "
            "Draw only on `rng`."
        )


@cache
def _warn_once(warning: str) -> None:
    print(f"Warning: {warning}", file=sys.stderr)


def tell(error: BaseException, path: str | None = None) -> str:
    """An exception's cause, after the last line of the user's file that led to it."""
    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}: {(error.text or '').strip()}\nSyntaxError: {error.msg}"
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]
    place = f"{path}, line {own[-1].lineno}: {own[-1].line}\n" if own else ""
    return f"{place}{type(error).__name__}: {error}"
