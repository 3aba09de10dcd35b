"""The rows that measure the native engine on the six prototypes, each on one core."""

import json
import os
import re
import statistics
import subprocess
import time
from functools import cache
from pathlib import Path

from measure import COMMAND, HERE, SCRATCH, Row, bare_loop, process, speed, yardstick

RELEASE = "0106714"
MCTS = "mcts,playouts=20"

# The games that CPython plays in about half a second at random, and the release in a second or more with each player.
GAMES = {
    "deckbuilder": {"random": 200, "rule_of_thumb": 20, MCTS: 1},
    "draft": {"random": 800, "rule_of_thumb": 40, MCTS: 1},
    "climb": {"random": 150, "rule_of_thumb": 60, MCTS: 1},
    "kalah": {"random": 2500, "rule_of_thumb": 400, MCTS: 4},
    "workers": {"random": 600, "rule_of_thumb": 100, MCTS: 1},
    "duel": {"random": 700, "rule_of_thumb": 80, MCTS: 2},
}
NATIVE_TIMES = 30
"""How many times as many games the native engine plays, so that both sides take about as long."""


def path_of(game):
    return HERE / "prototypes" / f"{game}.py"


def spec_of(game, player):
    return f"{path_of(game)}:{player}" if player == "rule_of_thumb" else player


def command(path, games, strategy, *more):
    return [*COMMAND, "simulate", str(path), "--games", str(games), "--strategy", strategy, "--workers", "1", *more]


@cache
def compile_for(game, player):
    """Plays other games than the timed ones, so that what is hot has been optimised, even with an empty cache."""
    games = 5 * NATIVE_TIMES * GAMES[game][player]
    speed(str(path_of(game)), games, strategy=spec_of(game, player), engine="native", seed=99)


def native_speed(game, player, unit):
    compile_for(game, player)
    games = NATIVE_TIMES * GAMES[game][player]
    return speed(str(path_of(game)), games, unit, strategy=spec_of(game, player), engine="native")


@cache
def release_folder():
    """A folder that holds the release as the package `steelyard`."""
    (folder := Path(SCRATCH.name, "release")).mkdir()
    archive = ["git", "archive", "--prefix=steelyard/", RELEASE]
    files = subprocess.run(archive, cwd=HERE.parent, check=True, capture_output=True).stdout
    subprocess.run(["tar", "-x"], input=files, cwd=folder, check=True)
    return folder


def release_speed(game, player):
    """Moves a second, which vary less than games a second do over so few games."""
    folder, line = release_folder(), command(path_of(game), GAMES[game][player], spec_of(game, player), "--json")
    environment = os.environ | {"PYTHONPATH": str(folder), "STEELYARD_CACHE": str(folder / "cache")}
    summary = json.loads(subprocess.run(line, cwd=folder, env=environment, check=True, capture_output=True).stdout)
    return summary["games"] * summary["mean_length"] / summary["seconds"]


def against_bare_loop(game):
    return Row(
        f"native random {game} / bare loop",
        "games/s",
        lambda: native_speed(game, "random", "games"),
        lambda: bare_loop(path_of(game), GAMES[game]["random"]),
        6,
        repeats=3,
    )


def against_release(game, player):
    return Row(
        f"native {player.partition(',')[0]} {game} / release",
        "moves/s",
        lambda: native_speed(game, player, "plies"),
        lambda: release_speed(game, player),
        None,
        repeats=3,
    )


def fresh_process(path, games):
    return process(command(path, games, "random", "--engine", "native"))


@cache
def fill_cache(game):
    """Optimising takes some 40 MB, once. Both sides of a row must be past it."""
    fresh_process(path_of(game), 10 * NATIVE_TIMES * GAMES[game]["random"])


def after_an_edit(game):
    """The edit is a new statement in `play`, so that no cache has seen the code."""

    def ours():
        fill_cache(game)
        edit = rf"\g<0>        edited = {time.time_ns() % 10**15}\n"
        text, edits = re.subn(r"    def play\(.*\):\n", edit, path_of(game).read_text(encoding="utf-8"))
        if not edits:
            raise ValueError(f"{game} has no method `play` to edit.")
        (copy := Path(SCRATCH.name, f"{game}.py")).write_text(text, encoding="utf-8")
        return fresh_process(copy, 1000)[0]

    return Row(f"native {game} after an edit / one second", "s", ours, lambda: 1, 5, True, 1)


def memory(game):
    def peak(times):
        fill_cache(game)
        return fresh_process(path_of(game), times * NATIVE_TIMES * GAMES[game]["random"])[1]

    return Row(f"native memory {game}, 10x games / 1x", "MB", lambda: peak(10), lambda: peak(1), 1.2, True, 1)


def with_median(name, rows, goal):
    def median():
        return statistics.median(ours / base for ours, base in (row.figures for row in rows))

    return [*rows, Row(name, "ratio", median, lambda: 1, goal, repeats=1)]


IN_FRESH_PROCESSES = [*map(memory, GAMES), *map(after_an_edit, GAMES)]
SPEEDS = [
    *with_median("native random, median / bare loop", [against_bare_loop(game) for game in GAMES], 15),
    *with_median("native rule_of_thumb, median / release", [against_release(g, "rule_of_thumb") for g in GAMES], 30),
    *with_median("native mcts, median / release", [against_release(game, MCTS) for game in GAMES], 30),
    Row(
        "native random kalah / C",
        "games/s",
        lambda: native_speed("kalah", "random", "games"),
        lambda: yardstick("kalah", "games"),
        None,
        repeats=3,
    ),
]
