"""The words, table and chart for `cards`: what is each card worth?"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import filterfalse

from steelyard.analysis.methods.worth import BY_CHOICE, FINE, NOT_MEASURED, STRONG, UNCLEAR, WEAK
from steelyard.analysis.results.result import Result, card_name
from steelyard.reports import section
from steelyard.reports.card_faces import Faces
from steelyard.reports.charts import draw
from steelyard.reports.rows import Table, change, change_cells, change_dot, grouped, rows_of
from steelyard.reports.section import Section
from steelyard.reports.text.commands import command
from steelyard.reports.text.prose import enough, gained
from steelyard.reports.text.words import listed, points_interval, some, upper_first
from steelyard.simulator.errors import counted
from steelyard.simulator.game import Json

PLACE = 30
_MOST_DRAWN, _MOST_TILES, _MOST_NAMED = 20, 8, 3


def _name(row: Json) -> str:
    """A card that is dealt goes by its deck too, unless that is just "cards"."""
    return card_name(row) if _is_taken(row) or row["deck"] == "cards" else f"{row['deck']} {row['id']}"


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
    rows = sorted(
        (row for row in rows_of(result, "cards") if row["effect"] is not None), key=lambda row: -row["effect"]
    )
    cut = f" (the {_MOST_DRAWN // 2} strongest and weakest of {len(rows)})" * (len(rows) > _MOST_DRAWN)
    given = [
        change_dot(row | {"change": row["effect"]}, upper_first(_name(row)))._replace(band=(-margin, margin))
        for row in ([*rows[: _MOST_DRAWN // 2], *rows[-_MOST_DRAWN // 2 :]] if cut else rows)
        for margin in [_margin(result, row)]
    ]
    return draw.dots(given, draw.CHANGE + cut, scale="points", band="close enough") if given else None


def _verdict(result: Result, row: Json) -> str:
    """A card's verdict. The first release kept none."""
    if row["effect"] is None:
        return NOT_MEASURED
    if row["flagged"]:
        return STRONG if row["effect"] > 0 else WEAK
    return FINE if max(-row["low"], row["high"]) <= _margin(result, row) else UNCLEAR


