"""The section of a Corvus report that sets our players' results beside people's, where both are known.

`corvus_people.json` is made by fitting/corvus/measure.py, and a test plays its games again.
"""

import json
from pathlib import Path

import pandas as pd

from steelyard.analysis.results.result import Result
from steelyard.analysis.stats.intervals import rate_interval
from steelyard.reports.charts import draw
from steelyard.reports.rows import rows_of
from steelyard.reports.section import Section
from steelyard.reports.text.words import interval, listed
from steelyard.simulator.game import Json

_PLAYERS = {"people": "people", "casual": "our casual players"}


def measured() -> Json:
    return dict(json.loads(Path(__file__).with_name("corvus_people.json").read_text(encoding="utf-8")))


def _rows() -> list[Json]:
    rows = []
    for preset, found in measured().items():
        for key, players in _PLAYERS.items():
            one, use = found[key], "fitted" if found["fitted"] else "held out"
            low, high = rate_interval(one["wins"], one["decided"]) if "wins" in one else (None, None)
            figures = {"share": one["share"], "low": low, "high": high, "games": one.get("decided")}
            rows.append({"rules": preset.title(), "use": use, "players": players, "plies": one.get("length")} | figures)
    return rows


def _dots() -> list[draw.Dot]:
    return [
        draw.Dot(row["players"], row["share"], row["low"], row["high"], f"{row['share']:.0%}", row["players"], panel)
        for row in _rows()
        for panel in [f"{row['rules']}, {row['use']}"]
    ]


def chart(run: Result) -> draw.Figure:
    ours = rows_of(run, "shares")[1]
    label, band = "n/a" if ours["share"] is None else f"{ours['share']:.0%}", (ours["fair_low"], ours["fair_high"])
    players = _PLAYERS["casual"] if _are_fitted(run) else "this run's players"
    here = draw.Dot(players, ours["share"], ours["low"], ours["high"], label, players, "These rules", band)
    return draw.dots([here, *_dots()], "The defenders' share of the wins")


def _are_fitted(run: Result) -> bool:
    return all(player == measured()["copenhagen"]["casual"]["player"] for player in run.metadata.players)


def _cells(row: Json) -> Json:
    known = row["games"] is not None
    cells = {name: row[name] for name in ("rules", "use", "players")} | {"defenders' share": f"{row['share']:.0%}"}
    cells["95% interval"] = interval(row["low"], row["high"]) if known else "unknown"
    return cells | {"decided games": row["games"] if known else "unknown", "mean plies": row["plies"] or "unknown"}


def section(run: Result) -> Section:
    found, rows = measured(), _rows()

    def beside(preset: str) -> str:
        people, ours = (found[preset][key]["share"] for key in _PLAYERS)
        return f"in {preset.title()} the defenders win {people:.0%} among people and {ours:.0%} among ours"

    fitted, held_out = ([preset for preset in found if found[preset]["fitted"] == wanted] for wanted in (True, False))
    gap = max(
        abs(round(100 * found[one]["casual"]["share"]) - round(100 * found[one]["people"]["share"])) for one in held_out
    )
    text = [
        f"Our casual players are fitted to people's games, so under those rules they agree by design: "
        f"{listed(map(beside, fitted))}.",
        f"The test is a set of rules that the fit never saw: {listed(map(beside, held_out))}. "
        "Under other rules than the fitted ones, allow for an error of that size.",
    ]
    if not _are_fitted(run):
        text.append("This run has other players, so that says nothing of how near its own figures are to people's.")
    credits = [f"{preset.title()}, {one['people']['credit']}" for preset, one in found.items()]
    text.append(
        f"People resign most of their games, so their length is of those played out. Credit: {'; '.join(credits)}."
    )
    title = f"Under rules that they were not fitted to, our casual players are {gap} points from people"
    how = "Lines are 95% intervals. People's figure for Tablut has none, as its games are not known to us."
    tables = [("The defenders' share", list(map(_cells, rows)))]
    return Section("people", title, text, [(chart(run), how)], tables, {"": pd.DataFrame(rows)})
