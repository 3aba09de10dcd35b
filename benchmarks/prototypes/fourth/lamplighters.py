"""Lamplighters: a line-making game for two.

Take turns to light a lamp on an empty square of a 6 by 6 town. The first lamp
goes on the edge. Every later one must share a row or a column with the lamp
just lit, unless all those squares are full, when it may go anywhere. Four of
your lamps in a line, straight or diagonal, win. A full town is a draw.
"""

SIZE = 6
MARKS = "XO"
SQUARES = [(r, c) for r in range(SIZE) for c in range(SIZE)]


def all_lines():
    lines = []
    for r, c in SQUARES:
        for dr, dc in ((0, 1), (1, 0), (1, 1), (1, -1)):
            if 0 <= r + 3 * dr < SIZE and 0 <= c + 3 * dc < SIZE:
                lines.append([(r + i * dr, c + i * dc) for i in range(4)])
    return lines


LINES = all_lines()
THROUGH = {square: [line for line in LINES if square in line] for square in SQUARES}


class Lamplighters:
    def __init__(self):
        self.town = [["."] * SIZE for _ in range(SIZE)]
        self.last = None
        self.lit = 0
        self.winner = None

    def seat(self):
        return self.lit % 2

    def moves(self):
        empty = [(r, c) for r, c in SQUARES if self.town[r][c] == "."]
        if self.last is None:
            return [(r, c) for r, c in empty if r in (0, SIZE - 1) or c in (0, SIZE - 1)]
        in_sight = [(r, c) for r, c in empty if r == self.last[0] or c == self.last[1]]
        return in_sight or empty

    def play(self, move):
        mark = MARKS[self.seat()]
        self.town[move[0]][move[1]] = mark
        for line in THROUGH[move]:
            if all(self.town[r][c] == mark for r, c in line):
                self.winner = self.seat()
        self.last = move
        self.lit += 1

    def winners(self):
        if self.winner is not None:
            return [self.winner]
        return [] if self.lit == SIZE * SIZE else None

    def __str__(self):
        return "\n".join(" ".join(row) for row in self.town)


def rule_of_thumb(view, moves, rng):
    """Finish a line, keep out of sight of their gaps, and otherwise build and block."""
    me, them = MARKS[view.seat()], MARKS[1 - view.seat()]
    gaps = []
    for line in LINES:
        marks = [view.town[r][c] for r, c in line]
        if marks.count(them) == 3 and "." in marks:
            gaps.append(line[marks.index(".")])

    def worth(move):
        total = 0
        for line in THROUGH[move]:
            marks = [view.town[r][c] for r, c in line]
            if them not in marks:
                total += (1, 4, 12, 10000)[marks.count(me)]
            elif me not in marks:
                total += (0, 2, 7, 30)[marks.count(them)]
        if any(gap != move and (gap[0] == move[0] or gap[1] == move[1]) for gap in gaps):
            total -= 1000
        return total

    return max(moves, key=lambda move: (worth(move), rng.random()))
