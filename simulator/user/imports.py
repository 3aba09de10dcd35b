"""Importing a designer's own modules: from the right folder, and as they are on disk now.

Python keeps one module for each name until it exits. So a second game would get the first one's `helper.py`, and a
notebook would never see an edit. A designer's code is therefore run with an `__import__` of ours.
"""

import builtins
import importlib
import os
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from steelyard.simulator.contents import contents, named_values
from steelyard.simulator.origins import is_designers
from steelyard.simulator.user.reads import Reads

_lock = threading.RLock()


@dataclass
class Package:
    """A top-level module of the designer's, with the submodules that have been imported."""

    spec: ModuleSpec
    reads: Reads = field(default_factory=Reads)
    modules: dict[str, ModuleType] = field(default_factory=dict)
    loaded_as: ModuleSpec | None = None
    """The top module's `__spec__`, which `importlib.reload` replaces."""


_shared: dict[str, Package] = {}
"""Designers' packages by path. A game and a strategy that import one file get one module, and so the same classes."""
_added_to_path: list[str] = []
"""The folders of designers' files, and those that the files added themselves."""


def package_of(module: ModuleType) -> Package | None:
    return next((package for package in _shared.values() if package.modules.get(module.__name__) is module), None)


class Importer:
    """Runs one file of a designer's, and finds what it imports.

    Given a way to compile and names to add to the builtins, it makes private copies of the modules, to experiment on.
    """

    def __init__(
        self, folder: str, build: Callable[[Any, str], CodeType] | None = None, names: Mapping[str, Any] | None = None
    ) -> None:
        self.packages: dict[str, Package | None] = {}
        """The packages that the file has imported, by top-level name. None stands for a library."""
        self._folder, self.build, self.names = folder, build, names or {}
        self._known = {} if build else _shared
        self._folders: Callable[[], list[str]] = lambda: [folder]

    @contextmanager
    def searching(self) -> Iterator[None]:
        """A context in which imports search this folder, and any added to `sys.path`, before other designers'."""
        with _lock:
            others = [entry for entry in sys.path if entry in _added_to_path]
            sys.path[:] = before = [entry for entry in sys.path if entry not in _added_to_path]
            sys.path.append(self._folder)  # Last, so that a file called random.py shadows nothing.
            self._folders = lambda: [entry for entry in sys.path if entry not in before or entry == self._folder]
            try:
                yield
            finally:
                self._folders = self._folders().copy
                _added_to_path.extend(entry for entry in sys.path if entry not in before)
                sys.path[:] = dict.fromkeys([*sys.path, *others])

    def execute(self, module: ModuleType, text: str | bytes, reads: Reads) -> None:
        # Never from __pycache__, which misses an edit within a second that leaves the size as it was.
        path = str(module.__file__)
        code = self.build(text, path) if self.build else compile(text, path, "exec", dont_inherit=True)
        reads.listen_to(path)
        vars(module)["__builtins__"] = self.builtins(partial(self.import_for, reads))
        exec(code, vars(module))

    def builtins(self, importing: Callable[..., Any]) -> dict[str, Any]:
        return {**vars(builtins), **self.names, "__import__": importing}

    def import_module(self, reads: Reads, name: str, package: str | None = None) -> Any:
        level = len(name) - len(name.lstrip("."))
        return self.import_for(reads, name[level:], {"__package__": package}, None, ["__name__"], level)

    def import_for(
        self, reads: Reads, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        if name == "importlib" and not level:  # Its `import_module` would pass this function by.
            stand_in = ModuleType(name)
            vars(stand_in).update(__getattr__=partial(getattr, importlib), __path__=importlib.__path__)
            vars(stand_in)["import_module"] = partial(self.import_module, reads)
            return stand_in
        top = ((globals.get("__package__") or "") if level else name).partition(".")[0]
        if not (package := self.packages[top] if top in self.packages else self._find(top)):
            return builtins.__import__(name, globals, locals, fromlist, level)
        reads.imported.add(package.reads)
        with _lock, self._showing(package):
            return builtins.__import__(name, globals, locals, fromlist, level)

    def _find(self, top: str) -> Package | None:
        with _lock:
            self.packages[top] = None
            if not (spec := self._locate(top)):
                return None
            package, present = self._known.get(_place(spec)), getattr(sys.modules.get(top), "__spec__", None)
            is_present = not self.build and _place(present) == _place(spec)
            by_caller = is_present and present is not (package and package.loaded_as)
            if package and not by_caller and not package.reads.changed():
                self.packages[top] = package
                return package
            package = self.packages[top] = self._known[_place(spec)] = Package(spec)
            old = _take(top) if is_present else {}
            if by_caller:
                self._adopt_if_current(package, old)
            return package

    def _locate(self, top: str) -> ModuleSpec | None:
        """Where a module lies, if it is the designer's own."""
        present = sys.modules.get(top)
        if not top or top in ("__main__", *sys.builtin_module_names):
            return None
        if present and not is_designers(_place(getattr(present, "__spec__", None))):
            return None
        PathFinder.invalidate_caches()
        if (usual := PathFinder.find_spec(top)) and not is_designers(_place(usual)):
            return None
        specs = PathFinder.find_spec(top, self._folders()), usual, PathFinder.find_spec(top, _added_to_path[::-1])
        # The nearest that holds code: a folder of pictures called `cards` does not hide a cards.py further off.
        found = min(filter(None, specs), key=lambda spec: not _holds_code(spec), default=None)
        if found and not found.origin:  # Python would look for such a folder again whenever `sys.path` changes.
            found.submodule_search_locations = list(found.submodule_search_locations or ())
        return found if found and (found.origin or ".py").endswith(".py") else None

    def _adopt_if_current(self, package: Package, theirs: dict[str, ModuleType]) -> None:
        """Reuses the calling program's import of a package, if it is up to date, so that both share its classes."""
        for name in theirs:
            self.import_module(package.reads, name)
        top = package.spec.name
        if all(_same(module, theirs[name], top) for name, module in package.modules.items() if name in theirs):
            _take(top)
            sys.modules.update(theirs)
            package.modules, package.loaded_as = theirs, theirs[top].__spec__

    @contextmanager
    def _showing(self, package: Package) -> Iterator[None]:
        """Puts a package into `sys.modules` for one import. It stays there if no other module had its name."""
        top = package.spec.name
        has_name = top in package.modules and sys.modules.get(top) is package.modules[top]
        displaced = {} if has_name else _take(top)
        sys.modules.update(package.modules)
        sys.meta_path.insert(0, finder := _Finder(self, package))
        try:
            yield
        finally:
            sys.meta_path.remove(finder)
            if not has_name and (displaced or self.build):
                _take(top)
                sys.modules.update(displaced)


@dataclass(eq=False)
class _Finder:
    importer: Importer
    package: Package

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if name.partition(".")[0] != self.package.spec.name:
            return None
        found = self.package.spec if path is None else PathFinder.find_spec(name, path)
        if not found or not (found.origin or ".py").endswith(".py"):
            return None
        spec = ModuleSpec(name, _Loader(name, found.origin or "", self), origin=found.origin)
        spec.has_location = bool(found.origin)
        if found.submodule_search_locations is not None:
            spec.submodule_search_locations = list(found.submodule_search_locations)
        return spec


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, finder: _Finder) -> None:
        super().__init__(name, path)
        self._importer, self._package = finder.importer, finder.package

    def exec_module(self, module: ModuleType) -> None:
        package = self._package
        package.modules[self.name] = module
        package.loaded_as = package.loaded_as or module.__spec__
        try:
            if self.path:
                package.reads.note(self.path)
                self._importer.execute(module, self.get_data(self.path), package.reads)
        except BaseException:
            del package.modules[self.name]
            raise


