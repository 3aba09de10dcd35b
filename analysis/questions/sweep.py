"""How does the balance move with the rules and the players?"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from typing import Unpack

from steelyard.analysis.fairness import BAND, INCONCLUSIVE, FairnessTarget, Targets
from steelyard.analysis.question import Common, Parts, Question, ReportScope, ask
from steelyard.analysis.request.config import Config
from steelyard.analysis.request.inputs import Count, count_games
from steelyard.analysis.request.values import MAX_CELLS, Vary, as_played, read_vary
from steelyard.analysis.results.result import Answer, Result, answer
from steelyard.analysis.results.run import Run
from steelyard.analysis.running.runner import Job, Runner
from steelyard.analysis.stats.intervals import holm
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Json
from steelyard.simulator.games import GameName

_MOST_VARIANTS = {"quick": (0, 0), "standard": (20, 3), "thorough": (40, 8)}
"""For a report's effort: the most changes of one rule to play, with players that need no training and that do."""
_OF_A_SHARE = ("games", "draws", "ties", "unfinished", "share", "target", "fair_low", "fair_high")


def sweep(
    game: GameName,
    *,
    vary: Vary,
    games: Count | None = None,
    target: Targets = None,
    band: float = BAND,
    **common: Unpack[Common],
) -> Result:
    """Plays a run for each combination of `vary`, the last changing fastest. See `.cells`, `.seats` and `.sides`."""
    fairness, values = FairnessTarget.read(target, band), read_vary(vary)
    if not values:
        raise InputError("Say what to vary, as in --vary players=2..5.")
    if (size := math.prod(map(len, values.values()))) > MAX_CELLS:
        raise InputError(f"That makes {size:,} combinations, and the limit is {MAX_CELLS:,}.")
    changes = [dict(zip(values, cell, strict=True)) for cell in product(*values.values())]
    return ask(game, lambda config: plan_sweep(config.as_baseline_of(*changes), changes, games, fairness), **common)


def in_report(scope: ReportScope) -> Parts:
    """Plans a report's sweeps: over the game's own scale of players, such as memory, and over one rule at a time."""
    if (config := scope.config).roster.scale != "skill":
        players = [{"players": len(count.setup.sides)} for count in scope.counts] if config.game.player_counts else [{}]
        cells = [count | {"strategy": spec} for count in players for spec in config.roster.levels.values()]
        yield "levels", plan_sweep(config, cells, scope.fewer_games, scope.fairness)
    variants: dict[str, list[Json]] = {}
    for name, value in islice(_variants(config), _MOST_VARIANTS[scope.effort][config.trains]):
        variants.setdefault(name, []).append({name: value})
    for name, cells in variants.items():
        with suppress(InputError):  # The option changes the sides, and these no longer fit the targets.
            yield f"sweep {name}", plan_sweep(config, cells, scope.fewer_games, scope.fairness)


def _variants(config: Config) -> Iterator[tuple[str, object]]:
    """The playable changes of one rule, for a page's what-if: words first, and then numbers, the nearest first.

    Players that learn must be trained for each. That is worth it only for a choice of words, such as a difficulty.
    """
    now, found = dict(config.rules), []
    for name, values in config.game.levers(config.rules).items():
        others = [value for value in values if value != now[name]]
        if isinstance(now[name], str) or (isinstance(now[name], bool) and not config.trains):
            found += [(-1, name, value) for value in others]
        elif not config.trains:
            found += [(n, name, value) for n, value in enumerate(sorted(others, key=lambda one: abs(one - now[name])))]
    ranked = ((name, value) for _, name, value in sorted(found, key=lambda one: one[0]))
    return ((name, value) for name, value in ranked if config.changed({name: value}).playable())


def plan_sweep(config: Config, changes: Sequence[Json], games: Count | None, fairness: FairnessTarget) -> Question:
    cells = [fairness.changed(config, change) for change in changes]
    labels = [
        {name: as_played(cell, name, value) for name, value in change.items()}
        for cell, change in zip(cells, changes, strict=True)
    ]
    jobs = [Job(cell.setup, cell.games(games)) for cell in cells]

    def solve(runner: Runner) -> Answer:
        runs = runner.runs(jobs)
        tables: dict[str, list[Json]] = {"cells": [], "seats": [], "sides": []}
        summaries = []
        for label, run, verdict in zip(labels, runs, verdicts(runs, fairness), strict=True):
            summary: Json = run.to_dict() | {"changes": label, "verdict": verdict}
            summaries.append(summary)
            figures = ("games", "verdict", "mean_length", "draws", "losses", "unfinished", "digest")
            tables["cells"].append(label | {name: summary[name] for name in figures})
            tables["sides"] += [label | {"side": side} | row for side, row in summary["sides"].items()]
            for row in fairness.factions(run):  # A cell has one verdict, which is corrected for the number of cells.
                tables.setdefault("factions", []).append(label | _of_a_faction(row))
            for share in fairness.shares(run):
                row, fair = summary["seats"][share["seat"]], {name: share[name] for name in _OF_A_SHARE}
                tables["seats"].append(label | row | fair | {"share_low": share["low"], "share_high": share["high"]})
        return answer(tables, runs, cells=summaries, varied=list(changes[0]))

    given = {} if games is None else {"games": count_games(games)}
    return Question("sweep", cells[0], jobs, solve, {"cells": labels} | fairness.describe(), given)


def _of_a_faction(row: Json) -> Json:
    return {"faction": row["name"]} | {key: value for key, value in row.items() if key not in ("name", "verdict")}


def verdicts(runs: Sequence[Run], fairness: FairnessTarget) -> list[str]:
    """A verdict for each run, with Holm's correction for their number."""
    leanings, p_values = zip(*map(fairness.evidence, runs), strict=True)
    sure = holm(p_values)
    return [leaning if known else INCONCLUSIVE for leaning, known in zip(leanings, sure, strict=True)]
