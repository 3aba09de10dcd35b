"""What holds in every game of Corvus, whatever the board, the position and the moves."""

from itertools import product
from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from models.corvus import (
    ATTACKER,
    DEFENDER,
    KING,
    Model,
    read_position,
    read_square,
    write_position,
    write_square,
)
from steelyard.simulator.game import IllegalMove
from support import Twin, begin, comparable_frame, random_moves

PLIES = 30
SYMMETRIES = list(product([False, True], repeat=3))
seeds = st.integers(0, 2**32 - 1)


@st.composite
def playable_options(draw):
    """Setups from bare to crowded, since it takes a crowd to capture a king or leave a side no move."""
    size = draw(st.sampled_from([5, 7, 9, 11]))
    weights = [draw(st.integers(1, 6)), draw(st.integers(0, 4)), draw(st.integers(2, 20))]
    rng = Random(draw(seeds))
    corners = set(product([0, size - 1], repeat=2))
    squares = [square for square in product(range(size), repeat=2) if square not in corners]
    pieces = rng.choices([ATTACKER, DEFENDER, None], weights, k=len(squares))
    throne = (size // 2, size // 2)
    board = {at: piece for at, piece in zip(squares, pieces, strict=True) if piece and at != throne}
    board[throne if draw(st.booleans()) else rng.choice(squares)] = KING
    options = {
        "setup": write_position(board, size),
        "first_move": draw(st.sampled_from(["attackers", "defenders"])),
        "max_plies": draw(st.just(2000) | st.integers(1, PLIES)),
    }
    assume(Model(options).moves())
    return options


class Mirror:
    """One of the eight symmetries of a square board."""

    def __init__(self, size, symmetry):
        self.size = size
        self.flip_files, self.flip_ranks, self.transpose = symmetry

    def square(self, square):
        file, rank = square
        file = self.size - 1 - file if self.flip_files else file
        rank = self.size - 1 - rank if self.flip_ranks else rank
        return (rank, file) if self.transpose else (file, rank)

    def move(self, text):
        return "-".join(write_square(self.square(read_square(name))) for name in text.split("-"))

    def position(self, text):
        board, _ = read_position(text)
        return write_position({self.square(square): piece for square, piece in board.items()}, self.size)


@settings(max_examples=120)
@given(playable_options(), seeds)
def test_engine_agrees_with_the_model_move_for_move(options, seed):
    twin = Twin("corvus", options)
    for move in random_moves(twin.model, Random(seed), PLIES):
        twin.play(move)
    assert twin.match.result() == twin.model.result()


@settings(max_examples=30)
@given(playable_options(), seeds)
def test_pieces_are_conserved(options, seed):
    match = begin("corvus", options)
    for move in random_moves(match, Random(seed), PLIES):
        match.play(move)
        frame = match.frame()
        captured = {DEFENDER: frame["scores"][0], ATTACKER: frame["scores"][1], KING: 0}
        for piece, count in captured.items():
            assert frame["position"].count(piece) + count == options["setup"].count(piece)


@settings(max_examples=6)
@given(playable_options(), seeds, st.integers(0, PLIES))
def test_every_unlisted_move_is_refused_and_changes_nothing(options, seed, length):
    match = begin("corvus", options)
    for move in random_moves(match, Random(seed), length):
        match.play(move)
    before = (match.frame(), match.result(), match.moves())
    _, size = read_position(options["setup"])
    names = [write_square(square) for square in product(range(size), repeat=2)]
    for move in sorted(set(map("-".join, product(names, repeat=2))) - set(match.moves())):
        with pytest.raises(IllegalMove):
            match.play(move)
    assert (match.frame(), match.result(), match.moves()) == before


@settings(max_examples=15)
@given(playable_options(), seeds)
def test_rules_are_the_same_under_the_eight_symmetries_of_the_board(options, seed):
    _, size = read_position(options["setup"])
    match = begin("corvus", options)
    mirrors = [Mirror(size, symmetry) for symmetry in SYMMETRIES]
    images = [begin("corvus", options | {"setup": mirror.position(options["setup"])}) for mirror in mirrors]
    for move in random_moves(match, Random(seed), PLIES // 2):
        match.play(move)
        frame, moves = comparable_frame(match), match.moves()
        for mirror, image in zip(mirrors, images, strict=True):
            image.play(mirror.move(move))
            assert comparable_frame(image) == frame | {"position": mirror.position(frame["position"])}
            assert set(image.moves()) == set(map(mirror.move, moves))
            assert image.result() == match.result()
