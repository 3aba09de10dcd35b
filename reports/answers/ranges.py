"""How far can a headline be trusted?"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from steelyard.analysis.ranges import SAMPLING
from steelyard.analysis.result import Result
from steelyard.reports import shares
from steelyard.reports.commands import call
from steelyard.reports.rows import rows_of
from steelyard.reports.section import Section

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def chart(result: Result) -> "Figure":
    return shares.by_case(rows_of(result, "shares"))


def sections(result: Result) -> Iterator[Section]:
    about, rows = result._about, rows_of(result, "shares")
    own = [row for row in rows if row["source"] == SAMPLING]
    title, text = shares.title(own, about["sides"]), [shares.tell(own, about)]
    tables = [shares.table(rows, "label")]
    yield Section.of(result, title, text, (chart(result), shares.HOW_TO_READ), tables, call("ranges", about))
