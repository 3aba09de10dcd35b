import steelyard


class Harvest:
    """Two players pick three cards each from an open row. The weather then adds some luck."""

    # All chance comes from `rng`. Every other parameter is a rule that steelyard may try to change.
    def __init__(self, rng, cards=steelyard.table("harvest.csv"), second_player_bonus: int = 0):
        self.row = rng.sample(cards.deck(), 7)
        self.points, self.turn = [0, second_player_bonus], 0

    def seat(self):  # Whose turn it is, counted from 0
        return self.turn % 2

    def moves(self):  # The legal moves: cards, words, numbers or tuples, none of them twice
        return sorted(set(self.row))

    def play(self, card, rng):
        self.row.remove(card)
        self.points[self.seat()] += card.points
        self.turn += 1
        if self.turn == 6:
            self.points = [points + rng.randrange(12) for points in self.points]

    def winners(self):  # None until the game is over
        return None if self.turn < 6 else [seat for seat in (0, 1) if self.points[seat] == max(self.points)]

    def scores(self):
        return self.points

    def sample(self, seat, rng):
        """Shuffles whatever `seat` cannot see, such as a deck, so that no player cheats. Here all lies open."""
