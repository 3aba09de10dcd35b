"""Methods that work from single games, on made-up games whose truth is known, each beside a wrong method."""

import numpy as np
import pytest
from scipy.special import expit

from steelyard.analysis.methods.chance import REPLAYS, Deals
from steelyard.analysis.methods.dealt import Worth
from steelyard.analysis.methods.piecing import Race
from steelyard.analysis.questions.compare import Pairs
from steelyard.analysis.questions.leads import course
from steelyard.analysis.questions.tournament import League
from steelyard.analysis.stats.intervals import mean_interval, rate_interval
from steelyard.analysis.stats.ratings import find_cycles
from steelyard.simulator.chunk import DEALT, DREW, PLAYED, Chunk
from support import rivals

ENDINGS = ["ended", "unfinished"]
ELO = 400 / np.log(10)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def made_up(winners, *, end=0, length=0, component_events=None):
    """`winners` holds a bit for each winning seat."""
    zeros = np.zeros(len(winners), np.int32)
    component_events = np.zeros((len(winners), 2, 0), np.uint8) if component_events is None else component_events
    scores = np.zeros(component_events.shape[:2], np.int32)
    return Chunk(0, zeros + winners, zeros + end, zeros + length, scores, scores, component_events, zeros)


def duel(first_wins, **columns):
    return made_up(np.where(first_wins, 1, 2), **columns)


def paired(before, after):
    pairs = Pairs(ENDINGS, [rivals(2)] * 2)
    pairs.add(before, after)
    return pairs


def coverage(rows, truth):
    return np.mean([row["low"] <= truth <= row["high"] for row in rows])


def test_pairing_finds_a_change_that_overlapping_intervals_hide(rng):
    rows, overlaps = [], []
    for deals in rng.random((400, 1000)):
        before, after = deals < 0.5, deals + rng.normal(0, 0.02, 1000) < 0.53
        rows.append(paired(duel(before), duel(after)).wins([0], [0]))
        overlaps.append(rate_interval(before.sum(), 1000)[1] >= rate_interval(after.sum(), 1000)[0])
    assert 0.93 <= coverage(rows, 0.03) <= 0.98
    assert np.mean([row["low"] > 0 for row in rows]) > 0.95
    assert min(row["saving"] for row in rows) > 5
    assert np.mean(overlaps) > 0.95


@pytest.mark.parametrize("moved", [0.01, 0.03, 0.4])
def test_a_change_in_shared_wins_is_covered_however_few_games_it_touches(rng, moved):
    before = made_up(np.full(200, 2))
    rows = [paired(before, made_up(2 + (own < moved))).wins([0], [0]) for own in rng.random((400, 200))]
    assert coverage(rows, moved / 2) >= 0.93


def test_a_change_is_bounded_both_ways_by_unfinished_games(rng):
    wins, cut = rng.random((2, 5000)) < [[0.9], [0.5]]
    row = paired(duel(wins), made_up(np.where(wins, 1, 2) * ~cut, end=cut)).wins([0], [0])
    assert row["change"] < -0.4
    assert row["low"] < 0 < row["high"]


def test_a_change_in_length_is_covered(rng):
    rows = []
    for lengths in rng.poisson(30, (400, 100)):
        before, after = (duel(lengths > 30, length=lengths + more) for more in (0, rng.poisson(2, 100)))
        rows.append(paired(before, after).length().named("change"))
    assert 0.92 <= coverage(rows, 2) <= 0.98


def league(entrants, first_wins):
    found = League(entrants, ENDINGS, rivals(2))
    found.add([duel(first_wins(a, b)) for a, b in found.cells])
    return found


def test_the_deal_is_the_unit_when_seats_are_rotated_over_it(rng):
    def one_league():
        suits_a = rng.random(200) < 0.5  # Such a deal is mostly won by that strategy, from either seat.
        return league(2, lambda a, _: (suits_a == (a == 0)) ^ (rng.random(200) < 0.02))

    leagues = [one_league() for _ in range(300)]
    rows = [own.pairs()[0][0, 1] for own in leagues]
    assert 0.93 <= coverage(rows, 0.5) <= 0.98
    assert coverage([own.ratings()[0].named("rating") for own in leagues], 0) >= 0.92
    independent = [rate_interval(400 * row["score"], 400) for row in rows]
    assert np.mean([low <= 0.5 <= high for low, high in independent]) < 0.9


