"""Runs in the peers' own environment, as a plain user of their public API, and prints a rate.

python peer.py random GAME | mcts GAME | tafl
"""

import random
import sys
import time

SECONDS = 1
PLAYOUTS = 200


def rate(work):
    began, done = time.perf_counter(), 0
    while time.perf_counter() - began < SECONDS:
        done += work()
    return done / (time.perf_counter() - began)


def open_spiel(how, name):
    """Players' moves a second. Chance moves take their time, but are not counted."""
    import pyspiel

    game = pyspiel.load_game(name)
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, 0), 1.4, PLAYOUTS, 1000, False, 0, False)

    def play():
        state, moves = game.new_initial_state(), 0
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(random.choices(*zip(*state.chance_outcomes(), strict=True))[0])
            else:
                state.apply_action(bot.step(state) if how == "mcts" else random.choice(state.legal_actions()))
                moves += 1
        return moves

    return rate(play)


def tafl():
    import hnefatafl

    def play():
        board, moves = hnefatafl.Board(), 0
        while not board.is_game_over() and moves < 2000:
            board.push(random.choice(list(board.legal_moves)))
            moves += 1
        return moves

    return rate(play)


print(tafl() if sys.argv[1] == "tafl" else open_spiel(*sys.argv[1:]))
