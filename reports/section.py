"""`Section`: one part of a page, with its answer, its mark, its charts and its tables."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd
from markupsafe import Markup

from steelyard.analysis.results.result import Result
from steelyard.reports.charts import draw
from steelyard.reports.rows import Table
from steelyard.reports.text.commands import with_games
from steelyard.simulator.errors import counted

Chart = tuple[draw.Figure | None, str]
"""A figure, if there is one, and a sentence on how to read it."""
LOOK, OPEN, FINE = MARKS = "Look at this", "Cannot tell", "Fine"


@dataclass
class Section:
    name: str
    title: str
    """The heading. It states the answer, and is short enough for a line of the scorecard."""
    text: Sequence[str] = ()
    charts: Sequence[Chart] = ()
    tables: Sequence[Table] = ()
    data: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    """The unrounded tables, for CSV files."""
    command: str = ""
    notes: Sequence[str] = ()
    """Warnings about the runs behind it."""
    html: Markup | None = None
    question: str = ""
    mark: str = ""
    """One of `MARKS`. A section that has one gets a line in the scorecard."""
    settle: str = ""
    """What would settle a question that has no answer. A page then shows this line alone, and folds the rest away."""
    next_command: str = ""
    """The command that would settle it, or look for a fix."""
    method: Sequence[str] = ()
    """Paragraphs that are folded away with the tables."""
    key: Sequence[tuple[str, str]] = ()
    """What the tables' headings mean."""
    charts_shown: int = 1
    """The charts after so many are folded away."""
    facts: Sequence[tuple[str, str]] = ()
    """For the first screen: headings, each with a few sentences."""
    headings: Sequence[str] = ()
    """For a first screen with several findings: these, `title` among them, the weightiest first."""
    is_aside: bool = False
    """Whether it is only further figures, which a report folds away at its foot."""

    @classmethod
    def of(
        cls,
        result: Result,
        title: str,
        text: Sequence[str],
        chart: Chart,
        tables: Iterable[Table],
        command: str,
        **more: Any,
    ) -> "Section":
        shown = [table for table in tables if table[1]]
        return cls(result.kind, title, text, [chart], shown, result.tables, command, result.warnings, **more)

    @property
    def untold_settle(self) -> str:
        """`settle`, unless one of the facts says it."""
        return "" if any(self.settle in told for _, told in self.facts) else self.settle

    def unsettled(self, games: int, needed: int, command: str = "") -> "Section":
        """This section, as one that its `games` leave open, and that so many would probably settle."""
        settle = f"About {needed:,} games would probably settle it. This rests on {counted(games, 'game')}."
        return replace(self, mark=OPEN, settle=settle, next_command=with_games(command or self.command, needed))
