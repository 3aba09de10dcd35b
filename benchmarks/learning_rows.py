"""The rows that measure learned players: their edge over each game's own bot, and their speed.

An edge is one seat's win rate against `rule_of_thumb` in all the others, averaged over the seats, divided by an even
share. A draw counts as an even share.
"""

from functools import cache

from measure import HERE, Row, bare_loop, speed
from prototype_rows import GAMES, path_of, with_median

import steelyard


@cache
def edge(path, player, games):
    seats, total = len(steelyard.simulate(str(path), games=1, strategy="random").seats), 0
    for seat in range(seats):
        run = steelyard.simulate(str(path), games=games // seats, strategy={"all": "rule_of_thumb", seat: player})
        total += run.seats.rate[seat] + run.draws / run.games / seats
    return total


def edges(label, paths, player, games, least, median):
    def row(path):
        return Row(
            f"{label} {path.stem} / its bot", "edge", lambda: edge(path, player, games), lambda: 1, least, repeats=1
        )

    return with_median(f"{label}, median / its bot", list(map(row, paths)), median)


def against_bare_loop(game):
    def ours():
        edge(path_of(game), "casual", 2000)  # It trains, and compiles.
        return speed(str(path_of(game)), 1000, strategy="casual")

    return Row(
        f"casual speed {game} / bare loop",
        "games/s",
        ours,
        lambda: bare_loop(path_of(game), GAMES[game]["random"]),
        None,
        repeats=3,
    )


PROTOTYPES = list(map(path_of, GAMES))
SETS = {name: sorted((HERE / "prototypes" / name).glob("*.py")) for name in ("second", "third")}
ROWS = [
    *edges("casual edge", PROTOTYPES, "casual", 2000, 0.9, 1.3),
    *edges("expert edge", PROTOTYPES, "expert", 400, 1.1, None),
    *with_median("casual speed, median / bare loop", list(map(against_bare_loop, GAMES)), 1),
    *(row for name, paths in SETS.items() for row in edges(f"{name} set, casual", paths, "casual", 2000, None, 1.1)),
    *(row for name, paths in SETS.items() for row in edges(f"{name} set, expert", paths, "expert", 400, 1, None)),
]
