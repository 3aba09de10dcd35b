"""Look-ahead and search for plain Python games. They play on copies, with their own stream for chance."""

import math
from dataclasses import dataclass, field
from typing import Any

from pydantic import Field, create_model

from steelyard.simulator.game import Json
from steelyard.simulator.payoff import mask_of
from steelyard.simulator.plain.game import GameProfile, PlainGame
from steelyard.simulator.plain.player import Turn
from steelyard.strategies.family import Family, Parameters
from steelyard.strategies.search.compiled import Search
from steelyard.strategies.search.proof import best_at_once, safest_moves, same_move, sampler
from steelyard.strategies.search.rewards import cut_off_reward, final_reward

_WIN = 1e9
_DELAY = 1e-5
"""What each move takes off a win, and adds to a loss: enough to prefer the sooner of two wins, and no more."""
_OTHERS_PLAYOUTS = 1 / 3


class PlainSearch(Search):
    horizon: int = Field(default=30, ge=0, le=1_000_000)
    """Random moves after which a playout is judged by the scores, if the game has any."""
    nodes: int = Field(default=0, ge=0, le=100_000_000)
    """Positions to spend first on proving moves won or lost, in a game without secrets."""


def _best(turn: Turn, values: dict[int, float]) -> int:
    top = max(values.values())
    return turn.rng.choice([pick for pick, value in values.items() if value >= top - 1e-9])


def look_ahead(turn: Turn, weights: Any, profile: GameProfile) -> int:
    adapter, sample, values = turn.adapter, sampler(turn, turn.rng), dict.fromkeys(range(len(turn.moves)), 0.0)
    for pick in [*values] * weights.samples * (len(values) > 1):
        turn.halt.check()
        state = sample()
        adapter.play(state, same_move(turn, state, pick), turn.rng)
        if winners := adapter.winners(state, turn.seats):
            values[pick] += _WIN if turn.seat in winners else -_WIN
            continue
        scores = adapter.scores(state, turn.seats)
        lead = scores.pop(turn.seat) - max(scores)
        values[pick] += weights.scores * lead
        if profile.features:
            values[pick] += sum(getattr(weights, name, 0) * value for name, value in state.features(turn.seat).items())
    if len(winning := [pick for pick in values if values[pick] >= _WIN * weights.samples]) > 1:
        values = {pick: values[pick] for pick in best_at_once(turn, winning)[0]}  # Some may only have been lucky.
    return _best(turn, values)


@dataclass(slots=True)
class _Node:
    """A node of the search tree: a move, with what it has earned the seat that makes it."""

    visits: int = 0
    available: int = 1
    reward: float = 0
    children: dict[str, "_Node"] = field(default_factory=dict)


def tree_search(turn: Turn, search: PlainSearch, profile: GameProfile) -> int:
    """Chooses a move's index by tree search, as the compiled `mcts` does, among those that no proof has ruled out."""
    allowed, wins = best_at_once(turn, list(range(len(turn.moves)))) if len(turn.moves) > 1 else ([0], False)
    if not wins and len(allowed) > 1:
        allowed = safest_moves(turn, allowed, search.nodes)
    root, sample = _Node(), sampler(turn, turn.rng)
    while not wins and len(allowed) > 1 and root.visits < search.playouts:
        turn.halt.check()
        state = sample()
        path = _play_in_tree(turn, state, root, allowed, search.exploration, profile.hides)
        _play_out(turn, state, path, search.horizon if turn.adapter.has_scores else 1000, profile)
    tried = {pick: root.children.get(str(turn.moves[pick]), _Node()) for pick in allowed}
    return _best(turn, {pick: node.visits + node.reward / (node.visits + 1) for pick, node in tried.items()})


