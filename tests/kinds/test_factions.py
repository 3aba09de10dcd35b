"""Factions: line-ups, their rotation through the seats, and telling a faction from its seat."""

import json
from collections import Counter
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import steelyard
from steelyard.analysis.stats.intervals import rate_interval
from steelyard.simulator.lineups import Lineups
from support import assert_rate

RANDOM = {"strategy": "random", "workers": 1}


def test_a_seat_and_a_faction_are_each_recovered_to_within_a_point():
    found = steelyard.factions("powers.py", games=60_000, **RANDOM)
    assert found.factions.name[0] == "ember"
    assert list(found.factions.rate) == pytest.approx([0.6, *[0.5 - 0.1 / 3] * 3], abs=0.01)
    assert list(found.factions.verdict) == ["unfair", "fair", "fair", "fair"]
    assert list(found.seats.rate) == pytest.approx([0.7, 0.3], abs=0.01)
    assert len(found.matchups) == 12
    for row in found.matchups.itertuples():
        assert row.low < 0.5 + 0.1 * ((row.faction == "ember") - (row.against == "ember")) < row.high < row.low + 0.04


@pytest.mark.parametrize(
    ("strategy", "games", "first", "ember"),
    # At random, the first seat resigns half its games: ember wins 0.8 / 2 in that seat, and 1 - 0.6 / 2 in the other.
    [("random", 12_000, 0.35, 0.55), pytest.param("expert", 1500, 0.7, 0.6, marks=pytest.mark.slow)],
)
def test_the_rates_are_exact(strategy, games, first, ember):
    run = steelyard.simulate("powers.py", rules={"may_resign": True}, strategy=strategy, games=games)
    assert_rate(run.seats.wins[0] / 2, games / 2, first)
    assert_rate(run.factions.rate["ember"] * games / 4, games / 4, ember)


@pytest.mark.parametrize(
    ("first", "power", "code", "told"),
    [(0, 0, 0, "The factions are fair"), (0, 10, 1, "ember is too strong"), (20, 0, 1, "Unfair. Seat 0")],
)
def test_check_is_fair_only_if_seats_and_factions_are(command, first, power, code, told):
    done = command(f"check powers.py --strategy random --workers 1 --rule first={first} --rule power={power}")
    assert (done.code, told in done.out) == (code, True), done.out


def test_a_sweep_and_a_change_show_the_factions():
    rules = {"first": 0}
    swept = steelyard.sweep("powers.py", rules=rules, vary={"power": [0, 10]}, games=10_000, **RANDOM)
    assert list(swept.cells.verdict) == ["fair", "unfair"]
    change = steelyard.compare("powers.py", rules=rules, change={"power": 0}, games=10_000, **RANDOM).factions.iloc[0]
    assert change["name"] == "ember" and change.low < -0.1 < change.high < 0


@pytest.mark.slow
@pytest.mark.parametrize("by_seat", [False, True])
def test_the_deal_is_the_unit(by_seat):
    """Each deal is won by one faction in all its rotations, or else by one seat."""
    ours, naive = [], []
    for seed in range(150):
        run = steelyard.simulate("omens.py", rules={"by_seat": by_seat}, games=600, seed=seed, **RANDOM)
        row, games = (run.seats.iloc[0], 600) if by_seat else (run.factions.loc["clan0"], 450)
        ours.append(row.low < 1 / 3 < row.high)
        low, high = rate_interval(row.rate * games, games)
        naive.append(low < 1 / 3 < high)
    assert np.mean(naive) < 0.85 and np.mean(ours) >= 0.92


@pytest.mark.parametrize(("count", "seats"), [(2, 2), (4, 2), (3, 3), (5, 3), (6, 4), (5, 1)])
def test_every_lineup_is_played_equally_often(count, seats):
    every = list(permutations(range(count), seats))
    played = Lineups(tuple("abcdef"[:count]), seats, 7).table(np.arange(2 * len(every)))
    assert Counter(map(tuple, played.tolist())) == dict.fromkeys(every, 2)


