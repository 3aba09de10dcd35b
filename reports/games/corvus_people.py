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
from steelyard.reports.section import LOOK, Section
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
        for panel in [f"{row['rules']}, {'modelled on' if row['use'] == 'fitted' else 'the test'}"]
    ]


def chart(run: Result) -> draw.Figure:
    ours = rows_of(run, "shares")[1]
    label, band = "n/a" if ours["share"] is None else f"{ours['share']:.0%}", (ours["fair_low"], ours["fair_high"])
    players = _PLAYERS["casual"] if _are_fitted(run) else "this run's players"
    rules = "Corvus" if run.metadata.changed == {} else "The rules played here"
    here = draw.Dot(players, ours["share"], ours["low"], ours["high"], label, players, rules, band)
    return draw.dots([here, *_dots()], "The defenders' share of the wins")


def _are_fitted(run: Result) -> bool:
    return all(player == measured()["copenhagen"]["casual"]["player"] for player in run.metadata.players)


def _cells(row: Json) -> Json:
    known = row["games"] is not None
    cells = {name: row[name] for name in ("rules", "use", "players")} | {"defenders' share": f"{row['share']:.0%}"}
    cells["95% interval"] = interval(row["low"], row["high"]) if known else "unknown"
    return cells | {"decided games": row["games"] if known else "unknown", "mean moves": row["plies"] or "unknown"}


def section(run: Result) -> Section:
    found, rows = measured(), _rows()

    def beside(preset: str) -> str:
        people, ours = (found[preset][key]["share"] for key in _PLAYERS)
        return f"In {preset.title()} the defenders win {people:.0%} among people, and {ours:.0%} among ours."

    fitted, [held_out] = ([name for name in found if found[name]["fitted"] == wanted] for wanted in (True, False))
    text = [
        f"Our casual program was modelled on people's games of two related games, {listed(map(str.title, fitted))}, "
        f"so there it agrees with people by design. {' '.join(map(beside, fitted))}",
        f"{held_out.title()} was kept back, as a test. {beside(held_out)} "
        "The further your rules are from the first two, the more you should allow for an error of that size.",
    ]
    if not _are_fitted(run):
        text.append("This run has other players, so that says nothing of how near its own figures are to people's.")
    credits = [f"{preset.title()}, {one['people']['credit']}" for preset, one in found.items()]
    method = ["People resign most of their games. Their mean length counts only those that were played out."]
    method.append(f"Credit: {'; '.join(credits)}.")
    ours, theirs = (f"{found[held_out][key]['share']:.0%}" for key in ("casual", "people"))
    title = f"In our one test, on a related game, defenders won {ours} with programs but {theirs} with people"
    how = f"Lines are likely ranges. People's figure for {held_out.title()} has none, as we do not have its games."
    tables = [("The defenders' share", list(map(_cells, rows)))]
    drawn, data, question = [(chart(run), how)], {"": pd.DataFrame(rows)}, "Do the programs play like people?"
    return Section("people", title, text, drawn, tables, data, question=question, mark=LOOK, method=method)
