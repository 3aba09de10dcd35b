"""A Corvus board for cases written by hand, and played four times with the board turned a quarter each time."""

import pytest

from models.corvus import (
    ATTACKER,
    ATTACKERS,
    DEFENDER,
    DEFENDERS,
    KING,
    read_position,
    read_square,
    write_position,
    write_square,
)
from steelyard.simulator.games import find_game
from support import Twin

RUNNING = (None, [])
KING_CAPTURED = ("king_captured", [ATTACKERS])
KING_ESCAPED = ("king_escaped", [DEFENDERS])


class Board:
    """A game written from one side of the board and played on a board that is turned."""

    def __init__(self, quarters, *, attackers, defenders="", king="j10", seat=ATTACKERS, size=11, **options):
        self.quarters, self.size = quarters, size
        placed = {ATTACKER: attackers, DEFENDER: defenders, KING: king}
        board = {read_square(self.turned(name)): piece for piece, names in placed.items() for name in names.split()}
        self.twin = Twin("corvus", options, {"position": write_position(board, size), "seat": seat})
        self.match = self.twin.match

    def turned(self, text, *, back=False):
        squares = [read_square(name) for name in text.split("-")]
        for _ in range(4 - self.quarters if back else self.quarters):
            squares = [(rank, self.size - 1 - file) for file, rank in squares]
        return "-".join(map(write_square, squares))

    def occupied(self):
        board, _ = read_position(self.match.frame()["position"])
        return {self.turned(write_square(square), back=True) for square in board}

    def play(self, move):
        """Plays the move and returns the squares of the pieces that it captured."""
        before = self.occupied()
        self.twin.play(self.turned(move))
        return before - self.occupied() - {move.split("-")[0]}

    def reach(self, source):
        moves = [self.turned(move, back=True).split("-") for move in self.match.moves()]
        return {target for start, target in moves if start == source}

    def assert_refused(self, move):
        self.twin.assert_refused(self.turned(move))

    def ending(self):
        return self.match.result()["end"], self.match.result()["winners"]

    def counters(self):
        """Those that are not zero, by name."""
        game = find_game("corvus")
        names = game.counters(game.make_rules({}))
        return {name: count for name, count in zip(names, self.match.counters(), strict=True) if count}


@pytest.fixture(params=range(4), ids=["0°", "90°", "180°", "270°"])
def board(request):
    return lambda **case: Board(request.param, **case)


@pytest.fixture(params=[ATTACKERS, DEFENDERS], ids=["attackers", "defenders"])
def soldiers(request, board):
    """A board for a rule that treats the soldiers of both sides alike; `own` are those of the mover."""

    def build(own, enemy="i9", **case):
        attackers, defenders = (own, enemy) if request.param == ATTACKERS else (enemy, own)
        return board(attackers=attackers, defenders=defenders, seat=request.param, **case)

    return build
