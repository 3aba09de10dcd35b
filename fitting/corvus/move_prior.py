"""Fits the move prior of Corvus's `alphabeta` to an archive of Copenhagen games.

    python fitting/corvus/move_prior.py copenhagen.csv

It is a softmax over the legal moves, fitted by AdaGrad and written to strategies/games/corvus/move_prior.json.
Every fifth line of the archive is held out, and the figures printed at the end come from those games alone.
"""

import json

import click
import numba
import numpy as np
from archive import HELD_OUT_EVERY

from steelyard.simulator.compiled.layouts import layout, new
from steelyard.simulator.games.corvus import GAME
from steelyard.simulator.games.corvus.board import nth_slide
from steelyard.simulator.games.corvus.state import BOARD
from steelyard.simulator.storage.records import read_records
from steelyard.strategies.games.corvus.move_prior import FILE, PRIOR_FIELDS, SHAPE, TABLES, move_prior
from steelyard.strategies.games.corvus.survey import SURVEY_FIELDS, survey
from steelyard.strategies.seating.seats import make_player

CREDIT = (
    "Fitted to games by Aage Nielsen and the players of aagenielsen.dk, by way of "
    "github.com/dcampbell24/hnefatafl (CC0). In hundredths, by mover, end of the move and cue."
)
RULES = GAME.make_rules({"preset": "copenhagen"})
RATES = (0.1, 0.05, 0.02)


def positions(path, held_out):
    """Each running match with the move that was played in it. The match moves on afterwards."""
    for line, record in read_records(path, [GAME]):
        if (line % HELD_OUT_EVERY == 0) == held_out:
            match = GAME.begin(RULES, None)
            for move in record.moves:
                if match.state.public["end"]:
                    break  # People played on past a third repetition.
                yield match, move
                match.play(move)


@numba.njit
def learn(rules, boards, played, order, agent_state, squares, rate):
    for at in order:
        board = boards[at]
        survey(rules, board, agent_state)
        odds, slope = np.zeros(np.int64(board.moves)), np.zeros(len(squares))
        for n in range(board.moves):
            odds[n] = np.exp(move_prior(rules, board, agent_state, nth_slide(board, n)))
        chances = odds / odds.sum()
        for n in range(board.moves):
            move = nth_slide(board, n)
            move_prior(rules, board, agent_state, move)
            for cue in agent_state.cues[: agent_state.cued]:
                slope[cue] += (move == played[at]) - chances[n]
        for cue in range(len(slope)):
            squares[cue] += slope[cue] ** 2
            agent_state.tables[cue] += rate * slope[cue] / np.sqrt(squares[cue])


def fit(path):
    seen = [(match.state.public.tobytes(), move) for match, move in positions(path, held_out=False)]
    boards = np.frombuffer(bytearray().join(board for board, _ in seen), BOARD)
    played = np.array([GAME.notation.read_move(RULES, move) for _, move in seen])
    agent_state, random = new(layout(**SURVEY_FIELDS | PRIOR_FIELDS)), np.random.default_rng(0)
    squares = np.ones(len(agent_state.tables))
    for rate in RATES:
        learn(GAME.packed(RULES), boards, played, random.permutation(len(boards)), agent_state, squares, rate)
    hundredths = np.rint(100 * agent_state.tables).astype(int).reshape(SHAPE)
    tables = np.split(hundredths, np.cumsum(list(TABLES.values()))[:-1], axis=2)
    fields = {"credit": CREDIT} | {name: table.tolist() for name, table in zip(TABLES, tables, strict=True)}
    FILE.write_text(json.dumps(fields, separators=(",", ":")).replace("],", "],\n") + "\n", encoding="utf-8")


@click.command(help=__doc__)
@click.argument("path", type=click.Path(exists=True, dir_okay=False))
@click.option("--strategy", "specs", multiple=True, help="Only measure these, and fit nothing.")
@click.option("--every", default=1, show_default=True, help="Measure on every n-th held-out position.")
def main(path, specs, every):
    if not specs:
        fit(path)
    for spec in specs or ["tactician"]:
        player, tests = make_player(GAME, RULES, spec), enumerate(positions(path, held_out=True))
        hits = [match.suggest(player, n) == move for n, (match, move) in tests if n % every == 0]
        click.echo(f"{spec} picks the human's move in {np.mean(hits):.1%} of {len(hits):,} held-out positions.")


if __name__ == "__main__":
    main()
