"""The section of a Corvus report that maps where kings escape and soldiers fall, in our games and in people's."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.ticker import FuncFormatter

from steelyard.analysis.results.result import Result
from steelyard.reports.charts import draw
from steelyard.reports.section import Section
from steelyard.reports.text.commands import command
from steelyard.simulator.games.corvus.position import read_position, square_name

_EVENTS = {"escapes": "Where the king's escaping move starts", "falls": "Where soldiers fall"}


def section(run: Result) -> Section:
    size = len(read_position(run.metadata.rules["setup"]))
    people = json.loads(Path(__file__).with_name("corvus.json").read_text(encoding="utf-8")).get(str(size))
    sources = {"our players": run.places} | ({"people": people["places"]} if people else {})
    events = [event for event in _EVENTS if run.places.get(event)]
    rows = []
    for source, places in sources.items():
        for event in events:
            for square, count in sorted(places[event].items(), key=lambda entry: (-entry[1], entry[0])):
                part = count / sum(places[event].values())
                rows.append({"players": source, "event": event, "square": square, "count": count, "share": part})
    with draw.canvas(0.2 + (2.35 if people else 4.2) * len(events)) as figure:
        for strip, event in zip(figure.subfigures(len(events), squeeze=False)[:, 0], events, strict=True):
            of_event = [row for row in rows if row["event"] == event]
            most = max(row["share"] for row in of_event)
            grid = strip.subplots(1, len(sources), squeeze=False)[0]
            for axes, source in zip(grid, sources, strict=True):
                shares = {row["square"]: row["share"] for row in of_event if row["players"] == source}
                board = [[shares.get(square_name(file, rank), 0) for file in range(size)] for rank in range(size)]
                mesh = axes.pcolormesh(board, cmap="Blues", vmin=0, vmax=most, edgecolors="#DDDDDD", linewidth=0.3)
                axes.set_xticks(np.arange(size) + 0.5, "abcdefghijk"[:size], fontsize=8)
                axes.set_yticks(np.arange(size) + 0.5, map(str, range(1, size + 1)), fontsize=8)
                axes.set_title(f"{source} ({sum(sources[source][event].values()):,})", fontweight="normal", fontsize=9)
                axes.set_aspect("equal")
                axes.tick_params(length=0)
            scale = strip.colorbar(mesh, ax=grid, format=FuncFormatter(draw.percent_tick), shrink=0.8)
            scale.ax.tick_params(labelsize=8)
            strip.suptitle(_EVENTS[event], fontsize=10, fontweight="bold")

    title, text = "Where kings escape and soldiers fall", [f"Our maps are of the first {run.surveyed:,} games."]
    if people:
        text.append(
            f"The people played {people['games']:,} games of {people['rules'].title()}, so their rules may "
            f"differ from these. Most of their games ended in resignation. Credit: {people['credit']}."
        )
    table = [row | {"share": f"{row['share']:.1%}"} for row in rows if row["share"] >= 0.02]
    how = "The darker a square, the more often it happens there. The number of cases is in brackets."
    again = command("simulate", run.metadata, "--out", "run") + "\nsteelyard report run"
    tables = [("The commonest squares", table)] if table else []
    return Section("places", title, text, [(figure, how)], tables, {"": pd.DataFrame(rows)}, again)
