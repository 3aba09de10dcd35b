"""The decorators that say how a user's strategy is written."""

from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


def compiled(function: F) -> F:
    """Compiles a strategy, or a function that one calls, with Numba and with bounds checks."""
    vars(function)["steelyard_way"] = "compiled"
    register(function)
    return function


def batched(function: F) -> F:
    """Marks `choose(views, moves, legal, rng)`, which returns the index of a move for each of many games."""
    vars(function)["steelyard_way"] = "batched"
    return function


def way_of(function: object) -> str:
    return str(getattr(function, "steelyard_way", "plain"))


def register(function: Callable[..., Any]) -> None:
    from numba.extending import register_jitable

    register_jitable(boundscheck=True, _nrt=True, error_model="python")(function)
