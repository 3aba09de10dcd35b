"""Tic-tac-toe: the least that a game needs, and a picture."""

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class TicTacToe:
    title = "Tic-tac-toe"
    sides = ("crosses", "noughts")

    def __init__(self, centre_opening: bool = True):
        self.centre_opening = centre_opening
        self.board = [None] * 9
        self.played = 0

    def seat(self):
        return self.played % 2

    def moves(self):
        barred = None if self.played or self.centre_opening else 4
        return [square for square in range(9) if self.board[square] is None and square != barred]

    def play(self, square):
        self.board[square] = self.seat()
        self.played += 1

    def winners(self):
        for a, b, c in LINES:
            if self.board[a] is not None and self.board[a] == self.board[b] == self.board[c]:
                return [self.board[a]]
        return [] if self.played == 9 else None

    def __str__(self):
        marks = ["." if seat is None else "XO"[seat] for seat in self.board]
        return "\n".join(" ".join(marks[row : row + 3]) for row in (0, 3, 6))
