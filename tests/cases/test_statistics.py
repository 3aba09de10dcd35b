"""Small games whose truth is known. `tests/calibration` has the cases that need many seeds."""

import re
from pathlib import Path

import pytest

import steelyard
from calibration.trials import DEALT_WIN, HABITS, LOTS, RACES, told

RANDOM = {"strategy": "random", "workers": 1}
pytestmark = pytest.mark.usefixtures("case")


@pytest.mark.parametrize("rules", [{"goal": 20}, {"goal": 30}, {"goal": 30, "players": 3}, {}])
def test_in_a_dice_race_the_leader_wins_as_often_as_the_baseline(rules):
    leaders = steelyard.leads("dice_race.py", rules=rules, **RANDOM).leaders
    assert list(leaders["rate"]) == pytest.approx(list(leaders["baseline"]), abs=0.05)
    assert not leaders["runaway"].any()


def test_the_title_and_the_text_of_leads_speak_of_one_stage(write):
    late = write("late.py", "dice_race.py", ("self.b * self.lead[i]", "self.b * self.lead[i] * (self.n >= 12)"))
    result = steelyard.leads(late, rules={"boost": 4, "rounds": 8}, **RANDOM)
    assert result.leaders["runaway"].iloc[-1]
    for first, (stage, at) in enumerate([("Early", "a quarter"), ("Mid-game", "halfway"), ("Late", "three quarters")]):
        result.leaders["runaway"] = [row >= first for row in range(3)]
        assert told(result).startswith(f"{stage} leads tend to run away. The player who is ahead {at}")


ODD_RACES = {
    "a bonus for all in some rounds": (
        "        self.length += 1",
        "        self.bonus = self.bonus if self.seat else rng.choice([0, 8])\n"
        "        scores[self.seat] += self.bonus\n        self.length += 1",
    ),
    "setbacks to the start": (
        "        self.length += 1",
        "        scores[self.seat] *= rng.random() > 0.1\n        self.length += 1",
    ),
    "an end that needs a gap": ("max(scores) >= 25 and", "max(scores) >= max(15, min(scores) + 5) and"),
}


@pytest.mark.parametrize("name", ODD_RACES)
def test_no_runaway_is_found_in_a_race_that_pieced_games_may_not_suit(write, name):
    game, rules = write("game.py", RACES, ODD_RACES[name]), {"form": "last_round", "players": 3}
    for seed in range(3):
        result = steelyard.leads(game, rules=rules, seed=seed, **RANDOM)
        assert not result.leaders["runaway"].any()
        assert ("in any race" in told(result)) == (not result.warnings)
        assert not ("bonus" in name and result.warnings)


def test_kept_games_give_the_same_leads_as_fresh_ones():
    first, again = (steelyard.leads("pig.py", games=200, out="kept", **RANDOM).to_dict() for _ in range(2))
    assert first == again


def test_a_game_of_one_round_has_no_leads_and_says_why():
    result = steelyard.leads("dice_race.py", rules={"rounds": 1}, **RANDOM)
    assert result.leaders.empty
    assert "no seat ever led at the end of a round" in result.warnings[-1]


@pytest.mark.parametrize(
    "line",
    ["own_colours.py --games 20k", "winner_draws.py --games 40k", "slow_card.py --games 20k --rule max_moves=10"],
)
def test_cards_that_do_nothing_are_not_flagged(case, line):
    cards = case(f"cards {line} --strategy random --json").json()["cards"]
    assert not any(card["flagged"] for card in cards)
    assert max(abs(card["effect"] or 0) for card in cards) < 0.03


def test_a_card_whose_games_never_finish_is_bounded_both_ways():
    card = steelyard.cards("slow_card.py", games=2000, rules={"max_moves": 10}, **RANDOM).cards.set_index("id").loc[0]
    assert card["low"] < -0.5 < 0.5 < card["high"]


