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
from steelyard.strategies.search.equilibrium import cells_of, own_mix, steadied
from steelyard.strategies.search.proof import best_at_once, best_of, safest_moves, same_move, sampler
from steelyard.strategies.search.rewards import cut_off_reward

_DELAY = 1e-5
"""What each move takes off a win, and adds to a loss: enough to prefer the sooner of two wins, and no more."""
_NEAR = 0.01
"""How close to a win or a loss a co-operative playout can come by its score. Within that, scores break ties."""
_OTHERS_PLAYOUTS = 1 / 3
_MOST_CELLS, _MOST_ROUNDS = 1000, 400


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


_Path = list[tuple[_Node, int]]
"""The nodes that a playout is to update, each with the seat whose reward it gets."""


def tree_search(turn: Turn, search: PlainSearch, profile: GameProfile) -> int:
    """Chooses a move's index by tree search, as the compiled `mcts` does, among those that no proof has ruled out."""
    if len(turn.moves) == 1:
        return best_of(turn, {0: 0})
    tree, (movers, at_once) = _Tree(turn, search, profile), turn.adapter.movers(turn.state, turn.seats)
    if len(movers) > 1 and (mix := tree.mix(movers)):
        return turn.rng.choices(range(len(mix)), mix)[0]
    allowed, wins = best_at_once(turn, list(range(len(turn.moves))))
    if not wins and len(allowed) > 1:
        allowed = safest_moves(turn, allowed, search.nodes)
    root = _Node()
    while not wins and len(allowed) > 1 and root.visits < search.playouts:
        tree.playout(tree.sample(), root, [(root, turn.seat)], allowed)
    own = root.child(turn.seat) if at_once else root
    tried = {pick: own.child(str(turn.moves[pick])) for pick in allowed}
    return best_of(turn, {pick: node.visits + node.reward / (node.visits + 1) for pick, node in tried.items()})


