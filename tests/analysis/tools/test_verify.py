import json
from pathlib import Path

import pytest

import steelyard

MOVES = "    def moves(self):\n"
SHALLOW = "    def copy(self):\n        return __import__('copy').copy(self)\n\n"
FAULTS = {
    "lost card": (
        "a card is lost",
        "tricks",
        ("self.played[self.turn].append(card)", "self.played[self.turn] += [card] * (card != 'G3')"),
    ),
    "dead end": ("gave no move", "tictactoe", ("[] if self.played == 9 else None", "None")),
    "endless game": ("has not ended", "pig", ("+= self.at_stake", "+= 0")),
    "global random": ("global `random`", "pig", ("rng.randint", "__import__('random').randint")),
    "shallow copy": ("changed the game itself", "tictactoe", (MOVES, SHALLOW + MOVES)),
    "leaked hand": ("view holds something hidden", "tricks", ("self.hands[seat],", "self.hands,")),
    "unplayable move": ("not in list", "tricks", ("] or hand", "] or [*hand, 'pass']")),
    "winner that is no list": ("winners() gave", "tictactoe", ("[self.board[a]]", "self.board[a]")),
    "winners as flags": (
        "winners() gave",
        "tictactoe",
        ("[self.board[a]]", "[seat == self.board[a] for seat in (0, 1)]"),
    ),
    "state kept between games": (
        "between games",
        "pig",
        ('title = "Pig"', "games = []"),
        ("self.goal = goal", "self.games.append(1)\n        self.goal = goal + len(self.games) % 2 * 30"),
    ),
    "seat out of range": ("seat() gave 2", "tictactoe", ("% 2", "% 3")),
    "fractional score": ("whole numbers", "pig", ("return self.banked\n", "return [0.5, 1]\n")),
    "undeclared ending": ("ending() gave 'tie'", "tricks", ('else "shared"', 'else "tie"')),
    "check that returns": ("check() gave False", "tricks", ("assert sorted(cards) ==", "return cards ==  DECK  #")),
    "check that returns NumPy's False": (
        "check() gave False",
        "tricks",
        ("assert sorted(cards) ==", "return __import__('numpy').array(len(cards)) == 0  #"),
    ),
    "compiled index": ("game.py, line", "tictactoe_compiled", ("range(512)]", "range(256)]")),
}


@pytest.mark.parametrize("name", ["codex", "coraxis", "corvus"])
@pytest.mark.slow
def test_built_in_games_pass(name):
    assert steelyard.verify(name, games=10)


@pytest.mark.parametrize("name", ["pig", "tictactoe", "tictactoe_compiled", "tricks"])
def test_examples_pass(example, name):
    assert steelyard.verify(example(name), games=20)


def test_new_game_passes_and_is_never_overwritten(command):
    assert command("new race.py").code == 0
    assert command("verify race.py --games 20").out == "No fault was found in 20 games.\nNever reached: draw.\n"
    assert "already exists" in command("new race.py").err


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.slow
def test_planted_fault_is_told_and_recorded(command, example, fault):
    words, *game = FAULTS[fault]
    found = command("verify", example(*game))
    assert found.code == 1
    assert words in found.out
    assert "Traceback" not in found.out + found.err
    replayed = command("replay game-fault.jsonl")
    # A fault that breaks the game itself breaks it again.
    assert "1 of 1 agree" in replayed.out or words in replayed.err


def test_fault_is_shrunk_to_the_option_and_the_moves_that_matter(command, example):
    fault = MOVES, f"{MOVES}        assert self.centre_opening or self.played < 2\n"
    assert command("verify", example("tictactoe", fault)).code == 1
    record = json.loads(Path("game-fault.jsonl").read_text())
    assert (record["rules"], len(record["moves"])) == ({"centre_opening": False}, 2)


def test_order_of_a_set_is_caught(example):
    found = steelyard.verify(example("tricks", ("rng.sample(DECK,", "rng.sample(list(set(DECK)),")), games=5)
    assert "loop over a set" in found.problem


def test_crash_while_setting_up_is_not_taken_for_a_refusal(example):
    found = steelyard.verify(example("tricks", ("len(DECK))", "len(DECK) + players - 2)")))
    assert "{'players': 3}" in found.problem
    assert "Sample larger than population" in found.problem


@pytest.mark.parametrize(
    ("line", "is_refusal"),
    [
        ("if players == 3: raise ValueError('too many')", True),
        ("if players == 3: raise (\n            ValueError('too many'))", True),
        ("if players == 3: raise KeyError('raise ValueError')", False),
        ("[2].index(players)  # This may raise ValueError.", False),
    ],
)
@pytest.mark.slow
def test_a_refusal_of_options_is_told_from_a_crash_by_what_was_raised_and_not_by_its_text(example, line, is_refusal):
    game = example("tricks", ("self.stock = ", f"{line}\n        self.stock = "))
    assert bool(steelyard.verify(game, games=30)) == is_refusal


def test_unreached_endings_are_listed(example):
    found = steelyard.verify(example("tricks", ('"shared")', '"shared", "slam")')), games=20)
    assert found
    assert "slam" in found.unreached
    assert "most_tricks" not in found.unreached
