"""The aims that `tune` reaches by measured slopes: no card flagged, and every faction inside its band."""

import sys
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

import numpy as np

from steelyard.analysis.fairness import FAIR, INCONCLUSIVE, UNFAIR, FairnessTarget, verdict_of
from steelyard.analysis.methods.levers import Lever, every_number, number_options
from steelyard.analysis.methods.mender import Reading
from steelyard.analysis.methods.worth import Scales
from steelyard.analysis.request.config import Config
from steelyard.analysis.request.inputs import Count
from steelyard.analysis.results.result import records
from steelyard.analysis.results.run import Run
from steelyard.analysis.running.runner import Job, Runner
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Json
from steelyard.simulator.players import learners_of
from steelyard.simulator.tables.cells import grid_of
from steelyard.strategies.learning.family import MOST_LEARNERS, is_trained_here

CONFIRMATIONS, CLOSER_LOOKS = 3, 2
"""The most times that a search's result is played afresh; and the most results that are then played at length."""
CLOSER = 4
"""A closer look has so many times the games of a confirmation, and so many times its learners."""
_SEARCH_ERROR = 0.25
"""The standard error, as a part of the margin, that will do for a search among cards that are dealt."""
THE_REST = "the rest"
"""The part that has all the levers which belong to no one card."""


class Look(NamedTuple):
    """What one set of rules was seen to do."""

    rows: list[Json]
    """A row for each card or faction."""
    verdict: str
    run: Run
    readings: dict[Hashable, Reading]
    """The figures of each part. A part is what is mended with levers of its own: a card, or all the factions."""
    off: list[Hashable]
    """The parts that should be mended, worst first."""
    notes: Sequence[str] = ()


class Aim(Protocol):
    name: str
    tolerances: tuple[float, float, float]
    """Those of `mender.Tolerances`."""

    @property
    def games(self) -> int:
        """The games of a confirmation."""

    def describe(self) -> Json:
        """The arguments that say what is near enough."""

    def usual_levers(self, config: Config) -> dict[str, None]:
        """What is varied if the user does not say."""

    def check_levers(self, levers: Sequence[Lever], has_length: bool) -> None:
        """Raises `InputError` if some of them could never be moved."""

    def levers_of(self, part: Hashable, levers: Sequence[Lever]) -> list[Lever]: ...

    def jobs(self, config: Config) -> list[Job]:
        """The runs with which `confirm` begins."""

    def confirm(self, runner: Runner, config: Config) -> Look: ...

    def look_closer(self, runner: Runner, config: Config) -> Look | None:
        """A larger confirmation, if the aim has one, for rules that seemed to meet it but were not shown to."""

    def glance(self, runner: Runner, config: Config, parts: Sequence[Hashable], at_all: bool) -> Look:
        """A cheaper look, for the search, which is mending these parts. Unless `at_all`, it may see only those."""


