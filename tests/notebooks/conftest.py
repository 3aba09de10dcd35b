import __future__

import ast
import linecache
import sys
import textwrap
import zlib
from types import ModuleType

import pytest


class Notebook:
    """Runs cells as IPython does: in `__main__`, a statement at a time, each cell under a name of its own."""

    def __init__(self, monkeypatch):
        self._monkeypatch = monkeypatch
        self.restart()

    def restart(self):
        self.main, self._flags = ModuleType("__main__"), 0
        self._monkeypatch.setitem(sys.modules, "__main__", self.main)
        self.run("import steelyard")

    def run(self, *cells):
        for text in map(textwrap.dedent, cells):
            path = f"/cells{id(self.main)}/{zlib.crc32(text.encode())}.py"
            linecache.cache[path] = len(text), None, text.splitlines(keepends=True), path
            for statement in ast.parse(text).body:
                code = compile(ast.Module([statement], []), path, "exec", self._flags, dont_inherit=True)
                self._flags |= code.co_flags & __future__.annotations.compiler_flag
                exec(code, vars(self.main))
        return self.main


@pytest.fixture
def notebook(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return Notebook(monkeypatch)
