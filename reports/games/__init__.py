"""How each built-in game is drawn, in a module of its name. Any other game is drawn as `plain` draws it."""

from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from types import SimpleNamespace
from typing import TYPE_CHECKING, Protocol, cast

from markupsafe import Markup

from steelyard.reports.games.story import Story
from steelyard.simulator.game import Json, Match
from steelyard.simulator.games import NAMES
from steelyard.simulator.metadata import Metadata

if TYPE_CHECKING:
    from steelyard.analysis.results.result import Result
    from steelyard.analysis.tools.disclosure import Pick
    from steelyard.analysis.tools.sights import Secrecy
    from steelyard.reports.section import Section


class Drawing(Protocol):
    """What a module of this folder provides to draw its game. It need define only what differs from `plain`."""

    SCORE: str
    """What a seat's score counts."""
    CARD_KEY: str
    """How to read the pictures that `components` gives."""
    KEY: str
    """How to read what `as_seen` gives."""
    Telling: type[Story]
    """One game in words and pictures, for the viewer."""

    def caption(self, move: str, before: Json, after: Json) -> str:
        """A move in a few words, for a terminal."""

    def as_text(self, frame: Json) -> str:
        """One state of the game as text, for a terminal."""

    def as_seen(self, match: Match, seat: int, secrecy: "Secrecy") -> str:
        """The game as text, with nothing that a seat may not see."""

    def as_told(self, before: Match, picks: Sequence["Pick"], at: int, seat: int, secrecy: "Secrecy") -> str | None:
        """What a seat is told of one of the moves of a turn, or None if it may not even know who made it."""

    def split_move(self, move: str) -> tuple[str, str]:
        """A move as a head, which it shares with its neighbours in a long list, and a tail."""

    def components(self, metadata: Metadata) -> Mapping[str, Markup]:
        """A picture of each card, by its deck and id."""

    def sections(self, run: "Result") -> Iterator["Section"]:
        """The sections of a run's page that only this game has."""


def drawing_of(metadata: Metadata) -> Drawing:
    modules = ["plain", "plain_seat", *[metadata.game] * (metadata.game_spec in NAMES)]
    parts = {name: part for module in modules for name, part in vars(import_module(f"{__name__}.{module}")).items()}
    return cast(Drawing, SimpleNamespace(**parts))
