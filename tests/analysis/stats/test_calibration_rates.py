"""Methods that work from counts, on made-up runs whose truth is known, each beside a wrong method."""

import math
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import binom
from statsmodels.stats.multitest import multipletests

from steelyard.analysis.fairness import FairnessTarget, verdict_of
from steelyard.analysis.methods.evening import plan_tune
from steelyard.analysis.methods.playtests import match_test
from steelyard.analysis.questions.check import until_known
from steelyard.analysis.questions.ranges import disagree
from steelyard.analysis.questions.restrictions import plan_restrictions
from steelyard.analysis.questions.simulate import _until_precise, games_for_precision
from steelyard.analysis.questions.sweep import verdicts
from steelyard.analysis.questions.tournament import _by_role
from steelyard.analysis.request.config import Config
from steelyard.analysis.results.run import Run
from steelyard.analysis.stats.intervals import holm, looks, rate_interval
from steelyard.simulator.tally import Tally
from support import rivals

ENDED, UNFINISHED = 0, 1
EVEN = FairnessTarget()


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def made_up(wins, *, draws=0, unfinished=0, shared=0):
    """A run with these sole wins by seat. The first two seats split the `shared` ones."""
    tally = Tally(len(wins), 0)
    tally.outcomes.update({(ENDED, 1 << seat): int(count) for seat, count in enumerate(wins)})
    tally.outcomes.update({(ENDED, 0): draws, (UNFINISHED, 0): int(unfinished), (ENDED, 3): int(shared)})
    tally.games = tally.outcomes.total()
    tally.hashes, tally.digest = np.arange(16), int(wins[0])
    for counts in (tally.lengths, *tally.scores):
        counts[1] = tally.games
    sides = [f"seat{seat}" for seat in range(len(wins))]
    metadata = SimpleNamespace(game="made up", rules={}, strategies=["any"], seed=0, warnings=[], sides=sides)
    vars(metadata).update(teams=rivals(len(wins)), factions=None, never_apart=None, rotations=1)
    metadata.endings = {"ended": "", "unfinished": ""}
    return Run(metadata, tally)


def growing(rng, rates):
    """Plays on from where it last stopped, as a runner does."""
    wins = np.zeros(len(rates), int)

    def play(games):
        wins[:] += rng.multinomial(games - wins.sum(), rates)
        return made_up(wins)

    return play


def normal_interval(wins, games):
    half = 1.96 * math.sqrt(wins * (games - wins) / games**3)
    return wins / games - half, wins / games + half


def covers(interval, truth):
    return interval[0] <= truth <= interval[1]


def exact_coverage(method, games, rate):
    chances = binom.pmf(range(games + 1), games, rate)
    return sum(chance for wins, chance in enumerate(chances) if covers(method(wins, games), rate))


def test_a_win_rate_is_covered_even_near_zero():
    cases = [(games, rate) for games in (12, 200) for rate in (0.002, 0.02, 0.3, 0.5, 0.98)]
    assert min(exact_coverage(rate_interval, *case) for case in cases) >= 0.95
    assert min(exact_coverage(normal_interval, *case) for case in cases) < 0.1


def test_shared_wins_err_on_the_wide_side(rng):
    runs = [made_up(wins, shared=shared) for *wins, shared in rng.multinomial(60, [0.1, 0.5, 0.4], 500)]
    assert np.mean([covers(run.win_rate(0)[1:], 0.3) for run in runs]) >= 0.97


def test_unfinished_games_are_not_half_a_win_each(rng):
    for truth in (0.08, 0.54, 0.98):  # The same finished games fit any of these.
        counts = rng.multinomial(2000, [0.08, 0.02, 0.9], 200)
        runs = [made_up(wins, unfinished=cut) for *wins, cut in counts]
        assert np.mean([covers(run.win_rate(0)[1:], truth) for run in runs]) >= 0.95
    assert not any(covers(rate_interval(wins + cut / 2, 2000), 0.98) for wins, _, cut in counts)
    assert {verdict_of(EVEN.shares(run)) for run in runs} == {"inconclusive"}


def test_too_few_games_never_make_an_unfair_game_fair(rng):
    wins = rng.multinomial(60, [0.58, 0.42], 400)
    assert "fair" not in {verdict_of(EVEN.shares(made_up(own))) for own in wins}
    assert np.mean([covers(rate_interval(own[0], 60), 0.5) for own in wins]) > 0.7


