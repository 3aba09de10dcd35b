"""A Coraxis strategy for a raven player, in plain Python.

steelyard simulate coraxis --games 1k --strategy novice --strategy 1=examples/strategies/plain.py:fetcher
"""


def fetcher(view, moves, rng, memory=8):
    """Pairs ravens with wanted fruit that it saw in the last `memory` turns, and otherwise tries other tiles."""
    fruit_showing = sum(min(view.shown[fruit], view.wanted[view.seat, fruit]) for fruit in range(4))
    needs_raven = fruit_showing > view.shown[view.RAVEN]

    def worth(move):
        if not 0 <= move.age <= memory:
            return 1
        return 2 if (move.tile == view.RAVEN if needs_raven else move.wanted) else 0

    best = max(map(worth, moves))
    return rng.choice([move for move in moves if worth(move) == best])
