"""For `check`: comparing a file of playtests with simulated games at each level of skill."""

from collections import Counter
from pathlib import Path
from statistics import fmean

from scipy.stats import fisher_exact

from steelyard.analysis.question import Question
from steelyard.analysis.request.config import Config
from steelyard.analysis.request.playtest_files import read_playtests
from steelyard.analysis.request.playtest_terms import DRAW, LOSS, SHARED
from steelyard.analysis.results.result import Answer, answer
from steelyard.analysis.results.run import Run
from steelyard.analysis.running.runner import Job, Runner
from steelyard.analysis.stats.intervals import mean_of, rate_interval
from steelyard.simulator.game import Json
from steelyard.simulator.payoff import seats_in


def plan_playtests(config: Config, path: str | Path, games: int) -> Question:
    playtests, warnings = read_playtests(config, path)
    tables: dict[int, tuple[Config, Counter[str], list[int]]] = {}
    for variant, outcome, length in playtests:
        _, outcomes, lengths = tables.setdefault(len(variant.setup.sides), (variant, Counter(), []))
        outcomes[outcome] += 1
        if length is not None:
            lengths.append(length)

    rungs = {(n, rung): tables[n][0].played_by(rung) for n in sorted(tables) for rung in tables[n][0].rungs}
    usual = config.played_by("casual") if "casual" in config.rungs else config
    jobs = [Job(variant.setup, usual.games_for(variant, games)) for variant in rungs.values()]

    def solve(runner: Runner) -> Answer:
        runs, rows = runner.runs(jobs), []
        for (players, rung), run in zip(rungs, runs, strict=True):
            rows += [{"players": players, "rung": rung} | row for row in _beside(*tables[players][1:], run)]
        return answer({"playtests": rows}, runs, warnings + config.missing_rungs)

    return Question("playtests", config, jobs, solve)


def _beside(real: Counter[str], lengths: list[int], run: Run) -> list[Json]:
    sides, endings, played = run.metadata.sides, list(run.metadata.endings), Counter[str]()
    nobody = LOSS if run.metadata.teams.is_cooperative else DRAW
    for (end, mask), count in run.tally.outcomes.items():
        winners = {sides[seat] for seat in seats_in(mask)}
        if endings[end] != "unfinished":
            played[SHARED if len(winners) > 1 else winners.pop() if winners else nobody] += count
    outcomes = [name for name in dict.fromkeys([*sides, SHARED, nobody]) if name in sides or real[name] + played[name]]
    p_value, rows = match_test(real, played), []
    for name in outcomes:
        low, high = rate_interval(real[name], real.total())
        rows.append(
            {"outcome": name, "playtests": real.total(), "seen": real[name], "low": low, "high": high}
            | {"games": played.total(), "rate": played[name] / played.total() if played else None}
            | {"p_value": p_value, "plausible": p_value >= 0.05}
            | {"playtest_length": fmean(lengths) if lengths else None, "length": mean_of(run.tally.lengths)}
        )
    return rows


def match_test(real: Counter[str], played: Counter[str]) -> float:
    """A p-value for whether real and simulated outcomes match: Fisher's test of each, corrected for their number."""
    outcomes = real + played
    tables = [[[sample[name], sample.total() - sample[name]] for sample in (real, played)] for name in outcomes]
    least = min(float(fisher_exact(table).pvalue) for table in tables)
    return min(1.0, least * (len(outcomes) if len(outcomes) > 2 else 1))
