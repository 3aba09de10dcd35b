"""A player who proves short wins, and otherwise searches people's moves with the fitted appraisal."""

from pydantic import Field

from steelyard.simulator.compiled.choosing import BEST_FIELDS
from steelyard.simulator.compiled.jit import Record, kernel
from steelyard.simulator.compiled.layouts import AGENT_FIELDS, layout
from steelyard.simulator.games.corvus.board import squares_of
from steelyard.simulator.games.corvus.options import Rules
from steelyard.strategies.family import Family, Parameters
from steelyard.strategies.games.corvus.appraisal import APPRAISAL_FIELDS, appraise
from steelyard.strategies.games.corvus.deepening import think
from steelyard.strategies.games.corvus.fitted import equip, shipped
from steelyard.strategies.games.corvus.habits import HABIT_FIELDS, list_by_habit
from steelyard.strategies.games.corvus.imitator import GUMBEL, WHIM_FIELDS, list_by_whim
from steelyard.strategies.games.corvus.search import SEARCH_FIELDS
from steelyard.strategies.games.corvus.survey import repeats

_AVERSION = 1000
"""What a move loses from its log odds if it brings back an earlier position."""


class Analysis(Parameters):
    positions: int = Field(500, ge=1, le=10**9)
    """Positions searched for a move, besides those that prove wins within three plies."""
    candidates: int = Field(8, ge=1, le=500)
    """Moves tried in each position. The root tries three times as many."""
    habit: float = Field(0.05, ge=0, le=100)
    """What a move gains for each unit of the log odds that a person would play it."""
    whim: float = Field(0.5, ge=0, le=100)
    """The scale of the chance that is added to those log odds, so that games differ."""
    caution: float = Field(1, ge=0, le=100)
    """How much the other side's hope counts against its own."""


def prime(agent_state: Record, analysis: Analysis, rules: Rules) -> None:
    equip(agent_state, rules, shipped())
    agent_state["whims"] = GUMBEL
    agent_state["nodes"], agent_state["breadth"] = analysis.positions, analysis.candidates
    agent_state["instinct"] = analysis.habit


@kernel
def lead(rules: Record, board: Record, agent_state: Record) -> float:
    """How far the thinker's hope is above the other side's, as the side to move sees that."""
    side = agent_state.side & 1
    ahead = appraise(rules, board, agent_state, side) - agent_state.caution * agent_state.hopes[1 - side]
    return float(ahead if board.seat == side else -ahead)


def choose(rules: Record, board: Record, past: Record, agent_state: Record) -> int:
    root, agent_state.side = agent_state.frames[0], board.seat
    list_by_whim(rules, board, agent_state, root, agent_state.whim)
    for n in range(board.moves):
        source, target = squares_of(root.moves[n])
        root.values[n] -= _AVERSION * repeats(board, past, source, target)
    return think(rules, board, past, agent_state, list_by_habit, lead)


ANALYST = Family(
    name="analyst",
    meaning="Searches ahead by alpha-beta, through the moves that people play, with a fitted evaluation.",
    parameters=Analysis,
    choose=choose,
    agent_state=layout(
        **AGENT_FIELDS | BEST_FIELDS | HABIT_FIELDS | APPRAISAL_FIELDS | WHIM_FIELDS | SEARCH_FIELDS,
        instinct="f8",
        whim="f8",
        caution="f8",
        side="i8",
    ),
    prime=prime,
    cost=lambda analysis: 0.02 + 1.5e-4 * analysis.positions,
)
