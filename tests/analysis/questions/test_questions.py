"""The designer's questions, asked of the real games."""

import re
from collections import Counter

import pandas as pd
import pytest

import steelyard
from steelyard.analysis.request.values import read_vary
from steelyard.simulator.compiled.game import CompiledGame
from steelyard.simulator.games import find_game
from steelyard.simulator.setups import Setup

SUMMARY = {"game", "rules", "strategies", "seed", "games", "seats", "sides", "draws", "unfinished", "ends"}
SUMMARY |= {"mean_length", "digest", "seconds"}
QUESTIONS = [
    "check coraxis --strategy random",
    "sweep coraxis --strategy random --vary players=2..3 --vary cat_tiles=2,2",
    "compare coraxis --strategy random --change players=4",
    "tournament coraxis --entrant random --entrant novice",
    "cards codex --strategy random",
    "tune coraxis --vary farmer_reveals=5,6 --vary leaf_tiles=4..6 --across players=2,3",
]
each_question = pytest.mark.parametrize("line", QUESTIONS, ids=lambda line: line.split()[0])


@pytest.fixture
def played(monkeypatch):
    """How often each game of each configuration is played."""
    counts, play, pieces = Counter(), Setup.play, []

    def counting(setup, first, count, **more):
        pieces.append([(setup.key, index) for index in range(first, first + count)])
        return play(setup, first, count, **more)

    def count():
        counts.update(game for piece in pieces for game in piece)
        return counts

    monkeypatch.setattr(Setup, "play", counting)
    return count


@each_question
def test_a_question_keeps_to_its_plan_and_plays_no_game_twice(command, played, line):
    said = command(f"{line} --games 300 --json").err
    up_to, planned = re.match(r"Playing (up to )?([0-9,]+) games", said).groups()
    counts, planned = played(), int(planned.replace(",", ""))
    assert set(counts.values()) == {1}
    assert len(counts) <= planned if up_to else len(counts) == planned


@each_question
def test_the_plan_comes_before_any_work(command, monkeypatch, line):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(Setup, "play", interrupt)
    stopped = command(line)
    assert (stopped.code, stopped.err.split()[0]) == (130, "Playing")


@pytest.mark.parametrize(
    ("line", "planned"),
    [
        ("sweep corvus --vary strategy=casual,expert", "10,310"),
        ("sweep corvus --vary strategy=casual,expert --games 500", "1,000"),
        ("compare corvus --change king_armed=false", "20,000"),
        ("compare corvus --change strategy=expert", "620"),
        ("tournament corvus --entrant casual --entrant novice", "4,000"),
        ("tournament corvus --entrant casual --entrant expert", "1,240"),
        ("cards codex --players 4", "200,000"),
    ],
)
def test_slow_players_get_fewer_games_unless_told(command, monkeypatch, line, planned):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(CompiledGame, "prepare", interrupt)
    assert command(line).err.startswith(f"Playing {planned} games")


@each_question
def test_one_game_is_answered_in_words_and_kept_as_tables(command, tmp_path, line):
    told, again = (command(f"{line} --games 1 --out kept {flag}") for flag in ("", "--json"))
    assert told.code == again.code == (3 if line.startswith("check") else 0)
    assert not re.search(r"\b(nan|inf|None(?! of))\b", told.out)
    tables = {path.stem: pd.read_csv(path) for path in (tmp_path / "kept").glob("*.csv")}
    kept = steelyard.load(tmp_path / "kept").tables
    assert kept
    assert all(list(tables[name]) == list(table) for name, table in kept.items())


def test_kept_tables_are_those_of_the_answer_and_a_second_run_agrees(tmp_path):
    first, second = (steelyard.sweep("coraxis", vary={"players": "2..3"}, games=200, out=tmp_path) for _ in "12")
    pd.testing.assert_frame_equal(first.seats, second.seats)
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "seats.csv"), first.seats, check_dtype=False)


def test_json_has_the_promised_keys(command):
    check, sweep, compare, tournament, cards, tune = (command(f"{line} --games 50 --json").json() for line in QUESTIONS)
    summaries = [check, *sweep["cells"], compare["before"], compare["after"]]
    assert all(summary.keys() >= SUMMARY for summary in summaries + [own["run"] for own in tune["candidates"]])
    assert check["verdict"] in ("fair", "unfair", "inconclusive")
    assert [cell["rules"]["players"] for cell in sweep["cells"]] == [2, 2, 3, 3]
    assert compare["sides"]["farmer"].keys() >= {"change", "low", "high"}
    assert [own["name"] for own in tournament["strategies"]] == ["novice", "random"]
    assert tournament["strategies"][0].keys() >= {"rating", "low", "high"}
    assert cards["cards"][0].keys() >= {"id", "effect", "low", "high", "flagged"}
    assert all(own["run"]["rules"].items() >= own["changes"].items() for own in tune["candidates"])


@pytest.mark.parametrize("line", [line for line in QUESTIONS if "coraxis" in line])
def test_games_that_never_finish_are_warned_of_and_never_judged(command, line):
    answer = command(f"{line} --games 20 --rule max_turns=1 --json")
    assert "unfinished" in answer.err
    assert not re.search(r'"verdict": "(un)?fair"', answer.out)


@pytest.mark.parametrize("change", [{"farmer_reveals": 4}, {"max_turns": 4999}, {"strategy.farmer": "casual"}])
def test_a_change_that_changes_nothing_makes_no_difference_at_all(change):
    result = steelyard.compare("coraxis", change=change, games=1000)
    assert {value for table in result.tables.values() for value in table["change"]} == {0}
    assert result.before["digest"] == result.after["digest"]


