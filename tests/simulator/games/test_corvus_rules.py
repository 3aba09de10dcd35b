"""Each rule of Corvus by a case of its own, played by the engine and the model together.

Every case is played four times, with the board turned a quarter each time.
"""

import pytest

import tafl
from models.corvus import ATTACKERS, DEFENDERS, write_square
from tafl import KING_CAPTURED, KING_ESCAPED, RUNNING

board, soldiers = tafl.board, tafl.soldiers

# Moving


def test_soldier_slides_like_a_rook_up_to_any_piece(soldiers):
    game = soldiers("c3 c6", "f3")
    assert game.reach("c3") == {"a3", "b3", "d3", "e3", "c1", "c2", "c4", "c5"}


def test_king_slides_like_a_rook_up_to_any_piece(board):
    game = board(attackers="f3", defenders="c6", king="c3", seat=DEFENDERS)
    assert game.reach("c3") == {"a3", "b3", "d3", "e3", "c1", "c2", "c4", "c5"}


FORBIDDEN_MOVES = {
    "move diagonally": "c3-d4",
    "stand still": "c3-c3",
    "jump a friend": "c3-c7",
    "jump an enemy": "c3-g3",
    "land on a friend": "c3-c6",
    "land on an enemy": "c3-f3",
    "move for the enemy": "f3-f4",
    "come from an empty square": "d4-d5",
}


@pytest.mark.parametrize("move", FORBIDDEN_MOVES.values(), ids=FORBIDDEN_MOVES)
def test_piece_may_not(soldiers, move):
    soldiers("c3 c6", "f3").assert_refused(move)


def test_soldier_crosses_the_empty_throne_but_may_not_stop_on_it(soldiers):
    game = soldiers("c6")
    game.assert_refused("c6-f6")
    assert {"e6", "g6", "k6"} <= game.reach("c6")


def test_soldier_cannot_cross_the_king_on_his_throne(soldiers):
    soldiers("c6", king="f6").assert_refused("c6-g6")


def test_soldier_may_not_enter_a_corner(soldiers):
    game = soldiers("a5")
    game.assert_refused("a5-a1")
    game.assert_refused("a5-a11")
    assert {"a2", "a10"} <= game.reach("a5")


def test_king_may_cross_the_throne_or_return_to_it(board):
    game = board(attackers="b2", king="f4", seat=DEFENDERS)
    assert {"f6", "f7"} <= game.reach("f4")


def test_sides_take_turns(soldiers):
    game = soldiers("c3")
    first = game.match.seat
    game.play("c3-c4")
    assert game.match.seat == 1 - first
    game.play("i9-i8")
    assert (game.match.seat, game.match.result()["length"]) == (first, 2)


# Capturing soldiers


def test_soldier_flanked_by_two_enemies_is_captured_and_scored(soldiers):
    game = soldiers("c3 e5", "d3")
    mover = game.match.seat
    assert game.play("e5-e3") == {"d3"}
    assert game.match.result()["scores"] == ([1, 0] if mover == ATTACKERS else [0, 1])


def test_soldier_is_flanked_along_the_edge_too(soldiers):
    assert soldiers("c1 e5", "d1").play("e5-e1") == {"d1"}


def test_one_move_captures_in_three_directions(soldiers):
    game = soldiers("d8 b3 f3 d1", "c3 e3 d2")
    assert game.play("d8-d3") == {"c3", "e3", "d2"}
    assert sum(game.match.result()["scores"]) == 3


def test_soldier_between_enemies_at_a_right_angle_is_safe(soldiers):
    assert soldiers("d2 e5", "d3").play("e5-e3") == set()


def test_two_soldiers_in_a_row_are_safe(soldiers):
    assert soldiers("b3 e5", "c3 d3").play("e5-e3") == set()


def test_soldier_is_not_captured_by_its_own_side(soldiers):
    assert soldiers("c3 d3 e5").play("e5-e3") == set()


def test_moving_between_two_enemies_is_safe_also_after_their_next_move(soldiers):
    game = soldiers("d5", "c3 e3 i9")
    assert game.play("d5-d3") == set()
    assert game.play("i9-i8") == set()


def test_sliding_past_a_soldier_captures_nothing(soldiers):
    assert soldiers("c3 e5", "d3").play("e5-e2") == set()


