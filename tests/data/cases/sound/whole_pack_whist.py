"""Whist for two with a pack of twelve, all of it dealt.
Sound: `view` hides the other hand and `sample` does nothing, since that hand is all the cards that are left."""

from dataclasses import dataclass
from enum import IntEnum


class Suit(IntEnum):
    ACORNS = 0
    BELLS = 1
    LEAVES = 2


@dataclass(frozen=True, order=True)
class Card:
    suit: Suit
    rank: int

    def __str__(self):
        return f"{self.rank} of {self.suit.name.lower()}"


class Whist:
    def __init__(self, rng):
        pack = [Card(suit, rank) for suit in Suit for rank in range(1, 5)]
        rng.shuffle(pack)
        self.hands = [pack[:6], pack[6:]]
        self.played = []
        self.tricks = [0, 0]
        self.seat = 0

    def moves(self):
        hand = sorted(self.hands[self.seat])
        if len(self.played) % 2:
            return [c for c in hand if c.suit == self.played[-1].suit] or hand
        return hand

    def play(self, card):
        self.hands[self.seat].remove(card)
        self.played.append(card)
        if len(self.played) % 2:
            self.seat = 1 - self.seat
            return
        led = self.played[-2]
        if card.suit != led.suit or card.rank < led.rank:
            self.seat = 1 - self.seat
        self.tricks[self.seat] += 1

    def scores(self):
        return list(self.tricks)

    def winners(self):
        if any(self.hands):
            return None
        return [] if self.tricks[0] == self.tricks[1] else [self.tricks.index(max(self.tricks))]

    def view(self, seat):
        return {"hand": sorted(self.hands[seat]), "played": list(self.played), "tricks": list(self.tricks)}

    def sample(self, seat, rng):
        pass
