"""Fits the appraisal by temporal differences: the imitator plays itself under rules drawn at random.

Tablut's opening is never played.
"""

from collections import deque
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
from moves import fit_habits
from net import Net, weights_of

from steelyard.simulator.compiled.intrinsics.pointers import copy
from steelyard.simulator.compiled.jit import routine
from steelyard.simulator.compiled.layouts import new
from steelyard.simulator.games.corvus import GAME
from steelyard.simulator.games.corvus.options import PRESETS, Rules
from steelyard.simulator.games.corvus.rules import make_move
from steelyard.simulator.games.corvus.state import BOARD, STATE
from steelyard.strategies.games.corvus import imitator
from steelyard.strategies.games.corvus.appraisal import CERTAIN, SIGNS, appraise, chance_of

OPENINGS = (
    *(Rules().setup,) * 3,
    *(PRESETS["brandubh"]["setup"],) * 2,
    "/4ttt4/4t1t4/5t5/5T5/tt2TTT2tt/t1tTTKTTt1t/tt2TTT2tt/5T5/5t5/4t1t4/4ttt4/",
    "/3ttt3/4t4/9/t2TTT2t/tt1TKT1tt/t2TTT2t/9/4t4/3ttt3/",
    "/2t1t1t2/4t4/t2T1T2t/2T3T2/tt2K2tt/2T3T2/t2T1T2t/4t4/2t1t1t2/",
)
OPTIONS = {
    "setup": OPENINGS,
    "escape": ("corner", "corner", "edge"),
    "king_strength": ("strong", "strong", "strong", "strong_by_throne", "strong_on_throne", "weak"),
    "king_capture_on": ("any_move", "closing_move"),
    "repetition": ("none", "draw", "defenders_lose"),
    "first_move": ("attackers", "attackers", "defenders"),
    **dict.fromkeys(("king_armed", "throne_reentry", "throne_hostile"), (True, True, True, True, False)),
    "edge_traps_king": (True, False, False, False, False),
    **dict.fromkeys(("shieldwall", "exit_fort"), (True, False)),
    "encirclement": (True, True, False),
    "max_plies": (300,),
}
PLAYER = {"temperature": 0.6, "missed_wins": 0, "blunders": 0}
TRUSTS = (60, 120, 240), (8, 25, 100)
"""By side: how much a player's judgement may count. The attack is the harder to learn, so it is helped to its wins."""
CANDIDATES, RULE_SETS, PLIES_EACH = 10, 100, 1000
RATE, REPLAYED = 0.001, 3
"""Adam's first step, which falls to nothing; and the number of rounds in which each game is learned from."""
DISCOUNT, FADING = 0.98, 0.7
"""What is left of a win that is one ply further off; and lambda, the weight of later plies in a position's target."""
TEACHER_TRUST, LESSON_PLIES, RETAUGHT = 200, 400, (1, 4, 8)
"""The habits are fitted again after these tenths of the rounds."""
choose = routine(imitator.choose)


@numba.njit(nogil=True)
def play(rules, state, agent_state, plies):
    """Plays whole games to at least so many plies. Gives each position's inputs, mover and target."""
    board, room, count = state.public, plies + rules.max_plies, 0
    sizes, sides, targets = np.zeros((room, SIGNS), np.float32), np.zeros(room, np.int64), np.zeros((room, 2))
    while count < plies:
        copy(board, rules.opening)
        first = count
        while not board.end:
            make_move(rules, board, state.past, choose(rules, board, state.past, agent_state))
            if not board.end and appraise(rules, board, agent_state, board.seat & 1) != CERTAIN:
                for sign in range(SIGNS):
                    sizes[count, sign] = agent_state.sizes[sign]
                for side in range(2):
                    targets[count, side] = chance_of(float(agent_state.hopes[side]))
                sides[count], count = board.seat, count + 1
        for side in range(2):
            later = float(board.winners >> side & 1)
            for at in range(count - 1, first - 1, -1):
                guess, targets[at, side] = targets[at, side], DISCOUNT * later
                later = FADING * DISCOUNT * later + (1 - FADING) * guess
    return sizes[:count], sides[:count], targets[:count]


def drawn_table(weights, random):
    """Rules drawn at random, and a player whose two sides are each of a skill drawn at random."""
    rules = GAME.make_rules({name: values[random.integers(len(values))] for name, values in OPTIONS.items()})
    agent_state, skills = new(imitator.IMITATOR_STATE), {"trust": [random.choice(trusts) for trusts in TRUSTS]}
    imitator.prime(agent_state, imitator.Temperament(), rules, weights | PLAYER | skills)
    agent_state.counter, agent_state.candidates = random.integers(2**62), CANDIDATES
    return rules, agent_state


@numba.njit(nogil=True)
def ponder(rules, state, player, teacher, boards, moves):
    """Fills `boards` with every third position of the player's games, and `moves` with what the teacher would do."""
    board = state.public
    copy(board, rules.opening)
    for ply in range(3 * len(boards)):
        if ply % 3 == 0:
            copy(boards[ply // 3], board)
            moves[ply // 3] = choose(rules, board, state.past, teacher)
        make_move(rules, board, state.past, choose(rules, board, state.past, player))
        if board.end:
            copy(board, rules.opening)


def lesson_from(table):
    """The moves of a player who judges them all. They teach what people's games lack, such as how to finish."""
    (rules, player), teacher = table, new(imitator.IMITATOR_STATE)
    for name in player.dtype.names:
        teacher[name] = player[name]
    teacher.candidates, teacher.trust, teacher.temperature = 500, TEACHER_TRUST, 1
    boards, moves = np.zeros(LESSON_PLIES, BOARD), np.zeros(LESSON_PLIES, np.int64)
    ponder(GAME.packed(rules), new(STATE), player, teacher, boards, moves)
    return rules, boards, moves


def games_at(table):
    rules, agent_state = table
    return play(GAME.packed(rules), new(STATE), agent_state, PLIES_EACH)


def fit_by_self_play(people, rounds, random, tell):
    """The habits and the appraisal. `people` holds the lessons of `fit_habits` that people's games give."""
    nets, games = [Net(random), Net(random)], deque(maxlen=REPLAYED * RULE_SETS)
    weights = fit_habits(people, random) | weights_of(nets)
    with ThreadPoolExecutor(2) as pool:
        for number in range(1, rounds + 1):
            games += pool.map(games_at, [drawn_table(weights, random) for _ in range(RULE_SETS)])
            sizes, sides, targets = map(np.concatenate, zip(*games, strict=True))
            rate = RATE * (1 - (number - 1) / rounds)
            turns = [(sizes[sides == side], targets[sides == side], rate, *random.spawn(1)) for side in (0, 1)]
            list(pool.map(lambda net, turn: net.learn(*turn), nets, turns))
            weights |= weights_of(nets)
            if number in (rounds * tenths // 10 for tenths in RETAUGHT):
                tables = [drawn_table(weights, random) for _ in range(2 * RULE_SETS)]
                weights |= fit_habits([*people, *pool.map(lesson_from, tables)], random)
            tell(number)
    return weights
