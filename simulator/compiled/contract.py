"""What a compiled game supplies: its kernels, the layout of its state, and its notation."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import Any, Protocol

import numpy as np

from steelyard.simulator.compiled.jit import Record, run
from steelyard.simulator.compiled.layouts import packed
from steelyard.simulator.game import Game, Json


class Notation(Protocol):
    """A module that turns a game's records into words and back. `rules` is the model of options."""

    def read_start(self, rules: Any, start: Json | None) -> tuple[Any, Record]:
        """Reads a record's `start` into the rules, which it may amend, and a state. It checks all that kernels need."""

    def write_start(self, rules: Any, state: Record) -> Json | None: ...

    def read_move(self, rules: Any, text: str) -> int: ...

    def write_move(self, rules: Any, move: int) -> str: ...

    def why_illegal(self, rules: Any, state: Record, move: int) -> str: ...

    def frame(self, rules: Any, state: Record) -> Json: ...


@dataclass(frozen=True, kw_only=True, eq=False)
class CompiledRules(Game):
    kernels: ModuleType
    """The module that holds the game's rules, as the kernels that `loop` lists."""
    state: np.dtype[np.void]
    pack: Callable[[Any], Record]
    """Turns the model of options into the record that kernels read."""
    notation: Notation
    views: ModuleType
    """The module that shows the game to users' strategies: VIEW, MOVE, MOST_MOVES, CONSTANTS, `look` and `describe`."""
    invariants: Callable[[Any, Record], Mapping[str, bool]] = lambda rules, state: {}
    """Checks a state: gives each condition that must always hold, in words, with whether it does."""
    may_go_unwatched: bool = False
    """Whether the packed rules have a field `unwatched`, which the driver sets when every seat plays at random.

    `play` may then leave out what only strategies and views read. The moves, results and progress must stay the same.
    """
    loop_compiles_sooner: bool = False
    """Whether the loop takes less time to compile than the usual strategy, and so is the one to do in `aside`."""
    position_start: Callable[[str], Json] | None = None

    def make_rules(self, given: Mapping[str, Any]) -> Any:
        rules = super().make_rules(given)
        self.packed(rules)  # Packing refuses what only the kernels can tell is unplayable.
        return rules

    def packed(self, rules: Any) -> Record:
        return packed(self.pack, rules)

    def step(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Calls one of `loop`'s kernels for this game."""
        return run(function, self.kernels, *arguments)
