"""The search of `tune --aim seats`: successive halving over changes of rules, and the finalists on fresh games."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle
from typing import Any

from steelyard.analysis.fairness import (
    FAIR,
    INCONCLUSIVE,
    SEATS_ALONE,
    UNFAIR,
    FairnessTarget,
    miss,
    verdict_of,
)
from steelyard.analysis.methods.candidates import FRESH, Candidate, candidates_for, mostly_adds_draws
from steelyard.analysis.methods.length import INSIDE, Length, length_columns
from steelyard.analysis.question import Question
from steelyard.analysis.request.config import Config
from steelyard.analysis.results.mended import changes_table, keeping_tables
from steelyard.analysis.results.result import Answer, answer
from steelyard.analysis.results.run import Run
from steelyard.analysis.running.runner import Job, Runner
from steelyard.analysis.stats.halving import FINALISTS, finalists, schedule
from steelyard.simulator.errors import InputError, hint
from steelyard.simulator.game import Json
from steelyard.simulator.options import as_typed, setting
from steelyard.strategies.seating.ladder import Ladder

_OR_CARDS = "This aims at the seats. To mend cards that are too strong or too weak, add --aim cards."
_MOST_IN_SEARCH = 20_000
_SLOW = 0.02
"""The seconds a game above which players are too slow to check the finalists with."""
_NO_FIX = 1e7
"""The penalty added to the `miss` of a change that mostly adds draws, so that it ranks last."""
_TRAINED_FINALISTS, _MOST_VARIANTS = 3, 64
"""The finalists, if each needs players trained for it; and the most candidates that the search's players learn."""
_WORTH_KEEPING = 0.5
"""The seconds of play above which a run of the search is stored, and not played again on resuming."""


def plan_tune(
    config: Config,
    vary: Json,
    across: Json,
    most: int,
    games: int,
    targets: Sequence[FairnessTarget],
    kept: int | None = None,
    length: Length | None = None,
) -> Question:
    """Plans the search. `targets` holds one for all the values of `across`, or one for each. `kept` finalists remain.

    Learned players are trained once on all the candidates for the search, and then anew for each finalist.
    """
    cases = {f"{name}={value}": {name: value} for name, values in across.items() for value in values} or {"": {}}
    aims = dict(zip(cases, cycle(targets)))
    if (is_ladder := any(aim != targets[0] for aim in targets)) and len(cases) < len(targets):
        raise InputError("--across names a value twice, so its targets cannot be told apart.")
    bases = {label: aims[label].changed(config, change) for label, change in cases.items()}
    for label, base in bases.items():
        aims[label].require(base.setup.teams)
    for name in vary:
        if "." not in name and name not in config.game.options.model_fields:
            raise InputError(f"{config.game.name} has no rule {name!r}. {hint(name, config.game.options.model_fields)}")
    scopes = {"all": list(bases)} | ({label: [label] for label in bases} if across else {})
    fields = {
        scope: candidates_for([bases[label] for label in labels], vary, most, across.keys())
        for scope, labels in scopes.items()
    }
    if len(fields["all"]) == 1 and not across:
        _explain_no_candidates(config, vary, targets[0])
    rung = _other_rung(first := next(iter(bases.values())))
    kept, variants = kept or (_TRAINED_FINALISTS if first.trains else FINALISTS), _variants(fields.values())

    def trial(tried: Config, count: int) -> Job:
        if not tried.trains:
            return Job(tried.setup, count, tried.setup.cost * count > _WORTH_KEEPING)
        ladder = replace(tried.ladder, across=variants[tuple(tried.setup.sides)])
        return Job(replace(tried, ladder=ladder).setup, count, keep=False)

    def search(
        runner: Runner, wanted: list[FairnessTarget], unchanged: Candidate, left: Sequence[Candidate], count: int
    ) -> list[float]:
        configs = [config for candidate in (unchanged, *left) for config in candidate.configs]
        runs = iter(runner.runs([trial(config, count) for config in configs]))
        printed = [next(runs) for _ in unchanged.configs]

        def badness(fairness: FairnessTarget, before: Run, after: Run) -> float:
            return max(miss(fairness.shares(after)), _length_miss(length, after)) + _NO_FIX * mostly_adds_draws(
                before, after
            )

        misses = [max(badness(*case, next(runs)) for case in zip(wanted, printed, strict=True)) for _ in left]
        # Among those that look safely fair, only the size of the change counts. A difficulty should be hit exactly.
        safe = 0 if first.setup.teams.is_cooperative else 0.6
        return [max(safe, missed) + 0.2 * candidate.size for missed, candidate in zip(misses, left, strict=True)]

    def solve(runner: Runner) -> Answer:
        found = {}
        for scope, (unchanged, *others) in fields.items():
            wanted = [aims[label] for label in scopes[scope]]
            best = finalists(others, min(games, _MOST_IN_SEARCH), partial(search, runner, wanted, unchanged), kept)
            confirmed = [_confirm(runner, candidate, games, wanted, rung, length) for candidate in [unchanged, *best]]
            for finalist in confirmed:
                finalist.adds_draws = any(map(mostly_adds_draws, confirmed[0].runs, finalist.runs))
            found[scope] = sorted(_without_idle_changes(confirmed), key=lambda finalist: finalist.rank)
        warnings = first.missing_rungs + [SEATS_ALONE] * bool(first.setup.lineups)
        warnings += [_OR_CARDS] * any("." in name for name in vary)
        told = _answer(found, list(bases), rung, warnings, is_ladder)
        told.tables["changes"] = changes_table(first, found["all"][0].candidate.changes)
        return told

    searched = sum(
        len(scopes[scope]) * (size + 1) * count
        for scope, field in fields.items()
        for size, count in schedule(len(field) - 1, min(games, _MOST_IN_SEARCH), kept)
    )
    confirmed = sum(2 * games * len(labels) * (kept + 1) for labels in scopes.values())
    changes = [candidate.changes for candidate in fields["all"]]
    asked = {"candidates": changes, "across": list(bases)} | targets[0].describe()
    asked |= {"length": list(length)} if length else {}
    if is_ladder:
        asked["target"] = {who: [aim.wanted[who] for aim in targets] for who in targets[0].wanted}
    typed = {name: list(map(as_typed, values)) for name, values in vary.items()}
    given = {"games": games, "max_changes": most, "vary": typed}
    return Question("tune", first, [], solve, asked, given, more=searched + confirmed, keep=keeping_tables(first, vary))


