"""How likely a person is to play each move: a sum of table entries, fitted by fitting/corvus/move_prior.py.

A *cue* is an index into the tables. Each kind of mover has one set of tables for the square that it stops
on and one for the square that it leaves. Cues are the same under the board's eight symmetries.
"""

import json
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np

from steelyard.simulator.chunk import Array
from steelyard.simulator.compiled.jit import Record, kernel
from steelyard.simulator.games.corvus.board import squares_of
from steelyard.simulator.games.corvus.state import EMPTY, HOSTILE, MARGIN, ON_BOARD, ROW, STEPS
from steelyard.strategies.games.corvus.survey import PLANES, lies_in

FILE = Path(__file__).with_name("move_prior.json")
TABLES = {"place": 21, "king": 66, "length": 11, "plane": PLANES, "front": 3 * 75, "line": 78, "far": 25}
_PLACE, _KING, _LENGTH, _PLANE, _FRONT, _LINE, _FAR, _SET = accumulate(TABLES.values(), initial=0)
SHAPE = (3, 2, _SET)
PRIOR_FIELDS: dict[str, Any] = {"tables": ("f4", 6 * _SET), "cues": ("i8", 2 * (PLANES + 17)), "cued": "i8"}
_WALL = 4


@cache
def fitted_tables() -> Array:
    hundredths = json.loads(FILE.read_text(encoding="utf-8"))
    return np.ravel(np.concatenate([hundredths[name] for name in TABLES], axis=2) / 100)


@kernel
def move_prior(rules: Record, board: Record, agent_state: Record, move: int) -> float:
    """The log odds, up to a constant, that a person plays a move. Call `survey` first. Fills `agent_state.cues`."""
    source, target = squares_of(move)
    agent_state.cued = 0
    for end in range(2):
        first = ((board.cells[source] - 1) * 2 + end) * _SET
        list_cues(rules, board, agent_state, first, source if end else target, source)
    total = 0.0
    for n in range(agent_state.cued):
        total += agent_state.tables[agent_state.cues[n]]
    return total


@kernel
def list_cues(rules: Record, board: Record, agent_state: Record, first: int, square: int, source: int) -> None:
    file, rank, last = square % ROW - MARGIN, square // ROW - MARGIN, rules.size - 1
    cue(agent_state, first + _PLACE + pair(min(file, last - file), min(rank, last - rank)))
    files, ranks = square % ROW - board.king % ROW, square // ROW - board.king // ROW
    cue(agent_state, first + _KING + pair(abs(files), abs(ranks)))
    cue(agent_state, first + _LENGTH + abs(square % ROW - source % ROW) + abs(square // ROW - source // ROW))
    for plane in range(PLANES):
        if lies_in(agent_state, plane, square):
            cue(agent_state, first + _PLANE + plane)
    for step in STEPS:
        across, ahead = ROW + 1 - abs(step), square + step
        outward = np.sign(step * (files if abs(step) == 1 else ranks)) + 1
        sides = pair(content(rules, board, ahead + across, source), content(rules, board, ahead - across, source))
        near, far = content(rules, board, ahead, source), content(rules, board, ahead + step, source)
        cue(agent_state, first + _FRONT + 75 * outward + 5 * sides + near)
        cue(agent_state, first + _FAR + 5 * near + far)
        if step > 0:
            ends = ray(rules, board, square, step, source), ray(rules, board, square, -step, source)
            cue(agent_state, first + _LINE + pair(ends[0], ends[1]))


@kernel
def cue(agent_state: Record, index: int) -> None:
    agent_state.cues[agent_state.cued] = index
    agent_state.cued += 1


@kernel
def pair(one: int, other: int) -> int:
    """A unique index for an unordered pair of numbers from 0 up."""
    high = max(one, other)
    return high * (high + 1) // 2 + min(one, other)


@kernel
def content(rules: Record, board: Record, square: int, source: int) -> int:
    """What is on a square once the piece on `source` is lifted: a piece, EMPTY, or _WALL if hostile or off board."""
    if board.cells[square] != EMPTY and square != source:
        return int(board.cells[square])
    return EMPTY if rules.terrain[square] & (ON_BOARD | HOSTILE) == ON_BOARD else _WALL


@kernel
def ray(rules: Record, board: Record, square: int, step: int, source: int) -> int:
    """A code, 0 to 11, for the first piece or wall in a direction, and whether it is one, two or more steps away."""
    steps = met = 0
    while met == EMPTY:
        steps += 1
        met = content(rules, board, square + steps * step, source)
    return 3 * (met - 1) + min(steps, 3) - 1
