"""Runs in the peers' own environment, as a plain user of their public API, and prints a rate.

python peer.py random GAME | mcts GAME | blunders | tafl
"""

import random
import sys
import time

from blunders import blunder_rate

SECONDS = 1
PLAYOUTS = 200


def rate(work):
    began, done = time.perf_counter(), 0
    while time.perf_counter() - began < SECONDS:
        done += work()
    return done / (time.perf_counter() - began)


def game_and_bot(name):
    """Its exploration of 1.4, on rewards from -1 to 1, is our 0.7 on rewards from 0 to 1. Neither solves positions."""
    import pyspiel

    game = pyspiel.load_game(name)
    return game, pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, 0), 1.4, PLAYOUTS, 1000, False, 0, False)


def blunders():
    game, bot = game_and_bot("tic_tac_toe")

    def player_at(moves):
        state = game.new_initial_state()
        for move in moves:
            state.apply_action(move)
        return lambda: bot.step(state)

    return blunder_rate(player_at)


def open_spiel(how, name):
    """Players' moves a second. Chance moves take their time, but are not counted."""
    game, bot = game_and_bot(name)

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


print(open_spiel(*sys.argv[1:]) if sys.argv[2:] else {"tafl": tafl, "blunders": blunders}[sys.argv[1]]())
