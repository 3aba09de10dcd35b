"""Monte Carlo tree search, for any compiled game.

Each playout starts from a fresh sample of the states that agree with the view, and all share one tree
of move sequences. A move is compared with the others by how often it was available (information set MCTS).
"""

import math
from typing import Any

import numpy as np
from pydantic import Field

from steelyard.simulator.compiled import bits
from steelyard.simulator.compiled.choosing import BEST_FIELDS, begin, consider, halted
from steelyard.simulator.compiled.jit import Record, Word, kernel, signed
from steelyard.simulator.compiled.layouts import MIND_FIELDS, layout
from steelyard.simulator.compiled.streams import below, draw, mix
from steelyard.strategies.family import Family, Parameters
from steelyard.strategies.rewards import cut_off_reward

game: Any = None

_NODES, _DEPTH = 1 << 15, 64
_NODE = layout(key="u8", search="i4", visits="i4", available="i4", reward="f4")


class Search(Parameters):
    playouts: int = Field(100, ge=1, le=10_000_000)
    """Games played out for each move."""
    exploration: float = Field(0.7, ge=0, le=100)
    """How much an untried move counts against one that has done well."""
    horizon: int = Field(200, ge=0, le=1_000_000)
    """Random moves after which a playout is judged by each seat's visible progress."""


def choose(rules: Record, public: Record, private: Record, mind: Record) -> int:
    options = game.count_moves(rules, public, private)
    state, root = mind.state, draw(mind)
    status = game.status(state.public)
    mind.search, mind.used = mind.search + 1, 0
    for _ in range(mind.playouts if options > 1 else 0):
        if halted(mind):
            break
        game.imagine(rules, public, private, mind, state)
        key, depth, moves, in_tree = root, 0, 0, True
        while not status.end and (in_tree or moves < mind.horizon):
            own = game.private(state, status.seat)
            count = game.count_moves(rules, state.public, own)
            if in_tree:
                begin(mind)
                for n in range(count):
                    move = game.nth_move(rules, state.public, own, n)
                    consider(mind, move, promise(mind, mix(key, move)))
                move, key = mind.move, mix(key, mind.move)
                in_tree = enter(mind, key, depth, status.seat)
                depth += 1
            else:
                move = game.nth_move(rules, state.public, own, below(mind, count))
                moves += 1
            game.play(rules, state, move)

        for step in range(depth):
            seat, reward = mind.movers[step], 1 / mind.seats
            if status.winners:
                reward = (status.winners >> seat & 1) / bits.size(np.uint64(status.winners))
            elif not status.end:
                lead = game.progress(rules, state.public, seat)
                for other in range(mind.seats):
                    lead -= game.progress(rules, state.public, other) / mind.seats
                reward = cut_off_reward(lead, mind.seats)
            node = mind.nodes[mind.path[step]]
            node.visits += 1
            node.reward += reward

    begin(mind)
    for n in range(options):
        move = game.nth_move(rules, public, private, n)
        node = mind.nodes[find(mind, mix(root, move))]
        consider(mind, move, node.visits + node.reward / (node.visits + 1) if node.search == mind.search else 0.0)
    return int(mind.move)


@kernel
def find(mind: Record, key: Word) -> int:
    """Where a node is, or would go. Nodes of earlier searches count as empty."""
    at = signed(key) & (_NODES - 1)
    while mind.nodes[at].search == mind.search and mind.nodes[at].key != key:
        at = (at + 1) & (_NODES - 1)
    return at


@kernel
def promise(mind: Record, key: Word) -> float:
    node = mind.nodes[find(mind, key)]
    if node.search != mind.search:
        return 1e6
    node.available += 1
    return float(node.reward / node.visits + mind.exploration * math.sqrt(math.log(node.available) / node.visits))


@kernel
def enter(mind: Record, key: Word, depth: int, seat: int) -> bool:
    """Adds a node to the playout's path, and says whether the tree goes on below it."""
    at = find(mind, key)
    node, known = mind.nodes[at], mind.nodes[at].search == mind.search
    if not known and mind.used >= _NODES * 3 // 4:
        at = _NODES  # The tree is full, so the result goes to a spare node that nothing reads.
    elif not known:
        node.key, node.search, node.visits, node.available, node.reward = key, mind.search, 0, 1, 0
        mind.used += 1
    mind.path[depth], mind.movers[depth] = at, seat
    return bool(known and depth + 1 < _DEPTH)


def mcts_family(state: np.dtype[np.void], random_cost: float) -> Family:
    return Family(
        name="mcts",
        meaning="Knows only the rules: plays random games from each move, and samples what it cannot see.",
        parameters=Search,
        choose=choose,
        mind=layout(
            **MIND_FIELDS,
            **BEST_FIELDS,
            **dict.fromkeys(("playouts", "horizon", "search", "used"), "i8"),
            exploration="f8",
            path=("i4", _DEPTH),
            movers=("i4", _DEPTH),
            state=state,
            nodes=(_NODE, _NODES + 1),
        ),
        cost=lambda parameters: 60 * random_cost * parameters.playouts,
    )
