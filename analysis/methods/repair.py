"""The search of `tune --aim cards` and `--aim factions`, and its confirmation on fresh games.

Each part that is off gets a `Mender`, and all of them move in the same round. So a table of 200 cards takes no more
rounds than one of 20. The search keeps the players that it has. Those of a confirmation are trained for its rules.
"""

import sys
from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from steelyard.analysis.fairness import FAIR, INCONCLUSIVE, UNFAIR, verdict_of
from steelyard.analysis.methods.aims import CLOSER, CLOSER_LOOKS, CONFIRMATIONS, THE_REST, Aim, Look
from steelyard.analysis.methods.candidates import FRESH, mostly_adds_draws
from steelyard.analysis.methods.length import INSIDE, Length, length_columns
from steelyard.analysis.methods.levers import NOTHING_TO_VARY, Lever, levers_for, number_options
from steelyard.analysis.methods.mender import Mender, Reading, Setting, Tolerances
from steelyard.analysis.question import Question
from steelyard.analysis.request.config import Config
from steelyard.analysis.results.mended import changes_table, keeping_tables
from steelyard.analysis.results.result import Answer, answer
from steelyard.analysis.running.runner import Runner
from steelyard.simulator.errors import GameCrash, InputError, counted
from steelyard.simulator.game import Json
from steelyard.simulator.options import as_typed, setting
from steelyard.strategies.learning.family import standing_in

_FURTHER_ROUNDS = 4
"""The most rounds of a search, beyond those that try each lever."""
_MOST_REFUSALS = 50
_STAND_INS_ERR = 0.15
"""About the part of a change's effect by which players that were not trained for it misjudge it."""


class Confirmed(NamedTuple):
    changes: Json
    look: Look
    verdict: str
    miss: float
    """The worst card's or faction's distance from its aim, or the length's, in tolerances."""
    length: Json | None
    adds_draws: bool
    beyond: set[Hashable]
    """The deck and id of each card that should have been mended, and whose whole interval lies beyond the margin."""
    lost: int
    """How many such cards are no longer measured. To make one too rare to be flagged does not mend it."""
    overshoots: bool = False
    """Whether a card is now off the other way, and by more than any was. However few are flagged, that is no fix."""
    is_closer_look: bool = False

    @property
    def seems_fair(self) -> bool:
        return bool(self.look.readings) and self.miss < 1 and self.verdict != UNFAIR and not self.adds_draws

    @property
    def rank(self) -> tuple[float, ...]:
        """Fair ones go by their doubtful cards and their size. Others go by their flags, and then by what is left."""
        if self.verdict == FAIR:
            return 0, len(self.look.off), len(self.changes)
        excess = sum(max(0, *(abs(reading.misses) - 1)) for reading in self.look.readings.values())
        excess += max(0, abs(self.length["miss"]) - 1) if self.length else 0
        flags = sum(row.get("flagged", 0) for row in self.look.rows) + self.lost
        return 1 + (self.verdict == UNFAIR or self.lost > 0), self.overshoots, flags, self.lost, excess, self.miss


def plan_repair(
    config: Config, aim: Aim, varied: Json, locks: list[str], length: Length | None, most: int | None
) -> Question:
    varied = varied or aim.usual_levers(config) | (number_options(config) if length else {})
    if not (levers := levers_for(config, varied, locks)):
        raise InputError(NOTHING_TO_VARY)
    aim.check_levers(levers, length is not None)

    def solve(runner: Runner) -> Answer:
        found = (repair := _Repair(config, aim, levers, length, most)).run(runner)
        told = _answer(config, aim, found[0], ranked := sorted(found, key=lambda one: one.rank))
        told.figures["unmended"] = repair.causes(ranked[0])
        return replace(told, warnings=told.warnings + repair.warnings)

    typed = {name: values and list(map(as_typed, values)) for name, values in varied.items()}
    asked = {"aim": aim.name, "vary": typed, "lock": locks, "length": length and list(length), "max_changes": most}
    given, keep = {"games": aim.games}, keeping_tables(config, varied)
    return Question(
        "tune", config, aim.jobs(config), solve, asked | aim.describe(), given, _most_games(aim, levers), keep=keep
    )


def _most_games(aim: Aim, levers: Sequence[Lever]) -> int:
    """A bound on the games after the first. Each card's levers are probed in the same rounds as the other cards'."""
    probes = Counter[object]()
    for lever in levers:
        probes[aim.name == "cards" and lever.cell and lever.cell.row] += lever.most_probes
    closer = CLOSER * CLOSER_LOOKS * (aim.name == "factions")
    return aim.games * (1 + CONFIRMATIONS * (2 + max(probes.values()) + _FURTHER_ROUNDS) + closer)


