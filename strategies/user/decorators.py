"""The decorators that say how a user's strategy is written."""

from steelyard.simulator.compiled.jit import F, checked_kernel


def compiled(function: F) -> F:
    """Compiles a strategy, or a function that one calls, with Numba and with bounds checks."""
    vars(function)["steelyard_kind"] = "compiled"
    checked_kernel(function)
    return function


def batched(function: F) -> F:
    """Marks `choose(views, moves, legal, rng)`, which returns the index of a move for each of many games."""
    vars(function)["steelyard_kind"] = "batched"
    return function


def kind_of(function: object) -> str:
    return str(getattr(function, "steelyard_kind", "plain"))
