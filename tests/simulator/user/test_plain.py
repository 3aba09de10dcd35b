import json
import math
from pathlib import Path

import numpy as np
import pytest

import steelyard
from steelyard import InputError
from steelyard.simulator.plain.rng import PrefetchedRng, SharedRng, draw_ahead

# Calling a coin is an even chance, unless a player can see the future.
COIN = """
import copy
from dataclasses import dataclass

@dataclass
class Call:
    side: int

class Coin:
    def __init__(self, rng):
        self.rng, self.seat, self.winners, self.moves = rng, 0, None, [Call(0), Call(1)]

    def copy(self):
        return copy.copy(self)

    def play(self, call):
        self.winners = [0 if call.side == self.rng.randrange(2) else 1]

def cheat(view, moves, rng):
    return moves[view.rng.randrange(2)]
"""
DECK = """
class Deck:
    def __init__(self, rng):
        self.deck, self.seat, self.winners, self.moves = rng.sample([0, 1], 2), 0, None, [0, 1]

    def sample(self, seat, rng):
        rng.shuffle(self.deck)

    def play(self, call):
        self.winners = [0 if call == self.deck[0] else 1]

def cheat(view, moves, rng):
    return view.deck[0]
"""


def play(game, strategy="random", games=10, **more):
    return steelyard.simulate(game, strategy=strategy, games=games, **{"workers": 1} | more).to_dict()


@pytest.mark.parametrize(("name", "games"), [("tictactoe", 30_000), ("tictactoe_compiled", 1_000_000)])
def test_random_tictactoe_gives_the_exact_values(example, name, games):
    run = play(example(name), games=games)
    counts = run["seats"][0]["wins"], run["seats"][1]["wins"], run["draws"]
    for count, exact in zip(counts, (737 / 1260, 121 / 420, 8 / 63), strict=True):
        assert abs(count / games - exact) < 3.5 * math.sqrt(exact * (1 - exact) / games)


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("name", ["tictactoe", "tictactoe_compiled"])
@pytest.mark.slow
def test_expert_never_loses_tictactoe_to_random(example, name, seat):
    assert play(example(name), {"all": "random", seat: "expert"}, 30)["seats"][1 - seat]["wins"] == 0


@pytest.mark.parametrize(("better", "worse", "games"), [("novice", "random", 120), ("casual", "novice", 80)])
@pytest.mark.slow
def test_rung_beats_the_one_below_at_pig(example, better, worse, games):
    wins = sum(play(example("pig"), {"all": worse, s: better}, games)["seats"][s]["wins"] for s in (0, 1))
    assert wins > games + 2 * math.sqrt(games / 2)


@pytest.mark.parametrize(("strategy", "games"), [("random", 3000), ("novice", 100)])
@pytest.mark.slow
def test_workers_do_not_change_the_games(example, strategy, games):
    assert len({play(example("pig"), strategy, games, workers=n)["digest"] for n in (1, 2)}) == 1


def test_random_seats_draw_the_same_with_and_without_the_short_cut(example):
    any_move = "def any_move(view, moves, rng):\n    return rng.choice(moves)\n\ndef hold_at"
    game = example("pig", ("def hold_at", any_move))
    assert play(game, games=300)["digest"] == play(game, "any_move", 300)["digest"]


def test_record_stores_what_chance_gave(command, example):
    assert command("simulate --games 5 --strategy random --records pig.jsonl", example("pig")).code == 0
    assert "5 of 5 agree" in command("replay pig.jsonl").out
    record = json.loads(Path("pig.jsonl").read_text().splitlines()[0])
    assert len(record["start"]["chance"]) == record["moves"].count("roll")
    record |= {"start": {"chance": [5, 3]}, "moves": ["roll", "roll", "hold"], "result": {"scores": [10, 0]}}
    Path("pig.jsonl").write_text(json.dumps(record))
    assert command("replay pig.jsonl").code == 0


@pytest.mark.parametrize("strategy", ["casual", "heuristic", "cheat"])
@pytest.mark.parametrize("text", [COIN, DECK], ids=["kept rng", "shuffled deck"])
def test_no_player_sees_the_future(tmp_path, text, strategy):
    (path := tmp_path / "game.py").write_text(text)
    assert 0.42 < play(path, strategy, 500)["seats"][0]["rate"] < 0.58