def test_a_cards_effect_is_measured_within_each_seat(write):
    game = write("game.py", "own_colours.py", ("< 0.6", '< 0.6 + 0.2 * ("red0" in self.h[0])'))
    cards = steelyard.cards(game, games=20_000, **RANDOM).cards.set_index("id")
    # Seat 0 holds red0 in two games of five, so its deck's mean is 8 of those 20 points up already.
    assert cards.loc["red0", "low"] < 0.12 < cards.loc["red0", "high"] < 0.14
    assert not cards.filter(like="blue", axis=0)["flagged"].any()


TROPHY = "self.h[w] += [self.d.pop(), self.d.pop()]", 'self.h[w] += ["gem1"]\n        self.h[1 - w] += ["gem2"]'


def test_cards_that_come_with_winning_are_left_out_even_if_each_seat_gets_as_many(write):
    result = steelyard.cards(write("game.py", "winner_draws.py", TROPHY), games=5000, **RANDOM)
    assert not result.cards["flagged"].any()
    assert "before the first move" in result.warnings[-1]


def test_a_prize_that_is_seldom_won_is_left_out_too(write):
    prize = (
        "self.w = [0 if",
        "self.h[0] = self.h[0] + ['medal'] * (won := rng.random() < 0.002)\n        self.w = [0 if won or",
    )
    game = write("game.py", "own_colours.py", prize, ("range(5)]\n", "range(5)] + ['medal']\n"), ("[5:]", "[5:10]"))
    result = steelyard.cards(game, games=20_000, **RANDOM)
    assert not result.cards["flagged"].any()
    assert "before the first move" in result.warnings[-1]


def test_cards_gives_no_figure_if_all_that_is_dealt_is_earned(case, write):
    write("game.py", "winner_draws.py", ("[[self.d.pop()], [self.d.pop()]]", "[[], []]"))
    done = case("cards game.py --strategy random")
    assert (done.code, "depends on the play" in done.err) == (2, True)
    assert case("report game.py --strategy random --games 50 --out page").code == 0
    assert "The cards are left out" in Path("page/summary.md").read_text("utf-8")


def test_a_later_deal_by_chance_alone_is_still_measured(write):
    second_deal = "self.w = [0 if", "self.h[0] = self.h[0] + rng.sample(['ace', 'two'], 1)\n        self.w = [0 if"
    edits = (
        second_deal,
        ("< 0.6", "< 0.4 + 0.4 * ('ace' in self.h[0])"),
        ("range(5)]\n", "range(5)] + ['ace', 'two']\n"),
    )
    game = write("game.py", "own_colours.py", *edits, ("[5:]", "[5:10]"))
    assert steelyard.cards(game, games=2000, **RANDOM).cards.loc[0, ["id", "flagged"]].tolist() == ["ace", True]


def test_dice_after_the_deal_are_luck():
    result = steelyard.luck("pure_dice.py", **RANDOM)
    assert 0.9 < result.deal.loc[0, "share"] <= result.deal.loc[0, "high"] == 1
    assert "luck decides at least" in told(result) and "The rest goes with the moves" not in told(result)


@pytest.mark.parametrize("percent", [0, 40, 80])
@pytest.mark.parametrize("later", [False, True], ids=["dealt", "rolled later"])
def test_the_share_of_luck_is_the_known_one(write, percent, later):
    """If a later roll overrules the move in a part p of the games, the move decides (1 - p)² of the variance."""
    roll = "        self.named = rng.randrange(2) if rng.randrange(100) < self.percent else None\n"
    edits = (
        ("play(self, move):\n", f"play(self, move, rng):\n{roll}"),
        ("self.seat,", "self.percent = percent\n        self.seat,"),
    )
    game = write("game.py", DEALT_WIN, *edits * later)
    row = steelyard.luck(game, games=20_000, rules={"percent": percent}, **RANDOM).deal.loc[0]
    assert row["low"] <= (1 - (1 - percent / 100) ** 2 if later else percent / 100) <= row["high"] < row["low"] + 0.2


