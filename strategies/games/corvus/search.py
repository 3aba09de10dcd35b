"""Alpha-beta search over each position's most promising moves. It uses a stack, not recursion, so Numba caches it."""

from typing import Any

import numpy as np

from steelyard.simulator.compiled.choosing import halted
from steelyard.simulator.compiled.jit import Record, kernel, signed
from steelyard.simulator.compiled.layouts import layout
from steelyard.simulator.games.corvus.state import BOARD, DEFENDERS
from steelyard.strategies.games.corvus.evaluation import king_can_escape
from steelyard.strategies.games.corvus.heuristic import LIST_FIELDS
from steelyard.strategies.games.corvus.proof import try_move

WIN, PLY = 1e9, 1e7
"""A win is worth `WIN`, less `PLY` for each ply until it comes."""
DECIDED = WIN / 2
DEEPEST = 24
_ENTRIES = 1 << 14
_EXACT, _AT_LEAST, _AT_MOST = range(3)

FRAME = layout(
    board=BOARD, alpha="f8", beta="f8", best="f8", move="i8", depth="i8", tried="i8", width="i8", **LIST_FIELDS
)
_ENTRY = layout(key="i8", value="f4", move="u2", depth="i1", bound="i1")
SEARCH_FIELDS: dict[str, Any] = {
    "nodes": "i8",
    "breadth": "i8",
    "spent": "i8",
    "budget": "i8",
    "frames": (FRAME, DEEPEST + 1),
    "table": (_ENTRY, _ENTRIES),
}


@kernel
def search(rules: Record, past: Record, agent_state: Record, depth: int, beta: float, order: Any, judge: Any) -> float:
    """The alpha-beta value of the board in `agent_state.frames[1]` to its side to move. Ignore it if `exhausted`.

    `order` is a kernel like `heuristic.score_moves`, and `judge` one like `evaluation.evaluate`.
    """
    ply, frame = 1, agent_state.frames[1]
    frame.alpha, frame.beta, frame.depth = -np.inf, beta, depth
    while True:
        enter(rules, agent_state, frame, ply, order, judge)
        while frame.tried == frame.width or frame.best >= frame.beta:
            remember(agent_state, frame)
            if ply == 1:
                return float(frame.best)
            value, ply = -frame.best, ply - 1
            frame = agent_state.frames[ply]
            if value > frame.best:
                frame.best, frame.move = value, frame.moves[frame.tried - 1]
            # Before giving a position up as lost, look a little wider.
            if frame.tried == frame.width == agent_state.breadth and frame.best < -DECIDED:
                frame.width = min(2 * agent_state.breadth, frame.board.moves)
        if exhausted(agent_state):
            return 0.0
        child = agent_state.frames[ply + 1]
        try_move(rules, frame.board, past, child.board, bring_forward(frame, frame.tried, frame.board.moves))
        child.alpha, child.beta, child.depth = -frame.beta, -max(frame.alpha, frame.best), frame.depth - 1
        frame.tried += 1
        frame, ply = child, ply + 1


@kernel
def exhausted(agent_state: Record) -> bool:
    return bool(agent_state.spent > agent_state.budget or halted(agent_state))


@kernel
def enter(rules: Record, agent_state: Record, frame: Record, ply: int, order: Any, judge: Any) -> None:
    """Starts the search of a frame's board: lists its moves to try or, if none are needed, sets its value at once."""
    board = frame.board
    agent_state.spent += 1
    frame.best, frame.tried, frame.width = -np.inf, 0, 0
    if board.end:
        frame.best = (WIN - ply * PLY) * (1 if board.winners >> board.seat & 1 else -1) if board.winners else 0
        return
    running = king_can_escape(rules, board)
    if running and board.seat == DEFENDERS:
        frame.best = WIN - (ply + 1) * PLY
        return
    # A threat to escape is always answered, so that the search never stops in the middle of a run.
    frame.depth = max(frame.depth, int(running))
    if frame.depth <= 0 or ply == DEEPEST:
        frame.best = judge(rules, board, agent_state)
        return
    entry = agent_state.table[key_of(board) & _ENTRIES - 1]
    known = entry.key == key_of(board)
    if known and entry.depth >= frame.depth:
        cuts = entry.value >= frame.beta if entry.bound == _AT_LEAST else entry.value <= frame.alpha
        if cuts or entry.bound == _EXACT:
            frame.best = entry.value
            return
    order(rules, board, agent_state, frame)
    frame.width = min(2 if running else agent_state.breadth, board.moves)
    for n in range(board.moves if known else 0):
        if frame.moves[n] == entry.move:
            frame.values[n] = np.inf


@kernel
def key_of(board: Record) -> int:
    return signed(board.hash) ^ int(board.seat + 1)


@kernel
def remember(agent_state: Record, frame: Record) -> None:
    if frame.tried:
        entry = agent_state.table[key_of(frame.board) & _ENTRIES - 1]
        entry.key, entry.value, entry.move = key_of(frame.board), frame.best, frame.move
        # A win's worth depends on the ply at which it was found, so only its move is kept.
        entry.depth = frame.depth if abs(frame.best) < DECIDED else 0
        entry.bound = _AT_LEAST if frame.best >= frame.beta else _AT_MOST if frame.best <= frame.alpha else _EXACT


@kernel
def bring_forward(listed: Record, place: int, count: int) -> int:
    """A step of selection sort: swaps the best of the listed moves from `place` on into `place`, and returns it."""
    best, top = place, listed.values[place]
    for n in range(place + 1, count):
        if listed.values[n] > top:
            best, top = n, listed.values[n]
    listed.moves[place], listed.moves[best] = listed.moves[best], listed.moves[place]
    listed.values[place], listed.values[best] = top, listed.values[place]
    return signed(listed.moves[place])
