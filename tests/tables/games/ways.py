"""One choice, written in many ways. A card adds its points to a chance of 40 in 100, and to sell it adds nothing."""

from dataclasses import dataclass
from typing import Literal

import steelyard


@dataclass(frozen=True)
class Move:
    action: str
    card: object
    slot: int


WAYS = {
    "tuple": lambda action, card, slot: (action, card, slot),
    "ids": lambda action, card, slot: (action, str(card)),
    "text": lambda action, card, slot: f"{action} {card} to a{slot}",
    "class": Move,
}


class Ways:
    def __init__(self, rng, cards=steelyard.table("ways.csv"), way: Literal["tuple", "ids", "text", "class"] = "tuple"):
        self.offer = [card for card in cards if rng.randrange(10_000) < card.seen]
        self.way, self.won = way, None

    def seat(self):
        return 0

    def options(self):
        return [(action, card, slot) for action in ("keep", "sell") for card in self.offer for slot in (1, 2)]

    def moves(self):
        return list(dict.fromkeys(WAYS[self.way](*option) for option in self.options()))

    def play(self, move, rng):
        action, card, _ = next(option for option in self.options() if WAYS[self.way](*option) == move)
        self.won = rng.randrange(100) < 40 + card.points * (action == "keep")

    def winners(self):
        return None if self.won is None else [0 if self.won else 1]
