import math
from functools import cache

import pytest

import steelyard
from steelyard.strategies.seating.seats import make_player
from support import begin, deal

GAMES = 5000
KINDS = {"raven": 6, "cat": 2, "worm": 4, "wind": 2, "leaf": 6, "farmer": 1, "wife": 1}
TABLE = [
    tile
    for tile, count in (dict.fromkeys(["plum", "pear", "cherry", "apple"], 5) | KINDS).items()
    for _ in range(count)
]
PLUM, PEAR, RAVEN, CAT, WORM, LEAF, FARMER = map(
    TABLE.index, ["plum", "pear", "raven", "cat", "worm", "leaf", "farmer"]
)


@cache
def rates(players, seat, spec):
    run = steelyard.simulate("coraxis", games=GAMES, players=players, strategy={"all": "memory", seat: spec}, seed=5)
    return run.seats["rate"]


@pytest.mark.parametrize("players", [2, 3, 4, 5])
@pytest.mark.parametrize("seat", [0, 1])
def test_expert_does_better_than_perfect_memory(players, seat):
    better, base = rates(players, seat, "expert")[seat], rates(players, 0, "memory")[seat]
    assert better - base > 1.96 * math.sqrt((better * (1 - better) + base * (1 - base)) / GAMES)


@pytest.mark.parametrize("players", [2, 3, 4, 5])
@pytest.mark.parametrize("spec", ["expert", "selfish"])
def test_planners_do_not_wait_each_other_out(players, spec):
    run = steelyard.simulate("coraxis", games=500, players=players, strategy=spec, rules={"max_turns": 150}).to_dict()
    assert run["unfinished"] == 0
    assert run["mean_length"] < 30


def play_turn(moves, seed, nest=("plum", "pear"), **rules):
    """Plays the moves and then one turn of the expert, who has a fresh mind for each reveal."""
    mix = "/".join(str(nest.count(fruit)) for fruit in ("plum", "pear", "cherry", "apple"))
    rules = {"players": 2, "nest_size": len(nest), "nest_mix": mix} | rules
    match = begin("coraxis", rules, {"table": TABLE, "nests": [list(nest)]})
    for move in moves:
        match.play(str(move))
    seat, expert = match.seat, make_player(match.game, match.rules, "expert")
    while match.seat == seat and not match.result()["end"]:
        match.play(match.suggest(expert, seed))
    return match


@pytest.mark.parametrize("seed", range(5))
def test_a_sure_win_is_taken(seed):
    assert play_turn([PLUM, PEAR, RAVEN, RAVEN + 1], seed).result()["winners"] == [1]


@pytest.mark.parametrize("seed", range(5))
def test_the_farmer_feeds_worms_to_keep_ravens_from_a_player_about_to_win(seed):
    shown = [PLUM, PEAR, WORM, WORM + 1, RAVEN, RAVEN + 1, LEAF, LEAF + 1]
    assert play_turn(shown, seed).state.public.eating >= 1


@pytest.mark.parametrize("seed", range(5))
def test_a_raven_player_wakes_the_cat_when_every_raven_is_eating(seed):
    shown = [CAT, PLUM, PEAR, LEAF, LEAF + 1, RAVEN, RAVEN + 1, WORM, WORM + 1]
    shown += [RAVEN + 2, RAVEN + 3, WORM + 2, WORM + 3, PLUM, PEAR, LEAF, LEAF + 1]
    assert play_turn(shown, seed, nest=("plum",) * 5).state.public.eating == 0


@pytest.mark.parametrize(
    "rules",
    [
        {"farmer_reveals": 8, "raven_reveals": 8, "raven_tiles": 16, "worm_tiles": 12, "catch_size": 8},
        {"farmer_reveals": 2, "raven_reveals": 2, "players": 5},
        {"cat_tiles": 0, "worm_tiles": 10},
        {"cat_tiles": 24},
        {"fruit_tiles": 15, "raven_tiles": 2, "catch_size": 1, "nest_size": 30, "nest_mix": "random"}
        | dict.fromkeys(["cat_tiles", "worm_tiles", "wind_tiles", "leaf_tiles"], 0),
        {"fruit_tiles": 1, "raven_tiles": 2, "catch_size": 1, "nest_size": 2, "raven_reveals": 8}
        | dict.fromkeys(["cat_tiles", "wind_tiles", "leaf_tiles"], 0),
    ],
)
@pytest.mark.parametrize("spec", ["expert,noise=0.2", "planner,raven_gain=-100,farmer_explore=100", "novice"])
@pytest.mark.slow
def test_odd_tables_are_played_legally(rules, spec):
    steelyard.simulate("coraxis", games=30, strategy=spec, rules=rules | {"max_turns": 60})
    match = deal("coraxis", rules | {"max_turns": 25})
    player = make_player(match.game, match.rules, spec)
    while match.moves():
        match.play(match.suggest(player, len(match.moves())))
