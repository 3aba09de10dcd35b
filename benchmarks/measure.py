"""Timing, and the C yardsticks that speeds are compared with."""

import json
import os
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

import steelyard

HERE = Path(__file__).parent
EXAMPLES = HERE.parent / "examples"
CARDS = HERE.parent / "simulator" / "games" / "codex"
SCRATCH = tempfile.TemporaryDirectory(prefix="steelyard-benchmark-")
COMMAND = [sys.executable, "-m", "steelyard.cli"]


@cache
def build(game):
    program = Path(SCRATCH.name, game)
    source = HERE / "yardstick" / f"{game}.c"
    subprocess.run([os.environ.get("CC", "cc"), "-O3", "-march=native", source, "-o", program], check=True)
    return program


def yardstick(game, unit):
    """Games or plies a second, for about half a second of random play in C."""
    arguments = {"coraxis": ["150000", "3"], "corvus": ["15000"], "codex": [CARDS, "80000", "2"]}[game]
    report = json.loads(subprocess.run([build(game), *arguments], check=True, capture_output=True).stdout)
    return report["games"] / report["seconds"] * (report["mean_length"] if unit == "plies" else 1)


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
