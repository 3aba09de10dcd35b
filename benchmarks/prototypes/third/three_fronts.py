# Three Fronts - a two-player card duel for the hill, the ford and the wood.
#
# One pack of 24 troops, strength 1 to 8 in three banners. Hold four; play one to
# a front, then draw. A front holds three troops a side, and scores their
# strength, +5 if they share a banner, +4 if the strengths run in sequence, and
# +8 if they are all equal. After nine troops each, the most fronts wins, and
# total strength breaks a tie.

FRONTS = ("hill", "ford", "wood")
BANNERS = ("red", "blue", "gold")


def might(troops):
    values = sorted(v for v, _ in troops)
    result = sum(values)
    if len(troops) == 3:
        if troops[0][1] == troops[1][1] == troops[2][1]:
            result += 5
        if values == [values[0], values[0] + 1, values[0] + 2]:
            result += 4
        if values[0] == values[2]:
            result += 8
    return result


class Table:
    """What one general can see."""

    def __init__(self, hand, mine, theirs):
        self.hand = tuple(sorted(hand))
        self.mine = {f: tuple(mine[f]) for f in FRONTS}
        self.theirs = {f: tuple(theirs[f]) for f in FRONTS}

    def __eq__(self, other):
        return vars(self) == vars(other)


class ThreeFronts:
    title = "Three Fronts"

    def __init__(self, rng):
        self.pack = [(v, b) for b in BANNERS for v in range(1, 9)]
        rng.shuffle(self.pack)
        self.hands = [[self.pack.pop() for _ in range(4)] for _ in range(2)]
        self.lines = [{f: [] for f in FRONTS} for _ in range(2)]
        self.played = 0

    def seat(self):
        return self.played % 2

    def moves(self):
        s = self.seat()
        return [(troop, f) for troop in sorted(self.hands[s]) for f in FRONTS if len(self.lines[s][f]) < 3]

    def play(self, move):
        troop, front = move
        s = self.seat()
        self.hands[s].remove(troop)
        self.lines[s][front].append(troop)
        if self.pack:
            self.hands[s].append(self.pack.pop())
        self.played += 1

    def scores(self):
        return [sum(might(self.lines[s][f]) > might(self.lines[1 - s][f]) for f in FRONTS) for s in (0, 1)]

    def winners(self):
        if self.played < 18:
            return None
        a, b = [(won, sum(map(might, line.values()))) for won, line in zip(self.scores(), self.lines)]
        return [] if a == b else [0] if a > b else [1]

    def view(self, seat):
        return Table(self.hands[seat], self.lines[seat], self.lines[1 - seat])

    def sample(self, seat, rng):
        held = len(self.hands[1 - seat])
        unseen = self.pack + self.hands[1 - seat]
        rng.shuffle(unseen)
        self.hands[1 - seat], self.pack = unseen[:held], unseen[held:]


def rule_of_thumb(view, moves, rng):
    # Guess that each empty place gets a 5, and play where it matters most.
    def outlook(troops):
        guess = might(troops) + 5 * (3 - len(troops))
        if len(troops) == 2 and troops[0][1] == troops[1][1]:
            guess += 2.5
        return guess

    def chance(mine, front):
        lead = outlook(mine) - outlook(view.theirs[front])
        return lead / (abs(lead) + 4)

    def swing(move):
        troop, front = move
        return chance(view.mine[front] + (troop,), front) - chance(view.mine[front], front)

    shuffled = list(moves)
    rng.shuffle(shuffled)
    return max(shuffled, key=swing)