def test_the_arms_of_a_comparison_are_plain_runs():
    result = steelyard.compare("coraxis", change={"strategy.farmer.capacity": 0}, games=500)
    plain = steelyard.simulate("coraxis", strategy={"farmer": "casual,capacity=0"}, games=500)
    farmer = result.to_dict()["sides"]["farmer"]
    assert result.after["digest"] == plain.digest
    assert farmer["after"] == pytest.approx(plain.sides.loc["farmer", "rate"])
    assert farmer["high"] < 0


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("2..5", [2, 3, 4, 5]),
        ("0..0.3:0.1", [0, 0.1, 0.2, 0.3]),
        ("casual,memory,capacity=4", ["casual", "memory,capacity=4"]),
    ],
)
def test_values_are_read_as_people_write_them(text, values):
    assert read_vary({"name": text}) == {"name": values}


@pytest.mark.parametrize("text", ["5..2", "0..0.5", "1..2:0", "", "0..99999999"])
def test_other_values_are_refused(text):
    with pytest.raises(steelyard.InputError, match=r"range|values"):
        read_vary({"name": text})


@pytest.mark.parametrize(
    ("line", "verdict", "code", "most"),
    [
        ("corvus", "unfair", 1, 2000),
        ("codex --players 2", "fair", 0, 20_000),
        ("codex --players 2 --games 100", "inconclusive", 3, 100),
        ("corvus --target defenders=0.98 --band 0.9", "fair", 0, 20_000),
    ],
)
def test_check_plays_only_until_it_knows(command, line, verdict, code, most):
    answer = command(f"check {line} --strategy random --json")
    assert (answer.json()["verdict"], answer.code) == (verdict, code)
    assert answer.json()["games"] <= most


def test_simulate_plays_to_a_precision():
    seats = steelyard.simulate("coraxis", precision=0.02).seats
    assert 0.005 < (seats["high"] - seats["rate"]).max() <= 0.02


def codex_table(name):
    game = find_game("codex")
    return [line.split(",") for line in game.files(game.make_rules({}))[f"{name}.csv"].splitlines()]


def as_text(rows):
    return "\n".join(map(",".join, rows))


def test_a_resource_card_that_scores_nine_comes_first_and_is_flagged():
    table = codex_table("cards")
    table[1][table[0].index("points")] = "9"
    best = steelyard.cards("codex", rules={"cards": as_text(table)}, games=4000).cards.iloc[0]
    assert (best["deck"], best["id"], best["flagged"]) == ("resource", 1, True)


def test_identical_cards_are_not_flagged_in_most_seeds():
    header, *rows = codex_table("cards")
    first = {row[1]: row for row in reversed(rows)}
    rules = {"cards": as_text([header, *([row[0], *first[row[1]][1:]] for row in rows)])}
    tables = [steelyard.cards("codex", rules=rules, games=2000, seed=seed, margin=1e-6).cards for seed in range(5)]
    assert sum(table.query("deck in ('resource', 'gold')")["flagged"].any() for table in tables) <= 2


def test_tune_makes_two_player_coraxis_fair_and_another_run_agrees():
    vary = {"farmer_reveals": "4..6", "raven_reveals": "2..4", "nest_size": "10..14"}
    best = steelyard.tune("coraxis", players=2, vary=vary, games=3000).to_dict()["candidates"][0]
    assert best["verdict"] == "fair"
    assert best["run"]["seed"] != 0
    again = steelyard.simulate("coraxis", players=2, rules=best["changes"], games=10_000, seed=99)
    assert 0.45 < again.sides.loc["farmer", "rate"] < 0.55


def test_tune_says_when_nothing_allowed_is_fair(command):
    told = command("tune corvus --strategy random --vary first_move=attackers,defenders --games 200").out
    assert "No change that was tried" in " ".join(told.split())


def test_tune_leaves_out_a_change_that_alters_no_game():
    vary = {"farmer_reveals": [5], "max_turns": [4999]}
    assert set(steelyard.tune("coraxis", vary=vary, games=100).candidates["rules"]) == {"", "farmer_reveals=5"}


def test_the_three_ranges_stand_apart():
    farmer = steelyard.ranges("coraxis", games=500).ranges.query("seat == 0").set_index("source")
    widths = farmer["high"] - farmer["low"]
    assert list(farmer.index) == ["sampling", "ladder", "readings"]
    assert widths["ladder"] > widths["sampling"]


def test_memory_is_the_skill_in_coraxis():
    luck, restricted = steelyard.luck("coraxis", games=400), steelyard.restrictions("coraxis", games=400)
    assert (luck.skill["gain_low"] > 0).all()
    assert luck.deal.loc[0, "high"] < 0.2
    assert (restricted.restrictions["high"] < 0).all()


def test_a_raven_one_card_short_makes_a_close_finish():
    course = steelyard.leads("coraxis", games=300).course.set_index("measure")
    assert 0.05 < course.loc["close_finishes", "value"] < 0.95


def test_a_rule_that_cannot_apply_is_never_used():
    rules = steelyard.usage("coraxis", games=200, rules={"cat_tiles": 0}).rules.set_index("counter")
    assert rules.loc["cat_turns", "rate"] == 0 < rules.loc["worm_meals", "rate"]
