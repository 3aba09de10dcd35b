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
from steelyard.simulator.compiled.jit import Record, Word, kernel, signed
from steelyard.simulator.compiled.layouts import AGENT_FIELDS, layout
from steelyard.simulator.compiled.streams import below, draw, mix
from steelyard.simulator.teams import MAX_SEATS, Teams
from steelyard.strategies.family import Family, Parameters
from steelyard.strategies.search.rewards import cut_off_reward, final_reward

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


def choose(rules: Record, public: Record, private: Record, agent_state: Record) -> int:
    options = game.count_moves(rules, public, private)
    state, root = agent_state.state, draw(agent_state)
    status = game.status(state.public)
    agent_state.search, agent_state.used = agent_state.search + 1, 0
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
            node = agent_state.nodes[agent_state.path[step]]
            node.visits += 1
            node.reward += reward

    begin(agent_state)
    for n in range(options):
        move = game.nth_move(rules, public, private, n)
        node = agent_state.nodes[find(agent_state, mix(root, move))]
        value = node.visits + node.reward / (node.visits + 1) if node.search == agent_state.search else 0.0
        consider(agent_state, move, value)
    return int(agent_state.move)


@kernel
def find(agent_state: Record, key: Word) -> int:
    """The index at which the node with this key is, or would go. Nodes of earlier searches count as empty."""
    at = signed(key) & (_NODES - 1)
    while agent_state.nodes[at].search == agent_state.search and agent_state.nodes[at].key != key:
        at = (at + 1) & (_NODES - 1)
    return at


@kernel
def promise(agent_state: Record, key: Word) -> float:
    node = agent_state.nodes[find(agent_state, key)]
    if node.search != agent_state.search:
        return 1e6
    node.available += 1
    mean = node.reward / node.visits
    return float(mean + agent_state.exploration * math.sqrt(math.log(node.available) / node.visits))


@kernel
def enter(agent_state: Record, key: Word, depth: int, seat: int) -> bool:
    """Adds a node to the playout's path, and says whether the tree goes on below it."""
    at = find(agent_state, key)
    node, known = agent_state.nodes[at], agent_state.nodes[at].search == agent_state.search
    if not known and agent_state.used >= _NODES * 3 // 4:
        at = _NODES  # The tree is full, so the result goes to a spare node that nothing reads.
    elif not known:
        node.key, node.search, node.visits, node.available, node.reward = key, agent_state.search, 0, 1, 0
        agent_state.used += 1
    agent_state.path[depth], agent_state.movers[depth] = at, seat
    return bool(known and depth + 1 < _DEPTH)


def mcts_family(state: np.dtype[np.void], random_cost: float, teams_of: Callable[[Any], Teams]) -> Family:
    def prime(agent_state: Record, parameters: Search, rules: Any) -> None:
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
            **dict.fromkeys(("playouts", "horizon", "search", "used", "teams", "first_bits"), "i8"),
            firsts=("i4", MAX_SEATS),
            sizes=("i4", MAX_SEATS),
            exploration="f8",
            path=("i4", _DEPTH),
            movers=("i4", _DEPTH),
            state=state,
            nodes=(_NODE, _NODES + 1),
        ),
        prime=prime,
        cost=lambda parameters: 60 * random_cost * parameters.playouts,
    )
