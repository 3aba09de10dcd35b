"""How each game is drawn, in a module of its name."""

from importlib import import_module
from typing import Protocol, cast

from steelyard.simulator.game import Json


class Drawing(Protocol):
    def caption(self, move: str, before: Json, after: Json) -> str:
        """A move, in words."""

    def as_text(self, frame: Json) -> str:
        """The game as it lies, for a terminal."""


def drawing_of(game: str) -> Drawing:
    return cast(Drawing, import_module(f"{__name__}.{game}"))
