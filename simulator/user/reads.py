"""Which files a designer's code has read, so that no figure outlives an edit to one of them.

Python tells an audit hook of every file that is opened. The call stack shows whose code asked for it.
"""

import hashlib
import os
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from importlib.util import source_from_cache
from types import FrameType
from typing import Any
from weakref import WeakSet

from steelyard.simulator.metadata import Digests
from steelyard.simulator.origins import is_designers, is_ours

_UNSTEADY = "changed between two reads"
_WRITING = os.O_WRONLY | os.O_APPEND | os.O_TRUNC | os.O_CREAT
_EVENTS = frozenset({"open", "sqlite3.connect", "os.listdir", "os.scandir"})

_listening: defaultdict[str, WeakSet["Reads"]] = defaultdict(WeakSet)
"""For each file of code, by its name: the `Reads` that note what that code opens."""
_written: set[str] = set()
"""The files that designers' code has written, such as logs and caches. They do not count as its input."""
last_read: Digests = {}
"""Every file that designers' code has read or looked for, even code that then failed, as it last was."""


class Reads:
    """The files that some code has read so far, with links to the `Reads` of the designer's modules that it imports."""

    def __init__(self) -> None:
        self.files: Digests = {}
        """A digest of each file, by its path as the code gave it. A folder that it listed ends in a separator."""
        self.tables: dict[tuple[str, str | None], str | None] = {}
        """A digest of the file of each table that it read, by the path and the sheet."""
        self.imported: set[Reads] = set()
        self.in_rules: set[tuple[str, str | None]] = set()
        """The tables that are rule options. Rules hold their contents, so it does not matter how they are saved."""

    def listen_to(self, code_file: str) -> None:
        _install_hook()
        _listening[code_file].add(self)

    def note(self, path: str) -> None:
        if self.files.setdefault(path, now := noted(path)) != now:
            self.files[path] = _UNSTEADY

    def forget_edited_data(self) -> None:
        noted = self.files.copy()
        self.files = {path: then for path, then in noted.items() if path.endswith(".py") or digest(path) == then}

    def everything(self, with_rules: bool = False) -> Iterator[tuple[str, str | None]]:
        found = [self]
        for reads in found:
            found += [other for other in reads.imported.copy() if other not in found]
            yield from (entry for entry in reads.files.copy().items() if entry[0] not in _written)
            tables = reads.tables.copy().items()
            yield from ((key[0], then) for key, then in tables if with_rules or key not in self.in_rules)

    def changed(self) -> list[str]:
        return [path for path, then in self.everything(with_rules=True) if digest(path) != then]


def note_table(caller: FrameType, path: str, sheet: str | None) -> None:
    """Notes a table that the designer's code has asked for. The hook hears nothing of it, since steelyard opens it."""
    for reads in _readers(caller):
        reads.tables.setdefault((path, sheet), noted(path))


def inputs_so_far() -> Digests:
    """`last_read`, without folders, and without the files that designers' code writes itself."""
    return {path: then for path, then in last_read.copy().items() if path not in _written and path[-1] != os.sep}


def noted(path: str) -> str | None:
    """A file's digest, which is also kept in `last_read`."""
    last_read[path] = digest(path)
    return last_read[path]


def digest(path: str) -> str | None:
    with suppress(OSError, ValueError):
        if path.endswith(os.sep):
            return str(sorted(os.listdir(path)))
        if os.path.isfile(path):
            facts = os.stat(path)
            return _hash_file(os.path.abspath(path), (facts.st_ino, facts.st_size, facts.st_mtime, facts.st_ctime_ns))
    return None


@lru_cache(maxsize=4096)
def _hash_file(path: str, stamp: object) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


@cache
def _install_hook() -> None:
    sys.addaudithook(_hear)


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _EVENTS or isinstance(arguments[0], int) or not (caller := sys._getframe().f_back):
        return
    if not (readers := _readers(caller)) or not is_designers(path := os.fsdecode(arguments[0] or ".")):
        return
    if event == "open" and arguments[2] & _WRITING:
        _written.add(path)
        return
    if event.startswith("os."):
        if caller.f_code.co_filename.startswith("<frozen importlib"):
            return  # It is only looking for a module.
        path = os.path.join(path, "")
    with suppress(ValueError):
        path = source_from_cache(path)
    for reads in readers:
        reads.note(path)


def _readers(frame: FrameType | None) -> list[Reads]:
    """The `Reads` of all the designer's code on the stack above steelyard, or none if a library is being imported."""
    found: list[Reads] = []
    while frame:
        name = frame.f_code.co_filename
        if is_ours(name):
            return found
        if frame.f_code.co_name == "<module>" and name not in _listening and not is_designers(name):
            break
        found += _listening.get(name, ())
        frame = frame.f_back
    return []
