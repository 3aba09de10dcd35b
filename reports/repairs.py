"""The words, tables and chart for `tune --aim cards` and `--aim factions`: what to change, and what that does."""

from collections.abc import Iterator
from dataclasses import replace

from steelyard.analysis.fairness import FAIR, UNFAIR
from steelyard.analysis.methods.worth import NOT_MEASURED, UNCLEAR
from steelyard.analysis.results.result import Result, card_name
from steelyard.analysis.stats.intervals import Estimate
from steelyard.reports import factions
from steelyard.reports.advice import in_bands, is_nearer, worst
from steelyard.reports.card_faces import Faces
from steelyard.reports.charts import draw
from steelyard.reports.rows import Table, band_of, change, grouped, rate, rows_of
from steelyard.reports.section import FINE, LOOK, OPEN, Section
from steelyard.reports.text import shells
from steelyard.reports.text.commands import command, flags, varying
from steelyard.reports.text.labels import Labels
from steelyard.reports.text.words import interval, listed, points_interval, some, upper_first
from steelyard.simulator.errors import counted
from steelyard.simulator.game import Json
from steelyard.simulator.options import as_typed, setting

_MOST_DRAWN = 20
_CAUSES = {
    "fixed": "No cell of {} was free to change: see --vary, --lock and --max-changes.",
    "idle": "The cells that were varied made no clear difference to {}. Vary another column.",
    "bounded": "No value that was tried brings {} within the margin. Allow more values, or a second column.",
}


def is_repair(result: Result) -> bool:
    return bool(result.figures.get("aim", "seats") != "seats")


def _name(row: Json) -> str:
    return str(row["name"]) if "name" in row else card_name(row)


def _is_off(row: Json) -> bool:
    return bool(row.get("flagged") or row["verdict"] == UNFAIR)


def _pairs(result: Result) -> list[tuple[Json, Json]]:
    """Before and after: for every faction, or for each card that was changed or is flagged in either."""
    arms = grouped(rows_of(result, "effects"), "when")
    after = {(row.get("deck"), _name(row)): row for row in arms.get("after", ())}
    pairs = [(row, after[row.get("deck"), _name(row)]) for row in arms.get("before", ())]
    changed = {row["row"] for row in rows_of(result, "changes")}
    return [(a, b) for a, b in pairs if "name" in a or _is_off(a) or _is_off(b) or str(a["id"]) in changed]


def _figure(row: Json) -> str:
    if "name" in row:
        return f"{rate(row)} ({interval(row['low'], row['high'])})"
    return "n/a" if row["effect"] is None else f"{change(row, 'effect')} ({points_interval(row['low'], row['high'])})"


def _title(result: Result) -> str:
    changes, rows = rows_of(result, "changes"), result.figures[result.aim]
    whom, reached = ("card", "no card is flagged") if result.aim == "cards" else ("faction", "every faction is fair")
    made = f"With {counted(len(changes), 'change')}" if changes else "Without any change"
    if result.verdict == FAIR:
        return f"{made}, {reached}"
    if off := [_name(row) for row in rows if _is_off(row)]:
        verb = f"{'is' if len(off) == 1 else 'are'} {'still ' * bool(changes)}"
        return f"{made}, {some(off)} {verb}{'flagged' if whom == 'card' else 'outside the band'}"
    if rows_of(result, "candidates")[0].get("length_verdict") == UNFAIR:
        return f"{made}, the length is out of its range"
    if result.unmended:
        return f"{made}, {reached}, but {some(list(map(_name, result.unmended)))} may be beyond the margin"
    return f"{made}, these games cannot tell whether every {whom} is near enough"


def tell_length(result: Result, candidate: Json) -> str:
    if "mean_length" not in candidate:
        return ""
    where = {FAIR: "within", UNFAIR: "outside"}.get(candidate["length_verdict"], "not surely within")
    low, high = (result.metadata.asked or {})["length"]
    return f" The mean length is {candidate['mean_length']:.1f} {result.metadata.unit}, {where} {low:g} to {high:g}."


