"""A player who scores each move by a weighted sum of its features, and looks no further."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from steelyard.simulator.compiled.choosing import BEST_FIELDS, begin, consider
from steelyard.simulator.compiled.intrinsics import bits
from steelyard.simulator.compiled.jit import Record, kernel
from steelyard.simulator.compiled.layouts import AGENT_FIELDS, layout
from steelyard.simulator.games.corvus.board import move_at, squares_of
from steelyard.simulator.games.corvus.captures import closed_sides
from steelyard.simulator.games.corvus.options import Rules
from steelyard.simulator.games.corvus.state import ATTACKERS, DEFENDERS, ROW, SQUARES, STRONG, WORDS, square_at
from steelyard.strategies.family import Family, Parameters
from steelyard.strategies.games.corvus import survey as planes
from steelyard.strategies.games.corvus.survey import FIRST_SQUARE, PLANES, SURVEY_FIELDS, lies_in, repeats, survey

Weight = Annotated[float, Field(ge=-1000, le=1000)]
MOST_MOVES = 4 * 121  # The most legal moves in a position: each square can be reached from four sides at most.
THE_KING = 2  # The king's row in `worth`, after those of each side's soldiers.
_WIN = 1e6


class Weights(Parameters):
    material: Weight = 0
    """Soldiers that the move captures by flanking, up to two."""
    danger: Weight = 0
    """A soldier stops where the enemy can capture it at once."""
    rescue: Weight = 0
    """A soldier leaves such a square."""
    threat: Weight = 0
    """A soldier stops beside an enemy whose far side a friend can reach."""
    blocking: Weight = 0
    """The change in the attackers on the king's line to an escape."""
    cutting: Weight = 0
    """The change in the attackers on his two-move routes to an escape."""
    king_contact: Weight = 0
    """The change in the attackers beside the king."""
    approach: Weight = 0
    """Steps that an attacker comes nearer to the king."""
    corner_guard: Weight = 0
    """The change in the attackers on the three squares that seal a corner."""
    ring: Weight = 0
    """The change in an attacker's diagonal links to others, up to two."""
    fencing: Weight = 0
    """The change in the attackers on a defender's line to the edge."""
    clearing: Weight = 0
    """A defender steps off the king's routes to an escape."""
    advance: Weight = 0
    """Steps that a defender comes nearer to an escape."""
    king_distance: Weight = 0
    """The change in the king's steps from the nearest escape."""
    king_routes: Weight = 0
    """The king stops two moves from an escape."""
    king_lines: Weight = 0
    """The king stops on an open line to an escape."""
    king_breakout: Weight = 0
    """The king stops on such a line, and no attacker can block it."""
    king_crowding: Weight = 0
    """The change in the king's closed sides when he moves."""
    king_danger: Weight = 0
    """The change in whether one more attacker would capture the king, when he moves."""
    repetition: float = Field(default=0, ge=-1000, le=0)
    """The move brings back an earlier position, under a rule by which repeating would lose or draw."""


SCORING_FIELDS: dict[str, Any] = SURVEY_FIELDS | {
    **dict.fromkeys(("approach", "king_distance", "king_crowding", "king_danger"), "f4"),
    "worth": ("f4", (3, 2, PLANES)),  # by mover: the worth of stopping in each plane, and the cost of leaving it
    "ground": ("f4", (2, SQUARES)),  # by side: what a soldier's square is worth on an empty board
    "distance": ("i1", SQUARES),  # to the nearest escape
    "squares": ("f4", (2, SQUARES)),  # in this position: the worth of stopping on a square, and the cost of leaving it
}
LIST_FIELDS: dict[str, Any] = {"moves": ("i4", MOST_MOVES), "values": ("f4", MOST_MOVES)}


def prime(agent_state: Record, weights: Weights, rules: Rules) -> None:
    for name in ("approach", "king_distance", "king_crowding", "king_danger"):
        agent_state[name] = getattr(weights, name)
    attacker, defender, king = worth = agent_state["worth"]
    worth[:, 0, planes.TAKES] = worth[:, 0, planes.TAKES_TWO] = weights.material
    king[0] *= rules.king_armed
    attacker[0, planes.WINS] = king[0, planes.WINS] = _WIN
    for soldier in (attacker, defender):
        soldier[:, planes.EXPOSED] = weights.danger, -weights.rescue
        soldier[0, planes.THREATENS] = weights.threat
    attacker[:, planes.BLOCKS], attacker[:, planes.CUTS] = weights.blocking, weights.cutting
    attacker[:, planes.CONTACT], attacker[:, planes.FENCES] = weights.king_contact, weights.fencing
    attacker[:, planes.LINKS] = attacker[:, planes.LINKS_TWO] = weights.ring
    defender[:, planes.BLOCKS] = defender[:, planes.CUTS] = -weights.clearing
    king[0, planes.OPEN], king[0, planes.ROUTES] = weights.king_lines, weights.king_routes
    king[0, planes.UNSTOPPABLE] = weights.king_breakout

    files, ranks = np.indices((rules.size, rules.size))
    inward = np.minimum([files, ranks], [rules.size - 1 - files, rules.size - 1 - ranks])
    distance, by_corner = agent_state["distance"], rules.escape == "corner"
    distance[square_at(files, ranks)] = inward.sum(axis=0) if by_corner else inward.min(axis=0)  # type: ignore[arg-type]
    agent_state["ground"][ATTACKERS] = weights.corner_guard * by_corner * (distance == 2)
    agent_state["ground"][DEFENDERS] = -weights.advance * distance