def _table(result: Result, faces: Faces) -> Table:
    """Every card with its own columns. All effects have the same decimals, so that they sort as they are shown."""
    rows = rows_of(result, "cards")
    widths = sorted(row["high"] - row["low"] for row in rows if row["effect"] is not None)
    digits, has_kinds = (
        int(bool(widths) and widths[len(widths) // 2] < 0.04),
        len({row.get("kind") for row in rows} - {None}) > 1,
    )
    columns, shown = dict.fromkeys(name for row in rows for name in faces.columns(row)), []
    for row in rows:
        effect, low, high = (
            "" if row[key] is None else f"{100 * row[key]:+z.{digits}f}" for key in ("effect", "low", "high")
        )
        figures = {"effect": effect or "n/a", "likely range": f"{low} to {high}" if effect else ""}
        figures |= {"verdict": _verdict(result, row)} | ({"move": row["kind"] or ""} if has_kinds else {})
        for name, key in (("picked", "pick_rate"), ("played", "play_rate")):
            if any(other[key] is not None for other in rows):
                figures[name] = "" if row[key] is None else f"{row[key]:.0%}"
        own = {
            f"its {name}" if name in (*figures, "card") else name: faces.columns(row).get(name, "") for name in columns
        }
        shown.append({"card": faces.picture(row) + _name(row)} | own | figures)
    return "Every card", shown


def _key(result: Result, table: Table, faces: Faces) -> list[tuple[str, str]]:
    rows, meanings = rows_of(result, "cards"), []
    if any(map(_is_taken, rows)):
        meanings.append("a player who is made to take this card, and not another of its deck")
    if not all(map(_is_taken, rows)):
        meanings.append("a player who is dealt this card, compared with an average card of its deck")
    margins = listed(sorted({f"{100 * _margin(result, row):g}" for row in rows}), "or")
    key = {
        "effect": f"How many more games in 100 are won by {listed(meanings, 'or')}.",
        "likely range": "Where the true effect very likely lies.",
        "verdict": f"Too strong or too weak if the effect is surely beyond {margins}, and fine if it is surely within. "
        "Among many cards some look far off by luck, so one whose range is only just beyond that is unclear.",
        "move": "The kind of move by which the card stands out most.",
        "picked": "How often the programs take it when it is on offer.",
        "played": "How often one who holds it plays it face up.",
    }
    shown = [(upper_first(name), meaning) for name, meaning in key.items() if name in table[1][0]]
    return shown + [("The pictures", faces.key)] * bool(faces.key)


def _finding(result: Result, groups: dict[object, list[Json]]) -> tuple[str, str]:
    told, is_few = [], len(groups.get(STRONG, ())) + len(groups.get(WEAK, ())) <= _MOST_NAMED
    for verdict, own in ((verdict, groups[verdict]) for verdict in (STRONG, WEAK) if verdict in groups):
        named = listed(map(_name, own)) if is_few else len(own)
        told.append(f"{named} {'is' if len(own) == 1 else 'are'} {verdict}")
    if told:
        return f"Among the cards, {', and '.join(told)}", section.LOOK
    if groups.keys() == {FINE}:
        return "No card is too strong or too weak", section.FINE
    if groups.keys() == {NOT_MEASURED}:
        return "These games are too few to measure the cards", section.OPEN
    unsure = len(rows := rows_of(result, "cards")) - len(groups.get(FINE, ()))
    which = f"{unsure} of the {len(rows)} cards" if unsure < len(rows) else "the cards"
    if unsure <= _MOST_NAMED and FINE in groups:
        which = listed(_name(row) for verdict, own in groups.items() if verdict != FINE for row in own)
    return f"These games cannot tell whether {which} {'is' if unsure == 1 else 'are'} well balanced", section.OPEN


def _tell_one(row: Json) -> str:
    how = "takes" if _is_taken(row) else "is dealt"
    return f"A player who {how} {_name(row)} wins {gained(row, 'effect')} than with another card."


def sections(result: Result) -> Iterator[Section]:
    rows: list[Json] = [row | {"verdict": _verdict(result, row)} for row in rows_of(result, "cards")]
    groups, faces = grouped(sorted(rows, key=lambda row: -abs(row["effect"] or 0)), "verdict"), Faces(result.metadata)
    (title, mark), flagged = _finding(result, groups), [*groups.get(STRONG, ()), *groups.get(WEAK, ())]
    unsure = len(rows) - len(flagged) - len(groups.get(FINE, ()))
    told = {"well balanced": len(groups.get(FINE, ())), "not settled by these games": unsure}
    rest = listed(f"{count} {'is' if count == 1 else 'are'} {words}" for words, count in told.items() if count)
    text = [f"Of the {'other ' * bool(flagged)}{counted(len(rows) - len(flagged), 'card')}, {rest}."] * bool(rest)
    text = [_tell_one(row) for row in sorted(flagged, key=lambda row: -abs(row["effect"]))[:1]] + text
    if any(map(_is_taken, groups.get(WEAK, ()))):
        text.append(
            "A card that pays only in a set or a combination can look weak, if the programs do not build on it."
        )
    tiles = [
        faces.tile(row, upper_first(_name(row)), [f"{upper_first(row['verdict'])}. Wins {gained(row, 'effect')}."])
        for row in sorted(flagged, key=lambda row: -abs(row["effect"]))[:_MOST_TILES]
    ]
    how = (
        "A dot is what a card does to a player's chance of winning, next to other cards. Its line is the likely range."
    )
    basis = ["--basis", result.metadata.given["basis"]] if "basis" in result.metadata.given else []
    margin = ["--margin", str(result.margin)] * (len({_margin(result, row) for row in rows}) == 1)
    again, table = command("cards", result.metadata, *margin, *basis), _table(result, faces)
    found = Section.of(result, title, text, (chart(result), how), [table], again, mark=mark, html=faces.tiles(tiles))
    found.question, found.key = "Is any card too strong or too weak?", _key(result, table, faces)
    if flagged and faces.can_change:
        found.next_command = command("tune", replace(result.metadata, given={}), "--aim", "cards", *margin, *basis)
    games, measured = result.metadata.given["games"], groups.get(UNCLEAR, [])
    needed = [enough(games, row, _margin(result, row) / 2) for row in measured] or [20 * games]
    yield found.unsettled(games, sorted(needed)[len(needed) // 2]) if mark == section.OPEN else found
