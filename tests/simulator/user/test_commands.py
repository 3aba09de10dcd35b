"""Each command on the example games, with figures checked against a loop that uses nothing of steelyard."""

import html
import inspect
import json
import math
import random
import runpy
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest

NAMES = ["pig", "tictactoe", "tictactoe_compiled", "tricks"]
CHANGES = {"pig": ("head_start", 9), "tictactoe": ("centre_opening", False), "tricks": ("hand_size", 4)}
GAMES, KNOWN_GAMES = 2000, 6000
RANDOM = f"--games {GAMES} --workers 1 --strategy random --json"


@cache
def known(path, *change):
    """Random play by a bare loop: the first seat's win rate, its share of the decided games, and its wins by card."""
    path = path.replace("_compiled", "")
    [kind] = [thing for thing in runpy.run_path(path).values() if hasattr(thing, "winners")]
    rng, wins, decided, by_card = random.Random(1), 0, 0, {}
    arguments = dict(change) | ({"rng": rng} if "rng" in inspect.signature(kind).parameters else {})
    dice = [rng] * ("rng" in inspect.signature(kind.play).parameters)
    for _ in range(KNOWN_GAMES):
        state = kind(**arguments)
        while (winners := state.winners()) is None:
            state.play(rng.choice(state.moves()), *dice)
        wins, decided = wins + (0 in winners) / (len(winners) or 1), decided + bool(winners)
        for seat in (0, 1) if hasattr(state, "dealt") else ():
            for card in state.dealt(seat):
                by_card.setdefault(card, []).append((seat in winners) / len(winners))
    by_card = {card: sum(results) / len(results) for card, results in by_card.items()}
    return SimpleNamespace(
        rate=wins / KNOWN_GAMES, draws=1 - decided / KNOWN_GAMES, share=wins / decided, cards=by_card
    )


def near(rate, games=GAMES):
    """Within three and a half standard errors of the difference."""
    return pytest.approx(rate, abs=3.5 * math.sqrt(0.25 / games + 0.25 / KNOWN_GAMES))


def answer(command, line, *more):
    done = command(line, *more)
    assert done.code == 0, done.err
    return done.json()


def test_the_bare_loop_finds_the_exact_odds_of_tic_tac_toe(example):
    truth = known(example("tictactoe"))
    assert (truth.rate, truth.draws) == (near(737 / 1260, math.inf), near(8 / 63, math.inf))


@pytest.mark.parametrize("name", CHANGES)
def test_questions_about_a_rule_option(command, example, name):
    game, (option, value) = example(name), CHANGES[name]
    change, before, after = f"{option}={value}", known(game), known(game, (option, value))
    plain = answer(command, f"simulate --rule {change} {RANDOM}", game)
    assert plain["seats"][0]["rate"] == near(after.rate)

    [cell] = answer(command, f"sweep --vary {change} {RANDOM}", game)["cells"]
    assert (cell["changes"], cell["digest"], cell["seats"]) == ({option: value}, plain["digest"], plain["seats"])

    first = answer(command, f"compare --change {change} {RANDOM}", game)["seats"][0]
    assert (first["before"], first["after"]) == (near(before.rate), plain["seats"][0]["rate"])
    assert first["low"] < first["change"] == pytest.approx(first["after"] - first["before"])

    rows = answer(command, f"tune --vary {change} {RANDOM.replace(str(GAMES), '500')}", game)["shares"]
    shares = {
        row["change"] != "no change": row["share"] for row in rows if (row["players"], row["seat"]) == ("asked", 0)
    }
    assert shares == {False: near(before.share, 400), True: near(after.share, 400)}


def test_a_head_start_in_pig_is_seen_to_cost_the_first_seat(command, example):
    truth = known(example("pig"), ("head_start", 9)).rate - known(example("pig")).rate
    first = answer(command, f"compare --change head_start=9 {RANDOM}", example("pig"))["seats"][0]
    assert first["high"] < 0
    assert first["change"] == near(truth, GAMES / 2)


@pytest.mark.parametrize("name", NAMES)
def test_questions_about_any_game(command, example, name):
    game = example(name)
    truth, rules = known(game), answer(command, "games --json", game)["rules"]
    assert {rule["name"]: rule["default"] for rule in rules}["max_moves"] == 10_000

    checked = command(f"check {RANDOM}", game).json()
    assert checked["shares"][0]["share"] == near(truth.share, checked["games"] - checked["draws"])
    assert checked["verdict"] != ("fair" if abs(truth.share - 0.5) > 0.05 else "unfair")

    league = answer(command, "tournament --entrant random --entrant novice --games 150 --workers 1 --json", game)
    scores = {(row["first"], row["second"]): row["score"] for row in league["matrix"]}
    assert scores["random", "random"] == near(truth.rate + truth.draws / 2, 150)
    assert league["pairs"][0]["score"] == pytest.approx(
        (scores["random", "novice"] + 1 - scores["novice", "random"]) / 2
    )
    assert [row["name"] for row in league["strategies"]] == ["novice", "random"]


@pytest.mark.parametrize("name", NAMES)
def test_a_game_is_shown_and_a_suggested_move_is_legal(command, example, name):
    answer(command, f"simulate {RANDOM} --games 10 --out run", example(name))
    record = answer(command, "show run 7 --json")
    assert record["result"]["length"] == len(record["moves"])
    opening = record | {"moves": record["moves"][:2], "result": None}
    Path("opening.jsonl").write_text(json.dumps(opening))
    suggestion = answer(command, "replay opening.jsonl --suggest casual --json")["suggestion"]
    Path("next.jsonl").write_text(json.dumps(opening | {"moves": [*opening["moves"], suggestion]}))
    assert answer(command, "replay next.jsonl --json")["length"] == 3


def test_cards_values_each_component(command, example):
    cards, truth = answer(command, f"cards {RANDOM}", example("tricks"))["cards"], known(example("tricks")).cards
    assert {card["id"]: card["effect"] for card in cards} == {id_: near(truth[id_] - 0.5, GAMES / 2) for id_ in truth}
    assert cards[0]["id"] == max(truth, key=truth.get) == "R6"
    assert {id_ for id_ in truth if abs(truth[id_] - 0.5) > 0.1} <= {card["id"] for card in cards if card["flagged"]}
    assert all(abs(truth[card["id"]] - 0.5) > 0.02 for card in cards if card["flagged"])
    assert sum(card["dealt"] for card in cards) == 10 * GAMES


@pytest.mark.parametrize(("name", "rules"), [("tictactoe_compiled", ""), ("tricks", "--rule hand_size=3")])
def test_a_report_gives_the_figures_of_a_plain_run(command, example, name, rules):
    asked = f"--games 20 --workers 1 --json {rules}"
    plain = answer(command, f"simulate {asked}", example(name))
    path = Path(answer(command, f"report --effort quick {asked}", example(name))["path"])
    page, share = html.unescape(path.read_text("utf-8")), plain["seats"][0]["wins"] / (20 - plain["draws"])
    assert ("Tricks" if rules else "Tic-tac-toe") in page
    assert f"With 2 casual players, {share:.0%} of the wins go to" in page
    kept = json.loads(path.with_name("result.json").read_text())["figures"]["parts"]["run"]["figures"]["summary"]
    assert kept == plain | {"seconds": 0}
