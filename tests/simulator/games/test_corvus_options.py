"""The options of Corvus, its starts and its notation, and what is refused."""

import pytest

from models.corvus import ATTACKERS, DEFAULTS, DEFENDERS, PRESETS
from steelyard import InputError
from steelyard.simulator.games import find_game
from support import Twin, begin, deal

GAME = find_game("corvus")
SMALL = "/5/1t3/2K2/3T1/5/"
REFUSED_POSITIONS = {
    "empty text": "",
    "not text": 11,
    "side of 3": "/1t1/1K1/3/",
    "side of 13": "/13/1t11/13/13/13/13/6K6/13/13/13/13/13/13/",
    "even side": "/6/1t4/2K3/6/6/6/",
    "not square": "/7/1t5/3K3/7/7/",
    "short rank": "/5/1t2/2K2/5/5/",
    "long rank": "/5/1t4/2K2/5/5/",
    "unknown piece": "/5/1t1Q1/2K2/5/5/",
    "no king": "/5/1t3/5/3T1/5/",
    "two kings": "/5/1t3/2K2/3K1/5/",
    "king on an escape square": "/K4/1t3/5/5/5/",
    "attacker on a corner": "/4t/1t3/2K2/5/5/",
    "defender on a corner": "/5/1t3/2K2/5/4T/",
    "attacker on the throne": "/5/1K3/2t2/5/5/",
    "defender on the throne": "/5/1K1t1/2T2/5/5/",
    "no piece to move": "/5/5/2K2/5/5/",
    "no square to move to": "/1tT2/1T3/2K2/5/5/",
}
refused_positions = pytest.mark.parametrize("position", REFUSED_POSITIONS.values(), ids=REFUSED_POSITIONS)


def test_defaults_are_the_rulebooks():
    assert GAME.make_rules({}).model_dump().items() >= DEFAULTS.items()


@pytest.mark.parametrize("preset", PRESETS)
def test_preset_sets_its_options_and_leaves_the_rest(preset):
    assert GAME.make_rules({"preset": preset}).model_dump() == DEFAULTS | PRESETS[preset] | {"preset": preset}


def test_option_overrides_a_preset_even_with_the_value_of_plain_corvus():
    rules = GAME.make_rules({"shieldwall": False, "preset": "copenhagen"})
    assert (rules.shieldwall, rules.exit_fort) == (False, True)
    assert GAME.make_rules(rules.changed()) == rules


def test_edge_escape_refuses_a_king_on_the_edge_and_allows_a_soldier_on_a_corner():
    assert begin("corvus", {"escape": "edge", "setup": "/t4/5/2K2/5/5/"}).moves()
    with pytest.raises(InputError):
        GAME.make_rules({"escape": "edge", "setup": "/2K2/1t3/5/5/5/"})


def test_default_rules_give_no_warning():
    assert GAME.warnings(GAME.make_rules({})) == []


def test_attackers_open_with_24_pieces_against_12_and_the_king():
    match = begin("corvus")
    assert [match.frame()["position"].count(piece) for piece in "tTK"] == [24, 12, 1]
    assert (match.seat, match.start) == (ATTACKERS, None)


def test_every_deal_is_the_setup():
    assert deal("corvus", seed=3, index=5).frame() == begin("corvus").frame()


def test_first_move_can_go_to_the_defenders():
    assert Twin("corvus", {"first_move": "defenders"}).match.seat == DEFENDERS


def test_setup_fixes_the_position_and_the_size_of_the_board():
    match = Twin("corvus", {"setup": SMALL}).match
    assert match.frame()["position"] == SMALL
    assert {move[3:] for move in match.moves()} == {"a2", "c2", "d2", "e2", "b1", "b3", "b4", "b5"}


def test_start_overrides_setup_and_first_move():
    start = {"position": SMALL, "seat": DEFENDERS}
    match = Twin("corvus", {}, start).match
    assert (match.frame()["position"], match.seat, match.start) == (SMALL, DEFENDERS, start)


@pytest.mark.parametrize("plies", [1, 10_000])
def test_max_plies_runs_from_1_to_10000(plies):
    assert GAME.make_rules({"max_plies": plies}).max_plies == plies


@pytest.mark.parametrize(
    ("name", "value"), [("max_plies", 0), ("max_plies", 10_001), ("first_move", "king"), ("king_armd", True)]
)
def test_unplayable_option_is_refused_by_name(name, value):
    with pytest.raises(InputError, match=name):
        GAME.make_rules({name: value})


@refused_positions
def test_unplayable_setup_is_refused(position):
    with pytest.raises(InputError):
        GAME.make_rules({"setup": position})


@refused_positions
def test_unplayable_start_position_is_refused(position):
    with pytest.raises(InputError):
        begin("corvus", {}, {"position": position, "seat": ATTACKERS})


def test_only_the_side_to_move_needs_a_move_at_the_start():
    king_shut_in = "/1tKt1/2t2/5/5/5/"
    assert begin("corvus", {"setup": king_shut_in}).moves()
    with pytest.raises(InputError):
        GAME.make_rules({"setup": king_shut_in, "first_move": "defenders"})
    with pytest.raises(InputError):
        begin("corvus", {}, {"position": king_shut_in, "seat": DEFENDERS})


@pytest.mark.parametrize(
    "start",
    [
        SMALL,
        {"postion": SMALL, "seat": 0},
        {"position": SMALL, "seat": 2},
        {"position": SMALL, "seat": -1},
        {"position": SMALL, "seat": "attackers"},
    ],
    ids=["not an object", "misspelt key", "seat 2", "seat -1", "seat by name"],
)
def test_malformed_start_is_refused(start):
    with pytest.raises(InputError):
        begin("corvus", {}, start)


@pytest.mark.parametrize("text", ["", "17", "d1", "d1d3", "d1-", "d-d3", "1d-3d", "d1-d3-d4"])
def test_move_that_is_not_two_squares_is_malformed(text):
    with pytest.raises(InputError):
        begin("corvus").play(text)


@pytest.mark.parametrize("move", ["b2-f2", "b2-b6", "b2-k2", "b2-b11", "g1-g2"])
def test_square_beyond_a_small_board_is_out_of_reach(move):
    Twin("corvus", {"setup": SMALL}).assert_refused(move)
