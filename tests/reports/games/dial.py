"""A game whose every figure is set by a rule. The first player's move names their level of skill, and a die decides."""

from typing import Annotated


class Dial:
    title = "Dial"
    labels = {"bonus": "the second player's bonus"}  # noqa: RUF012

    def __init__(
        self,
        players: Annotated[int, range(2, 4)] = 2,
        bonus: Annotated[int, range(2)] = 0,
        table_colour: Annotated[int, range(3), "The colour of the table. It changes nothing."] = 0,
        max_edge: int = 0,
        max_bonus: int = 0,
        max_expert_edge: int = 0,
        max_third_edge: int = 0,
        max_draws: int = 0,
        max_rare: int = 500,
    ):
        """Rules whose names start with `max_` are never tuned. Edges and draws are in percent, `max_rare` in 1,000."""
        self.players, self.expert_edge, self.draws, self.rare = players, max_expert_edge, max_draws, max_rare
        self.colour = table_colour
        self.edge = max_edge - bonus * max_bonus + max_third_edge * (players == 3)
        self.seat, self.moves, self.winners, self.comets = 0, ["other", "expert"], None, 0

    def play(self, move, rng):
        first = 100 / self.players + self.edge + self.expert_edge * (move == "expert")
        chances = [first, *[(100 - first) / (self.players - 1)] * (self.players - 1)]
        for _ in range(self.colour):  # It changes only which draws are used.
            rng.random()
        self.comets = int(rng.randrange(1000) < self.rare)
        self.winners = [] if rng.randrange(100) < self.draws else rng.choices(range(self.players), chances)

    def counters(self):
        return {"a_comet_falls": self.comets}

    def view(self, seat):
        return None


def novice(view, moves, rng):
    return "other"


def casual(view, moves, rng):
    """Moves without a thought."""
    return "other"


def expert(view, moves, rng):
    return "expert"
