"""Exit 0 means fair and exit 1 unfair, so a crash gives neither."""

import json

import pytest

STOPS = ["raise SystemExit(0)", "raise SystemExit(1)", "1 / 0", "raise BaseException", "input()"]
PLACES = [
    "class Pig:\n",
    "        self.goal = goal\n",
    "            self.ones += 1\n",
    '    """The classic rule of thumb."""\n',
]


@pytest.mark.parametrize("place", PLACES, ids=["loading", "setting up", "playing", "choosing"])
@pytest.mark.parametrize("stop", STOPS)
def test_a_crash_in_the_users_code_is_no_verdict(case, write, place, stop):
    indent = place[: len(place) - len(place.lstrip())]
    write("game.py", "pig.py", (place, f"{indent}{stop}\n{place}"))
    assert case("check game.py --strategy hold_at --games 20").code in (2, 70)


def test_a_crash_of_ours_is_no_verdict(case, monkeypatch):
    monkeypatch.setattr("steelyard.analysis.questions.check.looks", lambda most: 1 / 0)
    done = case("check pig.py --strategy random --games 20")
    assert (done.code, "ZeroDivisionError" in done.err) == (70, True)


def test_a_crash_is_not_the_refusal_that_a_record_expects(case, write):
    write("game.py", "tictactoe.py", ("self.played += 1", "self.played += 1 // (square - 4)"))
    write("games.jsonl", json.dumps({"game": "game.py", "moves": ["4"], "illegal": 1}))
    assert case("replay games.jsonl").code == 2


@pytest.mark.parametrize("game", ["tictactoe.py", "tictactoe_compiled.py"])
def test_an_illegal_move_in_a_record_is_told_with_the_legal_ones(case, write, game):
    write("games.jsonl", json.dumps({"game": game, "moves": ["4", "0", "4"]}))
    assert "the legal moves are 1, 2, 3, 5, 6, 7, 8" in case("replay games.jsonl").err


@pytest.mark.parametrize(
    ("game", "legal"), [("pig.py", "'roll'"), ("tictactoe_compiled.py", "Move(number=0), Move(number=1)")]
)
@pytest.mark.slow
def test_a_strategys_illegal_move_is_told_with_the_legal_ones(case, write, game, legal):
    write("bot.py", "def choose(view, moves, rng):\n    return 'jump'\n")
    assert f"the legal moves are {legal}" in case(f"simulate {game} --strategy bot.py:choose --games 1").err
