"""`Learned`: trained nets as a player, which may also search over them."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from steelyard.simulator.plain.game import GameProfile
from steelyard.simulator.plain.player import Turn
from steelyard.simulator.plain.rng import SharedRng
from steelyard.simulator.players import learner_of
from steelyard.strategies.learning.imagining import imagine, new_dice
from steelyard.strategies.learning.network import Network, draw
from steelyard.strategies.search.proof import among, best_at_once, safest_moves
from steelyard.strategies.search.tree import tree_search

_FINALISTS = 4
_GAIN = 40
"""The score that a search adds to a move for a whole win. So a gain of 2.5% makes a move e times as likely."""
_LONGEST = 200
"""The further moves after which a rollout is cut off."""


class Search(NamedTuple):
    """The parameters of `mcts`, and what it knows of the game."""

    playouts: int
    exploration: float
    horizon: int
    nodes: int
    profile: GameProfile


class Style(NamedTuple):
    """How a player uses its nets. See the parameters of the family for most of these."""

    games_each: int = 1
    """How many games in a row share a deal, and so a net."""
    rollouts: int = 0
    depth: int = 0
    proofs: int = 0
    slips: float = 0
    search: Search | None = None
    """If it is set, the player leaves its nets aside, and plays as `mcts` does."""


@dataclass(eq=False)
class Learned:
    style: Style
    networks: tuple[Network, ...] = ()
    """Nets that were trained apart. They take turns, each playing whole deals."""
    text: str = ""
    """The player file that they were read from."""
    repeats: int = 1
    """How often the run plays each game again."""

    @property
    def is_ready(self) -> bool:
        return bool(self.networks or self.style.search)

    def choose(self, turn: Turn) -> int:
        count, adapter = len(turn.moves), turn.adapter
        games_each, rollouts, _, proofs, slips, search = self.style
        if count == 1:
            return 0
        turn.halt.check()
        if slips and turn.rng.random() < slips:
            picks, wins = best_at_once(turn, list(range(count)))
            return turn.rng.choice(picks) if wins else turn.rng.randrange(count)
        if search:
            return tree_search(turn, search, search.profile)
        network = self.networks[learner_of(turn.game_index // (games_each * self.repeats), len(self.networks))]
        dice = new_dice(turn)
        found = network.weigh(turn, world := imagine(adapter, turn.state, turn.seat, dice), dice, True)
        sharpness = network.sharpness
        if not (found.may_end or proofs or rollouts):
            return draw(found.scores, sharpness, turn.rng)
        turn = Turn(
            adapter, world, turn.seat, turn.seats, turn.moves, turn.rng, turn.halt, turn.game_index, turn.length
        )
        picks, wins = best_at_once(turn, list(range(count))) if found.may_end else (list(range(count)), False)
        if not wins and len(picks) > 1:
            picks = safest_moves(turn, picks, proofs)
        scores = {pick: found.scores[pick] for pick in picks}
        if rollouts and not wins and len(picks) > 1:
            scores = self._search(turn, network, scores)
        return list(scores)[draw(list(scores.values()), sharpness, turn.rng)]

    def _search(self, turn: Turn, network: Network, priors: dict[int, int]) -> dict[int, int]:
        """Plays on from the likeliest moves, and then from the best two. Gives new scores for those two."""
        picks = sorted(priors, key=lambda pick: -priors[pick])[:_FINALISTS]
        totals, rounds, scores = dict.fromkeys(picks, 0), 0, priors
        for _ in range(2):
            for _ in range(max(1, self.style.rollouts // (2 * len(picks)))):
                dice = new_dice(turn)
                world, key = imagine(turn.adapter, turn.state, turn.seat, dice), int(dice.random() * 1e15)
                for pick in picks:
                    totals[pick] += self._play_out(turn, network, world, pick, key)
                rounds += 1
            scores = {pick: priors[pick] // 2 + _GAIN * totals[pick] // rounds for pick in picks}
            picks = sorted(picks, key=lambda pick: -scores[pick])[:2]
        return scores

    def _play_out(self, turn: Turn, network: Network, world: Any, pick: int, key: int) -> int:
        """The worth of a move, after the net has played on in every seat. One `key` gives all moves the same luck."""
        adapter, seats, dice, picks = turn.adapter, turn.seats, SharedRng(key), list[int]()
        state, choices, depth = adapter.copy(world, dice), 0, self.style.depth

        def choose(state: Any, seat: int, moves: list[Any]) -> int | None:
            nonlocal choices
            if seat == turn.seat and not choices:
                choices = 1
                return [str(move) for move in moves].index(str(among(turn, moves, pick)))
            if len(moves) == 1:
                return 0
            if seat == turn.seat and choices > depth:
                return None
            choices += choices > 0
            rng = SharedRng(key + 1 + len(picks))
            inner = Turn(adapter, state, seat, seats, moves, rng, turn.halt, turn.game_index, 0)
            return draw(
                network.weigh(inner, imagine(adapter, state, seat, rng), rng, False).scores, network.sharpness, rng
            )

        turn.halt.check()
        adapter.play_on(state, dice, picks, depth + _LONGEST, choose, [None] * seats)
        if (winners := adapter.winners(state, seats)) is not None:
            return network.result(adapter, state, turn.seat, seats, winners)
        return network.judge(network.see(adapter, state, turn.seat, seats))
