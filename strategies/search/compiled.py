"""Monte Carlo tree search, for any compiled game.

Each playout starts from a fresh sample of the states that agree with the view, and all share one tree
of move sequences. A move is compared with the others by how often it was available (information set MCTS).
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from pydantic import Field

from steelyard.simulator.compiled.choosing import BEST_FIELDS, begin, consider, halted
from steelyard.simulator.compiled.jit import Record, Word, index, kernel, signed
from steelyard.simulator.compiled.layouts import AGENT_FIELDS, layout
from steelyard.simulator.compiled.streams import below, draw, mix
from steelyard.simulator.teams import MAX_SEATS, Teams
from steelyard.strategies.family import Family, Parameters
from steelyard.strategies.search.rewards import cut_off_reward, final_reward

game: Any = None

_NODES, _DEPTH = 1 << 15, 64
_NODE = layout(key="u8", visits="i4", available="i4", reward="f4")
"""An entry of the tree's hash table. It is empty while `available` is 0."""
_LOGS = np.array([math.log(max(1, n)) for n in range(1024)])


class Search(Parameters):
    playouts: int = Field(100, ge=1, le=10_000_000)
    """Games played out for each move."""
    exploration: float = Field(0.7, ge=0, le=100)
    """How much an untried move counts against one that has done well."""
    horizon: int = Field(200, ge=0, le=1_000_000)
    """Random moves after which a playout is judged by each seat's visible progress."""


def choose(rules: Record, public: Record, private: Record, agent_state: Record) -> int:
    options = game.count_moves(rules, public, private)
    state, root = agent_state.state, draw(agent_state)
    status = game.status(state.public)
    agent_state.used = 0
    for at in range(agent_state.room):
        agent_state.workspace[at].available = 0
    for _ in range(agent_state.playouts if options > 1 else 0):
        if halted(agent_state):
            break
        game.resample_hidden(rules, public, private, agent_state, state)
        key, depth, moves, in_tree = root, 0, 0, True
        while not status.end and (in_tree or moves < agent_state.horizon):
            mover_private = game.private(state, status.seat)
            count = game.count_moves(rules, state.public, mover_private)
            if in_tree:
                begin(agent_state)
                for n in range(count):
                    move = game.nth_move(rules, state.public, mover_private, n)
                    consider(agent_state, move, promise(agent_state, mix(key, move)))
                move, key = agent_state.move, mix(key, agent_state.move)
                in_tree = enter(agent_state, key, depth, status.seat)
                depth += 1
            else:
                move = game.nth_move(rules, state.public, mover_private, below(agent_state, count))
                moves += 1
            game.play(rules, state, move)

        for step in range(depth):
            seat, teams = agent_state.firsts[agent_state.movers[step]], agent_state.teams
            reward = 1 / teams if teams > 1 else 0.0
            if status.winners:
                reward = final_reward(status.winners & agent_state.first_bits, seat, agent_state.seats)
            elif not status.end:
                # A team's progress is the mean of its seats'. One that has no rival is measured against the goal.
                lead = 0.0 if teams > 1 else -1.0
                for other in range(agent_state.seats):
                    if agent_state.firsts[other] == seat:
                        lead += game.progress(rules, state.public, other) / agent_state.sizes[other]
                for other in range(agent_state.seats if teams > 1 else 0):
                    lead -= game.progress(rules, state.public, other) / (teams * agent_state.sizes[other])
                reward = cut_off_reward(lead, teams)
            node = agent_state.workspace[index(agent_state.path[step])]
            node.visits += 1
            node.reward += reward

    begin(agent_state)
    for n in range(options):
        move = game.nth_move(rules, public, private, n)
        node = agent_state.workspace[find(agent_state, mix(root, move))]
        value = node.visits + node.reward / (node.visits + 1) if node.available else 0.0
        consider(agent_state, move, value)
    return int(agent_state.move)


@kernel
def find(agent_state: Record, key: Word) -> int:
    """The index at which the node with this key is, or would go."""
    nodes, last = agent_state.workspace, index(agent_state.room - 1)
    at = signed(key) & last
    while nodes[at].key != key and nodes[at].available:
        at = (at + 1) & last
    return at


@kernel
def promise(agent_state: Record, key: Word) -> float:
    node = agent_state.workspace[find(agent_state, key)]
    if not node.available:
        return 1e6
    node.available += 1
    log = _LOGS[index(node.available)] if node.available < len(_LOGS) else math.log(node.available)
    return float(node.reward / node.visits + agent_state.exploration * math.sqrt(log / node.visits))


@kernel
def enter(agent_state: Record, key: Word, depth: int, seat: int) -> bool:
    """Adds a node to the playout's path, and says whether the tree goes on below it."""
    at = find(agent_state, key)
    node, known = agent_state.workspace[at], agent_state.workspace[at].available > 0
    if not known and agent_state.used >= _NODES * 3 // 4:
        at = _NODES  # The tree is full, so the result goes to a spare node that nothing reads.
    elif not known:
        node.key, node.visits, node.available, node.reward = key, 0, 1, 0
        agent_state.used += 1
    agent_state.path[depth], agent_state.movers[depth] = at, seat
    return bool(known and depth + 1 < _DEPTH)


def mcts_family(state: np.dtype[np.void], random_cost: float, teams_of: Callable[[Any], Teams]) -> Family:
    def prime(agent_state: Record, parameters: Search, rules: Any) -> None:
        # A playout adds at most one node. A table that is mostly empty is quick to search, and a small one to clear.
        agent_state.room = min(_NODES, 8 << parameters.playouts.bit_length())
        teams = teams_of(rules)
        agent_state.teams, agent_state.first_bits = len(teams), teams.first_bits
        for seat, team in enumerate(teams.of):
            agent_state.firsts[seat], agent_state.sizes[seat] = team[0], len(team)

    return Family(
        name="mcts",
        meaning="Knows only the rules: plays random games from each move, and samples what it cannot see.",
        parameters=Search,
        choose=choose,
        agent_state=layout(
            **AGENT_FIELDS,
            **BEST_FIELDS,
            **dict.fromkeys(("playouts", "horizon", "room", "used", "teams", "first_bits"), "i8"),
            firsts=("i4", MAX_SEATS),
            sizes=("i4", MAX_SEATS),
            exploration="f8",
            path=("i4", _DEPTH),
            movers=("i4", _DEPTH),
            state=state,
            workspace=(_NODE, _NODES + 1),
        ),
        prime=prime,
        cost=lambda parameters: 60 * random_cost * parameters.playouts,
    )
