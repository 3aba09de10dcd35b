"""The worth of a card that is dealt: what being dealt it does to a player's win rate."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri
from scipy.stats import false_discovery_control

from steelyard.analysis.stats.deals import across_learners, learner_p_value
from steelyard.analysis.stats.intervals import Estimate, chance_of_at_least, chance_of_at_most, rate_interval
from steelyard.simulator.chunk import DEALT, DREW, KEPT, PLAYED, VERBS, Array, Chunk
from steelyard.simulator.lineups import Lineups
from steelyard.simulator.teams import Teams


class Worth:
    """Running sums for each component's win rate when dealt, less that of its whole deck in the same seats.

    Being dealt a card is random, so this is its causal effect; its win rate when played is not.
    A faction may come with cards of its own, so each faction in each seat is compared apart.
    Seats of one game are not independent, so errors come from sums by game.
    """

    def __init__(
        self,
        components: Sequence[tuple[str, int | str]],
        teams: Teams,
        unfinished: int = -1,
        lineups: Lineups | None = None,
    ) -> None:
        """`components` are (deck, id) pairs. `unfinished` is the index of that ending, or -1 if the game has none."""
        self._teams, self._lineups = teams, lineups
        self._components = pd.DataFrame(components, columns=["deck", "id"], dtype=object)[["id", "deck"]]
        self._decks, self._unfinished = pd.factorize(self._components["deck"])[0], unfinished
        self._by_seat: Any = 0
        """A component's wins, deals, and deals in unfinished games: each by seat (and faction) and component."""
        self._products = np.zeros((3, len(components)))
        """By component, sums over the games of its wins squared, its wins times its deals, and its deals squared."""
        self._games, self._events = 0, np.zeros((len(components), 1 << len(VERBS)), np.int64)
        """The games so far, and how often each component had each combination of `component_events` with a seat."""
        self._is_repeated = np.zeros(len(components), np.bool_)
        """Whether a game was seen to hold several copies of a component."""

    def add(self, chunk: Chunk, copies: Array | None = None) -> None:
        """Adds games. `copies` counts what was dealt by game, seat and component, if `component_events` do not say."""
        events, (games, seats, size) = chunk.component_events, chunk.component_events.shape
        self._games += games
        if copies is not None:
            self._is_repeated |= (np.maximum(copies, events & (DEALT | DREW) != 0).sum(axis=1) > 1).any(axis=0)
        flat, cells = events.reshape(-1), self._events.shape[1]
        happened = np.flatnonzero(flat != 0).astype(np.int32)
        codes = (happened - happened // size * size) * cells + flat[happened]  # NumPy's % is several times slower.
        self._events += np.bincount(codes, minlength=size * cells).reshape(size, cells)

        # A component may be dealt to several seats of one game.
        dealt = [events[:, seat] & DEALT != 0 if copies is None else copies[:, seat] for seat in range(seats)]
        teams, kinds = self._teams, len(self._lineups.factions) if self._lineups else 1
        keys, shares = np.flatnonzero(reduce(np.logical_or, dealt)), chunk.shares(teams).T[teams.numbers]
        game, (wins, deals), by_seat = keys // size, np.zeros((2, len(keys))), np.zeros((3, seats, kinds * size))
        factions = self._lineups.table(chunk.index) if self._lineups else None
        component, cut_off = keys - game * size, (chunk.end == self._unfinished)[game]
        for seat in range(seats):
            held = dealt[seat].ravel()[keys]
            won = held * shares[seat][game]
            bins = component if factions is None else factions[game, seat] * size + component
            by_seat[:, seat] = [np.bincount(bins, column, kinds * size) for column in (won, held, held * cut_off)]
            wins, deals = wins + won, deals + held
        self._by_seat += by_seat.reshape(3, -1, size)
        self._products += [np.bincount(component, terms, size) for terms in (wins * wins, wins * deals, deals * deals)]

    def table(self, margin: float, by_learner: Iterable["Worth"] = ()) -> pd.DataFrame:
        """Each card's effect, best first. Its interval and flag allow for how the learners' own effects differ."""
        table, p_values = self.measured(margin)
        if own := [learner.measured(margin)[0]["effect"] for learner in by_learner]:
            found = map(Estimate, table["effect"], table["low"], table["high"])
            both = list(zip(found, np.transpose(own), strict=True))
            _, table["low"], table["high"] = np.transpose([across_learners(*card, -1, 1) for card in both])
            p_values = np.maximum(p_values, [learner_p_value(abs(one.value) - margin, each) for one, each in both])
        table.insert(5, "flagged", false_discovery_control(p_values) <= 0.05)  # Benjamini-Hochberg.
        return table.sort_values("effect", ascending=False, kind="stable", ignore_index=True)

    def measured(self, margin: float) -> tuple[pd.DataFrame, Array]:
        """The cards' figures, and p-values. Unfinished games count as lost for a low end, and as won for a high."""
        (wins, dealt, cut_off), in_deck = self._by_seat.sum(axis=1), np.eye(self._decks.max() + 1)[self._decks]
        deck_wins, deck_dealt, deck_cut_off = (self._by_seat @ in_deck)[..., self._decks]
        alike = self._lineups.seats if self._lineups else 1  # At worst, the rotations of a deal are worth one game.
        with np.errstate(divide="ignore", invalid="ignore"):

            def usual(deck_rates: Array, weights: Array) -> Any:
                """The deck's rate in each seat, averaged over the seats to which the component went."""
                return np.nansum(deck_rates * weights, axis=0) / weights.sum(axis=0)

            _, in_seats, cut_off_in_seats = self._by_seat
            least, most = (usual(won / deck_dealt, in_seats) for won in (deck_wins, deck_wins + deck_cut_off))
            finished = usual(deck_wins / (deck_dealt - deck_cut_off), in_seats - cut_off_in_seats)
            effect, rate = wins / (dealt - cut_off) - finished, wins / dealt
            # The deck's rate shares these games, so leaving out its error errs on the wide side.
            error = np.sqrt(np.maximum(0, np.einsum("ic,ic->c", self._products, [rate**0, -2 * rate, rate**2]))) / dealt
            error *= np.sqrt(alike)
            floor, ceiling = rate - most, (wins + cut_off) / dealt - least
            p_values = np.nan_to_num(np.minimum(1, 2 * ndtr((margin - np.maximum(floor, -ceiling)) / error)), nan=1)
            rates = {"pick_rate": self._picks(), "play_rate": self._count(PLAYED) / self._count(DEALT | DREW)}
        # The normal approximation is too sure of a card that is seldom dealt, so exact figures bound it.
        counts = wins / alike, dealt / alike, cut_off / alike
        exact = [_exact(*card, margin) for card in zip(*counts, least, most, strict=True)]
        (low, high, exact_p), half, kinds = np.array(exact).T, ndtri(0.975) * error, self._components["deck"]
        low, high = np.maximum(-1, np.minimum(low, floor - half)), np.minimum(1, np.maximum(high, ceiling + half))
        table = self._components.assign(effect=effect, low=low, high=high, dealt=dealt.astype(int))
        for name, rate in rates.items():  # A rate is left out for a deck to which it does not apply.
            table[name] = pd.Series(rate).where(pd.Series(rate).groupby(kinds).transform("max") > 0)
        return table, np.maximum(p_values, exact_p)

    def _count(self, verbs: int) -> Array:
        counts: Array = self._events[:, np.arange(self._events.shape[1]) & verbs != 0].sum(axis=1)
        return counts

    def _picks(self) -> Array:
        """Each card's pick rate: how often it is kept if offered or, in a deck with no offers, drawn if not dealt."""
        kept, dealt = self._count(KEPT), self._count(DEALT)
        offered = np.bincount(self._decks, kept)[self._decks] > 0
        drawn = np.where(self._is_repeated, np.nan, self._count(DREW) / (self._games - dealt))
        return np.where(offered, kept / dealt, drawn)


def _exact(wins: float, dealt: float, cut_off: float, least: float, most: float, margin: float) -> tuple[float, ...]:
    """An exact interval for a card's effect, and a p-value against its being within `margin`, given its deck's rate."""
    low, high = rate_interval(wins, dealt, cut_off)
    tails = chance_of_at_least(wins, dealt, most + margin), chance_of_at_most(wins + cut_off, dealt, least - margin)
    return low - most, high - least, min(1, 2 * min(tails))
