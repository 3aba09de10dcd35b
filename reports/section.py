"""`Section`: one part of a page, with its title, text, charts and tables."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd
from markupsafe import Markup

from steelyard.analysis.results.result import Result
from steelyard.reports.charts import draw
from steelyard.reports.rows import Table
from steelyard.simulator.game import Json

Chart = tuple[draw.Figure | None, str]
"""A figure, if there is one, and a sentence on how to read it."""


@dataclass
class Section:
    name: str
    title: str
    """The heading. It states the answer, not the question."""
    text: Sequence[str] = ()
    charts: Sequence[Chart] = ()
    tables: Sequence[Table] = ()
    data: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    """The unrounded tables, for CSV files."""
    command: str = ""
    notes: Sequence[str] = ()
    """Warnings about the runs behind it."""
    html: Markup | None = None
    sortable: tuple[str, list[Json]] | None = None
    """A table that is shown unfolded and can be sorted: a caption, and rows whose cells are a text and a sort key."""

    @classmethod
    def of(
        cls, result: Result, title: str, text: Sequence[str], chart: Chart, tables: Iterable[Table], command: str
    ) -> "Section":
        shown = [table for table in tables if table[1]]
        return cls(result.kind, title, text, [chart], shown, result.tables, command, result.warnings)
