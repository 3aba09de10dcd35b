"""Hedgerow: four in a row on a 6x6 field, with pruning.

Plant a bush on any empty square. If that traps exactly one rival bush between
the new one and another of yours, across or down, the rival bush is pulled up.
Four in a line (diagonals too) wins. Each player has 16 bushes; if they are all
planted without a line, whoever pulled up more wins.
"""

SIZE = 6
EMPTY = "."
MARKS = "XO"


def all_lines():
    lines = []
    for r in range(SIZE):
        for c in range(SIZE):
            for dr, dc in [(0, 1), (1, 0), (1, 1), (1, -1)]:
                line = [(r + i * dr, c + i * dc) for i in range(4)]
                if all(0 <= y < SIZE and 0 <= x < SIZE for y, x in line):
                    lines.append(line)
    return lines


LINES = all_lines()


class Hedgerow:
    title = "Hedgerow"

    def __init__(self, bushes: int = 16):
        if not 4 <= bushes <= 18:
            raise ValueError("each player needs 4 to 18 bushes")
        self.field = [[EMPTY] * SIZE for _ in range(SIZE)]
        self.left = [bushes, bushes]
        self.pulled = [0, 0]
        self.turn = 0
        self.winner = None

    def seat(self):
        return self.turn

    def moves(self):
        return [(r, c) for r in range(SIZE) for c in range(SIZE) if self.field[r][c] == EMPTY]

    def trapped(self, r, c):
        """The rival bushes that the mover would pull up by planting here."""
        mine, theirs = MARKS[self.turn], MARKS[1 - self.turn]
        found = []
        for dr, dc in [(0, 1), (1, 0), (0, -1), (-1, 0)]:
            y, x = r + 2 * dr, c + 2 * dc
            if 0 <= y < SIZE and 0 <= x < SIZE:
                if self.field[y][x] == mine and self.field[r + dr][c + dc] == theirs:
                    found.append((r + dr, c + dc))
        return found

    def play(self, move):
        r, c = move
        mine = MARKS[self.turn]
        for y, x in self.trapped(r, c):
            self.field[y][x] = EMPTY
            self.pulled[self.turn] += 1
        self.field[r][c] = mine
        self.left[self.turn] -= 1
        for line in LINES:
            if all(self.field[y][x] == mine for y, x in line):
                self.winner = self.turn
        self.turn = 1 - self.turn

    def winners(self):
        if self.winner is not None:
            return [self.winner]
        if self.left[self.turn] > 0:
            return None
        return [s for s in (0, 1) if self.pulled[s] > self.pulled[1 - s]]

    def __str__(self):
        return "\n".join(" ".join(row) for row in self.field)


def rule_of_thumb(view, moves, rng):
    """Finish a line, else block one, else plant where most lines are still alive."""
    mine, theirs = MARKS[view.turn], MARKS[1 - view.turn]

    def worth(move):
        total = 12 * len(view.trapped(*move))
        for line in LINES:
            if move in line:
                marks = [view.field[y][x] for y, x in line]
                if theirs not in marks:
                    total += [1, 4, 15, 10000][marks.count(mine)]
                if mine not in marks:
                    total += [0, 3, 12, 1000][marks.count(theirs)]
        return total

    best = max(worth(m) for m in moves)
    return rng.choice([m for m in moves if worth(m) == best])
