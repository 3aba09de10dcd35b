"""How learned players play games whose right play is known."""

import json
from functools import cache
from pathlib import Path

import pytest

import steelyard

pytestmark = pytest.mark.slow
UNTRAINED = "learned,learners=1,games=1"

BEST_PIG = """
from collections import defaultdict

WIN = defaultdict(lambda: 0.5)


def values(own, other, stake):
    rolled = sum(WIN[own, other, stake + die] if own + stake + die < 40 else 1 for die in range(2, 7))
    return (rolled + 1 - WIN[other, own, 0]) / 6, 1 - WIN[other, own + stake, 0] if stake else 0


STATES = [(a, b, stake) for a in range(39, -1, -1) for b in range(39, -1, -1) for stake in range(39 - a, -1, -1)]
for _ in range(25):
    for state in STATES:
        WIN[state] = max(values(*state))
HOLDS = frozenset(state for state in STATES if values(*state)[1] > values(*state)[0])


def best(view, moves, rng):
    return "hold" if (view.banked[view.turn], view.banked[1 - view.turn], view.at_stake) in HOLDS else moves[0]
"""


def test_moving_first_at_pig_it_wins_half_against_the_best_play(game, tmp_path):
    (tmp_path / "best.py").write_text(BEST_PIG)
    best = f"{tmp_path / 'best.py'}:best"
    assert steelyard.simulate(game("pig"), games=40_000, strategy=best).win_rate(0).value == pytest.approx(
        0.545, abs=0.01
    )
    assert steelyard.simulate(game("pig"), games=40_000, strategy=["learned,learners=1", best]).win_rate(0).low > 0.5


@pytest.mark.parametrize("seat", [0, 1])
def test_with_proofs_it_never_loses_at_tic_tac_toe(game, seat):
    strategy = {"all": "random", seat: "learned,learners=1,effort=0.05,rollouts=8,proofs=20000"}
    run = steelyard.simulate(game("tictactoe"), games=300, strategy=strategy, workers=1)
    assert run.seats.wins[1 - seat] == 0


def test_even_untrained_it_takes_a_sure_win(game):
    assert steelyard.simulate(game("door"), games=300, strategy=UNTRAINED, workers=1).seats.wins[0] == 300


@pytest.mark.parametrize("more", ["", ",rollouts=8"])
def test_it_does_not_find_what_it_cannot_see(game, more):
    run = steelyard.simulate(game("cups"), games=4000, strategy=f"learned,learners=1,games=2000{more}", workers=1)
    assert run.win_rate(0).value == pytest.approx(0.25, abs=0.025)


@pytest.mark.parametrize("more", ["", ",rollouts=8"])
def test_changing_what_a_seat_cannot_see_never_changes_its_move(game, tmp_path, more):
    @cache
    def suggested(seed):
        return set(steelyard.replay(path, suggest=f"learned,learners=1,games=200{more}", seed=seed).suggestion)

    deals = [[a, b, c] for a in range(4) for b in range(3) for c in range(2)]
    records = [{"game": game("cups"), "start": {"chance": deal}, "moves": []} for deal in deals]
    (path := Path(tmp_path, "deals.jsonl")).write_text("".join(json.dumps(record) + "\n" for record in records))
    assert [len(suggested(seed)) for seed in range(6)] == [1] * 6
    assert len(set().union(*map(suggested, range(6)))) > 1


@pytest.mark.parametrize("rival", ["rocky", "papery", "cutting"])
def test_it_stays_random_where_a_habit_would_be_punished(game, rival):
    run = steelyard.simulate(game("fists"), games=4000, strategy=["learned,learners=1", rival], workers=1)
    assert abs(run.seats.rate[0] - run.seats.rate[1]) < 0.15


def test_a_crew_learns_to_win_together(game):
    random, learned = (
        steelyard.simulate(game("levee"), games=1000, strategy=strategy, workers=1).win_rate(0)
        for strategy in ("random", "learned,learners=1,effort=0.08")
    )
    assert learned.low > random.high + 0.2
