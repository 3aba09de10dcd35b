"""`Teams`: which seats win and lose as one. Unless a game declares `together`, each seat is a team by itself."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from steelyard.simulator.errors import Broken
from steelyard.simulator.payoff import mask_of, payoff, seats_in

MAX_SEATS = 16


def alike(groups: list[list[int]], results: Collection[int]) -> list[list[int]]:
    """Splits groups of seats into those that won in just the same `results`, which have a bit for each winner."""
    found = dict[object, list[int]]()
    for number, group in enumerate(groups):
        for seat in group:
            found.setdefault((number, *(winners >> seat & 1 for winners in results)), []).append(seat)
    return sorted(found.values())


@dataclass(frozen=True)
class Teams:
    sides: tuple[str, ...]
    """The name of each seat's side."""
    together: bool = False
    """Whether the seats of a side are one team. Otherwise they only share a name, as the ravens of Coraxis do."""

    def __len__(self) -> int:
        return len(self.firsts)

    @cached_property
    def of(self) -> list[list[int]]:
        """For each seat, the seats of its team."""
        seats, sides = range(len(self.sides)), self.sides
        return [[s for s in seats if sides[s] == sides[seat]] if self.together else [seat] for seat in seats]

    @cached_property
    def firsts(self) -> list[int]:
        """The first seat of each team, which stands for it in tables."""
        return sorted({team[0] for team in self.of})

    @cached_property
    def numbers(self) -> list[int]:
        """For each seat, the index of its team among `firsts`."""
        return [self.firsts.index(team[0]) for team in self.of]

    @cached_property
    def first_bits(self) -> int:
        return mask_of(self.firsts)

    @property
    def is_cooperative(self) -> bool:
        """Whether there is one team, which plays against the game itself. A solo game counts too."""
        return len(self) == 1

    def payoff(self, winners: Any, seat: int, prize: Any = 1) -> Any:
        """The part of the prize that goes to a seat's team. The winning teams split it evenly, whatever their sizes."""
        return payoff(winners & self.first_bits, self.of[seat][0], len(self.sides), prize)

    def total(self, winners: Any, seats: Iterable[int], prize: Any = 1) -> Any:
        """The part of the prize that goes to these seats, with each of their teams counted once."""
        return sum(self.payoff(winners, first, prize) for first in sorted({self.of[seat][0] for seat in seats}))

    def scores(self, by_seat: Sequence[Any]) -> list[Any]:
        """Each team's score, which is the mean of its seats' scores."""
        if not self.together:
            return list(by_seat)
        return [sum(by_seat[seat] for seat in self.of[first]) / len(self.of[first]) for first in self.firsts]

    def check(self, winners: int) -> None:
        """Raises `Broken` if only a part of some team is among the winners."""
        for team in self.of:
            if winners & mask_of(team) not in (0, mask_of(team)):
                raise Broken(
                    f"The winners are {seats_in(winners)}, which is only a part of the side {self.sides[team[0]]!r}. "
                    f"Its seats are {team}, and the game says that they win together: give all of them, or none."
                )
