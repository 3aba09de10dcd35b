"""A player who proves short wins, and otherwise searches the moves that a person would think of."""

from pydantic import Field

from steelyard.simulator.compiled.choosing import BEST_FIELDS
from steelyard.simulator.compiled.jit import Record
from steelyard.simulator.compiled.layouts import AGENT_FIELDS, layout
from steelyard.simulator.compiled.streams import uniform
from steelyard.simulator.games.corvus.board import nth_slide
from steelyard.simulator.games.corvus.options import Rules
from steelyard.strategies.family import Family
from steelyard.strategies.games.corvus import heuristic
from steelyard.strategies.games.corvus.deepening import think
from steelyard.strategies.games.corvus.evaluation import VALUES, Values, evaluate
from steelyard.strategies.games.corvus.move_prior import PRIOR_FIELDS, fitted_tables, move_prior
from steelyard.strategies.games.corvus.search import (
    SEARCH_FIELDS,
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
    root = agent_state.frames[0]
    survey(rules, board, agent_state)
    whim = agent_state.variety + agent_state.restlessness * (board.length - board.last_capture)
    for n in range(board.moves):
        root.moves[n] = nth_slide(board, n)
        root.values[n] = move_prior(rules, board, agent_state, root.moves[n]) + whim * uniform(agent_state)
    return think(rules, board, past, agent_state, heuristic.score_moves, evaluate)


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
