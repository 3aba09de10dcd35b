"""Who plays, and under what conditions. It is all that a back end is told of a run."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol, Self

from steelyard.simulator.chunk import MOST_OFFERS


def learner_of(deal: Any, learners: int) -> Any:
    """Which of several learners plays a deal, or each of an array. Each gets its share of any line-up of factions."""
    return ((deal & 0x3FFFFFFF) * 0x9E3779B1 >> 16 & 0xFFFF) * learners >> 16


def learners_of(identity: dict[str, Any]) -> int:
    """How many nets that were trained apart a player has. A user's strategy has no version, and its own parameters."""
    return int(identity.get("parameters", {}).get("learners", 1)) if "version" in identity else 1


class UserCode(Protocol):
    """The code of a designer's game or strategy: where it lies and what it has read, so that edits are noticed."""

    @property
    def path(self) -> str: ...

    def files_read(self) -> Iterator[tuple[str, str | None]]:
        """Each file that the code has imported or read so far, with a hash of its contents."""


@dataclass(frozen=True, kw_only=True)
class Player:
    """A strategy with its parameters, ready to take a seat. Each back end has its own subclasses."""

    name: str
    identity: dict[str, Any]
    """All that decides the player's moves: family, version and parameters."""
    cost: float
    """Rough seconds a game when it has every seat. It sizes chunks, and never changes a result."""
    spec: str | None = None
    """A spec, such as `mcts,playouts=60`, that gives this same player again, even if presets change."""
    code: UserCode | None = None
    """The designer's file or function, unless the strategy is built in."""
    holds_gil: ClassVar[bool] = False
    has_native_cost: ClassVar[bool] = False
    """Whether `cost` is that in machine code, although the game has two engines. Usually it is that in Python."""

    def repeated(self, repeats: int) -> Self:
        """This player, for a run in which so many games in a row share a deal."""
        return self


@dataclass(frozen=True)
class Experiment:
    """Which cards a run has its players take or leave, to see what that does: see `plain.experiments`."""

    kinds: tuple[str, ...]
    """The name of each kind of move that takes a card, such as `keep`. The last stands for any others."""
    words: tuple[str, ...]
    """What `plain.offers` calls each kind but the last."""
    tried: tuple[int, ...]
    """The indices of the kinds to try."""
    decks: tuple[int | None, ...]
    """For each component, a number for its deck; or None, if players are dealt it and do not choose it."""
    lexicon: str
    """What `plain.offers` needs to read a move."""
    offers: float
    """About how many cards are on offer at a decision, by each kind of move."""
    focus: tuple[int, ...] = ()
    """If there are any, only decisions at which one of these components is on offer are tried."""

    @property
    def games_each(self) -> int:
        """About how many games a row takes: the one that it follows, and one for each move that it tries."""
        kinds = min(len(self.tried), len(self.kinds) - 1)
        return 1 + min(MOST_OFFERS, round(max(2, self.offers) * kinds))


@dataclass(frozen=True, kw_only=True)
class Conditions:
    """The rules, strategies and seed under which a game is played. A `Setup` adds the game itself."""

    rules: Any
    strategies: tuple[Player, ...] = ()
    seed: int = 0
    repeats: int = 1
    """How many games in a row share each deal."""
    forked: bool = False
    """Whether the games of a deal also share their moves up to one choice: see `plain.forks`. They are never kept."""
    experiment: Experiment | None = None
    """If it is set, the forks are those of this experiment."""
    engine: str = "python"
    """For a game that has two engines, `auto` or `native` has machine code play first. It never changes a game."""
