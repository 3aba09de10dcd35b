"""Each rule option of Corvus and each counter by a case of its own, on a board turned all four ways."""

import pytest

import tafl
from models.corvus import ATTACKERS, DEFENDERS
from tafl import KING_CAPTURED, KING_ESCAPED, RUNNING

board, soldiers = tafl.board, tafl.soldiers

EXIT_FORT = ("exit_fort", [DEFENDERS])
ENCIRCLED = ("encircled", [ATTACKERS])

# escape


def test_king_escapes_on_any_edge_square_with_edge_escape(board):
    game = board(attackers="b2", king="d4", seat=DEFENDERS, escape="edge")
    game.play("d4-d1")
    assert (game.ending(), game.counters()) == (KING_ESCAPED, {"edge_escapes": 1})


def test_escape_to_a_corner_is_not_counted_as_one_to_the_edge(board):
    game = board(attackers="b2", king="a4", seat=DEFENDERS)
    game.play("a4-a1")
    assert (game.ending(), game.counters()) == (KING_ESCAPED, {})


@pytest.mark.parametrize(
    ("escape", "captured", "counters"), [("corner", {"b1"}, {"corner_captures": 1}), ("edge", set(), {})]
)
def test_corner_is_hostile_only_with_corner_escape(soldiers, escape, captured, counters):
    game = soldiers("c3", "b1", escape=escape)
    assert (game.play("c3-c1"), game.counters()) == (captured, counters)


def test_soldier_enters_a_corner_and_captures_from_it_with_edge_escape(soldiers):
    assert soldiers("a5 c1", "b1 i9", escape="edge").play("a5-a1") == {"b1"}


# king_armed

KING_AND_PARTNER = {
    "moving": {"attackers": "d3", "defenders": "c3", "king": "e5"},
    "standing": {"attackers": "d3", "defenders": "e5", "king": "c3"},
    "on the throne": {"attackers": "d3", "defenders": "e5", "king": "c3", "size": 5},
}


@pytest.mark.parametrize("case", KING_AND_PARTNER.values(), ids=KING_AND_PARTNER)
def test_unarmed_king_takes_no_part_in_a_capture(board, case):
    game = board(**case, seat=DEFENDERS, king_armed=False, escape="edge")
    assert (game.play("e5-e3"), game.counters()) == (set(), {})


@pytest.mark.parametrize("case", KING_AND_PARTNER.values(), ids=KING_AND_PARTNER)
def test_capture_with_the_armed_king_is_counted(board, case):
    game = board(**case, seat=DEFENDERS, escape="edge")
    assert (game.play("e5-e3"), game.counters()) == ({"d3"}, {"king_aided_captures": 1})


def test_capture_between_two_soldiers_is_counted_under_no_special_rule(soldiers):
    game = soldiers("c3 e5", "d3 i9")
    assert (game.play("e5-e3"), game.counters()) == ({"d3"}, {})


# king_strength


@pytest.mark.parametrize(
    ("strength", "falls_on"),
    [("strong", ""), ("strong_by_throne", "e5 f4"), ("strong_on_throne", "e5 f4 f5"), ("weak", "e5 f4 f5 f6")],
)
@pytest.mark.parametrize(
    ("king", "attackers", "move"),
    [("f6", "e6 g9", "g9-g6"), ("f5", "e5 g9", "g9-g5"), ("e5", "d5 f2", "f2-f5"), ("f4", "e4 g9", "g9-g4")],
    ids=["on the throne", "beside it", "diagonal to it", "two steps away"],
)
def test_two_attackers_capture_the_king_only_where_he_is_weak(board, strength, falls_on, king, attackers, move):
    game = board(attackers=attackers, king=king, king_strength=strength)
    game.play(move)
    expected = (KING_CAPTURED, {"weak_kings_captured": 1}) if king in falls_on.split() else (RUNNING, {})
    assert (game.ending(), game.counters()) == expected