@pytest.mark.parametrize("far_side", ["k2", "k3", "k4"])
def test_edge_is_not_hostile_and_the_board_does_not_wrap(soldiers, far_side):
    assert soldiers(f"b5 {far_side}", "a3").play("b5-b3") == set()


@pytest.mark.parametrize(("victim", "move"), [("b1", "c3-c1"), ("a2", "c3-a3")])
def test_soldier_is_captured_against_a_corner(soldiers, victim, move):
    assert soldiers("c3", victim).play(move) == {victim}


def test_soldier_is_captured_against_the_empty_throne(soldiers):
    assert soldiers("d3", "e6").play("d3-d6") == {"e6"}


def test_defender_is_safe_against_the_throne_while_the_king_sits_on_it(board):
    assert board(attackers="d3", defenders="e6", king="f6").play("d3-d6") == set()


def test_attacker_is_captured_against_the_king_on_his_throne(board):
    assert board(attackers="e6", defenders="d3", king="f6", seat=DEFENDERS).play("d3-d6") == {"e6"}


@pytest.mark.parametrize(("defender", "king"), [("c3", "e5"), ("e5", "c3")], ids=["moving", "standing"])
def test_king_captures_like_a_soldier(board, defender, king):
    assert board(attackers="d3", defenders=defender, king=king, seat=DEFENDERS).play("e5-e3") == {"d3"}


@pytest.mark.parametrize("size", [5, 7, 9, 11])
def test_throne_is_the_centre_of_a_board_of_any_size(board, size):
    middle = size // 2
    source, throne = write_square((0, middle)), write_square((middle, middle))
    game = board(attackers=source, king="b2", size=size)
    game.assert_refused(f"{source}-{throne}")
    assert write_square((size - 1, middle)) in game.reach(source)


# Capturing the king


@pytest.mark.parametrize(
    ("attackers", "king", "move"),
    [("c4 e4 d3 d8", "d4", "d8-d5"), ("e6 g6 f5 f9", "f6", "f9-f7"), ("a2 c2 b1 b8", "b2", "b8-b3")],
    ids=["in the open", "on the throne", "one step from the edge"],
)
def test_king_is_captured_by_four_attackers(board, attackers, king, move):
    game = board(attackers=attackers, defenders="j10", king=king)
    game.play(move)
    assert game.ending() == KING_CAPTURED


def test_king_beside_the_throne_is_captured_by_three_attackers(board):
    game = board(attackers="e5 g5 f2", defenders="j10", king="f5")
    game.play("f2-f4")
    assert game.ending() == KING_CAPTURED


@pytest.mark.parametrize(
    ("attackers", "defenders", "king", "move"),
    [
        ("d3 d8", "", "d4", "d8-d5"),
        ("c4 d3 d8", "", "d4", "d8-d5"),
        ("c4 d3 d8", "e4", "d4", "d8-d5"),
        ("e6 f5 f9", "", "f6", "f9-f7"),
        ("e5 f2", "", "f5", "f2-f4"),
    ],
    ids=["simple flank", "open side", "side held by a defender", "on the throne", "beside the throne"],
)
def test_king_is_safe_unless_all_four_sides_are_closed(board, attackers, defenders, king, move):
    game = board(attackers=attackers, defenders=defenders, king=king)
    assert game.play(move) == set()
    assert game.ending() == RUNNING


@pytest.mark.parametrize(
    ("attackers", "king", "move"),
    [("c1 e1 d8 d11", "d1", "d8-d2"), ("c1 b8 b11", "b1", "b8-b2")],
    ids=["between attackers", "beside a corner"],
)
def test_king_on_the_edge_cannot_be_captured(board, attackers, king, move):
    game = board(attackers=attackers, defenders="j10", king=king)
    game.play(move)
    assert game.ending() == RUNNING


def test_king_loses_by_stepping_into_a_closed_spot(board):
    game = board(attackers="e5 g5 f4", king="f6", seat=DEFENDERS)
    game.play("f6-f5")
    assert game.ending() == KING_CAPTURED


