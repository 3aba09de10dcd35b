"""The root of a search: it proves short wins, and then looks ever deeper until its nodes are spent."""

from typing import Any

from steelyard.simulator.compiled.choosing import begin, consider, halted
from steelyard.simulator.compiled.jit import Record, kernel, signed
from steelyard.strategies.games.corvus.proof import can_win, is_lost, try_move
from steelyard.strategies.games.corvus.search import DECIDED, DEEPEST, PLY, WIN, bring_forward, exhausted, search

_TIE = 1e-6


@kernel
def think(rules: Record, board: Record, past: Record, agent_state: Record, order: Any, judge: Any) -> int:
    """The best of the moves listed in the first frame, where each gains `instinct` times its listed value."""
    # Looking ahead writes to `past` only from the present ply on, which the game has yet to use.
    root = agent_state.frames[0]
    for n in range(board.moves):
        bring_forward(root, n, board.moves)
    if find_short_win(rules, board, past, agent_state):
        return int(agent_state.move)

    agent_state.spent = 0
    for depth in range(DEEPEST):
        # The first pass has no budget, so a move that allows no win in one is found if there is any.
        agent_state.budget = agent_state.nodes if depth else 1 << 62
        deepen(rules, board, past, agent_state, depth, order, judge)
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
def deepen(rules: Record, board: Record, past: Record, agent_state: Record, depth: int, order: Any, judge: Any) -> None:
    """Searches the root's moves `depth` plies further, and puts the best first."""
    root, after, chosen = agent_state.frames[0], agent_state.frames[1].board, 0
    begin(agent_state)
    for n in range(board.moves):
        if n >= 3 * agent_state.breadth and agent_state.best > -DECIDED:
            break
        try_move(rules, board, past, after, signed(root.moves[n]))
        bonus = agent_state.instinct * root.values[n]
        value = bonus - search(rules, past, agent_state, depth, bonus - agent_state.best + _TIE, order, judge)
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
