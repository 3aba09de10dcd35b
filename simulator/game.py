"""What the layers above know of any game: how to play chunks of it, and how to step through one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from pkgutil import resolve_name
from typing import Any, ClassVar

import numpy as np

from steelyard.simulator.chunk import Array, Chunk
from steelyard.simulator.errors import InputError
from steelyard.simulator.halt import Halt
from steelyard.simulator.options import Options, as_typed
from steelyard.simulator.players import Conditions, Player, UserCode

Json = dict[str, Any]


class Chance(Enum):
    """When chance acts in a game."""

    NONE = auto()
    DEAL = auto()
    """Only before the first move."""
    DURING_PLAY = auto()


class IllegalMove(Exception):
    """A well-formed move that the rules refuse."""


class Match(ABC):
    """One game, stepped through by hand."""

    start: Json | None
    """The deal or the position, as a record stores it."""

    @property
    @abstractmethod
    def seat(self) -> int:
        """The seat to move."""

    @abstractmethod
    def moves(self) -> list[str]:
        """The legal moves; none once the game is over."""

    @abstractmethod
    def play(self, move: str) -> None:
        """Raises `IllegalMove` if the rules refuse the move, and `InputError` if it is no move at all."""

    @abstractmethod
    def result(self) -> Json:
        """Winners, ending, length and scores, as a record stores them."""

    @abstractmethod
    def counters(self) -> list[int]:
        """The game's counters so far."""

    @abstractmethod
    def frame(self) -> Json:
        """The game as it lies, in plain data, for drawing."""

    @abstractmethod
    def view(self, seat: int) -> object:
        """All that a seat can see, in a form that can be compared."""

    @abstractmethod
    def suggest(self, player: Player, seed: int = 0) -> str:
        """The move that a player would make now, in a game that is still running."""

    @abstractmethod
    def contents(self) -> object:
        """The whole state, in a form that can be compared."""

    @abstractmethod
    def copy(self) -> "Match": ...

    @abstractmethod
    def resample_hidden(self, seed: int) -> "Match | None":
        """A copy with all that the seat to move cannot see dealt again, if the game can do that."""

    @abstractmethod
    def check(self) -> None:
        """Raises `InputError` if one of the game's own invariants does not hold."""

    def final(self) -> str | None:
        """The position in the game's own notation, if it has one."""
        return None