def test_the_intervals_hold_for_all_seats_at_once(rng):
    runs = [made_up(wins) for wins in rng.multinomial(2000, [0.2] * 5, 600)]
    together = [all(row["low"] <= 0.2 <= row["high"] for row in EVEN.shares(run)) for run in runs]
    apart = [all(covers(run.win_rate(seat)[1:], 0.2) for seat in range(5)) for run in runs]
    assert np.mean(together) >= 0.94
    assert np.mean(apart) < 0.85


def test_draws_are_left_out_of_the_shares():
    assert verdict_of(EVEN.shares(made_up([2000, 2000], draws=6000))) == "fair"
    drawn = EVEN.shares(made_up([0, 0], draws=6000))
    assert (verdict_of(drawn), drawn[0]["share"]) == ("inconclusive", None)


def test_check_keeps_its_error_however_often_it_looks(rng):
    def impatient(play):
        for games in looks(2**20):
            if verdict_of(EVEN.shares(run := play(games))) != "inconclusive":
                break
        return run

    def coverage(runs):
        rows = [EVEN.shares(run, run.alpha)[0] for run in runs]
        return np.mean([row["low"] <= 0.55 <= row["high"] for row in rows])

    # On the very edge of the band, any verdict is an error.
    assert coverage(until_known(growing(rng, [0.55, 0.45]), 2**20, EVEN) for _ in range(500)) >= 0.95
    assert coverage(impatient(growing(rng, [0.55, 0.45])) for _ in range(200)) < 0.8


@pytest.mark.parametrize(("rate", "verdict"), [(0.5, "fair"), (0.53, "fair"), (0.57, "unfair")])
def test_check_reaches_the_true_verdict_early(rng, rate, verdict):
    runs = [until_known(growing(rng, [rate, 1 - rate]), 100_000, EVEN) for _ in range(50)]
    assert {verdict_of(EVEN.shares(run, run.alpha)) for run in runs} == {verdict}
    assert np.median([run.games for run in runs]) <= 8192


def test_playing_to_a_precision_covers(rng):
    def precise(play):
        runner = SimpleNamespace(run=lambda _, games: play(games))
        return _until_precise(runner, None, games_for_precision(0.015), 0.015).win_rate(0)

    def impatient(wins):
        intervals = (normal_interval(wins[games - 1], games) for games in range(20, len(wins), 20))
        return next(own for own in intervals if own[1] - own[0] <= 0.03)

    for rate in (0.5, 0.02):
        found = [precise(growing(rng, [rate, 1 - rate])) for _ in range(150)]
        assert np.mean([covers(own[1:], rate) for own in found]) >= 0.95
        assert max(max(own.high - own.value, own.value - own.low) for own in found) <= 0.015
    assert np.mean([covers(impatient(np.cumsum(rng.random(2000) < 0.02)), 0.02) for _ in range(200)]) < 0.6


def test_a_sweep_of_many_cells_seldom_has_a_wrong_verdict(rng):
    sweeps = [[made_up(wins) for wins in rng.multinomial(4000, [0.55, 0.45], 30)] for _ in range(100)]
    corrected = [set(verdicts(runs, EVEN)) != {"inconclusive"} for runs in sweeps]
    raw = [any(verdict_of(EVEN.shares(run)) != "inconclusive" for run in runs) for runs in sweeps]
    assert np.mean(corrected) <= 0.08
    assert np.mean(raw) > 0.6
    clear = [made_up([5000, 5000]), made_up([6000, 4000]), made_up([55, 45])]
    assert verdicts(clear, EVEN) == ["fair", "unfair", "inconclusive"]


def test_holms_correction_is_that_of_statsmodels(rng):
    for p_values in rng.random((3, 60)) ** 8:
        assert list(holm(p_values)) == list(multipletests(p_values, method="holm")[0])


def test_a_rung_with_few_games_does_not_disagree_by_chance(rng):
    headline = EVEN.shares(made_up([5000, 5000]))
    slow = [EVEN.shares(made_up(wins)) for wins in rng.multinomial(24, [0.5, 0.5], 300)]
    assert np.mean([disagree(headline, own) for own in slow]) <= 0.05
    assert np.mean([abs(own[0]["share"] - 0.5) > 0.05 for own in slow]) > 0.4
    assert disagree(headline, EVEN.shares(made_up([23, 1])))
    assert disagree(EVEN.shares(made_up([800, 200])), EVEN.shares(made_up([200, 800])))


def test_a_headline_on_the_edge_of_fair_disagrees_with_a_rung_far_on_the_other_side():
    edge = EVEN.shares(made_up([5480, 4520]))
    assert edge[0]["verdict"] == "inconclusive"
    assert disagree(edge, EVEN.shares(made_up([2200, 7800])))
    assert not disagree(edge, EVEN.shares(made_up([6900, 3100])))


