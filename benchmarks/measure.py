"""Timing, and the yardsticks that speeds are compared with."""

import json
import os
import random
import runpy
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import steelyard

HERE = Path(__file__).parent
EXAMPLES = HERE.parent / "examples"
CARDS = HERE.parent / "simulator" / "games" / "codex"
SCRATCH = tempfile.TemporaryDirectory(prefix="steelyard-benchmark-")
COMMAND = [sys.executable, "-m", "steelyard.cli"]


@dataclass
class Row:
    name: str
    unit: str
    ours: Callable[[], float]
    base: Callable[[], float]
    goal: float | None
    at_most: bool = False
    repeats: int = 5

    @cached_property
    def figures(self):
        """Ours and the base, from the pair whose ratio is the median."""
        pairs = sorted(((self.ours(), self.base()) for _ in range(self.repeats)), key=lambda p: p[0] / p[1])
        return pairs[len(pairs) // 2]


@cache
def build(game):
    program = Path(SCRATCH.name, game)
    source = HERE / "yardstick" / f"{game}.c"
    subprocess.run([os.environ.get("CC", "cc"), "-O3", "-march=native", source, "-o", program], check=True)
    return program


def yardstick(game, unit):
    """Games or plies a second, for about half a second of random play in C."""
    sizes = {"coraxis": ["150000", "3"], "corvus": ["15000"], "codex": [CARDS, "80000", "2"], "kalah": ["300000"]}
    report = json.loads(subprocess.run([build(game), *sizes[game]], check=True, capture_output=True).stdout)
    return report["games"] / report["seconds"] * (report["mean_length"] if unit == "plies" else 1)


def bare_loop(path, games):
    """Games a second of random play of a designer's class, in the least loop that could play it."""
    kind = next(thing for thing in runpy.run_path(str(path)).values() if hasattr(thing, "winners"))
    rng = random.Random(0)
    deals, rolls = kind.__init__.__code__.co_varnames[1:2] == ("rng",), kind.play.__code__.co_argcount > 2
    began = time.perf_counter()
    for _ in range(games):
        game = kind(rng) if deals else kind()
        while game.winners() is None:
            move = rng.choice(game.moves())
            game.play(move, rng) if rolls else game.play(move)
    return games / (time.perf_counter() - began)


def speed(game, games, unit="games", workers=1, **options):
    summary = steelyard.simulate(game, games=games, workers=workers, **options).to_dict()
    return games / summary["seconds"] * (summary["mean_length"] if unit == "plies" else 1)


def process(command):
    """The seconds and the peak megabytes of a fresh process."""
    began = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, command)
    return time.perf_counter() - began, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


@cache
def peers_python():
    """The peers get an environment of their own. pyhnefatafl needs Python 3.11 or older."""
    folder = HERE.parent / ".venv-peers"
    if not (folder / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        install = [folder / "bin" / "python", "-m", "pip", "install", "--quiet", "open_spiel", "pyhnefatafl"]
        subprocess.run(install, check=True)
        (folder / "ready").touch()
    return folder / "bin" / "python"


def peer(*arguments):
    return float(subprocess.run([peers_python(), HERE / "peer.py", *arguments], check=True, capture_output=True).stdout)
