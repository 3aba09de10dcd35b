"""Raw memory and calls by address, so that one compiled driver serves every strategy."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from steelyard.simulator.compiled.jit import intrinsic

_BYTES = ir.IntType(8).as_pointer()


@intrinsic
def record_at(_: Any, address: Any, dtype: Any) -> Any:
    """The record of that type which lies at an address."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(dtype.dtype))

    return dtype.dtype(types.intp, dtype), emit


@intrinsic
def scratch(_: Any, dtype: Any) -> Any:
    """A record on the stack, with arbitrary contents. It lasts until the calling kernel returns."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        with builder.goto_entry_block():
            words = builder.alloca(ir.IntType(64), (dtype.dtype.size + 7) // 8)
        return builder.bitcast(words, context.get_value_type(dtype.dtype))

    return dtype.dtype(dtype), emit


@intrinsic
def copy(_: Any, target: Any, source: Any) -> Any:
    """Copies one record onto another of the same type."""
    if target != source:
        return None

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        onto, origin = (builder.bitcast(pointer, _BYTES) for pointer in args)
        cgutils.raw_memcpy(builder, onto, origin, cgutils.intp_t(target.size), 1)

    return types.void(target, source), emit


@intrinsic
def clear(_: Any, record: Any) -> Any:
    """Sets every byte of a record to zero."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        cgutils.memset(builder, args[0], cgutils.intp_t(record.size), 0)

    return types.void(record), emit


@intrinsic
def same(_: Any, one: Any, other: Any) -> Any:
    """Whether two records of one type have the same bytes."""
    if one != other:
        return None

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        whole = ir.IntType(8 * one.size).as_pointer()
        return builder.icmp_unsigned("==", *(builder.load(builder.bitcast(arg, whole), align=1) for arg in args))

    return types.boolean(one, other), emit


@intrinsic
def where(_: Any, record: Any) -> Any:
    """A record's address."""
    return types.intp(record), lambda context, builder, signature, args: builder.ptrtoint(args[0], cgutils.intp_t)


@intrinsic
def peek(_: Any, address: Any) -> Any:
    """Reads a byte that another thread may write at any time."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load_atomic(builder.inttoptr(args[0], _BYTES), "monotonic", 1)

    return types.uint8(types.intp), emit


@intrinsic
def call(_: Any, address: Any, rules: Any, public: Any, private: Any, agent_state: Any) -> Any:
    """Calls the strategy at an address that `jit.address` gave. Its exceptions pass through."""
    records = (rules, public, private, agent_state)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        convention = context.call_conv
        function = builder.inttoptr(args[0], convention.get_function_type(types.int64, records).as_pointer())
        status, move = convention.call_function(builder, function, types.int64, records, args[1:])
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return move

    return types.int64(types.intp, *records), emit