class _Tree:
    """The steps of the search for one decision."""

    def __init__(self, turn: Turn, search: PlainSearch, profile: GameProfile) -> None:
        self.turn, self.search, self.profile, self.teams = turn, search, profile, turn.teams
        self.sample = sampler(turn, turn.rng)
        self.score = self._scores(self.sample())[0] if self.teams.is_cooperative else 0
        """The score at this decision, in a game with one team."""

    def _scores(self, state: Any) -> list[float]:
        return self.teams.scores(self.turn.adapter.scores(state, self.turn.seats))

    def mix(self, movers: list[int]) -> list[float] | None:
        """The weight of each move on a simultaneous turn, from playouts of every combination of picks.

        It is None if there are more combinations than playouts, or if the others' moves depend on what is hidden.
        """
        turn, adapter, at = self.turn, self.turn.adapter, movers.index(self.turn.seat)
        others = [*movers[at + 1 :], *movers[:at]]  # From this seat on, so that every seat reckons alike.

        def options(state: Any) -> list[dict[str, Any]]:
            return [{str(move): move for move in adapter.moves(state, seat, True)} for seat in others]

        names = [list(moves) for moves in options(self.sample())]
        counts = len(turn.moves), *map(len, names)
        if (size := math.prod(counts)) > min(self.search.playouts, _MOST_CELLS):
            return None
        teams = [self.teams.of[seat][0] for seat in (turn.seat, *others)]
        rewards, tries = {team: list[list[float]]() for team in teams}, max(2, self.search.playouts // size)
        for own, *theirs in cells_of(counts):
            below, earned = _Node(visits=1), list[_Path]()
            while len(earned) < tries:
                offered = options(state := self.sample())
                if [{*moves} for moves in offered] != [{*listed} for listed in names]:
                    return None
                picks = {seat: offered[n][names[n][theirs[n]]] for n, seat in enumerate(others)}
                picks[turn.seat] = same_move(turn, state, own)
                adapter.play_picks(state, dict(sorted(picks.items())), turn.rng)
                path = [(_Node(), team) for team in rewards]
                self.playout(state, below, path.copy(), None)
                earned += [path] * path[0][0].visits  # It has no visit if the playout was another seat's.
            for n, by_cell in enumerate(rewards.values()):
                by_cell.append([path[n][0].reward for path in earned])
        worths = tuple(steadied(counts, by_cell) for by_cell in rewards.values())
        return own_mix(
            counts, tuple(map([*rewards].index, teams)), worths, min(_MOST_ROUNDS, 40 + self.search.playouts)
        )

    def playout(self, state: Any, root: _Node, path: _Path, allowed: list[int] | None) -> None:
        """Plays one game from a node, and updates the tree. At `root`, the searcher makes only the `allowed` moves."""
        self._play_out(state, *self._walk(state, root, path, allowed))

    def _walk(self, state: Any, root: _Node, path: _Path, allowed: list[int] | None) -> tuple[_Path, int]:
        """Plays moves down the tree, and adds their nodes to the path. Gives the path, and its length in turns.

        In a game with secrets, every sample holds the searcher's real hand and choices. Another seat that learned from
        those would learn to answer them, as if it saw them. So it learns only in playouts of its own, in which the
        game is first sampled again from its view. In all others it plays as it has learned to.
        """
        turn, adapter, rng, hides = self.turn, self.turn.adapter, self.turn.rng, self.profile.hides
        node, learner, length = root, turn.seat, 1
        turn.halt.check()
        while (node is root or node.visits) and adapter.winners(state, turn.seats) is None:
            movers, at_once = adapter.movers(state, turn.seats)
            if hides and learner == turn.seat and movers != [learner] and rng.random() < _OTHERS_PLAYOUTS:
                learner = rng.choice([seat for seat in movers if seat != turn.seat]) if at_once else movers[0]
                adapter.resample_hidden(state, learner, rng)
                path, length = [], 0
            picks, names = {}, []
            for seat in movers:
                if allowed and node is root and seat == learner == turn.seat:
                    moves = [same_move(turn, state, pick) for pick in allowed]
                else:
                    moves = adapter.moves(state, seat, at_once)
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

    def _play_out(self, state: Any, path: _Path, length: int) -> None:
        """Plays on at random, and rewards each node of the path for how the game ends, or stands at the horizon."""
        turn, adapter, seats, teams = self.turn, self.turn.adapter, self.turn.seats, self.teams
        length += adapter.play_randomly(state, seats, turn.rng, self.search.horizon if adapter.has_scores else 1000)
        if self.profile.hides:  # Where seats choose in turn and then reveal, this lets each look as many reveals ahead.
            length += adapter.play_randomly(state, seats, turn.rng, seats - 1, until=turn.seat)
        winners = adapter.winners(state, seats)
        if winners:
            parts = [teams.payoff(mask_of(winners), first) for first in teams.firsts]
            rewards = [part - _DELAY * length if part else _DELAY * length for part in parts]
        elif teams.is_cooperative:
            # With nobody to lead, the team is judged by what it has gained since the decision.
            hope = cut_off_reward((self._scores(state)[0] - self.score) / (2 * self.profile.score_spread), 2)
            rewards = [_NEAR + (1 - 2 * _NEAR) * hope if winners is None else _NEAR * hope]
        else:
            scores = self._scores(state) if winners is None else [0] * len(teams)
            leads = [(score - sum(scores) / len(scores)) / (2 * self.profile.score_spread) for score in scores]
            rewards = [cut_off_reward(lead, len(scores)) for lead in leads]
        for node, seat in path:
            node.visits += 1
            node.reward += rewards[teams.numbers[seat]]

    def _as_learned(self, node: _Node, names: list[str]) -> str:
        """Picks a move of a node at random, strongly favouring the best so far, since few playouts can mislead."""
        children = [node.children.get(name) or _Node() for name in names]
        hopes = [(child.reward + 1 / max(2, len(self.teams))) / (child.visits + 1) for child in children]
        weights = [(child.visits + 1) * hope**4 for child, hope in zip(children, hopes, strict=True)]
        return self.turn.rng.choices(names, weights)[0]

    def _descend(self, node: _Node, names: list[str]) -> str:
        # A move has no visit yet if the playout that added it went on as another seat's.
        if untried := [name for name in names if name not in node.children or not node.children[name].visits]:
            node.children[name := self.turn.rng.choice(untried)] = _Node()
            return name
        values, exploration = {}, self.search.exploration
        for n, name in enumerate(names):
            child = node.children[name]
            child.available += 1
            values[n] = child.reward / child.visits + exploration * math.sqrt(math.log(child.available) / child.visits)
        return names[best_of(self.turn, values)]