@pytest.mark.parametrize(
    ("king", "move", "ending"),
    [("b1", "c5-c1", KING_CAPTURED), ("f5", "c4-f4", RUNNING), ("d1", "d5-d2", RUNNING)],
    ids=["corner", "throne", "edge"],
)
def test_weak_king_falls_against_a_corner_but_not_the_throne_or_the_edge(board, king, move, ending):
    game = board(attackers=move[:2], king=king, king_strength="weak", edge_traps_king=True)
    game.play(move)
    assert game.ending() == ending


def test_weak_king_is_safe_moving_between_two_attackers(board):
    game = board(attackers="c3 e3 i9", king="d5", seat=DEFENDERS, king_strength="weak")
    game.play("d5-d3")
    game.play("i9-i8")
    assert game.ending() == RUNNING


def test_weak_king_is_safe_from_a_third_attacker_at_a_right_angle(board):
    game = board(attackers="c3 e3 d8", king="d3", king_strength="weak")
    game.play("d8-d4")
    assert game.ending() == RUNNING


# king_capture_on


def test_king_who_steps_into_a_closed_spot_is_counted(board):
    game = board(attackers="e5 g5 f4", king="f6", seat=DEFENDERS)
    game.play("f6-f5")
    assert game.counters() == {"kings_trapped_on_own_move": 1, "kings_trapped_by_throne": 1}


def test_king_in_a_closed_spot_falls_only_to_a_closing_move(board):
    game = board(attackers="e5 g5 f4 i9", defenders="b9", king="f6", seat=DEFENDERS, king_capture_on="closing_move")
    for move in ["f6-f5", "i9-i8", "b9-b8", "f4-f3", "b8-b7"]:
        game.play(move)
    assert game.ending() == RUNNING
    game.play("f3-f4")
    assert (game.ending(), game.counters()) == (KING_CAPTURED, {"kings_trapped_by_throne": 1})


# edge_traps_king


@pytest.mark.parametrize(
    ("attackers", "king", "move"),
    [("c1 e1 d8", "d1", "d8-d2"), ("c1 b8", "b1", "b8-b2")],
    ids=["between attackers", "beside a corner"],
)
def test_edge_and_corner_close_a_side_when_the_edge_traps_the_king(board, attackers, king, move):
    game = board(attackers=attackers, defenders="j10", king=king, edge_traps_king=True)
    game.play(move)
    assert (game.ending(), game.counters()) == (KING_CAPTURED, {"kings_trapped_by_edge": 1})


def test_edge_does_not_trap_a_king_with_an_open_side(board):
    game = board(attackers="c1 d8", king="d1", edge_traps_king=True)
    game.play("d8-d2")
    assert game.ending() == RUNNING


# The throne


def test_return_to_the_throne_is_counted(board):
    game = board(attackers="b2", king="f4", seat=DEFENDERS)
    game.play("f4-f6")
    assert game.counters() == {"throne_returns": 1}


def test_king_crosses_the_throne_but_may_not_stop_without_reentry(board):
    game = board(attackers="b2", king="f4", seat=DEFENDERS, throne_reentry=False)
    game.assert_refused("f4-f6")
    game.play("f4-f7")
    assert game.counters() == {}


@pytest.mark.parametrize(
    ("hostile", "captured", "counters"), [(True, {"e6"}, {"throne_captures": 1}), (False, set(), {})]
)
def test_throne_captures_a_soldier_only_if_hostile(soldiers, hostile, captured, counters):
    game = soldiers("d3", "e6 i9", throne_hostile=hostile)
    assert (game.play("d3-d6"), game.counters()) == (captured, counters)


def test_throne_that_is_not_hostile_closes_no_side_of_the_king(board):
    game = board(attackers="e5 g5 f2", king="f5", throne_hostile=False)
    game.play("f2-f4")
    assert game.ending() == RUNNING


# shieldwall

