"""Coraxis against results that were worked out apart from this code."""

import math

import pytest

import steelyard
from support import assert_replays, assert_same_rate, worked_games

GAMES = 50_000
YARDSTICK_GAMES = 2_000_000
LENGTH_DEVIATION = 21  # turns: a bound on the standard deviation of a random game, for any number of players


@pytest.mark.parametrize("record", worked_games("coraxis/games.jsonl"))
def test_worked_game_replays(record):
    assert_replays(record)


@pytest.mark.parametrize(
    ("wins", "mean_length"),
    [
        ([2_551, 1_997_449], 64.74),
        ([4_574, 1_021_233, 974_193], 77.54),
        ([1_338, 697_390, 665_943, 635_329], 64.60),
        ([808, 531_201, 509_946, 489_218, 468_827], 62.03),
    ],
    ids=["2 players", "3 players", "4 players", "5 players"],
)
def test_random_play_matches_the_yardstick(wins, mean_length):
    run = steelyard.simulate("coraxis", games=GAMES, seed=1, strategy="random", rules={"players": len(wins)})
    summary = run.to_dict()
    for seat, known in zip(summary["seats"], wins, strict=True):
        assert_same_rate(seat["wins"], GAMES, known, YARDSTICK_GAMES)
    assert summary["mean_length"] == pytest.approx(mean_length, abs=4 * LENGTH_DEVIATION / math.sqrt(GAMES))
    assert summary["draws"] == summary["unfinished"] == 0
