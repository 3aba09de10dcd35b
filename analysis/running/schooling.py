"""Training the learned players that a run needs, or finding them where they were kept.

Two kinds of net are trained first: one that goes by the words of a move alone, and one that also judges the position
after it. They play each other, and the further nets are all of the kind that won. A rung then meets its
challengers, and the winner takes the seat.
"""

import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import numpy as np

from steelyard.analysis.running.duels import Duel, duel, in_each_role, play_anyhow
from steelyard.analysis.running.engines import Engines, refusal, usual
from steelyard.analysis.running.progress import Progress
from steelyard.analysis.running.shelf import (
    duel_path,
    files_of,
    keep_duel,
    kept_duel,
    kept_text,
    player_cache,
    setup_of,
)
from steelyard.simulator.errors import CannotLearn, InputError, NeedsPython, counted
from steelyard.simulator.game import Json
from steelyard.simulator.halt import Halt, interruptibly
from steelyard.simulator.plain.game import PlainGame
from steelyard.simulator.players import Player
from steelyard.simulator.rotations import WHOLE
from steelyard.simulator.setups import Setup
from steelyard.simulator.storage.files import write_text
from steelyard.simulator.storage.store import PLAYERS
from steelyard.simulator.stream import keys_of
from steelyard.simulator.user.engines import leaving_no_mark
from steelyard.simulator.user.runaways import AT_RANDOM
from steelyard.strategies.learning.family import LearnedPlayer, Recipe, mind_from, teach
from steelyard.strategies.learning.files import as_json, player_text
from steelyard.strategies.learning.playing import Style

_BLIND, _LOOKING = 0, 2
"""The two kinds of net, by `Network.samples`."""
_CONTEST, _CLEARLY = 1200, 0.03
"""The games between the two kinds; and the lead, as a part of an even share, that is worth the slower one's time."""
_CHALLENGE, _CHALLENGE_SECONDS = 512, 10
"""The most games of a challenge; and the most seconds, by declared costs, at an effort of 1."""
_WORTH_PROCESSES, _WORTH_TELLING = 0.1, 30
"""The effort that repays the start of worker processes; and the seconds in Python that a user should be told of."""
Mapper = Callable[[Callable[..., Any], Sequence[tuple[Any, ...]]], Iterable[Any]]
"""Calls a function with each tuple of arguments and a `Halt`, in other processes, and gives the results in order."""


