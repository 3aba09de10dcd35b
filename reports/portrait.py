"""The sections about one run: who wins, how its games go, and the viewer."""

from collections.abc import Iterator

import numpy as np

from steelyard.analysis.result import Result
from steelyard.reports import charts, plots
from steelyard.reports.answers import rate_cells, rows_of, share_rows
from steelyard.reports.games import drawing_of
from steelyard.reports.section import Section, command
from steelyard.reports.verdict import HOW_TO_READ, tell_shares, verdict_title
from steelyard.reports.viewer import viewer
from steelyard.reports.words import percent, seat_names


def run_sections(result: Result) -> Iterator[Section]:
    about, summary, again = result._about, result.summary, command("simulate", result._about)
    rows, lengths, ends = rows_of(result, "shares"), result.lengths, rows_of(result, "ends")
    tables = [("Shares of the wins", share_rows(rows))]
    yield Section(
        "verdict",
        verdict_title(rows, about["sides"]),
        [tell_shares(rows, about)],
        [(plots.seats(rows), HOW_TO_READ)],
        tables,
        {"": result.shares},
        again,
    )

    short, middle, long = lengths["length"].to_numpy()[
        np.searchsorted(lengths["games"].cumsum(), np.array([0.05, 0.5, 0.95]) * about["games"])
    ]
    usual = max(ends, key=lambda row: row["rate"])
    often = percent(usual["rate"], usual["low"], usual["high"])
    text = [
        f"Nine games in ten last {short:,} to {long:,} {about['unit']}. " * bool(short < long)
        + f"The commonest ending, in {often} of games: {about['endings'][usual['end']]}"
    ]
    seen = [plots.rate_dot(row, row["end"].replace("_", " ")) for row in ends if row["games"]]
    drawn = [
        (
            charts.histogram(lengths["length"], {"": lengths["games"]}, f"Length in {about['unit']}"),
            "The taller the bar, the more games last that long.",
        )
    ]
    if len(seen) > 1:
        drawn.append((charts.dots(seen, "Share of games, with its 95% interval"), "How the games end."))
    scores = result.scores.set_index("score").set_axis(seat_names(about["sides"]), axis=1)
    if len(scores) > 1:
        drawn.append(
            (
                charts.histogram(scores.index, scores.to_dict("list"), drawing_of(about).SCORE),
                "Each line shows where one seat stands when the games end.",
            )
        )
    tables = [
        (
            "Endings",
            [{"ending": row["end"], "games": row["games"]} | rate_cells(row, "rate") for row in ends if row["games"]],
        ),
        (
            "Means",
            [
                {"length": round(summary["mean_length"], 1)}
                | {
                    f"score of {name}": round(row["mean_score"], 1)
                    for name, row in zip(scores, summary["seats"], strict=True)
                }
            ],
        ),
    ]
    data = {name: result.tables[name] for name in ("lengths", "ends", "scores")}
    yield Section("games", f"A typical game lasts {middle:,} {about['unit']}", text, drawn, tables, data, again)
    yield from drawing_of(about).sections(result)
    if result.examples:
        text = [
            "Step through games of this run, with the buttons or the arrow keys. "
            "The typical one has the commonest ending, and the usual length for that ending."
        ]
        yield Section("viewer", "See how the players play", text, html=viewer(about, result.examples))
