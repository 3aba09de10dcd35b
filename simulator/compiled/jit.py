"""Compiling kernels, and caching them safely."""

import hashlib
import importlib
import os
import re
import sys
import threading
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple, Protocol, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable
from platformdirs import user_cache_path

from steelyard.simulator.compiled.cache import SealedFiles
from steelyard.simulator.compiled.linking import ForLinking

Record = Any
"""A NumPy structured record, whose fields kernels read as attributes."""
Word = Any
"""An unsigned 64-bit integer. Adding a signed one to it makes a float in Numba, so never mix them."""

signed = cast(Callable[[Any], int], np.int64)
"""Converts a `Word`, or any other number, to a signed 64-bit integer."""

F = TypeVar("F", bound=Callable[..., Any])

# Kernels allocate nothing, so they need no reference counts; nor do they check for division by zero.
_FLAGS = {"_nrt": False, "error_model": "numpy"}
_lock = threading.RLock()


class Order(NamedTuple):
    """What another process needs to compile an `entry` into the cache: names of modules, and types of arguments."""

    module: str
    name: str
    game: str
    signature: tuple[Any, ...] = ()


class Helper(Protocol):
    def take(self, order: Order) -> bool:
        """Offers it an order, and gives whether it was taken."""

    def swap(self, order: Order) -> Order:
        """Offers it an order in place of one that it has not begun, and gives the one that is left to this thread."""

    def start(self) -> None:
        """Tells it that this thread has begun to compile."""


helper = ContextVar[Helper | None]("helper", default=None)
"""Who compiles strategies for this thread: see `aside`."""
_orders: dict[Any, Order] = {}
"""The order for each `entry` that has a cache, and takes nothing but a game."""
_NOT_YET = 1


def kernel(function: F) -> F:
    """Makes a function callable from compiled code, where it is inlined."""
    register = register_jitable(forceinline=True, no_cfunc_wrapper=True, pipeline_class=ForLinking, **_FLAGS)
    return cast(F, register(function))


def large_kernel(function: F) -> F:
    """Makes a kernel that is called and not inlined, since it is large and has several callers."""
    # Unless it is set, `forceinline` is inherited from the first caller.
    register = register_jitable(forceinline=False, no_cfunc_wrapper=True, pipeline_class=ForLinking, **_FLAGS)
    return cast(F, register(function))


def checked_kernel(function: Callable[..., Any]) -> None:
    """Makes a user's function callable from compiled code, with its indices and divisions checked."""
    register_jitable(boundscheck=True, _nrt=True, error_model="python", forceinline=True)(function)


@kernel
def index(value: Any) -> int:
    """Casts a value from 0 to 65,535 to an index that the compiler knows is not negative, and so need not wrap."""
    return signed(np.uint16(value))


intrinsic: Callable[[Callable[..., Any]], Any] = numba.extending.intrinsic
"""Makes a kernel of a function that writes LLVM instructions."""


def routine(function: F) -> F:
    """Makes a `large_kernel` with machine code of its own, so that it can call itself or be passed from Python."""
    return cast(F, numba.njit(forceinline=False, no_cfunc_wrapper=True, **_FLAGS)(function))


def bind(function: Callable[..., Any], **names: Any) -> Any:
    """Compiles a copy of a generic kernel in which some of its globals are given values.

    A closure would do the same, but Numba cannot cache one.
    """
    bound = FunctionType(function.__code__, function.__globals__ | names, function.__name__)
    bound.__qualname__ = f"{function.__name__}_{names['game'].__name__.replace('.', '_')}"
    return numba.njit(nogil=True, no_cfunc_wrapper=True, **_FLAGS)(bound)


@cache
def entry(function: Callable[..., Any], game: Any, **names: Any) -> Any:
    """Makes a kernel callable from Python, without the GIL, and cached on disk.

    `game` is a module of rules, which generic kernels reach through their global of that name.
    """
    compiled = bind(function, game=game, **names)
    source = Path(function.__code__.co_filename)
    with _lock:
        before = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(folder := cache_folder(source, Path(game.__file__)))
        try:
            compiled.enable_caching()
            cached = compiled._cache  # noqa: SLF001 (Numba has no public way to replace its files.)
            # If it cannot write in that folder, Numba picks one that all versions share. So files have the hash too.
            stem = Path(cached.cache_path, f"{cached._impl.filename_base}.{folder.name[:8]}")  # noqa: SLF001
            cached._cache_file = SealedFiles(stem)  # noqa: SLF001
            if not names:
                _orders[compiled] = Order(function.__module__, function.__name__, game.__name__)
        except RuntimeError:
            pass  # Nowhere to write: compile on each start instead.
        finally:
            numba.config.CACHE_DIR = before
    return compiled


