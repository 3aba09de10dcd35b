"""From LLVM's text to machine code in this process, by way of a cache on disk.

    linker.load(unit)    gives the address of the unit's entry

Code is cached by all that decides it: its text, the compiler's own source, the processor and the version of LLVM. The
text holds no address and no line number, so an edit compiles only the functions that it changed.
"""

import ctypes
import hashlib
import os
import pickle
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm
from numba import config
from numba.core.codegen import get_host_cpu_features
from platformdirs import user_cache_path

from steelyard.simulator import lanes
from steelyard.simulator.compiled.cache import SealedFiles
from steelyard.simulator.native.translate.body import Unit
from steelyard.simulator.native.translate.functions import ENTRY
from steelyard.simulator.native.translate.words import Runtime, translate_runtime

_HERE = Path(__file__).parent
_IS_WINDOWS = sys.platform == "win32"
_FROM_C = "log", "exp", "pow"


def _processor() -> dict[str, str]:
    """The processor that Numba compiles for, which NUMBA_CPU_NAME and NUMBA_CPU_FEATURES can set."""
    # LLVM's own function raises where it can list no features, as on some ARM processors.
    features = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
    return {"cpu": llvm.get_host_cpu_name() if config.CPU_NAME is None else config.CPU_NAME, "features": features}


def _target(optimise: bool) -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    # LLVM's older linker aborts the process if code lands more than 2 GB from what it calls. On Windows llvmlite has
    # no other, so there code holds whole addresses, as Numba's does.
    reach = {"reloc": "static", "codemodel": "jitdefault"} if _IS_WINDOWS else {"reloc": "pic", "codemodel": "small"}
    return llvm.Target.from_default_triple().create_target_machine(**_processor(), **reach, opt=2 * optimise, jit=True)


def _compile(text: str, optimise: bool) -> bytes:
    context, target = llvm.create_context(), _target(optimise)
    with llvm.parse_assembly(text, context) as module:
        module.triple, module.data_layout = target.triple, str(target.target_data)
        module.verify()
        if optimise:
            options = llvm.create_pipeline_tuning_options(speed_level=2)
            options.loop_unrolling = options.loop_vectorization = options.loop_interleaving = False
            passes = llvm.create_pass_builder(target, options)
            passes.getModulePassManager().run(module, passes)
        return bytes(target.emit_object(module))


@cache
def cache_files() -> SealedFiles:
    key = hashlib.sha256(repr((llvmlite.__version__, llvm.get_default_triple(), _processor())).encode())
    sources = *sorted(_HERE.glob("runtime/*.py")), *sorted(_HERE.glob("translate/*.py"))
    for path in (*sources, Path(lanes.__file__), Path(__file__)):
        key.update(path.read_bytes())
    folder = Path(os.environ.get("STEELYARD_CACHE") or user_cache_path("steelyard"), f"native-{key.hexdigest()[:16]}")
    with suppress(OSError):  # Without a cache, each start compiles again.
        folder.mkdir(parents=True, exist_ok=True)
    return SealedFiles(folder / "code")


@cache
def _runtime() -> tuple[Runtime, bytes]:
    if not (kept := cache_files().load("runtime")):
        runtime = translate_runtime()
        cache_files().save("runtime", kept := pickle.dumps((runtime, _compile(runtime.whole(), optimise=True))))
    runtime, code = pickle.loads(kept)
    return runtime, code


class Linker:
    def __init__(self, files: SealedFiles | None) -> None:
        self.runtime, code = _runtime()
        self._files, self._libraries = files, dict[str, Any]()
        """Each is unloaded once nothing holds it."""
        self._jit = llvm.create_lljit_compiler(_target(optimise=False), use_jit_link=not _IS_WINDOWS)
        library = llvm.JITLibraryBuilder().export_symbol("machine").export_symbol("calls.call")
        if sys.platform == "win32":  # A process may hold several C libraries there, and only this one rounds as Python.
            for name in _FROM_C:
                library.import_symbol(name, ctypes.cast(ctypes.cdll.ucrtbase[name], ctypes.c_void_p).value)
        made = self._link("runtime", code, library)
        self.state, self.call = made["machine"], made["calls.call"]
        """The addresses of the machine's state, and of the routine that calls any function."""

    def _link(self, name: str, code: bytes, library: Any) -> Any:
        self._libraries[name] = library.add_object_img(code).add_current_process().link(self._jit, name)
        return self._libraries[name]

    def load(self, unit: Unit) -> int:
        text = "\n".join(unit.texts)
        name = f"{ENTRY}.{hashlib.sha256(text.encode()).hexdigest()[:32]}"
        if name not in self._libraries:
            if not (code := self._files and self._files.load(name)):
                module = self.runtime.around(text.replace(f"@{ENTRY}(", f"@{name}("), unit.called, unit.is_hot)
                code = _compile(module, unit.is_hot)
                if self._files:
                    self._files.save(name, code)
            self._link(name, code, llvm.JITLibraryBuilder().add_jit_library("runtime").export_symbol(name))
        return int(self._libraries[name][name])
