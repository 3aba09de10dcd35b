"""All the questions of a balance report, asked together so that they share their runs."""

from dataclasses import replace

import pandas as pd

from steelyard.analysis.fairness import FAIR, FairnessTarget
from steelyard.analysis.question import Question
from steelyard.analysis.questions.cards import plan_cards
from steelyard.analysis.questions.compare import plan_compare
from steelyard.analysis.questions.leads import plan_leads
from steelyard.analysis.questions.luck import plan_luck
from steelyard.analysis.questions.ranges import plan_ranges, readings_of
from steelyard.analysis.questions.restrictions import plan_restrictions
from steelyard.analysis.questions.sweep import plan_sweep
from steelyard.analysis.questions.tournament import plan_tournament
from steelyard.analysis.questions.tune import plan_tune
from steelyard.analysis.questions.usage import plan_usage
from steelyard.analysis.request.config import Config, round_down
from steelyard.analysis.results.result import Result, answer
from steelyard.analysis.results.run import Run
from steelyard.analysis.results.sample import look_into
from steelyard.analysis.running.runner import Job, Runner
from steelyard.simulator.errors import InputError, brief, hint
from steelyard.simulator.game import Json
from steelyard.strategies.family import LADDER

EFFORTS = {"quick": (1, 20_000), "standard": (8, 200_000), "thorough": (600, 1_000_000)}
"""The nominal seconds that the headlines may take together, and the most games for each."""


def plan_study(config: Config, effort: str, asked: int | None, fairness: FairnessTarget) -> Question:
    if effort not in EFFORTS:
        raise InputError(f"There is no effort {brief(effort)}. {hint(str(effort), EFFORTS)}")
    fairness.targets(config.setup.sides)
    counts, left_out = _player_counts(config, fairness)
    seconds, most = EFFORTS[effort]
    games = asked or config.affordable(seconds / len(counts), most)
    fewer = max(24, round_down(games / 4))
    game, roster = config.game, config.roster

    # Questions that read games one by one come first: the later ones then find those games played.
    parts: dict[str, Question] = {}
    if game.components(config.rules):
        try:
            parts["cards"] = plan_cards(config, 5 * games, 0.02)
        except InputError as error:
            left_out.append(f"The cards are left out. {error}")
    if two := next((own for own in counts if len(own.setup.sides) == 2), None):
        entrants = ["casual", *roster.styles] if roster.styles else ["random", "novice", "casual"]
        if len(entrants := [name for name in entrants if name not in LADDER or name in two.rungs]) > 1:
            parts["tournament"] = plan_tournament(replace(two, assignments=()), entrants, fewer)
    for own in counts:
        parts[f"ranges {len(own.setup.sides)}"] = plan_ranges(own, games, fairness)
    if roster.scale != "skill":
        players = [{"players": len(own.setup.sides)} for own in counts] if game.player_counts else [{}]
        cells = [count | {"strategy": spec} for count in players for spec in roster.levels.values()]
        parts["levels"] = plan_sweep(config, cells, fewer, fairness)
    parts["luck"] = plan_luck(config, fewer)
    if game.progress:
        parts["leads"] = plan_leads(config, games)
    if roster.restrictions:
        parts["restrictions"] = plan_restrictions(config, fewer)
    parts["usage"] = plan_usage(config, games)
    # A quick report searches at one player count, and tries changes in pairs only if games are cheap.
    quick, confirming = effort == "quick", min(games, config.affordable(seconds / 2, 100_000))
    pairs = not quick or confirming > 10_000
    fix = _plan_fix(config, [config] if quick else counts, 1 + pairs, confirming, fairness)

    def solve(runner: Runner) -> Result:
        runner.log_first(config.setup)
        found = {name: question.answer(runner) for name, question in parts.items()}
        if fix and any(found[f"ranges {len(own.setup.sides)}"].verdict != FAIR for own in counts):
            found["tune"] = fix.answer(runner)
        if change := _change_to_compare(config, found):
            # On other deals, since pairing needs both arms game by game, and the headline is played already.
            other_deals = replace(config, seed=(config.seed + 1) % 2**63)
            found["compare"] = plan_compare(other_deals, change, fewer).answer(runner)
        run = runner.run(config.setup, games)
        run.metadata = config.setup.describe_fully()
        found["run"] = run_summary(run, look_into(config.setup, run), fairness)
        strategies = {name: vars(preset) for name, preset in roster.presets.items()}
        facts = {"effort": effort, "left_out": left_out, "scale": roster.scale, "levels": dict(roster.levels)}
        packed = {name: own.to_json() for name, own in found.items()}
        return Result({}, facts | {"presets": strategies, "parts": packed}, run.warnings + config.missing_rungs)

    jobs = [Job(config.setup, games), *(job for question in parts.values() for job in question.jobs)]
    more = 2 * fewer + (fix.more or 0 if fix else 0)
    return Question("report", config, jobs, solve, fairness.describe(), {"games": games, "effort": effort}, more)


def _player_counts(config: Config, fairness: FairnessTarget) -> tuple[list[Config], list[str]]:
    """Every count, unless one was asked for; and why any is left out."""
    counts, left_out = [], []
    for players in () if "players" in config.given else config.game.player_counts:
        try:
            own = config.changed({"players": players})
            fairness.targets(own.setup.sides)
            counts.append(own)
        except InputError as error:
            left_out.append(f"{players} players are left out, since {error}")
    return counts or [config], left_out


def _plan_fix(config: Config, counts: list[Config], most: int, games: int, fairness: FairnessTarget) -> Question | None:
    across = {"players": [len(own.setup.sides) for own in counts]} if len(counts) > 1 else {}
    try:
        return plan_tune(config, {}, across, most, games, fairness)
    except InputError:
        return None  # The game names nothing that could be changed.


def _change_to_compare(config: Config, found: dict[str, Result]) -> Json | None:
    """The best fix, or else another reading."""
    if "tune" in found:
        figures = found["tune"].figures
        best = figures["best_at"].get(f"players={len(config.setup.sides)}") or figures["candidates"][0]
        if best["changes"]:
            return dict(best["changes"])
    return next((config.game.readings(config.rules)[label] for label in readings_of(config)), None)


def run_summary(run: Run, sample: Json, fairness: FairnessTarget) -> Result:
    """All that is drawn of one run."""
    scores = run.scores.rename(columns=str).reset_index()
    tables = {"shares": pd.DataFrame(fairness.shares(run)), "lengths": run.lengths.reset_index(), "scores": scores}
    result = answer(tables | {"ends": run.ends.reset_index()}, [], summary=run.to_dict() | {"seconds": 0}, **sample)
    result.warnings, result.kind, result.metadata = run.warnings, "run", run.metadata | {"games": run.games}
    return result
