"""A player who scores each move by a weighted sum of its features, and looks no further."""

import numpy as np

from steelyard.simulator.compiled import bits
from steelyard.simulator.compiled.jit import Record, kernel
from steelyard.simulator.compiled.records import MIND_FIELDS, layout
from steelyard.simulator.compiled.streams import below
from steelyard.simulator.games.corvus.board import move_at, side_of, squares_of
from steelyard.simulator.games.corvus.captures import flanks
from steelyard.simulator.games.corvus.state import (
    ATTACKERS,
    EMPTY,
    ESCAPE,
    MARGIN,
    ON_BOARD,
    ROW,
    STEPS,
    WORDS,
)
from steelyard.strategies.family import Family, Parameters


class Weights(Parameters):
    material: float = 0
    """Soldiers that the move captures."""
    danger: float = 0
    """A soldier stops beside an enemy, with an empty square on its other side."""
    king_distance: float = 0
    """The change in the king's distance from the nearest corner."""
    king_lines: float = 0
    """Open lines to a corner from the square where the king stops."""
    blocking: float = 0
    """An attacker steps onto the king's open line to a corner."""
    corner_guard: float = 0
    """The change in the number of attackers on the three squares that seal a corner."""
    approach: float = 0
    """How many steps nearer to the king an attacker comes."""
    king_contact: float = 0
    """The change in the number of attackers beside the king, on an attacker's move."""


def choose(rules: Record, board: Record, private: Record, mind: Record) -> int:
    best, chosen, ties = -np.inf, 0, 0
    for word in range(WORDS):
        reach = board.reach[word]
        while reach:
            move = move_at(board, word, bits.lowest(reach))
            reach = bits.without_lowest(reach)
            source, target = squares_of(move)
            if source == board.king and rules.terrain[target] & ESCAPE:
                return move
            value = worth(rules, board, mind, source, target)
            if value > best:
                best, ties = value, 0
            if value == best:
                ties += 1
                if below(mind, ties) == 0:
                    chosen = move
    return chosen


@kernel
def worth(rules: Record, board: Record, mind: Record, source: int, target: int) -> float:
    value, exposed = 0.0, False
    for step in STEPS:
        beside, behind = board.cells[target + step], target - step
        if flanks(rules, board, board.seat, target, step):
            value += mind.material
        elif beside != EMPTY and side_of(beside) != board.seat and rules.terrain[behind] & ON_BOARD:
            exposed |= board.cells[behind] == EMPTY or behind == source
        if board.seat == ATTACKERS:
            value += mind.king_contact * (int(target + step == board.king) - int(source + step == board.king))
            if ray_end(rules, board, target, step) + step == board.king:
                value += mind.blocking * (rules.terrain[ray_end(rules, board, target, -step)] & ESCAPE != 0)
        elif source == board.king:
            value += mind.king_lines * (rules.terrain[ray_end(rules, board, target, step)] & ESCAPE != 0)
    if board.seat == ATTACKERS:
        value += mind.corner_guard * (int(distance(rules, target) == 2) - int(distance(rules, source) == 2))
        value += mind.approach * (steps_apart(source, board.king) - steps_apart(target, board.king))
    if source == board.king:
        return float(value + mind.king_distance * (distance(rules, target) - distance(rules, source)))
    return float(value + mind.danger * exposed)


@kernel
def ray_end(rules: Record, board: Record, square: int, step: int) -> int:
    """The last empty square in a direction."""
    while rules.terrain[square + step] & ON_BOARD and board.cells[square + step] == EMPTY:
        square += step
    return square


@kernel
def steps_apart(one: int, other: int) -> int:
    return abs(one % ROW - other % ROW) + abs(one // ROW - other // ROW)


@kernel
def distance(rules: Record, square: int) -> int:
    file, rank, last = square % ROW - MARGIN, square // ROW - MARGIN, rules.size - 1
    return int(min(file, last - file) + min(rank, last - rank))


HEURISTIC = Family(
    name="heuristic",
    meaning="Escapes if it can, and otherwise plays the move with the highest weighted sum of features.",
    parameters=Weights,
    choose=choose,
    mind=layout(**MIND_FIELDS | dict.fromkeys(Weights.model_fields, "f8")),
    cost=lambda parameters: 1.5e-3,
)
