"""Two knights burn the squares that they leave, and the first without a jump loses.
Sound: `copy` is shallow over immutable state, and jumps are cached by `lru_cache` and in a dict on the class."""

import copy
from dataclasses import dataclass
from functools import lru_cache


@dataclass(frozen=True, order=True)
class Square:
    file: int
    rank: int

    def __str__(self):
        return "abcdefgh"[self.file] + str(self.rank + 1)


@lru_cache(maxsize=None)
def jumps(square, size):
    steps = [(a, b) for a in (-2, -1, 1, 2) for b in (-2, -1, 1, 2) if abs(a) != abs(b)]
    spots = [Square(square.file + a, square.rank + b) for a, b in steps]
    return [s for s in spots if 0 <= s.file < size and 0 <= s.rank < size]


class Joust:
    _open = {}

    def __init__(self, size: int = 5):
        self.size = size
        self.knights = (Square(0, 0), Square(size - 1, size - 2))
        self.burnt = frozenset(self.knights)
        self.seat = 0

    def copy(self):
        return copy.copy(self)

    def exits(self, seat):
        key = (self.size, self.knights[seat], self.burnt)
        if key not in Joust._open:
            if len(Joust._open) > 5000:
                Joust._open.clear()
            Joust._open[key] = tuple(s for s in jumps(self.knights[seat], self.size) if s not in self.burnt)
        return Joust._open[key]

    def moves(self):
        return list(self.exits(self.seat))

    def play(self, square):
        self.knights = (square, self.knights[1]) if self.seat == 0 else (self.knights[0], square)
        self.burnt |= {square}
        self.seat = 1 - self.seat

    def scores(self):
        return [len(self.exits(s)) for s in (0, 1)]

    def winners(self):
        return None if self.exits(self.seat) else [1 - self.seat]
