"""What each public function shows in a notebook."""

from collections.abc import Iterable
from functools import singledispatch
from pathlib import Path
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from steelyard.analysis.results.result import Result, records
from steelyard.analysis.results.run import Run
from steelyard.analysis.tools.catalogue import GameManual
from steelyard.analysis.tools.learn import Training
from steelyard.analysis.tools.playback import Playback
from steelyard.reports import factions
from steelyard.reports.html.pages import viewer_page
from steelyard.reports.html.templating import TEMPLATES
from steelyard.reports.rows import Table
from steelyard.reports.sections import teller_of
from steelyard.reports.terminal import run_table, tell_training
from steelyard.reports.text.words import tell_bots
from steelyard.simulator.errors import counted

if TYPE_CHECKING:
    _Path = Path
else:
    _Path = type(Path())  # Before Python 3.12, only the platform's own class can be subclassed.


class Page(_Path):
    """The path of a report, which a notebook shows as the page itself."""

    def _repr_html_(self) -> str | None:
        if self.suffix != ".html" or not self.is_file():  # Such as its `parent`.
            return None
        return _block("", [f"The report is at {self}"]) + _framed(self.read_text(encoding="utf-8"), "Balance report")


def _framed(page: str, title: str) -> str:
    # Without a base of its own, a link within the page would load the notebook into the frame.
    page = page.replace("<head>", '<head><base href="about:srcdoc">', 1)
    frame = '<iframe title="{}" sandbox="allow-scripts" style="{}" srcdoc="{}"></iframe>'
    return str(Markup(frame).format(title, "width: 100%; height: 720px; border: 1px solid #8884", page))


def _block(title: str, text: Iterable[str], tables: Iterable[Table] = (), warnings: Iterable[str] = ()) -> str:
    filled = [(caption, rows) for caption, rows in tables if rows]
    return TEMPLATES.get_template("inline.html").render(title=title, text=text, tables=filled, warnings=warnings)


@singledispatch
def as_html(found: Any) -> str:
    """The default is for what `verify` found. Its class is not named, since Hypothesis is slow to import."""
    title, _, more = repr(found).partition("\n")
    return _block(title, [more] if more else [])


@as_html.register
def _(result: Result) -> str:
    teller, metadata = teller_of(result), result.metadata
    bots = tell_bots(result.figures.get("bots", ()), metadata.teams.is_cooperative)
    if hasattr(teller, "sentence") and hasattr(teller, "tables"):
        text, tables = [teller.sentence(result)], list(teller.tables(result))
    else:
        sections = [section for section in teller.sections(result) if not section.html]
        text = [line for section in sections for line in (f"{section.title}.", *section.text)]
        tables = [table for section in sections for table in section.tables]
        tables = tables or [(name, records(table)) for name, table in result.tables.items()]
    return _block(f"{metadata.title}: {result.kind}, seed {metadata.seed}", [*text, *bots], tables, result.warnings)


@as_html.register
def _(run: Run) -> str:
    summary, metadata = run.to_dict(), run.metadata
    ends = ", ".join(f"{end} {count:,}" for end, count in summary["ends"].items())
    text = f"Endings: {ends}. Mean length: {summary['mean_length']:.1f} {metadata.unit}."
    tables = [("", run_table(run)), *([factions.table(summary["factions"])] if "factions" in summary else ())]
    title = f"{metadata.title}: {counted(run.games, 'game')}, seed {metadata.seed}"
    return _block(title, [text, *tell_bots(run.bots, metadata.teams.is_cooperative)], tables, run.warnings)


@as_html.register
def _(manual: GameManual) -> str:
    facts = manual.to_dict()
    sides = f"Sides: {', '.join(facts['sides'])}." + " The seats of a side win together." * facts["together"]
    tables = [(name.capitalize(), facts[name]) for name in ("rules", "endings", "strategies")]
    return _block(facts["title"], [sides, *facts["engine_notes"]], tables)


@as_html.register
def _(training: Training) -> str:
    habits = [{"Its habits": habit} for habit in training.habits]
    return _block("A trained player", tell_training(training), [("", habits)], training.warnings)


@as_html.register
def _(playback: Playback) -> str:
    return _framed(viewer_page(playback), f"Game {playback.index:,}")
