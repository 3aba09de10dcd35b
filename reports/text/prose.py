"""Figures as a page's sentences give them: in whole percents, and never surer than their intervals."""

import math

from steelyard.reports.text.words import interval
from steelyard.simulator.game import Json

_WIDE, _TOO_WIDE = 0.1, 0.3


def whole(rate: float) -> str:
    """A rate in whole percents. Only none and all are 0% and 100%."""
    return "under 1%" if 0 < rate < 0.005 else "over 99%" if 0.995 <= rate < 1 else f"{rate:.0%}"


def figure(row: Json, name: str = "share") -> str:
    """A row's rate. A wide interval goes with it, and a very wide one stands in its place."""
    width: float = row["high"] - row["low"]
    if row[name] is None or width > _TOO_WIDE:
        return f"anywhere from {interval(row['low'], row['high'])}"
    return point(row, name) + f" (likely {interval(row['low'], row['high'])})" * (width > _WIDE)


def point(row: Json, name: str = "share") -> str:
    """A row's rate alone, with a decimal if it is surely on one side of a band's edge that it would round to."""
    edges = [edge for key in ("fair_low", "fair_high") if (edge := row.get(key)) is not None]
    is_blurred = any(whole(edge) == whole(row[name]) and not row["low"] <= edge <= row["high"] for edge in edges)
    return f"{row[name]:.1%}" if is_blurred else whole(row[name])


def fair_range(row: Json) -> str:
    ends = row["fair_low"], min(1, row["fair_high"])
    return " to ".join(f"{end:.1%}".replace(".0%", "%") for end in ends)


def in_100(change: float) -> str:
    """A change in a win rate, as a number of games in 100 and without its sign."""
    return f"{100 * abs(change):.0f}" if abs(change) >= 0.0095 else f"{100 * abs(change):.1f}"


def gained(row: Json, name: str = "change") -> str:
    """A change in a win rate that is surely not zero, with its interval: "7 more games in 100 (likely 3 to 11)"."""
    ends = " to ".join(map(in_100, sorted((row["low"], row["high"]), key=abs)))
    return f"{in_100(row[name])} {'more' if row[name] > 0 else 'fewer'} games in 100 (likely {ends})"


def enough(games: int, row: Json, wanted: float) -> int:
    """A round number of games, at least twice `games`, that would narrow a row's interval to `wanted` on each side."""
    needed = games * max(2, ((row["high"] - row["low"]) / 2 / wanted) ** 2)
    step = 10 ** math.floor(math.log10(needed))
    return int(step * math.ceil(needed / step))
