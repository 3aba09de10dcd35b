"""What Corvus's players do in set positions and in whole games."""

import json

import pytest

import steelyard
from steelyard.simulator.games.corvus import GAME
from steelyard.strategies.games.corvus import ROSTER
from steelyard.strategies.seating.seats import make_player
from support import begin


def choices(spec, position, seat, **options):
    match = begin("corvus", options, {"position": position, "seat": seat})
    player = make_player(GAME, match.rules, spec)
    return {match.suggest(player, seed) for seed in range(20)}


def play(strategy, games, **rules):
    return steelyard.simulate("corvus", games=games, strategy=strategy, rules=rules, workers=1).to_dict()


@pytest.mark.parametrize(
    ("weights", "position", "seat", "moves"),
    [
        ("material=1", "/7/1tT4/7/5K1/7/3t3/7/", 0, {"d6-d2"}),
        ("king_distance=-1", "/7/3t3/7/1t1K1t1/7/7/7/", 1, {"d4-d7"}),
        ("king_lines=1", "/7/3t3/7/3K1t1/7/3t3/7/", 1, {"d4-a4"}),
        ("king_breakout=1", "/7/7/7/2TK1t1/7/3t3/7/", 1, {"d4-d1"}),
        ("blocking=1", "/2K1t2/7/7/7/1t5/7/7/", 0, {"b5-b1"}),
        ("king_contact=1", "/7/2K4/7/7/1t5/7/7/", 0, {"b5-b2"}),
        ("approach=1", "/7/2K4/7/7/7/2t4/7/", 0, {"c6-c3"}),
        ("corner_guard=1", "/7/7/7/1t3K1/7/7/7/", 0, {"b4-b2", "b4-b6"}),
        ("ring=1", "/7/1t5/7/5K1/2t4/7/7/", 0, {"b2-b4", "b2-b6", "c5-c3", "c5-c1"}),
        ("", "/2K1t2/7/7/7/1t5/7/7/", 1, {"c1-a1"}),
        ("", "/7/2t4/1tKt3/7/7/2t4/7/", 0, {"c6-c4"}),
    ],
)
def test_a_weight_alone_picks_the_moves_that_have_its_feature(weights, position, seat, moves):
    assert choices(f"heuristic,{weights}", position, seat) == moves


def test_an_attacker_blocks_on_the_side_where_the_king_would_escape():
    assert choices("heuristic,blocking=1", "/2K2t1/7/3t3/7/1t5/7/7/", 0) == {"b5-b1"}


def test_an_unarmed_king_is_not_sent_to_capture():
    position = "/7/1Tt4/7/3K3/7/5t1/7/"
    assert choices("heuristic,material=1", position, 1) == {"d4-d2"}
    assert len(choices("heuristic,material=1", position, 1, king_armed=False)) > 5


@pytest.mark.parametrize("preset", ["corvus", "fetlar", "copenhagen", "brandubh", "tablut"])
@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("spec", ["expert", "tactician"])
def test_a_search_beats_novice_in_every_preset_and_role(spec, preset, seat):
    assert play({"all": "novice", seat: spec}, 6, preset=preset)["seats"][seat]["rate"] >= 5 / 6


@pytest.mark.parametrize("preset", ["fetlar", "copenhagen"])
@pytest.mark.parametrize("spec", ["expert", "tactician"])
def test_searching_attackers_close_a_ring_whenever_one_move_would(spec, preset, tmp_path):
    path, rules = tmp_path / "games.jsonl", {"preset": preset}
    steelyard.simulate("corvus", games=1000, rules=rules, strategy="steady", records=path, workers=1)
    rings = [game for game in map(json.loads, path.read_text().splitlines()) if game["result"]["end"] == "encircled"]
    assert len(rings) > 40
    for game in rings:
        match = begin("corvus", rules)
        for move in game["moves"][:-1]:
            match.play(move)
        match.play(match.suggest(make_player(GAME, match.rules, spec), 0))
        assert match.result()["winners"] == [0]


def test_tactician_attackers_win_some_games_by_a_ring():
    # Only one win in six is a ring, since taking the king or his last move wins as well. So it takes 48 games
    # for three rings to be all but sure; in 16 they are a toss of a coin.
    assert play(["tactician", "steady"], 48, preset="fetlar")["ends"]["encircled"] >= 3


@pytest.mark.parametrize(
    ("spec", "games"), [("novice", 200), ("casual", 200), ("steady", 200), ("expert", 50), ("tactician", 8)]
)
def test_self_play_games_differ(spec, games, tmp_path):
    path = tmp_path / "games.jsonl"
    steelyard.simulate("corvus", games=games, strategy=spec, rules={"max_plies": 20}, records=path, workers=1)
    assert len({tuple(json.loads(line)["moves"]) for line in path.read_text().splitlines()}) == games


@pytest.mark.parametrize("spec", ["novice", "casual", "steady", *ROSTER.styles])
def test_self_play_seldom_reaches_the_cap(spec):
    assert play(spec, 500)["unfinished"] < 5


def test_defenders_shun_a_repetition_that_would_lose():
    blind, wary = (play(spec, 300, preset="copenhagen")["ends"] for spec in ("steady,repetition=0", "steady"))
    assert wary["repetition"] < blind["repetition"] / 2
