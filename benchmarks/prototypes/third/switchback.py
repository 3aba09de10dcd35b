"""Switchback: a hill race for four teams of two mules.

Play one of your three cards to move a mule that far, then draw. Land on a lone
rival and it slides back four spaces, unless it is at an inn. Shortcuts and
scree move you on or back. The first team with both mules at the top wins.
"""

TOP = 30
INNS = (0, 8, 16, 24)
JUMPS = {5: 9, 11: 7, 14: 19, 20: 15, 22: 26, 28: 23}


def landing(start, card):
    spot = min(TOP, start + card)
    return JUMPS.get(spot, spot)


def victim(mules, team, spot):
    if spot in INNS or spot == TOP:
        return None
    there = [(t, m) for t, pair in enumerate(mules) for m in (0, 1) if t != team and pair[m] == spot]
    return there[0] if len(there) == 1 else None


class Switchback:
    title = "Switchback"

    def __init__(self, rng, players=4, slide=4):
        if not 2 <= players <= 4:
            raise ValueError("two to four teams")
        self.rng = rng
        self.slide = slide
        self.mules = [[0, 0] for _ in range(players)]
        self.deck = [1, 2, 3, 4, 5, 6] * 6
        rng.shuffle(self.deck)
        self.discards = []
        self.hands = [[self.draw() for _ in range(3)] for _ in range(players)]
        self.seat = 0
        self.winners = None

    def draw(self):
        if not self.deck:
            self.deck, self.discards = self.discards, []
            self.rng.shuffle(self.deck)
        return self.deck.pop()

    def moves(self):
        cards = sorted(set(self.hands[self.seat]))
        return [(mule, card) for mule in (0, 1) if self.mules[self.seat][mule] < TOP for card in cards]

    def play(self, move):
        mule, card = move
        team = self.seat
        spot = landing(self.mules[team][mule], card)
        hit = victim(self.mules, team, spot)
        if hit:
            self.mules[hit[0]][hit[1]] = max(0, spot - self.slide)
        self.mules[team][mule] = spot
        self.hands[team].remove(card)
        self.discards.append(card)
        self.hands[team].append(self.draw())
        if self.mules[team] == [TOP, TOP]:
            self.winners = [team]
        self.seat = (team + 1) % len(self.mules)

    def scores(self):
        return [a + b for a, b in self.mules]

    def view(self, seat):
        return {"team": seat, "hand": sorted(self.hands[seat]),
                "mules": [pair[:] for pair in self.mules], "discards": sorted(self.discards)}

    def sample(self, seat, rng):
        rivals = [t for t in range(len(self.hands)) if t != seat]
        for t in rivals:
            self.deck += self.hands[t]
        rng.shuffle(self.deck)
        for t in rivals:
            self.hands[t] = [self.deck.pop() for _ in range(3)]


def rule_of_thumb(view, moves, rng):
    """Get the most out of each card: shortcuts, bumps and inns, and no scree."""
    team, mules = view["team"], view["mules"]
    values = {}
    for mule, card in moves:
        start = mules[team][mule]
        spot = landing(start, card)
        value = spot - start - 0.6 * card  # a big card will keep
        if victim(mules, team, spot):
            value += 1.5
        if spot in INNS or spot == TOP:
            value += 0.7
        if spot == TOP and mules[team][1 - mule] == TOP:
            value += 50
        values[mule, card] = value
    return rng.choice([m for m in moves if values[m] == max(values.values())])