def _length_miss(length: Length | None, run: Run) -> float:
    """How far a run's length is from the middle of its range, as `miss` counts; or 0, if it is safely inside."""
    far = abs(length.judged(run)["miss"]) if length else 0
    return far if far > INSIDE else 0


def _variants(fields: Iterable[Sequence[Candidate]]) -> dict[tuple[str, ...], tuple[Any, ...]]:
    """For each table of sides, the rules of its candidates: the unchanged ones first, and an even pick of the rest."""
    found: dict[tuple[str, ...], dict[str, Any]] = {}
    for config in (config for field in fields for candidate in field for config in candidate.configs):
        found.setdefault(tuple(config.setup.sides), {})[config.setup.key] = config.rules
    return {sides: tuple(rules.values())[:: 1 + (len(rules) - 1) // _MOST_VARIANTS] for sides, rules in found.items()}


def _explain_no_candidates(config: Config, vary: Json, fairness: FairnessTarget) -> None:
    for name, values in vary.items():
        for value in values:
            fairness.changed(config, {name: value})
    raise InputError("There is no change to try. Say what may change, as in --vary NAME=A,B.")


def _other_rung(config: Config) -> str | None:
    """A second level of skill to check finalists with: the best other that is neither slow nor far slower, if any."""
    most = min((10 if config.trains else 100) * config.setup.cost, _SLOW)
    if not config.trains:  # A second opinion is not worth a training for each finalist.
        config = replace(config, ladder=Ladder(searches=True))
    for rung in reversed(config.rungs):
        other = config.played_by(rung).setup
        if other.key != config.setup.key and (other.cost <= most or rung in ("novice", "random")):
            return other.strategies[0].name
    return None


@dataclass
class _Confirmed:
    candidate: Candidate
    runs: list[Run]
    shares: list[list[Json]]
    other_runs: list[Run]
    other_shares: list[list[Json]]
    length: Length | None
    adds_draws: bool = False
    """Whether the change mostly adds draws. Even shares of the few games that are left to win are no fix."""

    @property
    def verdict(self) -> str:
        found = verdict_of([*(row for rows in self.shares for row in rows), *self.lengths])
        return INCONCLUSIVE if self.adds_draws and found == FAIR else found

    @property
    def lengths(self) -> list[Json]:
        return list(map(self.length.judged, self.runs)) if self.length else []

    @property
    def misses(self) -> list[float]:
        return [
            max(miss(rows), _length_miss(self.length, run)) for rows, run in zip(self.shares, self.runs, strict=True)
        ]

    @property
    def rank(self) -> tuple[float, float]:
        return self.candidate.size if self.verdict == FAIR else math.inf, max(self.misses) + _NO_FIX * self.adds_draws


def _confirm(
    runner: Runner, tried: Candidate, games: int, targets: list[FairnessTarget], rung: str | None, length: Length | None
) -> _Confirmed:
    fresh = [replace(config, seed=(config.seed + FRESH) % 2**63) for config in tried.configs]
    jobs = [Job(config.setup, games) for config in fresh]
    if rung and all(config.played_by(rung).playable() for config in fresh):
        jobs += [Job(config.played_by(rung).setup, config.games_for(config.played_by(rung), games)) for config in fresh]
    runs = runner.runs(jobs)
    # The finalists share the error, since the one to be named first is picked from them.
    shares = [aim.shares(run, 0.05 / (FINALISTS + 1) / len(fresh)) for run, aim in zip(runs, cycle(targets))]
    for rows, run, aim in zip(shares, runs, cycle(targets)):
        for row, alone in zip(rows, aim.shares(run), strict=True):
            row |= {"uncorrected_low": alone["low"], "uncorrected_high": alone["high"]}
    return _Confirmed(tried, runs[: len(fresh)], shares[: len(fresh)], runs[len(fresh) :], shares[len(fresh) :], length)


def _without_idle_changes(confirmed: list[_Confirmed]) -> list[_Confirmed]:
    """The finalists, less any that is another one plus a further change that altered none of their games."""

    def pads(finalist: _Confirmed, other: _Confirmed) -> bool:
        same = [run.digest for run in finalist.runs] == [run.digest for run in other.runs]
        return same and finalist.candidate.changes.items() > other.candidate.changes.items()

    return [finalist for finalist in confirmed if not any(pads(finalist, other) for other in confirmed)]


def _answer(
    found: dict[str, list[_Confirmed]], labels: list[str], rung: str | None, warnings: list[str], is_ladder: bool
) -> Answer:
    candidates, shares, summaries = [], [], dict[str, list[Json]]()
    for scope, ranked in found.items():
        for place, finalist in enumerate(ranked, 1):
            changes, game = finalist.candidate.changes, finalist.candidate.configs[0].game
            words, rules = game.tell_changes(changes), " ".join(setting(*change) for change in changes.items())
            head = {"scope": scope, "rank": place, "change": words}
            other_rows = [row for rows in finalist.other_shares for row in rows]
            other = verdict_of(other_rows) if other_rows else None
            figures = {"rules": rules, "verdict": finalist.verdict, "miss": max(finalist.misses)}
            figures |= length_columns(max(finalist.lengths, key=lambda one: abs(one["miss"]), default=None))
            candidates.append(head | figures | {"other_verdict": other, "adds_draws": finalist.adds_draws})
            for who, tables in (("asked", finalist.shares), (rung, finalist.other_shares)):
                for label, rows in zip(labels if scope == "all" else [scope], tables, strict=False):
                    shares += [head | {"at": label, "players": who} | row for row in rows]
            worst, runs = finalist.misses.index(max(finalist.misses)), [run.to_dict() for run in finalist.runs]
            run, other_run = finalist.runs[worst].to_dict(), finalist.other_runs[worst].to_dict() if other else None
            summaries.setdefault(scope, []).append(
                {"changes": changes, "change": words, "verdict": finalist.verdict, "run": run, "runs": runs}
                | {"other_verdict": other, "other_run": other_run, "adds_draws": finalist.adds_draws}
            )
    verdicts = {finalist.verdict for finalist in found["all"] if not finalist.adds_draws}
    verdict = next(verdict for verdict in (FAIR, INCONCLUSIVE, UNFAIR) if verdict in verdicts)
    if is_ladder:  # Each step of a ladder may have a setting of its own.
        verdict = verdict_of([summaries[label][0] for label in labels])
    return answer(
        {"candidates": candidates, "shares": shares},
        [run for ranked in found.values() for run in ranked[0].runs],
        warnings,
        candidates=summaries.pop("all"),
        best_at={scope: ranked[0] for scope, ranked in summaries.items()},
        aim="seats",
        verdict=verdict,
        other_rung=rung,
    )
