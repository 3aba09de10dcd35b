import math
from functools import cache
from itertools import pairwise

import numpy as np
import pytest

import steelyard
from steelyard.simulator.games import NAMES, find_game
from steelyard.strategies.family import LADDER
from steelyard.strategies.seating.seats import make_player, roster_of


@cache
def rate(name, seat, own, others):
    games = 40 if name == "corvus" and "expert" in (own, others) else 1500
    row = steelyard.simulate(name, games=games, seed=11, strategy={"all": others, seat: own}).seats.loc[seat]
    return row["rate"], row["rate"] * (1 - row["rate"]) / games


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize(("lower", "upper"), list(pairwise(LADDER)))
def test_each_rung_does_better_against_the_one_below_than_that_does_itself(name, seat, lower, upper):
    (better, its_variance), (base, variance) = rate(name, seat, upper, lower), rate(name, seat, lower, lower)
    assert better >= base if base > 0.95 else better - base > 1.96 * math.sqrt(variance + its_variance)


@pytest.mark.parametrize("name", ["codex", "corvus"])
@pytest.mark.parametrize(("lower", "upper"), list(pairwise(LADDER)))
def test_each_rung_wins_two_games_in_three_against_the_one_below(name, lower, upper):
    assert np.mean([rate(name, seat, upper, lower)[0] for seat in (0, 1)]) >= 0.65


@pytest.mark.parametrize(("name", "rules"), [("codex", {"target_points": 6}), ("corvus", {"preset": "brandubh"})])
def test_more_playouts_beat_fewer(name, rules):
    many, few = "mcts,playouts=300,horizon=30", "mcts,playouts=10,horizon=30"
    runs = [steelyard.simulate(name, games=40, rules=rules, strategy={"all": few, seat: many}) for seat in (0, 1)]
    assert sum(run.seats.loc[seat, "wins"] for seat, run in enumerate(runs)) > 40 + 1.96 * math.sqrt(20)


@pytest.mark.parametrize(("name", "rules"), [("coraxis", {}), ("codex", {"players": 3})])
def test_no_strategy_changes_its_move_when_only_hidden_things_change(name, rules):
    found = find_game(name)
    rules, roster = found.make_rules(rules), roster_of(found)
    players = [make_player(found, rules, spec) for spec in [*roster.presets, "mcts,playouts=20"]]
    match, differed = found.deal(rules, 2, 0), 0
    for step in range(45):
        twin = match.resample_hidden(step)
        assert twin.view(twin.seat) == match.view(match.seat)
        differed += twin.frame() != match.frame()
        assert [twin.suggest(player, step) for player in players] == [match.suggest(player, step) for player in players]
        match.play(match.suggest(players[0], step))
    assert differed > 40
