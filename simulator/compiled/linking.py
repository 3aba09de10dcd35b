"""A Numba pipeline for kernels that are only ever inlined, which stops short of machine code.

Numba would optimise each such kernel together with all that it calls, and emit that as machine code which nothing runs,
since callers link its LLVM module instead. Here only the function itself is tidied. The rest is done once, in the
`entry` or `routine` into which it is inlined.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import register_pass
from numba.core.typed_passes import NativeLowering


class _Unemitted(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True  # Here Numba would also hand the module to LLVM's engine, which emits it.


@register_pass(mutates_CFG=True, analysis_only=False)
class _LowerForLinking(NativeLowering):  # type: ignore[misc]
    _name = "steelyard_lower_for_linking"

    def run_pass(self, state: Any) -> bool:
        state.library = _Unemitted(state.targetctx.codegen(), state.func_id.func_qualname)
        state.flags.no_compile = True
        super().run_pass(state)
        # Callers find a kernel by its entry point, which must be a built-in function of its own. It is never called.
        entry_point = object().__sizeof__
        state.cr = state.cr._replace(cfunc=entry_point)
        state.targetctx.insert_user_function(entry_point, state.cr.fndesc, [state.library])
        return True


class ForLinking(Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        [pipeline] = super().define_pipelines()
        pipeline.passes = [(_LowerForLinking if step is NativeLowering else step, why) for step, why in pipeline.passes]
        pipeline.finalize()
        return [pipeline]
