"""Training the learned players that a run needs, or finding them where they were kept.

Two kinds of net are trained first: one that goes by the words of a move alone, and one that also judges the position
after it. They play each other, and the further nets are all of the kind that won.
"""

import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import numpy as np

from steelyard.analysis.running.engines import usual
from steelyard.analysis.running.progress import Progress
from steelyard.simulator import plain
from steelyard.simulator.compiled.jit import cache_folder
from steelyard.simulator.errors import InputError, NeedsPython, counted
from steelyard.simulator.game import Json
from steelyard.simulator.halt import Halt, interruptibly
from steelyard.simulator.plain.game import PlainGame
from steelyard.simulator.players import Player
from steelyard.simulator.rotations import WHOLE
from steelyard.simulator.setups import Setup
from steelyard.simulator.storage.files import write_text
from steelyard.simulator.storage.store import PLAYERS
from steelyard.simulator.stream import keys_of
from steelyard.simulator.user.reads import digest
from steelyard.simulator.user.runaways import AT_RANDOM
from steelyard.strategies import learning, search
from steelyard.strategies.learning.family import LearnedPlayer, Recipe, mind_from, teach
from steelyard.strategies.learning.files import as_json, player_text, read_player

_BLIND, _LOOKING = 0, 2
"""The two kinds of net, by `Network.samples`."""
_CONTEST, _CLEARLY = 1200, 0.03
"""The games between the two kinds; and the lead, as a part of an even share, that is worth the slower one's time."""
_WORTH_PROCESSES, _WORTH_TELLING = 0.1, 30
"""The effort that repays the start of worker processes; and the seconds in Python that a user should be told of."""
Mapper = Callable[[Callable[..., Any], Sequence[tuple[Any, ...]]], Iterable[Any]]
"""Calls a function with each tuple of arguments and a `Halt`, in other processes, and gives the results in order."""


class School:
    def __init__(self, engine: str, halt: Halt, progress: Progress, folder: Path | None, spread: Mapper | None) -> None:
        self._engine, self._halt, self._folder, self._spread = engine, halt, folder, spread
        self._progress = progress

    def teach(self, players: Iterable[Player]) -> None:
        """Makes sure that each of these players can play."""
        for player in players:
            if isinstance(player, LearnedPlayer) and player.recipe and not player.mind.networks:
                teach(player.mind, self.text_of(player.recipe), player.name)

    def text_of(self, recipe: Recipe) -> str:
        """The player file that a recipe gives."""
        cache = cache_folder(*map(Path, (__file__, learning.__file__, search.__file__, plain.__file__)))
        paths = [folder / PLAYERS / f"{recipe.key}.json" for folder in (self._folder, cache) if folder]
        if text := next(filter(None, (_kept_text(path, recipe) for path in paths)), None):
            return text
        text = self._train(recipe)
        with suppress(InputError):  # Without a cache, the next command trains again.
            write_text(paths[-1], text)
        return text

    def _train(self, recipe: Recipe) -> str:
        setup = _setup_of(recipe)
        setup = replace(setup, engine=self._engine_for(setup, recipe))
        seeds = (keys_of(recipe.seed, np.arange(recipe.learners + 1), 300) >> np.uint64(1)).tolist()
        is_long = recipe.effort >= _WORTH_PROCESSES or setup.engine == "python"

        def trained(kinds: Sequence[int], seeds: Sequence[int]) -> list[Json]:
            lessons = [
                (replace(setup, seed=s), k, recipe.effort, recipe.games) for k, s in zip(kinds, seeds, strict=False)
            ]
            here = (_train_one(*lesson, self._halt) for lesson in lessons)
            made = []
            for pupil in self._spread(_train_one, lessons) if self._spread and is_long else here:
                made.append(pupil)
                advance()
            return made

        told = f"Training {counted(recipe.learners, 'player')} for {setup.game.title}"
        print(f"{told}. This is done only once.", file=sys.stderr)
        with self._progress.aside(told, recipe.learners + 1) as advance:
            pupils = trained([_BLIND, _LOOKING], seeds[:1] * 2)
            best = pupils[_looking_is_better(replace(setup, seed=seeds[-1]), recipe, pupils, self._halt)]
            pupils = [best, *trained([best["network"]["samples"]] * (recipe.learners - 1), seeds[1:])]
        return _text(setup, pupils)

    def _engine_for(self, setup: Setup, recipe: Recipe) -> str:
        """The engine to train on. If that is Python, it tells the user how long that will take."""
        from steelyard.strategies.learning.training import seconds_in_python

        cause = "--engine python was asked for"
        if self._engine != "python":
            at_random = (AT_RANDOM,) * len(setup.sides)
            trial = replace(setup, strategies=setup.strategies or at_random, engine=self._engine)
            try:
                causes = setup.game.rehearse(trial, 0.05, 0, self._halt)
                if sum(map(bool, causes)) < len(causes) * (1 if self._engine == "native" else 0.5):
                    return self._engine
                cause = usual(causes)
            except NeedsPython as need:
                cause = str(need)
        if self._engine == "native":
            raise InputError(
                f"{setup.game.spec} cannot run natively, because {cause}.\nChange that, or use --engine auto."
            )
        seconds = (recipe.learners + 1) * seconds_in_python(setup, recipe.effort, recipe.games, self._halt)
        if seconds > _WORTH_TELLING:
            print(
                f"Python must train the players, because {cause}. That takes about "
                f"{counted(max(1, round(seconds / 60)), 'minute')} of one core, shared among the workers. "
                "To start at once, use --strategy mcts,playouts=16,horizon=4. For less training, give the players "
                f"effort={recipe.effort / 20:g}.",
                file=sys.stderr,
            )
        return "python"