@pytest.mark.parametrize(("count", "seats"), [(40, 6), (17, 5), (16, 16), (200, 2)])
def test_many_lineups_are_sampled_evenly(count, seats):
    played = Lineups(tuple(map(str, range(count))), seats, 0).table(np.arange(count * seats * 20))
    assert all(len(set(lineup)) == seats for lineup in played.tolist())
    for seat in played.T:
        assert set(np.bincount(seat)) == {seats * 20}
    assert len({frozenset(lineup[:2]) for lineup in played.tolist()}) > 4 * count


def test_the_order_of_lineups_never_changes():
    """Kept runs rely on it."""
    assert [Lineups(tuple("abcd"), 3, 0).named(index) for index in (0, 1, 3, 24)] == [
        "a/c/b",
        "c/b/a",
        "b/d/c",
        "a/c/b",
    ]
    assert Lineups(tuple("abcdefghijkl"), 5, 1).named(100) == "d/c/k/i/g"


def test_rotations_share_a_deal_and_records_name_their_lineup(command):
    steelyard.simulate("powers.py", games=12, records="games.jsonl", out="run", **RANDOM)
    records = [json.loads(line) for line in Path("games.jsonl").read_text().splitlines()]
    lineups = [record["rules"]["factions"].split("/") for record in records]
    assert [record["start"] for record in records[::2]] == [record["start"] for record in records[1::2]]
    assert lineups[::2] == [lineup[::-1] for lineup in lineups[1::2]]
    assert pd.read_parquet("run/games")[["faction_0", "faction_1"]].to_numpy().tolist() == lineups
    assert command("replay games.jsonl").code == 0
    assert f"with the factions {'/'.join(lineups[5])}" in command("show run 5").out
    Path("bare.jsonl").write_text(json.dumps(records[0] | {"rules": {}}))
    assert "Say who had which faction" in command("replay bare.jsonl").err


def test_kept_work_resumes_in_the_middle_of_a_deal():
    whole = steelyard.simulate("omens.py", games=40_000, strategy="random").to_dict()
    steelyard.simulate("omens.py", games=1000, out="run", **RANDOM)
    resumed = steelyard.simulate("omens.py", games=40_000, out="run", **RANDOM)
    for run in (resumed, steelyard.load("run")):
        assert run.to_dict() | {"seconds": 0} == whole | {"seconds": 0}


@pytest.mark.parametrize("lineup", ["ember/tide", " Ember / TIDE", "ember,tide", ["ember", "tide"]])
def test_a_rule_fixes_the_lineup(lineup):
    run = steelyard.simulate("powers.py", rules={"factions": lineup}, games=4000, **RANDOM)
    assert run.to_dict()["rules"]["factions"] == "ember/tide" and run.factions.empty
    assert_rate(run.seats.wins[0], 4000, 0.8)


def test_a_fixed_lineup_may_name_a_faction_twice():
    run = steelyard.simulate(
        "omens.py", players=5, rules={"factions": "clan0/clan1/clan2/clan3/clan0"}, games=9, **RANDOM
    )
    assert run.games == 9


LISTED = 'factions = ("ember", "tide", "stone", "gale")'


