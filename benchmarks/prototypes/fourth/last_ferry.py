"""Last Ferry: a card game of brinkmanship for 3 or 4, with hidden hands.

The deck has six each of the parcels 1 to 7. Everyone is dealt seven, and the rest
stay unseen. On your turn, either load a parcel or sail. The ferry's load may
not pass 15, and an empty ferry cannot sail.

Whoever sails pays a fine of 1 for each parcel aboard, and starts the next load.
Loading to exactly 15 instead earns 3 and sends the ferry off free of charge.
Loading the same weight as the parcel before earns 1.

The deal ends as soon as a hand is empty, and everyone pays 1 for each parcel of
6 or 7 that they still hold. The lead moves left; after two deals, the highest
purse wins.
"""

from types import SimpleNamespace
from typing import Annotated

LIMIT = 15
SAIL = "sail"


class LastFerry:
    def __init__(self, rng, players: Annotated[int, range(3, 5)] = 4, deals: Annotated[int, range(1, 4)] = 2):
        self.n = players
        self.deals = deals
        self.done = 0
        self.purses = [0] * players
        self._deal(rng)

    def _deal(self, rng):
        pack = [weight for weight in range(1, 8) for _ in range(6)]
        rng.shuffle(pack)
        self._share_out(pack, dict.fromkeys(range(self.n), 7), [None] * self.n)
        self.ferry = []
        self.shipped = []
        self.active = self.done % self.n

    def _share_out(self, pack, sizes, hands):
        # A hand is a tally: hand[w] is how many parcels of weight w it has.
        for p, size in sizes.items():
            hands[p] = [0] * 8
            for _ in range(size):
                hands[p][pack.pop()] += 1
        self.hands = hands
        self.spare = pack

    def _cast_off(self):
        self.shipped += self.ferry
        self.ferry = []

    def seat(self):
        return self.active

    def moves(self):
        room = LIMIT - sum(self.ferry)
        fits = [w for w in range(1, 8) if self.hands[self.active][w] and w <= room]
        return [*fits, SAIL] if self.ferry else fits

    def play(self, move, rng):
        p = self.active
        if move == SAIL:
            self.purses[p] -= len(self.ferry)
            self._cast_off()
            return
        if self.ferry and self.ferry[-1] == move:
            self.purses[p] += 1
        self.hands[p][move] -= 1
        self.ferry.append(move)
        if sum(self.ferry) == LIMIT:
            self.purses[p] += 3
            self._cast_off()
        self.active = (p + 1) % self.n
        if not any(self.hands[p]):
            for q, hand in enumerate(self.hands):
                self.purses[q] -= hand[6] + hand[7]
            self.done += 1
            if self.done < self.deals:
                self._deal(rng)

    def scores(self):
        return list(self.purses)

    def winners(self):
        if self.done < self.deals:
            return None
        return [p for p in range(self.n) if self.purses[p] == max(self.purses)]

    def view(self, seat):
        return SimpleNamespace(
            hand=list(self.hands[seat]),
            sizes=[sum(hand) for hand in self.hands],
            ferry=list(self.ferry),
            shipped=list(self.shipped),
            purses=list(self.purses),
            active=self.active,
            done=self.done,
        )

    def sample(self, seat, rng):
        sizes = {p: sum(self.hands[p]) for p in range(self.n) if p != seat}
        pack = self.spare + [w for p in sizes for w in range(1, 8) for _ in range(self.hands[p][w])]
        rng.shuffle(pack)
        self._share_out(pack, sizes, list(self.hands))


def rule_of_thumb(view, moves, rng):
    """Never sail by choice. Hit the limit, match, or shed weight without setting up the next player."""
    parcels = [move for move in moves if move != SAIL]
    if not parcels:
        return SAIL
    ranked = []
    for weight in parcels:
        room = LIMIT - sum(view.ferry) - weight
        merit = 0.3 * weight
        if room == 0:
            merit += 4
        elif room <= 7:
            merit -= 1
        if view.ferry and view.ferry[-1] == weight:
            merit += 1
        ranked.append((merit, rng.random(), weight))
    return max(ranked)[2]
