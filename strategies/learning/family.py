"""The family `learned`, and seating it: a player that is still to be trained, or one from a file."""

import hashlib
import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from pydantic import Field

from steelyard.simulator.errors import InputError, counted
from steelyard.simulator.plain.game import GameProfile, PlainGame
from steelyard.simulator.plain.player import PlainPlayer
from steelyard.simulator.players import Player
from steelyard.strategies.family import Family, Parameters
from steelyard.strategies.learning.files import MOST_BYTES, read_player
from steelyard.strategies.learning.network import Network
from steelyard.strategies.learning.playing import Learned, Search, Style
from steelyard.strategies.search.tree import PlainSearch

NAME, VERSION = "learned", 1
"""A rung may play as `mcts`, so a new version of that is a new one of this too."""
_REPLIES = 500
"""About the positions that it takes to try every reply to every move."""
MOST_LEARNERS = 64
TRAINING = "seed", "learners", "effort", "games"
"""The parameters that decide the nets."""


class Thinking(Parameters):
    rollouts: int = Field(default=0, ge=0, le=100_000)
    """Games to play on from each decision, with the net in every seat, to check its likeliest moves."""
    depth: int = Field(default=6, ge=0, le=1000)
    """The choices in a rollout, after which the net judges it at this seat's next one."""
    proofs: int = Field(default=0, ge=0, le=100_000_000)
    """Positions to spend on proving moves won or lost, in a game without secrets."""
    slips: float = Field(default=0, ge=0, le=1)
    """The chance of a move at random. Unlike noise, it never misses a sure win."""


class Learning(Thinking):
    seed: int = Field(default=0, ge=0, lt=2**63)
    """The seed of the training. A command's --seed does not change it."""
    learners: int = Field(default=5, ge=1, le=MOST_LEARNERS)
    """Nets that are trained apart, and take turns at the deals. Intervals allow for how they differ."""
    effort: float = Field(default=1, ge=0.001, le=1000)
    """How long each trains, as a multiple of the usual."""
    games: int = Field(default=0, ge=0, le=10**9)
    """The games that each trains on. With 0 that follows from the effort, and from how large the game is."""
    challenger: Literal["nobody", "mcts_novice", "mcts_casual", "mcts_expert"] = "nobody"
    """A search that the trained player must first meet in a short match. The winner takes the seat."""


@dataclass(frozen=True)
class Recipe:
    """All that decides some trained nets, beside the files that the game reads."""

    game: PlainGame
    rules: Any
    seed: int
    learners: int
    effort: float
    games: int
    rivals: tuple[PlainPlayer, ...] = ()
    """A player for each seat, if the nets are to beat those and not each other."""
    across: tuple[Any, ...] = ()
    """The sets of rules to take in turn, if the nets are to learn several. `rules` is the first."""

    @property
    def key(self) -> str:
        game, rivals = self.game, [rival.identity for rival in self.rivals]
        told = [VERSION, game.name, game.version, self.rules.model_dump(mode="json"), rivals]
        told += [self.seed, self.learners, self.effort, self.games]
        told += [rules.model_dump(mode="json") for rules in self.across]
        return hashlib.sha256(json.dumps(told, sort_keys=True).encode()).hexdigest()[:16]