def _answer(config: Config, aim: Aim, unchanged: Confirmed, ranked: list[Confirmed]) -> Answer:
    rows, summaries = [], []
    for place, one in enumerate(ranked, 1):
        told: Json = {"change": config.game.tell_changes(one.changes), "verdict": one.verdict, "other_verdict": None}
        told |= {"adds_draws": one.adds_draws, "closer_look": one.is_closer_look} | length_columns(one.length)
        rules, run = " ".join(setting(*change) for change in one.changes.items()), one.look.run.to_dict()
        rows.append({"scope": "all", "rank": place, "rules": rules, "miss": one.miss} | told)
        summaries.append(
            {"changes": one.changes, "run": run, "runs": [run], "other_run": None, aim.name: one.look.rows} | told
        )
    best = ranked[0]
    effects = [{"when": when} | row for when, one in (("before", unchanged), ("after", best)) for row in one.look.rows]
    return answer(
        {"candidates": rows, "changes": changes_table(config, best.changes), "effects": effects},
        [best.look.run],
        best.look.notes,
        candidates=summaries,
        best_at={},
        aim=aim.name,
        verdict=best.verdict,
        other_rung=None,
        **{aim.name: best.look.rows},
    )


class _Repair:
    def __init__(
        self, config: Config, aim: Aim, levers: Sequence[Lever], length: Length | None, most: int | None
    ) -> None:
        self._config, self._aim, self._levers, self._length, self._most = config, aim, levers, length, most
        self._menders: dict[Hashable, Mender] = {}
        self.warnings: list[str] = []

    def run(self, runner: Runner) -> list[Confirmed]:
        """The unchanged rules, and then each change that was played afresh."""
        look, config, self._menders = self._aim.confirm(runner, self._config), self._config, {}
        found = [self._judged({}, look, look)]
        for attempt in range(1, CONFIRMATIONS + 1):
            if found[-1].verdict == FAIR and (attempt == 1 or self._menders.keys() >= set(look.off)):
                break
            self._take_up(look)
            settings = self._search(runner, config)
            if (changes := self._changes(settings)) in [one.changes for one in found]:
                break
            print(f"Confirming {counted(len(changes), 'change')} on fresh games.", file=sys.stderr)
            config = self._afresh(changes, attempt)
            found.append(self._judged(changes, look := self._aim.confirm(runner, config), found[0].look))
            for part, one in settings.items():
                if reading := self._reading(look, part):
                    self._menders[part].rebase(one, reading)
                else:
                    self._menders[part].refuse(one)
        return self._looked_at_closely(runner, found)

    def _looked_at_closely(self, runner: Runner, found: list[Confirmed]) -> list[Confirmed]:
        """Until some rules are shown to be fair, those that seem so get a closer look, which replaces their first."""
        likely = sorted((one for one in found if one.seems_fair), key=lambda one: (len(one.changes), one.miss))
        for attempt, best in enumerate(likely[:CLOSER_LOOKS], CONFIRMATIONS + 1):
            if any(one.verdict == FAIR for one in found):
                break
            if look := self._aim.look_closer(runner, self._afresh(best.changes, attempt)):
                closer = self._judged(best.changes, look, found[0].look)._replace(is_closer_look=True)
                found = [closer if one is best else one for one in found]
        return found

    def _afresh(self, changes: Json, attempt: int) -> Config:
        return replace(self._config.changed(changes), seed=(self._config.seed + attempt * FRESH) % 2**63)

    def causes(self, best: Confirmed) -> list[Json]:
        """For each card that is still surely off, why: it is `fixed`, its cells are `idle`, or they are `bounded`."""
        menders = {part[:2]: mender for part, mender in self._menders.items() if isinstance(part, tuple)}

        def cause(row: Json) -> str:
            if mender := menders.get(card := (row["deck"], row["id"])):
                return "bounded" if any(mender.works()) else "idle"
            # It may have come to stand out only in the last confirmation.
            is_free = self._most is None and any(one.others for one in self._aim.levers_of(card, self._levers))
            return "bounded" if is_free else "fixed"

        rows = [row for row in best.look.rows if row.get("flagged") or (row.get("deck"), row.get("id")) in best.beyond]
        return [{"deck": row["deck"], "id": row["id"], "cause": cause(row)} for row in rows]

    def _search(self, runner: Runner, trained: Config) -> dict[Hashable, Setting]:
        """Gives the best setting of each part. `trained` has the players, and the seed."""
        players = {f"strategy.{seat}": one for seat, one in standing_in(trained.setup.strategies).items()}
        base = replace(self._config, seed=trained.seed).changed(players)

        def settle() -> None:
            probes = max((mender.most_probes for mender in self._menders.values()), default=0)
            for _ in range(probes + _FURTHER_ROUNDS):
                if not (asked := {part: one for part, its in self._menders.items() if (one := self._playable(its))}):
                    break
                self._try(runner, base, asked)

        settle()
        # To mend some cards moves their peers. So others may now be off, and some may no longer need their change.
        if self._menders.keys() - {THE_REST}:
            doubts = {part: mender.start for part, mender in self._menders.items() if mender.may_need_none}
            self._try(runner, base, doubts, at_all=True)
            settle()
        return {part: mender.best() for part, mender in self._menders.items()}

    def _try(self, runner: Runner, base: Config, asked: dict[Hashable, Setting], at_all: bool = False) -> None:
        """Plays one round, in which some parts have these settings, and the others their best.

        If it looks `at_all` parts, it takes up those that are off.
        """
        settings = {part: asked.get(part) or mender.best() for part, mender in self._menders.items()}
        try:
            look = self._aim.glance(runner, base.changed(self._changes(settings)), list(settings), at_all)
        except GameCrash as error:
            if at_all:
                raise
            told = base.game.tell_changes(self._changes(asked))
            self.warnings = self.warnings or [f"The search passed over this, since the game failed: {told}.\n{error}"]
            look = None
        for part, one in settings.items():
            if look and (reading := self._reading(look, part)):
                self._menders[part].note(one, reading, outdates=at_all and part in asked)
            elif part in asked or at_all:  # Or the card is now seldom on offer, or no game is won.
                self._menders[part].refuse(one)
        if look and at_all:
            self._take_up(look)

    def _playable(self, mender: Mender) -> Setting | None:
        for _ in range(_MOST_REFUSALS):
            if (wanted := mender.next()) is None:
                break
            with suppress(InputError):  # Making the rules checks them, and sets up a game.
                _ = self._config.changed(mender.changes(wanted)).rules
                return wanted
            mender.refuse(wanted)
        return None

    def _changes(self, settings: dict[Hashable, Setting]) -> Json:
        return {
            name: value for part, one in settings.items() for name, value in self._menders[part].changes(one).items()
        }

    def _take_up(self, look: Look) -> None:
        """Gives a mender to each part that is off, and has levers which no other mender holds."""
        is_length_off = self._length and self._length.judged(look.run)["verdict"] != FAIR
        for part in [*[THE_REST] * bool(is_length_off), *look.off]:
            held = {lever.name for mender in self._menders.values() for lever in mender.levers}
            levers = [one for one in self._aim.levers_of(part, self._levers) if one.name not in held and one.others]
            # A limit on the changes is shared out among cards as one each, worst first.
            most = len(levers) if self._most is None else self._most if THE_REST in look.readings else 1
            is_allowed = self._most is None or len(self._menders) < self._most
            if levers and is_allowed and (reading := self._reading(look, part)):
                own = len(look.readings[part].misses) if part in look.readings else 0
                of_aim, of_length = (*self._aim.tolerances, _STAND_INS_ERR * self._config.trains), (*[INSIDE] * 3, 0)
                bounds = np.array([of_aim] * own + [of_length] * (len(reading.misses) - own)).T
                self._menders[part] = Mender(levers, reading, Tolerances(*bounds), most, part == THE_REST)

    def _reading(self, look: Look, part: Hashable) -> Reading | None:
        """A part's figures. The length goes with `THE_REST`."""
        own = look.readings.get(part)
        if part != THE_REST or not self._length or not look.readings:
            return own
        length, (misses, errors) = self._length.judged(look.run), own or ([], [])
        return Reading(np.append(misses, length["miss"]), np.append(errors, length["error"]))

    def _judged(self, changes: Json, look: Look, unchanged: Look) -> Confirmed:
        length = self._length.judged(look.run) if self._length else None
        adds_draws = mostly_adds_draws(unchanged.run, look.run)
        cards = {part: look.readings.get(part) for part in (*unchanged.off, *self._menders) if isinstance(part, tuple)}
        beyond: set[Hashable] = {part[:2] for part, one in cards.items() if one and one.is_beyond}
        lost = sum(one is None for one in cards.values())
        is_unsure = bool(adds_draws or beyond or lost)
        verdicts = [{"verdict": look.verdict}, *filter(None, [length]), *[{"verdict": INCONCLUSIVE}] * is_unsure]
        misses = [miss for reading in look.readings.values() for miss in reading.misses]
        worst = float(max(map(abs, [*misses, length["miss"] if length else 0])))
        before = {part: float(one.misses[0]) for part, one in unchanged.readings.items() if part in cards}
        overshoots = any(
            (one := cards[part]) and -one.misses[0] * np.sign(miss) > max(map(abs, before.values()))
            for part, miss in before.items()
        )
        return Confirmed(changes, look, verdict_of(verdicts), worst, length, adds_draws, beyond, lost, overshoots)
