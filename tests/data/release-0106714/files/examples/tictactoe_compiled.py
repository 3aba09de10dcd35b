"""Tic-tac-toe again, compiled: millions of games a second."""

import numpy as np

TITLE = "Tic-tac-toe"
SIDES = ("crosses", "noughts")
ENDINGS = ("line", "full_board")
LINE, FULL_BOARD = 1, 2

PUBLIC = {"marks": ("i4", 2)}  # For each seat, a bit per square.
LINES = (0o700, 0o070, 0o007, 0o444, 0o222, 0o111, 0o421, 0o124)
HAS_LINE = np.array([any(marks & line == line for line in LINES) for marks in range(512)])
FREE_SQUARES = np.array([sorted(range(9), key=lambda square: taken >> square & 1) for taken in range(512)])


def set_up(rules, state, rng):
    """Every field starts as zero, which is an empty board."""


def count_moves(rules, public, private):
    return 9 - public.length


def nth_move(rules, public, private, n):
    return FREE_SQUARES[public.marks[0] | public.marks[1], n]


def play(rules, state, square, rng):
    public = state.public
    public.marks[public.seat] |= 1 << square
    if HAS_LINE[public.marks[public.seat]]:
        public.end, public.winners = LINE, 1 << public.seat
    elif public.length == 8:
        public.end = FULL_BOARD
    public.seat = 1 - public.seat


def show(public):
    marks = [".XO"[(public.marks[0] >> n & 1) + 2 * (public.marks[1] >> n & 1)] for n in range(9)]
    return "\n".join(" ".join(marks[row : row + 3]) for row in (0, 3, 6))