def keep_players(players: Iterable[Player], folder: Path) -> None:
    """Adds these players' nets to kept work, which can then go on without the cache."""
    for player in players:
        if isinstance(player, LearnedPlayer) and player.recipe:
            path = folder / PLAYERS / f"{player.recipe.key}.json"
            if _kept_text(path, player.recipe) is None:
                write_text(path, player.mind.text)


def teach_now(players: Sequence[Player], folder: Path | None = None) -> None:
    """`School.teach`, for a command that has no `Runner`."""
    with closing(Progress()) as progress:
        interruptibly(lambda halt: School("auto", halt, progress, folder, None).teach(players))


def _setup_of(recipe: Recipe) -> Setup:
    """A setup that has only the rivals, if any. Training seats the learner."""
    return Setup(game=recipe.game, rules=recipe.rules, strategies=recipe.rivals)


def _kept_text(path: Path, recipe: Recipe) -> str | None:
    """The player at a path, unless it is absent or damaged, or a file that the game reads has changed since."""
    with suppress(OSError, InputError, ValueError):
        files, setup = read_player(text := path.read_text(encoding="utf-8"), str(path)).files, _setup_of(recipe)
        named = [(name.split(":", 1), then) for name, then in files.items()]
        if all(owner in setup.codes and digest(setup.path_of(owner, name)) == then for (owner, name), then in named):
            return text
    return None


def _text(setup: Setup, pupils: Sequence[Json]) -> str:
    return player_text(
        [pupil["network"] for pupil in pupils],
        game=cast(PlainGame, setup.game).adapter.kind.__name__,
        seats=len(setup.sides),
        rules=setup.rules.model_dump(mode="json"),
        games=sum(pupil["games"] for pupil in pupils),
        files=dict(sorted(file for pupil in pupils for file in pupil["files"].items())),
    )


def _train_one(setup: Setup, samples: int, effort: float, games: int, halt: Halt) -> Json:
    from steelyard.strategies.learning.training import train

    setup.files()  # From here on, what the game reads is noted.
    try:
        network, played = train(setup, samples, effort, games, halt)
    except NeedsPython:
        network, played = train(replace(setup, engine="python"), samples, effort, games, halt)
    files = {f"{owner}:{name}": then for owner, read in setup.files().items() for name, then in read.items()}
    return {"network": as_json(network), "games": played, "files": files}


def _looking_is_better(setup: Setup, recipe: Recipe, pupils: Sequence[Json], halt: Halt) -> bool:
    """Whether the second of two nets does clearly better than the first: against it, or against the rivals."""
    teams, minds = setup.teams, [mind_from(_text(setup, [pupil]), "A player", (1, 0, 0, 0)) for pupil in pupils]
    players = [replace(AT_RANDOM, choose=mind.choose) for mind in minds]
    games, shares = max(4, min(_CONTEST, pupils[1]["games"] // 4) // (2 * len(teams))), [0.0, 0.0]
    for number, player in enumerate(players):
        for first in teams.firsts:
            others = recipe.rivals or (players[1 - number],) * len(teams.sides)
            seated = tuple(player if seat in teams.of[first] else other for seat, other in enumerate(others))
            contest = replace(setup, strategies=seated)
            try:
                chunk = contest.play(0, games, log_first=0, halt=halt)
            except NeedsPython:
                chunk = replace(contest, engine="python").play(0, games, log_first=0, halt=halt)
            shares[number] += int(teams.payoff(chunk.winners, first, WHOLE).sum()) / (WHOLE * games)
            if teams.is_cooperative:  # Both may nearly always win, or lose.
                shares[number] += int(chunk.scores.sum()) / chunk.scores.size / (3 * minds[0].networks[0].sight.spread)
    return shares[1] > shares[0] + 2 * _CLEARLY
