"""Where trained players, and the matches between them, are kept; and whether those still hold."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from steelyard.analysis.running.duels import Duel
from steelyard.simulator import plain
from steelyard.simulator.compiled.jit import cache_folder
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Json
from steelyard.simulator.players import Player
from steelyard.simulator.setups import Setup
from steelyard.simulator.storage.files import write_text
from steelyard.simulator.storage.store import PLAYERS
from steelyard.simulator.user.reads import digest
from steelyard.strategies import learning, search
from steelyard.strategies.learning.family import LearnedPlayer, Recipe
from steelyard.strategies.learning.files import read_player


def player_cache() -> Path:
    return cache_folder(*map(Path, (__file__, learning.__file__, search.__file__, plain.__file__)))


def setup_of(recipe: Recipe) -> Setup:
    """A setup that has only the rivals, if any. Training seats the learner."""
    return Setup(game=recipe.game, rules=recipe.rules, strategies=recipe.rivals)


def kept_text(path: Path, recipe: Recipe) -> str | None:
    """The player at a path, unless it is absent or damaged, or a file that the game reads has changed since."""
    with suppress(OSError, InputError, ValueError):
        if _are_unchanged(read_player(text := path.read_text(encoding="utf-8"), str(path)).files, setup_of(recipe)):
            return text
    return None


def is_kept(player: Player) -> bool:
    """Whether a player needs no training, or the cache has its nets."""
    recipe = player.recipe if isinstance(player, LearnedPlayer) else None
    return not recipe or kept_text(player_cache() / PLAYERS / f"{recipe.key}.json", recipe) is not None


def files_of(setup: Setup) -> Json:
    return {f"{owner}:{name}": then for owner, read in setup.files().items() for name, then in read.items()}


def _are_unchanged(files: Mapping[str, str | None], setup: Setup) -> bool:
    named = [(name.split(":", 1), then) for name, then in dict(files).items()]
    return all(owner in setup.codes and digest(setup.path_of(owner, name)) == then for (owner, name), then in named)


def keep_players(players: Iterable[Player], folder: Path) -> None:
    """Adds these players' nets to kept work, which can then go on without the cache."""
    for player in players:
        if isinstance(player, LearnedPlayer) and player.recipe and player.mind.text:
            path = folder / PLAYERS / f"{player.recipe.key}.json"
            if kept_text(path, player.recipe) is None:
                write_text(path, player.mind.text)


def duel_path(one: Setup, other: Setup, most: int) -> Path:
    minds = [player.mind for player in (*one.strategies, *other.strategies) if isinstance(player, LearnedPlayer)]
    told = [one.key, other.key, most, *sorted({(mind.text, repr(mind.style)) for mind in minds})]
    return player_cache() / "duels" / f"{hashlib.sha256(json.dumps(told).encode()).hexdigest()[:16]}.json"


def kept_duel(path: Path, other: Setup) -> Duel | None:
    with suppress(OSError, ValueError, TypeError):
        files, found = json.loads(path.read_bytes())
        if _are_unchanged(files, other):
            return Duel(*found)
    return None


def keep_duel(path: Path, found: Duel, other: Setup) -> None:
    with suppress(InputError):  # Without a cache, the next command plays it again.
        write_text(path, json.dumps([files_of(other), found]))
