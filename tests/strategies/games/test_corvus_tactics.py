"""Corvus's search against brute force, on drawn positions and rule sets, and beside people."""

from collections import Counter
from itertools import product
from random import Random

import numpy as np
import pytest

from models.corvus import ATTACKER, DEFENDER, KING, write_position
from steelyard.simulator.compiled.intrinsics.pointers import copy, scratch
from steelyard.simulator.compiled.jit import kernel, routine
from steelyard.simulator.errors import InputError
from steelyard.simulator.games.corvus import GAME
from steelyard.simulator.games.corvus.board import nth_slide
from steelyard.simulator.games.corvus.rules import make_move
from steelyard.simulator.games.corvus.state import BOARD, ENDINGS
from steelyard.simulator.storage.records import read_records
from steelyard.strategies.seating.seats import make_player
from support import begin

CHOICES = {
    "escape": ["corner", "corner", "edge"],
    "king_strength": ["strong", "strong", "strong_by_throne", "strong_on_throne", "weak"],
    "king_capture_on": ["any_move", "closing_move"],
    "repetition": ["none", "draw", "defenders_lose", "defenders_lose"],
    "first_move": ["attackers", "defenders"],
    "max_plies": [2000, 2000, 2000, 9],
    **dict.fromkeys(["king_armed", "edge_traps_king", "throne_reentry", "throne_hostile"], (True, False)),
    **dict.fromkeys(["shieldwall", "exit_fort", "encirclement"], (True, True, False)),
}
WINS, FORCES, ALLOWS, LOSES = range(4)
NEVER_HALTED = np.zeros(1, np.uint8)


def chooser(match, spec, seed):
    """Like `match.suggest`, but it keeps one mind for the match, and is quick enough for thousands of moves."""
    player, rules, state = make_player(GAME, match.rules, spec), GAME.packed(match.rules), match.state
    player.agent_state["counter"], player.agent_state["halt"] = seed, NEVER_HALTED.ctypes.data
    arguments = player.choose, rules, state.public, state.past, player.agent_state
    return lambda: GAME.notation.write_move(match.rules, GAME.step(*arguments))


@routine
def step(rules, board, past, after, n):
    copy(after, board)
    make_move(rules, after, past, nth_slide(board, n))


@kernel
def winning_end(rules, board, past):
    after = scratch(BOARD)
    for n in range(0 if board.end else board.moves):
        step(rules, board, past, after, n)
        if after.winners == 1 << board.seat:
            return after.end
    return 0


def judge(rules, state, verdicts):
    """For each move, the ending by which it wins, forces a win, allows one or loses."""
    board, past, first, second = state.public, state.past, scratch(BOARD), scratch(BOARD)
    for n in range(board.moves):
        step(rules, board, past, first, n)
        if first.winners:
            verdicts[n, WINS if first.winners == 1 << board.seat else LOSES] = first.end
        verdicts[n, ALLOWS] = winning_end(rules, first, past)
        for reply in range(0 if first.end else first.moves):
            step(rules, first, past, second, reply)
            won = second.winners == 1 << board.seat
            verdicts[n, FORCES] = second.end if won else winning_end(rules, second, past)
            if not verdicts[n, FORCES]:
                break


