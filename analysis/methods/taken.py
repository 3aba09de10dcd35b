"""The worth of a card that players choose, from the trials of an experiment (see `simulator/plain/experiments.py`).

A card is compared with its peers: the cards of its deck that the same kind of move takes. If some are on offer with it,
it is compared with those, in that very position. If none is, the gain from taking it over leaving it is compared with
that of its peers in the same seat, at the same stage, and about as far ahead or behind in score.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit
from scipy.stats import false_discovery_control

from steelyard.simulator import chunk as at
from steelyard.simulator.chunk import Array, Chunk
from steelyard.simulator.setups import Setup

FEWEST_TRIALS = 100
"""A card with fewer trials beside a peer is not measured."""
_REWEIGHINGS, _STANDINGS = 12, 12
_FEWEST_FOR_A_SPREAD, _CLOSE = 10, 1.5
_POOLED_DEGREES = 8
"""The degrees of freedom that the other cards add to a card's own spread between learners."""


def trials_in(chunk: Chunk, setup: Setup, first: int) -> Array:
    """A record for each trial, with its deal counted from `first`.

    Its `gain` is the player's part of the win, less that if the card was left.
    """
    assert chunk.trials is not None
    is_trial = chunk.trials[..., at.COMPONENT] > 0
    if setup.experiment and setup.experiment.focus:  # The peers of a card that is on offer alone were not tried.
        is_trial &= chunk.trials[..., at.LEFT] == at.AMONG_PEERS
    rows, slots = np.nonzero(is_trial)
    trial, seats = chunk.trials[rows, slots].T, len(setup.sides)
    won = np.zeros((2, len(rows)))
    for seat in range(seats):
        won += setup.teams.payoff(trial[[at.TAKEN, at.LEFT]].clip(0), seat) * (trial[at.SEAT] == seat)
    # Stages grow longer as a game goes on, so that even a long one has few.
    stage = (3 * np.log2(1 + trial[at.MOVE] // seats)).astype(int)
    columns = {
        "deal": first + chunk.index[rows],
        "learner": setup.learner_at(chunk.index[rows]).astype(np.int8),
        "card": (trial[at.COMPONENT] - 1).astype(np.int32),
        "kind": trial[at.KIND].astype(np.int8),
        "stratum": np.where(trial[at.LEFT] == at.AMONG_PEERS, -1, stage * seats + trial[at.SEAT]).astype(np.int16),
        "lead": trial[at.LEAD].astype(np.float32),
        "gain": (won[0] - won[1]).astype(np.float32),
        "is_picked": trial[at.PICKED] > 0,
        "is_cut_off": (trial[[at.TAKEN, at.LEFT]] == at.CUT_OFF).any(axis=0),
    }
    return pd.DataFrame(columns).to_records(index=False)


def by_kind(
    trials: Array,
    kinds: Sequence[str],
    components: Sequence[tuple[str, int | str]],
    margin: float,
    fewest: int = FEWEST_TRIALS,
) -> pd.DataFrame:
    """A row for each card and each kind of move that was seen to take it. `card` is its index in `components`."""
    decks = pd.factorize(np.array([deck for deck, _ in components], object))[0]
    items, item = np.unique(trials["card"] * len(kinds) + trials["kind"], return_inverse=True)
    where, is_alone = trials["deal"].copy(), trials["stratum"] >= 0
    alone = trials[is_alone]
    standing = pd.Series(alone["lead"]).groupby(alone["stratum"]).rank(pct=True).to_numpy() * _STANDINGS
    where[is_alone] = -1 - alone["stratum"].astype(np.int64) * (_STANDINGS + 1) - standing.astype(np.int64)
    group = pd.factorize((where * len(kinds) + trials["kind"]) * len(decks) + decks[trials["card"]])[0]
    learner = trials["learner"].astype(int)
    effect, error, degrees, compared = _effects(item, group, trials["gain"].astype(float), learner, margin)
    offers = np.bincount(item)
    # An unfinished game could have gone either way, for the card or for its peers.
    cut_off = np.bincount(group, trials["is_cut_off"]) / np.bincount(group)
    doubt = np.bincount(item, trials["is_cut_off"] + cut_off[group]) / offers
    card, kind = np.divmod(items, len(kinds))
    group_of_item = pd.factorize(decks[card] * len(kinds) + kind)[0]
    spread, spread_error = _spreads(group_of_item, effect, error, compared >= _FEWEST_FOR_A_SPREAD, margin)
    effect[compared < fewest] = np.nan
    half, least, flagged = stdtrit(degrees, 0.975) * error + doubt, abs(effect) - doubt, np.isfinite(effect)
    # The chance of so large an effect, either way, if the true one lay at the margin.
    p_values = sum(stdtr(degrees, (edge - least) / error) for edge in (margin, -margin))
    # Benjamini-Hochberg, over every kind, since each card's own figure is picked from them.
    flagged[flagged] = false_discovery_control(np.clip(p_values, 0, 1)[flagged]) <= 0.05
    return pd.DataFrame(
        {
            "card": card,
            "id": pd.Series([components[number][1] for number in card], dtype=object),
            "deck": pd.Series([components[number][0] for number in card], dtype=object),
            "kind": pd.Series([kinds[number] for number in kind], dtype=object),
            "effect": effect,
            "low": (effect - half).clip(-1),
            "high": (effect + half).clip(max=1),
            "flagged": flagged,
            "trials": offers,
            "spread": spread,
            "spread_error": spread_error,
            "alone": np.bincount(item, is_alone) / offers,
            "picked": np.bincount(item, trials["is_picked"]) / offers,
        }
    )


def _effects(item: Array, group: Array, gain: Array, learner: Array, margin: float) -> tuple[Array, ...]:
    """For each item: its effect against its peers, the standard error and its degrees of freedom, and its trials.

    A peer counts for less the further it stands out itself, so that one broken card does not make the rest look off.
    """
    size, pair = item.max() + 1, pd.factorize(group * (item.max() + 1) + item)[0]

    def of_peers(values: Array) -> Array:
        """For each trial, the sum over the other items' trials in its group."""
        return np.asarray(np.bincount(group, values)[group] - np.bincount(pair, values)[pair])

    has_peer, effect = of_peers(np.ones(len(item))) > 0, np.zeros(size)
    for _ in range(_REWEIGHINGS):
        trust = (1 / (1 + (effect / margin) ** 2))[item]
        peers = np.where(has_peer, of_peers(trust), 1)
        lead, weight = gain - of_peers(trust * gain) / peers, np.minimum(1, peers) * has_peer
        total = np.maximum(np.bincount(item, weight), 1e-12)
        effect = np.bincount(item, weight * lead) / total
    misses, squares = (weight * (lead - effect[item])) ** 2, np.bincount(item, weight**2)
    # One gain and one loss are added, or a few trials that all end alike would leave no doubt.
    variance = np.bincount(item, misses) + 2 * (squares / total + 1e-12) ** 2
    # Trials that are set against the same few trials of their peers share the error of those.
    shared = weight * (np.bincount(pair, weight)[pair] - weight) * of_peers(trust**2) / peers**2
    variance = (variance + np.bincount(item, shared) * variance / (squares + 1e-12)) / total**2
    degrees, compared = np.full(size, 1000), total**2 / (squares + 1e-12)
    if (learners := learner.max() + 1) > 1:
        cell = item * learners + learner
        own = np.bincount(cell, weight * (lead - effect[item]), size * learners).reshape(size, learners)
        between = (own**2).sum(axis=1) * learners / (learners - 1) / total**2
        # A few learners show their spread only roughly. It is taken to be at least what the cards show together.
        measured = compared >= FEWEST_TRIALS
        usual = max(0, np.mean((between - variance)[measured])) if measured.any() else 0
        variance = np.maximum(between, variance + usual)
        degrees[:] = learners - 1 + min(_POOLED_DEGREES, (learners - 1) * max(0, measured.sum() - 1))
    return effect, np.sqrt(variance), degrees, compared


def _spreads(group: Array, effect: Array, error: Array, counts: Array, margin: float) -> tuple[Array, Array]:
    """For each item: the mean square of its group's effects, less what noise adds; and the standard error of that."""
    weight = counts / (error**2 + margin**2)
    total = np.maximum(np.bincount(group, weight), 1e-12)
    spread = np.bincount(group, weight * (effect**2 - error**2)) / total
    return spread[group], (np.sqrt(2 * np.bincount(group, (weight * error**2) ** 2)) / total)[group]


def own_figures(kinds: pd.DataFrame) -> pd.DataFrame:
    """Of the rows of `by_kind`, one for each card: that of the kind in which the cards of its deck differ most.

    That holds even if it has too few trials there. A card that is only known to sell like the rest is not fine.
    """
    return kinds.sort_values(["spread", "trials"], ascending=False).drop_duplicates("card")


def still_open(kinds: pd.DataFrame) -> set[str]:
    """The kinds by which some card is flagged or judged, or might be judged after more trials."""
    most = kinds.groupby("deck")["spread"].transform("max")
    is_open = kinds["flagged"] | (kinds["spread"] + _CLOSE * kinds["spread_error"] >= most)
    return {*own_figures(kinds)["kind"], *kinds["kind"][is_open]}
