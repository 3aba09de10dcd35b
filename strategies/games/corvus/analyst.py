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
_OPENING_HABIT, _OPENING_WHIM = 0.15, 2.0
"""They stand in for `habit` and `whim` in the opening. As much chance all through a game would ruin the attack."""


class Analysis(Parameters):
    positions: int = Field(700, ge=1, le=10**9)
    """Positions searched for a move, besides those that prove wins within three plies."""
    candidates: int = Field(8, ge=1, le=500)
    """Moves tried in each position. The root tries three times as many."""
    habit: float = Field(0.05, ge=0, le=100)
    """What a move gains for each unit of the log odds that a person would play it."""
    whim: float = Field(0.2, ge=0, le=100)
    """The scale of the chance that is added to those log odds."""
    opening: int = Field(6, ge=0, le=10_000)
    """Plies at the start in which chance has far more say, so that a result does not hang on a few openings."""


def prime(agent_state: Record, analysis: Analysis, rules: Rules) -> None:
    equip(agent_state, rules, shipped())
    agent_state["whims"] = GUMBEL
    agent_state["nodes"], agent_state["breadth"] = analysis.positions, analysis.candidates


@kernel
def prospect(rules: Record, board: Record, agent_state: Record) -> float:
    """The thinker's hope, as the side to move sees it. Fear of the other side's would lead to stand-offs."""
    side = agent_state.side & 1
    hope = appraise(rules, board, agent_state, side)
    return float(hope if board.seat == side else -hope)


def choose(rules: Record, board: Record, past: Record, agent_state: Record) -> int:
    root, agent_state.side, is_opening = agent_state.frames[0], board.seat, board.length < agent_state.opening
    agent_state.instinct = _OPENING_HABIT if is_opening else agent_state.habit
    list_by_whim(rules, board, agent_state, root, _OPENING_WHIM if is_opening else agent_state.whim)
    for n in range(board.moves):
        source, target = squares_of(root.moves[n])
        root.values[n] -= _AVERSION * repeats(board, past, source, target)
    return think(rules, board, past, agent_state, list_by_habit, prospect)


ANALYST = Family(
    name="analyst",
    meaning="Searches ahead by alpha-beta, through the moves that people play, with a fitted evaluation.",
    parameters=Analysis,
    choose=choose,
    agent_state=layout(
        **AGENT_FIELDS | BEST_FIELDS | HABIT_FIELDS | APPRAISAL_FIELDS | WHIM_FIELDS | SEARCH_FIELDS,
        **dict.fromkeys(("instinct", "habit", "whim"), "f8"),
        opening="i8",
        side="i8",
    ),
    prime=prime,
    cost=lambda analysis: 0.01 + 1.2e-4 * analysis.positions,
)
