"""Fits Corvus's `casual` and `expert` to the archives copenhagen.csv and brandubh.csv in FOLDER.

    python fitting/corvus/fit.py FOLDER

Every fifth game is held out, and so is Tablut. The defaults make the shipped weights again, to the byte.
"""

import json
from pathlib import Path

import click
import numpy as np
from archive import CREDITS, read_archive
from lapses import fit_lapses
from practice import fit_by_self_play
from results import fit_results

from steelyard.strategies.games.corvus.fitted import FILE


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--seed", default=0, show_default=True)
@click.option("--rounds", default=200, show_default=True, help="Of self-play, 100,000 plies each.")
@click.option("--games", default=3000, show_default=True, help="For each try in the fit to people's results.")
@click.option("--out", default=FILE, type=Path, help="By default, the shipped one.")
def main(folder, seed, rounds, games, out):
    random, archives = np.random.default_rng(seed), [read_archive(folder, preset)[0] for preset in CREDITS]
    people = [archive.lesson for archive in archives]
    weights = fit_by_self_play(people, rounds, random, lambda number: click.echo(f"Round {number}", err=True))
    weights |= fit_lapses(people)
    weights |= fit_results(archives, weights, games, random)
    fields = {"credit": CREDITS, "seed": seed, "weights": {name: rows.tolist() for name, rows in weights.items()}}
    out.write_text(json.dumps(fields, separators=(",", ":")).replace("]],", "]],\n") + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
