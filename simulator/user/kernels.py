"""The kernels that `compiled.loop` expects, around a designer's functions, which they check.

`user.compiled_game` gives each game copies of them, in which `user` is the designer's module.
"""

from typing import Any

from steelyard.simulator.compiled.intrinsics.pointers import clear, copy, where
from steelyard.simulator.compiled.jit import Record
from steelyard.simulator.compiled.rng import Rng
from steelyard.simulator.compiled.streams import draw

user: Any = None
UNFINISHED = 0


def set_up(rules: Record, state: Record, chance: Record) -> None:
    clear(state)
    state.origin = state.chance.counter = chance.counter
    user.set_up(rules, state, Rng(where(state.chance)))
    if state.public.end or not 0 <= state.public.seat < rules.players:
        raise ValueError("set_up must leave a running game, with one of the seats to move")


def count_moves(rules: Record, public: Record, private: Record) -> int:
    count = int(user.count_moves(rules, public, private))
    if count < 1:
        raise ValueError("the game is not over, but count_moves gave no move")
    return count


def nth_move(rules: Record, public: Record, private: Record, n: int) -> int:
    return int(user.nth_move(rules, public, private, n)) + 0


def play(rules: Record, state: Record, move: int) -> None:
    public, length = state.public, state.public.length
    user.play(rules, state, move, Rng(where(state.chance)))
    public.length = length + 1
    if not 0 <= public.seat < rules.players:
        raise ValueError("play left public.seat outside the seats")
    if not 0 <= public.end < UNFINISHED or public.winners >> rules.players * (public.end > 0):
        raise ValueError("play left public.end outside the endings, or public.winners outside the seats")
    if not public.end and public.length >= rules.max_moves:
        public.end = UNFINISHED


def status(public: Record) -> Record:
    return public


def private(state: Record, seat: int) -> Record:
    return state.private[seat]


def tally(rules: Record, state: Record, scores: Any, counters: Any, component_events: Any) -> None:
    for seat in range(rules.players):
        scores[seat] = user.score(rules, state.public, seat)


def progress(rules: Record, public: Record, seat: int) -> float:
    return float(user.score(rules, public, seat) / user.GOAL)


def resample_hidden(rules: Record, public: Record, private: Record, stream: Record, state: Record) -> None:
    copy(state.public, public)
    copy(state.private[public.seat], private)
    state.chance.counter = draw(stream)
    user.imagine(rules, state, Rng(where(stream)))


def look(rules: Record, public: Record, private: Record, view: Record) -> None:
    copy(view.public, public)
    copy(view.private, private)


def describe(rules: Record, public: Record, private: Record, number: int, move: Record) -> None:
    move.number = number


def no_score(rules: Record, public: Record, seat: int) -> int:
    return 0


def nothing_hidden(rules: Record, state: Record, rng: Any) -> None:
    pass
