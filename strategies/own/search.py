"""Look-ahead and search for plain Python games. They play on copies, with their own stream for chance."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from pydantic import Field, create_model

from steelyard.simulator.own.plain import PlainGame, Turn
from steelyard.strategies.family import Family, Parameters
from steelyard.strategies.mcts import Search
from steelyard.strategies.own.proof import safest_moves


class PlainSearch(Search):
    horizon: int = Field(default=30, ge=0, le=1_000_000)
    """Random moves after which a playout is judged by the scores, if the game has any."""
    nodes: int = Field(default=0, ge=0, le=100_000_000)
    """Positions to spend first on proving moves won or lost, in a game without chance or secrets."""


def _sampler(turn: Turn) -> Callable[[], Any]:
    """Makes copies of the game that agree with what the seat can see."""
    fresh = turn.game.copier(turn.state, turn.rng)

    def sample() -> Any:
        state = fresh()
        state.sample(turn.seat, turn.rng)
        return state

    return sample if hasattr(turn.game.kind, "sample") else fresh


def _lead(turn: Turn, state: Any, seat: int) -> float:
    scores = turn.game.scores_of(state, turn.seats)
    return scores.pop(seat) - max(scores)


def _best(turn: Turn, values: dict[int, float]) -> int:
    top = max(values.values())
    return turn.rng.choice([pick for pick, value in values.items() if value >= top - 1e-9])


def look_ahead(turn: Turn, weights: Any) -> int:
    game, sample, values = turn.game, _sampler(turn), dict.fromkeys(range(len(turn.moves)), 0.0)
    for pick in [*values] * weights.samples * (len(values) > 1):
        turn.halt.check()
        state = sample()
        game.move(state, game.moves_of(state)[pick], turn.rng)
        if winners := game.winners_of(state, turn.seats):
            values[pick] += 1e9 if turn.seat in winners else -1e9
            continue
        values[pick] += weights.scores * _lead(turn, state, turn.seat)
        if game.habits.features:
            values[pick] += sum(getattr(weights, name, 0) * value for name, value in state.features(turn.seat).items())
    return _best(turn, values)


@dataclass(slots=True)
class _Node:
    visits: int = 0
    available: int = 1
    reward: float = 0
    children: dict[str, "_Node"] = field(default_factory=dict)


def tree_search(turn: Turn, search: PlainSearch) -> int:
    """The same method as the compiled `mcts`, among the moves that no proof has ruled out."""
    game, rng, root, sample = turn.game, turn.rng, _Node(), _sampler(turn)
    allowed = safest_moves(turn, search.nodes)
    horizon = search.horizon if game.progress else 1000
    for _ in range(search.playouts if len(allowed) > 1 else 0):
        turn.halt.check()
        state, node, path = sample(), root, list[tuple[_Node, int]]()
        while (node is root or node.visits) and game.winners_of(state, turn.seats) is None:
            moves, seat = game.moves_of(state), game.seat_of(state, turn.seats)
            options = {str(moves[pick]): moves[pick] for pick in (allowed if node is root else range(len(moves)))}
            name = _descend(node, list(options), search.exploration, turn)
            node = node.children[name]
            path.append((node, seat))
            game.move(state, options[name], rng)
        for _ in range(horizon):
            if game.getters["winners"](state) is not None:
                break
            game.move(state, rng.choice(game.moves_of(state)), rng)
        winners = game.winners_of(state, turn.seats)
        for node, seat in path:
            node.visits += 1
            node.reward += (seat in winners) / len(winners) if winners else _hope(turn, state, seat, winners is None)
    tried = {pick: root.children.get(str(turn.moves[pick]), _Node()) for pick in allowed}
    return _best(turn, {pick: node.visits + node.reward / (node.visits + 1) for pick, node in tried.items()})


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


def _hope(turn: Turn, state: Any, seat: int, running: bool) -> float:
    if not running or not turn.game.progress:
        return 1 / turn.seats
    return 0.5 + 0.5 * math.tanh(_lead(turn, state, seat) / turn.game.habits.score_spread)


def plain_families(game: PlainGame) -> list[Family]:
    habits = game.habits
    features: dict[str, Any] = {
        name: (float, Field(0, description="A feature of the game.")) for name in habits.features
    }
    features["scores"] = float, Field(0, description="The lead in score over the best other seat.")
    features["samples"] = (int, Field(1, ge=1, le=10_000, description="Tries of each move, for a game of chance."))
    return [
        Family(
            name="heuristic",
            meaning="Wins if it can, and otherwise plays the move after which the weighted features are highest.",
            parameters=create_model("Weights", __base__=Parameters, **features),
            choose=look_ahead,
            cost=lambda weights: 1.2e-5 * habits.moves * habits.branching * weights.samples,
        ),
        Family(
            name="mcts",
            meaning="Knows only the rules: plays random games from each move, and samples what it cannot see.",
            parameters=PlainSearch,
            choose=tree_search,
            cost=lambda search: (
                habits.moves
                * (
                    search.playouts * (3e-5 + 3e-6 * min(search.horizon, habits.moves / 2))
                    + 2e-6 * search.nodes * game.can_be_solved
                )
            ),
        ),
    ]
