"""Counts how often people miss a win in one, and how often they allow the king to escape or be captured."""

import numba
import numpy as np

from steelyard.simulator.compiled.layouts import new
from steelyard.simulator.games.corvus import GAME
from steelyard.simulator.games.corvus.board import nth_slide
from steelyard.simulator.games.corvus.state import PAST
from steelyard.strategies.games.corvus.appraisal import CERTAIN, is_threatened
from steelyard.strategies.games.corvus.fitted import equip
from steelyard.strategies.games.corvus.imitator import IMITATOR_STATE, hope_after
from steelyard.strategies.games.corvus.proof import can_win

QUIET, THREATENED, WINNING = range(3)


@numba.njit
def _count(rules, boards, played, past, agent_state, counts):
    for at in range(len(boards)):
        board = boards[at]
        hope = hope_after(rules, board, past, agent_state, played[at])
        if can_win(rules, board, past):
            case, lapsed = WINNING, hope != CERTAIN
        else:
            losing = 0
            for n in range(board.moves):
                losing += hope_after(rules, board, past, agent_state, nth_slide(board, n)) == -CERTAIN
            if not 0 < losing < board.moves:
                continue  # There was nothing to get wrong.
            case, lapsed = int(is_threatened(rules, board, agent_state)), hope == -CERTAIN
        counts[0, board.seat, case] += lapsed
        counts[1, board.seat, case] += 1


def count_lapses(lessons):
    """The lapses, and the occasions for one. Each is by side, and then by QUIET, THREATENED and WINNING."""
    counts, agent_state = np.zeros((2, 2, 3), np.int64), new(IMITATOR_STATE)
    for rules, boards, moves in lessons:
        equip(agent_state, rules, {})
        _count(GAME.packed(rules), boards, moves, new(PAST), agent_state, counts)
    return counts


def fit_lapses(lessons):
    lapses, occasions = count_lapses(lessons)
    rates = (lapses / np.maximum(occasions, 1)).round(4)
    return {"missed_wins": rates[:, WINNING], "blunders": rates[:, :WINNING]}
