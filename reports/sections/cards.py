"""The words, table and chart for `cards`: what is each card worth?"""

from collections.abc import Iterator
from itertools import filterfalse

from markupsafe import Markup

from steelyard.analysis.methods.worth import BY_CHOICE, NOT_MEASURED, STRONG, UNCLEAR, WEAK
from steelyard.analysis.results.result import Result, card_name
from steelyard.reports.charts import draw
from steelyard.reports.games import drawing_of
from steelyard.reports.rows import Table, change, change_cells, grouped, rows_of
from steelyard.reports.section import Section
from steelyard.reports.text.commands import command
from steelyard.reports.text.words import points_interval, some, upper_first
from steelyard.simulator.errors import counted
from steelyard.simulator.game import Json

PLACE = 30
_SORTED_BY = {"effect": "effect", "95% interval": "low", "picked": "pick_rate", "played": "play_rate"}


def _name(row: Json) -> str:
    """A card that is dealt always goes by its deck too."""
    return card_name(row) if _is_taken(row) else f"{row['deck']} {row['id']}"


def _is_taken(row: Json) -> bool:
    return row.get("basis") == BY_CHOICE


def _margin(result: Result, row: Json) -> float:
    return float(row.get("margin", result.margin))


def _tell_dealt(rows: list[Json], margin: str) -> str:
    if not (flagged := [row for row in rows if row["flagged"]]):
        return f"None of the {len(rows)} cards is shown to differ from its deck's mean by more than {margin}."
    top = max(flagged, key=lambda row: abs(row["effect"]))
    return (
        f"{len(flagged)} of the {len(rows)} cards {'differs from its' if len(flagged) == 1 else 'differ from their'} "
        f"deck's mean by more than {margin} of win rate. The furthest is {_name(top)}, at "
        f"{change(top, 'effect')} ({points_interval(top['low'], top['high'])})."
    )


def _tell_taken(rows: list[Json], margin: str) -> str:
    groups, told = grouped(sorted(rows, key=lambda row: -abs(row["effect"] or 0)), "verdict"), []
    measured = len(rows) - len(unmeasured := groups.get(NOT_MEASURED, []))
    if flagged := sum(row["flagged"] for row in rows):
        verb = "differs from its" if flagged == 1 else "differ from their"
        which = f"{flagged} of the {len(rows)} cards" if len(rows) > 1 else "This card"
        told.append(f"{which} {verb} peers by more than {margin} of win rate.")
    elif measured:
        which = (
            f"None of the {measured}{' measured' * bool(unmeasured)} cards is" if len(rows) > 1 else "This card is not"
        )
        told.append(f"{which} shown to differ from its peers by more than {margin}.")
    for verdict in (verdict for verdict in (STRONG, WEAK) if verdict in groups):
        named = [f"{_name(row)} ({change(row, 'effect')})" for row in groups[verdict]]
        told.append(f"{upper_first(verdict)}: {some(named)}.")
    if unclear := groups.get(UNCLEAR):
        furthest = f", of which {_name(unclear[0])} seems furthest off" * (len(unclear) > 1)
        told.append(f"These games cannot settle {counted(len(unclear), 'card')}{furthest}; more --games may.")
    if unmeasured:
        told.append(f"Not measured, for too few offers beside a peer: {some(list(map(_name, unmeasured)))}.")
    return " ".join(told)


def sentence(result: Result) -> str:
    rows = rows_of(result, "cards")
    parts = (_tell_taken, list(filter(_is_taken, rows))), (_tell_dealt, list(filterfalse(_is_taken, rows)))
    return " ".join(tell(own, f"{100 * _margin(result, own[0]):g} points") for tell, own in parts if own)


def _cells(row: Json) -> Json:
    def whole(rate: float | None) -> str:
        return "" if rate is None else f"{rate:.0%}"

    figures = change_cells(row, "effect") if row["effect"] is not None else {"effect": "n/a", "95% interval": ""}
    if _is_taken(row):
        return {"card": _name(row), **figures, "verdict": row["verdict"], "picked": whole(row["picked"])}
    flag = {"flagged": "flagged" if row["flagged"] else ""}
    return {"card": _name(row), **figures, **flag, "picked": whole(row["pick_rate"]), "played": whole(row["play_rate"])}