@dataclass(frozen=True, kw_only=True)
class LearnedPlayer(PlainPlayer):
    mind: Learned = field(compare=False)
    recipe: Recipe | None = None
    """How to train it, unless it came from a file."""
    challengers: tuple[Style, ...] = ()
    """Other ways to play, each of which takes over if it beats the one that has the seat."""
    has_native_cost: ClassVar[bool] = True

    def across(self, variants: tuple[Any, ...]) -> Self:
        """This player, with nets that learn all these rules at once. No spec gives it."""
        assert self.recipe
        recipe = replace(self.recipe, rules=variants[0], across=variants)
        return replace(self, recipe=recipe, spec=None, identity=self.identity | {"across": recipe.key})

    def repeated(self, repeats: int) -> Self:
        """One net plays all the games of a deal."""
        mind = Learned(self.mind.style, self.mind.networks, self.mind.text, repeats)
        return replace(self, mind=mind, choose=mind.choose)

    def playing_as(self, style: Style) -> Self:
        """This player, once it is trained, in another style, and without noise."""
        mind = mind_from(self.mind.text, self.name, style)
        parameters = {"style": repr(style)}  # Without `learners`, since the match is about just these nets.
        return replace(
            self, mind=mind, choose=mind.choose, noise=0, identity=self.identity | {"parameters": parameters}
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker is sent the text of the nets, and reads it only once."""
        common = {one.name: getattr(self, one.name) for one in fields(PlainPlayer) if one.name != "choose"}
        return _received, (common, self.mind.text, self.mind.style, self.mind.repeats)


def is_trained_here(player: Player) -> bool:
    return isinstance(player, LearnedPlayer) and player.recipe is not None


def standing_in(players: Sequence[Player]) -> dict[int, Player]:
    """By seat, those of these trained players that can take a seat as they are, under other rules than they learned."""
    return {
        seat: replace(one, recipe=None, challengers=(), spec=None, identity=one.identity | {"learned": one.recipe.key})
        for seat, one in enumerate(players)
        if isinstance(one, LearnedPlayer) and one.recipe and one.mind.is_ready
    }


def _received(common: dict[str, Any], text: str, style: Style, repeats: int) -> LearnedPlayer:
    return LearnedPlayer(**common, mind=(mind := mind_from(text, "A player", style, repeats)), choose=mind.choose)


@lru_cache(maxsize=64)
def mind_from(text: str, name: str, style: Style, repeats: int = 1) -> Learned:
    mind = Learned(style, repeats=repeats)
    return teach(mind, text, name) if text else mind


def teach(mind: Learned, text: str, name: str) -> Learned:
    """Gives a mind the nets of a player file. Machine code takes them as constants, so it must not have played yet."""
    mind.networks, mind.text = _nets(text, name), text
    return mind


@lru_cache(maxsize=16)
def _nets(text: str, name: str) -> tuple[Network, ...]:
    """Seats that have the same player share its nets."""
    return read_player(text, name).nets()


def _style(game: PlainGame, rules: Any, thinking: Thinking) -> Style:
    lineups = game.lineups(rules, 0)
    return Style(lineups.seats if lineups else 1, thinking.rollouts, thinking.depth, thinking.proofs, thinking.slips)


def cost_of(game: PlainGame, thinking: Thinking) -> float:
    """Rough seconds a game in machine code."""
    decision, proofs = 2e-6 * (1 + game.profile.branching), thinking.proofs * game.adapter.has_no_secrets
    return game.profile.moves * (decision * (1 + thinking.rollouts * (thinking.depth + 2) / 2) + 1e-7 * proofs)


def learned_family(game: PlainGame) -> Family:
    return Family(
        name=NAME,
        meaning="Learns the game by playing itself. It is trained when first needed, and then kept.",
        version=VERSION,
        parameters=Learning,
        choose=Learned.choose,
        cost=lambda thinking: cost_of(game, thinking),
    )


def untrained(
    game: PlainGame, rules: Any, given: Learning, challenger: PlainSearch | None, profile: GameProfile, **common: Any
) -> LearnedPlayer:
    """A player that `analysis/running/schooling.py` must train before it plays."""
    mind, challengers = Learned(style := _style(game, rules, given)), []
    if challenger:
        search = Search(challenger.playouts, challenger.exploration, challenger.horizon, challenger.nodes, profile)
        # Rollouts rest on how the net judges positions, and so may make it worse.
        challengers += [style._replace(rollouts=0)] * bool(given.rollouts)
        # In a game of threats, a net that does not look at the replies throws many games away.
        challengers += [style._replace(proofs=_REPLIES)] * (game.adapter.has_no_secrets and not given.proofs)
        challengers.append(style._replace(search=search))
    recipe = Recipe(game, rules, given.seed, given.learners, given.effort, given.games)
    return LearnedPlayer(
        **common, noise=given.noise, choose=mind.choose, mind=mind, recipe=recipe, challengers=tuple(challengers)
    )


def from_file(game: PlainGame, rules: Any, name: str, thinking: Thinking, label: str) -> LearnedPlayer:
    path = Path(os.path.abspath(os.path.expanduser(name)))
    try:
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"{name} is no player file: it is larger than the limit of {MOST_BYTES >> 20} MB.")
        stored = read_player(written := path.read_bytes(), name)
    except OSError as error:
        raise InputError(f"Cannot read the player {name}: {error.strerror}.") from None
    if (stored.game, stored.seats) != (kind := game.adapter.kind.__name__, seats := len(game.sides(rules))):
        raise InputError(
            f"{name} learned {stored.game} for {counted(stored.seats, 'seat')}, and this is {kind} for "
            f"{seats}. Train a player for it with `steelyard learn`."
        )
    text = json.dumps(json.loads(written))  # However an editor has saved it since.
    mind, settings = mind_from(text, name, _style(game, rules, thinking)), thinking.model_dump(mode="json")
    identity = {"family": "file", "version": VERSION, "source": hashlib.sha256(text.encode()).hexdigest()[:16]}
    return LearnedPlayer(
        name=label,
        spec=",".join([str(path), *(f"{key}={settings[key]}" for key in sorted(thinking.model_fields_set))]),
        identity=identity | {"parameters": settings | {"learners": len(mind.networks)}},
        cost=cost_of(game, thinking),
        noise=thinking.noise,
        choose=mind.choose,
        mind=mind,
    )
