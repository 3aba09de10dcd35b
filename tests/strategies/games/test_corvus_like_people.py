"""Corvus's fitted players: their results beside people's, their lapses, and what their parameters do."""

import math
from collections import Counter
from random import Random

import numpy as np
import pytest

import steelyard
from models.corvus import write_position
from steelyard.reports.games.corvus_people import measured
from steelyard.simulator.compiled.jit import routine
from steelyard.simulator.games.corvus import GAME
from steelyard.simulator.games.corvus.position import read_position
from steelyard.strategies.games.corvus.appraisal import appraise
from steelyard.strategies.games.corvus.fitted import shipped
from steelyard.strategies.games.corvus.habits import list_by_habit
from steelyard.strategies.seating.seats import make_player
from support import begin

PRESETS = ["copenhagen", "brandubh", "tablut"]


def play(strategy, games, seed=2, **rules):
    return steelyard.simulate("corvus", games=games, strategy=strategy, rules=rules, seed=seed, workers=1)


@pytest.mark.slow
@pytest.mark.parametrize("preset", PRESETS)
def test_the_figures_that_reports_give_for_casual_are_those_of_its_games(preset):
    told = measured()[preset]["casual"]
    run = play("casual", told["games"], told["seed"], preset=preset)
    assert (run.seats.loc[1, "wins"], run.seats["wins"].sum()) == (told["wins"], told["decided"])
    assert round(run.to_dict()["mean_length"], 1) == told["length"]


@pytest.mark.parametrize(
    ("preset", "share", "within", "length"), [("copenhagen", 0.56, 0.04, 53.5), ("brandubh", 0.6, 0.08, 22)]
)
def test_casual_games_end_as_peoples_do_under_the_fitted_rules(preset, share, within, length):
    run = play("casual", 3000, preset=preset)
    assert run.seats.loc[1, "rate"] == pytest.approx(share, abs=within)
    assert run.to_dict()["mean_length"] == pytest.approx(length, rel=1 / 3)


@pytest.mark.slow
@pytest.mark.parametrize("preset", PRESETS)
def test_expert_beats_casual_in_both_roles_and_gives_neither_side_three_games_in_four(preset):
    for seat in (0, 1):
        assert play({"all": "casual", seat: "expert"}, 50, preset=preset).seats.loc[seat, "low"] > 0.6
    assert 0.25 <= play("expert", 200, preset=preset).seats.loc[1, "rate"] <= 0.75


@pytest.mark.parametrize("preset", ["corvus", *PRESETS])
@pytest.mark.parametrize("seat", [0, 1])
def test_casual_beats_novice_in_every_preset_and_role(preset, seat):
    assert play({"all": "novice", seat: "casual"}, 200, preset=preset).seats.loc[seat, "low"] > 0.8


def choices(spec, position, seat, times):
    match = begin("corvus", {}, {"position": position, "seat": seat})
    player = make_player(GAME, match.rules, spec)
    return Counter(match.suggest(player, seed) for seed in range(times))


@pytest.mark.parametrize(
    ("position", "seat", "right", "rate"),
    [
        ("/7/2t4/1tKt3/7/4T2/2t4/7/", 0, "c6-c4", ("missed_wins", 0)),
        ("/2K1t2/7/7/4T2/1t5/7/7/", 1, "c1-a1", ("missed_wins", 1)),
        ("/2K1t2/7/7/4T2/1t5/7/7/", 0, "b5-b1", ("blunders", (0, 1))),
    ],
)
def test_casual_lapses_at_the_fitted_rate(position, seat, right, rate):
    assert choices("casual,lapses=0", position, seat, 200) == {right: 200}
    expected = 10 * shipped()[rate[0]][rate[1]] * 3000
    lapses = 3000 - choices("casual,lapses=10", position, seat, 3000)[right]
    assert lapses == pytest.approx(expected, abs=4 * math.sqrt(expected))


def test_greed_makes_it_take_or_leave_a_soldier():
    position = "/7/1tT4/7/2t1Kt1/4t2/3t3/7/"
    assert choices("casual,greed=1000,candidates=500", position, 0, 50).keys() == {"d6-d2"}
    assert "d6-d2" not in choices("casual,greed=-1000", position, 0, 50)


@pytest.mark.parametrize(
    ("strategy", "rules", "warned"),
    [
        ("casual", {"preset": "tablut"}, 1),
        ("casual", {"escape": "edge"}, 1),
        ("casual", {}, 0),
        ("steady", {"escape": "edge"}, 0),
    ],
)
def test_a_run_warns_where_casual_is_known_to_be_unlike_people(strategy, rules, warned):
    assert sum("than people do" in warning for warning in play(strategy, 4, **rules).warnings) == warned


@routine
def look(rules, board, agent_state):
    list_by_habit(rules, board, agent_state, agent_state)
    appraise(rules, board, agent_state, 0)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_turned_or_mirrored_board_looks_the_same(preset):
    """A slip in a shift or a mask would favour one edge."""

    def seen(ranks, seat):
        pieces = {(file, rank): piece for (rank, file), piece in np.ndenumerate(ranks) if piece != "."}
        twin = begin("corvus", {"preset": preset}, {"position": write_position(pieces, len(ranks)), "seat": seat})
        mind = make_player(GAME, twin.rules, "casual").agent_state
        look(GAME.packed(twin.rules), twin.state.public, mind)
        return sorted(mind["values"][: len(twin.moves())]), list(mind["sizes"]), list(mind["hopes"])

    rng, looked = Random(0), 0
    for _ in range(6):
        match = begin("corvus", {"preset": preset})
        for ply in range(80):
            if not (moves := match.moves()):
                break
            if ply % 7 == 0:
                ranks = np.array([list(rank) for rank in read_position(match.frame()["position"])])
                assert seen(ranks, match.seat) == seen(ranks.T, match.seat) == seen(np.rot90(ranks), match.seat)
                looked += 1
            match.play(rng.choice(moves))
    assert looked > 20
