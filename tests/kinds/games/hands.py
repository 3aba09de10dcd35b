"""Rock, paper, scissors, until somebody has `goal` points or the rounds are over. A win with rock may count more."""

SHAPES = ["rock", "paper", "scissors"]


class Hands:
    def __init__(self, goal=1, rounds=1, rock=1):
        self.goal, self.rounds, self.rock, self.points = goal, rounds, rock, [0, 0]

    def seat(self):
        return [0, 1]

    def moves(self, seat):
        return SHAPES

    def play(self, picks):
        for seat in (0, 1):
            if SHAPES.index(picks[seat]) == (SHAPES.index(picks[1 - seat]) + 1) % 3:
                self.points[seat] += self.rock if picks[seat] == "rock" else 1
        self.rounds -= 1

    def scores(self):
        return self.points

    def winners(self):
        if self.rounds and max(self.points) < self.goal:
            return None
        return [seat for seat in (0, 1) if self.points[seat] > self.points[1 - seat]]


def always(view, moves, rng, pick=0):
    return moves[pick]
