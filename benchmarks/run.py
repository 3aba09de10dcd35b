"""Prints steelyard's speed beside what it is measured against. Words as arguments pick the rows.

The two sides of a row take turns, and the row shows the pair whose ratio is the median.
"""

import io
import shutil
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stderr
from dataclasses import replace
from functools import cache
from itertools import count
from pathlib import Path

import learning_rows
import prototype_rows
import scaling_rows
import table_rows
from blunders import blunder_rate
from measure import COMMAND, EXAMPLES, Row, bare_loop, build, peer, process, speed, yardstick

import steelyard
from steelyard.analysis.request.config import Config
from steelyard.analysis.running.runner import Runner

TICTACTOE = f"{EXAMPLES}/tictactoe_compiled.py"


def against_c(game, strategy, games, goal, unit="games", **rules):
    name = " ".join([strategy, *map(str, rules.values()), game])
    return Row(
        f"{name} / C",
        f"{unit}/s",
        lambda: speed(game, games, unit, strategy=strategy, rules=rules),
        lambda: yardstick(game, unit),
        goal,
    )


def against_peer(game, strategy, games, *theirs, goal=None, **rules):
    """Our unit of length is a move, or in Coraxis and Codex a turn of several."""
    name = f"peer: {strategy.split(',')[0]} {Path(game).stem} / {theirs[-1]}"
    return Row(
        name,
        "moves/s",
        lambda: speed(game, games, "plies", strategy=strategy, rules=rules),
        lambda: peer(*theirs),
        goal,
        repeats=3,
    )


def mcts_blunders():
    setup, seeds = Config.read(TICTACTOE, {}, None, "mcts,playouts=200", 0).setup, count()

    def player_at(moves):
        match = setup.game.begin(setup.rules, None)
        for move in moves:
            match.play(str(move))
        return lambda: int(match.suggest(setup.strategies[0], next(seeds)))

    return blunder_rate(player_at)


def start_up():
    imports = process([sys.executable, "-c", "import click, numba, pydantic, rich.console, rich.table, scipy.special"])
    return process([*COMMAND, "simulate", "coraxis", "--games", "1000"])[0] - imports[0]


def expert_pace(game, games, goal=200):
    def ours():
        return 60 * speed(game, games, workers=2, strategy="expert")

    return Row(f"expert {game}, two cores / {goal}", "games/min", ours, lambda: goal, 1, repeats=1)


def two_yardsticks():
    """All that a second core adds on this machine."""
    build("coraxis")
    with ThreadPoolExecutor(2) as pool:
        return sum(pool.map(yardstick, ["coraxis"] * 2, ["games"] * 2))


def seconds_kept(games, keep):
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        steelyard.simulate("coraxis", games=games, strategy="random", out=folder if keep else None)
        return time.perf_counter() - began


def cluster_cost():
    """The processor time that the client and its scheduler spend on a chunk whose rows come back."""
    setup, chunks = Config.read("coraxis", {"max_turns": 1}, None, "random", 0).setup, 300
    with Runner(2, "local") as runner:
        runner.listener = lambda chunk: None
        runner.run(setup, 8 * setup.chunk_size)
        began = time.process_time()
        runner.run(setup, (8 + chunks) * setup.chunk_size)
        return 1000 * (time.process_time() - began) / chunks


def against_bare_loop(example, games):
    path = EXAMPLES / f"{example}.py"
    return Row(
        f"plain {example} / bare loop",
        "games/s",
        lambda: speed(str(path), games, strategy="random", engine="python"),
        lambda: bare_loop(path, games),
        0.5,
    )


def loading_check(example):
    """The check on loading, for players that search. It is remembered, so each time is that of a fresh copy."""

    def ours():
        with tempfile.TemporaryDirectory() as folder:
            config = Config.read(shutil.copy(EXAMPLES / f"{example}.py", folder), {}, None, "casual", 0)
            began = time.perf_counter()
            config.checked()
            return time.perf_counter() - began

    return Row(f"check on loading {example} / one second", "s", ours, lambda: 1, 0.5, True)


def peak_memory(games):
    return process([*COMMAND, "simulate", "coraxis", "--strategy", "random", "--games", games])[1]


def compare_memory(games):
    change = ["--strategy", "random", "--rule", "nest_size=1", "--change", "farmer_reveals=5"]  # Short games.
    return process([*COMMAND, "compare", "coraxis", *change, "--games", games])[1]


def core_seconds(question, game, games, **options):
    ask, began = getattr(steelyard, question), time.process_time()
    with redirect_stderr(io.StringIO()):
        ask(game, games=games, workers=1, **options)
    return time.process_time() - began


def analysis(question, game, games, arms=({},), **options):
    """A question's time, against that of simulating each of its arms."""

    def base():
        return sum(core_seconds("simulate", game, games, rules=rules) for rules in arms)

    name = f"analysis: {question} {game} / simulate"
    return Row(name, "s", lambda: core_seconds(question, game, games, **options), base, 1.2, True)


