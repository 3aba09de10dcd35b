"""Each round, the higher card takes a ferry's fare, and both players draw.
Fault: `sample` picks a new hand from the unseen cards, but leaves the rest of the deck in its real order."""

from typing import NamedTuple


class Card(NamedTuple):
    rank: int
    fare: int


class Ferry:
    def __init__(self, rng, hand_size: int = 3):
        self.deck = [Card(rank, 1 + rank % 3) for rank in range(1, 21)]
        rng.shuffle(self.deck)
        self.hands = [[self.deck.pop() for _ in range(hand_size)] for _ in range(2)]
        self.purses = [0, 0]
        self.led = None
        self.seat = 0

    def moves(self):
        return sorted(self.hands[self.seat])

    def play(self, card):
        self.hands[self.seat].remove(card)
        if self.led is None:
            self.led = card
            self.seat = 1 - self.seat
            return
        if card.rank < self.led.rank:
            self.seat = 1 - self.seat
        self.purses[self.seat] += card.fare + self.led.fare
        self.led = None
        for s in (self.seat, 1 - self.seat):
            if self.deck:
                self.hands[s].append(self.deck.pop())

    def scores(self):
        return list(self.purses)

    def winners(self):
        if any(self.hands):
            return None
        return [s for s in (0, 1) if self.purses[s] == max(self.purses)]

    def view(self, seat):
        return {"hand": sorted(self.hands[seat]), "led": self.led, "purses": tuple(self.purses), "deck": len(self.deck)}

    def sample(self, seat, rng):
        rival = 1 - seat
        unseen = self.hands[rival] + self.deck
        self.hands[rival] = rng.sample(unseen, len(self.hands[rival]))
        self.deck = [card for card in unseen if card not in self.hands[rival]]
