"""Pages drawn from a kept run or question."""

import csv
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

import steelyard
from pages import percentages, read_page
from steelyard.reports.cases import holds
from steelyard.reports.rows import hedged
from steelyard.reports.sections import teller_of
from steelyard.reports.text.words import percent

NAME = "=<script>alert(1)</script> $x^2$ 鴉 Ворон"


def test_a_rate_has_no_more_digits_than_its_interval_supports():
    assert percent(0.25134, 0.22, 0.28) == "25%"
    assert percent(0.25134, 0.248, 0.254) == "25.1%"
    assert percent(0.25134, 0.2511, 0.2516) == "25.13%"
    assert percent(1, 0.9995, 1) == "100%"


def test_a_rate_in_a_heading_carries_its_interval_if_that_is_wide():
    assert hedged({"rate": 0.0, "low": 0.0, "high": 0.41}) == "0% (0% to 41%)"
    assert hedged({"rate": 0.35, "low": 0.33, "high": 0.37}) == "35%"


@pytest.mark.parametrize(
    ("game", "games", "verdict", "title"),
    [
        ("codex", 2000, "fair", "The game is fair"),
        ("coraxis", 200, "unfair", "The game favours the ravens"),
        ("codex", 30, "inconclusive", "These games cannot tell whether it is fair"),
    ],
)
@pytest.mark.slow
def test_the_sentences_figures_are_the_tables_and_the_runs(tmp_path, game, games, verdict, title):
    asked = {"players": 2, "games": games, "strategy": "novice", "workers": 1}
    steelyard.simulate(game, out=tmp_path, **asked)
    section, seats = read_page(steelyard.report(tmp_path))["verdict"], steelyard.simulate(game, **asked).seats
    [rows] = section.tables
    assert section.title == title
    assert [row["verdict"] for row in rows] == [verdict] * 2
    assert percentages(section.text) == [*(row["share"] for row in rows), "45%", "55%"]
    for row, seat in zip(rows, seats.itertuples(), strict=True):
        assert [row["share"], *percentages(row["95% interval"])] == [
            f"{rate:.0%}" for rate in (seat.rate, seat.low, seat.high)
        ]
    furthest = rows[seats["rate"].idxmax()]
    assert (
        f"of the {furthest['who'].lower()} is very likely {furthest['95% interval']}"
        in section.facts["How sure is that?"]
    )


def test_games_that_nobody_won_give_no_shares(tmp_path):
    steelyard.simulate("corvus", rules={"preset": "brandubh", "max_plies": 2}, games=20, out=tmp_path)
    sections = read_page(steelyard.report(tmp_path))
    assert sections["verdict"].text == "With 2 casual players, no game is won before it is cut off."
    assert "places" not in sections


@pytest.mark.parametrize("question", ["simulate", "check", "sweep --vary king_armed=true,false"])
def test_games_that_are_all_drawn_are_inconclusive(command, question):
    Path("shuffle.py").write_text("def first(view, moves, rng):\n    return moves[0]\n")
    rules = "--rule preset=brandubh --rule repetition=draw"
    command(f"{question} corvus {rules} --strategy shuffle.py:first --games 5 --workers 1 --out kept")
    [section, *_] = read_page(steelyard.report("kept")).values()
    assert {row["share"] for row in section.tables[0]} == {"n/a"}
    assert "every game" in section.text or "2 are inconclusive" in section.text


@pytest.mark.slow
def test_one_game_is_enough_for_a_page_and_for_a_viewer(command, visit):
    command("simulate codex --games 1 --out run")
    assert "cannot tell" in read_page(command("report run --json").json()["path"])["verdict"].title
    moves = command("show run 0 --json").json()["moves"]
    assert command("show run 0 --html").out == "The game is at game-0.html\n"
    assert steelyard.show("run", 0, html=True).page == Path("game-0.html")
    viewer = visit(Path("game-0.html").resolve()).locator(".viewer")
    viewer.press("End")
    assert viewer.locator(".step").inner_text() == f"Step {len(moves)} of {len(moves)}"


def test_a_sweeps_command_seats_the_players_alike_at_every_count(command):
    first = command("sweep coraxis --vary players=2,4 --strategy ravens=novice --games 50 --out kept --json").json()
    again = read_page(steelyard.report("kept"))["sweep"].command.removeprefix("steelyard")
    assert command(again, "--json").json()["seats"] == first["seats"]


def test_kept_work_takes_no_flag_that_would_change_it(command):
    command("simulate coraxis --games 5 --out run")
    refused = command("report run --games 10")
    assert refused.code == 2 and "takes no flag but --out" in refused.err


@pytest.mark.parametrize("table", [{"rows": 5, "columns": ["seat"]}, {"rows": []}, None])
def test_a_damaged_result_is_named(tmp_path, table):
    steelyard.check("coraxis", games=20, out=tmp_path, workers=1)
    kept = tmp_path / "result.json"
    kept.write_text(json.dumps(json.loads(kept.read_text("utf-8")) | {"tables": {"shares": table}}))
    with pytest.raises(steelyard.InputError, match=r"result\.json is damaged"):
        steelyard.load(tmp_path)


