"""What a learner reads of a game."""

from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace

import numpy as np
import pytest

from steelyard.simulator.plain.rng import SharedRng
from steelyard.strategies.learning.codes import code_of
from steelyard.strategies.learning.seeing import Reader
from steelyard.strategies.learning.survey import survey


@dataclass(slots=True)
class Ranked:
    rank: int


@dataclass(slots=True)
class Card(Ranked):
    suit: str = "cups"


KINDS = [type(name, (), {}) for name in ("Copper", "Silver", "Gold")]


def features(thing, among, seat=0, seats=2):
    Reader(survey(among, seats, is_relative=True), "game").read(thing, seat, out := [])
    return sorted(out)


@pytest.mark.parametrize(
    "holding",
    [
        lambda n: SimpleNamespace(board=SimpleNamespace(grid=[[Card(n), None, None]] * 4)),
        lambda n: SimpleNamespace(players=[SimpleNamespace(hand=[Card(n)] * 5)] * 2),
        lambda n: {"deck": [KINDS[n]] * 7},
        lambda n: {"board": bytearray([n, 0, 0])},
        lambda n: {"board": np.array([n, 0, 0])},
        lambda n: {"taken": {np.int64(n)}},
        lambda n: {"heat": n / 4},
        lambda n: {"bits": 1 << 30 * n},
    ],
)
def test_positions_that_differ_have_other_features(holding):
    states = [holding(n) for n in range(3)]
    assert len({tuple(features(state, states)) for state in states}) == 3


def test_lists_by_seat_are_read_from_the_seat_that_looks():
    states = [{"coins": [a, b, c]} for a in range(4) for b in range(4) for c in range(4)]
    assert features({"coins": [3, 1, 2]}, states, 0, 3) == features({"coins": [2, 3, 1]}, states, 1, 3)
    assert features({"coins": [3, 1, 2]}, states, 0, 3) != features({"coins": [3, 1, 2]}, states, 1, 3)


def test_a_line_of_pieces_is_the_same_feature_wherever_it_lies():
    def board(*squares):
        return {"board": [["X" if (row, column) in squares else "." for column in range(11)] for row in range(11)]}

    def lines(state):
        return [one for one in features(state, states) if one & 255 == 128 + 6]

    rng = SharedRng(1)
    states = [board(*[(rng.randrange(11), rng.randrange(11)) for _ in range(6)]) for _ in range(40)]
    row, diagonal, split = board((3, 4), (3, 5), (3, 6)), board((4, 4), (5, 5), (6, 6)), board((3, 3), (3, 5), (3, 6))
    assert lines(row) == lines(diagonal) != lines(split)


def test_a_code_does_not_depend_on_what_was_asked_of_a_card():
    class Lazy:
        def __init__(self):
            self.rank = 3

        worth = cached_property(lambda self: 5)

    before = code_of(card := Lazy())
    assert (card.worth, code_of(card)) == (5, before)


def test_the_order_of_a_set_does_not_reach_the_features():
    states, found = [{"taken": {0, 8}}, {"taken": {8, 0}}, {"taken": {1}}], ([], [])
    assert list(states[0]["taken"]) != list(states[1]["taken"])
    for state, out in zip(states, found, strict=False):
        Reader(survey(states, 2, is_relative=True), "game").read(state, 0, out)
    assert found[0] == found[1]


@pytest.mark.parametrize(
    ("lists", "kinds", "is_board"), [(7, "XO", True), (7, "abcde", False), (3, "abcdefg", False), (3, "XO", False)]
)
def test_lists_that_grow_are_a_board_only_if_they_hold_the_seats_pieces(lists, kinds, is_board):
    rng = SharedRng(1)
    states = [{"rows": [rng.choices(kinds, k=rng.randrange(7)) for _ in range(lists)]} for _ in range(40)]
    assert bool(survey(states, 3, is_relative=True).keys["rows"].board) == is_board


def test_a_board_may_be_a_tuple_of_tuples():
    rng = SharedRng(1)
    states = [{"rows": tuple(tuple(rng.choices(".XO", k=6)) for _ in range(5))} for _ in range(40)]
    assert survey(states, 2, is_relative=True).keys["rows"].board[:2] == (6, 5)
