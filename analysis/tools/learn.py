"""The `learn` command: trains a player, writes it to a file, and says how it does and what its habits are."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

from steelyard.analysis.methods.habits import Watched, habits_in
from steelyard.analysis.request.config import Config
from steelyard.analysis.request.inputs import Count, Rules, count_games, read_path
from steelyard.analysis.results.run import Run
from steelyard.analysis.results.shown import Shown
from steelyard.analysis.running.duels import in_each_role
from steelyard.analysis.running.runner import Job, Runner
from steelyard.analysis.stats.deals import Wins
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Json
from steelyard.simulator.games import GameName
from steelyard.simulator.plain.player import PlainPlayer
from steelyard.simulator.setups import Setup
from steelyard.simulator.storage.files import portable, write_text
from steelyard.strategies.learning.family import NAME, LearnedPlayer, Recipe, teach
from steelyard.strategies.learning.files import read_player
from steelyard.strategies.seating.specs import Spec

_LONGER = 2.5
"""One player may train so many times as long as each of the several that `learned` has."""
_TEST_GAMES, _WATCHED_MOVES, _FEWEST_WATCHED = 4000, 40_000, 60


@dataclass(repr=False)
class Training(Shown):
    """What `learn` made."""

    path: Path
    games: int
    """The games that the player was trained on."""
    habits: list[str]
    against: Json | None
    """How it did in fresh games against the strategy that it was to beat, if any."""
    warnings: list[str]

    def __repr__(self) -> str:
        return "\n".join([f"The player is at {self.path}", *self.habits])

    def to_dict(self) -> Json:
        return vars(self) | {"path": str(self.path)}


def learn(
    game: GameName,
    *,
    out: str | Path | None = None,
    against: Spec | None = None,
    games: Count | None = None,
    effort: float = 1,
    players: int | None = None,
    rules: Rules = None,
    seed: int = 0,
    workers: int | None = None,
    engine: str = "auto",
) -> Training:
    """Trains a player for a plain Python game, by self-play or `against` a strategy, and writes it to `out`.

    It trains on `games` games or, without that, on as many as suit the game's size, times `effort`.
    """
    config = Config.read(game, rules, players, None, seed)
    if NAME not in [family.name for family in config.roster.families]:
        raise InputError(
            f"Only a plain Python game can be learned, and {config.game.spec or config.game.name} is not one."
        )
    path = _free(read_path(out, "--out") or Path(portable(f"{config.game.name}-player.json")))
    count = 0 if games is None else count_games(games)
    pupil = config.played_by(f"{NAME},seed={config.seed},learners=1,effort={effort},games={count}").setup
    teams, rivals = pupil.teams, config.played_by(against).setup if against else None
    if rivals and teams.is_cooperative:
        raise InputError(
            f"In {config.game.spec} all seats win together, so there is nobody to beat. Leave out --against."
        )
    pupils = cast(tuple[LearnedPlayer, ...], pupil.strategies)
    recipe = cast(Recipe, pupils[0].recipe)
    seated = cast(tuple[PlainPlayer, ...], rivals.strategies if rivals else ())
    with Runner(workers, engine=engine) as runner:
        runner.teach(seated)
        text = runner.train(replace(recipe, effort=recipe.effort * _LONGER, rivals=seated))
        write_text(path, text)
        for player in pupils:
            teach(player.mind, text, str(path))
        # Training drew its deals from other seeds than this one.
        setups = _against(pupil, rivals) if rivals else [pupil]
        each = config.played_by(against or "random").affordable(120, _TEST_GAMES) // len(setups) + 1
        watched = min(each, max(_FEWEST_WATCHED, int(_WATCHED_MOVES / recipe.game.profile.moves)) // len(setups), 400)
        for setup in setups:
            runner.log_moves(setup, watched)
        runs = runner.attempt(lambda: runner.runs([Job(setup, each if rivals else watched) for setup in setups]))
    seats = [teams.of[first] for first in teams.firsts] if rivals else [range(len(teams.sides))]
    logs = [run.sample.move_logs if run.sample else [] for run in runs]
    seen = [Watched(setup, log, own) for setup, kept, own in zip(setups, logs, seats, strict=True) for log in kept]
    name = rivals.strategies[0].name if rivals else None
    found = _standing(runs, teams.firsts, name) if name else None
    warnings = list(dict.fromkeys(warning for run in runs for warning in run.warnings))
    return Training(path, read_player(text, str(path)).games, habits_in(seen, name), found, warnings)


def _free(path: Path) -> Path:
    """A path to which a player can be written. It is checked at once, so that no training is lost."""
    if path.suffix.lower() != ".json" or "," in path.name:
        raise InputError(f"Name a player's file NAME.json, without a comma, and not {path.name!r}.")
    if path.exists():
        raise InputError(f"{path} is there already, and is left as it is. Choose another --out.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    return path


def _against(pupil: Setup, rivals: Setup) -> list[Setup]:
    """The pupil in each role against its rivals, each time on deals of its own."""
    roles = zip(pupil.teams.firsts, in_each_role(pupil, rivals), strict=True)
    cautions = pupil.cautions + rivals.cautions
    return [replace(role, seed=(pupil.seed + first) % 2**63, cautions=cautions) for first, role in roles]


def _standing(runs: list[Run], firsts: list[int], rival: str) -> Json:
    """The pupil's part of the wins, over all seats alike. A draw counts as an even share."""
    even, games = 1 / len(firsts), sum(run.games for run in runs)
    draws, unfinished = sum(run.draws for run in runs), sum(run.unfinished for run in runs)
    wins = sum(float(run.tally.wins([first], run.metadata.teams)) for run, first in zip(runs, firsts, strict=True))
    rate = Wins(wins + even * draws, games, unfinished).over(runs[0].metadata.rotations).named("rate")
    return {"strategy": rival, "games": games, "draws": draws, "even": even} | rate
