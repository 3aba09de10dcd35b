"""Corvus's relatives against 1,821 games that people played. The figures were worked out apart from this code."""

from collections import Counter

import pytest

import steelyard
from models.corvus import ATTACKERS, DEFENDERS

FIGURES = {
    "copenhagen": {
        "games": 1401,
        "plies": 69_183,
        "captured": [6269, 4284],
        "shieldwalls": 41,
        "ends": {"king_escaped": 168, "exit_fort": 42, "king_captured": 39, "encircled": 15, "no_move": 12},
        "not ended": 1125,
        "timeouts": 211,
        "recorded": {"Black": 601, "White": 763, "Draw": 6, "Ongoing": 31},
    },
    "brandubh": {
        "games": 420,
        "plies": 8696,
        "captured": [695, 446],
        "shieldwalls": 0,
        "ends": {"king_escaped": 30, "king_captured": 65, "no_move": 1},
        "not ended": 324,
        "timeouts": 10,
        "recorded": {"Black": 163, "White": 248, "Draw": 2, "Ongoing": 5, "": 2},
    },
}
THIRD_OCCURRENCES = {
    "copenhagen": {298: 49, 443: 22, 509: 65, 513: 37, 550: 32, 697: 95, 827: 31, 898: 50, 907: 29, 978: 118},
    "brandubh": {167: 15, 218: 34, 289: 43, 301: 21},
}


@pytest.fixture(scope="module", params=FIGURES)
def preset(request):
    return request.param


@pytest.fixture(scope="module")
def archive(shared, preset):
    return shared / "corvus" / f"{preset}.csv"


@pytest.fixture(scope="module")
def games(archive, preset):
    """Replayed without the repetition rule, with each game's own text and recorded result."""
    lines = archive.read_text("utf-8").splitlines()
    table = steelyard.replay(archive, rules={"preset": preset, "repetition": "none"})
    return table.assign(text=lines, recorded=[line.split(",")[3] for line in lines])


def test_every_move_is_legal_and_captures_what_was_written(games):
    assert games.problem.dropna().to_dict() == {}
    assert games.ok.all()
    assert games.illegal.isna().all()


def test_figures_are_the_known_ones(games, preset):
    running = games[games.end.isna()]
    assert FIGURES[preset] == {
        "games": len(games),
        "plies": games.length.sum(),
        "captured": [sum(side) for side in zip(*games.scores, strict=True)],
        "shieldwalls": games.shieldwalls.sum(),
        "ends": Counter(games.end.dropna()),
        "not ended": len(running),
        "timeouts": running.text.str.contains("timeout").sum(),
        "recorded": Counter(games.recorded),
    }


def test_every_ending_names_the_recorded_winner(games):
    ended = games[games.end.notna()]
    assert list(ended.winners) == [{"Black": [ATTACKERS], "White": [DEFENDERS]}[name] for name in ended.recorded]
    assert set(ended.recorded[ended.end == "no_move"]) == {"Black"}


def test_counters_of_endings_agree_with_the_endings(games):
    assert list(games.exit_forts) == list(games.end == "exit_fort")
    assert list(games.encirclements) == list(games.end == "encircled")


def test_presets_own_repetition_rule_ends_only_the_known_games_early(games, archive, preset):
    strict = steelyard.replay(archive, rules={"preset": preset})
    stopped = strict[strict.illegal.notna()]
    ended = strict[strict.end == "repetition"]
    assert (stopped.illegal - 1).to_dict() | ended.length.to_dict() == THIRD_OCCURRENCES[preset]
    assert all("repetition" in reason for reason in stopped.reason)
    others = games.index.difference(list(THIRD_OCCURRENCES[preset]))
    assert strict.loc[others].ok.all()
    assert strict.loc[others].end.equals(games.loc[others].end)