@dataclass
class CardsAim:
    """A part is a card's deck, its id, and the kind of move by which it stands out."""

    scales: Scales
    _known: Sequence[Json] = ()
    """The rows of the last confirmation."""
    name = "cards"
    tolerances = 0.35, 0.8, 1.0

    @property
    def games(self) -> int:
        return self.scales.games

    def describe(self) -> Json:
        return {"margin": self.scales.margin} | ({"basis": self.scales.basis} if self.scales.basis else {})

    def usual_levers(self, config: Config) -> dict[str, None]:
        if not (tables := config.rules.table_texts()):
            how = 'as in `def __init__(self, rng, cards=steelyard.table("cards.csv"))`'
            raise InputError(f"{config.game.title} has no table whose cells could be changed. Give it one, {how}.")
        return every_number(config, tables)

    def check_levers(self, levers: Sequence[Lever], has_length: bool) -> None:
        if not has_length and (options := self.levers_of(THE_REST, levers)):
            advice = "Vary cells, as in --vary 'cards.*.points'. Other rules are varied only to meet a --length."
            raise InputError(f"A card is mended in its own row of a table, and {options[0].name} is no cell. {advice}")

    def levers_of(self, part: Hashable, levers: Sequence[Lever]) -> list[Lever]:
        if not isinstance(part, tuple):
            return [lever.short_of_zero() for lever in levers if not lever.cell]
        own = [lever for lever in levers if lever.cell and lever.cell.row == str(part[1])]
        tables = {lever.cell.table for lever in levers if lever.cell}
        return [lever for lever in own if lever.cell and (part[0] not in tables or lever.cell.table == part[0])]

    def jobs(self, config: Config) -> list[Job]:
        return self.scales.jobs(config)

    def confirm(self, runner: Runner, config: Config) -> Look:
        self._known = (look := self._look(self.scales, runner, config, is_final=True)).rows
        return look

    def look_closer(self, runner: Runner, config: Config) -> None:
        """There is none. A card need not be shown to be fine, only not be flagged."""

    def glance(self, runner: Runner, config: Config, parts: Sequence[Hashable], at_all: bool) -> Look:
        cards = {part[:2]: part[2] for part in parts if isinstance(part, tuple)}
        scales = self.scales.trying(set(cards.values()), 0.75 if at_all else 0.4)
        if errors := [_error(row) for row in self._known if row["effect"] is not None]:
            scales = scales.as_sharp_as(_SEARCH_ERROR, float(np.median(errors)))
        # A look at all the cards is about as strict as a confirmation, so it shows which have been priced out of play.
        scales = (
            replace(scales, fewest=scales.fewest // 2)
            if at_all
            else scales.rough().focused_on(config, cards, self._known)
        )
        return self._look(scales, runner, config, False)

    def _look(self, scales: Scales, runner: Runner, config: Config, is_final: bool) -> Look:
        found = scales.measure(runner, config, keep=is_final)
        rows, kinds = records(found.cards), [] if found.kinds is None else records(found.kinds)
        measured = sorted((row for row in rows if row["effect"] is not None), key=lambda row: -abs(_miss(row)))
        readings = {
            _part(row): Reading(np.array([_miss(row)]), np.array([_error(row)]))
            for row in [*measured, *kinds]
            if row["effect"] is not None
        }
        is_flagged = any(row["flagged"] for row in rows)
        # A card could be flagged by the next games if its interval lies beyond the margin; or if its estimate does, and
        # it is clearly off.
        off = [
            _part(row)
            for row in measured
            if row["flagged"]
            or abs(_miss(row)) > 1 + 2 * _error(row)
            or (is_final and is_flagged and abs(_miss(row)) > max(1, 4 * _error(row)))
        ]
        is_sharp = bool(measured) and np.median([_error(row) for row in measured]) < 0.5
        verdict = UNFAIR if is_flagged else FAIR if is_sharp else INCONCLUSIVE
        return Look(rows, verdict, found.run, readings, off, found.notes)


def _part(row: Json) -> Hashable:
    return row["deck"], row["id"], row["kind"]


def _miss(row: Json) -> float:
    return float(row["effect"] / row["margin"])


def _error(row: Json) -> float:
    return float((row["high"] - row["low"]) / 4 / row["margin"])


@dataclass
class FactionsAim:
    """The factions' shares move together, so they are one part."""

    fairness: FairnessTarget
    games: int
    name = "factions"
    tolerances = 0.35, 0.55, 0.55

    @classmethod
    def read(cls, config: Config, fairness: FairnessTarget, games: Count | None) -> "FactionsAim":
        fairness.require_factions(config, count := config.games(games, 20_000))
        return cls(fairness, count)

    def describe(self) -> Json:
        return self.fairness.describe()

    def usual_levers(self, config: Config) -> dict[str, None]:
        tables = config.rules.table_texts()
        own = [name for name, text in tables.items() if grid_of(text).rows.keys() >= set(config.game.factions)]
        return number_options(config) | every_number(config, own)

    def check_levers(self, levers: Sequence[Lever], has_length: bool) -> None:
        if any(lever.name in ("players", "factions") for lever in levers):
            raise InputError(
                "The factions are evened out for one number of players, over all line-ups. Vary other rules."
            )

    def levers_of(self, part: Hashable, levers: Sequence[Lever]) -> list[Lever]:
        return [lever.short_of_zero() for lever in levers]

    def jobs(self, config: Config) -> list[Job]:
        return [Job(config.setup, self.games)]

    def confirm(self, runner: Runner, config: Config) -> Look:
        # The unchanged rules and all later looks share the error, since the one to be named first is picked from them.
        return self._look(runner.run(config.setup, self.games), 0.05 / (1 + CONFIRMATIONS + CLOSER_LOOKS))

    def look_closer(self, runner: Runner, config: Config) -> Look:
        """More games alone would not do: a few learners leave a wide interval, however many they play."""
        count = min(MOST_LEARNERS, CLOSER * config.setup.learners)
        seats = [
            n for n, one in enumerate(config.setup.strategies) if is_trained_here(one) and learners_of(one.identity) > 1
        ]
        for_more = config.changed({f"strategy.{seat}.learners": count for seat in seats})
        print("Every faction seems to be inside the band. Taking a closer look, to be sure.", file=sys.stderr)
        # A file of several nets cannot get more, and all the players of a run must have as many.
        return replace(self, games=CLOSER * self.games).confirm(runner, for_more if for_more.playable() else config)

    def glance(self, runner: Runner, config: Config, parts: Sequence[Hashable], at_all: bool) -> Look:
        [run] = runner.runs([Job(config.setup, max(config.setup.rotations, self.games // 2), keep=False)])
        return self._look(run, 0.05)

    def _look(self, run: Run, alpha: float) -> Look:
        rows = self.fairness.factions(run, alpha)
        if not rows or any(row["rate"] is None or row["target"] is None for row in rows):
            return Look(rows, INCONCLUSIVE, run, {}, [])
        by_name = sorted(rows, key=lambda row: row["name"])
        rate, target, top, games = (
            np.array([row[key] for row in by_name]) for key in ("rate", "target", "fair_high", "games")
        )
        # The same players meet the same deals under each setting, so the learners' spread does not blur a slope.
        reading = Reading((rate - target) / (top - target), np.sqrt(target * (1 - target) / games) / (top - target))
        verdict = verdict_of(rows)
        is_off = verdict == UNFAIR or (
            verdict != FAIR and any(abs(reading.misses) > self.tolerances[-1] + 2 * reading.errors)
        )
        return Look(rows, verdict, run, {THE_REST: reading}, [THE_REST] * is_off)
