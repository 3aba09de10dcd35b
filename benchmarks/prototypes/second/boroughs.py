"""Boroughs: area control in a ring of six districts.

Each turn, post two agents in a district, or post one and chase a rival's agent
from there to the next district round the ring. The district where the last
player acted is closed to you. After every third round there is an election: in
each district the most agents take its votes and the runner-up half of them
(ties take the lesser prize). Three elections, and the most votes win.
"""

from dataclasses import dataclass
from enum import Enum
from typing import Annotated, Optional


class District(Enum):
    DOCKS = 0
    MARKET = 1
    TEMPLE = 2
    PALACE = 3
    GARDENS = 4
    MILLS = 5

    def following(self) -> "District":
        return District((self.value + 1) % 6)


VOTES = {District.DOCKS: 4, District.MARKET: 6, District.TEMPLE: 3,
         District.PALACE: 8, District.GARDENS: 2, District.MILLS: 5}


@dataclass(frozen=True)
class Action:
    district: District
    chase: Optional[int] = None

    def __str__(self) -> str:
        name = self.district.name.lower()
        return f"post {name}" if self.chase is None else f"chase {self.chase} from {name}"


def prize(district: District, agents: list[int], seat: int) -> int:
    if agents[seat] == 0:
        return 0
    level_or_ahead = sum(1 for s, n in enumerate(agents) if s != seat and n >= agents[seat])
    return {0: VOTES[district], 1: VOTES[district] // 2}.get(level_or_ahead, 0)


def carry_out(city: dict, action: Action, seat: int) -> None:
    if action.chase is None:
        city[action.district][seat] += 2
    else:
        city[action.district][seat] += 1
        city[action.district][action.chase] -= 1
        city[action.district.following()][action.chase] += 1


class Boroughs:
    title = "Boroughs"

    def __init__(self, players: Annotated[int, range(2, 5)] = 3, elections: Annotated[int, range(1, 6)] = 3):
        self.players = players
        self.city = {d: [0] * players for d in District}
        self.votes = [0] * players
        self.closed: Optional[District] = None
        self.elections = elections
        self.held = 0
        self.turn = 0

    @property
    def seat(self) -> int:
        return (self.turn + self.held) % self.players  # the lead passes on after an election

    def moves(self) -> list[Action]:
        actions = []
        for district, agents in self.city.items():
            if district == self.closed:
                continue
            actions.append(Action(district))
            actions += [Action(district, s) for s, n in enumerate(agents) if n and s != self.seat]
        return actions

    def play(self, action: Action) -> None:
        carry_out(self.city, action, self.seat)
        self.closed = action.district
        self.turn += 1
        if self.turn % (3 * self.players) == 0:
            for district, agents in self.city.items():
                for s in range(self.players):
                    self.votes[s] += prize(district, agents, s)
            self.held += 1

    def scores(self) -> list[int]:
        return list(self.votes)

    def winners(self) -> Optional[list[int]]:
        if self.held < self.elections:
            return None
        return [s for s, v in enumerate(self.votes) if v == max(self.votes)]


def rule_of_thumb(view, moves, rng):
    """Act as if the election were tomorrow: my votes, less some of my rivals'."""
    me = view.seat
    rated = []
    for action in moves:
        city = {d: list(agents) for d, agents in view.city.items()}
        carry_out(city, action, me)
        poll = [sum(prize(d, agents, s) for d, agents in city.items()) for s in range(view.players)]
        rivals = (sum(poll) - poll[me]) / (view.players - 1)
        rated.append((poll[me] - rivals, action))
    best = max(rating for rating, _ in rated)
    return rng.choice([action for rating, action in rated if rating == best])
