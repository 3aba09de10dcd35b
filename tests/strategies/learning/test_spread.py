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


def test_a_tournament_is_not_sure_of_a_win_that_only_some_learners_have(quirky):
    """Calling at random wins 49.5% in seat 0. So each learner scores from 40% to 60% against that, over both seats."""
    found = steelyard.tournament(
        quirky(False), entrants=["random", "learned"], games=20_000, engine="python", workers=1
    )
    [pair], rating = found.pairs.itertuples(), found.strategies.set_index("name").loc["learned"]
    assert pair.score == pytest.approx(0.4775, abs=0.01)
    assert pair.low < 0.4 and pair.high > 0.55
    assert rating.low < -10 and rating.high > 10
    assert (found.matrix.query("first == 'learned'").eval("high - low") > 0.3).all()


CHARM = """
class Charm:
    \"""Seat 0 is dealt a card, and may win by keeping it. Else a coin names the winner, who leads throughout.\"""

    components = {"cards": ["charm", "dud", "blank", "nil"]}

    def __init__(self, rng):
        self.card, self.coin, self.made, self.kept = rng.choice(self.components["cards"]), rng.randrange(2), 0, 0

    def seat(self):
        return self.made % 2

    def moves(self):
        return list(range(100)) if not self.made else ["on"]

    def play(self, move):
        self.kept, self.made = self.kept or int(not self.made and move > 50), self.made + 1

    def dealt(self, seat):
        return [] if seat else [self.card]

    def counters(self):
        return {"kept": self.kept}

    def scores(self):
        return [self.made * (seat == self.coin) for seat in range(2)]

    def winners(self):
        return None if self.made < 8 else [0 if self.kept and WINS else self.coin]

    def sample(self, seat, rng):
        pass
"""


@pytest.fixture
def charm(quirky, tmp_path):
    """Gives a game in which three of the five learners keep the card."""

    def path(wins):
        (tmp_path / "charm.py").write_text(CHARM.replace("WINS", wins))
        return str(tmp_path / "charm.py")

    return path


def test_a_card_that_only_some_learners_can_use_is_not_flagged(charm):
    card = steelyard.cards(charm("self.card == 'charm'"), **COMMON).cards.set_index("id").loc["charm"]
    assert card.effect == pytest.approx(0.6 * 0.5 * 0.75, abs=0.03)
    assert card.low < 0.02 and card.high > 0.4 and not card.flagged


def test_a_card_that_all_learners_gain_from_is_flagged(charm):
    path = charm("self.card == 'charm' or self.card == 'charm'")
    card = steelyard.cards(path, **COMMON).cards.set_index("id").loc["charm"]
    assert card.flagged and 0.33 < card.low < 0.375 < card.high < 0.42


def test_a_rule_that_only_some_learners_use_has_a_wide_interval(charm):
    [rule] = steelyard.usage(charm("True"), **COMMON).rules.itertuples()
    assert rule.rate == pytest.approx(0.6, abs=0.02)
    assert rule.low < 0.2 and rule.high > 0.9


def test_so_has_a_lead_that_only_some_learners_overturn(charm):
    leader = steelyard.leads(charm("True"), **COMMON).leaders.iloc[0]
    assert leader.rate == pytest.approx(0.7, abs=0.05)
    assert leader.low < 0.45 and leader.high > 0.9


def test_one_learner_plays_all_the_replays_of_a_deal(charm):
    """No learner here ever varies, so the deal decides all. A change of learner would look like a choice."""
    assert steelyard.luck(charm("True"), **COMMON | {"games": 400}).deal.share[0] == pytest.approx(1)