def test_captured_soldiers_leave_before_the_kings_sides_are_tested(board):
    game = board(attackers="e5 g5 f4", defenders="f3", king="f6", seat=DEFENDERS)
    assert game.play("f6-f5") == {"f4"}
    assert game.ending() == RUNNING


def test_captured_king_stays_on_the_board_and_is_not_scored(board):
    game = board(attackers="c4 e4 d3 d8 b5", defenders="c5", king="d4")
    assert game.play("d8-d5") == {"c5"}
    assert (game.ending(), game.match.result()["scores"]) == (KING_CAPTURED, [1, 0])


def test_king_surrounded_at_the_start_falls_after_any_move(board):
    game = board(attackers="c4 e4 d3 d5 i9", defenders="j10", king="d4")
    assert game.ending() == RUNNING
    game.play("i9-i8")
    assert game.ending() == KING_CAPTURED


# Endings


@pytest.mark.parametrize("size", [5, 7, 9, 11])
@pytest.mark.parametrize("king", ["a3", "c1"])
def test_king_escapes_on_a_corner(board, king, size):
    game = board(attackers="b2", king=king, seat=DEFENDERS, size=size)
    game.play(f"{king}-a1")
    assert game.ending() == KING_ESCAPED


def test_king_does_not_escape_on_the_edge(board):
    game = board(attackers="b2", king="d4", seat=DEFENDERS)
    game.play("d4-d1")
    assert game.ending() == RUNNING


def test_defenders_without_a_move_lose(board):
    game = board(attackers="c1 e1 d8", king="d1")
    game.play("d8-d2")
    assert game.ending() == ("no_move", [ATTACKERS])


def test_attackers_without_a_move_lose_though_a_corner_is_free(board):
    game = board(attackers="b1 c1", defenders="b2 c2 d5", seat=DEFENDERS)
    game.play("d5-d1")
    assert game.ending() == ("no_move", [DEFENDERS])


def test_attackers_lose_with_their_last_piece(board):
    game = board(attackers="d3", defenders="c3 e5", seat=DEFENDERS)
    game.play("e5-e3")
    assert game.ending() == ("no_move", [DEFENDERS])


def test_crossing_the_throne_counts_as_having_a_move(board):
    game = board(attackers="e6 d6", defenders="e5 e7 d5 d7 c2", seat=DEFENDERS)
    game.play("c2-c6")
    assert game.reach("e6") == {"g6", "h6", "i6", "j6", "k6"}
    assert game.ending() == RUNNING


def test_escape_comes_before_no_move(board):
    game = board(attackers="b1", defenders="c1", king="a5", seat=DEFENDERS)
    assert game.play("a5-a1") == {"b1"}
    assert game.ending() == KING_ESCAPED


def test_capture_of_the_king_comes_before_no_move(board):
    game = board(attackers="c4 e4 d3 d8", king="d4")
    game.play("d8-d5")
    assert game.ending() == KING_CAPTURED


def test_game_ends_unfinished_after_max_plies(soldiers):
    game = soldiers("c3", max_plies=2)
    game.play("c3-c4")
    assert game.ending() == RUNNING
    game.play("i9-i8")
    assert game.ending() == ("unfinished", [])


@pytest.mark.parametrize(
    ("attackers", "king", "seat", "move", "end"),
    [
        ("b2", "a3", DEFENDERS, "a3-a1", "king_escaped"),
        ("c4 e4 d3 d8", "d4", ATTACKERS, "d8-d5", "king_captured"),
        ("c1 e1 d8", "d1", ATTACKERS, "d8-d2", "no_move"),
    ],
)
def test_win_on_the_last_allowed_ply_stands(board, attackers, king, seat, move, end):
    game = board(attackers=attackers, king=king, seat=seat, max_plies=1)
    game.play(move)
    assert game.ending() == (end, [seat])


def test_repetition_does_not_end_the_game(board):
    game = board(attackers="c3")
    for move in ["c3-c4", "j10-j9", "c4-c3", "j9-j10"] * 3:
        game.play(move)
    assert game.ending() == RUNNING


def test_no_move_follows_the_end(board):
    game = board(attackers="b2", king="a3", seat=DEFENDERS)
    game.play("a3-a1")
    assert game.match.moves() == []
    game.assert_refused("b2-b3")
    game.assert_refused("a1-a2")