@pytest.mark.parametrize(
    ("line", "edit", "told"),
    [
        ("simulate omens.py --players 5", None, "4 factions for 5 seats"),
        ("simulate edited.py", (LISTED, "factions = ['ember']"), "1 faction for 2 seats"),
        ("simulate edited.py", (LISTED, ""), "the class should list them"),
        ("simulate edited.py", (LISTED, "factions = ['a', 'b', 'A']"), "listed twice"),
        ("simulate edited.py", (LISTED, "factions = ['a/b', 'c']"), "cannot be called 'a/b'"),
        ("simulate edited.py", (LISTED, "factions = range(10**9)"), "limit of 200"),
        ("simulate edited.py", ("factions, first", "factions=None, first"), "remove the default"),
        ("simulate powers.py --rule factions=embre/tide", None, "Did you mean 'ember'?"),
        ("simulate powers.py --rule factions=ember", None, "names 1 faction, for 2 seats"),
        ("factions powers.py --rule factions=ember/tide", None, "cannot tell a faction from its seat"),
        ("factions coraxis", None, "has no factions"),
    ],
)
def test_a_slip_is_named(command, edited, line, edit, told):
    if edit:
        edited("powers.py", edit)
    done = command(f"{line} --strategy random")
    assert (done.code, told in done.err) == (2, True), done.err


def test_the_attribute_alone_means_nothing(edited):
    game = edited("powers.py", ("factions, first=20", "factions='ab', first=20"))
    summary = steelyard.simulate(game, games=10, **RANDOM).to_dict()
    assert summary["rules"]["factions"] == "ab" and "factions" not in summary


def test_factions_may_be_an_enum(edited):
    game = edited(
        "powers.py",
        (LISTED, "factions = __import__('enum').Enum('Kind', 'ember tide')"),
        ('] == "ember"', '].name == "ember"'),
    )
    assert steelyard.factions(game, games=2000, **RANDOM).factions.name[0] == "ember"


def test_in_a_cooperative_game_a_faction_is_set_beside_the_average(edited):
    game = edited(
        "powers.py",
        (LISTED, f"{LISTED}\n    sides = ['crew']\n    together = True"),
        ('== "ember") - (', '== "ember") + ('),
        ("[self.winner]", "[] if self.winner else [0, 1]"),
    )
    found = steelyard.factions(game, rules={"first": -20, "power": 30}, games=20_000, **RANDOM)
    # The crew wins 60% with ember and 30% without. Each other faction sits beside ember in a third of its games.
    assert list(found.factions.rate) == pytest.approx([0.6, 0.4, 0.4, 0.4], abs=0.025)
    assert found.factions.without[0] == pytest.approx(0.3, abs=0.02)
    assert found.factions.target[0] == pytest.approx(0.45, abs=0.02)
    assert found.factions.verdict[0] == "unfair" and found.matchups.empty


def test_a_role_that_is_in_most_games_is_not_hidden_by_the_average(edited):
    game = edited(
        "powers.py",
        (LISTED, f"{LISTED}\n    sides, together, players = ['crew'], True, 3"),
        ('((factions[0] == "ember") - (factions[1] == "ember"))', '("ember" in factions)'),
        ("[self.winner]", "[] if self.winner else [0, 1, 2]"),
    )
    # 75% with ember is within a tenth of the average, 69%, but far from the 50% without it.
    assert (
        steelyard.factions(game, rules={"first": 0, "power": 25}, games=20_000, **RANDOM).factions.verdict[0]
        == "unfair"
    )


def test_a_factions_own_card_does_not_get_its_credit(edited):
    game = edited(
        "powers.py",
        (LISTED, f"{LISTED}\n    components = factions"),
        ("        self.chance =", "        self.cards = factions\n        self.chance ="),
        ("    def seat(self):", "    def dealt(self, seat):\n        return [self.cards[seat]]\n\n    def seat(self):"),
    )
    found = steelyard.cards(game, games=12_000, **RANDOM).cards
    assert not found.flagged.any() and found.effect.abs().max() < 1e-9


def test_verify_finds_a_fault_of_one_matchup(command, edited):
    game = edited(
        "powers.py", ("        self.chance =", "        assert factions != ['gale', 'stone']\n        self.chance =")
    )
    assert steelyard.verify(game, out=".").record["rules"]["factions"] == "gale/stone"
    assert "AssertionError" in command("replay edited-fault.jsonl").err
    assert "(gale/stone)" in command(f"simulate {game} --strategy random --workers 1").err
