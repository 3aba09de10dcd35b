"""The chart of each kind of result."""

from collections.abc import Callable, Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from steelyard.analysis.fairness import Standard, miss
from steelyard.analysis.result import Result
from steelyard.analysis.run import Run
from steelyard.reports import charts
from steelyard.reports.answers import rows_of, who
from steelyard.reports.charts import Dot
from steelyard.reports.words import percent, points, seat_names, upper_first
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Json

SHARE = "Share of the wins, with its 95% interval"
_MOST_CELLS = 100


def plot(result: Run | Result) -> Figure:
    """The matplotlib figure of any result."""
    if isinstance(result, Run):
        return seats(Standard().shares(result))
    if not isinstance(result, Result):
        raise InputError(
            f"plot takes what simulate, sweep or another question returned, not a {type(result).__name__}."
        )
    if not (figure := _PLOTS[result._kind](result)):
        raise InputError("This result holds nothing to draw: none of its games showed what it asks about.")
    return figure


def share_dot(row: Json, label: str, series: str, panel: str = "") -> Dot:
    figures = row["share"], row["low"], row["high"]
    return Dot(label, *figures, percent(*figures), series, panel, (row["fair_low"], row["fair_high"]))


def rate_dot(row: Json, label: str, series: str = "", panel: str = "", mark: float | None = None) -> Dot:
    figures = row["rate"], row["low"], row["high"]
    return Dot(label, *figures, percent(*figures), series, panel, mark=mark)


def change_dot(row: Json, label: str, series: str = "", panel: str = "") -> Dot:
    figures = row["change"], row["low"], row["high"]
    return Dot(label, *figures, points(*figures), series, panel)


def count_of(row: Json, rows: Sequence[Json]) -> str:
    """A panel's title, if the rows cover several player counts."""
    return f"{row['players']} players" if len({own.get("players") for own in rows}) > 1 else ""


def seats(rows: Sequence[Json]) -> Figure:
    return charts.dots([share_dot(row, who(row, rows), who(row, rows), count_of(row, rows)) for row in rows], SHARE)


def cases(rows: Sequence[Json]) -> Figure:
    """Rows of `ranges`: a line for each case, and a dot for each seat."""
    return charts.dots(
        [share_dot(row, upper_first(row["label"]), who(row, rows), count_of(row, rows)) for row in rows], SHARE
    )


def sweep_shares(sweep: Result) -> list[Json]:
    return [row | {"low": row["share_low"], "high": row["share_high"]} for row in rows_of(sweep, "seats")]


def _sweep(result: Result) -> Figure:
    rows, (*outer, inner) = sweep_shares(result), result.varied
    cells: dict[str, list[Json]] = {}
    for row in rows:
        cells.setdefault(str([row[name] for name in result.varied]), []).append(row)
    nearest = set(sorted(cells, key=lambda cell: miss(cells[cell]))[:_MOST_CELLS])
    shown = [row for cell, own in cells.items() if cell in nearest for row in own]
    given = [
        share_dot(row, f"{inner} {row[inner]}", who(row, shown), ", ".join(f"{name} {row[name]}" for name in outer))
        for row in shown
    ]
    left_out = f" (the {_MOST_CELLS} of {len(cells):,} configurations that are nearest to fair)"
    return charts.dots(given, SHARE + left_out * (len(cells) > _MOST_CELLS))


def _compare(result: Result) -> Figure:
    rows = rows_of(result, "seats")
    given = [change_dot(row, who(row, rows), who(row, rows)) for row in rows]
    return charts.dots(given, "Change in win rate, in points, with its 95% interval", scale="points")


def _tournament(result: Result) -> Figure:
    rows = rows_of(result, "strategies")
    given = [Dot(row["name"], row["rating"], row["low"], row["high"], f"{row['rating']:+z.0f}") for row in rows]
    return charts.dots(given, "Rating on the Elo scale, with its 95% interval", scale="plain")


def cell_text(value: float | None, low: float, high: float) -> str:
    return f"{percent(value, low, high)}\n{percent(low, low, high)[:-1]}–{percent(high, low, high)[:-1]}"


def matrix(result: Result) -> Figure:
    rows = rows_of(result, "matrix")
    names = list(dict.fromkeys(row["first"] for row in rows))
    table = [[row for row in rows if row["first"] == name] for name in names]
    values = [[0 if row["score"] is None else 2 * row["score"] - 1 for row in line] for line in table]
    texts = [[cell_text(row["score"], row["low"], row["high"]) for row in line] for line in table]
    first, second = (upper_first(name) for name in seat_names(result._about["sides"]))
    return charts.grid(values, texts, names, names, (first, second))


