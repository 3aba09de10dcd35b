"""The words, table and chart for `ranges`: does the verdict depend on skill, or on how the rules are read?"""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from steelyard.analysis.questions.ranges import READINGS, SAMPLING, SKILL
from steelyard.analysis.results.result import Result
from steelyard.reports import shares, verdicts
from steelyard.reports.cases import cases_of, holds, tell_cases, tell_other_verdicts
from steelyard.reports.charts import draw
from steelyard.reports.rows import grouped, rows_of
from steelyard.reports.section import OPEN, Section
from steelyard.reports.text.commands import call, command, played_by
from steelyard.reports.text.labels import Labels
from steelyard.reports.text.prose import enough
from steelyard.simulator.errors import counted


def ground(result: Result, source: str) -> Section | None:
    """The section on one thing that a verdict rests on, if there is anything to compare."""
    rows, labels, metadata = rows_of(result, "shares"), Labels(result.metadata), result.metadata
    shown = [row for row in rows if row["source"] in ((SKILL,) if source == SKILL else (SAMPLING, READINGS))]
    if len(grouped(shown, "label")) < 1 + (source == READINGS):
        return None
    (title, mark), text = holds(rows, source), [tell_cases(rows, source, labels)]
    if source == SKILL:
        name, question = "skill", "Do weaker and stronger players get the same result?"
        question = "How hard is it for weaker and stronger players?" if shares.is_difficulty(rows) else question
        text.append(tell_other_verdicts(rows, labels))
        how = "In each row, all players are of that level. Random play says nothing about people."
    else:
        name, question = "assumptions", "Does it matter how the rulebook is read?"
        how = "Each row reads the rules in another way. The further its dots move, the more that choice matters."
        text.insert(0, "The rulebook leaves some points open, so we also played other readings of it.")
    table, drawn = shares.table(shown, "label", who=labels.who), [(shares.by_case(shown, labels), how)]
    section = Section(name, title, list(filter(None, text)), drawn, [table], {"": pd.DataFrame(shown)})
    section = replace(section, command=call("ranges", metadata), question=question, mark=mark)
    if mark != OPEN:
        return section
    if len(cases := cases_of(rows, source)) < 2:
        return replace(section, settle="Too few levels of skill can play this game. The warning says what they need.")
    row = max((row for case in cases for row in case), key=lambda row: row["high"] - row["low"])
    games, wanted = row["games"], (row["fair_high"] - row["target"]) / 1.5 if row["target"] else 0.03
    if source == READINGS:
        return section.unsettled(games, enough(games, row, wanted))
    again = command("simulate", played_by(result, row["label"]))
    section = section.unsettled(games, needed := enough(games, row, wanted), again)
    who = f"The {labels.strategy(row['label'])} program played only"
    return replace(section, settle=f"{who} {counted(games, 'game')}. About {needed:,} would probably settle it.")


def chart(result: Result) -> draw.Figure:
    return shares.by_case(rows_of(result, "shares"), Labels(result.metadata))


def sections(result: Result) -> Iterator[Section]:
    metadata, rows, labels = result.metadata, rows_of(result, "shares"), Labels(result.metadata)
    headline = grouped(rows, "source")[SAMPLING]
    title, text = verdicts.title(headline, labels), [verdicts.tell(headline, labels)]
    for source in (source for source in (SKILL, READINGS) if len(cases_of(rows, source)) > 1):
        text.append(f"{holds(rows, source)[0]}. {tell_cases(rows, source, labels)}")
    tables, drawn = [shares.table(rows, "label", who=labels.who)], (chart(result), shares.how_to_read(metadata))
    section = Section.of(result, title, text, drawn, tables, call("ranges", metadata))
    yield replace(verdicts.with_bars(section, headline, labels), charts_shown=1)