def endless_check(games):
    """With the true shares as targets and next to no band, it never knows, and so plays every game."""

    @cache
    def shares():
        return steelyard.simulate("coraxis", games=games).seats["rate"].to_dict()

    def ours():
        return core_seconds("check", "coraxis", games, target=shares(), band=1e-6)

    return replace(analysis("check", "coraxis", games), ours=ours, repeats=3)


# Rows that start processes come first: a child's peak memory is never reported below its parent's.
ROWS = [
    Row("memory, 10M games / 1M", "MB", lambda: peak_memory("10M"), lambda: peak_memory("1M"), 1.2, True, 1),
    Row(
        "memory of compare, 4M games / 1M",
        "MB",
        lambda: compare_memory("4M"),
        lambda: compare_memory("1M"),
        1.1,
        True,
        1,
    ),
    *prototype_rows.IN_FRESH_PROCESSES,
    Row("--help / one second", "s", lambda: process([*COMMAND, "--help"])[0], lambda: 1, 0.3, True),
    Row("warm start less its imports / one second", "s", start_up, lambda: 1, 1, True),
    against_c("corvus", "random", 15_000, 0.8, "plies"),
    against_c("corvus", "random", 8_000, 0.15, "plies", preset="copenhagen"),
    against_c("coraxis", "random", 100_000, 0.6),
    against_c("codex", "random", 50_000, 0.6),
    against_c("codex", "casual", 8_000, 0.2),
    against_c("coraxis", "casual", 40_000, 0.25),
    against_c("corvus", "casual", 2_000, 0.025),
    Row(
        "user's compiled corvus / built in",
        "plies/s",
        lambda: speed("corvus", 2_000, "plies", strategy=f"{EXAMPLES}/strategies/compiled.py:grabber"),
        lambda: speed("corvus", 2_000, "plies", strategy="heuristic,material=1"),
        0.5,
    ),
    against_bare_loop("pig", 10_000),
    against_bare_loop("tictactoe", 40_000),
    *prototype_rows.SPEEDS,
    *learning_rows.ROWS,
    *table_rows.ROWS,
    loading_check("tricks"),
    analysis("cards", "codex", 100_000),
    analysis("compare", "coraxis", 30_000, ({}, {"farmer_reveals": 5}), change={"farmer_reveals": 5}),
    endless_check(1_000_000),
    expert_pace("coraxis", 4096),
    expert_pace("codex", 1024),
    expert_pace("corvus", 512, 1000),
    Row(
        "coraxis with --out / without",
        "s",
        lambda: seconds_kept(2_000_000, True),
        lambda: seconds_kept(2_000_000, False),
        1.2,
        True,
    ),
    *scaling_rows.ROWS,
    Row("a cluster's chunk / chunk's 100 ms", "ms", cluster_cost, lambda: 100, 0.2, True, 1),
    Row(
        "two workers / one",
        "games/s",
        lambda: speed("coraxis", 1_048_576, workers=2, strategy="random"),
        lambda: speed("coraxis", 524_288, strategy="random"),
        1.8,
    ),
    Row("two workers in C / one", "games/s", two_yardsticks, lambda: yardstick("coraxis", "games"), None),
    against_peer(TICTACTOE, "random", 1_000_000, "random", "tic_tac_toe"),
    against_peer(TICTACTOE, "mcts,playouts=200", 2_000, "mcts", "tic_tac_toe", goal=1.5),
    Row(
        "peer: blunders of mcts tictactoe_compiled / theirs",
        "in 1,000",
        mcts_blunders,
        lambda: peer("blunders"),
        1,
        True,
        1,
    ),
    against_peer(f"{EXAMPLES}/pig.py", "random", 100_000, "random", "pig(winscore=40)"),
    against_peer("corvus", "random", 10_000, "random", "breakthrough"),
    against_peer("corvus", "mcts,playouts=200,horizon=2000", 1, "mcts", "breakthrough"),
    against_peer("coraxis", "random", 50_000, "random", "go_fish"),
    against_peer("codex", "random", 30_000, "random", "gin_rummy"),
    against_peer("corvus", "random", 5_000, "tafl", preset="copenhagen"),
]


def main(words):
    process([*COMMAND, "simulate", "coraxis", "--games", "1"])  # Compiling is not what is measured.
    print(f"{'':52}{'ours':>14}{'against':>14} {'':10}{'ratio':>7}  goal")
    for row in ROWS:
        if not words or any(word in row.name for word in words):
            ours, base = row.figures
            figures = "".join(f"{figure:>14,.{0 if figure >= 100 else 2}f}" for figure in (ours, base))
            goal = ""
            if row.goal is not None:
                met = ours / base <= row.goal if row.at_most else ours / base >= row.goal
                goal = f"{'<=' if row.at_most else '>='} {row.goal}{'' if met else '  MISSED'}"
            print(f"{row.name:52}{figures} {row.unit:10}{ours / base:>7.3f}  {goal}", flush=True)


if __name__ == "__main__":
    with redirect_stderr(io.StringIO()):  # Each run would announce its plan.
        main(sys.argv[1:])
