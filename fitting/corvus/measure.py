"""Sets Corvus's players beside people: results, lengths, moves and lapses. FOLDER holds the archives.

    python fitting/corvus/measure.py FOLDER > reports/games/corvus_people.json

Moves and lapses are measured on the games that the fit held out.
"""

import json
from pathlib import Path

import click
import numba
import numpy as np
from archive import CREDITS, read_archive
from lapses import count_lapses

import steelyard
from steelyard.simulator.compiled.jit import routine
from steelyard.simulator.compiled.layouts import new
from steelyard.simulator.games.corvus import GAME
from steelyard.simulator.games.corvus.state import PAST
from steelyard.strategies.seating.seats import make_player

TABLUT = {"share": 0.49, "credit": "aagenielsen.dk, quoted at second hand"}
GAMES, SEED = {"casual": 20_000, "expert": 1000}, 1
NEVER_HALTED = np.zeros(1, np.uint8)


@numba.njit
def _suggest(choose, rules, boards, past, agent_state):
    return np.array([choose(rules, boards[at], past, agent_state) for at in range(len(boards))])


def suggestions(spec, rules, boards):
    player = make_player(GAME, rules, spec)
    player.agent_state["counter"], player.agent_state["halt"] = SEED, NEVER_HALTED.ctypes.data
    return _suggest(routine(player.choose), GAME.packed(rules), boards, new(PAST), player.agent_state)


def lapses_in(rules, boards, moves):
    """Wins in one that were missed, and threats that were not met: each as the lapses and the occasions."""
    _, threats, wins = count_lapses([(rules, boards, moves)]).sum(axis=1).T.tolist()
    return {"missed_wins": wins, "missed_threats": threats}


def of_people(fitted, held_out):
    winners, lengths = zip(*fitted.results, *held_out.results, strict=True)
    wins, decided = winners.count("white"), winners.count("white") + winners.count("black")
    length = round(np.mean([length for length in lengths if length]), 1)
    figures = {"share": wins / decided, "wins": wins, "decided": decided, "length": length}
    return figures | {"credit": CREDITS[fitted.preset], "moves": len(held_out.moves)} | lapses_in(*held_out.lesson)


def of_player(spec, preset, held_out, part):
    games = max(1, round(part * GAMES[spec]))
    run = steelyard.simulate("corvus", rules={"preset": preset}, strategy=spec, games=games, seed=SEED)
    lost, won = run.seats["wins"].tolist()
    figures = {"share": won / (won + lost), "wins": won, "decided": won + lost, "games": games, "seed": SEED}
    figures |= {"length": round(run.to_dict()["mean_length"], 1), "player": run.metadata.players[0]}
    if held_out:
        rules, boards, moves = held_out.lesson
        ours = suggestions(spec, rules, boards)
        figures |= {"same_move": round(np.mean(ours == moves), 4)} | lapses_in(rules, boards, ours)
    return figures


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--part", default=1.0, show_default=True, help="Play this share of the usual games.")
def main(folder, part):
    table = {}
    for preset in (*CREDITS, "tablut"):
        fitted, held_out = read_archive(folder, preset) if preset in CREDITS else (None, None)
        table[preset] = {"fitted": bool(fitted), "people": of_people(fitted, held_out) if fitted else TABLUT}
        table[preset] |= {spec: of_player(spec, preset, held_out, part) for spec in GAMES}
    click.echo(json.dumps(table, indent=1))


if __name__ == "__main__":
    main()
