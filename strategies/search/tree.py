"""Monte Carlo tree search for plain Python games. It plays on copies, with its own stream for chance."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from pydantic import Field

from steelyard.simulator.payoff import mask_of
from steelyard.simulator.plain.game import GameProfile
from steelyard.simulator.plain.player import Turn
from steelyard.strategies.search.compiled import Search
from steelyard.strategies.search.proof import among, best_among, best_at_once, best_of, safest_moves, sampler
from steelyard.strategies.search.rewards import cut_off_reward
from steelyard.strategies.search.simultaneous import mixed_strategy

_DELAY = 1e-5
"""What each move takes off a win, and adds to a loss: enough to prefer the sooner of two wins, and no more."""
_NEAR = 0.01
"""How close to a win or a loss a co-operative playout can come by its score. Within that, scores break ties."""
_OTHERS_PLAYOUTS = 1 / 3
_SCORE_TRIES = 10
"""The tries of a combination of picks at which its scores count as much as its wins."""


class PlainSearch(Search):
    horizon: int = Field(default=30, ge=0, le=1_000_000)
    """Random moves after which a playout is judged by the scores, if the game has any."""
    nodes: int = Field(default=0, ge=0, le=100_000_000)
    """Positions to spend first on proving moves won or lost, in a game without secrets."""


@dataclass(slots=True)
class _Node:
    """A node of the search tree: a move, with what it has earned the seat that makes it.

    Below a node at which several seats choose at once, each seat's picks have a node of their own, keyed by the seat,
    so that none learns to answer another's pick. The tree goes on below a node for the tuple of all picks.
    """

    visits: int = 0
    available: int = 1
    reward: float = 0
    children: dict[Hashable, "_Node"] = field(default_factory=dict)

    def child(self, key: Hashable) -> "_Node":
        return self.children.get(key) or self.children.setdefault(key, _Node())


_UNTRIED = _Node()
"""It stands for any node that is not in the tree, and is only read."""
_Path = list[tuple[_Node, int]]
"""The nodes that a playout is to update, each with the seat whose reward it gets."""


def tree_search(turn: Turn, search: Any, profile: GameProfile) -> int:
    """Chooses a move's index by tree search, as the compiled `mcts` does, among those that no proof has ruled out.

    `search` has the attributes of a `PlainSearch`, in a form that machine code can read.
    """
    if len(turn.moves) == 1:
        return best_of(turn, {0: 0})  # It draws on the seat's stream, as it did in kept runs.
    tree, (movers, at_once) = _Tree(turn, search, profile), turn.adapter.movers(turn.state, turn.seats)
    if len(movers) > 1 and (
        mix := mixed_strategy(turn, movers, search.playouts, profile.hides, tree.playout_after_picks)
    ):
        return turn.rng.choices(range(len(mix)), mix)[0]
    allowed, wins = best_at_once(turn, list(range(len(turn.moves))))
    if not wins and len(allowed) > 1:
        allowed = safest_moves(turn, allowed, search.nodes)
    root = _Node()
    while not wins and len(allowed) > 1 and root.visits < search.playouts:
        tree.playout(root, allowed)
    own = root.child(turn.seat) if at_once else root
    tried = {pick: own.child(str(turn.moves[pick])) for pick in allowed}
    return best_of(turn, {pick: node.visits + node.reward / (node.visits + 1) for pick, node in tried.items()})


class _Tree:
    """The steps of the search for one decision."""

    def __init__(self, turn: Turn, search: Any, profile: GameProfile) -> None:
        self.turn, self.profile, self.teams = turn, profile, turn.teams
        self.horizon, self.exploration = search.horizon, search.exploration
        self.is_cooperative, self.team_count = self.teams.is_cooperative, len(self.teams)
        self.sample, self._after_picks = sampler(turn, turn.rng), _Node()
        self.score = self._scores(self.sample())[0] if self.is_cooperative else 0
        """The score at this decision, in a game with one team."""

    def _scores(self, state: Any) -> list[float]:
        return self.teams.scores(self.turn.adapter.scores(state, self.turn.seats))

    def _leads(self, state: Any) -> list[float]:
        """Each team's lead over the mean. One that has no rival is measured by its gain since the decision."""
        scores = self._scores(state)
        usual = self.score if self.is_cooperative else sum(scores) / len(scores)
        return [(score - usual) / (2 * self.profile.score_spread) for score in scores]

    def playout(self, root: _Node, allowed: list[int]) -> None:
        """Plays one game from the decision, where the searcher makes only the `allowed` moves, and updates the tree."""
        state = self.sample()
        self._play_out(state, *self._walk(state, root, allowed))

    def playout_after_picks(self, state: Any, key: object, tries: int) -> list[float]:
        """Plays on from a combination of picks, in the tree that has this key, and gives each team's reward.

        Who wins a few playouts says less than by how much. So the fewer the `tries`, the more the scores count.
        """
        adapter = self.turn.adapter
        goes_on = adapter.winners(state, self.turn.seats) is None
        rewards = self._play_out(state, *self._walk(state, self._after_picks.child(key), None))
        if not (goes_on and adapter.has_scores):
            return rewards
        part, even = _SCORE_TRIES / (_SCORE_TRIES + tries), 1 / max(2, self.team_count)
        return [part * (even + lead) + (1 - part) * won for lead, won in zip(self._leads(state), rewards, strict=True)]

    def _walk(self, state: Any, root: _Node, allowed: list[int] | None) -> tuple[_Path, int]:
        """Plays moves down the tree, and gives the path of their nodes, and its length in turns.

        In a game with secrets, every sample holds the searcher's real hand and choices. Another seat that learned from
        those would learn to answer them, as if it saw them. So it learns only in playouts of its own, in which the
        game is first sampled again from its view. In all others it plays as it has learned to. Without `allowed`, the
        searcher has moved already, and every playout is its own.
        """
        turn, adapter, rng, hides = self.turn, self.turn.adapter, self.turn.rng, self.profile.hides
        node, learner, path, length = root, turn.seat, [(root, turn.seat)], 1
        turn.halt.check()
        while (node is root or node.visits) and adapter.winners(state, turn.seats) is None:
            movers, at_once = adapter.movers(state, turn.seats)
            if hides and allowed and learner == turn.seat and movers != [learner] and rng.random() < _OTHERS_PLAYOUTS:
                learner = rng.choice([seat for seat in movers if seat != turn.seat]) if at_once else movers[0]
                adapter.resample_hidden(state, learner, rng)
                path, length = [], 0
            picks, names = {}, []
            for seat in movers:
                moves = adapter.moves(state, seat, at_once)
                if allowed and node is root and seat == learner == turn.seat:
                    moves = [among(turn, moves, pick) for pick in allowed]
                options, parent = {str(move): move for move in moves}, node.child(seat) if at_once else node
                if hides and seat != learner:
                    name = self._as_learned(parent, list(options))
                else:
                    name = self._descend(parent, list(options))
                    path.append((parent.children[name], seat))
                picks[seat] = options[name]
                names.append(name)
            length += at_once or not hides or seat == learner
            if at_once:
                path.append((node := node.child(tuple(names)), learner))
                adapter.play_picks(state, picks, rng)
            else:
                node = node.children.get(name) or _Node()
                adapter.play(state, options[name], rng)
        return path, length

    def _play_out(self, state: Any, path: _Path, length: int) -> list[float]:
        """Plays on at random, and rewards each node of the path for how the game ends, or stands at the horizon."""
        turn, adapter, seats, teams = self.turn, self.turn.adapter, self.turn.seats, self.teams
        length += adapter.play_randomly(state, seats, turn.rng, self.horizon if adapter.has_scores else 1000, None)
        if self.profile.hides:  # Where seats choose in turn and then reveal, this lets each look as many reveals ahead.
            length += adapter.play_randomly(state, seats, turn.rng, seats - 1, turn.seat)
        winners = adapter.winners(state, seats)
        if winners:
            parts = [teams.payoff(mask_of(winners), first) for first in teams.firsts]
            rewards = [part - _DELAY * length if part else _DELAY * length for part in parts]
        elif self.is_cooperative:
            hope = cut_off_reward(self._leads(state)[0], 2)
            rewards = [_NEAR + (1 - 2 * _NEAR) * hope if winners is None else _NEAR * hope]
        else:
            leads = self._leads(state) if winners is None else [0] * self.team_count
            rewards = [cut_off_reward(lead, self.team_count) for lead in leads]
        for node, seat in path:
            node.visits += 1
            node.reward += rewards[teams.numbers[seat]]
        return rewards

    def _as_learned(self, node: _Node, names: list[str]) -> str:
        """Picks a move of a node at random, strongly favouring the best so far, since few playouts can mislead."""
        children = [node.children.get(name, _UNTRIED) for name in names]
        hopes = [(child.reward + 1 / max(2, self.team_count)) / (child.visits + 1) for child in children]
        weights = [(child.visits + 1) * hope**4 for child, hope in zip(children, hopes, strict=True)]
        return self.turn.rng.choices(names, weights)[0]

    def _descend(self, node: _Node, names: list[str]) -> str:
        # A move has no visit yet if the playout that added it went on as another seat's.
        children = [node.children.get(name, _UNTRIED) for name in names]
        if untried := [name for name, child in zip(names, children, strict=False) if not child.visits]:
            node.children[name := self.turn.rng.choice(untried)] = _Node()
            return name
        values, exploration = [], self.exploration
        for child in children:
            child.available += 1
            bonus = exploration * math.sqrt(math.log(child.available) / child.visits)
            values.append(child.reward / child.visits + bonus)
        return best_among(self.turn, names, values)
