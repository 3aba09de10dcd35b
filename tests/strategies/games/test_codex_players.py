import json
from itertools import chain

import numpy as np
import pytest

import steelyard
from steelyard.simulator.games import find_game
from steelyard.simulator.games.codex.cards import built_in
from steelyard.strategies.seating.seats import make_player, roster_of
from support import begin, deal

ROSTER = roster_of(find_game("codex"))


def win_rate(spec, rival, games):
    runs = [steelyard.simulate("codex", games=games, strategy={"all": rival, seat: spec}, seed=3) for seat in (0, 1)]
    return np.mean([run.seats.loc[seat, "rate"] for seat, run in enumerate(runs)])


def counters(spec, games=300, **rules):
    return steelyard.simulate("codex", games=games, strategy=[spec, "casual"], rules=rules).counters["mean"]


@pytest.fixture
def records(tmp_path):
    def play(spec, games=100, **rules):
        path = tmp_path / str(len(list(tmp_path.iterdir())))
        steelyard.simulate("codex", games=games, strategy=spec, rules=rules, records=path)
        return [json.loads(line) for line in path.read_text().splitlines()]

    return play


def moves_in(games):
    return [move.split() for game in games for move in game["moves"]]


@pytest.mark.parametrize(
    ("spec", "rival", "least"),
    [("expert", "greedy", 0.75), ("expert", "greedy,draw_points=1,symbols=0.1", 0.75), ("casual", "random", 0.95)],
)
def test_the_rungs_beat_simple_players(spec, rival, least):
    assert win_rate(spec, rival, 50) >= least


@pytest.mark.parametrize("style", ["gold_rush", "objectives_first"])
def test_a_style_is_of_about_casual_skill(style):
    assert 0.38 < win_rate(style, "casual", 1000) < 0.55


def test_the_styles_score_in_their_own_ways():
    def shares(spec):
        means = counters(spec)
        gold, *goals = (means.filter(like=name).iloc[0] for name in ("gold_points", "common_points", "secret_points"))
        return gold, sum(goals)

    rush, casual, first, backs = map(shares, ["gold_rush", "casual", "objectives_first", "backs_only"])
    assert rush[0] > first[0] + 2
    assert rush[1] + 1 < casual[1] < first[1] - 1
    assert backs[0] == 0
    assert backs[1] > first[1]


def test_a_player_without_gold_cards_shows_only_resource_fronts(records):
    fronts = [int(move[1]) for move in moves_in(records(ROSTER.restrictions["gold cards"])) if "front" in move]
    assert max(fronts) == 40


def test_a_player_without_the_market_draws_blind(records):
    draws = {move[1] for move in moves_in(records(ROSTER.restrictions["the market"])) if move[0] == "draw"}
    assert draws == {"resource", "gold"}


def test_a_player_without_objectives_plays_the_same_whatever_they_score(records):
    richer, spec = built_in("objectives").replace(",2,", ",50,"), ROSTER.restrictions["objectives"]
    assert moves_in(records(spec)) == moves_in(records(spec, objectives=richer))


@pytest.fixture(scope="module", params=[("casual", 1500), ("expert", 600)], ids=["casual", "expert"])
def card_50(request, tmp_path_factory):
    """The games that begin with card 50 in a hand or the market, when it scores its usual 5 points and 30."""
    (spec, games), found = request.param, {}
    for points in (5, 30):
        rules = {"cards": built_in("cards").replace("5,,fungi:5", f"{points},,fungi:5")}
        path = tmp_path_factory.mktemp("card") / "games.jsonl"
        steelyard.simulate("codex", games=games, strategy=spec, rules=rules, records=path)
        played = map(json.loads, path.read_text().splitlines())
        found[points] = [game for game in played if 50 in chain(game["start"]["market"], *game["start"]["hands"])]
    return found


def share_played(games):
    return sum(move[:3] == ["place", "50", "front"] for move in moves_in(games)) / len(games)


def slights(games):
    """How often card 50 is left in the market, laid face down, or held although its cost is met."""
    count = 0
    for game in games:
        match = begin("codex", game["rules"], game["start"])
        for move in game["moves"]:
            chances = [own for own in match.moves() if own == "draw 50" or own.startswith("place 50 front")]
            count += move not in chances if chances else move.startswith("place 50 back")
            match.play(move)
    return count


def test_a_card_edited_to_score_far_more_is_sought_and_played(card_50):
    assert slights(card_50[30]) == 0 < slights(card_50[5])
    assert share_played(card_50[5]) < 0.5 < 0.75 < share_played(card_50[30])


@pytest.mark.xfail(strict=True, raises=AssertionError, reason="both pass up gold cards whose backs would pay its cost")
def test_the_cost_of_a_card_edited_to_score_far_more_is_nearly_always_gathered(card_50):
    # A player who draws and lays fungi before all else gathers five in 99% of the games in which it is dealt the card.
    assert share_played(card_50[30]) > 0.9


def test_greedy_breaks_ties_at_random():
    match = deal("codex")
    greedy = make_player(match.game, match.rules, "greedy")
    assert {match.suggest(greedy, seed) for seed in range(20)} == set(match.moves())


def test_the_expert_ends_the_game_when_it_is_ahead():
    assert win_rate("planner,depth=1", "planner,depth=1,ending=-20", 150) > 0.56


def table(name, rows):
    return "\n".join([built_in(name).splitlines()[0], *(f"{n},{row}" for n, row in enumerate(rows, 1))])


def cards(count, front):
    return table("cards", [f"{deck},fungi,{front}" for deck in ("resource", "gold") for _ in range(count)])


@pytest.mark.parametrize(
    "rules",
    [
        {"players": 4, "extra_round": True, "target_points": 1},
        {"cards": cards(6, "fungi,quill,empty,empty,999,quill,")},
        {"cards": cards(10, "none,none,none,none,9,,"), "target_points": 1000, "extra_round": True},
        {
            "cards": cards(128, "empty,empty,empty,empty,999,corner,fungi:99 plant:99"),
            "objectives": table("objectives", ["999,pattern,fungi@0:0 fungi@5:5 fungi@-5:1", "0,symbols,fungi:99"] * 3),
        },
    ],
    ids=["short", "fewest cards", "no corners", "most cards"],
)
@pytest.mark.parametrize("spec", ["casual,market=false,noise=0.1", "planner,width=2,samples=1,depth=4"])
def test_odd_tables_are_played_legally(rules, spec):
    steelyard.simulate("codex", games=3, strategy=spec, rules=rules)
    match = deal("codex", rules)
    player = make_player(match.game, match.rules, spec)
    for step in range(60):
        if not match.result()["end"]:
            match.play(match.suggest(player, step))