@pytest.fixture(scope="module")
def named(tmp_path_factory):
    """The page of a result whose game and first side have an awkward name."""
    folder = tmp_path_factory.mktemp("named")
    steelyard.check("coraxis", players=2, games=50, target={"farmer": 0.01}, out=folder, workers=1)
    kept = folder / "result.json"
    kept.write_text(re.sub(r'"farmer"|"Coraxis & Co\."', lambda _: json.dumps(NAME), kept.read_text("utf-8")), "utf-8")
    return steelyard.report(folder)


def test_a_name_stays_text_in_the_page(named, visit):
    page = visit(named)
    assert page.title() == f"{NAME}: balance report"
    assert page.locator("td").first.text_content() == NAME
    assert page.locator("script").count() == 1


def test_a_name_stays_text_in_the_files_beside_the_page(named):
    chart = ElementTree.parse(named.parent / "charts" / "check.svg")
    assert NAME.replace(" ", "") in "".join("".join(chart.getroot().itertext()).split())
    assert not chart.findall(".//{*}script")
    summary = (named.parent / "summary.md").read_text("utf-8")
    assert summary.startswith(r"# =\<script\>alert(1)\</script\> \$x^2\$ 鴉 Ворон")
    assert not re.search(r"(?<!\\)[<$]", summary)
    with (named.parent / "tables" / "check-shares.csv").open(encoding="utf-8-sig", newline="") as file:
        assert next(csv.DictReader(file))["side"] == f"'{NAME}"


def test_a_name_stays_text_in_the_viewer(tmp_path, visit):
    steelyard.simulate("coraxis", players=2, games=5, out=tmp_path)
    manifest = json.loads((tmp_path / "steelyard.json").read_text("utf-8"))
    (tmp_path / "steelyard.json").write_text(json.dumps(manifest | {"sides": [NAME, "ravens"]}), "utf-8")
    viewer = visit(steelyard.report(tmp_path)).locator(".viewer")
    viewer.press("ArrowRight")
    assert NAME in viewer.locator(".caption").inner_text()


@pytest.mark.parametrize(
    "line",
    [
        "check coraxis --players 2 --games 3000 --band 0.2",
        "check corvus --rule preset=brandubh --strategy random --games 24 --playtests real.csv",
        "sweep coraxis --vary players=2,3 --vary strategy=novice,memory,capacity=3 --games 70",
        "compare coraxis --change farmer_reveals=5 --games 70 --seed 4",
        "tune coraxis --vary farmer_reveals=4..6 --across players=2,3 --games 70",
    ],
    ids=lambda line: " ".join(line.split()[:2]),
)
@pytest.mark.slow
def test_the_command_under_a_kept_question_gives_the_same_tables(command, line):
    Path("real.csv").write_text("winner\nattackers\ndefenders\n")
    command(f"{line} --out kept")
    section = read_page(steelyard.report("kept"))[line.split()[0]]
    command(f"{section.command.removeprefix('steelyard')} --out again")
    kept, again = steelyard.load("kept").tables, steelyard.load("again").tables
    assert {name: table.to_csv() for name, table in again.items()} == {
        name: table.to_csv() for name, table in kept.items()
    }


def test_each_player_count_gets_its_own_fix_in_its_own_paragraph(command):
    command("tune coraxis --vary catch_size=2,3 --across players=2,3 --games 3000 --out kept")
    lines = Path(steelyard.report("kept")).with_name("summary.md").read_text(encoding="utf-8").splitlines()
    assert not any("for all" in line.lower() or line.startswith("Try this:") for line in lines)
    assert sum(line.startswith("Try this with 2 players: ") and "a catch is 2 ravens" in line for line in lines) == 1
    assert sum(line == "No change is confirmed to help with 3 players." for line in lines) == 1


def test_shares_far_apart_are_told_even_if_the_verdict_is_open():
    def cases(low, high):
        unfair = {"seat": 0, "share": 0.11, "low": 0.08, "high": 0.14, "verdict": "unfair", "disagrees": False}
        unfair |= {"target": 0.5, "fair_low": 0.45, "fair_high": 0.55, "source": "ladder", "label": "novice"}
        unsure = {"label": "expert", "share": (low + high) / 2, "low": low, "high": high, "verdict": "inconclusive"}
        firsts = [unfair | {"source": "sampling", "label": "as played"}, unfair, unfair | unsure]
        others = [
            row | {"seat": 1, "share": 1 - row["share"], "low": 1 - row["high"], "high": 1 - row["low"]}
            for row in firsts
        ]
        return [row for pair in zip(firsts, others, strict=True) for row in pair]

    assert holds(cases(0.4, 0.5), "ladder")[0] == "Skill changes the shares"
    assert holds(cases(0.1, 0.5), "ladder")[0].startswith("These games cannot tell")


def test_replays_that_never_differ_are_not_called_luck():
    result = steelyard.luck("coraxis", games=16, workers=1)
    result.tables["deal"].loc[0, ["share", "low", "high"]] = 1.0, 0.3, 1.0
    [section] = teller_of(result).sections(result)
    assert "deal" not in section.title
    assert "need not mean that the game is all luck" in section.text[-1]
