"""Writing sections as one HTML page, with their charts, tables and a summary beside it."""

import base64
import re
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from steelyard.analysis.results.result import write_csv
from steelyard.analysis.tools.playback import Playback
from steelyard.reports.charts import draw
from steelyard.reports.html.viewer import TEMPLATES, viewer
from steelyard.reports.section import Section
from steelyard.reports.text.tables import as_cell
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Json
from steelyard.simulator.metadata import Metadata
from steelyard.simulator.options import setting
from steelyard.simulator.storage.files import write_text, writing

_SIGNATURE = '<meta name="generator" content="steelyard">'


def write_page(
    folder: Path, metadata: Metadata, sections: Sequence[Section], notes: Sequence[str], presets: Json
) -> Path:
    images: dict[str, list[tuple[str, str, str]]] = {}
    for section in sections:
        drawn = [(chart, how) for chart, how in section.charts if chart]
        for number, (chart, how) in enumerate(drawn, 1):
            name = f"{section.name}-{number}" if number > 1 else section.name
            for kind in ("png", "svg"):
                with writing(folder / "charts" / f"{name}.{kind}") as draft:
                    draft.write_bytes(image := draw.render(chart, kind))
                chart.set_layout_engine(None)  # Laying it out is most of the work, and once is enough.
            images.setdefault(section.name, []).append((name, base64.b64encode(image).decode(), how))
        for name, table in section.data.items():
            if len(table):
                stem = "-".join(dict.fromkeys(filter(None, (section.name, name))))
                write_csv(folder / "tables" / f"{stem}.csv", table)
    write_text(folder / "summary.md", _summary(metadata, sections, notes, images))
    write_text(folder / "index.html", _html(metadata, "balance report", sections, images, notes, presets))
    return (folder / "index.html").resolve()


def write_viewer(playback: Playback, path: Path) -> None:
    if path.exists() and (not path.is_file() or _SIGNATURE.encode() + b"<!-- game -->" not in path.read_bytes()[:400]):
        raise InputError(f"{path} already holds something else, and is left as it is. Choose another --html.")
    record, metadata = playback.to_dict(), playback.metadata
    example = record | {"label": record["name"], "index": playback.index, "frames": playback.frames}
    section = Section("viewer", f"Game {playback.index:,}", html=viewer(metadata, [example]))
    page = _html(metadata, "one game", [section], {}, playback.warnings, {})
    write_text(path, page.replace(_SIGNATURE, f"{_SIGNATURE}<!-- game -->", 1))


def _html(
    metadata: Metadata, kind: str, sections: Sequence[Section], images: Json, notes: Sequence[str], presets: Json
) -> str:
    shown = {name: "a table of your own" if "\n" in str(value) else value for name, value in metadata.rules.items()}
    rules = [setting(name, value) for name, value in shown.items()]
    facts = {"metadata": metadata, "kind": kind, "rules": rules, "version": metadata.steelyard or version("steelyard")}
    template = TEMPLATES.get_template("page.html")
    return template.render(sections=sections, images=images, notes=notes, presets=presets, cell=as_cell, **facts)


def _summary(metadata: Metadata, sections: Sequence[Section], notes: Sequence[str], images: Json) -> str:
    def text(words: str) -> str:
        return re.sub(r"([\\`*_\[\]<>&$|#~])", r"\\\1", " ".join(words.split()))

    blocks = [f"# {text(metadata.title)}: balance report", *(f"> {text(note)}" for note in notes)]
    told = set(notes)
    for section in (section for section in sections if not section.html):
        blocks += [f"## {text(section.title)}", *map(text, section.text)]
        blocks += [f"> {text(note)}" for note in section.notes if note not in told]
        told.update(section.notes)
        blocks += [f"![{text(how)}](charts/{name}.png)" for name, _, how in images.get(section.name, [])]
    return "\n\n".join(blocks) + "\n"