def _place(spec: ModuleSpec | None) -> str:
    """A module's file, or the folder of a package without one. A module that has neither is Python's own."""
    if spec and spec.has_location:
        return os.path.abspath(str(spec.origin))
    folder = next(iter(spec.submodule_search_locations or ()), None) if spec else None
    return os.path.abspath(folder) if folder else "<frozen >"


def _holds_code(spec: ModuleSpec) -> bool:
    folders = spec.submodule_search_locations or ()
    return bool(spec.origin) or any(any(Path(folder).rglob("*.py")) for folder in folders)


def _take(top: str) -> dict[str, ModuleType]:
    return {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] == top}


def _same(fresh: ModuleType, old: ModuleType, top: str) -> bool:
    """Whether the imported module `old` still matches `fresh`, just loaded from its file, apart from filled caches."""

    def outline(value: Any) -> Any:
        value = getattr(value, "fget", None) or getattr(value, "__wrapped__", value)
        home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
        if isinstance(value, ModuleType | type | FunctionType) and str(home).partition(".")[0] != top:
            return getattr(value, "__code__", None) or id(value)
        return (value.__code__, contents(value.__defaults__)) if isinstance(value, FunctionType) else contents(value)

    now, then = ({name: outline(value) for name, value in named_values(module).items()} for module in (fresh, old))
    return all(value in ({}, []) or (name in then and value == then[name]) for name, value in now.items())
