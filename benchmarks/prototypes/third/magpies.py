"""Magpies: set collection, with too much of a good thing.

There is a nest on the table for each player. On your turn either draw a trinket
and then put it in a nest (three at most in each), or take a nest and sit out
the rest of the round. Your best three kinds score 1, 3, 6, 10, 15, 21 by their
size, and all other kinds count against you. Six rounds.
"""

from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto


class Trinket(Enum):
    RING = auto()
    SPOON = auto()
    BUTTON = auto()
    KEY = auto()
    BEAD = auto()
    FOIL = auto()
    THIMBLE = auto()


@dataclass(frozen=True)
class Draw:
    pass


@dataclass(frozen=True)
class Put:
    nest: int


@dataclass(frozen=True)
class Take:
    nest: int


def hoard_score(trinkets):
    sizes = sorted((min(n, 6) for n in Counter(trinkets).values()), reverse=True)
    points = [n * (n + 1) // 2 for n in sizes]
    return sum(points[:3]) - sum(points[3:])


class Magpies:
    title = "Magpies"
    players = 3

    def __init__(self, rng, rounds: int = 6):
        if not 1 <= rounds <= 7:
            raise ValueError("the bag holds enough for 1 to 7 rounds")
        self.bag = list(Trinket) * 9
        rng.shuffle(self.bag)
        self.hoards = [[] for _ in range(self.players)]
        self.rounds_left = rounds
        self.bird = 0
        self.in_beak = None
        self.new_round()

    def new_round(self):
        self.nests = {n: [] for n in range(self.players)}
        self.resting = [False] * self.players

    def seat(self):
        return self.bird

    def moves(self):
        room = [n for n, nest in self.nests.items() if len(nest) < 3]
        if self.in_beak is not None:
            return [Put(n) for n in room]
        return ([Draw()] if room else []) + [Take(n) for n, nest in self.nests.items() if nest]

    def play(self, move):
        match move:
            case Draw():
                self.in_beak = self.bag.pop()
                return
            case Put(nest):
                self.nests[nest].append(self.in_beak)
                self.in_beak = None
            case Take(nest):
                self.hoards[self.bird].extend(self.nests.pop(nest))
                self.resting[self.bird] = True
        if all(self.resting):  # the last to take starts the next round
            self.rounds_left -= 1
            self.new_round()
            return
        self.bird = (self.bird + 1) % self.players
        while self.resting[self.bird]:
            self.bird = (self.bird + 1) % self.players

    def scores(self):
        return [hoard_score(hoard) for hoard in self.hoards]

    def winners(self):
        if self.rounds_left:
            return None
        scores = self.scores()
        return [bird for bird in range(self.players) if scores[bird] == max(scores)]

    def view(self, seat):
        return {"bird": seat, "hoards": self.hoards, "nests": self.nests, "in_beak": self.in_beak,
                "resting": self.resting, "rounds_left": self.rounds_left}

    def sample(self, seat, rng):
        rng.shuffle(self.bag)


def rule_of_thumb(view, moves, rng):
    """Take a nest once it is good enough; build nests that suit me and not the others."""
    me = view["bird"]
    rivals = [b for b, resting in enumerate(view["resting"]) if b != me and not resting]

    def gain(bird, trinkets):
        return hoard_score(view["hoards"][bird] + trinkets) - hoard_score(view["hoards"][bird])

    def fancy(move):
        if isinstance(move, Draw):
            return 2.5 + len(view["hoards"][me]) / 5
        nest = view["nests"][move.nest]
        if isinstance(move, Take):
            return gain(me, nest)
        nest = nest + [view["in_beak"]]
        return gain(me, nest) - max([gain(b, nest) for b in rivals], default=0)

    best = max(fancy(move) for move in moves)
    return rng.choice([move for move in moves if fancy(move) == best])