SHIELDWALLS = {
    "a row of two": ("c1 d2 e2 f5", "d1 e1", "f5-f1", "d1 e1"),
    "a row against a corner": ("b2 c2 d2 e5", "b1 c1 d1", "e5-e1", "b1 c1 d1"),
    "a row on each side": ("c1 d2 e2 g2 h2 i1 f5", "d1 e1 g1 h1", "f5-f1", "d1 e1 g1 h1"),
    "a row and a flanked soldier": ("c1 d2 e2 h1 f5", "d1 e1 g1", "f5-f1", "d1 e1 g1"),
    "nothing if one is not faced": ("c1 d2 f5", "d1 e1", "f5-f1", ""),
    "nothing if the far end is open": ("d2 e2 f5", "d1 e1", "f5-f1", ""),
    "nothing if the row has a gap": ("b1 c2 d2 e2 f5", "c1 e1", "f5-f1", ""),
    "nothing by filling an inward square": ("c1 d2 f1 e5", "d1 e1", "e5-e2", ""),
    "nothing away from the edge": ("c2 d3 e3 f5", "d2 e2", "f5-f2", ""),
}


@pytest.mark.parametrize(("own", "enemy", "move", "captured"), SHIELDWALLS.values(), ids=SHIELDWALLS)
def test_shieldwall_captures(soldiers, own, enemy, move, captured):
    game = soldiers(own, f"{enemy} i9", shieldwall=True)
    assert game.play(move) == set(captured.split())
    assert game.counters().get("shieldwalls", 0) == bool(captured)


def test_row_is_safe_without_the_shieldwall_option(soldiers):
    assert soldiers("c1 d2 e2 f5", "d1 e1").play("f5-f1") == set()


def test_single_faced_soldier_is_flanked_and_is_no_shieldwall(soldiers):
    game = soldiers("d1 e2 f5", "e1 i9", shieldwall=True)
    assert (game.play("f5-f1"), game.counters()) == ({"e1"}, {})


def test_king_in_the_row_counts_toward_the_two_and_survives(board):
    game = board(attackers="c1 d2 e2 f5", defenders="d1", king="e1", shieldwall=True)
    assert (game.play("f5-f1"), game.ending()) == ({"d1"}, RUNNING)


@pytest.mark.parametrize("armed", [True, False])
@pytest.mark.parametrize("king", ["c1", "d2", "f5"], ids=["past the row", "inward", "moving"])
def test_king_serves_in_a_shieldwall_only_if_armed(board, king, armed):
    defenders = "c1 d2 e2 f5".replace(king, "")
    game = board(
        attackers="d1 e1 i9", defenders=defenders, king=king, seat=DEFENDERS, shieldwall=True, king_armed=armed
    )
    assert game.play("f5-f1") == ({"d1", "e1"} if armed else set())


def test_corner_lies_on_both_of_its_edges(soldiers):
    game = soldiers("b2 c2 d1 a5", "b1 c1 i9", shieldwall=True, escape="edge")
    assert game.play("a5-a1") == {"b1", "c1"}


def test_ordinary_corner_does_not_bracket_a_row(soldiers):
    assert soldiers("b2 c2 d5", "b1 c1", shieldwall=True, escape="edge").play("d5-d1") == set()


# exit_fort

FORTS = {
    "sound wall": ("d1 g1 e2 f2", "e1", EXIT_FORT),
    "king who cannot move": ("d1 f1 e2 d2 f2", "e1", RUNNING),
    "gap in the wall": ("d1 g1 e2", "e1", RUNNING),
    "soldier that can be flanked": ("d1 d2 f1 f2 e3", "e1", RUNNING),
    "loose soldier outside a sound wall": ("d1 g1 e2 f2 e3", "e1", EXIT_FORT),
    "soldier that is loose once another has gone": ("d1 d2 f1 f2 e3 f4 g3", "e1", RUNNING),
    "soldier that can be flanked against a corner": ("a2 b2 c1", "b1", RUNNING),
    "corner as part of the wall": ("a2 a3 b2 b3 c1", "b1", EXIT_FORT),
    "king off the edge": ("c3 f3 d2 e2 d4 e4 c2 c4 f2 f4", "d3", RUNNING),
}


@pytest.mark.parametrize(("wall", "king", "ending"), FORTS.values(), ids=FORTS)
def test_exit_fort_with_a(board, wall, king, ending):
    game = board(attackers="i9", defenders=f"{wall} b9", king=king, seat=DEFENDERS, exit_fort=True)
    game.play("b9-b8")
    assert game.ending() == ending
    assert game.counters() == ({"exit_forts": 1} if ending == EXIT_FORT else {})


