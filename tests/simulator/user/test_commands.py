import json
from pathlib import Path

import pytest

NAMES = ["pig", "tictactoe", "tictactoe_compiled", "tricks"]
OPTIONS = {"pig": "head_start=3", "tictactoe": "centre_opening=false", "tricks": "hand_size=3"}
QUICK = "--games 100 --workers 1 --strategy random --json"


def answer(command, line, *more):
    done = command(line, *more)
    assert done.code == 0, done.err
    return done.json()


@pytest.mark.parametrize("name", OPTIONS)
def test_questions_about_a_rule_option(command, example, name):
    game, change = example(name), OPTIONS[name]
    for line in (f"sweep --vary {change}", f"compare --change {change}", f"tune --vary {change}"):
        assert change.split("=")[0] in str(answer(command, f"{line} {QUICK}", game))


@pytest.mark.parametrize("name", NAMES)
def test_questions_about_any_game(command, example, name):
    game = example(name)
    assert "max_moves" in str(answer(command, "games --json", game))
    assert command(f"check {QUICK}", game).json()["verdict"] in ("unfair", "inconclusive")
    entrants = "--entrant random --entrant novice"
    assert "novice" in str(answer(command, f"tournament {entrants} --games 10 --workers 1 --json", game))
    answer(command, f"simulate {QUICK} --out run", game)
    record = answer(command, "show run 7 --json")
    assert record["result"]["length"] == len(record["moves"])
    opening = record | {"moves": record["moves"][:2], "result": None}
    Path("opening.jsonl").write_text(json.dumps(opening))
    suggestion = answer(command, "replay opening.jsonl --suggest casual --json")["suggestion"]
    Path("next.jsonl").write_text(json.dumps(opening | {"moves": [*opening["moves"], suggestion]}))
    assert answer(command, "replay next.jsonl --json")["length"] == 3


def test_cards_values_each_component(command, example):
    assert "R6" in str(answer(command, f"cards {QUICK} --games 1000", example("tricks")))


@pytest.mark.parametrize("name", ["tictactoe_compiled", "tricks"])
def test_report_names_the_game(command, example, name):
    small = "--rule hand_size=3" * (name == "tricks")
    line = f"report --effort quick --games 20 --workers 1 --json {small}"
    page = Path(answer(command, line, example(name))["path"]).read_text()
    assert ("Tricks" if small else "Tic-tac-toe") in page