def drawn_match(rng):
    """Boards from bare to crowded, in half of which the attackers hold the edge."""
    size = rng.choice([5, 5, 7, 7, 9, 11])
    weights, ringed = [rng.randint(1, 6), rng.randint(0, 8), rng.randint(2, 20)], rng.random() < 0.5
    squares = sorted(set(product(range(size), repeat=2)) - set(product([0, size - 1], repeat=2)))
    board = {}
    for square in squares:
        held = ringed and {0, size - 1} & set(square)
        [piece] = rng.choices([ATTACKER, DEFENDER, None], [8, 0, 1] if held else weights)
        if piece and square != (size // 2, size // 2):
            board[square] = piece
    board[rng.choice(squares)] = KING
    options = {name: rng.choice(values) for name, values in CHOICES.items()}
    try:
        return begin("corvus", options | {"setup": write_position(board, size)})
    except InputError:
        return drawn_match(rng)


@pytest.mark.parametrize(
    "spec",
    [
        *("expert", "expert,positions=1,candidates=1,habit=100,whim=100,opening=0"),
        *("tactician", "expert,nodes=1,breadth=1,instinct=100,variety=100"),
    ],
)
def test_search_takes_every_win_within_three_plies_and_allows_no_win_in_one(spec):
    rng, met = Random(spec.replace("tactician", "expert")), Counter()  # These seeds meet every ending.
    for seed in range(400):
        match, played, shuffling = drawn_match(rng), [], rng.random() < 0.4
        choose = chooser(match, spec, seed)
        while len(played) < 9 and (moves := match.moves()):
            verdicts = np.zeros((len(moves), 4), np.int64)
            GAME.step(judge, GAME.packed(match.rules), match.state, verdicts)
            safe = (verdicts[:, ALLOWS] == 0) & (verdicts[:, LOSES] == 0)
            duties = [(WINS, verdicts[:, WINS] > 0), (FORCES, verdicts[:, FORCES] > 0), (ALLOWS, safe)]
            duty, right = next(((duty, right) for duty, right in duties if right.any()), (None, safe))
            if right.any() and not right.all():
                assert right[moves.index(choose())], (match.rules, played)
                met.update((duty, list(ENDINGS)[end - 1]) for end in set(verdicts[:, duty]) - {0})
            undo = "-".join(played[-2].split("-")[::-1]) if shuffling and len(played) > 1 else None
            played.append(undo if undo in moves else rng.choice(moves))
            match.play(played[-1])
    assert set(met) == set(product([WINS, FORCES, ALLOWS], set(ENDINGS) - {"unfinished"}))


def positions_and_verdicts(seed, matches):
    """Running matches under drawn rules, each with `judge`'s verdicts on its moves."""
    rng = Random(seed)
    for _ in range(matches):
        match = drawn_match(rng)
        for _ in range(6):
            if moves := match.moves():
                verdicts = np.zeros((len(moves), 4), np.int64)
                GAME.step(judge, GAME.packed(match.rules), match.state, verdicts)
                yield match, dict(zip(moves, verdicts, strict=True))
                match.play(rng.choice(moves))


def test_without_lapses_casual_takes_every_win_and_sees_every_threat_to_or_by_the_king():
    met, of_the_king = Counter(), [1 + list(ENDINGS).index(end) for end in ("king_escaped", "king_captured")]
    for seed, (match, verdicts) in enumerate(positions_and_verdicts(1, 300)):
        chosen = verdicts[chooser(match, "casual,lapses=0", seed)()]
        if any(one[WINS] for one in verdicts.values()):
            assert chosen[WINS]
            met["wins"] += 1
        elif any(not (one[ALLOWS] or one[LOSES]) for one in verdicts.values()):
            assert not chosen[LOSES]
            # It does not look for what a shieldwall or an attacker's own departure brings about.
            met["allowed"] += chosen[ALLOWS] in of_the_king
            met["threats"] += any(one[ALLOWS] in of_the_king for one in verdicts.values())
    assert min(met["wins"], met["threats"]) > 100
    assert met["allowed"] == 0


def test_tactician_often_picks_the_move_that_a_person_played(shared):
    rules = GAME.make_rules({"preset": "copenhagen", "repetition": "none"})
    hits = []
    for line, record in read_records(shared / "corvus" / "copenhagen.csv", [GAME]):
        if line % 70 == 0:  # The fit holds out every fifth line.
            match = GAME.begin(rules, None)
            choose = chooser(match, "tactician", line)
            for move in record.moves:
                hits.append(choose() == move)
                match.play(move)
    assert len(hits) > 800
    assert sum(hits) / len(hits) >= 0.16
