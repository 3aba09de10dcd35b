"""What the layers above know of any game: how to play chunks of it, and how to step through one."""

import hashlib
import json
import math
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from importlib.metadata import version
from typing import Any, ClassVar, TypeVar

import numpy as np

from steelyard.simulator.chunk import Chunk
from steelyard.simulator.errors import InputError
from steelyard.simulator.options import Options

Json = dict[str, Any]
T = TypeVar("T")


DECIDING = ("game", "rules_version", "rules", "players", "seed", "repeats")
"""The parts of a setup's description on which its games depend."""


class IllegalMove(Exception):
    """A well-formed move that the rules refuse."""


class Halted(Exception):
    """A chunk was abandoned because its `Halt` was set."""


class Halt:
    """A flag that stops running chunks, in a form that kernels can poll."""

    def __init__(self) -> None:
        self.flag = np.zeros(1, np.uint8)

    def set(self) -> None:
        self.flag[0] = 1

    def check(self) -> None:
        if self.flag[0]:
            raise Halted


def interruptibly(work: Callable[[Halt], T]) -> T:
    """Does long work on another thread, so that this one can hear Ctrl-C and halt it."""
    halt = Halt()
    pool = ThreadPoolExecutor(1)
    try:
        return pool.submit(work, halt).result()
    finally:
        halt.set()
        pool.shutdown(wait=False)


@dataclass(frozen=True, kw_only=True)
class Player:
    """A strategy with its parameters, ready to take a seat. Each back end has its own kinds."""

    name: str
    identity: Json
    """All that decides its moves: family, version and parameters."""
    cost: float
    """Rough seconds a game when it has every seat. It sizes chunks, and never changes a result."""
    spec: str | None = None
    """Text that gives this same player again, even if presets change."""
    holds_gil: ClassVar[bool] = False


@dataclass(frozen=True)
class Setup:
    """All that decides the games of a run."""

    game: "Game"
    rules: Any
    players: tuple[Player, ...]
    seed: int = 0
    repeats: int = 1
    """How many games in a row share each deal."""

    @property
    def sides(self) -> list[str]:
        return self.game.sides(self.rules)

    def describe(self) -> Json:
        """As plain data: enough to repeat the run, and to read its table without the game's code."""
        game = self.game
        return {
            "game": game.name,
            "game_spec": game.spec or game.name,
            "game_path": game.spec and os.path.abspath(os.path.expanduser(game.spec)),
            "title": game.title,
            "rules_version": game.version,
            "rules": self.rules.model_dump(mode="json"),
            "strategies": [player.name for player in self.players],
            "players": [player.identity for player in self.players],
            "specs": [player.spec for player in self.players],
            "seed": self.seed,
            "repeats": self.repeats,
            "sides": self.sides,
            "endings": dict(game.endings),
            "unit": game.unit,
            "counters": list(game.counters(self.rules)),
            "components": [list(component) for component in game.components(self.rules)],
            "warnings": game.warnings(self.rules),
        }

    def describe_fully(self) -> Json:
        """With what only readers need, which takes longer to work out."""
        more = {"changed": self.rules.changed(), "key": self.key, "chunk_size": self.chunk_size}
        return self.describe() | more | {"steelyard": version("steelyard")}

    @cached_property
    def key(self) -> str:
        """The same for two setups that play the same games."""
        about = self.describe()
        return hashlib.sha256(json.dumps([about[part] for part in DECIDING], sort_keys=True).encode()).hexdigest()[:16]

    @property
    def cost(self) -> float:
        return sum(player.cost for player in self.players) / len(self.players)

    @property
    def holds_gil(self) -> bool:
        """Whether it takes processes, and not threads, to use more cores."""
        return any(player.holds_gil for player in self.players)

    @property
    def chunk_size(self) -> int:
        """Games in a chunk: a power of two that takes about a tenth of a second."""
        return 1 << min(15, max(2, int(math.log2(0.15 / self.cost))))

    def deal(self, index: int) -> "Match":
        return self.game.deal(self.rules, self.seed, index // self.repeats)

    def frames(self, index: int, moves: Sequence[str]) -> list[Json]:
        """A game of this run before each of these moves, and after the last."""
        match = self.deal(index)
        frames = [match.frame()]
        for move in moves:
            match.play(move)
            frames.append(match.frame())
        return frames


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
    def redealt(self, seed: int) -> "Match | None":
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
    readings: Callable[[Any], Mapping[str, Json]] = field(default=lambda rules: {})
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
    places: Callable[[Match, Sequence[str]], Iterator[tuple[str, str]]] | None = None
    """Plays moves, and gives each event that a map of the board should show, with its place."""
    read_written: Callable[[Iterable[tuple[int, str]]], Iterator[tuple[int, Any]]] | None = None
    """Reads records from numbered lines in the game's own customary notation."""

    def __reduce__(self) -> tuple[Any, ...]:
        from steelyard.simulator.games import find_game

        return find_game, (self.name,)

    def make_rules(self, given: Mapping[str, Any]) -> Any:
        advice = f"Run `steelyard games {self.spec or self.name}` to list its rules."
        if "players" in given and "players" not in self.options.model_fields:
            given, count = dict(given), len(self.sides(self.options()))
            if str(given.pop("players")).strip() != str(count):
                raise InputError(f"{self.name} is always for {count} players.")
        return self.options.read(given, self.name, "rule", advice)

    def tell_change(self, name: str, value: object) -> str:
        text = str(value).lower() if isinstance(value, bool) else str(value)
        return self.phrases.get(f"{name}={text}") or self.phrases.get(name, f"{name} is {{}}").replace("{}", text)

    def blank_chunk(self, rules: Any, first: int, count: int) -> Chunk:
        seats = len(self.sides(rules))
        return Chunk(
            first,
            winners=np.zeros(count, np.int32),
            end=np.zeros(count, np.int32),
            length=np.zeros(count, np.int32),
            scores=np.zeros((count, seats), np.int32),
            counters=np.zeros((count, len(self.counters(rules))), np.int32),
            marks=np.zeros((count, seats, len(self.components(rules))), np.uint8),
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
    def prepare(self, setup: Setup) -> None:
        """Does the one-off work, such as compiling, so that it is not counted as playing."""

    @abstractmethod
    def play(self, setup: Setup, first: int, count: int, *, watch: int, halt: Halt) -> Chunk:
        """Plays `count` games from index `first`. Those below index `watch` also leave their story."""