@pytest.mark.parametrize("deals", [3, 20, 400])
def test_ratings_are_covered_in_a_game_where_roles_decide(rng, deals):
    truth, edge = np.array([200, 0, -200]), 400

    def first_wins(a, b):
        return rng.random(deals) < expit((truth[a] - truth[b] + edge) / ELO)

    leagues = [league(3, first_wins) for _ in range(200)]
    fits = [own.ratings() for own in leagues]
    rows = [coverage([fit[n].named("rating") for fit in fits], truth[n]) for n in range(3)]
    assert min(rows) >= 0.92
    if deals == 400:
        assert np.mean(rows) <= 0.985
        assert coverage([fit[3].named("rating") for fit in fits], edge) >= 0.92
        scores = np.array([own.pairs()[0][0, 1]["score"] for own in leagues])
        assert (ELO * np.log(scores / (1 - scores))).max() < 150  # Without roles, and the truth is 200.


def test_a_clean_sweep_is_finite_and_not_certain():
    swept = league(2, lambda a, _: np.full(50, a == 0))
    best = swept.ratings()[0]
    assert 0 < best.low < best.value < best.high < 2000
    # If both games of a deal always go the same way, that is 50 wins and no more.
    assert swept.pairs()[0][0, 1]["low"] <= rate_interval(50, 50, alpha=0.1)[0]


def test_a_cycle_is_flagged_only_where_there_is_one(rng):
    def cycles(edge):
        found = league(3, lambda a, b: rng.random(300) < 0.5 + (edge if (b - a) % 3 == 1 else -edge))
        return find_cycles(found.pairs()[1])

    assert cycles(0.15) == [(0, 1, 2)]
    assert not any(cycles(0) for _ in range(100))


def card_games(rng, games, *, cards=102, seats=2, bonus=0.0):
    """Each seat is dealt three cards, and card 0 alone may help. A winner plays all three, and a loser one."""
    hands = rng.random((games, cards), np.float32).argsort(axis=1)[:, : 3 * seats].reshape(games, seats, 3)
    holds = (hands == 0).any(axis=2)
    chances = 1 / seats + bonus * (holds - holds.any(axis=1, keepdims=True) * ~holds / (seats - 1))
    winner = (rng.random((games, 1)) > chances.cumsum(axis=1)[:, :-1]).sum(axis=1)
    played = (np.arange(seats) == winner[:, None])[..., None] | (np.arange(3) == 0)
    component_events = np.zeros((games, seats, cards), np.uint8)
    np.put_along_axis(component_events, hands, DEALT | PLAYED * played, axis=2)
    return made_up(1 << winner, component_events=component_events)


def worth_of(chunk, margin=0.02):
    _, seats, cards = chunk.component_events.shape
    worth = Worth([("deck", card) for card in range(cards)], rivals(seats))
    worth.add(chunk)
    return worth.table(margin).set_index("id")


@pytest.mark.parametrize(("games", "seats"), [(100, 2), (150, 4), (3000, 2)])
def test_placebo_cards_are_covered_and_seldom_flagged(rng, games, seats):
    tables = [worth_of(card_games(rng, games, seats=seats), margin=1e-9) for _ in range(40)]
    findings = np.mean([((table["low"] > 0) | (table["high"] < 0)).sum() for table in tables])
    assert findings / 102 <= 0.055
    assert np.mean([table["flagged"].any() for table in tables]) <= 0.1
    if games == 3000:
        assert findings > 3  # What no correction would report.


def test_a_card_is_worth_what_being_dealt_it_does_and_not_its_win_rate_when_played(rng):
    chunks = [card_games(rng, 2000, cards=20, bonus=0.1) for _ in range(100)]
    tables = [worth_of(chunk) for chunk in chunks]
    assert coverage([table.loc[0] for table in tables], 0.1) >= 0.92
    assert np.mean([table.index[0] == 0 and table.loc[0, "flagged"] for table in tables]) > 0.7
    when_played = [chunk.shares(rivals(2))[chunk.component_events[..., 7] & PLAYED != 0].mean() for chunk in chunks]
    assert min(when_played) > 0.65  # Card 7 does nothing.


