"""The mixed strategy for a simultaneous turn, from playouts of every combination of picks.

Whatever is best against the others' likely picks can be foreseen and punished. An equilibrium cannot, so a seat that
draws its pick from one stays random just where it must.
"""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any

from steelyard.simulator.contents import contents
from steelyard.simulator.plain.player import Turn
from steelyard.simulator.plain.rng import SharedRng
from steelyard.strategies.search.equilibrium import Table, own_mix
from steelyard.strategies.search.proof import same_move, sampler

_OVERDRAFT = 4
"""How many times its usual playouts a seat may spend, to try every combination."""
_FEWEST_GUESSES, _MOST_GUESSES = 3, 12
"""The samples of the game as another seat may imagine it, in a game with secrets."""
_MOST_CELLS, _MOST_ROUNDS = 2000, 400
PlayOut = Callable[[Any, object, int], list[float]]
"""Plays on from a state, and gives each team's reward. Playouts with the same key share a search tree.

It is also told how often each combination is tried.
"""


def mixed_strategy(turn: Turn, movers: list[int], playouts: int, hides: bool, play_out: PlayOut) -> list[float] | None:
    """The weight of each of the turn's moves, or None if there are too many combinations of picks.

    Every sample holds the searcher's real hand, and the others must not answer that as if they saw it. So they answer
    tables from further samples (guesses), which are dealt again from their view.
    """
    at, rng, sample = movers.index(turn.seat), turn.rng, sampler(turn, turn.rng)
    seats, first = [*movers[at:], *movers[:at]], sample()  # From this seat on, so that every seat reckons alike.
    counts = len(turn.moves), *(len(turn.adapter.moves(first, seat, True)) for seat in seats[1:])
    if (size := math.prod(counts)) * (1 + _FEWEST_GUESSES * hides) > min(_OVERDRAFT * playouts, _MOST_CELLS):
        return None
    tries = max(1, playouts // size)
    guesses = min(_MOST_GUESSES, max(_FEWEST_GUESSES, tries)) * hides
    *keys, afterwards = (rng.getrandbits(64) for _ in range(tries + guesses + 1))

    def world(number: int) -> Any:
        """A sample. All combinations are tried on the same cards and dice, so that luck does not tell them apart."""
        rng.counter, rng.gauss_next = keys[number], None
        state = sample()
        return state if number < tries else turn.adapter.resample_hidden(state, seats[1:][number % len(seats[1:])], rng)

    def secret(state: Any) -> str:
        return repr(contents(turn.adapter.view(state, turn.seat, SharedRng()))) if hides else ""

    real, tables, guessed = secret(first), defaultdict[str, list[Table]](list), Counter[str]()
    for number in range(tries + guesses):
        held = real if number < tries else secret(world(number))
        table = []
        for cell in itertools.product(*map(range, counts)):
            _play(
                turn,
                state := world(number),
                dict(zip(seats, zip(cell, counts, strict=True), strict=True)),
                held == real,
            )
            rewards = play_out(state, (held, cell), tries)
            table.append([rewards[turn.teams.numbers[seat]] for seat in seats])
        tables[held].append(table)
        guessed[held] += number >= tries or not hides
    rng.counter, rng.gauss_next = afterwards, None
    partners = [place for place, seat in enumerate(seats) if place and seat in turn.teams.of[turn.seat]]
    chances = [count / guessed.total() for count in guessed.values()]
    return own_mix(list(tables.values()), counts, chances, partners, min(_MOST_ROUNDS, 40 + playouts))


def _play(turn: Turn, state: Any, places: dict[int, tuple[int, int]], is_real: bool) -> None:
    """Plays one combination. Hands differ from sample to sample, so a pick is a place: the n-th of so many moves."""
    picks = {}
    for seat, (place, count) in sorted(places.items()):
        if seat == turn.seat and is_real:
            picks[seat] = same_move(turn, state, place, True)
        else:
            moves = turn.adapter.moves(state, seat, True)
            picks[seat] = moves[(2 * place + 1) * len(moves) // (2 * count)]
    turn.adapter.play_picks(state, picks, turn.rng)