def _cards(result: Result) -> Figure | None:
    decks: dict[str, list[Json]] = {}
    for row in rows_of(result, "cards"):
        if row["effect"] is not None:
            decks.setdefault(row["deck"], []).append(row)
    if not decks:
        return None
    with charts.canvas(0.9 + 1.45 * len(decks)) as figure:
        grid = figure.subplots(len(decks), squeeze=False)[:, 0]
        for axes, (deck, rows) in zip(grid, sorted(decks.items(), key=lambda own: -len(own[1])), strict=True):
            axes.axhspan(-result.margin, result.margin, color=charts.BAND, linewidth=0)
            axes.axhline(0, color=charts.INK, linewidth=0.6)
            for place, row in enumerate(rows):
                look = int(row["flagged"])
                axes.vlines(place, row["low"], row["high"], color=charts.COLOURS[look], linewidth=1)
                axes.plot(place, row["effect"], charts.MARKERS[look], color=charts.COLOURS[look], markersize=3.5)
            places = range(0, len(rows), -(-len(rows) // 40))
            labels = [str(rows[place]["id"])[:12] for place in places]
            axes.set_xticks(places, labels, rotation=90 if len(rows) > 8 else 0, fontsize=7 if len(rows) > 20 else 9)
            axes.set(title=charts.wrap(upper_first(deck), 40), xlim=(-1, len(rows)))
            axes.yaxis.set(major_formatter=charts.POINTS, major_locator=MaxNLocator(4))
        figure.supylabel("Effect on the win rate, in points", fontsize=10)
        figure.supxlabel("Best to worst, with 95% intervals. Squares stand out.", fontsize=10)
    return figure


def _tune(result: Result) -> Figure:
    rows = [row for row in rows_of(result, "shares") if row["players"] == "asked"]
    if result.best_at:  # The best change at each value, and the best for all of them, beside no change.
        kinds = [row for row in rows if row["scope"] == "all" and (row["rank"] == 1 or row["change"] == "no change")]
        rows = sorted(
            kinds + [row for row in rows if row["scope"] != "all" and row["rank"] == 1], key=lambda row: row["at"]
        )
        rows = list({(row["at"], row["change"], row["seat"]): row for row in rows}.values())
    return charts.dots([share_dot(row, row["change"], who(row, rows), row["at"]) for row in rows], SHARE)


def _luck(result: Result) -> Figure:
    rows, names = rows_of(result, "skill"), seat_names(result._about["sides"])
    given = [
        rate_dot(row, f"{row['rung']} against {row['against']}", "", upper_first(names[row["seat"]]), row["usual"])
        for row in rows
    ]
    return charts.dots(
        given, "Win rate of the better player, with its 95% interval", mark="the weaker player in that seat"
    )


def _leads(result: Result) -> Figure | None:
    given = [rate_dot(row, f"{row['at']:.0%} of the way", mark=row["baseline"]) for row in rows_of(result, "leaders")]
    return (
        charts.dots(given, "How often the leader wins, with its 95% interval", mark="if being ahead did not help")
        if given
        else None
    )


def _restrictions(result: Result) -> Figure:
    names = seat_names(result._about["sides"])
    given = [
        change_dot(row, names[row["seat"]], names[row["seat"]], f"Without {row['mechanism']}")
        for row in rows_of(result, "restrictions")
    ]
    return charts.dots(given, "Change in win rate, in points, with its 95% interval", scale="points")


def _usage(result: Result) -> Figure | None:
    given = [rate_dot(row, row["rule"], panel="Rules") for row in rows_of(result, "rules") if row["rate"]]
    given += [
        rate_dot(row, row["reading"], panel="Games changed by another reading") for row in rows_of(result, "readings")
    ]
    return charts.dots(given, "Share of games, with its 95% interval") if given else None


def headline_rows(report: Result) -> list[Json]:
    """The rows of `ranges` for every player count of a report."""
    parts = {name: part for name, part in report.parts.items() if name.startswith("ranges ")}
    return [
        row | {"players": int(name.split()[1])}
        for name, part in parts.items()
        for row in part["tables"]["shares"]["rows"]
    ]


_PLOTS: dict[str, Callable[[Result], Figure | None]] = {
    "check": lambda result: seats(rows_of(result, "shares")),
    "ranges": lambda result: cases(rows_of(result, "shares")),
    "report": lambda result: seats([row for row in headline_rows(result) if row["source"] == "sampling"]),
    "sweep": _sweep,
    "compare": _compare,
    "tournament": _tournament,
    "cards": _cards,
    "tune": _tune,
    "luck": _luck,
    "leads": _leads,
    "restrictions": _restrictions,
    "usage": _usage,
}


def chart_of(result: Result) -> Figure | None:
    return _PLOTS[result._kind](result)
