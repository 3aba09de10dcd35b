"""Intervals allow for how players that were trained apart differ."""

from dataclasses import replace

import numpy as np
import pytest

import steelyard
from steelyard.analysis.stats.deals import Wins, learner_effect
from steelyard.simulator.players import learner_of
from steelyard.strategies.learning import family

COIN = """
class Coin:
    factions = ["owl", "fox", "elk"]

    def __init__(self, rng, factions, calls: int = 100):
        self.factions, self.calls, self.luck, self.winner = factions, calls, rng.randrange(100), None

    def seat(self):
        return 0

    def moves(self):
        return list(range(self.calls))

    def play(self, call):
        self.winner = int(self.luck >= call) ^ (RIGGED and self.factions[1] == "owl")

    def winners(self):
        return None if self.winner is None else [self.winner]

    def sample(self, seat, rng):
        self.luck = rng.randrange(100)
"""


@pytest.mark.parametrize("spread", [0, 0.02, 0.1])
def test_an_interval_holds_the_mean_of_all_possible_learners(spread):
    rng, held = np.random.default_rng(1), 0
    for _ in range(1000):
        wins = rng.binomial(4000, rng.normal(0.5, spread, 5))
        low, high = Wins(wins.sum(), 20_000).over(learner_effect([(won, 4000) for won in wins])).interval()
        held += low <= 0.5 <= high
    assert 935 <= held <= (1000 if not spread else 975)


@pytest.mark.parametrize("lineups", [1, 2, 5, 6, 10, 12, 35])
def test_each_learner_gets_its_share_of_each_line_up(lineups):
    counts = np.bincount(learner_of(np.arange(3, 2000 * lineups, lineups), 5))
    assert counts / counts.sum() == pytest.approx([0.2] * 5, abs=0.02)


@pytest.fixture
def quirky(tmp_path, monkeypatch):
    """Gives a game in which five learners, each with a quirk, win seat 0 from 30% to 70% of its games."""

    def choose(self, turn):
        return min(
            len(turn.moves) - 1,
            [30, 45, 60, 65, 70][learner_of(turn.game_index // (self.style.games_each * self.repeats), 5)],
        )

    def path(rigged):
        (tmp_path / "coin.py").write_text(f"RIGGED = {rigged}\n{COIN}")
        return str(tmp_path / "coin.py")

    untrained = family.untrained
    monkeypatch.setattr(family.Learned, "choose", choose)
    monkeypatch.setattr(
        "steelyard.strategies.seating.back_ends.untrained", lambda *a, **k: replace(untrained(*a, **k), recipe=None)
    )
    return path


COMMON = {"strategy": "learned", "games": 10_000, "workers": 1, "engine": "python"}


def test_quirks_that_look_like_a_seats_advantage_give_no_verdict(quirky):
    found = steelyard.check(quirky(False), band=0.02, **COMMON)
    for rows, name in ((found.shares.iloc[0], "share"), (found.seats[0], "rate")):
        assert rows[name] == pytest.approx(0.54, abs=0.025)
        assert rows["low"] < 0.4 and rows["high"] > 0.68
    assert found.verdict == "inconclusive"


def test_nor_do_quirks_that_look_like_a_factions(quirky):
    found = steelyard.factions(quirky(True), **COMMON)
    owl = found.factions.set_index("name").loc["owl"]
    assert owl.low < 0.4 and owl.high > 0.68
    assert (found.matchups.query("faction == 'owl'").low < 0.4).all()


def test_a_change_that_only_some_learners_feel_is_not_sure(quirky):
    change = steelyard.compare(quirky(False), change={"calls": 61}, **COMMON).seats.iloc[0]
    assert change.change == pytest.approx(-0.03, abs=0.01)
    assert change.low < -0.07 and change.high > 0


def test_a_question_that_leaves_the_spread_out_says_so(quirky):
    def warned(entrant):
        found = steelyard.tournament(quirky(False), entrants=["random", entrant], games=60, workers=1, engine="python")
        return any("trained apart" in warning for warning in found.warnings)

    assert warned("learned") and not warned("heuristic")
