"""Planning a balance report: which questions it asks, all together so that they share their runs."""

from dataclasses import replace
from importlib import import_module
from pkgutil import iter_modules

import pandas as pd

from steelyard.analysis import questions
from steelyard.analysis.fairness import FairnessTarget
from steelyard.analysis.fixes import fixes_for
from steelyard.analysis.question import Question, ReportScope
from steelyard.analysis.request.config import Config, round_down
from steelyard.analysis.results.result import Answer, Result, pack, unpack
from steelyard.analysis.results.run import Run
from steelyard.analysis.results.sample import look_into
from steelyard.analysis.running.runner import Job, Runner
from steelyard.simulator.errors import InputError, brief, hint
from steelyard.simulator.game import Json
from steelyard.strategies.seating.seats import bot_presets

EFFORTS = {"quick": (1, 20_000), "standard": (8, 200_000), "thorough": (600, 1_000_000)}
"""For each effort: the nominal seconds for the main runs (one a player count) together, and the most games in each."""
_HEADLINE, _AFTER_TRAINING = 5000, 60
"""With trained players: the fewest games in each main run, unless they take over so many times the effort's seconds."""
_LIGHTER = "A quick report trains its players lightly. A standard report has stronger ones."
_QUESTIONS = [module.name for module in iter_modules(questions.__path__, f"{questions.__name__}.")]


def plan_study(config: Config, effort: str, asked: int | None, fairness: FairnessTarget) -> Question:
    if effort not in EFFORTS:
        raise InputError(f"There is no effort {brief(effort)}. {hint(str(effort), EFFORTS)}")
    fairness.targets(config.setup.teams)
    counts, left_out = _player_counts(config, fairness)
    (seconds, most), as_asked = EFFORTS[effort], config
    if effort == "quick" and (lighter := _lighter(config, len(counts))):
        config, *counts = (replace(one, ladder=replace(one.ladder, training=lighter)) for one in (config, *counts))
        left_out.append(_LIGHTER)
    games = asked or config.affordable(seconds / len(counts), most)
    if config.trains and not asked:  # Training takes longer than these games.
        games = max(games, config.affordable(_AFTER_TRAINING * seconds, _HEADLINE))
    fewer = max(24, round_down(games / 4))
    scope, modules = (
        ReportScope(config, counts, fairness, games, fewer, effort, left_out),
        map(import_module, _QUESTIONS),
    )
    planned = [part for module in modules if hasattr(module, "in_report") for part in module.in_report(scope)]
    parts: dict[str, Question] = dict(sorted(planned, key=lambda part: not part[1].reads_games))

    def solve(runner: Runner) -> Answer:
        runner.log_moves(config.setup)
        found = {name: question.answer(runner) for name, question in parts.items()}
        found |= fixes_for(scope, seconds, runner, found)
        run, roster = replace(runner.run(config.setup, games), metadata=config.setup.describe()), config.roster
        found["run"] = run_summary(run, look_into(config.setup, run), fairness)
        facts: Json = {"effort": effort, "left_out": left_out, "scale": roster.scale, "levels": dict(roster.levels)}
        facts["presets"] = {
            name: vars(preset) for name, preset in {**roster.presets, **bot_presets(config.game)}.items()
        }
        facts["levers"] = {name: list(values) for name, values in config.game.levers(config.rules).items()}
        facts["parts"] = {name: pack(result) for name, result in found.items()}
        return Answer({}, facts, run.warnings + config.missing_rungs)

    jobs = [Job(config.setup, games), *(job for question in parts.values() for job in question.jobs)]
    given = {"games": games, "effort": effort}
    return Question("report", config, jobs, solve, fairness.describe(), given, 2 * fewer, claims=as_asked)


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


def run_summary(run: Run, sample: Json, fairness: FairnessTarget) -> Result:
    """A run as a `Result` for a page: its shares, lengths, scores and endings, and the `sample` from `look_into`."""
    scores = run.scores.rename(columns=str).reset_index()
    tables = {"shares": pd.DataFrame(fairness.shares(run)), "lengths": run.lengths.reset_index(), "scores": scores}
    metadata = replace(run.metadata, given=run.metadata.given | {"games": run.games})
    figures = {"summary": run.to_dict() | {"seconds": 0}} | sample
    return Result("run", metadata, tables | {"ends": run.ends.reset_index()}, figures, run.warnings)
