"""The rows that measure learned players: their edge over each game's own bot, their speed, and the time to train them.

An edge is one seat's win rate against `rule_of_thumb` in all the others, averaged over the seats, divided by an even
share. A draw counts as an even share.
"""

import os
import tempfile
from functools import cache
from pathlib import Path
from unittest.mock import patch

from measure import COMMAND, HERE, SCRATCH, Row, bare_loop, process, speed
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


def from_an_empty_cache(*commands):
    """The seconds that each command takes, one after another, when nothing is compiled or trained at first."""
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, STEELYARD_CACHE=folder):
        return [process([*COMMAND, *command])[0] for command in commands]


def training(game):
    command = ["simulate", path_of(game), "--games", "10"]
    return Row(
        f"compiling and training {game} / a minute",
        "s",
        lambda: from_an_empty_cache(command)[0],
        lambda: 60,
        None,
        repeats=1,
    )


def quick_reports(game):
    @cache
    def seconds():
        line = ["report", path_of(game), "--effort", "quick", "--out"]
        return from_an_empty_cache(*([*line, Path(SCRATCH.name, f"{game}-{n}")] for n in range(2)))

    return [
        Row(f"quick report {game}, first / 300 s", "s", lambda: seconds()[0], lambda: 300, 1, True, 1),
        Row(f"quick report {game}, again / 90 s", "s", lambda: seconds()[1], lambda: 90, 1, True, 1),
    ]


def false_alarms():
    """In how many of 20 training seeds `check` calls a game unfair whose seats are alike."""
    path = steelyard.new(Path(SCRATCH.name, "alike.py"), kind="simultaneous")
    return sum(steelyard.check(str(path), strategy=f"casual,seed={seed}").verdict == "unfair" for seed in range(20))


PROTOTYPES = list(map(path_of, GAMES))
IN_PYTHON = "sluice"
"""Its board is a text, so it does not compile, and would train for most of an hour."""
SETS = {
    name: sorted(one for one in (HERE / "prototypes" / name).glob("*.py") if one.stem != IN_PYTHON)
    for name in ("second", "third", "fourth")
}
ROWS = [
    *edges("casual edge", PROTOTYPES, "casual", 2000, 0.9, 1.3),
    *edges("expert edge", PROTOTYPES, "expert", 400, 1.1, None),
    *with_median("casual speed, median / bare loop", list(map(against_bare_loop, GAMES)), 1),
    *map(training, GAMES),
    *(row for game in GAMES for row in quick_reports(game)),
    Row("unfair, though symmetric, in 20 training seeds / 1", "verdicts", false_alarms, lambda: 1, 1, True, 1),
    *(row for name, paths in SETS.items() for row in edges(f"{name} set, casual", paths, "casual", 2000, None, 1.1)),
    *(row for name, paths in SETS.items() for row in edges(f"{name} set, expert", paths, "expert", 400, 1, None)),
]
