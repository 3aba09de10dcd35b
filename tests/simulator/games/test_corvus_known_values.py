"""Corvus against results that were worked out apart from this code."""

import math

import pytest

import steelyard
from support import assert_replays, assert_same_rate, worked_games

GAMES = 10_000
YARDSTICK_GAMES = 300_000
LENGTH_DEVIATION = 400  # plies: a bound on the standard deviation of a random game
MIDGAME = "/2t8/1T9/3K3t3/11/5t5/3tT6/5T1t3/11/9T1/t10/7t1T1/"


@pytest.mark.parametrize("record", worked_games("corvus/games.jsonl"))
@pytest.mark.slow
def test_worked_game_replays(record):
    assert_replays(record)


@pytest.mark.parametrize("record", worked_games("corvus/positions.jsonl"))
def test_worked_position_replays(record):
    assert_replays(record)


@pytest.mark.parametrize(
    ("position", "counts"),
    [(None, [116, 6_788, 806_344, 50_456_804]), (MIDGAME, [91, 7_012, 637_666, 49_262_628])],
    ids=["setup", "midgame"],
)
def test_perft_matches_the_public_engines(position, counts):
    assert [steelyard.perft("corvus", depth, position=position) for depth in (1, 2, 3, 4)] == counts


def test_random_play_matches_the_yardstick():
    summary = steelyard.simulate("corvus", games=GAMES, seed=1, strategy="random").to_dict()
    assert_same_rate(summary["sides"]["attackers"]["wins"], GAMES, 5_114, YARDSTICK_GAMES)
    assert_same_rate(summary["sides"]["defenders"]["wins"], GAMES, 294_191, YARDSTICK_GAMES)
    assert_same_rate(summary["unfinished"], GAMES, 695, YARDSTICK_GAMES)
    assert summary["mean_length"] == pytest.approx(593.35, abs=4 * LENGTH_DEVIATION / math.sqrt(GAMES))
    assert summary["draws"] == 0