def test_game_that_hides_only_its_deck_needs_no_view(tmp_path):
    (path := tmp_path / "game.py").write_text(DECK)
    assert steelyard.verify(path, games=10)


NO_SAMPLE, NO_VIEW = ("def sample(", "def _sample("), ("def view(", "def _view(")
BY_OPTION = "rng.sample(DECK, len(DECK))", "DECK.copy() if red_is_trump else rng.sample(DECK, 18)"


@pytest.mark.parametrize("edits", [[], [NO_VIEW], [NO_VIEW, BY_OPTION]])
def test_hidden_information_is_not_searched_without_sample(example, edits):
    game = example("tricks", NO_SAMPLE, *edits)
    with pytest.raises(InputError, match=r"def sample\(self, seat, rng\)"):
        play(game, "casual")
    assert play(game)["games"] == 10


@pytest.mark.parametrize(
    ("name", "old", "new", "told"),
    [
        ("pig", "+= die", "+= dye", "game.py, line 33: self.at_stake += dye\nNameError"),
        ("pig", "def seat(self):", "def seat(self)", "game.py, line 21: def seat(self)\nSyntaxError"),
        ("pig", "def winners(", "def winner(", "still needs:\n  def winners(self): a list of seats"),
        ("pig", "def moves(self)", "def moves(self, rng)", "has moves(rng), and needs:\n  def moves(self)"),
        ("pig", "play(self, move, rng)", "play(self, seat, move)", "def play(self, move, rng)"),
        ("pig", "self.goal = goal", "self.goal = self.moves = goal", "sets self.moves"),
        ("pig", "rng.randint", "__import__('random').randint", "global `random`"),
        ("pig", "self.goal = goal", "self.goal, self.r = goal, __import__('random').Random(1)", "of its own"),
        ("pig", '["roll", "hold"]', '[object(), "hold"]', "no readable text"),
        ("pig", "= 40", "= 400", "outside its range"),
        ("tictactoe", "[] if self.played == 9 else None", "[]", "over before its first move"),
        ("tictactoe_compiled", "|= 1 << square", "|= 1 << sqare", "game.py, line 30: public.marks"),
        ("tictactoe_compiled", "def nth_move", "def move", "def nth_move(rules, public, private, n)"),
    ],
)
def test_mistake_is_told_in_the_terms_of_the_users_file(command, example, name, old, new, told):
    failed = command("simulate --games 20 --workers 1 --strategy random", example(name, (old, new)))
    assert failed.code == 2
    assert told in failed.err
    assert "simulator" not in failed.err


@pytest.mark.parametrize("ahead", [0, 1, 3, 50])
@pytest.mark.parametrize("second", ["randrange(7)", "random()", "randrange(2**40)", "getrandbits(9)", "gauss()"])
def test_dice_drawn_ahead_give_what_plain_dice_give(ahead, second):
    plain, quick, keys = SharedRng(12345), PrefetchedRng(), np.array([12345], np.uint64)
    [(quick.ahead, quick.counter)] = draw_ahead(keys, ahead)
    assert keys.tolist() == [12345]
    for draw in ["randint(1, 6)", second, "sample(range(9), 4)", "randint(-2, 2)"]:
        assert eval(f"quick.{draw}") == eval(f"plain.{draw}")
    quick.rewind()
    assert quick.counter == plain.counter


def test_a_fault_under_a_searching_player_may_lie_in_its_look_ahead(example):
    game = example("pig", ("+= die", "+= dye"))
    with pytest.raises(InputError, match="after 2 moves, or in a move that a player tried while thinking ahead"):
        play(game, "casual")
    with pytest.raises(InputError, match=r"after [0-9]+ moves?\.\n"):
        play(game, "random")


def test_a_game_named_without_its_suffix_is_suggested(example):
    example("pig", ("= 40", "= 30"))
    with pytest.raises(InputError, match=r"Did you mean game\.py"):
        play("game")
