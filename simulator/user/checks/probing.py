"""Seeded random games, on which the checks of a plain Python game experiment."""

from collections.abc import Callable
from typing import Any, NamedTuple

from steelyard.simulator.errors import GameCrash
from steelyard.simulator.game import IllegalMove
from steelyard.simulator.plain.match import PlainMatch
from steelyard.simulator.stream import Stream
from steelyard.simulator.user.class_game import ClassGame

LONGEST = 300
"""The moves after which a probe stops."""
Course = list[Any]
"""How a game stood before each move and at its end. If it crashed, the last entry is `CRASH`."""
CRASH = "crash"


class Finding(NamedTuple):
    text: str
    is_fault: bool
    """False for what may be a fault, and is only warned of."""


def play_out(match: PlainMatch, seed: int, before_move: Callable[[PlainMatch], object] | None = None) -> Course:
    """Plays random moves, picked by their text. A crash is left for the run itself to tell, with its game's index."""
    rng, course = Stream(seed), list[Any]()
    try:
        while (standing := match.standing())[1] and len(course) < LONGEST:
            course.append(standing)
            if before_move:
                before_move(match)
            match.play(rng.choice(standing[1]))
    except (GameCrash, IllegalMove):
        return [*course, CRASH]
    return [*course, standing]


def probe(game: ClassGame, rules: Any, seed: int, before_move: Callable[[PlainMatch], object] | None = None) -> Course:
    """A whole game, with its counters."""
    try:
        match = game.deal(rules, 0, seed)
        return [*play_out(match, seed, before_move), match.counters()]
    except GameCrash:
        return [CRASH]


def seeds(game: ClassGame, moves: int, most: int = 40) -> range:
    """For as many games as take about that many moves."""
    return range(max(2, min(most, int(moves / min(LONGEST, game.profile.moves)))))
