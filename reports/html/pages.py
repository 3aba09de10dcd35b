"""Writing sections as one HTML page, with their charts, tables and a summary beside it."""

import base64
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from steelyard.analysis.results.result import write_csv
from steelyard.analysis.tools.playback import Playback
from steelyard.reports.charts import draw
from steelyard.reports.html.templating import TEMPLATES
from steelyard.reports.html.viewer import viewer
from steelyard.reports.rows import Table
from steelyard.reports.section import MARKS, OPEN, Section
from steelyard.reports.text.labels import Labels, heading
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Json
from steelyard.simulator.metadata import Metadata
from steelyard.simulator.options import as_typed
from steelyard.simulator.storage.files import write_text, writing

_SIGNATURE = '<meta name="generator" content="steelyard">'


def write_page(
    folder: Path, metadata: Metadata, sections: Sequence[Section], notes: Sequence[str], presets: Json
) -> Path:
    images: dict[str, list[tuple[str, str, str]]] = {}
    labels = Labels(metadata)

    def own(section: Section) -> list[str]:
        """Its warnings, but not those that the top of the page gives, which every run repeats."""
        return [labels.warning(note, presets) for note in section.notes if not any(top in note for top in notes)]

    sections = [replace(one, notes=own(one)) for one in sections]
    notes = [labels.warning(note, presets) for note in notes]
    for section in sections:
        drawn = [(chart, how) for chart, how in section.charts if chart]
        for number, (chart, how) in enumerate(drawn, 1):
            name = f"{section.name}-{number}" if number > 1 else section.name
            draw.lay_out(chart)
            for kind in ("png", "svg"):
                with writing(folder / "charts" / f"{name}.{kind}") as draft:
                    draft.write_bytes(image := draw.render(chart, kind))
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
    write_text(path, viewer_page(playback))


def viewer_page(playback: Playback) -> str:
    record, metadata = playback.to_dict(), playback.metadata
    example = record | {"label": record["name"], "index": playback.index, "frames": playback.frames}
    section = Section("viewer", f"Game {playback.index:,}", html=viewer(metadata, [example]))
    page = _html(metadata, "one game", [section], {}, playback.warnings, {})
    return page.replace(_SIGNATURE, f"{_SIGNATURE}<!-- game -->", 1)


def _html(
    metadata: Metadata, kind: str, sections: Sequence[Section], images: Json, notes: Sequence[str], presets: Json
) -> str:
    template, facts = (
        TEMPLATES.get_template("page.html"),
        {"metadata": metadata, "labels": Labels(metadata), "kind": kind},
    )
    lists = {"scorecard": _scorecard(sections), "marks": MARKS, "played": list(_played(metadata, presets))}
    return template.render(sections=sections, images=images, notes=notes, presets=presets, **facts, **lists).lstrip()


def _scorecard(sections: Sequence[Section]) -> list[Section]:
    """The sections that have a mark, those to look at first."""
    return sorted((section for section in sections if section.mark), key=lambda section: MARKS.index(section.mark))


def _played(metadata: Metadata, presets: Json) -> Iterator[Table]:
    """Tables of all that it takes to play these games again."""
    labels, given = Labels(metadata), metadata.given
    facts = {"steelyard": metadata.steelyard or version("steelyard"), "version of the rules": metadata.rules_version}
    facts |= {"seed": metadata.seed} | {name: given[name] for name in ("games", "effort") if name in given}
    yield "The run", [{"what": name, "value": str(value)} for name, value in facts.items()]
    values = {
        name: "a table of your own" if "\n" in str(one) else as_typed(one) for name, one in metadata.rules.items()
    }
    yield "The rules", [{"rule": labels.option(name), "name": name, "value": value} for name, value in values.items()]
    yield (
        "The players",
        [
            {"who": heading(labels.player(seat)), "in commands": seat, "strategy": name}
            | {"which is": presets.get(name, {}).get("spec", name).replace(",", ", ")}
            for seat, name in enumerate(metadata.strategies)
        ],
    )


def _summary(metadata: Metadata, sections: Sequence[Section], notes: Sequence[str], images: Json) -> str:
    def text(words: str) -> str:
        return re.sub(r"([\\`*_\[\]<>&$|#~])", r"\\\1", " ".join(words.split()))

    blocks = [f"# {text(metadata.title)}: balance report", *(f"> {text(note)}" for note in notes)]
    told, scorecard = set(notes), _scorecard(sections)
    for section in (one for one in sections if one.name not in ("viewer", "what_if") and not one.is_aside):
        is_open = section.mark == OPEN and section is not sections[0]
        title, *also = section.headings or [section.title]
        blocks += [f"## {text(title)}", *(f"**{text(finding)}**" for finding in also)]
        blocks += map(text, [*(() if is_open else section.text), *filter(None, [section.untold_settle])])
        blocks += [f"**{text(asked)}** {text(words)}" for asked, words in section.facts]
        blocks += [f"> {text(note)}" for note in section.notes if note not in told]
        told.update(section.notes)
        blocks += [f"![{text(how)}](charts/{name}.png)" for name, _, how in images.get(section.name, [])]
        if section is sections[0] and len(scorecard) > 1:
            lines = (f"- **{one.mark}.** {text(one.question)} {text(one.title)}." for one in scorecard)
            blocks += ["## Scorecard", "\n".join(lines)]
    return "\n\n".join(blocks) + "\n"
