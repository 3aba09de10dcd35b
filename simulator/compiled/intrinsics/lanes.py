"""A short array of words as one value, so that `&`, `|`, `^`, `+` and `<<` act on all of them at once.

LLVM uses the widest vector instructions that the processor has, and plain ones if it has none.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, overload, register_model

from steelyard.simulator.compiled.jit import intrinsic

WIDTH = 12
_VECTOR = ir.VectorType(ir.IntType(64), WIDTH)


class _Lanes(types.Type):  # type: ignore[misc]
    pass


_LANES = _Lanes("Lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _start(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    return builder.bitcast(context.make_array(kind)(context, builder, array).data, _VECTOR.as_pointer())


@intrinsic
def load(_: Any, words: Any) -> Any:
    """Loads a contiguous array of `WIDTH` words as one vector value."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_start(context, builder, words, args[0]), align=8)

    return _LANES(words), emit


@intrinsic
def store(_: Any, words: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[1], _start(context, builder, words, args[0]), align=8)

    return types.void(words, _LANES), emit


def _define(operation: Any, instruction: str) -> None:
    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            other = args[1]
            if right != _LANES:  # A single word stands for itself in every lane.
                other = builder.insert_element(_VECTOR(None), other, ir.IntType(32)(0))
                other = builder.shuffle_vector(other, other, ir.VectorType(ir.IntType(32), WIDTH)(None))
            return getattr(builder, instruction)(args[0], other)

        return _LANES(_LANES, right if right == _LANES else types.uint64), emit

    def choose(left: Any, right: Any) -> Any:
        return (lambda left, right: apply(left, right)) if left == _LANES else None

    overload(operation, strict=False, jit_options={"forceinline": True, "_nrt": False})(choose)


for _operation, _instruction in [("and_", "and_"), ("or_", "or_"), ("xor", "xor"), ("add", "add"), ("lshift", "shl")]:
    _define(getattr(operator, _operation), _instruction)