def test_the_equilibrium_finds_what_the_best_average_misses(rng):
    # The first strategy crushes the two weak ones, but the second beats everyone.
    truth = np.array([[0.5, 0.35, 0.95, 0.95], [0.65, 0.5, 0.6, 0.6], [0.05, 0.4, 0.5, 0.5], [0.05, 0.4, 0.5, 0.5]])
    covered = []
    for wins in rng.binomial(1000, truth, (25, 4, 4)):
        runs = {cell: [made_up([count, 1000 - count])] for cell, count in np.ndenumerate(wins)}
        tables, value = _by_role(runs, list("abcd"), rivals(2))
        covered.append(value["low"] <= 0.5 <= value["high"])
        mix = {row["name"]: row for row in tables["equilibrium"] if row["seat"] == 0}
        assert mix["b"]["weight"] == pytest.approx(1)
        assert mix["a"]["regret"] == pytest.approx(0.15, abs=0.08)
        assert wins.mean(axis=1).argmax() == 0
    assert np.mean(covered) >= 0.95


def test_restricted_play_prices_a_mechanism_and_its_use_does_not(rng):
    question = plan_restrictions(Config.read("coraxis", None, 2, None, 0), 2000)

    def measure(use, worth):
        used = []

        def play(job):
            may = job.setup.strategies[0].name == "casual"
            uses = rng.random(job.games) < use * may
            used.extend([uses.mean()] * may)
            wins = (rng.random(job.games) < 0.4 + worth * uses).sum()
            return made_up([wins, job.games - wins])

        runner = SimpleNamespace(runs=lambda jobs: list(map(play, jobs)))
        rows = [question.answer(runner).restrictions.iloc[0] for _ in range(150)]
        assert np.mean([row["low"] <= -use * worth <= row["high"] for row in rows]) >= 0.92
        return -np.mean([row["change"] for row in rows]), np.mean(used)

    (idle_cost, idle_use), (vital_cost, vital_use) = measure(0.9, 0), measure(0.2, 0.5)
    assert vital_cost > idle_cost + 0.08
    assert vital_use < idle_use


class Searcher:
    """Stands in for a runner, where `truth` gives the first seat's rate under any rules."""

    def __init__(self, rng, truth):
        self.rng, self.truth, self.plays, self.searched = rng, truth, {}, []

    def runs(self, jobs):
        runs = []
        for job in jobs:
            rate = self.truth(job.setup.rules)
            runs.append(self.plays.setdefault(job.setup.key, growing(self.rng, [rate, 1 - rate]))(job.games))
        if jobs[0].setup.seed == 0:
            self.searched = runs
        return runs


def tuning(games):
    vary = {"leaf_tiles": range(16), "farmer_reveals": [4, 5, 6]}
    return plan_tune(Config.read("coraxis", None, 2, None, 0), vary, {}, 2, games, [EVEN])


def test_tune_reports_fresh_games_and_not_the_scores_that_won_the_search(rng):
    question, fresh, flattered = tuning(800), [], []
    for _ in range(30):
        runner = Searcher(rng, lambda rules: 0.42)
        result = question.answer(runner)
        assert result.verdict != "fair"
        rows = result.shares.query("seat == 0 and players == 'asked'")
        fresh.append((rows["low"].le(0.42).all() and rows["high"].ge(0.42).all(), rows["share"].mean()))
        flattered.append(max(run.win_rate(0).value for run in runner.searched))
    coverage, mean = np.mean(fresh, axis=0)
    assert coverage >= 0.9
    assert mean == pytest.approx(0.42, abs=0.005)
    assert np.mean(flattered) > 0.45


def test_tune_puts_the_smallest_fair_change_first(rng):
    runner = Searcher(rng, lambda rules: {4: 0.3, 5: 0.485, 6: 0.5}[rules.farmer_reveals])
    assert tuning(20_000).answer(runner).to_dict()["candidates"][0]["changes"] == {"farmer_reveals": 5}


def test_a_dozen_playtests_seldom_rule_out_the_true_rung(rng):
    def games(count, rates):
        return Counter(dict(zip("abc", rng.multinomial(count, rates).tolist(), strict=True)))

    rates = [0.3, 0.6, 0.1]
    pairs = [(games(12, rates), games(500, rates)) for _ in range(150)]
    assert np.mean([match_test(real, played) < 0.05 for real, played in pairs]) <= 0.05
    assert np.mean([not covers(rate_interval(own["a"], 500), real["a"] / 12) for real, own in pairs]) > 0.5
    assert match_test(games(12, [0.95, 0.05, 0]), games(500, rates)) < 0.05
