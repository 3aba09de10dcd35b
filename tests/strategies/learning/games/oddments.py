"""A game whose state holds every kind of value that a learner reads."""

from collections import Counter, defaultdict, deque, namedtuple
from dataclasses import dataclass
from enum import Enum, IntEnum
from functools import cached_property

Colour, Size = Enum("Colour", "RED BLUE GREEN"), IntEnum("Size", "SMALL LARGE")
Lot = namedtuple("Lot", "worth goods")


@dataclass(frozen=True)
class Tile:
    colour: Colour
    pips: int

    @cached_property
    def worth(self):
        return self.pips


@dataclass(slots=True)
class Ranked:
    rank: int


@dataclass(slots=True)
class Badge(Ranked):
    shine: int


class Copper:
    pass


class Silver:
    pass


@dataclass
class Hero:
    name: str
    wounds: int = 0
    item: object = None


class Oddments:
    players = 3

    def __init__(self, rng):
        self.turn, self.points, self.heat, self.bits, self.size = 0, {0: 0, 1: 0, 2: 0}, 0.5, 1 << 70, Size.SMALL
        self.tiles = [Tile(rng.choice(list(Colour)), rng.randint(1, 4)) for _ in range(5)]
        self.purse, self.badges = [Copper], []
        self.heroes = [Hero(name) for name in ("Åsa", "a hero with a long name", "")]
        self.cards = [f"{rng.randint(2, 10)}{rng.choice('CDHS')}" for _ in range(9)]
        self.seen, self.tally, self.notes, self.queue = set(), Counter(), defaultdict(list), deque(maxlen=3)
        self.grid, self.stones, self.dice = [[None] * 4 for _ in range(4)], {}, [1, 1, 1]
        self.sheet, self.lots, self.span, self.rng = dict.fromkeys("abc"), [Lot(1, "rum")], range(2), rng

    def seat(self):
        return self.turn % 3

    def moves(self):
        return [("take", self.tiles[0]), ("place", self.turn % 4, self.turn // 4), "rest 10S", -3]

    def play(self, move, rng):
        seat, self.dice = self.seat(), [rng.randint(1, 6) for _ in range(3)]
        if move == -3:
            self.heat, self.bits, self.size = self.heat * -1.5, self.bits ^ 1 << 7 * self.turn, Size.LARGE
            self.sheet["abc"[seat]] = sum(self.dice)
        elif move == "rest 10S":
            self.heroes[seat].wounds += 1
            self.heroes[seat].item = self.cards.pop() if self.cards else None
            self.lots.append(Lot(self.dice[0], "silk"))
        elif move[0] == "take":
            self.tiles.append(tile := self.tiles.pop(0))
            self.points[seat] += tile.worth
            self.tally[tile.colour] += 1
            self.queue.append(tile)
            self.seen.add(tile.colour.name)
            self.purse.append(Silver if tile.pips > 2 else Copper)
            self.badges.append(Badge(tile.pips, 1))
        else:
            self.grid[move[1]][move[2]] = self.stones[move[1], move[2]] = seat
            self.notes[seat].append((self.turn, True))
        self.turn, self.span = self.turn + 1, range(self.turn % 5)

    def winners(self):
        return [max(self.points, key=self.points.get)] if self.turn == 15 else None

    def scores(self):
        return list(self.points.values())

    def features(self, seat):
        return {"heat": self.heat, "hurt": self.heroes[seat].wounds > 0}

    def sample(self, seat, rng):
        rng.shuffle(self.cards)
        self.tiles[1:] = rng.sample(self.tiles[1:], 4)
        rng.random()
