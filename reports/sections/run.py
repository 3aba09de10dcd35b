"""The sections for one run: who wins, how its games go, and the viewer."""

from collections.abc import Iterator

import numpy as np

from steelyard.analysis.results.result import Result
from steelyard.analysis.stats.intervals import rate_interval
from steelyard.reports import factions, shares, verdicts
from steelyard.reports.charts import draw
from steelyard.reports.games import drawing_of
from steelyard.reports.html.viewer import viewer
from steelyard.reports.rows import rate_cells, rate_dot, rows_of
from steelyard.reports.section import FINE, LOOK, OPEN, Section
from steelyard.reports.text.commands import command
from steelyard.reports.text.labels import Labels, heading
from steelyard.reports.text.prose import figure, whole
from steelyard.reports.text.words import lower_first, some
from steelyard.simulator.game import Json

PLACE = 90
_MANY_DRAWS, _MANY_CUT_OFF, _ENOUGH = 0.1, 0.02, 2000


def sections(result: Result) -> Iterator[Section]:
    metadata, rows, again = result.metadata, rows_of(result, "shares"), command("simulate", result.metadata)
    labels = Labels(metadata)
    title, text = verdicts.title(rows, labels), [verdicts.tell(rows, labels)]
    drawn = [(shares.by_seat(rows, labels), shares.how_to_read(metadata))]
    tables = [shares.table(rows, who=labels.who)]
    tables += [factions.table(found)] if (found := result.summary.get("factions")) else []
    yield verdicts.with_bars(Section("verdict", title, text, drawn, tables, {"": result.shares}, again), rows, labels)
    yield _games(result, labels, again)
    yield from drawing_of(metadata).sections(result)
    if result.examples:
        text = ["Step through a game with the buttons or the arrow keys."]
        yield Section("viewer", "Watch a game", text, html=viewer(metadata, result.examples))


def _undecided(result: Result) -> tuple[str, str]:
    """The mark for how games end, and words on any kind of game without a winner that is surely common."""
    games, marks, told = result.metadata.given["games"], set(), ""
    for key, most, words in (("draws", _MANY_DRAWS, "drawn"), ("unfinished", _MANY_CUT_OFF, "cut off unfinished")):
        low, high = rate_interval(count := result.summary[key], games)
        marks.add(LOOK if low > most else FINE if high <= 2 * most else OPEN)
        told += f", and {whole(count / games)} are {words}" * (low > most)
    return next(mark for mark in (LOOK, OPEN, FINE) if mark in marks), told


def _tell_endings(ends: list[Json], labels: Labels) -> list[str]:
    """A sentence on the endings, unless the game names none of its own."""
    if {row["end"] for row in ends} <= {"won", "lost", "draw", "unfinished"}:
        return []
    told = [f"“{lower_first(labels.ending(row['end']))}”" for row in ends]
    if len(ends) == 1:
        return [f"Every game ended the same way: {told[0]}."]
    rates = [f"{name} in {figure(row, 'rate')}" for name, row in zip(told, ends, strict=True)]
    return [f"How games end: {some(rates, 3)}."]


def _games(result: Result, labels: Labels, again: str) -> Section:
    metadata, lengths, ends = result.metadata, result.lengths, [row for row in rows_of(result, "ends") if row["games"]]
    games, unit, (mark, undecided) = metadata.given["games"], labels.unit, _undecided(result)
    places = np.searchsorted(lengths["games"].cumsum(), np.array([0.05, 0.5, 0.95]) * games)
    short, middle, long = lengths["length"].to_numpy()[places]
    by_rate = sorted(ends, key=lambda row: -row["rate"])
    text = [
        *[f"Nine games in ten last {short:,} to {long:,} {unit}."] * bool(short < long),
        *_tell_endings(by_rate, labels),
    ]
    text += ["A move is one choice by one player."] * (metadata.unit in ("moves", "plies") and len(metadata.sides) > 1)
    chart = draw.histogram(lengths["length"], {"": lengths["games"]}, f"Length in {unit}")
    drawn = [(chart, "The taller the bar, the more games last that long.")]
    if len(ends) > 1:
        chart = draw.dots([rate_dot(row, labels.ending(row["end"])) for row in by_rate], draw.OF_GAMES)
        drawn.append((chart, "How the games end."))
    names = [heading(labels.player(seat)) for seat in range(len(metadata.sides))]
    if len(scores := result.scores.set_index("score").set_axis(names, axis=1)) > 1:
        chart = draw.histogram(scores.index, scores.to_dict("list"), drawing_of(metadata).SCORE)
        drawn.append((chart, "Each line shows where one player stands when the games end."))
    means = [{"figure": f"Length in {unit}", "average": f"{result.summary['mean_length']:.1f}"}]
    for seat, row in enumerate(result.summary["seats"]):
        means.append({"figure": f"Score of {labels.player(seat)}", "average": f"{row['mean_score']:.1f}"})
    endings = [{"ending": labels.ending(row["end"]), "games": row["games"]} | rate_cells(row) for row in ends]
    data = {name: result.tables[name] for name in ("lengths", "ends", "scores")}
    title = f"{'Every' if len(lengths) == 1 < games else 'A typical'} game lasts {labels.length(middle)}{undecided}"
    section = Section("games", title, text, drawn, [("Endings", endings), ("Averages", means)], data, again, mark=mark)
    section.question, section.charts_shown = "Do games come to a clear end?", int(len(lengths) > 1)
    if mark == OPEN:
        section = section.unsettled(games, max(_ENOUGH, 4 * games))
        section.title = f"{title}, but these games cannot tell how many end without a result"
    return section
