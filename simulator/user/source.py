"""Users' Python files: loading them, sending them to workers, and telling their errors."""

import ast
import dis
import hashlib
import linecache
import os
import sys
import traceback
import uuid
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

from steelyard.simulator.errors import InputError
from steelyard.simulator.origins import is_designers
from steelyard.simulator.reading.text import read_text
from steelyard.simulator.tables.rows import Row, Table
from steelyard.simulator.user.imports import Importer
from steelyard.simulator.user.notebooks import file_name
from steelyard.simulator.user.reads import Reads, noted

NO_FILE = "<no file>"
"""The name that code from `exec` or `python -c` is given in a copy."""
SentTable = tuple[tuple[str, str | None], str]
"""A table's path and sheet, and its text."""
sent_tables: dict[tuple[str, str | None], str] = {}
"""In a worker, the tables that came with a `Source`. They stand in for files that it does not have."""


class Source:
    """A user's Python file: its text and its module. The text travels with the work, so workers need no shared disk.

    There is one for each file, until that file, or one that it imported or read, is edited.
    """

    def __init__(self, path: str, text: str) -> None:
        self.path, self.text = path, text
        self.reads, self.importer = Reads(), Importer(os.path.dirname(path))
        self.tables: tuple[SentTable, ...] = ()
        """Its tables that are rule options. They travel with it too."""
        self._token = uuid.uuid4()

    @staticmethod
    def read(path: str | Path) -> "Source":
        noted(whole := os.path.abspath(os.path.expanduser(path)))
        return _current(whole, read_text(os.path.expanduser(path)))

    def __reduce__(self) -> tuple[Any, ...]:
        return _received, (self.path, self.text, self.tables, self._token)

    @property
    def hash(self) -> str:
        return hash_text(self.text)

    def files_read(self) -> Iterator[tuple[str, str | None]]:
        return self.reads.everything()

    @cached_property
    def module(self) -> ModuleType:
        return self.run(self.importer, "user")

    def modules(self) -> list[tuple[str, ModuleType]]:
        """The file's module, then the designer's modules that it imported, each with its globals' prefix."""
        found, packages = [("", self.module)], filter(None, list(self.importer.packages.values()))
        return found + [(f"{name}.", module) for package in packages for name, module in package.modules.items()]

    def reads_of(self, kind: type, table: Table) -> Iterator[tuple[bool, str, str]]:
        """Each use of a table through a global: whether it is within the game's class, its place, and the global."""
        aliases = {alias for alias, value in vars(self.module).items() if value is table}

        def reads(node: ast.AST, in_class: bool) -> Iterator[tuple[bool, str, str]]:
            if isinstance(node, ast.Name) and node.id in aliases and isinstance(node.ctx, ast.Load):
                yield in_class, f"{os.path.basename(self.path)}, line {node.lineno}", node.id
            if isinstance(node, ast.FunctionDef) and node.name == "__init__":
                children: Iterable[ast.AST] = node.body
            elif isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) in ("components", "factions"):
                children = ()
            else:
                children = ast.iter_child_nodes(node)
            for child in children:
                yield from reads(child, in_class or (isinstance(node, ast.ClassDef) and node.name == kind.__name__))

        return reads(ast.parse(self.text), False) if aliases else iter(())

    def run(self, importer: Importer, label: str) -> ModuleType:
        # The name is ours, so a file called random.py shadows nothing.
        module = ModuleType(f"steelyard_{label}_{hash_text(self.path + self.text)}")
        module.__file__, sys.modules[module.__name__] = self.path, module
        linecache.cache[self.path] = len(self.text), None, self.text.splitlines(keepends=True), self.path
        try:
            with importer.searching():
                importer.execute(module, self.text, self.reads)
        except (Exception, SystemExit) as error:
            _sources.pop(self.path, None)
            raise InputError(f"{os.path.basename(self.path)} cannot be loaded.\n{tell(error, self.path)}") from None
        return module


_sources: dict[str, Source] = {}


def _current(path: str, text: str) -> Source:
    if path not in _sources or _sources[path].text != text or _sources[path].reads.changed():
        _sources[path] = Source(path, text)
    return _sources[path]


@lru_cache(maxsize=256)
def _received(path: str, text: str, tables: tuple[SentTable, ...], token: object) -> Source:
    """Unpickles a `Source`. It is cached, so that a worker looks for edits once per source, and not per chunk."""
    if any(sent_tables.get(key) != table for key, table in tables):
        sent_tables.update(tables)
        if not all(os.path.exists(file) for (file, _), _ in tables):
            _sources.pop(path, None)
    return _current(path, text)


def hash_text(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()[:16]


def import_module(name: str) -> Any:
    """Imports a module that is installed, or lies in the current folder."""
    importer = Importer(os.getcwd())
    try:
        with importer.searching():
            return importer.import_module(Reads(), name)
    except (Exception, SystemExit) as error:
        raise InputError(f"The module {name} cannot be imported.\n{tell(error)}") from None


def is_deliberate(error: BaseException) -> bool:
    """Whether an exception comes from a `raise` in the designer's own code, and not from something that it called."""
    trace: Any = error.__traceback__
    while trace.tb_next:
        trace = trace.tb_next
    code = trace.tb_frame.f_code
    return is_designers(code.co_filename) and dis.opname[code.co_code[trace.tb_lasti]] == "RAISE_VARARGS"


def tell(error: BaseException, path: str | None = None) -> str:
    """The message for an exception in a user's code: the last line of their files that led to it, then its cause."""
    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}: {(error.text or '').strip()}\nSyntaxError: {error.msg}"
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if frame.filename == path or (frame.line and is_designers(frame.filename))]
    theirs = theirs or [frame for frame in frames if frame.filename in (NO_FILE, "<stdin>")]
    place = f"{file_name(theirs[-1].filename)}, line {theirs[-1].lineno}: {theirs[-1].line}\n" if theirs else ""
    notes = list(getattr(error, "__notes__", ()))
    if isinstance(error, AttributeError) and isinstance(error.obj, Row):
        notes.append(f"The table of {error.obj} has no column {error.name}. It has {', '.join(error.obj.__columns__)}.")
    return "\n".join([f"{place}{type(error).__name__}: {error}", *notes])
