"""How far can the shares of the wins be trusted? How they move with sampling error, skill and readings of the rules."""

from typing import Unpack

from steelyard.analysis.fairness import (
    BAND,
    FAIR,
    INCONCLUSIVE,
    SEATS_ALONE,
    UNFAIR,
    FairnessTarget,
    Targets,
    singled_out,
    verdict_of,
)
from steelyard.analysis.question import Common, Parts, Question, ReportScope, ask
from steelyard.analysis.request.config import Config
from steelyard.analysis.request.inputs import Count
from steelyard.analysis.results.result import Answer, Result, answer
from steelyard.analysis.running.runner import Job, Runner
from steelyard.analysis.stats.intervals import Estimate, difference
from steelyard.simulator.game import Json
from steelyard.simulator.games import GameName

SAMPLING, SKILL, READINGS = "sampling", "ladder", "readings"


def ranges(
    game: GameName, *, games: Count | None = None, target: Targets = None, band: float = BAND, **common: Unpack[Common]
) -> Result:
    """Each seat's share as asked, at each level of skill and by each reading of the rules. See `.ranges`, `.shares`."""
    fairness = FairnessTarget.read(target, band)
    return ask(game, lambda config: plan_ranges(config, config.games(games), fairness), **common)


def in_report(scope: ReportScope) -> Parts:
    for config in scope.counts:
        yield f"ranges {len(config.setup.sides)}", plan_ranges(config, scope.games, scope.fairness)


def plan_ranges(config: Config, games: int, fairness: FairnessTarget) -> Question:
    fairness.targets(config.setup.teams)
    cases = {(SAMPLING, "as played"): config} | {(SKILL, rung): config.played_by(rung) for rung in config.rungs}
    cases |= {(READINGS, label): reading for label, reading in config.readings().items()}
    # A trained player's games are many already, and its expert takes a hundred times as long.
    jobs = [Job(case.setup, config.games_for(case, games, times=1 if config.trains else 10)) for case in cases.values()]

    def solve(runner: Runner) -> Answer:
        runs = runner.runs(jobs)
        headline, shares = fairness.shares(runs[0]), []
        rungs = [run for (source, label), run in zip(cases, runs, strict=True) if source == SKILL and label != "random"]
        ladder = list(map(fairness.shares, rungs))
        for (source, label), run in zip(cases, runs, strict=True):
            rows = fairness.shares(run)
            # Two rungs may surely differ from each other, and neither from a headline that lies between them.
            rivals = [headline, *(ladder if source == SKILL and label != "random" else ())]
            case = {"case_verdict": verdict_of(rows), "disagrees": any(disagree(rival, rows) for rival in rivals)}
            shares += [{"source": source, "label": label} | row | case for row in rows]
        tables = {"ranges": _spans(headline, shares), "shares": shares}
        seated = {label: case.setup.strategies[0] for (source, label), case in cases.items() if source == SKILL}
        return answer(
            tables,
            runs,
            config.missing_rungs + [SEATS_ALONE] * bool(config.setup.lineups),
            verdict=verdict_of(headline),
            rungs={rung: {"name": player.name, "spec": player.spec} for rung, player in seated.items()},
            readings=dict(config.game.readings(config.rules)),
        )

    return Question("ranges", config, jobs, solve, fairness.describe(), {"games": games})


def disagree(one: list[Json], other: list[Json]) -> bool:
    """Whether two runs point to different verdicts or favour different seats, and surely differ.

    A run with few games may be inconclusive, but that alone is no disagreement.
    """
    verdicts, both_ways = {verdict_of(one), verdict_of(other)}, [(one, other), (other, one)]
    if verdicts == {UNFAIR}:
        a, b = (rows.index(singled_out(rows)) for rows in (one, other))
        return (
            any(_side(x) * _side(y) < 0 for x, y in zip(one, other, strict=True))
            or any(
                _rules_out(second[first.index(singled_out(first))], singled_out(first)) for first, second in both_ways
            )
            or (_is_above(one[a], one[b]) and _is_above(other[b], other[a]))
        )
    if INCONCLUSIVE in verdicts:
        # Even so, one may put a seat on a side of its band that the other rules out.
        return any(_rules_out(b, a) for first, second in both_ways for a, b in zip(first, second, strict=True))
    return len(verdicts) > 1 and any(
        difference(*(Estimate(row["share"], row["low"], row["high"]) for row in pair)).excludes_zero
        for pair in zip(one, other, strict=True)
    )


def agree(one: list[Json], other: list[Json]) -> bool:
    """Whether two runs' shares surely have one verdict and, if it is unfair, for the same seat in the same way."""
    if (verdict := verdict_of(one)) != verdict_of(other) or verdict == INCONCLUSIVE or disagree(one, other):
        return False
    named = [singled_out(rows) for rows in (one, other) if verdict == UNFAIR]
    return all(_side(same) == _side(row) for row in named for same in (*one, *other) if same["seat"] == row["seat"])


def _side(row: Json) -> int:
    """1 for a seat that is surely above its band, -1 for one surely below, else 0."""
    return 0 if row["verdict"] in (FAIR, INCONCLUSIVE) else 1 if row["low"] > row["fair_high"] else -1


def _rules_out(row: Json, other: Json) -> bool:
    """Whether the interval in `row` contradicts `other`, which puts the same seat above or below its fair band."""
    return bool(row["high"] <= row["fair_high"] if _side(other) > 0 else _side(other) and row["low"] >= row["fair_low"])


def _is_above(row: Json, other: Json) -> bool:
    return bool(row["low"] / row["target"] > other["high"] / other["target"])


def _spans(headline: list[Json], shares: list[Json]) -> list[Json]:
    """Each seat's range of shares by source of doubt. Random play is left out, as it says nothing about people."""
    rows = []
    for row in headline:
        head = {name: row[name] for name in ("seat", "side", "share")}
        rows.append(head | {"source": SAMPLING, "low": row["low"], "high": row["high"], "disagrees": False})
        for source in (SKILL, READINGS):
            cases = [c for c in shares if (c["seat"], c["source"]) == (row["seat"], source) and c["label"] != "random"]
            values = [case["share"] for case in [*cases, *[row] * (source == READINGS)] if case["share"] is not None]
            if cases and values:
                span = {"low": min(values), "high": max(values), "disagrees": any(c["disagrees"] for c in cases)}
                rows.append(head | {"source": source} | span)
    return rows