def tell_copies(result: Result) -> list[str]:
    """Where the mended tables are, and the flags that play them with the other changes."""
    if not (paths := result.figures.get("mended")):
        return []
    if not (changes := rows_of(result, "changes")):
        return [f"A copy of the table, with nothing mended, is at {path}" for path in dict.fromkeys(paths.values())]
    rules = paths | {row["name"]: row["after"] for row in changes if not row["table"]}
    again = shells.join(flags("--rule", (setting(*rule) for rule in rules.items())))
    return [*(f"The mended table is at {path}" for path in dict.fromkeys(paths.values())), f"To play it, add: {again}"]


def _details(result: Result) -> Iterator[str]:
    best, rows = rows_of(result, "candidates")[0], result.figures[result.aim]
    if best["rules"]:
        players = any(one.get("family") == "learned" for one in result.metadata.players)
        yield f"That is on fresh games{', after training players for the new rules' * players}."
    if best["closer_look"]:
        yield "The usual games could not tell, so these figures are from a closer look."
    if best["adds_draws"]:
        yield "It is no fix, since it mostly adds draws."
    for cause, cards in grouped(result.unmended, "cause").items():
        yield _CAUSES[str(cause)].format(some(list(map(_name, cards))))
    if (result.aim == "factions" and any(map(_is_off, rows))) or best.get("length_verdict") == UNFAIR:
        yield "Nothing that was tried comes nearer. Let other rules or values change, with --vary."
    if result.aim == "factions":
        yield f"{factions.tell(rows)} This says nothing of the seats, which `check` judges too."
        return
    verdicts, margin = grouped(rows, "verdict"), 100 * (result.metadata.asked or {})["margin"]
    if unclear := verdicts.get(UNCLEAR):
        yield f"For {counted(len(unclear), 'card')}, these games do not show whether it is within {margin:g} points."
    if unmeasured := verdicts.get(NOT_MEASURED):
        yield f"Not measured, and so not mended: {some(list(map(_name, unmeasured)))}."


def _paragraph(result: Result) -> str:
    return " ".join(_details(result)) + tell_length(result, rows_of(result, "candidates")[0])


def text(result: Result) -> list[str]:
    return [f"{_title(result)}. {_paragraph(result).strip()}".strip(), *tell_copies(result)]


def tables(result: Result) -> Iterator[Table]:
    changes = [
        {"change": row["name"], "from": as_typed(row["before"]), "to": as_typed(row["after"])}
        for row in rows_of(result, "changes")
    ]
    yield "The changes", changes
    what = "effect, in points of win rate" if result.aim == "cards" else "win rate"
    rows = [
        {result.aim[:-1]: _name(before), "before": _figure(before)}
        | ({"after": _figure(after)} if changes else {})
        | {"verdict": after["verdict"]}
        for before, after in _pairs(result)
    ]
    yield f"Each one's {what}, with its 95% interval", rows


def chart(result: Result) -> draw.Figure | None:
    def dot(row: Json) -> draw.Dot:
        if "name" in row:
            return draw.Dot(_name(row), row["rate"], row["low"], row["high"], "", row["when"], band=band_of(row))
        band = -row["margin"], row["margin"]
        return draw.Dot(_name(row), row["effect"], row["low"], row["high"], "", row["when"], band=band)

    arms = 2 if rows_of(result, "changes") else 1
    pairs = sorted(_pairs(result), key=lambda pair: -abs(pair[0].get("effect") or 0))[:_MOST_DRAWN]
    if not (dots := [dot(row) for pair in pairs for row in pair[:arms]]):
        return None
    if result.aim == "factions":
        return draw.dots(dots, "Win rate")
    return draw.dots(dots, draw.CHANGE, scale="points", band="close enough")


def _off_by(result: Result, rows: list[Json]) -> Estimate:
    if result.aim == "factions":
        return worst(rows, "rate", in_bands)
    return worst(rows, "effect", lambda row: (0, row["margin"]))


def helps(result: Result) -> bool:
    """Whether something was surely off, and the worst of what was changed is surely less so on fresh games."""
    off = [(before, after) for before, after in _pairs(result) if "name" in before or _is_changed(before, result)]
    measured = [pair for pair in off if all(row.get("effect", row.get("rate")) is not None for row in pair)]
    if not (rows_of(result, "changes") and any(_is_off(before) for before, _ in measured)):
        return False
    before, after = (_off_by(result, list(rows)) for rows in zip(*measured, strict=True))
    is_sure = is_nearer(after, before) or (result.aim == "factions" and result.verdict == FAIR)
    return is_sure and not rows_of(result, "candidates")[0]["adds_draws"]


