"""The parts of a balance report that follow from its findings: the searches for a fix, and a second test of one."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from steelyard.analysis.fairness import UNFAIR
from steelyard.analysis.methods.aims import Aim, CardsAim, FactionsAim
from steelyard.analysis.methods.evening import plan_tune
from steelyard.analysis.methods.repair import plan_repair
from steelyard.analysis.methods.worth import Scales
from steelyard.analysis.question import Question, ReportScope
from steelyard.analysis.questions.compare import plan_compare
from steelyard.analysis.request.config import Config
from steelyard.analysis.results.result import Result, records
from steelyard.analysis.running.runner import Runner
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Json

_MOST_CHANGES = 3
"""A report mends only the worst cards or factions, so that its advice can be tried at the next playtest."""


def fixes_for(scope: ReportScope, seconds: float, runner: Runner, found: dict[str, Result]) -> dict[str, Result]:
    """The further parts, by name, of a report that has `found` these. `seconds` are its effort's, for the main runs.

    A fix is searched for only where a fault is shown. The best of many changes to a fair game is mere luck.
    """
    unfair = [one for one in scope.counts if found[f"ranges {len(one.setup.sides)}"].verdict == UNFAIR]
    is_headline = not unfair or any(one.setup.sides == scope.config.setup.sides for one in unfair)
    config, more = scope.config if is_headline else unfair[0], dict[str, Result]()

    def search(name: str, plan: Callable[[], Question]) -> None:
        try:
            question = plan()
        except InputError:
            return  # The game names nothing by which to mend it.
        runner.progress.plan(question.more or 0, at_most=True, purpose=" in search of a fix")
        more[name] = question.answer(runner)

    if unfair:
        search("tune", partial(_plan_search, scope, config, seconds))
    if change := _change_to_compare(config, more.get("tune")):
        # On other deals, since pairing needs both arms game by game, and the headline is played already.
        other_deals = replace(config, seed=(config.seed + 1) % 2**63)
        more["compare"] = plan_compare(other_deals, change, scope.fewer_games).answer(runner)
    for name in ("cards", "factions") if scope.effort != "quick" else ():
        rows = records(found[name].tables[name]) if name in found else []
        if any(row.get("flagged") or row["verdict"] == UNFAIR for row in rows):
            search(f"tune {name}", partial(_plan_repair, scope, name))
    return more


def _plan_search(scope: ReportScope, config: Config, seconds: float) -> Question:
    """A quick report searches at one player count, and tries changes in pairs only if games are cheap."""
    quick, games = scope.effort == "quick", min(scope.games, config.affordable(seconds / 2, 100_000))
    pairs = not quick or (games > 10_000 and not config.trains)
    games = max(games, scope.games // 2) if config.trains else games
    finalists = 1 if config.trains and scope.effort != "thorough" else None  # Each needs a training of its own.
    across = {} if quick or len(scope.counts) < 2 else {"players": [len(one.setup.sides) for one in scope.counts]}
    return plan_tune(config, {}, across, 1 + pairs, games, [scope.fairness], finalists)


def _plan_repair(scope: ReportScope, name: str) -> Question:
    aim: Aim = (
        CardsAim(Scales.read(scope.config, 5 * scope.games, None, None))
        if name == "cards"
        else FactionsAim.read(scope.config, scope.fairness, scope.games)
    )
    return plan_repair(scope.config, aim, {}, [], None, _MOST_CHANGES)


def _change_to_compare(config: Config, tune: Result | None) -> Json | None:
    """The change that a report measures with `compare`: the best fix found, or else another reading of the rules."""
    if tune:
        best = tune.figures["best_at"].get(f"players={len(config.setup.sides)}") or tune.figures["candidates"][0]
        if best["changes"]:
            return dict(best["changes"])
    return next((config.game.readings(config.rules)[label] for label in config.readings()), None)