def tables(result: Result) -> Iterator[Table]:
    rows, kinds = rows_of(result, "cards"), rows_of(result, "kinds")
    taken = list(filter(_is_taken, rows))
    own = list(dict.fromkeys(row["kind"] for row in taken if row["kind"]))
    figures = {(row["deck"], row["id"], row["kind"]) for row in taken}
    rest = [row for row in kinds if (row["deck"], row["id"], row["kind"]) not in figures]
    others = {
        kind: {(r["deck"], r["id"]): r for r in of}
        for kind, of in sorted(grouped(rest, "kind").items(), key=lambda pair: str(pair[0]))
    }

    def by_others(card: Json) -> Json:
        found = {f"to {kind} it": rows.get((card["deck"], card["id"])) for kind, rows in others.items()}
        return {name: change(row, "effect") if row else "" for name, row in found.items()}

    move = f' by the move "{own[0]}"' if len(own) == 1 and own != ["take"] else ""
    shown = [_cells(row) | ({"move": row["kind"] or ""} if len(own) > 1 else {}) | by_others(row) for row in taken]
    yield f"The effect of taking it{move}, and not one of its peers, in points of win rate", shown
    yield "The effect of being dealt it, in points of win rate", list(map(_cells, filterfalse(_is_taken, rows)))


def chart(result: Result) -> draw.Figure | None:
    if not (decks := grouped([row for row in rows_of(result, "cards") if row["effect"] is not None], "deck")):
        return None
    with draw.canvas(
        0.9 + (2.6 if any(_is_taken(rows[0]) for rows in decks.values()) else 1.45) * len(decks)
    ) as figure:
        grid = figure.subplots(len(decks), squeeze=False)[:, 0]
        for axes, (deck, rows) in zip(grid, sorted(decks.items(), key=lambda entry: -len(entry[1])), strict=True):
            axes.axhspan(-_margin(result, rows[0]), _margin(result, rows[0]), color=draw.BAND, linewidth=0)
            axes.axhline(0, color=draw.INK, linewidth=0.6)
            for place, row in enumerate(rows):
                look = int(row["flagged"])
                axes.vlines(place, row["low"], row["high"], color=draw.COLOURS[look], linewidth=1)
                axes.plot(place, row["effect"], draw.MARKERS[look], color=draw.COLOURS[look], markersize=3.5)
            places = range(0, len(rows), -(-len(rows) // 40))
            labels = [name if len(name := str(rows[place]["id"])) <= 14 else f"{name[:13]}…" for place in places]
            axes.set_xticks(places, labels, rotation=90 if len(rows) > 8 else 0, fontsize=7 if len(rows) > 20 else 9)
            axes.set(title=draw.wrap(upper_first(str(deck)), 40), xlim=(-1, len(rows)))
            axes.yaxis.set_major_formatter(draw.points_tick)
            axes.locator_params(axis="y", nbins=4)
        figure.supylabel("Effect on the win rate, in points", fontsize=10)
        figure.supxlabel("Best to worst, with 95% intervals. Squares stand out.", fontsize=10)
    return figure


def sections(result: Result) -> Iterator[Section]:
    rows = rows_of(result, "cards")
    is_taken = any(map(_is_taken, rows))
    title = "No card is shown to be too strong or too weak"
    if is_taken and all(row["effect"] is None for row in rows):
        title = "These games are too few to measure the cards"
    if flagged := sum(row["flagged"] for row in rows):
        title = f"{flagged} of {len(rows)} cards {'stands' if flagged == 1 else 'stand'} out from the rest"
    what, against = ("taking", "its peers") if is_taken else ("being dealt", "its deck's mean")
    how = (
        f"A dot is what {what} that card does to a player's chance, against {against}. "
        "Only the orange squares are surely outside the shaded band."
    )
    basis = ["--basis", result.metadata.given["basis"]] if "basis" in result.metadata.given else []
    margin = ["--margin", str(result.margin)] * (len({_margin(result, row) for row in rows}) == 1)
    again = command("cards", result.metadata, *margin, *basis)
    section = Section.of(result, title, [sentence(result)], (chart(result), how), tables(result), again)
    if is_taken:
        yield section
        return
    [(caption, shown)], section.tables = section.tables, []
    pictures = drawing_of(result.metadata).components(result.metadata)
    sortable = [
        {"card": (pictures.get(_name(row), "") + Markup("<br>") + _name(row) + " ⚑" * row["flagged"], _name(row))}
        | {heading: (cells[heading], row[key]) for heading, key in _SORTED_BY.items()}
        for row, cells in zip(rows, shown, strict=True)
    ]
    caption += ". “Picked” is how often players take it, and “played” how often one who holds it lays it front up"
    section.sortable = caption, sortable
    yield section
