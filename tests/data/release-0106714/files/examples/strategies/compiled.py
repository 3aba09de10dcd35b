"""A compiled Corvus strategy: a plain function with a decorator.

steelyard simulate corvus --strategy examples/strategies/compiled.py:grabber
"""

import steelyard


@steelyard.compiled
def grabber(view, moves, rng):
    """Escapes if it can, and otherwise captures as many soldiers as it can."""
    best, ties = moves[0], 0
    for move in moves:
        if move.escapes:
            return move
        if move.flanks > best.flanks:
            best, ties = move, 1
        elif move.flanks == best.flanks:
            ties += 1
            if rng.randrange(ties) == 0:
                best = move
    return best
