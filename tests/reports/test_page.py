"""Whole pages in Chromium: their layout, their words, their tables and their what-if."""

import functools
import itertools
import re
import shlex
from pathlib import Path

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

import steelyard
from steelyard.reports.charts.draw import lay_out
from steelyard.reports.section import MARKS
from steelyard.reports.sections import teller_of
from steelyard.simulator.games import NAMES

EXAMPLES = Path(__file__).parents[2] / "examples"
LONG = "<b>" + "Donaudampfschifffahrts" * 3 + "</b>"
RANDOM = {"strategy": "random", "games": 240}
ASKED = {
    "coraxis": {"games": 400},
    "corvus": {"games": 60, "rules": {"preset": "brandubh", "max_plies": 60}},
    "codex": {"games": 200, "rules": {"target_points": 8}},
    "bazaar": {"strategy": "random", "games": 3000, "players": 3, "rules": {"hand": 4}},
    "levee": RANDOM | {"strategy": "warden", "players": 2, "effort": "standard"},
    "guilds": RANDOM,
    "awkward": {"games": 2000, "effort": "standard"},
}
MISPLACED = """() => {
  const faults = document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), lines = [];
  for (let node; (node = walker.nextNode()); ) {
    const parent = node.parentElement, range = new Range();
    if (!node.data.trim() || parent.closest("svg, select") || !parent.checkVisibility()) continue;
    range.selectNode(node);
    for (const box of range.getClientRects()) if (box.width > 1) lines.push([node.data.slice(0, 30), box]);
  }
  lines.sort((a, b) => a[1].top - b[1].top).forEach(([words, a], n) => {
    if (a.left < 0 || a.right > innerWidth) faults.push(`${words} is off the page`);
    for (let m = n + 1; lines[m]?.[1].top < a.bottom - 0.3 * a.height; m++)
      if (Math.min(a.right, lines[m][1].right) - Math.max(a.left, lines[m][1].left) > 1)
        faults.push(`${words} is on ${lines[m][0]}`);
  });
  for (const one of document.querySelectorAll("main *:not(svg *, select, option, .track *)"))
    if (one.clientWidth && one.scrollWidth > one.clientWidth + 1)
      faults.push(`${one.outerHTML.slice(0, 60)} overflows`);
  return faults;
}"""
PROSE = """() => {
  const page = document.querySelector("main").cloneNode(true);
  page.querySelectorAll("pre, code, tbody, thead, script, style").forEach((one) => one.remove());
  page.querySelectorAll("*").forEach((one) => one.append(" "));
  return page.textContent + [...page.querySelectorAll("img")].map((one) => one.alt).join(" ");
}"""
UNFOLD = "document.querySelectorAll('details').forEach(details => details.open = true)"
JARGON = r"[Ss]eat ?\d|[^\W_]_[^\W_]|[Rr]ung|can secure|margin of error|\w=\w|--\w"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    @functools.cache
    def page_of(name):
        game, folder = name if name in NAMES else EXAMPLES / f"{name}.py", tmp_path_factory.mktemp(name)
        if name == "awkward":
            text = (Path(__file__).parent / "games" / "dial.py").read_text().replace("the second player's bonus", LONG)
            text = text.replace('title = "Dial"', f"title = {LONG!r}\n    sides = ({LONG!r}, 'b')")
            (game := folder / "it's a game.py").write_text(
                re.sub("(max_edge|max_bonus): int = 0", r"\1: int = 20", text)
            )
        return steelyard.report(str(game), workers=1, out=folder / "report", **{"effort": "quick"} | ASKED[name])

    return page_of


def charts_of(path):
    result = steelyard.load(path.parent)
    return [(one.name, chart) for one in teller_of(result).sections(result) for chart, _ in one.charts if chart]


