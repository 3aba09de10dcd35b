"""Seeded random games, on which the checks of a plain Python game experiment."""

from collections.abc import Callable
from typing import Any, NamedTuple

from steelyard.simulator.errors import GameCrash
from steelyard.simulator.game import IllegalMove
from steelyard.simulator.plain.match import PlainMatch
from steelyard.simulator.stream import Stream
from steelyard.simulator.user.class_game import ClassGame

LONGEST = 300
"""The number of moves after which a probe, which is a random game, stops."""
Course = list[Any]
"""How a game stood before each move and at its end. If it crashed, the last entry is `CRASH`."""
CRASH = "crash"


class Finding(NamedTuple):
    text: str
    is_fault: bool
    """True for a sure fault. False for what may be one, and is only warned of."""


def play_out(match: PlainMatch, seed: int, before_move: Callable[[PlainMatch], object] | None = None) -> Course:
    """Plays random moves, and gives the `standing` before each. A crash only ends the list: the run will report it."""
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
    """Deals the game with this seed and plays it at random. Gives what `play_out` does, followed by the counters."""
    try:
        match = game.deal(rules, 0, seed)
        return [*play_out(match, seed, before_move), match.counters()]
    except GameCrash:
        return [CRASH]


def seeds(game: ClassGame, moves: int, most: int = 40) -> range:
    """The seeds of as many probes as take about `moves` moves in all: at least 2, and at most `most`."""
    return range(max(2, min(most, int(moves / min(LONGEST, game.profile.moves)))))
