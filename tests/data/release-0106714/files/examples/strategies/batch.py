"""A Coraxis strategy in NumPy, which chooses for many games at once, as a model or a net would.

steelyard simulate coraxis --strategy ravens=examples/strategies/batch.py:fruit_first
"""

import numpy as np

import steelyard


@steelyard.batched
def fruit_first(views, moves, legal, rng):
    """Reveals a known raven once wanted fruit is showing; else wanted fruit; else a new tile."""
    own_nest = views.wanted[np.arange(len(views)), views.seat]
    fruit_showing = np.minimum(own_nest, views.shown[:, :4]).sum(axis=1)
    needs_raven = fruit_showing > views.shown[np.arange(len(views)), views.RAVEN]
    is_raven, is_new = moves.tile == views.RAVEN[:, None], moves.tile == views.UNKNOWN[:, None]
    worth = np.where(needs_raven[:, None], 4 * is_raven, 4 * moves.wanted) + 2 * is_new
    return np.where(legal, worth + rng.random(moves.shape[1]), -1).argmax(axis=1)
