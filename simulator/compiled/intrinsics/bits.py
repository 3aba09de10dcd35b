"""Bit sets for kernels: a 64-bit word stands for a set of up to 64 things, a bit each."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from steelyard.simulator.compiled.jit import Word, intrinsic, kernel

NONE = np.uint64(0)
ONE = np.uint64(1)


def _has_bmi2(context: Any) -> bool:
    return "+bmi2" in context.codegen().magic_tuple()[2]


@intrinsic
def _popcount(_: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda context, builder, signature, args: builder.ctpop(args[0])


@intrinsic
def _low_zeros(_: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda context, builder, signature, args: builder.cttz(args[0], ir.IntType(1)(0))


@intrinsic
def _high_zeros(_: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda context, builder, signature, args: builder.ctlz(args[0], ir.IntType(1)(0))


@intrinsic
def _deposit(_: Any, source: Any, mask: Any) -> Any:
    """The x86 instruction `pdep`, or zero on a processor without it."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        word = ir.IntType(64)
        if not _has_bmi2(context):
            return word(0)
        pdep = builder.module.declare_intrinsic("llvm.x86.bmi.pdep.64", fnty=ir.FunctionType(word, [word] * 2))
        return builder.call(pdep, args)

    return types.uint64(types.uint64, types.uint64), emit


@kernel
def bit(place: int) -> Word:
    return ONE << np.uint64(place)


@kernel
def has(word: Word, place: int) -> bool:
    return bool(word >> np.uint64(place) & ONE)


@kernel
def size(word: Word) -> int:
    return int(_popcount(word))


@kernel
def lowest(word: Word) -> int:
    return int(_low_zeros(word))


@kernel
def highest(word: Word) -> int:
    return 63 - int(_high_zeros(word))


@kernel
def without_lowest(word: Word) -> Word:
    return word & (word - ONE)


@kernel
def nth(word: Word, n: int) -> int:
    """The place of the n-th set bit, counted from zero."""
    found = _deposit(bit(n), word)
    if found:
        return lowest(found)
    for _ in range(n):
        word = without_lowest(word)
    return lowest(word)


@kernel
def first_byte(word: Word, value: int) -> int:
    """The place of the lowest byte that has this value, or 8."""
    ones = np.uint64(0x0101_0101_0101_0101)
    differences = word ^ ones * np.uint64(value)
    return lowest((differences - ones) & ~differences & ones << np.uint64(7)) >> 3