@pytest.mark.parametrize(("exit_fort", "ending"), [(True, EXIT_FORT), (False, RUNNING)])
def test_fort_wins_only_with_the_option_and_after_the_defenders_move(board, exit_fort, ending):
    game = board(attackers="i9", defenders="d1 g1 e2 f2", king="e1", exit_fort=exit_fort)
    game.play("i9-i8")
    assert game.ending() == RUNNING
    game.play("e1-f1")
    assert game.ending() == ending


def test_fort_with_an_attacker_inside_is_no_fort(board):
    game = board(attackers="i9 g1", defenders="c1 h1 d2 e2 f2 g2", king="d1", seat=DEFENDERS, exit_fort=True)
    game.play("d1-e1")
    assert game.ending() == RUNNING


# encirclement

RING = "b3 c2 d2 e3 d4"


@pytest.mark.parametrize(
    ("encirclement", "defenders", "ending"),
    [(True, "", ENCIRCLED), (True, "i9", RUNNING), (True, "k5", RUNNING), (False, "", RUNNING)],
    ids=["all inside", "a defender outside", "a defender on the edge", "without the option"],
)
def test_ring_wins_if_it_holds_every_defender(board, encirclement, defenders, ending):
    game = board(attackers=f"{RING} c8", defenders=defenders, king="d3", encirclement=encirclement)
    game.play("c8-c4")
    assert game.ending() == ending
    assert game.counters() == ({"encirclements": 1} if ending == ENCIRCLED else {})


def test_ring_that_leans_on_the_edge_does_not_encircle(board):
    game = board(attackers="c1 e1 c2 e2 d8", king="d2", encirclement=True)
    game.play("d8-d3")
    assert game.ending() == RUNNING


def test_ring_wins_only_after_the_attackers_move(board):
    game = board(attackers=f"{RING} c4 i9", king="d3", seat=DEFENDERS, encirclement=True)
    game.play("d3-c3")
    assert game.ending() == RUNNING
    game.play("i9-i8")
    assert game.ending() == ENCIRCLED


def test_no_move_comes_before_encirclement(board):
    game = board(attackers="b3 b4 c2 d2 e3 e4 d5 c8", defenders="c3 c4 d4", king="d3", encirclement=True)
    game.play("c8-c5")
    assert (game.ending(), game.counters()) == (("no_move", [ATTACKERS]), {})


# repetition

SHUFFLE = ["c3-c4", "i9-i8", "c4-c3", "i8-i9"]


@pytest.mark.parametrize(("rule", "winners"), [("draw", []), ("defenders_lose", [ATTACKERS])])
def test_third_occurrence_ends_the_game_whoever_moved_and_even_on_the_last_ply(soldiers, rule, winners):
    game = soldiers("c3", repetition=rule, max_plies=8)
    for move in SHUFFLE * 2:
        game.play(move)
    assert (game.ending(), game.counters()) == (("repetition", winners), {"repetitions": 1})


def test_occurrences_need_not_come_in_a_row(soldiers):
    game = soldiers("c3", repetition="draw")
    for move in [*SHUFFLE, "c3-d3", "i9-h9", "d3-e3", "h9-g9", "e3-c3", "g9-i9"]:
        game.play(move)
    assert game.ending() == ("repetition", [])


def test_same_board_with_the_other_side_to_move_is_another_position(soldiers):
    game = soldiers("c3", repetition="draw")
    for move in [*SHUFFLE, "c3-c5", "i9-i8", "c5-c4", "i8-i9", "c4-c3"]:
        game.play(move)
    assert game.ending() == RUNNING


def test_king_and_a_defender_that_change_places_make_another_position(board):
    game = board(attackers="i9", defenders="c3", king="d4", seat=DEFENDERS, repetition="draw")
    swap = ["c3-c4", "i9-i8", "d4-d3", "i8-i7", "c4-d4", "i7-i6", "d3-c3", "i6-i9"]
    for move in swap * 2:
        game.play(move)
    assert game.ending() == RUNNING
