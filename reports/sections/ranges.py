"""The words, table and chart for `ranges`: does the verdict depend on skill, or on how the rules are read?"""

from collections.abc import Iterator, Sequence

from steelyard.analysis.questions.ranges import READINGS, SAMPLING, SKILL, agree
from steelyard.analysis.results.result import Result
from steelyard.reports import shares
from steelyard.reports.charts import draw
from steelyard.reports.rows import grouped, rows_of
from steelyard.reports.section import Section
from steelyard.reports.text.commands import call
from steelyard.simulator.game import Json


def cases_of(rows: Sequence[Json], source: str) -> list[Json]:
    """Seat 0's row for each case from one `source`, such as each level of skill, leaving out random play."""
    return [row for row in rows if (row["source"], row["seat"]) == (source, 0) and row["label"] != "random"]


def holds(rows: Sequence[Json], source: str, subject: str) -> str:
    """A sentence on whether the verdict and its favoured seat change with `source`: skill, or readings of the rules."""
    headline, cases = grouped(rows, "source")[SAMPLING], cases_of(rows, source)
    others = grouped([row for row in rows if row["source"] == source and row["label"] != "random"], "label").values()
    by_seat = zip(*others, strict=True)
    gap = max((max(row["low"] for row in seat) - min(row["high"] for row in seat) for seat in by_seat), default=0)
    if headline[0]["target"] is None:
        return f"The difficulty {'depends' if gap > 0 else 'is not shown to depend'} on {subject}"
    if any(row["disagrees"] for row in cases):
        return f"The verdict depends on {subject}"
    if others and all(agree(headline, other) for other in others):
        return f"The verdict does not depend on {subject}"
    if gap > 0.05:
        return f"The shares depend on {subject}, but these games cannot tell whether the verdict does"
    return f"These games cannot tell whether the verdict depends on {subject}"


def chart(result: Result) -> draw.Figure:
    return shares.by_case(rows_of(result, "shares"))


def sections(result: Result) -> Iterator[Section]:
    metadata, rows = result.metadata, rows_of(result, "shares")
    headline = [row for row in rows if row["source"] == SAMPLING]
    title, text = shares.title(headline, metadata), [shares.tell(headline, metadata)]
    subjects = {SKILL: "skill", READINGS: "how the rules are read"}
    text += [f"{holds(rows, source, subject)}." for source, subject in subjects.items() if cases_of(rows, source)]
    tables = [shares.table(rows, "label")]
    yield Section.of(
        result, title, text, (chart(result), shares.how_to_read(metadata)), tables, call("ranges", metadata)
    )