@pytest.mark.parametrize(
    ("game", "more", "reason"),
    [
        ("pure_dice.py", {"games": 100}, "takes about 1,280 games"),
        ("pure_dice.py", {"games": 1000, "rules": {"max_moves": 5}}, "were cut off"),
        ("mostly_draws.py", {"games": 8}, "the same winners"),
    ],
)
def test_luck_gives_no_figure_where_it_cannot_tell(game, more, reason):
    result = steelyard.luck(game, **more, **RANDOM)
    assert result.deal.empty
    assert any(reason in warning for warning in result.warnings)


def test_luck_allows_for_one_decisive_choice_among_many(write):
    """Half the games end at once on a coin. In the rest, the last of twelve moves names the winner."""
    game = write(
        "game.py",
        """
        class Game:
            def __init__(self):
                self.seat, self.moves, self.winners, self.length = 0, [0, 1], None, 0

            def play(self, move, rng):
                self.length += 1
                if self.length == 1 and rng.random() < 0.5:
                    self.winners = [rng.randrange(2)]
                elif self.length == 12:
                    self.winners = [move]
        """,
    )
    rows = [
        row for seed in range(12) for row in steelyard.luck(game, games=3000, seed=seed, **RANDOM).deal.itertuples()
    ]
    assert len(rows) == 12
    assert sum(not row.low <= 0.5 <= row.high for row in rows) <= 1


def test_the_summary_of_a_report_says_why_luck_has_no_figure(case):
    assert case("report pure_dice.py --strategy random --games 40 --effort quick --out page").code == 0
    assert "> The part that luck plays is not measured" in Path("page/summary.md").read_text("utf-8")


def test_luck_is_the_same_for_any_workers():
    one, two = (steelyard.luck(LOTS, games=3000, strategy="novice", workers=n).deal for n in (1, 2))
    assert one.round(10).equals(two.round(10))


def test_draws_stand_beside_every_verdict(case):
    common = "mostly_draws.py --strategy random --rule tie_margin=94"
    assert re.search(r"Fair: .* 94% of the games were drawn", case(f"check {common} --out check").out)
    assert "come to 94% of the games" in case(f"sweep {common} --vary max_moves=5,6").out
    assert case("report check --out page").code == 0
    assert "The game is fair (94% of games are drawn)" in Path("page/summary.md").read_text("utf-8")


def test_a_change_that_mostly_adds_draws_is_no_fix(case):
    line = "tune mostly_draws.py --vary tie_margin=0,50,94 --strategy random"
    result = case(f"{line} --json").json()
    assert (result["verdict"], result["candidates"][0]["changes"]) == ("unfair", {})
    assert [own["verdict"] for own in result["candidates"] if own["verdict"] == "fair"] == []
    assert "tie_margin is 94 is no fix: it mostly adds draws, which come to 94%" in case(line).out


def test_ties_that_all_seats_win_count_as_draws_do(case, write):
    write("game.py", "mostly_draws.py", ("[]", "[0, 1]"))
    common = "game.py --strategy random"
    assert "% of the games all seats share the win" in case(f"check {common} --rule tie_margin=94 --games 256").out
    assert "up to 94% of the games all seats share" in case(f"sweep {common} --vary tie_margin=0,94").out
    assert "tie_margin is 94 is no fix" in case(f"tune {common} --vary tie_margin=94 --games 4000").out


def test_random_players_are_not_told_to_add_noise():
    assert steelyard.simulate("sealed_bids.py", games=1000, **RANDOM).warnings == []


def test_a_fix_may_add_a_few_draws(write):
    game = write("game.py", "mostly_draws.py", ("x < 3", "x < 44"), ("3 + self.m", "44 + self.m"))
    best = steelyard.tune(game, vary={"tie_margin": [12]}, **RANDOM).to_dict()["candidates"][0]
    assert (best["changes"], best["verdict"]) == ({"tie_margin": 12}, "fair")


@pytest.mark.parametrize(("seat", "words"), [(3, "The verdict depends on skill"), (0, "Skill makes little difference")])
def test_a_verdict_depends_on_skill_if_another_seat_is_favoured(seat, words):
    result = steelyard.ranges(HABITS, rules={"experts_favour": seat}, workers=1)
    assert words in told(result)
    assert result.ranges["disagrees"].any() == bool(seat)
