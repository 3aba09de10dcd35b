"""Noticing, from a run's winners, a game whose seats win together although it does not say so."""

import json

from steelyard.simulator.metadata import Metadata
from steelyard.simulator.tally import Tally
from steelyard.simulator.teams import alike

_FEWEST = 8
"""The joint wins, without one apart, that make a team. Fewer may well be ties, unless the game names only one side."""


def undeclared_teams(metadata: Metadata, tally: Tally, fewest: int = 0) -> str | None:
    """A warning that names the line to add, if some seats have won only together: in random play, and in this run.

    `fewest` asks for more joint wins than usual.
    """
    if not metadata.never_apart:
        return None
    teams, sides = alike(metadata.never_apart, {winners for _, winners in tally.outcomes}), metadata.sides
    for team in (team for team in teams if team != metadata.teams.of[team[0]]):
        # Unless all seats are one team, a win for everyone is only a tie.
        tie = 2 ** len(sides) - 1 if len(teams) > 1 else None
        won = sum(count for (_, winners), count in tally.outcomes.items() if winners >> team[0] & 1 and winners != tie)
        if won >= max(fewest, 1 if len(set(sides)) == len(teams) == 1 else _FEWEST):
            return (
                f"Seats {', '.join(map(str, team[:-1]))} and {team[-1]} won {won:,} of the games together, and none "
                "apart, so their shares say nothing of whether the game is fair. If they win and lose as one, add "
                f"{_lines(metadata, teams)} to the game."
            )
    return None


def _lines(metadata: Metadata, teams: list[list[int]]) -> str:
    """What the game must declare for these to be its teams."""
    sides, named = metadata.sides, {seat: f"team{n}" for n, team in enumerate(teams, 1) for seat in team}
    names = ["crew"] if len(teams) == 1 else [named[seat] for seat in sorted(named)]
    has_sides = all(team == [seat for seat, side in enumerate(sides) if side == sides[team[0]]] for team in teams)
    lines = [f"sides = {json.dumps(names)}"] * (not has_sides) + ["together = True"] * (not metadata.together)
    return " and ".join(f"`{line}`" for line in lines)
