"""Whole reports of the three games."""

import functools
import re
import shlex
import shutil

import pytest

import steelyard
from pages import percentages, read_page
from steelyard.analysis.results.result import unpack
from steelyard.analysis.running.runner import Runner
from steelyard.reports.sections import teller_of
from steelyard.reports.text.tables import as_cell
from steelyard.simulator.games import NAMES

ASKED = {
    "coraxis": {"games": 200, "seed": 3, "rules": {"nest_size": 5}, "strategy": {"ravens": "novice"}},
    "corvus": {"games": 60, "rules": {"preset": "brandubh", "max_plies": 60}},
    "codex": {"games": 60, "rules": {"players": 2, "target_points": 8}},
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    @functools.cache
    def page_of(game):
        return steelyard.report(game, effort="quick", workers=1, out=tmp_path_factory.mktemp(game), **ASKED[game])

    return page_of


@pytest.mark.parametrize("game", NAMES)
def test_a_page_fits_a_phone_and_shows_every_chart(report, visit, game):
    page = visit(report(game))
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    shown = page.evaluate("[...document.images].map(image => image.naturalWidth > 0 && image.alt.length > 20)")
    assert len(shown) >= 8 and all(shown)
    for kind in ("svg", "png"):
        assert len(list(report(game).parent.glob(f"charts/*.{kind}"))) == len(shown)
    assert report(game).stat().st_size < 5_000_000


def test_cards_sort_by_number_both_ways_with_blanks_last(report, visit):
    page = visit(report("codex"))
    page.locator("#cards summary").click()
    table = page.locator("#cards table")
    assert table.locator("tbody svg").count() == 102
    for descending in (False, True):
        table.get_by_role("button", name="played").click()
        cells = table.locator("td:last-child").all_text_contents()
        rates = [int(cell[:-1]) for cell in cells if cell]
        assert len(set(rates)) > 5 and rates == sorted(rates, reverse=descending)
        assert set(cells[len(rates) :]) == {""}


@pytest.mark.parametrize("game", NAMES)
def test_the_headline_is_what_simulate_gives(report, game):
    run = steelyard.simulate(game, workers=1, **ASKED[game]).to_dict()
    seats, verdict = run["seats"], read_page(report(game))["verdict"]
    rows = [row for row in verdict.tables[0] if int(row.get("players", len(seats))) == len(seats)]
    told = percentages(verdict.text)[: len(seats)]
    assert told == [row["share"] for row in rows]
    assert told == [f"{seat['wins'] / (run['games'] - run['draws']):.0%}" for seat in seats]


@pytest.mark.parametrize("game", NAMES)
def test_every_rate_in_a_sentence_is_in_its_sections_tables(report, game):
    sections = read_page(report(game))
    for name in sections.keys() - {"verdict", "places", "viewer", "method", "tournament"}:
        cells = " ".join(cell for table in sections[name].tables for row in table for cell in row.values())
        # A sentence rounds further than a table. What would be even is no figure, and "under 1%" is 0.5% or less.
        told = re.sub(
            r"[0-9]+% would be even|(in )?under 1%|over 99%",
            "",
            f"{sections[name].title} {sections[name].text}",
            flags=re.I,
        )
        known = [float(cell[:-1]) for cell in percentages(cells)]
        assert [one for one in percentages(told) if all(abs(float(one[:-1]) - cell) > 0.5 for cell in known)] == [], (
            name
        )


@pytest.mark.parametrize(
    ("game", "name"),
    [
        *(("coraxis", name) for name in ("tune", "compare", "tournament", "luck", "leads", "restrictions", "usage")),
        ("codex", "cards"),
    ],
)
def test_a_sections_command_gives_its_figures(report, command, game, name):
    section = read_page(report(game))[name]
    if section.command.startswith("import"):
        result = eval(section.command.splitlines()[1])
    else:
        assert command(section.command.removeprefix("steelyard"), "--out", "again", "--workers", 1).code == 0
        result = steelyard.load("again")
    [again] = teller_of(result).sections(result)
    # A report says which number of players it means, and has named the change before it tells of the second test.
    title, text = (re.sub("^With . players, | with . players(?=:)", "", told) for told in (section.title, section.text))
    assert again.title.lower().endswith(title.lower().removeprefix("that change")) or name == "tournament"  # An aside.
    assert " ".join(again.text) == text
    for (_, rows), shown in zip(again.tables, section.tables, strict=True):
        assert [{key: re.sub("<[^>]*>", "", as_cell(cell)) for key, cell in row.items()} for row in rows] == shown


def test_the_commands_of_the_verdict_and_of_the_memory_grid_give_their_shares(report, command):
    sections = read_page(report("coraxis"))
    ranges = eval(sections["verdict"].command.splitlines()[-1]).shares.query("source == 'sampling'")
    assert [f"{share:.0%}" for share in ranges["share"]] == [row["share"] for row in sections["verdict"].tables[0][-5:]]
    sweep = command(shlex.join(shlex.split(sections["levels"].command)[1:]), "--json", "--workers", 1).json()
    assert [f"{row['share']:.0%}" for row in sweep["seats"]] == [row["share"] for row in sections["levels"].tables[0]]


def test_a_kept_report_is_drawn_again_without_playing(report, tmp_path, monkeypatch):
    kept = shutil.copytree(report("corvus").parent, tmp_path / "kept", ignore=shutil.ignore_patterns("runs", "*.html"))
    monkeypatch.setattr(Runner, "__init__", lambda *_: pytest.fail("It began to play."))
    assert steelyard.report(kept).read_bytes() == report("corvus").read_bytes()


def test_every_kind_of_result_plots_and_shows_in_a_notebook(report):
    whole = [steelyard.load(report(game).parent) for game in ("codex", "coraxis")]
    parts = [unpack(part) for own in whole for part in own.parts.values() if part["kind"] != "run"]
    kinds = {result.kind: result for result in [*parts, *whole, steelyard.check("coraxis", games=50)]}
    assert len(kinds) == 12
    for kind, result in (kinds | {"run": steelyard.simulate("coraxis", games=50)}).items():
        figure = steelyard.plot(result)
        assert all(axes.has_data() for axes in figure.axes), kind
        assert "<table" in result._repr_html_() or kind == "report"
    assert figure._repr_png_().startswith(b"\x89PNG")
