"""Kernels that give a user's strategy copies of its view and its legal moves, in a compiled game.

`jit.entry` sets the globals `game` and `views` to each game's modules of rules and of views.
"""

from typing import Any

from steelyard.simulator.compiled.intrinsics.pointers import clear, copy, same, scratch, where
from steelyard.simulator.compiled.jit import Record
from steelyard.simulator.compiled.rng import Rng

game: Any = None
views: Any = None
user: Any = None
PARAMETERS: tuple[Any, ...] = ()
MENU: Any = None


class NotAMove(Exception):
    pass


def ask_compiled(rules: Record, public: Record, private: Record, agent_state: Record) -> int:
    menu, count = scratch(MENU), game.count_moves(rules, public, private)
    if count > len(menu.kept):
        raise ValueError("there are more legal moves than a compiled strategy can be shown")
    copy(menu.shown, agent_state.blank)
    views.look(rules, public, private, menu.shown)
    for n in range(count):
        clear(menu.kept[n])
        views.describe(rules, public, private, game.nth_move(rules, public, private, n), menu.kept[n])
        copy(menu.given[n], menu.kept[n])
    choice = user(menu.shown, menu.given[:count], Rng(where(agent_state)), *PARAMETERS)
    for n in range(count):
        if same(choice, menu.kept[n]):
            return int(game.nth_move(rules, public, private, n))
    raise NotAMove


def count_all(rules: Record, states: Any, slots: Any, counts: Any) -> None:
    for row, slot in enumerate(slots):
        state = states[slot]
        counts[row] = game.count_moves(rules, state.public, game.private(state, game.status(state.public).seat))


def show_all(rules: Record, states: Any, slots: Any, counts: Any, shown: Any, moves: Any, codes: Any) -> None:
    for row, slot in enumerate(slots):
        public = states[slot].public
        private = game.private(states[slot], game.status(public).seat)
        views.look(rules, public, private, shown[row])
        for n in range(counts[row]):
            codes[row, n] = game.nth_move(rules, public, private, n)
            views.describe(rules, public, private, codes[row, n], moves[row, n])
