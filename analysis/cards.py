"""What is each card worth to the player who is dealt it?"""

from collections.abc import Sequence
from functools import reduce
from typing import Unpack

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from steelyard.analysis.config import Config
from steelyard.analysis.inputs import Count, fraction
from steelyard.analysis.intervals import benjamini_hochberg, chance_of_at_least, chance_of_at_most, rate_interval
from steelyard.analysis.question import Common, Question, ask
from steelyard.analysis.result import Result, answer
from steelyard.analysis.runner import Job, Runner
from steelyard.simulator.chunk import DEALT, DREW, KEPT, PLAYED, VERBS, Array, Chunk
from steelyard.simulator.errors import InputError


def cards(game: str, *, games: Count | None = None, margin: float = 0.02, **common: Unpack[Common]) -> Result:
    """Each component's effect on the win rate of the player who is dealt it, best first. See `.cards`.

    One is flagged if it surely differs from its deck's mean by more than `margin`.
    """
    return ask(
        game, lambda config: plan_cards(config, config.games(games, 200_000), fraction(margin, "The margin")), **common
    )


def plan_cards(config: Config, games: int, margin: float) -> Question:
    if not (components := config.game.components(config.rules)):
        raise InputError(f"{config.game.title} declares no cards or other components that are dealt to players.")

    def solve(runner: Runner) -> Result:
        worth = Worth(components)
        for [chunk] in runner.together([config.setup], games):
            worth.add(chunk)
        return answer({"cards": worth.table(margin)}, [runner.result(config.setup)], margin=margin, games=games)

    return Question("cards", config, [Job(config.setup, games)], solve, given={"games": games})


class Worth:
    """Running sums for each component's win rate when dealt, less that of its whole deck.

    Being dealt a card is random, so this is its causal effect; its win rate when played is not.
    Seats of one game are not independent, so errors come from sums by game.
    """

    def __init__(self, components: Sequence[tuple[str, int | str]]) -> None:
        self._components = pd.DataFrame(components, columns=["deck", "id"], dtype=object)[["id", "deck"]]
        self._decks = pd.factorize(self._components["deck"])[0]
        size, self._deck_count = len(components), self._decks.max() + 1
        # By game: a component's wins and deals, then its deck's. Sums, and sums of their products.
        self._sums, self._products = np.zeros((2, size)), np.zeros((2, 4, size))
        self._deck_sums, self._deck_products = (np.zeros((2, self._deck_count)), np.zeros((2, 2, self._deck_count)))
        self._games, self._marks = 0, np.zeros((size, 1 << len(VERBS)), np.int64)

    def add(self, chunk: Chunk) -> None:
        (games, seats, size), marks = chunk.marks.shape, chunk.marks.reshape(-1)
        self._games += games
        marked, cells = np.flatnonzero(marks != 0).astype(np.int32), self._marks.shape[1]
        kinds = (marked - marked // size * size) * cells + marks[marked]  # NumPy's % is several times slower.
        self._marks += np.bincount(kinds, minlength=size * cells).reshape(size, cells)

        # A component may be dealt to several seats of one game.
        dealt, shares = [chunk.marks[:, seat] & DEALT != 0 for seat in range(seats)], chunk.shares().T.copy()
        keys = np.flatnonzero(reduce(np.logical_or, dealt))
        game, own = keys // size, np.zeros((2, len(keys)))
        component = keys - game * size
        for seat in range(seats):
            held = dealt[seat].ravel()[keys]
            own[0] += held * shares[seat][game]
            own[1] += held
        pile = game * self._deck_count + self._decks[component]
        piles = np.array([np.bincount(pile, column, games * self._deck_count) for column in own])
        factors = *own, piles[0][pile], piles[1][pile]
        for n, column in enumerate(own):
            self._sums[n] += np.bincount(component, column, size)
            self._products[n] += [np.bincount(component, column * other, size) for other in factors]
        piles = piles.reshape(2, games, -1)
        self._deck_sums += piles.sum(axis=1)
        self._deck_products += np.einsum("igd,jgd->ijd", piles, piles)

    def table(self, margin: float) -> pd.DataFrame:
        with np.errstate(divide="ignore", invalid="ignore"):
            (wins, dealt), (deck_wins, deck_dealt) = self._sums, self._deck_sums[:, self._decks]
            effect = wins / dealt - deck_wins / deck_dealt
            # The effect's error is a sum over games of these weights times the four figures.
            own = np.array([1 / dealt, -wins / dealt**2])
            deck = np.array([-1 / deck_dealt, deck_wins / deck_dealt**2])
            variance = np.einsum("ic,jc,ijc->c", own, np.vstack([own, 2 * deck]), self._products)
            variance += np.einsum("ic,jc,ijc->c", deck, deck, self._deck_products[..., self._decks])
            error = np.sqrt(np.maximum(0, variance))
            p_values = np.nan_to_num(np.minimum(1, 2 * ndtr((margin - np.abs(effect)) / error)), nan=1)
            usual = deck_wins / deck_dealt
            rates = {"pick_rate": self._picks(), "play_rate": self._count(PLAYED) / self._count(DEALT | DREW)}
        # The normal approximation is too sure of a card that is seldom dealt, so exact figures bound it.
        low, high, exact_p = np.array([_exact(*own, margin) for own in zip(wins, dealt, usual, strict=True)]).T
        half, kinds, p_values = ndtri(0.975) * error, self._components["deck"], np.maximum(p_values, exact_p)
        table = self._components.assign(
            effect=effect,
            low=np.maximum(-1, np.minimum(low, effect - half)),
            high=np.minimum(1, np.maximum(high, effect + half)),
        )
        table = table.assign(flagged=benjamini_hochberg(p_values), dealt=dealt.astype(int))
        for name, rate in rates.items():  # A rate is left out for a deck to which it does not apply.
            table[name] = pd.Series(rate).where(pd.Series(rate).groupby(kinds).transform("max") > 0)
        return table.sort_values("effect", ascending=False, kind="stable", ignore_index=True)

    def _count(self, verbs: int) -> Array:
        counts: Array = self._marks[:, np.arange(self._marks.shape[1]) & verbs != 0].sum(axis=1)
        return counts

    def _picks(self) -> Array:
        """How often a component is kept when offered, or else drawn in a game in which it is not dealt."""
        kept = self._count(KEPT)
        offered = np.bincount(self._decks, kept)[self._decks] > 0
        picks: Array = np.where(
            offered, kept / self._count(DEALT), self._count(DREW) / (self._games - self._count(DEALT))
        )
        return picks


def _exact(wins: float, dealt: int, usual: float, margin: float) -> tuple[float, float, float]:
    """An effect's interval, and the p-value of its lying within the margin, if its deck's rate were known."""
    low, high = rate_interval(wins, dealt)
    tails = chance_of_at_least(wins, dealt, usual + margin), chance_of_at_most(wins, dealt, usual - margin)
    return low - usual, high - usual, min(1, 2 * min(tails))
