"""Factions' win rates, beside their fair band: in words, in a table and in a chart."""

from collections.abc import Iterator, Sequence

from steelyard.analysis.fairness import FAIR, UNFAIR, verdict_of
from steelyard.reports.charts import draw
from steelyard.reports.rows import Table, band, band_of, rate, rate_cells, rate_dot
from steelyard.reports.text.prose import fair_range, figure
from steelyard.reports.text.words import interval, listed
from steelyard.simulator.game import Json

_MOST_NAMED, _MOST_DRAWN = 3, 40


def _beyond(rows: Sequence[Json]) -> dict[str, list[Json]]:
    """The factions that are surely above their band, and those surely below it, each with the furthest first."""
    unfair = [row for row in rows if row["verdict"] == UNFAIR]
    found = {"strong": [row for row in unfair if row["rate"] > row["target"]]}
    found["weak"] = [row for row in reversed(unfair) if row["rate"] < row["target"]]
    return {word: rows for word, rows in found.items() if rows}


def _figures(row: Json) -> str:
    span = interval(row["low"], row["high"])
    if "without" not in row:
        return f"with {rate(row)} of the wins ({span})"
    without = "" if row["without"] is None else f", and {rate(row, 'without')} without it"
    return f"since {rate(row)} of the games with it are won ({span}){without}"


def title(rows: Sequence[Json]) -> str:
    if (verdict := verdict_of(rows)) != UNFAIR:
        return "The factions are fair" if verdict == FAIR else "These games cannot tell whether the factions are fair"
    told = [
        f"{len(named)} are too {word}"
        if len(named) > _MOST_NAMED
        else f"{listed(row['name'] for row in named)} {'is' if len(named) == 1 else 'are'} too {word}"
        for word, named in _beyond(rows).items()
    ]
    return f"Among the factions, {', and '.join(told)}"


def tell(rows: Sequence[Json]) -> str:
    """Sentences, to follow the `title`, on any faction that is surely above or below the average."""
    if not (judged := [row for row in rows if row["target"] is not None]):
        return "No game was won, so the factions cannot be compared."
    best, worst = max(judged, key=lambda row: row["low"]), min(judged, key=lambda row: row["high"])
    found = [f"The faction {best['name']} is above the average, {_figures(best)}."] * (best["low"] > best["target"])
    found += [f"The faction {worst['name']} is below the average, {_figures(worst)}."] * (
        worst["high"] < worst["target"]
    )
    differ = " ".join(found) or "No faction is shown to be stronger or weaker than the average."
    return f"{differ} A fair {'rate' if 'without' in best else 'share'} is {band(best)}."


def tell_each(rows: Sequence[Json]) -> Iterator[str]:
    """The same for a page: a sentence for each faction that is surely off, or else for the two that stand out most."""
    if not (judged := [row for row in rows if row["target"] is not None and row["rate"] is not None]):
        yield "No game was won, so the factions cannot be compared."
        return
    best, worst = max(judged, key=lambda row: row["low"]), min(judged, key=lambda row: row["high"])
    ends = [best] * (best["low"] > best["target"]) + [worst] * (worst["high"] < worst["target"])
    off = [row for named in _beyond(rows).values() for row in named[:_MOST_NAMED]]
    told = [
        f"The faction {row['name']} is {'above' if row['rate'] > row['target'] else 'below'} the average: "
        f"it wins {figure(row, 'rate')} of its games."
        for row in off or ends
    ]
    yield " ".join([*told, f"A rate of {fair_range(best)} counts as fair."])


def table(rows: Sequence[Json]) -> Table:
    return "Each faction's win rate in the decided games, with the seats' effect taken out", [
        {"faction": row["name"], "games": row["games"], **rate_cells(row)}
        | ({"without it": rate(row, "without")} if "without" in row else {})
        | ({"fair band": band(row), "verdict": row["verdict"]} if "verdict" in row else {})
        for row in rows
    ]


def chart(rows: Sequence[Json]) -> draw.Figure:
    cut = len(rows) > _MOST_DRAWN
    shown = [*rows[: _MOST_DRAWN // 2], *rows[-_MOST_DRAWN // 2 :]] if cut else rows
    given = [rate_dot(row, row["name"])._replace(band=band_of(row)) for row in shown if row["rate"] is not None]
    return draw.dots(
        given,
        "Win rate" + f" (the {_MOST_DRAWN // 2} strongest and weakest of {len(rows)})" * cut,
    )
