"""`Game` and `Match`, the interfaces of every back end: how to play chunks of a game, and how to step through one."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from pkgutil import resolve_name
from typing import Any, ClassVar

import numpy as np

from steelyard.simulator.chunk import Array, Chunk
from steelyard.simulator.errors import InputError
from steelyard.simulator.halt import Halt
from steelyard.simulator.lineups import ANY, Lineups
from steelyard.simulator.options import Options, as_typed
from steelyard.simulator.origins import class_named
from steelyard.simulator.players import Conditions, Experiment, Player, UserCode
from steelyard.simulator.tables.cells import Cell
from steelyard.simulator.teams import Teams

Json = dict[str, Any]
_LONGEST_LABEL = 90


class Chance(Enum):
    """When chance acts in a game."""

    NONE = auto()
    DEAL = auto()
    """Chance acts only before the first move."""
    DURING_PLAY = auto()


class IllegalMove(Exception):
    """A well-formed move that the rules refuse."""


class Match(ABC):
    """One game in progress, which the caller steps through move by move."""

    start: Json | None
    """The deal or the position, as a record stores it."""
    rules: Any

    @property
    @abstractmethod
    def seat(self) -> int:
        """The seat to move. On a simultaneous turn, it is the first seat that has not picked yet."""

    @property
    def is_waiting(self) -> bool:
        """Whether some seats have picked in a simultaneous turn, and others have not."""
        return False

    @property
    @abstractmethod
    def has_view(self) -> bool:
        """Whether the game says what each seat can see. If it does not, `sight` is the whole state."""

    @property
    @abstractmethod
    def has_sample(self) -> bool:
        """Whether the game may have secrets that `resample_hidden` deals again."""

    @abstractmethod
    def moves(self) -> list[str]:
        """The legal moves; none once the game is over."""

    @abstractmethod
    def play(self, move: str) -> None:
        """Makes a move. Raises `IllegalMove` if the rules refuse it, and `InputError` if it is no move at all."""

    @abstractmethod
    def result(self) -> Json:
        """Winners, ending, length and scores, as a record stores them."""

    @abstractmethod
    def counters(self) -> list[int]:
        """The game's counters so far."""

    @abstractmethod
    def frame(self) -> Json:
        """The present position, in plain data, for drawing."""

    def details(self) -> Json:
        """More for a viewer's frame. It stays out of `frame`, which the checks of a game call often and compare."""
        return {}

    @abstractmethod
    def view(self, seat: int) -> object:
        """All that a seat can see, in a form that can be compared."""

    @abstractmethod
    def sight(self, seat: int) -> object:
        """A seat's view as the game itself gives it, to show to a person. It must not be changed."""

    def public_picture(self) -> str | None:
        """The game's own picture in text, if it has one that is drawn only from what all can see."""
        return None

    @abstractmethod
    def decide(self, player: Player, seed: int, mind: Any = None) -> tuple[str, Any]:
        """The move that a player makes now, in a game that is still running, and its mind afterwards.

        A mind is a seat's random stream and memory. Given the one from its last move, the player plays on just as in
        the first game of a run with this seed. A mind never changes, so it can be given again.
        """

    def suggest(self, player: Player, seed: int = 0) -> str:
        """The move that a player would make who sat down now."""
        return self.decide(player, seed)[0]

    @abstractmethod
    def contents(self) -> object:
        """The whole state, in a form that can be compared."""

    @abstractmethod
    def copy(self) -> "Match": ...

    @abstractmethod
    def resample_hidden(self, seed: int, seat: int | None = None) -> "Match | None":
        """A copy with all that a seat (the mover, unless told) cannot see dealt again, if the game can do that."""

    @abstractmethod
    def check(self) -> None:
        """Raises `InputError` if one of the game's own invariants does not hold."""

    def final(self) -> str | None:
        """The position in the game's own notation, if it has one."""
        return None


