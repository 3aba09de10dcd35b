"""The words, table and chart for `habits`: which moves do the players favour?"""

from collections.abc import Iterator

from steelyard.analysis.methods.habits import STAGES
from steelyard.analysis.results.result import Result
from steelyard.reports.charts import draw
from steelyard.reports.games.plain import readable_move
from steelyard.reports.rows import rate_cells, rate_dot, rows_of
from steelyard.reports.section import LOOK, Section
from steelyard.reports.text.commands import call
from steelyard.reports.text.prose import figure, whole
from steelyard.reports.text.words import listed, upper_first
from steelyard.simulator.game import Json
from steelyard.strategies.learning.family import NAME

PLACE = 45
_WHY = "Either it does not pay, or they have missed its use."
_HARDLY = 0.05
"""The part of its chances below which a move is almost never chosen."""


def _when(row: Json) -> str:
    return "" if row["stage"] is None else f" {STAGES[int(row['stage'])].lower()} the game"


def _move(row: Json) -> str:
    """A habit's move. One that ends in an ellipsis stands for all that begin so."""
    move = readable_move(row["move"].removesuffix(" …"))
    return f"any “{move}” move" if row["move"].endswith(" …") else f"“{move}”"


def chart(result: Result) -> draw.Figure | None:
    given = [
        rate_dot(row, upper_first(_move(row) + _when(row)), mark=row["usual"]) for row in rows_of(result, "habits")
    ]
    return draw.dots(given, "How often it is chosen, when it may be", mark="choosing at random") if given else None


def sections(result: Result) -> Iterator[Section]:
    rows, again = rows_of(result, "habits"), call("habits", result.metadata)
    text = [
        f"They {'favour' if row['rate'] > row['usual'] else 'avoid'} {_move(row)}{_when(row)}: they choose it "
        f"{figure(row, 'rate')} of the times that it is on offer, where random play would {whole(row['usual'])}."
        for row in ([row for row in rows if row["rate"] > row["usual"]] or rows)[:3]
    ]
    title = "What the programs tend to choose"
    if all(player.get("family") == NAME for player in result.metadata.players):
        title = "What the programs learned to do to win"
        text.append("They learned these habits by playing to win. People may find others.")
    if shunned := [row for row in rows if row["stage"] is None and row["high"] < _HARDLY < row["usual"] / 2]:
        title = f"The programs almost never choose {listed(map(_move, shunned), 'or')}"
        rates = (f"{_move(row)} {figure(row, 'rate')}" for row in shunned)
        text.insert(0, f"They choose {listed(rates)} of the times that it is on offer. {_WHY}")
    if not rows:
        title, text = "No marked habit is found", ["No move is shown to be chosen much more or less than at random."]
    table = [
        {"move": _move(row) + _when(row), "chances": row["chances"]}
        | rate_cells(row)
        | {"at random": whole(row["usual"])}
        for row in rows
    ]
    how = "A dot far from its tick is a strong habit. The line is the likely range."
    section = Section.of(result, title, text, (chart(result), how), [("Habits", table)], again)
    section.question, section.mark = "Which habits win?", LOOK if shunned else ""
    section.method = [f"They were looked for in half of {result.games:,} games, and measured in the other half."]
    yield section
