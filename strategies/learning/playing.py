"""`Learned`: a trained net as a player."""

from dataclasses import dataclass

from steelyard.simulator.plain.player import Turn
from steelyard.strategies.learning.imagining import imagine, new_dice
from steelyard.strategies.learning.network import Network, draw
from steelyard.strategies.search.proof import best_at_once


@dataclass(eq=False)
class Learned:
    network: Network
    sharpness: int

    def choose(self, turn: Turn) -> int:
        if len(turn.moves) == 1:
            return 0
        dice = new_dice(turn)
        found = self.network.weigh(turn, imagine(turn.adapter, turn.state, turn.seat, dice), dice, True)
        if not found.may_end:
            return draw(found.scores, self.sharpness, turn.rng)
        picks = best_at_once(turn, list(range(len(turn.moves))))[0]
        return picks[draw([found.scores[pick] for pick in picks], self.sharpness, turn.rng)]