def _types_of(arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(map(numba.typeof, arguments))


def ready(compiled: Any, *arguments: Any) -> Any:
    """Compiles a kernel from `entry` for arguments of these types, with a notice if it was not in the cache."""
    return _compile(compiled, _types_of(arguments))


def _compile(compiled: Any, signature: tuple[Any, ...]) -> Any:
    if signature not in compiled.overloads:
        with numba.core.event.install_listener("numba:compile", _Notice()):
            compiled.compile(signature)
    return compiled.overloads[signature]


def fill(order: Order) -> None:
    function = getattr(importlib.import_module(order.module), order.name)
    _compile(entry(function, importlib.import_module(order.game)), order.signature)


def ready_or_swap(compiled: Any, *arguments: Any) -> None:
    """`ready`, except that it may leave this kernel to the helper, and compile one of the helper's instead."""
    order, aside = _orders.get(compiled), helper.get()
    if order and aside:
        fill(aside.swap(order._replace(signature=_types_of(arguments))))
    else:
        ready(compiled, *arguments)


def run(function: Callable[..., Any], game: Any, *arguments: Any) -> Any:
    """Calls a kernel from Python."""
    compiled = entry(function, game)
    if not compiled.overloads:
        ready(compiled, *arguments)
    return compiled(*arguments)


def address(compiled: Any, *arguments: Any) -> int:
    """The address of a kernel's machine code, compiled for arguments of these types, for `pointers.call`."""
    order, aside = _orders.get(compiled), helper.get()
    if order and aside and not compiled.overloads and aside.take(order._replace(signature=_types_of(arguments))):
        return _NOT_YET
    result = ready(compiled, *arguments)
    if result.signature.return_type != numba.int64:
        raise TypeError(f"{compiled.__name__} must return an int64, not {result.signature.return_type}")
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


class _Notice(numba.core.event.Listener):  # type: ignore[misc]
    given = False

    def on_start(self, event: object) -> None:
        if not _Notice.given:
            _Notice.given = True
            print("Compiling for this machine. Later runs start at once.", file=sys.stderr)
        if aside := helper.get():
            aside.start()

    def on_end(self, event: object) -> None:
        pass


@cache
def cache_folder(*sources: Path) -> Path:
    """The cache folder for machine code, named for a hash of the modules beside each source, and those below them.

    Numba itself notices neither an edit to a callee in another file nor a change of bounds checking.
    """
    key, here = hashlib.sha256(repr((numba.__version__, numba.config.BOUNDSCHECK)).encode()), Path(__file__).parent
    files = {*here.parent.glob("*.py")}  # Kernels take constants and small functions from the top of `simulator`.
    for folder in {here, *(source.parent for source in sources)}:
        # A designer's folder may hold anything, and `user.compiled_game` keys on the files that the game imports.
        files.update(folder.glob("**/*.py" if folder.is_relative_to(here.parents[1]) else "*.py"))
    for path in sorted(files):
        key.update(path.read_bytes())
    root = os.environ.get("STEELYARD_CACHE") or user_cache_path("steelyard")
    return Path(root, key.hexdigest()[:16])


def tell_typing(error: Exception) -> str:
    """A short message for an error in compiling: the innermost of Numba's nested messages, and the user's line."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    if "intrinsic same" in text.lower():
        return "It must return one of its moves, on every path."
    place = re.search(r'File "([^"]*)", line ([0-9]+):\s*\n.*?\n\s*(\S[^\n]*)\n\s*\^', text, re.DOTALL)
    innermost = text[: place.start() if place else None].split("Failed in nopython")[-1]
    lines = [line.strip() for line in innermost.splitlines()]
    cause = next((line for line in lines[1:] if line), lines[0])[:300]
    return f"{place[1]}, line {place[2]}: {place[3]}\n{cause}" if place else cause
