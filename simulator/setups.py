"""A game, its rules, its players and a seed."""

import hashlib
import json
import math
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from typing import Any, ClassVar

from steelyard.simulator.game import Game, Json, Match

DECIDING = ("game", "rules_version", "rules", "players", "seed", "repeats")
"""The parts of a setup's description on which its games depend."""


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

    game: Game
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

    def deal(self, index: int) -> Match:
        return self.game.deal(self.rules, self.seed, index // self.repeats)

    def frames(self, index: int, moves: Sequence[str]) -> list[Json]:
        """A game of this run before each of these moves, and after the last."""
        match = self.deal(index)
        frames = [match.frame()]
        for move in moves:
            match.play(move)
            frames.append(match.frame())
        return frames
