"""Orchard Ledger: a roll-and-write with a dice draft.

Each round, roll two more dice than there are players. In turn, take a
die and write it on your sheet (or skip, for -1). The sheet has four rows:

  apples   five boxes, each higher than the last    1, 3, 6, 11, 18
  pears    four boxes, all the same number          1, 4, 9, 16
  plums    four boxes, anything                     their sum, if it is at most 13
  compost  three boxes, anything                    1 each

The first pick passes on each round. Twelve rounds.
"""

from dataclasses import dataclass, field
from enum import Enum
from typing import Annotated, NamedTuple


class Row(Enum):
    APPLES = "apples"
    PEARS = "pears"
    PLUMS = "plums"
    COMPOST = "compost"


BOXES = {Row.APPLES: 5, Row.PEARS: 4, Row.PLUMS: 4, Row.COMPOST: 3}


class Entry(NamedTuple):
    die: int
    row: Row

    def __str__(self):
        return f"{self.die} in {self.row.value}"


def row_score(row, numbers):
    if row is Row.APPLES:
        return (0, 1, 3, 6, 11, 18)[len(numbers)]
    if row is Row.PEARS:
        return len(numbers) ** 2
    if row is Row.PLUMS:
        return sum(numbers) if sum(numbers) <= 13 else 0
    return len(numbers)


@dataclass
class Sheet:
    rows: dict = field(default_factory=lambda: {row: [] for row in Row})
    skips: int = 0

    def fits(self, die, row):
        written = self.rows[row]
        if len(written) == BOXES[row]:
            return False
        if written and row is Row.APPLES:
            return die > written[-1]
        if written and row is Row.PEARS:
            return die == written[0]
        return True

    @property
    def total(self):
        return sum(row_score(row, numbers) for row, numbers in self.rows.items()) - self.skips


class OrchardLedger:
    title = "Orchard Ledger"

    def __init__(self, rng, players: Annotated[int, range(2, 5)] = 3, rounds: int = 12):
        self.sheets = [Sheet() for _ in range(players)]
        self.rounds = rounds
        self.round = 0
        self.roll(rng)

    def roll(self, rng):
        n = len(self.sheets)
        self.tray = [rng.randint(1, 6) for _ in range(n + 2)]
        self.queue = [(self.round + i) % n for i in range(n)]

    def seat(self):
        return self.queue[0]

    def moves(self):
        sheet = self.sheets[self.seat()]
        return [Entry(die, row) for die in range(1, 7) if die in self.tray
                for row in Row if sheet.fits(die, row)] + ["skip"]

    def play(self, move, rng):
        sheet = self.sheets[self.queue.pop(0)]
        if move == "skip":
            sheet.skips += 1
        else:
            self.tray.remove(move.die)
            sheet.rows[move.row].append(move.die)
        if not self.queue:
            self.round += 1
            self.roll(rng)

    def scores(self):
        return [sheet.total for sheet in self.sheets]

    def winners(self):
        if self.round < self.rounds:
            return None
        best = max(self.scores())
        return [i for i, sheet in enumerate(self.sheets) if sheet.total == best]

    def sample(self, seat, rng):
        """Nothing is hidden."""


def rule_of_thumb(view, moves, rng):
    """Climb the apples in small steps, match pears, and never overfill the plums."""
    sheet = view.sheets[view.seat()]

    def liking(move):
        if move == "skip":
            return -1
        written = sheet.rows[move.row]
        gain = row_score(move.row, written + [move.die]) - row_score(move.row, written)
        if move.row is Row.APPLES:
            wasted = move.die - (written[-1] if written else 0) - 1
            return gain + 4 - 3.5 * wasted if view.round < view.rounds - 3 else gain
        if move.row is Row.PEARS:
            return gain + 1.5
        if move.row is Row.PLUMS:
            return min(gain, 3)
        return gain

    best = max(liking(move) for move in moves)
    return rng.choice([move for move in moves if liking(move) == best])
