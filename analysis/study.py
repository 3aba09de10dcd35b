"""Planning a balance report: which questions it asks, all together so that they share their runs."""

from dataclasses import replace
from importlib import import_module
from pkgutil import iter_modules

import pandas as pd

from steelyard.analysis import questions
from steelyard.analysis.fairness import FAIR, FairnessTarget
from steelyard.analysis.methods.evening import plan_tune
from steelyard.analysis.question import Question, ReportScope
from steelyard.analysis.questions.compare import plan_compare
from steelyard.analysis.request.config import Config, round_down
from steelyard.analysis.results.result import Answer, Result, pack, unpack
from steelyard.analysis.results.run import Run
from steelyard.analysis.results.sample import look_into
from steelyard.analysis.running.runner import Job, Runner
from steelyard.simulator.errors import InputError, brief, hint
from steelyard.simulator.game import Json

EFFORTS = {"quick": (1, 20_000), "standard": (8, 200_000), "thorough": (600, 1_000_000)}
"""For each effort: the nominal seconds for the main runs (one a player count) together, and the most games in each."""
_HEADLINE, _AFTER_TRAINING = 5000, 60
"""With trained players: the fewest games in each main run, unless they take over so many times the effort's seconds."""
_LIGHTER = "A quick report trains its players lightly, with effort={effort}. A standard report has stronger ones."
_QUESTIONS = [module.name for module in iter_modules(questions.__path__, f"{questions.__name__}.")]


def plan_study(config: Config, effort: str, asked: int | None, fairness: FairnessTarget) -> Question:
    if effort not in EFFORTS:
        raise InputError(f"There is no effort {brief(effort)}. {hint(str(effort), EFFORTS)}")
    can_judge = None not in fairness.targets(config.setup.teams)
    counts, left_out = _player_counts(config, fairness)
    (seconds, most), as_asked = EFFORTS[effort], config
    if effort == "quick" and (lighter := _lighter(config, len(counts))):
        config, *counts = (replace(one, ladder=replace(one.ladder, training=lighter)) for one in (config, *counts))
        left_out.append(_LIGHTER.format(**lighter))
    games = asked or config.affordable(seconds / len(counts), most)
    if config.trains and not asked:  # Training takes longer than these games.
        games = max(games, config.affordable(_AFTER_TRAINING * seconds, _HEADLINE))
    fewer = max(24, round_down(games / 4))
    scope, modules = ReportScope(config, counts, fairness, games, fewer, left_out), map(import_module, _QUESTIONS)
    planned = [part for module in modules if hasattr(module, "in_report") for part in module.in_report(scope)]
    parts: dict[str, Question] = dict(sorted(planned, key=lambda part: not part[1].reads_games))
    # A quick report searches at one player count, and tries changes in pairs only if games are cheap.
    quick, confirming = effort == "quick", min(games, config.affordable(seconds / 2, 100_000))
    pairs = not quick or (confirming > 10_000 and not config.trains)
    confirming = max(confirming, games // 2) if config.trains else confirming
    finalists = 1 if config.trains and effort != "thorough" else None  # Each needs a training of its own.
    fix = (
        _plan_fix(config, [config] if quick else counts, 1 + pairs, confirming, fairness, finalists)
        if can_judge
        else None
    )

    def solve(runner: Runner) -> Answer:
        runner.log_moves(config.setup)
        found = {name: question.answer(runner) for name, question in parts.items()}
        if fix and any(result.verdict != FAIR for result in found.values() if result.kind == "ranges"):
            found["tune"] = fix.answer(runner)
        if change := _change_to_compare(config, found):
            # On other deals, since pairing needs both arms game by game, and the headline is played already.
            other_deals = replace(config, seed=(config.seed + 1) % 2**63)
            found["compare"] = plan_compare(other_deals, change, fewer).answer(runner)
        run, roster = replace(runner.run(config.setup, games), metadata=config.setup.describe()), config.roster
        found["run"] = run_summary(run, look_into(config.setup, run), fairness)
        facts: Json = {"effort": effort, "left_out": left_out, "scale": roster.scale, "levels": dict(roster.levels)}
        facts["presets"] = {name: vars(preset) for name, preset in roster.presets.items()}
        facts["parts"] = {name: pack(result) for name, result in found.items()}
        return Answer({}, facts, run.warnings + config.missing_rungs)

    jobs = [Job(config.setup, games), *(job for question in parts.values() for job in question.jobs)]
    more = 2 * fewer + (fix.more or 0 if fix else 0)
    given = {"games": games, "effort": effort}
    return Question("report", config, jobs, solve, fairness.describe(), given, more, claims=as_asked)


def parts_of(report: Result) -> dict[str, list[Result]]:
    """The results that a report is made of, by their kind. There is one of `ranges` for each player count."""
    parts: dict[str, list[Result]] = {}
    for part in map(unpack, report.parts.values()):
        parts.setdefault(part.kind, []).append(part)
    return parts


def _lighter(config: Config, counts: int) -> dict[str, str]:
    """The training for a quick report, which must do for each player count. It is empty if there is none to choose."""
    rung = config.played_by("casual")
    if "casual" not in config.rungs or not rung.trains or rung.ladder.training.keys() & {"effort", "games"}:
        return {}
    return {**rung.ladder.training, "effort": f"{min(0.5, 1 / counts):.2g}"}


def _player_counts(config: Config, fairness: FairnessTarget) -> tuple[list[Config], list[str]]:
    """The configuration at each player count, or only the one asked for; and a sentence on each count left out."""
    counts, left_out = [], []
    for players in () if "players" in config.given else config.game.player_counts:
        try:
            variant = config.changed({"players": players})
            if variant.setup.teams.is_cooperative != config.setup.teams.is_cooperative:
                raise InputError("a solo game cannot be judged beside one between rivals. Give it a report of its own.")
            fairness.targets(variant.setup.teams)
            counts.append(variant)
        except InputError as error:
            left_out.append(f"{f'{players} players are' if players > 1 else 'Solo play is'} left out, since {error}")
    return counts or [config], left_out


def _plan_fix(
    config: Config, counts: list[Config], most: int, games: int, fairness: FairnessTarget, finalists: int | None
) -> Question | None:
    across = {"players": [len(variant.setup.sides) for variant in counts]} if len(counts) > 1 else {}
    try:
        return plan_tune(config, {}, across, most, games, [fairness], finalists)
    except InputError:
        return None  # The game names nothing that could be changed.


def _change_to_compare(config: Config, found: dict[str, Result]) -> Json | None:
    """The change that a report measures with `compare`: the best fix found, or else another reading of the rules."""
    if "tune" in found:
        figures = found["tune"].figures
        best = figures["best_at"].get(f"players={len(config.setup.sides)}") or figures["candidates"][0]
        if best["changes"]:
            return dict(best["changes"])
    return next((config.game.readings(config.rules)[label] for label in config.readings()), None)


def run_summary(run: Run, sample: Json, fairness: FairnessTarget) -> Result:
    """A run as a `Result` for a page: its shares, lengths, scores and endings, and the `sample` from `look_into`."""
    scores = run.scores.rename(columns=str).reset_index()
    tables = {"shares": pd.DataFrame(fairness.shares(run)), "lengths": run.lengths.reset_index(), "scores": scores}
    metadata = replace(run.metadata, given=run.metadata.given | {"games": run.games})
    figures = {"summary": run.to_dict() | {"seconds": 0}} | sample
    return Result("run", metadata, tables | {"ends": run.ends.reset_index()}, figures, run.warnings)
