"""Rates, intervals, seats and lists, written as a reader should see them."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from steelyard.simulator.teams import Teams


def percent(rate: float | None, low: float, high: float) -> str:
    """A rate as a percentage, with no more digits than its interval from `low` to `high` supports."""
    return "n/a" if rate is None else f"{rate:.{0 if rate in (0, 1) else _decimals(low, high)}%}"


def interval(low: float, high: float) -> str:
    return f"{percent(low, low, high)} to {percent(high, low, high)}"


def points(change: float | None, low: float, high: float) -> str:
    """A change in a rate, in percentage points."""
    return "n/a" if change is None else re.sub(r"^\+(?=[0.]+$)", "", f"{100 * change:+z.{_decimals(low, high)}f}")


def points_interval(low: float, high: float) -> str:
    return f"{points(low, low, high)} to {points(high, low, high)}"


def _decimals(low: float | None, high: float | None) -> int:
    """The decimals to show of a percentage: down to the first digit that its interval's half-width touches."""
    half = 0 if low is None or high is None else 50 * (high - low)
    return min(4, max(0, -math.floor(math.log10(half)))) if half > 0 else 1


def seat_name(seat: int, side: str, shares_its_side: bool) -> str:
    return f"{side}, seat {seat}" if shares_its_side else re.sub(r"^seat([0-9]+)$", r"seat \1", side)


def seat_names(sides: list[str]) -> list[str]:
    return [seat_name(seat, side, sides.count(side) > 1) for seat, side in enumerate(sides)]


def team_names(teams: Teams) -> list[str]:
    """For each seat, the name of its team: the side's if its seats win together, and else the seat's own."""
    return [seat_name(0, side, False) for side in teams.sides] if teams.together else seat_names(list(teams.sides))


def team_word(teams: Teams) -> str:
    """What is judged as one."""
    return "side" if teams.together else "seat"


def phrase(seat: int, teams: Teams) -> str:
    """The name of a seat's team as it stands within a sentence, such as "the farmer" or "seat 2 (ravens)"."""
    side = teams.sides[seat]
    if teams.sides.count(side) > 1 and not teams.together:
        return f"seat {seat} ({side})"
    return f"the {side}" if side.isalpha() and side.islower() and len(side) > 2 else seat_name(seat, side, False)


def tell_bots(rows: Iterable[Mapping[str, Any]], is_cooperative: bool) -> list[str]:
    """A sentence on how a player stands against a bot of the designer's, for each row of a result's `bots`."""
    told = []
    for row in rows:
        verb = {"ahead": "beats", "behind": "loses to"}.get(row["standing"], "is not told apart from")
        rate = f"{percent(row['rate'], row['low'], row['high'])} ({interval(row['low'], row['high'])})"
        if is_cooperative:
            figures = f"In {row['games'] // 2:,} games each it wins {rate}, and the bot {row['level']:.0%}."
        else:
            figures = (
                f"In {row['games']:,} games it scores {rate}, where a draw counts {row['level']:.0%}, an even share."
            )
        told.append(f"The player {row['player']} {verb} your bot {row['bot']}. {figures}")
    return told


def listed(words: Iterable[object], joint: str = "and") -> str:
    *first, last = [*map(str, words)] or [""]
    return f"{', '.join(first)} {joint} {last}" if first else last


def some(words: Sequence[str], most: int = 6) -> str:
    """`listed`, with only a count of those beyond the first few."""
    return listed([*words[:most], *[f"{len(words) - most} more"] * (len(words) > most)])


def lower_first(text: str) -> str:
    return text[:1].lower() + text[1:]


def upper_first(text: str) -> str:
    return text[:1].upper() + text[1:]
