"""The first few seeds of `make calibration`: enough to notice a method that has gone badly wrong."""

import pytest

from calibration.trials import RACES, RUNAWAY, TRIALS, ask, most_false

PLACEBO_SEEDS, PLANTED_SEEDS = 8, 2


@pytest.mark.parametrize("trial", TRIALS, ids=lambda trial: trial.name)
def test_a_finding_is_reported_where_it_was_planted_and_seldom_elsewhere(trial):
    assert trial.count("planted", range(PLANTED_SEEDS)) == PLANTED_SEEDS
    assert trial.count("placebo", range(PLACEBO_SEEDS)) <= most_false(PLACEBO_SEEDS)


@pytest.mark.parametrize(
    "form", ["life", "head_start", "random_start", "last_round", "tug_of_war", "pool", "sudden_end"]
)
def test_a_dice_race_of_any_form_runs_away_only_with_a_boost(form):
    rules = {"form": form, "players": 3 if form in ("random_start", "last_round") else 2}
    assert sum(RUNAWAY in ask("leads", RACES, 1000, rules)(seed) for seed in range(5)) <= 1  # The level is 1 in 20.
    assert RUNAWAY in ask("leads", RACES, 1000, rules | {"boost": 3})(0)
