"""Codex Naturalis against results that were worked out apart from this code."""

import json
import math

import pytest

import steelyard
from layouts import score_layout
from steelyard.simulator.games import find_game
from support import assert_replays, assert_same_rate, worked_games

GAMES = 30_000
YARDSTICK_GAMES = 2_000_000
# Bounds on the standard deviation, in a random game, of its length and of the mean of its scores.
LENGTH_DEVIATION, SCORE_DEVIATION = 10, 5


@pytest.mark.parametrize("record", worked_games("codex/games.jsonl"))
@pytest.mark.slow
def test_worked_game_replays(record):
    assert_replays(record)


def test_every_layout_scores_as_its_source_says(shared):
    rules = find_game("codex").make_rules({})
    cases = [json.loads(line) for line in (shared / "codex" / "layouts.jsonl").read_text().splitlines()]
    assert cases
    for case in cases:
        scored = score_layout(rules, starter=tuple(case["starter"]), cards=list(map(tuple, case["cards"])))
        expected = dict(case["expect"])
        for objective, points in expected.pop("objectives", {}).items():
            assert scored["objectives"][int(objective)] == points, case["name"]
        assert {key: scored.get(key) for key in expected} == expected, case["name"]


@pytest.mark.parametrize(
    ("wins", "mean_length", "mean_score"),
    [
        ([995_985, 1_004_015], 62.17, 20.67),
        ([661_528, 666_064, 672_408], 68.71, 13.16),
        ([495_634, 499_527, 499_871, 504_969], 64.00, 7.47),
    ],
    ids=["2 players", "3 players", "4 players"],
)
def test_random_play_matches_the_yardstick(wins, mean_length, mean_score):
    summary = steelyard.simulate("codex", games=GAMES, seed=1, strategy="random", players=len(wins)).to_dict()
    for seat, known in zip(summary["seats"], wins, strict=True):
        assert_same_rate(seat["wins"], GAMES, known, YARDSTICK_GAMES)
    score = sum(seat["mean_score"] for seat in summary["seats"]) / len(wins)
    assert score == pytest.approx(mean_score, abs=4 * SCORE_DEVIATION / math.sqrt(GAMES))
    assert summary["mean_length"] == pytest.approx(mean_length, abs=4 * LENGTH_DEVIATION / math.sqrt(GAMES))
    assert summary["draws"] == summary["unfinished"] == 0