def choose(rules: Record, board: Record, past: Record, agent_state: Record) -> int:
    score_moves(rules, board, agent_state, agent_state)
    begin(agent_state)
    wary = rules.repetition and not rules.repetition_winners >> board.seat & 1
    for n in range(board.moves):
        move, value = agent_state.moves[n], agent_state.values[n]
        # The weight is never positive, so only a move that could be chosen needs the look back.
        if wary and value >= agent_state.best:
            source, target = squares_of(move)
            value += agent_state.repetition * repeats(board, past, source, target)
        consider(agent_state, move, value)
    return int(agent_state.move)


@kernel
def score_moves(rules: Record, board: Record, agent_state: Record, listed: Record) -> None:
    """Writes the legal moves and their values to a record with `LIST_FIELDS`."""
    score_squares(rules, board, agent_state)
    n = 0
    for word in range(WORDS):
        reach = board.reach[word]
        while reach:
            move = move_at(board, word, bits.lowest(reach))
            source, target = squares_of(move)
            listed.moves[n], listed.values[n] = move, agent_state.squares[0, target] - agent_state.squares[1, source]
            if source == board.king:
                listed.values[n] = score_king(rules, board, agent_state, target)
            reach, n = bits.without_lowest(reach), n + 1


@kernel
def score_squares(rules: Record, board: Record, agent_state: Record) -> None:
    """Fills `agent_state.squares`, so that a soldier's move is worth its target's entry less its source's."""
    side, king = board.seat & 1, board.king & 255
    pull = agent_state.approach if side == ATTACKERS else np.float32(0)
    for square in range(SQUARES):
        value = agent_state.ground[side, square] - pull * _APART[king, square]
        agent_state.squares[0, square] = agent_state.squares[1, square] = value
    relevant = survey(rules, board, agent_state)
    for plane in range(PLANES):
        stop, leave = agent_state.worth[side, 0, plane], agent_state.worth[side, 1, plane]
        if stop or leave:
            for word in range(3):
                members = agent_state.planes[plane, word] & relevant[word]
                while members:
                    square = FIRST_SQUARE + 64 * word + bits.lowest(members) & 255
                    agent_state.squares[0, square] += stop
                    agent_state.squares[1, square] += leave
                    members = bits.without_lowest(members)


_RANKS, _FILES = np.divmod(np.arange(SQUARES), ROW)
_APART = (abs(_RANKS - _RANKS[:, None]) + abs(_FILES - _FILES[:, None])).astype(np.int8)


@kernel
def score_king(rules: Record, board: Record, agent_state: Record, target: int) -> float:
    value = agent_state.king_distance * (agent_state.distance[target] - agent_state.distance[board.king])
    value += king_unease(rules, board, agent_state, target) - king_unease(rules, board, agent_state, board.king)
    for plane in (planes.WINS, planes.TAKES, planes.TAKES_TWO, planes.OPEN, planes.UNSTOPPABLE, planes.ROUTES):
        value += agent_state.worth[THE_KING, 0, plane] * lies_in(agent_state, plane, target)
    return float(value)


@kernel
def king_unease(rules: Record, board: Record, agent_state: Record, square: int) -> float:
    closed = closed_sides(rules, board, square)
    peril = max(0, closed - 2) if rules.terrain[square] & STRONG else lies_in(agent_state, planes.EXPOSED, square)
    return float(agent_state.king_crowding * closed + agent_state.king_danger * peril)


HEURISTIC = Family(
    name="heuristic",
    meaning="Escapes or captures the king if it can, or else plays the move whose features weigh most.",
    version=2,
    parameters=Weights,
    choose=choose,
    agent_state=layout(**AGENT_FIELDS | BEST_FIELDS | SCORING_FIELDS | LIST_FIELDS, repetition="f8"),
    prime=prime,
    cost=lambda weights: 3.5e-4,
)
