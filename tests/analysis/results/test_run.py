import pandas as pd
import pytest
from scipy.stats import binomtest

import steelyard
from steelyard.analysis.request.inputs import count_games
from steelyard.analysis.stats.intervals import rate_interval


@pytest.mark.parametrize(("wins", "games"), [(0, 10), (10, 10), (250, 1000), (3, 2_000_000)])
def test_the_interval_is_clopper_pearson(wins, games):
    assert rate_interval(wins, games) == pytest.approx(tuple(binomtest(wins, games).proportion_ci()), abs=1e-9)


def test_unfinished_games_widen_the_interval_both_ways_and_warn():
    run = steelyard.simulate("corvus", games=500, strategy="random", rules={"max_plies": 200})
    summary, defenders = run.to_dict(), run.sides.loc["defenders"]
    assert summary["unfinished"] > 300
    assert summary["draws"] == 0
    assert defenders["low"] < defenders["rate"] < 0.3
    assert defenders["high"] > 0.98
    assert "unfinished" in run.warnings[0]


def test_a_run_of_few_distinct_games_warns():
    run = steelyard.simulate("corvus", games=200, rules={"setup": "/1K3/5/5/2t2/5/", "first_move": "defenders"})
    assert any("games differ" in warning for warning in run.warnings)
    assert steelyard.simulate("coraxis", games=200).warnings == []


def test_the_figures_are_those_of_the_kept_table(tmp_path):
    run = steelyard.simulate("coraxis", games=20_000, players=4, out=tmp_path)
    table = pd.read_parquet(tmp_path / "games")
    assert list(table["index"]) == list(range(20_000))
    assert list(run.seats["wins"]) == [table[f"won_{seat}"].sum() for seat in range(4)]
    assert run.sides.loc["ravens", "wins"] == (table["end"] == "nest_full").sum()
    assert run.to_dict()["mean_length"] == pytest.approx(table["length"].mean())
    assert run.lengths["games"].to_dict() == table["length"].value_counts().to_dict()
    assert run.scores.loc[6, 0] == table["won_0"].sum()
    assert run.counters.loc["worm_meals", "mean"] == pytest.approx(table["worm_meals"].mean())
    assert run.counters.loc["ravens_chased", "rate"] == pytest.approx((table["ravens_chased"] > 0).mean())


@pytest.mark.parametrize(
    ("text", "games"),
    [("2500", 2500), ("10k", 10**4), ("2M", 2 * 10**6), ("1e6", 10**6), ("1.5K", 1500), ("1,000", 1000)],
)
def test_game_counts_are_read_as_people_write_them(text, games):
    assert count_games(text) == games


@pytest.mark.parametrize("text", ["0", "-5", "1.5", "1.000", "1,5k", "many", "1e99", "inf", "nan", "", True])
def test_other_game_counts_are_refused(text):
    with pytest.raises(steelyard.InputError, match="number of games"):
        count_games(text)