@dataclass(frozen=True, kw_only=True, eq=False)
class Game(ABC):
    """A game as the layers above see it: what it declares about itself, and how to deal and play it."""

    name: str
    spec: str | None = None
    """The path of a designer's file, as the user gave it. A built-in game has none, and is found by its name."""
    title: str
    version: int | str
    """The version of the rules. It changes whenever a seed would give other games than before."""
    options: type[Options]
    endings: Mapping[str, str]
    """Each ending's name and meaning. `unfinished` is a game cut off by a cap."""
    unit: str
    """The word for what a game's `length` counts, such as moves."""
    sides: Callable[[Any], list[str]]
    """The side of each seat under given rules."""
    together: bool = False
    """Whether the seats of a side win and lose as one."""
    factions: Sequence[str] = ()
    """The names of the factions, if each seat plays one. The game then has the rule option `factions`."""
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
    """The words for a change of a rule option, keyed by `NAME=VALUE`, or by `NAME` with `{}` for the value."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """What a page calls an option, side, ending, counter, faction or strategy, by its name."""
    rule_counters: Mapping[str, str] = field(default_factory=dict)
    """The counters that show a rule at work, each with a label."""
    switched_off: Callable[[Any], Collection[str]] = lambda rules: ()
    """Those of them that cannot count anything under given rules."""
    progress: str | None = None
    """The words for what measures a seat's visible progress, such as its score, if the game has any."""
    has_deal: bool = True
    must_end: ClassVar[bool] = False
    """Whether `verify` counts an unfinished game as a fault. The rules of a built-in game may let play go on."""
    can_fork: ClassVar[bool] = False
    """Whether the game can be played with `Conditions.forked` set."""
    has_engines: ClassVar[bool] = False
    """Whether Python can play the game as well as machine code, so that `Conditions.engine` chooses between them."""
    usual_engine: ClassVar[str] = "native"
    """What plays a game that does not have both engines."""
    places: Callable[[Match, Sequence[str]], Iterator[tuple[str, str]]] | None = None
    """Plays moves, and gives each event that a map of the board should show, with its place."""
    read_written: Callable[[Iterable[tuple[int, str]]], Iterator[tuple[int, Any]]] | None = None
    """Reads records from numbered lines in the game's own customary notation."""

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles a built-in game by its name, as a class is pickled."""
        return resolve_name, (f"steelyard.simulator.games.{self.name}:GAME",)

    @property
    def manual(self) -> str:
        """The command, or for a class the call, that lists the game's rules and strategies."""
        name = class_named(self.spec or "")
        return f"steelyard.games({name})" if name else f"steelyard games {self.spec or self.name}"

    def make_rules(self, given: Mapping[str, Any]) -> Any:
        advice = f"Run `{self.manual}` to list its rules."
        if "players" in given and "players" not in self.options.model_fields:
            given, count = dict(given), len(self.sides(self.options()))
            if str(given.pop("players")).strip() != str(count):
                raise InputError(f"{self.name} is always for {count} players.")
        return self.options.read(given, self.name, "rule", advice)

    def teams(self, rules: Any) -> Teams:
        return Teams(tuple(self.sides(rules)), self.together)

    def lineups(self, rules: Any, seed: int) -> Lineups | None:
        """The line-ups that a run goes through, or None if the game has no factions or these rules fix them."""
        rotates = self.factions and rules.factions == ANY
        return Lineups(tuple(self.factions), len(self.sides(rules)), seed) if rotates else None

    def rules_at(self, rules: Any, seed: int, index: int) -> Any:
        """The rules of the game with this deal index: `rules`, with its line-up fixed."""
        lineups = self.lineups(rules, seed)
        return rules.model_copy(update={"factions": lineups.named(index)}) if lineups else rules

    @property
    def code(self) -> UserCode | None:
        """The designer's file, unless the game is built in."""
        return None

    def vet(self, setup: Conditions) -> list[str]:
        """Refuses a fault that could change this setup's figures, and warns of what may be one."""
        return []

    def rehearse(self, setup: Conditions, seconds: float, log_first: int, halt: Halt) -> list[str | None]:
        """Plays a few games in machine code, and for about `seconds` the same ones in Python, if it `has_engines`.

        It gives, for each game, None or why machine code gave it up. Like `play`, it may raise `NeedsPython`.
        """
        return [None]

    def audit(self, rules: Any) -> tuple[str | None, list[str]]:
        """Looks, for `verify`, for a fault that no single game shows. Gives it or None, and warnings of likely ones."""
        return None, []

    def never_apart(self, rules: Any) -> list[list[int]]:
        """The seats, in groups that are not known ever to win apart. In a built-in game, those are its teams."""
        teams = self.teams(rules)
        return [teams.of[first] for first in teams.firsts]

    def is_reproducible(self, rules: Any) -> bool:
        """Whether a seed gives the same games in every start of Python."""
        return True

    def counter_labels(self, rules: Any) -> Mapping[str, str]:
        return self.rule_counters

    def chance(self, rules: Any) -> Chance:
        return Chance.DEAL if self.has_deal else Chance.NONE

    def opening_deals(self, setup: Conditions) -> Callable[[Chunk], Array] | None:
        """A function that counts, for a chunk, the copies dealt before any choice, by game, seat and component.

        It is None if the chunk's `component_events` already say what chance alone dealt.
        """
        return None

    def experiment(self, rules: Any, even_if_dealt: bool) -> Experiment | None:
        """The experiment on the components that players choose, if the game has any and can be forked."""
        return None

    def tell_changes(self, changes: Mapping[str, object]) -> str:
        def tell(name: str, text: str) -> str:
            if name.count(".") > 1 and name.partition(".")[0] in self.options().table_texts():
                return f"{(cell := Cell.split(name)).row} has {cell.column.replace('_', ' ')} {text}"
            text = "edited" if "\n" in text else text
            return self.phrases.get(f"{name}={text}") or self.phrases.get(name, f"{name} is {{}}").replace("{}", text)

        return " and ".join(tell(name, as_typed(value)) for name, value in changes.items()) or "no change"

    @property
    def wording(self) -> dict[str, dict[str, str]]:
        """All that a page needs to speak in the game's words, as `Metadata.labels` holds it."""
        helps = {name: " ".join((one.description or "").split()) for name, one in self.options.model_fields.items()}
        firsts = {name: re.split(r"[.:](?: |$)", text)[0] for name, text in helps.items()}
        options = {name: text for name, text in firsts.items() if 0 < len(text) <= _LONGEST_LABEL}
        return {"names": dict(self.labels), "options": options, "phrases": dict(self.phrases)}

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
        """What a record stores as its `start`, for a match that has not begun and the moves that it will have."""
        return match.start

    def perft(self, rules: Any, start: Json | None, depth: int) -> int:
        """Counts the sequences of `depth` legal moves from a start, to test the rules against known counts."""
        raise InputError(f"perft needs a built-in game without a deal, and {self.name} is not one.")

    @abstractmethod
    def prepare(self, setup: Conditions) -> None:
        """Does the one-off work, such as compiling, so that it is not counted as playing."""

    @abstractmethod
    def play(self, setup: Conditions, first: int, count: int, *, log_first: int, halt: Halt) -> Chunk:
        """Plays `count` games from index `first`. Those below index `log_first` also leave a move log."""
