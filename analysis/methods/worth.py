"""Measuring a game's cards: those that players choose by experiment, and the others by who is dealt them."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from steelyard.analysis.methods import taken
from steelyard.analysis.methods.dealt import Worth
from steelyard.analysis.request.config import Config, round_down
from steelyard.analysis.request.inputs import Count, count_games, fraction
from steelyard.analysis.results.run import Run
from steelyard.analysis.running.runner import Job, Runner
from steelyard.simulator.chunk import DEALT, Array
from steelyard.simulator.errors import InputError, brief, hint
from steelyard.simulator.game import Json
from steelyard.simulator.players import Experiment

Card = tuple[str, int | str]
"""A component's deck and id."""
BY_DEAL, BY_CHOICE = "dealt", "taken"
MARGINS = {BY_DEAL: 0.02, BY_CHOICE: 0.05}
"""The difference in win rate that matters. One point on a card that is taken is often worth more than 0.02."""
STRONG, WEAK, FINE, UNCLEAR, NOT_MEASURED = "too strong", "too weak", "fine", "unclear", "not measured"
_USUAL_GAMES, _USUAL_CARDS, _USUAL_SECONDS, _ORDINARY_GAMES = 200_000, 20, 30, 4000
_FIRST_PART, _LEAST_PART, _FEWEST_ROUGHLY = 0.25, 0.1, 20
_COLUMNS = ["id", "deck", "effect", "low", "high", "flagged", "dealt", "pick_rate", "play_rate"]
_MORE_COLUMNS = ["basis", "picked", "kind", "trials", "alone", "margin"]
_ALONE = (
    "Mostly on offer with no peer beside it: {}. Such a card is compared across positions that are alike in seat, "
    "stage and score. If it is offered only where the game is nearly settled in some other way, it looks too weak."
)
_ONLY_THE_OPENING = (
    "What `dealt` gives depends on the play, and whoever is winning may get more or better cards. "
    "So only the cards that are dealt before the first move are measured."
)


class Measured(NamedTuple):
    cards: pd.DataFrame
    """A row for each component, best first."""
    kinds: pd.DataFrame | None
    """A row for each card that players choose, and each kind of move that takes it."""
    run: Run
    """Some ordinary games."""
    notes: list[str]


