"""The runs behind a balance report."""

import math
from dataclasses import dataclass, replace
from itertools import product

import pandas as pd

from steelyard.analysis.run import Run
from steelyard.analysis.runner import Runner
from steelyard.simulator.game import Json, Setup
from steelyard.strategies.seating import Strategies, orders_of, roster_of, seat_players

EFFORTS = {"quick": 0.1, "standard": 1.0, "thorough": 15.0}
"""The nominal seconds of play that each configuration gets, which fix its number of games."""


@dataclass
class Study:
    about: Json
    tables: dict[str, pd.DataFrame]
    headline: Run


def study(setup: Setup, given: Json, strategy: Strategies, effort: str, runner: Runner) -> Study:
    game, roster = setup.game, roster_of(setup.game)

    def vary(changes: Json, players: Strategies = strategy) -> Setup:
        rules = game.make_rules(given | changes)
        return replace(setup, rules=rules, players=seat_players(game, rules, orders_of(players)))

    counts = [{}] if "players" in given else [{"players": n} for n in game.player_counts] or [{}]
    cells: list[tuple[str, str, Setup]] = [("headline", "", vary(count)) for count in counts]
    cells += [
        ("levels", label, vary(count, spec)) for count in counts for label, spec in roster.levels.items()
    ]
    for count in counts:
        readings = game.readings(vary(count).rules)
        cells += [("readings", "As played", vary(count))] if readings else []
        cells += [("readings", label, vary(count | change)) for label, change in readings.items()]
    if len(setup.sides) == 2 and not game.player_counts:
        for pair in product(roster.levels, repeat=2):
            label = " v ".join(f"{level} {side}" for level, side in zip(pair, setup.sides, strict=True))
            cells.append(("pairings", label, vary({}, [roster.levels[level] for level in pair])))

    distinct = {repr(cell.describe()): cell for cell in [setup, *(cell for *_, cell in cells)]}
    runner.progress.plan(sum(_games(cell, effort) for cell in distinct.values()), 0)
    runs = {key: runner.run(cell, _games(cell, effort)) for key, cell in distinct.items()}
    rows: dict[str, list[Json]] = {}
    for table, label, cell in cells:
        run = runs[repr(cell.describe())]
        shared = {"label": label, "players": len(cell.sides), "games": run.games}
        rows.setdefault(table, []).extend(shared | seat for seat in run.to_dict()["seats"])
    about = setup.describe() | {"scale": roster.scale, "levels": dict(roster.levels)}
    about["warnings"] = list(dict.fromkeys(warning for run in runs.values() for warning in run.warnings))
    return Study(
        about, {name: pd.DataFrame(table) for name, table in rows.items()}, runs[repr(setup.describe())]
    )


def _games(setup: Setup, effort: str) -> int:
    affordable = max(1000, EFFORTS[effort] / max(player.cost for player in setup.players))
    return int(round(affordable, -int(math.log10(affordable))))
