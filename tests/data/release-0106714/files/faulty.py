"""A race: on your turn, walk two steps, or gamble on a die. Change it into your own game.

Check it with `steelyard verify FILE.py`, and then try `steelyard report FILE.py --effort quick`.
"""

from typing import Annotated


class Race:
    title = "Race"

    # Each argument with a default is a rule option, such as --rule track=12. A range is optional.
    # Take all dice and shuffles from `rng`, a random.Random, so that a seed gives the same game.
    def __init__(
        self,
        rng,
        players: Annotated[int, range(2, 5)] = 2,
        track: Annotated[int, range(6, 41), "The steps to the finish."] = 12,
        head_start: Annotated[int, range(0, 4), "The steps that every seat but the first begins with."] = 0,
    ):
        self.track = track
        self.places = [0] + [head_start] * (players - 1)
        self.turn = 0

    # These four are all that a game needs.

    def seat(self):
        """Whose turn it is, counted from 0."""
        return self.turn

    def moves(self):
        """The legal moves: words, numbers, tuples, or anything else with a readable str()."""
        return ["walk", "gamble"]

    def play(self, move, rng):
        self.places[self.turn] += 2 if move == "walk" else rng.choice([0, 0, 1, 3, 4, 5])
        self.turn = (self.turn + 1) % len(self.places)

    def winners(self):
        """None while the game runs. Then a list of seats, which is empty for a draw."""
        return [seat for seat, place in enumerate(self.places) if place >= self.track] or None

    # The rest is optional.

    def scores(self):
        """With scores, the players can tell who is ahead, and the report can study leads."""
        return self.places

    def check(self):
        """What must always hold. `verify` searches for a game in which it does not."""
        assert sum(place >= self.track for place in self.places) < 1, "two players have finished"

    def __str__(self):
        """How `show` and the report's viewer draw the game."""
        return "\n".join(f"seat {seat} {'#' * place:.<{self.track}}" for seat, place in enumerate(self.places))


def daredevil(view, moves, rng):
    """A strategy of your own: --strategy 0=daredevil. Here the view is a copy of the game."""
    return "gamble" if view.places[view.turn] < max(view.places) else "walk"
