"""A Codex strategy in plain Python.

steelyard simulate codex --strategy novice --strategy 0=examples/strategies/plain.py:builder
"""


def builder(view, moves, rng, growth=0.5):
    """Scores what it can, collects resources, and draws cards that it can pay for."""

    def worth(move):
        resources = move.fungi + move.plant + move.animal + move.insect
        items = move.quill + move.inkwell + move.manuscript
        return move.points - 1.5 * move.missing + growth * (resources + items)

    best = max(map(worth, moves))
    return rng.choice([move for move in moves if worth(move) == best])
