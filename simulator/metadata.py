"""The description of a setup that goes with its results. Its attributes are the keys of a manifest."""

from dataclasses import dataclass, field, fields
from typing import Annotated, Any

from pydantic import Field

from steelyard.simulator.game import Json
from steelyard.simulator.lineups import Lineups
from steelyard.simulator.players import learners_of
from steelyard.simulator.teams import Teams

DECIDING = ("game", "rules_version", "rules", "players", "seed", "repeats")
"""The attributes on which a setup's games depend."""
Digests = dict[str, str | None]
"""A hash of each file's contents by its path, or None for a file that was looked for and is not there."""


@dataclass(frozen=True, kw_only=True)
class Metadata:
    """Enough to repeat a run, and to read its games without the game's code. See docs/format.md for each key."""

    kind: str | None = None
    """What the folder holds, if this was read from its manifest."""
    game: str
    game_spec: str
    game_path: str | None
    title: str
    rules_version: int | str
    rules: Json
    strategies: list[str]
    players: list[Json]
    specs: list[str | None]
    seed: int
    repeats: Annotated[int, Field(ge=1)]
    sides: Annotated[list[str], Field(min_length=1, max_length=16)]
    together: bool = False
    never_apart: list[list[int]] | None = None
    """The seats in groups that did not win apart in a few random games, if the game may have undeclared teams."""
    factions: list[str] | None = None
    """The factions that the games go through. It is None if there are none, or if the rules fix one line-up."""
    endings: Annotated[dict[str, str], Field(min_length=1)]
    unit: str
    labels: dict[str, dict[str, str]] | None = None
    """`Game.wording`, in what is kept or drawn."""
    counters: list[str]
    components: list[list[int | str]]
    warnings: list[str]
    changed: Json | None
    """The fewest options that give these rules. It is slow to work out, so only what is kept or drawn has it."""
    key: str
    chunk_size: Annotated[int, Field(ge=1)]
    files: dict[str, Digests] | None = None
    steelyard: str | None = None
    asked: Json | None = None
    """The arguments that set a question apart from others of its kind. A folder holds the work of only one such."""
    given: Json = field(default_factory=dict)
    """A question's other arguments, such as `games`. They are stored beside the keys above."""

    @property
    def teams(self) -> Teams:
        return Teams(tuple(self.sides), self.together)

    @property
    def lineups(self) -> Lineups | None:
        return Lineups(tuple(self.factions), len(self.sides), self.seed) if self.factions else None

    @property
    def rotations(self) -> int:
        """How many games in a row share a deal, because they rotate one line-up of factions through the seats."""
        return len(self.sides) if self.factions else 1

    @property
    def learners(self) -> int:
        """How many players that were trained apart take turns at the deals."""
        return max(map(learners_of, self.players), default=1)

    def to_json(self) -> Json:
        stored = {key.name: value for key in fields(self) if (value := getattr(self, key.name)) is not key.default}
        given: Json = stored.pop("given")
        return stored | given

    @classmethod
    def from_json(cls, stored: Json) -> "Metadata":
        known: Any = {key.name: stored[key.name] for key in fields(cls) if key.name in stored}
        return cls(**known, given={key: value for key, value in stored.items() if key not in (*known, "format")})