@pytest.mark.parametrize("game", ASKED)
def test_nothing_is_clipped_or_overlaps_on_a_phone_a_desktop_or_paper(report, visit, game):
    page = visit(report(game))
    for is_unfolded, (width, media) in itertools.product(
        (False, True), [(390, "screen"), (1280, "screen"), (688, "print")]
    ):
        page.set_viewport_size({"width": width, "height": 844})
        page.emulate_media(media=media)
        page.evaluate(UNFOLD if is_unfolded else "0")
        assert page.evaluate(MISPLACED) == [], (width, is_unfolded)
    assert report(game).stat().st_size < 5_000_000
    assert page.locator("b", has_text="Donau").count() == 0


@pytest.mark.parametrize("game", ASKED)
def test_no_axis_runs_past_100_percent_and_no_label_covers_anything(report, game):
    for name, figure in charts_of(report(game)):
        lay_out(figure)
        (canvas := FigureCanvasAgg(figure)).draw()
        for axes in figure.axes:
            for axis, (low, high) in ((axes.xaxis, axes.get_xlim()), (axes.yaxis, axes.get_ylim())):
                if any(re.fullmatch("[0-9.]+%", label.get_text()) for label in axis.get_ticklabels()):
                    assert 0 <= low < high <= 1, name
            if axes.patches:  # Bands. A grid has none, and writes in its cells.
                assert not any(text.get_window_extent().overlaps(axes.bbox) for text in axes.texts), name
        with pytest.MonkeyPatch.context() as patch:
            boxes, draw = [], Text.draw

            def note(text, renderer, boxes=boxes, draw=draw):
                if text.get_visible() and text.get_text().strip():
                    boxes.append((text.get_text(), text.get_window_extent(renderer).padded(-1.5)))
                return draw(text, renderer)

            patch.setattr(Text, "draw", note)
            canvas.draw()
        assert [words for words, box in boxes if not all(figure.bbox.contains(*at) for at in box.corners())] == [], name
        assert [(a, b) for (a, one), (b, two) in itertools.combinations(boxes, 2) if one.overlaps(two)] == [], name


@pytest.mark.parametrize("game", NAMES)
def test_the_prose_and_the_charts_are_in_the_games_own_words(report, visit, game):
    assert re.findall(f".{{0,20}}(?:{JARGON}).{{0,20}}", visit(report(game)).evaluate(PROSE)) == []
    for name, figure in charts_of(report(game)):
        assert not re.search(JARGON, " ".join(text.get_text() for text in figure.findobj(Text))), name
    summary = re.sub(r"\]\(charts/.*", "", report(game).with_name("summary.md").read_text("utf-8")).replace("\\", "")
    assert not re.search(JARGON, summary)


@pytest.mark.parametrize("game", ASKED)
def test_the_first_screen_stands_alone_and_the_scorecard_leads_to_each_answer(report, visit, game):
    page = visit(report(game))
    first = page.locator("#verdict")
    assert first.locator(".facts dt").all_inner_texts() == ["How sure is that?", "What should I change?", "Who played?"]
    box = first.locator(".facts").bounding_box()
    assert box["y"] + box["height"] < 844 or game == "awkward"
    assert page.locator("#scorecard").bounding_box()["y"] < page.locator("#what_if").bounding_box()["y"]
    lines = page.locator("#scorecard li a").all()
    assert len(lines) >= 4
    for line in lines:
        section, mark = page.locator(line.get_attribute("href")), line.locator(".mark").inner_text()[2:]
        assert (
            mark in MARKS
            and line.locator(".answered").inner_text() in section.locator("h1, h2, .also").all_inner_texts()
        )
        if mark == "Cannot tell" and line.get_attribute("href") != "#verdict":  # One line, and all else folded.
            assert section.locator("p:visible:not(.question), figure:visible").count() == 1
    assert page.locator("table:visible").count() == 0


def key_of(text):
    found = re.match(r"(under |over )?([+-]?\d[\d,]*(?:\.\d+)?)(?![^\W_])", text)
    return found and float(found[2].replace(",", "")) + {"under ": -0.5, "over ": 0.5, None: 0}[found[1]]


