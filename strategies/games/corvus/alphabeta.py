"""A player who proves short wins, and otherwise searches the moves that a person would think of."""

from pydantic import Field

from steelyard.simulator.compiled.choosing import BEST_FIELDS, begin, consider, halted
from steelyard.simulator.compiled.jit import Record, kernel, signed
from steelyard.simulator.compiled.layouts import AGENT_FIELDS, layout
from steelyard.simulator.compiled.streams import uniform
from steelyard.simulator.games.corvus.board import nth_slide
from steelyard.simulator.games.corvus.options import Rules
from steelyard.strategies.family import Family
from steelyard.strategies.games.corvus import heuristic
from steelyard.strategies.games.corvus.evaluation import VALUES, Values
from steelyard.strategies.games.corvus.move_prior import PRIOR_FIELDS, fitted_tables, move_prior
from steelyard.strategies.games.corvus.proof import can_win, is_lost, try_move
from steelyard.strategies.games.corvus.search import (
    DECIDED,
    DEEPEST,
    PLY,
    SEARCH_FIELDS,
    WIN,
    bring_forward,
    exhausted,
    search,
)
from steelyard.strategies.games.corvus.survey import survey

_ORDER = heuristic.Weights(
    material=6,
    danger=-3,
    rescue=2,
    threat=1,
    blocking=40,
    cutting=3,
    king_contact=1.5,
    approach=0.1,
    corner_guard=1,
    ring=0.5,
    fencing=0.5,
    clearing=1.5,
    advance=0.1,
    king_distance=-0.3,
    king_routes=3,
    king_lines=6,
    king_breakout=30,
    king_crowding=-0.5,
    king_danger=-8,
)
"""The heuristic's weights that order the moves in the search, below the root."""
_TIE = 1e-6


class Search(Values):
    nodes: int = Field(1000, ge=1, le=10**9)
    """Positions searched for a move, besides those that prove wins within three plies."""
    breadth: int = Field(6, ge=1, le=500)
    """Moves tried in each position. The root tries three times as many."""
    instinct: float = Field(0.35, ge=0, le=100)
    """What a move gains for each unit of the log odds that a person would play it."""
    variety: float = Field(0.5, ge=0, le=100)
    """The most that chance adds to those log odds, so that games differ."""
    restlessness: float = Field(0.03, ge=0, le=100)
    """What each ply since the last capture adds to `variety`, so that a stand-off comes to an end."""


def prime(agent_state: Record, parameters: Search, rules: Rules) -> None:
    heuristic.prime(agent_state, _ORDER, rules)
    agent_state["tables"] = fitted_tables()
    for name in Values.model_fields:
        agent_state["weights"][name] = getattr(parameters, name)


def choose(rules: Record, board: Record, past: Record, agent_state: Record) -> int:
    # Looking ahead writes to `past` only from the present ply on, which the game has yet to use.
    root = agent_state.frames[0]
    survey(rules, board, agent_state)
    whim = agent_state.variety + agent_state.restlessness * (board.length - board.last_capture)
    for n in range(board.moves):
        root.moves[n] = nth_slide(board, n)
        root.values[n] = move_prior(rules, board, agent_state, root.moves[n]) + whim * uniform(agent_state)
    for n in range(board.moves):
        bring_forward(root, n, board.moves)
    if find_short_win(rules, board, past, agent_state):
        return int(agent_state.move)

    agent_state.spent = 0
    for depth in range(DEEPEST):
        # The first pass has no budget, so a move that allows no win in one is found if there is any.
        agent_state.budget = agent_state.nodes if depth else 1 << 62
        deepen(rules, board, past, agent_state, depth)
        if exhausted(agent_state) or abs(agent_state.best) > DECIDED:
            break
    return int(root.moves[0])


@kernel
def find_short_win(rules: Record, board: Record, past: Record, agent_state: Record) -> bool:
    begin(agent_state)
    after = agent_state.frames[1].board
    for n in range(board.moves):
        move = signed(agent_state.frames[0].moves[n])
        try_move(rules, board, past, after, move)
        if after.winners >> board.seat & 1:
            consider(agent_state, move, WIN)
        elif not (agent_state.ties or halted(agent_state)) and is_lost(rules, after, past):
            consider(agent_state, move, WIN - PLY)
    return bool(agent_state.ties)


@kernel
def deepen(rules: Record, board: Record, past: Record, agent_state: Record, depth: int) -> None:
    """Searches the root's moves `depth` plies further, and puts the best first."""
    root, after, chosen = agent_state.frames[0], agent_state.frames[1].board, 0
    begin(agent_state)
    for n in range(board.moves):
        if n >= 3 * agent_state.breadth and agent_state.best > -DECIDED:
            break
        try_move(rules, board, past, after, signed(root.moves[n]))
        bonus = agent_state.instinct * root.values[n]
        value = bonus - search(rules, past, agent_state, depth, bonus - agent_state.best + _TIE)
        if exhausted(agent_state):
            break
        if value >= agent_state.best - _TIE:
            if can_win(rules, after, past):
                value = bonus + 2 * PLY - WIN
            consider(agent_state, n, value)
            chosen = agent_state.move
    for n in range(chosen, 0, -1):
        root.moves[n], root.moves[n - 1] = root.moves[n - 1], root.moves[n]
        root.values[n], root.values[n - 1] = root.values[n - 1], root.values[n]


ALPHABETA = Family(
    name="alphabeta",
    meaning="Searches ahead by alpha-beta, guided by the moves that people play.",
    parameters=Search,
    choose=choose,
    agent_state=layout(
        **AGENT_FIELDS | BEST_FIELDS | heuristic.SCORING_FIELDS | PRIOR_FIELDS | SEARCH_FIELDS,
        weights=VALUES,
        **dict.fromkeys(("instinct", "variety", "restlessness"), "f8"),
    ),
    prime=prime,
    cost=lambda search: 0.03 + 3e-4 * search.nodes,
)