def _play_in_tree(
    turn: Turn, state: Any, root: _Node, allowed: list[int], exploration: float, hides: bool
) -> list[tuple[_Node, int]]:
    """Plays moves down the search tree, and gives the nodes that the playout is to update, each with its seat.

    In a game with secrets, every sample holds the searcher's real hand and choices. Another seat that learned from
    those would learn to answer them, as if it saw them. So it learns only in playouts of its own, in which the game
    is first sampled again from its view. In all others it plays as it has learned to.
    """
    adapter, rng, node, learner, path = turn.adapter, turn.rng, root, turn.seat, [(root, turn.seat)]
    while (node is root or node.visits) and adapter.winners(state, turn.seats) is None:
        seat = adapter.seat(state, turn.seats)
        if hides and seat != learner == turn.seat and rng.random() < _OTHERS_PLAYOUTS:
            adapter.resample_hidden(state, seat, rng)
            learner, path = seat, []
        moves = [same_move(turn, state, pick) for pick in allowed] if node is root else adapter.moves(state)
        options = {str(move): move for move in moves}
        if hides and seat != learner:
            name = _as_learned(node, list(options), turn)
            node = node.children.get(name) or _Node()
        else:
            name = _descend(node, list(options), exploration, turn)
            path.append((node := node.children[name], seat))
        adapter.play(state, options[name], rng)
    return path


def _play_out(turn: Turn, state: Any, path: list[tuple[_Node, int]], horizon: int, profile: GameProfile) -> None:
    """Plays on at random, and rewards each node of the path for how the game ends, or stands at the horizon."""
    adapter, seats = turn.adapter, turn.seats
    length = len(path) + adapter.play_randomly(state, seats, turn.rng, horizon)
    if profile.hides:  # Where all seats choose in secret and then reveal, this lets each look as many reveals ahead.
        length += adapter.play_randomly(state, seats, turn.rng, seats - 1, until=turn.seat)
    winners = adapter.winners(state, seats)
    scores, mask = adapter.scores(state, seats) if winners is None else [0] * seats, mask_of(winners or ())
    for node, seat in path:
        node.visits += 1
        if mask:
            part = final_reward(mask, seat, seats)
            node.reward += part - _DELAY * length if part else _DELAY * length
        else:
            node.reward += cut_off_reward((scores[seat] - sum(scores) / seats) / (2 * profile.score_spread), seats)


def _as_learned(node: _Node, names: list[str], turn: Turn) -> str:
    """Picks a move of a tree node at random, strongly favouring the best so far, since few playouts can mislead."""
    children = [node.children.get(name) or _Node() for name in names]
    hopes = [(child.reward + 1 / turn.seats) / (child.visits + 1) for child in children]
    return turn.rng.choices(names, [(c.visits + 1) * hope**4 for c, hope in zip(children, hopes, strict=True)])[0]


def _descend(node: _Node, names: list[str], exploration: float, turn: Turn) -> str:
    if untried := [name for name in names if name not in node.children]:
        name = turn.rng.choice(untried)
        node.children[name] = _Node()
        return name
    values = {}
    for n, name in enumerate(names):
        child = node.children[name]
        child.available += 1
        values[n] = child.reward / child.visits + exploration * math.sqrt(math.log(child.available) / child.visits)
    return names[_best(turn, values)]


def plain_families(game: PlainGame) -> list[Family]:
    profile = game.profile
    fields: Json = {name: (float, Field(0, description="A feature of the game.")) for name in profile.features}
    fields["scores"] = float, Field(0, description="The lead in score over the best other seat.")
    fields["samples"] = int, Field(1, ge=1, le=10_000, description="Tries of each move, for a game of chance.")

    def search_cost(search: PlainSearch) -> float:
        playouts = search.playouts * (3e-5 + 3e-6 * min(search.horizon, profile.moves / 2))
        proofs = 2e-6 * search.nodes * (game.adapter.has_no_secrets and not game.has_deal)
        return profile.moves * (playouts + proofs + 1.5e-5 * profile.branching)

    return [
        Family(
            name="heuristic",
            meaning="Wins if it can, and otherwise plays the move after which the weighted features are highest.",
            version=2,
            parameters=create_model("Weights", __base__=Parameters, **fields),
            choose=look_ahead,
            cost=lambda weights: 1.2e-5 * profile.moves * profile.branching * weights.samples,
        ),
        Family(
            name="mcts",
            meaning="Knows only the rules: plays random games from each move, and samples what it cannot see.",
            version=2,
            parameters=PlainSearch,
            choose=tree_search,
            cost=search_cost,
        ),
    ]