class School:
    def __init__(
        self, engines: Engines, halt: Halt, progress: Progress, folder: Path | None, spread: Mapper | None
    ) -> None:
        self._engines, self._halt, self._folder, self._spread = engines, halt, folder, spread
        self._progress = progress
        self._texts, self._styles = dict[str, str](), dict[tuple[object, ...], Style]()
        self.notes: list[str] = []
        """A sentence for each rung that a search has taken."""

    @property
    def _engine(self) -> str:
        return self._engines.asked

    def teach(self, players: Iterable[Player]) -> None:
        """Makes sure that each of these players can play."""
        for player in players:
            if isinstance(player, LearnedPlayer) and player.recipe and not player.mind.is_ready:
                self._teach(player, player.recipe)

    def _teach(self, player: LearnedPlayer, recipe: Recipe) -> None:
        mind, key = player.mind, recipe.key
        if (text := self._texts.get(key)) is None or not (text or player.challengers):
            try:
                text = self._texts[key] = self.text_of(recipe)
            except CannotLearn:
                if not player.challengers:
                    raise
                text = self._texts[key] = ""
        if (seat := (key, mind.style, player.challengers)) not in self._styles:
            trained = replace(player, mind=mind_from(text, player.name, mind.style))
            self._styles[seat] = winner = self._challenge(trained, recipe) if text else player.challengers[-1]
            if winner.search and not recipe.across:
                how = "beat the trained player" if text else "needs no training, for which the game is too large"
                self.notes.append(f"In {_title_of(recipe)}, {player.name} plays as mcts, which {how}.")
        mind.style = self._styles[seat]
        if text:
            teach(mind, text, player.name)

    def _challenge(self, player: LearnedPlayer, recipe: Recipe) -> Style:
        """The style that is left when each challenger in turn has met the holder of the seat."""
        holder, table, seconds = player.mind.style, setup_of(recipe), _CHALLENGE_SECONDS * min(1, recipe.effort)
        most = min(_CHALLENGE, recipe.games or _CHALLENGE, max(32, int(seconds / player.cost)))
        seats = len(table.sides)
        for style in () if recipe.across else player.challengers:
            one, other = (replace(table, strategies=(player.playing_as(s),) * seats) for s in (style, holder))
            found = self.duel(one, other, most)
            # Proofs can only help, so they must help clearly to be worth their time.
            if found.standing == "ahead" if style.proofs > holder.proofs else found.seems_ahead:
                holder = style
        return holder

    def duel(self, one: Setup, other: Setup, most: int, patience: float | None = None) -> Duel:
        """`duels.duel`, between players that are ready. It is played only once, and then kept in the cache."""
        if found := kept_duel(path := duel_path(one, other, most), other):
            return found
        engine = self._engine.replace("native", "auto")  # It is no fault of the run's if a bot does not compile.
        with self._progress.aside(f"Trying out {one.strategies[0].name}", None), leaving_no_mark(one.game):
            found = duel(replace(one, engine=engine), replace(other, engine=engine), most, patience, self._halt)
        keep_duel(path, found, other)
        return found

    def text_of(self, recipe: Recipe) -> str:
        """The player file that a recipe gives."""
        paths = [folder / PLAYERS / f"{recipe.key}.json" for folder in (self._folder, player_cache()) if folder]
        if text := next(filter(None, (kept_text(path, recipe) for path in paths)), None):
            return text
        try:
            text = self._train(recipe, self._engine_for(recipe))
        except NeedsPython as need:
            text = self._train(recipe, self._in_python(recipe, str(need)))
        with suppress(InputError):  # Without a cache, the next command trains again.
            write_text(paths[-1], text)
        return text

    def _train(self, recipe: Recipe, engine: str) -> str:
        from steelyard.strategies.learning.training import SHARP  # Numba is slow to import.

        setup = replace(setup_of(recipe), engine=engine)
        seeds = (keys_of(recipe.seed, np.arange(recipe.learners + 1), 300) >> np.uint64(1)).tolist()
        is_long = recipe.effort >= _WORTH_PROCESSES or setup.engine == "python"

        def trained(kinds: Sequence[int], seeds: Sequence[int]) -> list[Json]:
            lessons = [
                (replace(setup, seed=s), k, recipe.effort, recipe.games, recipe.across)
                for k, s in zip(kinds, seeds, strict=False)
            ]
            here = (_train_one(*lesson, self._halt) for lesson in lessons)
            made = []
            for pupil in self._spread(_train_one, lessons) if self._spread and is_long else here:
                made.append(pupil)
                advance()
            return made

        told = f"Training {counted(recipe.learners, 'player')} for {_title_of(recipe)}"
        print(f"{told}. This is done only once.", file=sys.stderr)
        with self._progress.aside(told, recipe.learners + 1) as advance:
            pupils = trained([_BLIND, _LOOKING], seeds[:1] * 2)
            table = replace(setup, seed=seeds[-1])
            best = _better(table, pupils, self._halt)
            # A net that only mixes where it should gains nothing from being sharper.
            if best["network"]["sight"]["mixes"]:
                best = _better(table, [best, _sharpened(best, SHARP)], self._halt)
            others = trained([best["network"]["samples"]] * (recipe.learners - 1), seeds[1:])
            pupils = [best, *(_sharpened(pupil, best["network"]["sharpness"]) for pupil in others)]
        return _text(setup, pupils)

    def _engine_for(self, recipe: Recipe) -> str:
        if self._engine == "python":
            return self._in_python(recipe, "--engine python was asked for")
        setup = setup_of(recipe)
        trial = replace(setup, strategies=setup.strategies or (AT_RANDOM,) * len(setup.sides), engine=self._engine)
        causes = setup.game.rehearse(trial, 0.05, 0, self._halt)
        if sum(map(bool, causes)) >= len(causes) * (1 if self._engine == "native" else 0.5):
            raise NeedsPython(usual(causes))
        return self._engine

    def _in_python(self, recipe: Recipe, cause: str) -> str:
        """Gives the name of that engine, after telling the user how long it will take."""
        from steelyard.strategies.learning.training import seconds_in_python

        setup = setup_of(recipe)
        if self._engine == "native":
            raise refusal(setup, cause)
        seconds = (recipe.learners + 1) * seconds_in_python(setup, recipe.effort, recipe.games, self._halt)
        if seconds > _WORTH_TELLING:
            print(
                f"Python must train the players, because {cause}. That takes about "
                f"{counted(max(1, round(seconds / 60)), 'minute')} of one core, shared among the workers. "
                "To start at once, use --strategy mcts_casual. For less training, give the players "
                f"effort={recipe.effort / 20:g}.",
                file=sys.stderr,
            )
        return "python"