def test_a_sure_effect_that_is_too_small_to_matter_is_not_flagged(rng):
    card = worth_of(card_games(rng, 100_000, cards=12, bonus=0.015)).loc[0]
    assert card["low"] > 0
    assert not card["flagged"]


def test_pick_and_play_rates_count_the_games_in_which_they_could_happen():
    component_events = np.zeros((4, 2, 2), np.uint8)
    component_events[:, 0, 0] = DEALT, DREW | PLAYED, 0, 0
    card = worth_of(made_up(np.ones(4, int), component_events=component_events)).loc[0]
    assert (card["dealt"], card["pick_rate"], card["play_rate"]) == (1, pytest.approx(1 / 3), 0.5)


@pytest.mark.parametrize("tilt", [0, 0.2, 0.4])
def test_the_share_of_the_deal_is_corrected_for_the_noise_of_replays(rng, tilt):
    rows, raw, truth = [], [], tilt**2 / 0.25
    for _ in range(400):
        wins = rng.random((300, REPLAYS)) < 0.5 + rng.choice([-tilt, tilt], (300, 1))
        deals = Deals(2)
        deals.add(duel(wins.ravel()).shares(rivals(2)))
        rows.append(deals.share().named("share"))
        raw.append(wins.mean(axis=1).var() / wins.var())
    assert coverage(rows, truth) >= 0.93
    assert mean_interval(np.mean(raw), np.var(raw), len(raw)).low > truth + 0.05


@pytest.mark.parametrize("count", [6, 30, 125])
@pytest.mark.parametrize("truth", [0.04, 0.35, 0.99])
@pytest.mark.parametrize("rate", [0.5, 0.11, 0.02])
def test_the_share_of_the_deal_is_covered_with_few_deals_or_a_rare_winner(rng, rate, truth, count):
    rows, spread = [], 1 / truth - 1
    for _ in range(200):
        deals = Deals(2)
        wins = rng.random((count, REPLAYS)) < rng.beta(rate * spread, (1 - rate) * spread, (count, 1))
        deals.add(duel(wins.ravel()).shares(rivals(2)))
        rows.append(deals.share().named("share"))
    assert coverage(rows, truth) >= 0.92
    assert all(row["low"] < row["high"] for row in rows)


def race(rng, games, *, snowball=0.0, goal=None):
    """Two players roll dice, for a fixed number of rounds or to a goal. A snowball helps whoever leads."""
    totals = np.zeros((games, 73, 2))
    for turn in range(1, 73):
        leading = totals[:, turn - 1] > totals[:, turn - 1, ::-1]
        totals[:, turn] = totals[:, turn - 1] + rng.integers(1, 7, (games, 2)) + snowball * leading
    rounds = (totals.max(axis=2) >= goal).argmax(axis=1) if goal else np.full(games, 24)
    races = [Race.of([0] * count, own[1 : count + 1]) for own, count in zip(totals, rounds, strict=True)]
    final = totals[np.arange(games), rounds]
    best = final == final.max(axis=1, keepdims=True)
    return course(races, best / best.sum(axis=1, keepdims=True))


@pytest.mark.parametrize("goal", [None, 70])
def test_a_leader_at_dice_usually_wins_but_does_not_run_away(rng, goal):
    rows = [race(rng, 500, goal=goal)["leaders"] for _ in range(30)]
    assert np.mean([any(row["runaway"] or row["baseline"] is None for row in own) for own in rows]) <= 0.07
    gaps = [row["rate"] - row["baseline"] for own in rows for row in own if row["baseline"] is not None]
    assert np.mean(gaps) == pytest.approx(0, abs=0.01)
    assert all(row["low"] > 0.5 for own in rows for row in own)  # What no baseline would report.


@pytest.mark.parametrize("goal", [None, 70])
def test_a_lead_that_feeds_itself_runs_away(rng, goal):
    found = race(rng, 1000, snowball=0.5, goal=goal)
    assert found["leaders"][0]["runaway"]
    assert found["course"][0]["high"] < found["course"][0]["baseline"]