@pytest.mark.parametrize("game", ["codex", "bazaar", "coraxis"])
def test_every_table_sorts_as_displayed(report, visit, game):
    sorted_columns = visit(report(game)).evaluate("""() => [...document.querySelectorAll("th button")]
      .flatMap((button) => [1, -1].map((sign) => {
        button.click();
        const column = button.parentElement.cellIndex;
        const rows = [...button.closest("table").tBodies[0].rows].map((row) => row.cells[column].cloneNode(true));
        rows.forEach((cell) => cell.querySelector("svg")?.remove());
        return [button.textContent, sign, rows.map((cell) => cell.textContent.trim())];
      }))""")
    numeric = 0
    for heading, sign, cells in sorted_columns:
        filled = [cell for cell in cells if cell not in ("", "n/a", "unknown")]
        assert cells[: len(filled)] == filled, heading
        if None not in (keys := list(map(key_of, filled))):
            numeric += len(set(keys)) > 2
            assert keys == sorted(keys, reverse=sign < 0), heading
        elif all(re.fullmatch("[A-Za-z ]+", cell) for cell in filled):
            assert [cell.lower() for cell in filled] == sorted(map(str.lower, filled), reverse=sign < 0), heading
    assert numeric > 20


def choices_of(page):
    menus = [page.locator(f".what-if select[name={name}]") for name in ("players", "skill", "rules")]
    for values in itertools.product(
        *(menu.evaluate("menu => [...menu.options].map(one => one.value)") for menu in menus)
    ):
        yield page.locator(".what-if").evaluate(
            """(form, values) => {
              ["players", "skill", "rules"].forEach((name, n) => (form.elements[name].value = values[n]));
              form.dispatchEvent(new Event("change"));
              const [shown, ...others] = form.querySelectorAll(".answer > div:not([hidden])");
              const texts = (selector) => [...shown.querySelectorAll(selector)].map((one) => one.textContent);
              return [texts("pre")[0], texts(".verdict")[0], texts(".figure"), others.length, +values[0]];
            }""",
            values,
        )


@pytest.mark.parametrize("game", ["coraxis", "corvus", "levee", "guilds", "awkward"])
def test_every_what_if_is_what_its_command_prints(report, visit, command, game):
    shown = list(choices_of(visit(report(game))))
    assert {others for *_, others, _ in shown} == {0}
    played = {line: (title, figures) for line, title, figures, *_ in shown if figures}
    assert len(played) >= 4
    for line, (title, figures) in played.items():
        done = command(line.removeprefix("steelyard"), "--workers", 1)
        printed = re.findall(r"([0-9.]+%) +([0-9.]+% to [0-9.]+%)", done.out)[: len(figures)]
        assert [f"{share} ({span})" for share, span in printed] == figures, line
        if " check " in line and game != "guilds":  # Its exit code is on the factions too.
            assert done.code == (
                0 if title == "The game is fair" else 1 if re.search("favours|hard on", title) else 3
            ), line
    unplayed = [(line, players) for line, title, figures, _, players in shown if title == "This was not played."]
    for line, players in unplayed[:: len(unplayed) // 4]:
        done = command(line.removeprefix("steelyard"), "--games", 2, "--workers", 1, "--json")
        if done.code != 2:  # A rule's value may not suit every number of players.
            rules = dict(word.split("=", 1) for word in shlex.split(line) if re.fullmatch(r"\w+=[^,]+", word))
            summary = done.json()
            assert len(summary["seats"]) == players
            assert {name: str(summary["rules"][name]).lower() for name in rules} == rules
        assert line not in played


def test_the_page_reads_without_scripts_and_by_keyboard(report, browser, visit):
    bare = browser.new_context(java_script_enabled=False).new_page()
    bare.goto(report("coraxis").as_uri())
    assert bare.locator("h1").is_visible() and not bare.locator("select:visible, button:visible").count()
    bare.locator("#what_if > details summary").click()
    assert bare.locator("#what_if tbody tr:visible").count() > 50
    bare.close()

    page = visit(report("coraxis"))
    page.locator("select[name=players]").focus()
    page.keyboard.press("ArrowUp")
    assert page.locator(".case:visible .who").all_inner_texts() == ["Farmer", "Ravens"]
    page.locator("#what_if > details summary").press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.locator("#what_if th").first.get_attribute("aria-sort") == "ascending"