@dataclass(frozen=True)
class Scales:
    """How the cards of a game are measured. It holds for any values in their cells."""

    experiment: Experiment | None
    games: int
    margins: dict[str, float]
    basis: str | None
    """The basis that the user asked for."""
    tries_all: bool = True
    fewest: int = taken.FEWEST_TRIALS
    """The trials below which a card is not measured."""

    @classmethod
    def read(cls, config: Config, games: Count | None, margin: float | None, basis: str | None) -> "Scales":
        if basis not in (None, *MARGINS):
            raise InputError(f"There is no basis {brief(basis)}. {hint(str(basis), MARGINS)}")
        if not config.game.components(config.rules):
            raise InputError(f"{config.game.title} declares no cards or other components, and has no table of them.")
        margins = MARGINS if margin is None else dict.fromkeys(MARGINS, fraction(margin, "The margin"))
        experiment = _experiment(config, basis)
        if games is None and experiment:
            # More cards need more games, but each gets fewer, so that a large table does not take too long.
            scale = math.sqrt(max(1, sum(deck is not None for deck in experiment.decks) / _USUAL_CARDS))
            # A net may turn out to be the kind that judges each move's result, and so far slower than it declares.
            affordable = _USUAL_SECONDS / (1 + config.trains) / replace(config.setup, engine="auto").pace
            games = max(24, round_down(scale * min(_USUAL_GAMES, affordable)))
        count = config.games(None, _USUAL_GAMES) if games is None else count_games(games)
        return cls(experiment, count, margins, basis)

    @property
    def margin(self) -> float:
        return self.margins[BY_CHOICE if self.experiment else BY_DEAL]

    @property
    def _has_dealt(self) -> bool:
        return not self.experiment or (None in self.experiment.decks and not self.experiment.focus)

    def trying(self, kinds: set[str], part: float) -> "Scales":
        """These scales, for only some kinds of move and a part of the games."""
        if not (whole := self.experiment):
            return self
        tried = tuple(n for n, kind in enumerate(whole.kinds) if kind in kinds) or whole.tried
        games = math.ceil(part * self.games)
        return replace(self, experiment=replace(whole, tried=tried), games=games, tries_all=False)

    def as_sharp_as(self, error: float, known: float) -> "Scales":
        """These scales, with only the deals that an `error` needs, if all of them give the `known` one."""
        part = 1 if self.experiment else min(1, max(_LEAST_PART, (known / error) ** 2))
        return replace(self, games=math.ceil(part * self.games))

    def rough(self) -> "Scales":
        """These scales, for a passing look, in which a wide interval is better than none."""
        return replace(self, fewest=_FEWEST_ROUGHLY)

    def focused_on(self, config: Config, cards: Collection[Card], known: Sequence[Json]) -> "Scales":
        """These scales, for only some cards if that can be done: the `known` rows must show each among its peers."""
        among_peers = {(row["deck"], row["id"]) for row in known if row["trials"] and row["alone"] < 0.5}
        if not (self.experiment and cards and among_peers.issuperset(cards)):
            return self
        focus = tuple(number for number, card in enumerate(config.game.components(config.rules)) if card in cards)
        return replace(self, experiment=replace(self.experiment, focus=focus))

    @property
    def _has_stages(self) -> bool:
        """Whether a first part of the games tries every kind of move, and the rest only those that matter."""
        return self.tries_all and self.experiment is not None and len(self.experiment.kinds) > 2

    def jobs(self, config: Config, keep: bool = True) -> list[Job]:
        """The ordinary games, and the experiment or its first stage."""
        games = self.games if self._has_dealt else min(_ORDINARY_GAMES, -(-self.games // 30))
        if not self.experiment:
            return [Job(config.setup, games, keep)]
        setup, part = replace(config.setup, forked=True, experiment=self.experiment), _FIRST_PART**self._has_stages
        return [Job(config.setup, games, keep), Job(setup, math.ceil(part * self.games / setup.games_each), keep)]

    @property
    def later_games(self) -> int | None:
        return math.ceil((1 - _FIRST_PART) * self.games) if self._has_stages else None

    def _kinds(self, runner: Runner, config: Config) -> pd.DataFrame | None:
        """`taken.by_kind`, unless no card was ever on offer."""

        def play(scales: Scales, first: int = 0) -> Array:
            setup, deals, _ = scales.jobs(config)[1]
            setup = replace(setup, seed=(setup.seed + first) % 2**63)
            return np.concatenate([taken.trials_in(chunk, setup, first) for [chunk] in runner.together([setup], deals)])

        assert self.experiment
        components, margin = config.game.components(config.rules), self.margins[BY_CHOICE]
        if not len(trials := play(self)):
            return None
        kinds = taken.by_kind(trials, self.experiment.kinds, components, margin, self.fewest)
        if not self._has_stages:
            return kinds
        rest = self.trying(taken.still_open(kinds), 1 - _FIRST_PART)
        trials = np.concatenate([trials, play(rest, first=self.games)])
        return taken.by_kind(trials, self.experiment.kinds, components, margin, self.fewest)

    def measure(self, runner: Runner, config: Config, keep: bool = True) -> Measured:
        ordinary, notes, kinds = self.jobs(config, keep)[0], list[str](), None
        cards = listed = pd.DataFrame(config.game.components(config.rules), columns=["deck", "id"], dtype=object)
        if self._has_dealt:
            cards, notes = _dealt(runner, config, ordinary, self.margins[BY_DEAL])
        [run], cards = runner.runs([ordinary]), cards.assign(basis=BY_DEAL)
        if self.experiment:
            focus = list(self.experiment.focus)
            chosen = listed.loc[focus or [deck is not None for deck in self.experiment.decks]].assign(basis=BY_CHOICE)
            if (kinds := self._kinds(runner, config)) is not None:
                chosen = chosen.join(taken.own_figures(kinds).set_index("card").drop(columns=["deck", "id"]))
                kinds = kinds[kinds["card"].isin(chosen.index)].drop(columns=["card", "spread", "spread_error"])
                kinds = self._judged(kinds.assign(basis=BY_CHOICE)).drop(columns="basis")
            cards = pd.concat([chosen, cards[~cards["deck"].isin(chosen["deck"])]]) if self._has_dealt else chosen
        cards = cards.reindex(columns=_COLUMNS + _MORE_COLUMNS)
        cards["pick_rate"] = cards["picked"] = cards["picked"].fillna(cards["pick_rate"])
        cards[["dealt", "trials"]] = cards[["dealt", "trials"]].fillna(0).astype(int)
        cards = self._judged(cards)
        if lone := [str(id_) for id_ in cards["id"][cards["flagged"] & (cards["alone"] > 0.5)]]:
            notes.append(_ALONE.format(", ".join(lone[:6]) + " and others" * (len(lone) > 6)))
        return Measured(cards, kinds, run, notes)

    def _judged(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The rows, best first, each with its margin and its verdict."""
        effect, margin, flagged = rows["effect"], rows["basis"].map(self.margins), rows["flagged"].eq(True)
        is_inside = (rows["low"] >= -margin) & (rows["high"] <= margin)
        cases = [effect.isna(), flagged & (effect > 0), flagged, is_inside]
        verdict = np.select(cases, [NOT_MEASURED, STRONG, WEAK, FINE], UNCLEAR).astype(object)
        rows = rows.assign(flagged=flagged, margin=margin, verdict=verdict)
        return rows.sort_values("effect", ascending=False, kind="stable", ignore_index=True)


def _experiment(config: Config, basis: str | None) -> Experiment | None:
    """The experiment on the cards that are not measured by their deal. It raises if some card can have neither."""
    game, rules = config.game, config.rules
    found = None if basis == BY_DEAL else game.experiment(rules, even_if_dealt=basis == BY_CHOICE)
    if basis == BY_CHOICE and not found:
        cause = "No move of it names a card" if game.can_fork else "That needs a plain Python game"
        raise InputError(f"The cards of {game.title} cannot be measured as taken. {cause}.")
    try:
        if not found or None in found.decks:
            game.opening_deals(config.setup)
    except InputError:
        if basis == BY_DEAL or not (found := game.experiment(rules, even_if_dealt=True)):
            raise
    return found


def _dealt(runner: Runner, config: Config, job: Job, margin: float) -> tuple[pd.DataFrame, list[str]]:
    setup, endings = config.setup, list(config.game.endings)
    opening = config.game.opening_deals(setup)
    unfinished = endings.index("unfinished") if "unfinished" in endings else -1
    new = partial(Worth, config.game.components(config.rules), setup.teams, unfinished, setup.lineups)
    worth, by_learner, are_earned = new(), defaultdict[int, Worth](new), False
    for [chunk] in runner.together([setup], job.games, job.keep):
        worth.add(chunk, copies := opening(chunk) if opening else None)
        for number, own in setup.by_learner(chunk).items():
            by_learner[number].add(own, None if copies is None else copies[own.index - chunk.first])
        listed = chunk.component_events & DEALT != 0  # It is empty if the hands were found without `dealt`.
        are_earned |= copies is not None and bool(listed.any()) and not np.array_equal(copies > 0, listed)
    return worth.table(margin, by_learner.values()), [_ONLY_THE_OPENING] * are_earned