def teach_now(players: Sequence[Player], folder: Path | None = None) -> None:
    """`School.teach`, for a command that has no `Runner`."""
    with closing(Progress()) as progress:
        interruptibly(lambda halt: School(Engines("auto"), halt, progress, folder, None).teach(players))


def _title_of(recipe: Recipe) -> str:
    if recipe.across:
        return f"{recipe.game.title} ({len(recipe.across)} variants)"
    changed = recipe.rules.changed()
    return recipe.game.title + f" ({recipe.game.tell_changes(changed)})" * bool(changed)


def _text(setup: Setup, pupils: Sequence[Json]) -> str:
    return player_text(
        [pupil["network"] for pupil in pupils],
        game=cast(PlainGame, setup.game).adapter.kind.__name__,
        seats=len(setup.sides),
        rules=setup.rules.model_dump(mode="json"),
        games=sum(pupil["games"] for pupil in pupils),
        files=dict(sorted(file for pupil in pupils for file in pupil["files"].items())),
    )


def _train_one(setup: Setup, samples: int, effort: float, games: int, across: Sequence[Any], halt: Halt) -> Json:
    from steelyard.strategies.learning.training import train

    setup.files()  # From here on, what the game reads is noted.
    network, played = train(setup, samples, effort, games, halt, across)
    return {"network": as_json(network), "games": played, "files": files_of(setup)}


def _sharpened(pupil: Json, sharpness: int) -> Json:
    return pupil | {"network": pupil["network"] | {"sharpness": sharpness}}


def _better(setup: Setup, pupils: Sequence[Json], halt: Halt) -> Json:
    """The first of two nets, unless the second does clearly better: against it, or against the setup's players."""
    teams, minds = setup.teams, [mind_from(_text(setup, [pupil]), "A player", Style()) for pupil in pupils]
    alone = [replace(setup, strategies=(replace(AT_RANDOM, choose=mind.choose),) * len(teams.sides)) for mind in minds]
    games, shares = max(4, min(_CONTEST, pupils[1]["games"] // 4) // (2 * len(teams))), [0.0, 0.0]
    for number, own in enumerate(alone):
        contests = in_each_role(own, setup if setup.strategies else alone[1 - number])
        for first, contest in zip(teams.firsts, contests, strict=True):
            chunk = play_anyhow(contest, 0, games, halt)
            shares[number] += int(teams.payoff(chunk.winners, first, WHOLE).sum()) / (WHOLE * games)
            if teams.is_cooperative:  # Both may nearly always win, or lose.
                shares[number] += int(chunk.scores.sum()) / chunk.scores.size / (3 * minds[0].networks[0].sight.spread)
    return pupils[shares[1] > shares[0] + 2 * _CLEARLY]