@dataclass(frozen=True, kw_only=True, eq=False)
class Game(ABC):
    """What a game declares about itself."""

    name: str
    spec: str | None = None
    """What finds it again, if its name does not."""
    title: str
    version: int | str
    """Raised whenever a seed would give other games than before."""
    options: type[Options]
    endings: Mapping[str, str]
    """Each ending's name and meaning. `unfinished` is a game cut off by a cap."""
    unit: str
    """What `length` counts."""
    sides: Callable[[Any], list[str]]
    """The side of each seat under given rules."""
    side_aliases: Mapping[str, str] = field(default_factory=dict)
    """Other names that players have for the sides, in lower case, each with the side that it means."""
    counters: Callable[[Any], Sequence[str]] = lambda rules: ()
    """The names of the figures that each game's row holds besides its result."""
    components: Callable[[Any], Sequence[tuple[str, int | str]]] = lambda rules: ()
    """The deck and the id of each thing that is dealt to players."""
    files: Callable[[Any], Mapping[str, str]] = lambda rules: {}
    """The game's data that a designer may edit, as text by file name."""
    warnings: Callable[[Any], list[str]] = lambda rules: []
    """What a designer should know about rules that are playable but odd."""
    player_counts: Sequence[int] = ()
    """The values of the rule `players` that a report covers."""
    readings: Callable[[Any], Mapping[str, Json]] = lambda rules: {}
    """Other plausible readings of the rulebook: a label and the options that differ."""
    levers: Callable[[Any], Mapping[str, Sequence[Any]]] = lambda rules: {}
    """The values of each option that a designer might try, to mend the balance of given rules."""
    phrases: Mapping[str, str] = field(default_factory=dict)
    """A change in words, by `NAME=VALUE`, or by `NAME` with `{}` for the value."""
    rule_counters: Mapping[str, str] = field(default_factory=dict)
    """The counters that show a rule at work, each with a label."""
    progress: str | None = None
    """What a seat's visible progress is, if the game has any."""
    has_deal: bool = True
    must_end: ClassVar[bool] = False
    """Whether `verify` counts an unfinished game as a fault. The rules of a built-in game may let play go on."""
    can_fork: ClassVar[bool] = False
    """Whether it plays a setup that is `forked`."""
    places: Callable[[Match, Sequence[str]], Iterator[tuple[str, str]]] | None = None
    """Plays moves, and gives each event that a map of the board should show, with its place."""
    read_written: Callable[[Iterable[tuple[int, str]]], Iterator[tuple[int, Any]]] | None = None
    """Reads records from numbered lines in the game's own customary notation."""

    def __reduce__(self) -> tuple[Any, ...]:
        """A built-in game is pickled by name, as a class is."""
        return resolve_name, (f"steelyard.simulator.games.{self.name}:GAME",)

    def make_rules(self, given: Mapping[str, Any]) -> Any:
        advice = f"Run `steelyard games {self.spec or self.name}` to list its rules."
        if "players" in given and "players" not in self.options.model_fields:
            given, count = dict(given), len(self.sides(self.options()))
            if str(given.pop("players")).strip() != str(count):
                raise InputError(f"{self.name} is always for {count} players.")
        return self.options.read(given, self.name, "rule", advice)

    @property
    def code(self) -> UserCode | None:
        """The designer's file, unless the game is built in."""
        return None

    def vet(self, setup: Conditions) -> list[str]:
        """Refuses a fault that could change this setup's figures, and warns of what may be one."""
        return []

    def audit(self, rules: Any) -> tuple[str | None, list[str]]:
        """For `verify`: a fault that no single game shows, if there is one, and warnings of what may be one."""
        return None, []

    def is_reproducible(self, rules: Any) -> bool:
        """Whether a seed gives the same games in every start of Python."""
        return True

    def counter_labels(self, rules: Any) -> Mapping[str, str]:
        return self.rule_counters

    def chance(self, rules: Any) -> Chance:
        return Chance.DEAL if self.has_deal else Chance.NONE

    def opening_deals(self, setup: Conditions) -> Callable[[Chunk], Array] | None:
        """None if a chunk's marks say what chance alone dealt. Otherwise a function of a chunk that counts, by game,
        seat and component, the copies that were dealt before any choice.
        """
        return None

    def tell_changes(self, changes: Mapping[str, object]) -> str:
        def tell(name: str, text: str) -> str:
            return self.phrases.get(f"{name}={text}") or self.phrases.get(name, f"{name} is {{}}").replace("{}", text)

        return " and ".join(tell(name, as_typed(value)) for name, value in changes.items()) or "no change"

    def blank_chunk(self, rules: Any, first: int, count: int) -> Chunk:
        seats = len(self.sides(rules))
        return Chunk(
            first,
            winners=np.zeros(count, np.int32),
            end=np.zeros(count, np.int32),
            length=np.zeros(count, np.int32),
            scores=np.zeros((count, seats), np.int32),
            counters=np.zeros((count, len(self.counters(rules))), np.int32),
            component_events=np.zeros((count, seats, len(self.components(rules))), np.uint8),
            trace=np.zeros(count, np.uint64),
        )

    def start_at(self, position: str) -> Json:
        """The start of a record that begins at a position in the game's own notation."""
        raise InputError(f"{self.name} has no notation for positions.")

    @abstractmethod
    def deal(self, rules: Any, seed: int, index: int) -> Match:
        """The game with this deal index, before its first move."""

    @abstractmethod
    def begin(self, rules: Any, start: Json | None) -> Match:
        """The game that a record's `start` describes."""

    def start_of(self, match: Match, moves: Sequence[str]) -> Json | None:
        """The `start` of the record of a fresh match and these moves."""
        return match.start

    def perft(self, rules: Any, start: Json | None, depth: int) -> int:
        """The number of move sequences of that length."""
        raise InputError(f"perft needs a built-in game without a deal, and {self.name} is not one.")

    @abstractmethod
    def prepare(self, setup: Conditions) -> None:
        """Does the one-off work, such as compiling, so that it is not counted as playing."""

    @abstractmethod
    def play(self, setup: Conditions, first: int, count: int, *, log_first: int, halt: Halt) -> Chunk:
        """Plays `count` games from index `first`. Those below index `watch` also leave their story."""
