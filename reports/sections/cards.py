"""The words, table and chart for `cards`: what is each card worth?"""

from collections.abc import Iterator

from markupsafe import Markup

from steelyard.analysis.results.result import Result
from steelyard.reports.charts import draw
from steelyard.reports.games import drawing_of
from steelyard.reports.rows import Table, change, change_cells, grouped, rows_of
from steelyard.reports.section import Section
from steelyard.reports.text.commands import command
from steelyard.reports.text.words import points_interval, upper_first
from steelyard.simulator.game import Json

PLACE = 30
_SORTED_BY = {"effect": "effect", "95% interval": "low", "picked": "pick_rate", "played": "play_rate"}


def _name(row: Json) -> str:
    return f"{row['deck']} {row['id']}"


def sentence(result: Result) -> str:
    rows, margin = rows_of(result, "cards"), f"{100 * result.margin:g} points"
    if not (flagged := [row for row in rows if row["flagged"]]):
        return f"None of the {len(rows)} cards is shown to differ from its deck's mean by more than {margin}."
    top = max(flagged, key=lambda row: abs(row["effect"]))
    return (
        f"{len(flagged)} of the {len(rows)} cards {'differs from its' if len(flagged) == 1 else 'differ from their'} "
        f"deck's mean by more than {margin} of win rate. The furthest is {_name(top)}, at "
        f"{change(top, 'effect')} ({points_interval(top['low'], top['high'])})."
    )


def tables(result: Result) -> Iterator[Table]:
    def whole(rate: float | None) -> str:
        return "" if rate is None else f"{rate:.0%}"

    rows = [
        {"card": _name(row), **change_cells(row, "effect"), "flagged": "flagged" if row["flagged"] else ""}
        | {"picked": whole(row["pick_rate"]), "played": whole(row["play_rate"])}
        for row in rows_of(result, "cards")
    ]
    yield "The effect of being dealt it, in points of win rate", rows


def chart(result: Result) -> draw.Figure | None:
    if not (decks := grouped([row for row in rows_of(result, "cards") if row["effect"] is not None], "deck")):
        return None
    with draw.canvas(0.9 + 1.45 * len(decks)) as figure:
        grid = figure.subplots(len(decks), squeeze=False)[:, 0]
        for axes, (deck, rows) in zip(grid, sorted(decks.items(), key=lambda entry: -len(entry[1])), strict=True):
            axes.axhspan(-result.margin, result.margin, color=draw.BAND, linewidth=0)
            axes.axhline(0, color=draw.INK, linewidth=0.6)
            for place, row in enumerate(rows):
                look = int(row["flagged"])
                axes.vlines(place, row["low"], row["high"], color=draw.COLOURS[look], linewidth=1)
                axes.plot(place, row["effect"], draw.MARKERS[look], color=draw.COLOURS[look], markersize=3.5)
            places = range(0, len(rows), -(-len(rows) // 40))
            labels = [str(rows[place]["id"])[:12] for place in places]
            axes.set_xticks(places, labels, rotation=90 if len(rows) > 8 else 0, fontsize=7 if len(rows) > 20 else 9)
            axes.set(title=draw.wrap(upper_first(str(deck)), 40), xlim=(-1, len(rows)))
            axes.yaxis.set_major_formatter(draw.points_tick)
            axes.locator_params(axis="y", nbins=4)
        figure.supylabel("Effect on the win rate, in points", fontsize=10)
        figure.supxlabel("Best to worst, with 95% intervals. Squares stand out.", fontsize=10)
    return figure


def sections(result: Result) -> Iterator[Section]:
    rows, [(caption, shown)] = rows_of(result, "cards"), tables(result)
    title = "No card is shown to be too strong or too weak"
    if flagged := sum(row["flagged"] for row in rows):
        title = f"{flagged} of {len(rows)} cards {'stands' if flagged == 1 else 'stand'} out from the rest"
    how = (
        "A dot is what being dealt that card does to a player's chance, against its deck's mean. "
        "Only the orange squares are surely outside the shaded band."
    )
    again = command("cards", result.metadata, "--margin", str(result.margin))
    section = Section.of(result, title, [sentence(result)], (chart(result), how), [], again)
    pictures = drawing_of(result.metadata).components(result.metadata)
    sortable = [
        {"card": (pictures.get(_name(row), "") + Markup("<br>") + _name(row) + " ⚑" * row["flagged"], _name(row))}
        | {heading: (cells[heading], row[key]) for heading, key in _SORTED_BY.items()}
        for row, cells in zip(rows, shown, strict=True)
    ]
    caption += ". “Picked” is how often players take it, and “played” how often one who holds it lays it front up"
    section.sortable = caption, sortable
    yield section
