"""The parts of a balance report that follow from its findings: the searches for a fix, and a second test of one."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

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


class Fixes:
    """A fix is searched for only where a fault is shown. The best of many changes to a fair game is mere luck."""

    def __init__(self, scope: ReportScope, seconds: float) -> None:
        """`seconds` are the effort's nominal ones for the main runs."""
        self._scope, self._seconds, config = scope, seconds, scope.config
        aims: dict[str, Callable[[], Aim]] = {
            "cards": lambda: CardsAim(Scales.read(config, 5 * scope.games, None, None)),
            "factions": lambda: FactionsAim.read(config, scope.fairness, scope.games),
        }
        self._repairs: dict[str, Question] = {}
        for name, aim in aims.items() if scope.effort != "quick" else ():
            with suppress(InputError):  # The game has none, or nothing by which to mend them.
                self._repairs[name] = plan_repair(config, aim(), {}, [], None, _MOST_CHANGES)
        self._search = self._plan_search(config)

    @property
    def most_games(self) -> int:
        searches = filter(None, [self._search, *self._repairs.values()])
        return 2 * self._scope.fewer_games + sum(search.more or 0 for search in searches)

    def answer(self, runner: Runner, found: dict[str, Result]) -> dict[str, Result]:
        """The further parts, by name, of a report that has `found` these."""
        scope, more = self._scope, {}
        unfair = [one for one in scope.counts if found[f"ranges {len(one.setup.sides)}"].verdict == UNFAIR]
        is_headline = not unfair or any(one.setup.sides == scope.config.setup.sides for one in unfair)
        config = scope.config if is_headline else unfair[0]
        if unfair and (search := self._search if is_headline else self._plan_search(config)):
            more["tune"] = search.answer(runner)
        if change := _change_to_compare(config, more.get("tune")):
            # On other deals, since pairing needs both arms game by game, and the headline is played already.
            other_deals = replace(config, seed=(config.seed + 1) % 2**63)
            more["compare"] = plan_compare(other_deals, change, scope.fewer_games).answer(runner)
        for name, repair in self._repairs.items():
            rows = records(found[name].tables[name]) if name in found else []
            if any(row.get("flagged") or row["verdict"] == UNFAIR for row in rows):
                more[f"tune {name}"] = repair.answer(runner)
        return more

    def _plan_search(self, config: Config) -> Question | None:
        """A quick report searches at one player count, and tries changes in pairs only if games are cheap."""
        scope, quick = self._scope, self._scope.effort == "quick"
        games = min(scope.games, config.affordable(self._seconds / 2, 100_000))
        pairs = not quick or (games > 10_000 and not config.trains)
        games = max(games, scope.games // 2) if config.trains else games
        finalists = 1 if config.trains and scope.effort != "thorough" else None  # Each needs a training of its own.
        across = {} if quick or len(scope.counts) < 2 else {"players": [len(one.setup.sides) for one in scope.counts]}
        try:
            return plan_tune(config, {}, across, 1 + pairs, games, [scope.fairness], finalists)
        except InputError:
            return None  # The game names nothing that could be changed, or has no target.


def _change_to_compare(config: Config, tune: Result | None) -> Json | None:
    """The change that a report measures with `compare`: the best fix found, or else another reading of the rules."""
    if tune:
        best = tune.figures["best_at"].get(f"players={len(config.setup.sides)}") or tune.figures["candidates"][0]
        if best["changes"]:
            return dict(best["changes"])
    return next((config.game.readings(config.rules)[label] for label in config.readings()), None)
