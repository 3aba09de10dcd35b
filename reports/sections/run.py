"""The sections for one run: who wins, how its games go, and the viewer."""

from collections.abc import Iterator

import numpy as np

from steelyard.analysis.results.result import Result
from steelyard.reports import factions, shares
from steelyard.reports.charts import draw
from steelyard.reports.games import drawing_of
from steelyard.reports.html.viewer import viewer
from steelyard.reports.rows import rate, rate_cells, rate_dot, rows_of
from steelyard.reports.section import Section
from steelyard.reports.text.commands import command
from steelyard.reports.text.words import seat_names

PLACE = 90


def sections(result: Result) -> Iterator[Section]:
    metadata, rows, again = result.metadata, rows_of(result, "shares"), command("simulate", result.metadata)
    title, text = shares.title(rows, metadata), [shares.tell(rows, metadata)]
    drawn = [(shares.by_seat(rows), shares.how_to_read(metadata))]
    tables = [shares.table(rows), *([factions.table(found)] if (found := result.summary.get("factions")) else [])]
    yield Section("verdict", title, text, drawn, tables, {"": result.shares}, again)
    yield _games(result, again)
    yield from drawing_of(metadata).sections(result)
    if result.examples:
        text = [
            "Step through games of this run, with the buttons or the arrow keys. "
            "The typical one has the commonest ending, and the usual length for that ending."
        ]
        yield Section("viewer", "See how the players play", text, html=viewer(metadata, result.examples))


def _games(result: Result, again: str) -> Section:
    metadata, lengths, ends = result.metadata, result.lengths, [row for row in rows_of(result, "ends") if row["games"]]
    places = np.searchsorted(lengths["games"].cumsum(), np.array([0.05, 0.5, 0.95]) * metadata.given["games"])
    (short, middle, long), usual = lengths["length"].to_numpy()[places], max(ends, key=lambda row: row["rate"])
    text = [
        f"Nine games in ten last {short:,} to {long:,} {metadata.unit}. " * bool(short < long)
        + f"The commonest ending, in {rate(usual)} of games: {metadata.endings[usual['end']]}"
    ]
    chart = draw.histogram(lengths["length"], {"": lengths["games"]}, f"Length in {metadata.unit}")
    drawn = [(chart, "The taller the bar, the more games last that long.")]
    if len(ends) > 1:
        chart = draw.dots([rate_dot(row, row["end"].replace("_", " ")) for row in ends], draw.OF_GAMES)
        drawn.append((chart, "How the games end."))
    scores = result.scores.set_index("score").set_axis(seat_names(metadata.sides), axis=1)
    if len(scores) > 1:
        chart = draw.histogram(scores.index, scores.to_dict("list"), drawing_of(metadata).SCORE)
        drawn.append((chart, "Each line shows where one seat stands when the games end."))
    means = {"length": round(result.summary["mean_length"], 1)}
    for name, row in zip(scores, result.summary["seats"], strict=True):
        means[f"score of {name}"] = round(row["mean_score"], 1)
    endings = [{"ending": row["end"], "games": row["games"]} | rate_cells(row) for row in ends]
    tables = [("Endings", endings), ("Means", [means])]
    data = {name: result.tables[name] for name in ("lengths", "ends", "scores")}
    return Section("games", f"A typical game lasts {middle:,} {metadata.unit}", text, drawn, tables, data, again)
