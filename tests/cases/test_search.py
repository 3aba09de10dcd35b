"""Sound games, which the ladder must play sensibly."""

import re
from pathlib import Path

import pytest

import steelyard

pytestmark = pytest.mark.usefixtures("case")
ROADS = """
    class Roads:
        # Seat 0 wins at the end of whichever road it picks. A die is rolled on the way that changes nothing.
        def __init__(self, dice: bool = False, short: int = 1):
            self.seat, self.winners, self.left, self.short, self.dice = 0, None, None, short, dice

        def moves(self):
            return [self.short + 1, self.short, self.short + 3] if self.left is None else ["on"]

        def play(self, move, rng):
            self.left = (move if self.left is None else self.left) - 1
            self.winners = None if self.left else [0]
            if self.dice:
                rng.random()
"""
GAMBLE = """
    class Gamble:
        def __init__(self):
            self.seat, self.winners, self.moves = 0, None, [*range(8), "sure"]

        def play(self, move, rng):
            self.winners = [0 if move == "sure" or rng.random() < 0.95 else 1]
"""


def play(game, strategy, games=200, **rules):
    return steelyard.simulate(game, strategy=strategy, games=games, rules=rules, workers=1)


@pytest.mark.parametrize("goods", [11, 40])
@pytest.mark.parametrize("strategy", ["novice,noise=0", "casual", "expert", "heuristic"])
def test_a_sure_win_is_never_passed_up(strategy, goods):
    run = play("instant_win.py", {0: strategy, 1: "random"}, goods=goods)
    assert (run.counters.loc["missed_win", "mean"], run.seats.loc[0, "rate"]) == (0, 1)


def test_a_sure_loss_is_never_chosen():
    assert play("instant_win.py", {0: "casual", 1: "random"}, 40, lead=-1).counters.loc["chose_loss", "mean"] == 0


@pytest.mark.parametrize("strategy", ["casual", "heuristic"])
def test_a_sure_win_is_preferred_to_a_likely_one(write, strategy):
    assert play(write("game.py", GAMBLE), strategy).seats.loc[0, "rate"] == 1


@pytest.mark.parametrize("dice", [False, True])
@pytest.mark.parametrize("short", [1, 2, 3, 4])
def test_the_sooner_of_two_wins_is_preferred(write, short, dice):
    assert list(play(write("game.py", ROADS), "casual", 40, short=short, dice=dice).lengths.index) == [short]


@pytest.mark.parametrize("has_view", [True, False])
def test_search_does_not_assume_that_its_secret_choice_is_seen(write, has_view):
    game = write("game.py", "secret_choice.py", *[("def view(", "def _view(")] * (not has_view))
    run = play(game, "expert", 300).to_dict()
    assert run["draws"] < 30  # In a few searches every gamble happens to look bad.
    assert run["seats"][0]["low"] < 2 / 3 < run["seats"][0]["high"]


def test_sealed_bids_are_near_even_and_get_a_warning():
    run = play("sealed_bids.py", "casual", 400)
    assert run.seats.loc[0, "wins"] / run.seats["wins"].sum() == pytest.approx(0.5, abs=0.05)
    assert "simultaneous turns" in run.warnings[0]
    assert play("sealed_bids.py", "random").warnings == []


def test_counters_may_depend_on_the_rules(case):
    assert list(play("counters_by_seat.py", "casual", players=3).counters.index) == ["coins_0", "coins_1", "coins_2"]
    assert list(steelyard.usage("counters_by_seat.py", players=3, games=9).rules["rule"])[-1] == "Coins 2"
    assert case("report counters_by_seat.py --games 24 --effort quick --strategy random --out page").code == 0
    assert [name for name in steelyard.load("page").parts if name.startswith("ranges")] == [
        f"ranges {players}" for players in range(2, 11)
    ]


@pytest.mark.parametrize("strategy", ["random", "casual"])
def test_a_game_may_copy_itself_and_that_draws_none_of_its_dice(write, strategy):
    trial = "trial = copy.deepcopy(self)"
    write("rolls.py", "copies_itself.py", (trial, f"{trial}\n        trial.rng.random()"))
    write("plain.py", "copies_itself.py", (trial, "pass"))
    games = ["copies_itself.py", "plain.py", *["rolls.py"] * (strategy == "random")]
    assert len({play(game, strategy, 50).digest for game in games}) == 1


@pytest.mark.parametrize(
    "line", ["tune --vary hand_size=3,4", "report --out page", "check --playtests plays.csv"], ids=lambda line: line[:5]
)
def test_a_game_without_sample_runs_without_the_rungs_that_need_it(case, write, line):
    write("game.py", "tricks.py", ("def sample(", "def _sample("))
    write("plays.csv", "winner\nseat0\nseat1\n")
    done = case(f"{line} game.py --strategy random --games 100")
    assert done.code in (0, 3), done.err
    assert re.search(
        "Left out: novice, casual, expert.*sample",
        Path("page/summary.md").read_text("utf-8") if "page" in line else done.err,
    )


def test_a_game_without_sample_has_a_tournament_of_its_own_strategies(case, write):
    write(
        "game.py",
        "tricks.py",
        ("def sample(", "def _sample("),
        ("class Tricks:", "def low(view, moves, rng):\n    return moves[0]\n\n\nclass Tricks:"),
    )
    assert case("tournament game.py --entrant random --entrant low --games 20").code == 0
    assert "--entrant" in case("tournament game.py --games 20").err
