"""What both kinds of playtest file share: a real game, and the words for its sides, seats and players."""

from collections.abc import Callable, Collection
from functools import cache
from typing import NamedTuple

from steelyard.analysis.request.config import Config
from steelyard.simulator.reading.tables import Row

MAX_PLAYTESTS = 100_000
DRAW, SHARED, LOSS = "draw", "shared", "loss"
YES, NO = ("true", "yes", "y", "x", "win", "won"), ("false", "no", "n", "loss", "lost")
NOT_NOTED = ("", "-", "?", "na", "n/a", "#n/a")
PLAYERS_HEADINGS = (
    *("player_count", "players_count", "playercount", "numplayers", "nplayers", "#players", "players_#"),
    *(f"{count}{of}_players" for count in ("number", "num", "no", "nr", "n", "#", "total") for of in ("", "_of")),
    "players",  # Last, since beside one of the others it is likely to hold their names.
)
_ORDINALS = "first second third fourth fifth sixth seventh eighth 1st 2nd 3rd 4th 5th 6th 7th 8th"
TURN_ORDER = {word: at % 8 for at, word in enumerate(_ORDINALS.split())}
"""Each word for a place in the order of play, with its seat."""
_DEALS_TRIED = 16


class Playtest(NamedTuple):
    config: Config
    """The configuration for as many players as this game had."""
    outcome: str
    """The winning side, `DRAW` or `SHARED`; or `LOSS`, in a co-operative or solo game."""
    length: int | None


def outcome_of(winners: Collection[str]) -> str:
    """The side that all the winners are on, or else `SHARED`."""
    return next(iter(winners)) if len(set(winners)) == 1 else SHARED


def length_in(row: Row) -> int | None:
    return None if row.cells.get("length", "") in NOT_NOTED else row.whole("length", 0, 10**6)


def side_named(config: Config, word: str) -> str | None:
    names = dict(config.game.side_aliases) | {side.casefold(): side for side in config.setup.sides}
    return names.get(word) or names.get(word.removeprefix("the ")) or names.get(f"{word}s")


class Seatings:
    """The configuration for each number of players, worked out once however many rows of a file ask for it."""

    def __init__(self, config: Config) -> None:
        self.asked = config
        self.of: Callable[[int], Config] = cache(self._of)
        self.start_with_seat_0: Callable[[int], bool] = cache(self._start_with_seat_0)

    def _of(self, players: int) -> Config:
        """The configuration for that many players. Raises `InputError` if the game is not for that many."""
        same = players == len(self.asked.setup.sides)
        return self.asked if same else self.asked.changed({"players": players}).checked()

    def _start_with_seat_0(self, players: int) -> bool:
        """Whether seat 0 moves first in every deal tried. If not, a place in the order of play does not tell a seat."""
        return all(self.of(players).setup.deal(index).seat == 0 for index in range(_DEALS_TRIED))