def _is_changed(card: Json, result: Result) -> bool:
    return str(card.get("id")) in {row["row"] for row in rows_of(result, "changes")}


def _change(row: Json, labels: Labels) -> str:
    return labels.setting(row["name"], row["after"], row["before"])


def _outcome(result: Result) -> str:
    """How things stand after the changes, as a clause."""
    if off := [_name(row) for row in result.figures[result.aim] if _is_off(row)]:
        named = listed(off) if len(off) <= 3 else f"{len(off)} {result.aim}"
        return f"{named} still {'stands' if len(off) == 1 else 'stand'} out"
    if result.aim == "factions":
        return "every faction is fair" if result.verdict == FAIR else "no faction is shown to be unfair"
    if unsure := [
        _name(row) for row in result.figures["cards"] if _is_changed(row, result) and row["verdict"] != "fine"
    ]:
        return f"{some(unsure, 3)} may still be somewhat off"
    return "no card is shown to be too strong or too weak"


def _confirmed(result: Result) -> str:
    return f"New test games confirmed that this helps. After it, {_outcome(result)}."


def advice(result: Result) -> str:
    """The changes of a repair that `helps`, for a first screen."""
    told = [_change(row, Labels(result.metadata)) for row in rows_of(result, "changes")]
    return f"Try this: {some(told, 3)}. {_confirmed(result)}"


def _tiles(result: Result, faces: Faces) -> Iterator[Json]:
    cells = grouped(rows_of(result, "changes"), "row")
    for before, after in (pair for pair in _pairs(result) if _is_changed(pair[0], result)):
        changed = {row["column"]: f"{row['before']} → {row['after']}" for row in cells[str(before["id"])]}
        told = [f"{when}: {_figure(row)}." for when, row in (("Before", before), ("After", after))]
        yield faces.tile(before, upper_first(_name(before)), told, changed)


def section(result: Result) -> Section:
    asked, labels, changes = result.metadata.asked or {}, Labels(result.metadata), rows_of(result, "changes")
    more = ["--aim", result.aim, *varying(asked["vary"]), *flags("--lock", asked["lock"])]
    for name in ("max_changes", "margin", "basis"):
        more += [f"--{name.replace('_', '-')}", str(asked[name])] if asked.get(name) else []
    how = "Each has a dot for before and for after, with its likely range. The aim is to be inside the green band."
    found = Section.of(result, "", [], (chart(result), how), tables(result), command("tune", result.metadata, *more))
    found.question, best = f"Can the {result.aim} be evened out?", rows_of(result, "candidates")[0]
    told = [f"Try this: {some([_change(row, labels) for row in changes], 12)}."] * bool(changes)
    length = [tell_length(result, best).strip()] * ("mean_length" in best)
    if helps(result) or (changes and result.verdict == FAIR and asked.get("length")):
        faces, made = Faces(result.metadata), counted(len(changes), "change")
        text = [*told, _confirmed(result), *length]
        if tiles := list(_tiles(result, faces))[:_MOST_DRAWN]:
            text.append("Each card shows how many more or fewer games in 100 it wins, and the likely range.")
        if likely := [
            _name(old) for old, _ in _pairs(result) if old["verdict"] == UNCLEAR and _is_changed(old, result)
        ]:
            text.append(f"The search also changed {some(likely)}, as likely to be off, though not surely so.")
        title = f"{made} {'makes' if len(changes) == 1 else 'make'} the {result.aim} more even"
        title = title if helps(result) else f"With {made}, the game is of the right length"
        return replace(found, title=title, text=text, mark=LOOK, html=faces.tiles(tiles))
    if result.verdict == FAIR and not changes:
        return replace(found, title=f"Without any change, {_outcome(result)}", text=length, mark=FINE)
    settle = "More games, or letting other values change, may find one."
    return replace(
        found, title=f"No change is confirmed to even out the {result.aim}", text=length, mark=OPEN, settle=settle
    )
