"""Sides whose seats win together: partnerships, and one against many."""

from fractions import Fraction
from pathlib import Path

import pytest

import steelyard
from support import assert_rate

TOGETHER = ("    players = ", "    together = True\n    players = ")


def play(game, strategy, games, **more):
    return steelyard.simulate(game, strategy=strategy, games=games, workers=1, **more)


def takes_last(stones):
    """The chance that the side to move takes the last stone, in random play."""
    takes = [1, 2][:stones]
    return sum((1 - takes_last(stones - take) for take in takes), Fraction(0)) / len(takes) if stones else 0


@pytest.mark.parametrize(
    ("game", "rules", "strategy", "side", "truth"),
    [
        ("relay.py", {"stones": 4}, "random", "north", takes_last(4)),
        ("relay.py", {"stones": 7}, "expert", "north", 1),  # It leaves a multiple of three each time.
        ("relay.py", {"stones": 9}, "expert", "north", 0),
        ("trust.py", {}, "random", "hunters", 1 / 2 * 1 / 2 + 1 / 2 * 1 / 16),
        ("trust.py", {}, "expert", "hunters", 1),
        # With one playout, only the proof can know that the partners will open the right doors.
        ("trust.py", {}, "mcts,playouts=1,nodes=1000", "hunters", 1),
    ],
)
def test_a_side_has_its_exact_rate(game, rules, strategy, side, truth):
    run = play(game, strategy, 4000 if strategy == "random" else 40, rules=rules)
    assert_rate(run.sides.wins[side], run.games, truth)
    assert run.sides.wins.sum() == run.games
    assert list(run.seats.rate) == [run.sides.rate[name] for name in run.seats.side]


def test_sides_of_unequal_size_split_a_shared_win_evenly(edited):
    game = edited("trust.py", ("[1, 2, 3] if self.caught else [0]", "[1, 2, 3, 0]"))
    assert list(play(game, "random", 10).sides.rate) == [0.5, 0.5]


GIFT = """
class Gift:
    '''Seat 0 keeps one point, or gives its partner three. The game goes on long after.'''
    sides = ("us", "them", "us")
    together = True

    def __init__(self):
        self.points, self.turns = [0, 0, 0], 0

    def seat(self):
        return 1 if self.turns else 0

    def moves(self):
        return ["wait"] if self.turns else ["keep", "give"]

    def play(self, move):
        self.points[0] += move == "keep"
        self.points[2] += 3 * (move == "give")
        self.turns += 1

    def scores(self):
        return self.points

    def winners(self):
        return None if self.turns < 20 else [0, 2] if self.points[2] else [1]
"""


@pytest.mark.parametrize("strategy", ["heuristic,scores=1", "mcts,playouts=8,horizon=2"])
def test_a_player_counts_its_partners_points_as_its_own(strategy):
    Path("gift.py").write_text(GIFT)
    assert play("gift.py", strategy, 20).sides.wins["us"] == 20


def test_one_against_three_is_fair_once_declared(command, edited):
    game = edited("one_against_three.py", TOGETHER)
    found = command(f"check {game} --strategy random --workers 1 --json")
    assert (found.code, found.json()["warnings"]) == (0, [])
    assert [(row["side"], row["target"]) for row in found.json()["shares"]] == [("count", 0.5), ("hunters", 0.5)]
    assert command(f"check {game} --strategy random --workers 1 --rule percent=25").code == 1
    assert command(f"check {game} --strategy random --workers 1 --rule percent=25 --target hunters=0.75").code == 0


@pytest.mark.parametrize(
    ("game", "edits", "line"),
    [
        ("one_against_three.py", [], "add `together = True` to"),
        ("rare_joint_win.py", [], "add `together = True` to"),
        ("rare_joint_win.py", [('sides = ("team",)', "")], 'add `sides = ["crew"]` and `together = True` to'),
        ("rare_joint_win.py", [('sides = ("team",)', "together = True")], 'add `sides = ["crew"]` to'),
        (
            "relay.py",
            [("together = True", ""), ('sides = ("north", "east") * 2', "players = 4")],
            'add `sides = ["team1", "team2", "team1", "team2"]` and `together = True` to',
        ),
    ],
)
def test_undeclared_teams_get_a_warning_and_no_verdict(command, edited, game, edits, line):
    game = edited(game, *edits)
    found = command(f"check {game} --strategy random --workers 1 --json")
    assert (found.code, found.json()["verdict"]) == (3, "inconclusive")
    assert line in found.json()["warnings"][0]
    play(game, "random", 2000, out="kept")
    assert line in steelyard.load("kept").warnings[0]
    swept = steelyard.sweep(game, vary={"max_moves": [50, 60]}, strategy="random", games=2000, workers=1)
    assert set(swept.cells.verdict) == {"inconclusive"}


def test_players_who_always_tie_are_not_taken_for_partners(edited):
    game = edited("hands.py", ("self.points[seat] > self.points", "self.points[seat] >= self.points"))
    assert not [warning for warning in play(game, "always", 100).warnings if "together" in warning]


def test_a_few_ties_of_seats_that_seldom_win_do_not_hide_an_unfair_game(edited):
    game = edited("one_against_three.py", ("[1, 2, 3]", "[1, 2, 3] if rng.random() < 0.6 else [rng.randint(1, 3)]"))
    found = (steelyard.check(game, rules={"percent": 99}, strategy="random", seed=seed, workers=1) for seed in range(8))
    assert {result.verdict for result in found} == {"unfair"}


def test_partners_prefer_a_plan_that_needs_no_agreement(edited):
    """Two thieves must pick the same door. The guard watches A or B, and C is never watched."""
    game = edited(
        "seek.py",
        ("class Seek:", "class Seek:\n    sides, together = ('thieves', 'thieves', 'guard'), True\n"),
        ("return [0, 1]", "return [0, 1, 2]"),
        ("    def moves(self, seat):", "    def moves(self, seat):\n        return list('AB' if seat == 2 else 'ABC')"),
        ("picks[1].startswith(picks[0])", "picks[0] == picks[1] != picks[2]"),
        ("[0 if self.found else 1]", "[0, 1] if self.found else [2]"),
    )
    assert play(game, "casual", 30).sides.wins["thieves"] == 30


def test_half_a_side_is_refused(command, edited):
    game = edited("trust.py", ("[1, 2, 3] if", "[1, 2] if"))
    done = command(f"simulate {game} --strategy random --games 50 --workers 1")
    assert done.code == 2
    assert "only a part of the side 'hunters'. Its seats are [1, 2, 3]" in done.err
    assert "only a part of the side" in steelyard.verify(game).problem


def test_a_change_moves_a_side_by_its_whole_effect(edited):
    game = edited("one_against_three.py", TOGETHER)
    found = steelyard.compare(game, change={"percent": 30}, strategy="random", games=4000, workers=1)
    assert list(found.seats.side) == ["count", "hunters"]
    for table in (found.seats, found.sides):
        assert table.low[1] < 0.2 < table.high[1] < 0.22


def test_tune_evens_out_the_sides(edited):
    game = edited("one_against_three.py", TOGETHER)
    found = steelyard.tune(game, rules={"percent": 25}, vary={"percent": "25,35,50"}, strategy="random", games=3000)
    assert (found.verdict, found.to_dict()["candidates"][0]["changes"]) == ("fair", {"percent": 50})


def test_a_tournament_and_a_step_in_skill_seat_a_whole_side():
    found = steelyard.tournament("trust.py", entrants=["random", "casual"], games=200, workers=1)
    matrix = found.matrix.set_index(["first", "second"]).score
    assert (matrix["random", "casual"], matrix["casual", "casual"]) == (0, 0)
    assert list(found.equilibrium.side.unique()) == ["count", "hunters"]
    skill = steelyard.luck("trust.py", games=100, workers=1).skill.set_index(["rung", "side"])
    assert skill.rate["casual", "hunters"] == 1


TICKETS = """
class Tickets:
    '''Each seat takes one ticket or three, and one ticket wins.'''
    players = 4

    def __init__(self):
        self.held, self.winner = [], None

    def seat(self):
        return len(self.held)

    def moves(self):
        return [1, 3]

    def play(self, move, rng):
        self.held.append(move)
        if len(self.held) == 4:
            self.winner = rng.choices(range(4), self.held)

    def winners(self):
        return self.winner


def take(view, moves, rng, tickets=1):
    return tickets
"""


@pytest.mark.slow
def test_a_tournament_of_four_seats_rates_by_the_odds_of_winning(command):
    Path("tickets.py").write_text(TICKETS)
    found = steelyard.tournament("tickets.py", entrants=["take", "take,tickets=3"], games=1500, out="kept")
    for score, truth in zip(found.matrix.score, [1 / 4, 1 / 10, 3 / 6, 1 / 4], strict=True):
        assert_rate(score * 6000, 6000, truth)
    best = found.strategies.iloc[0]
    assert best["name"] == "take,tickets=3" and best.low < 95.4 < best.high  # Half of 400 log10(3).
    assert (found.value, len(found.equilibrium)) == (None, 0)
    assert command("report kept").code == 0


def test_leads_are_between_sides():
    steelyard.new("tug.py", kind="teams")
    leaders = steelyard.leads("tug.py", strategy="random", workers=1).leaders
    # Partners have one score, so no single seat would ever lead.
    assert (leaders.games > 500).all() and (leaders.low > 0.5).all() and not leaders.runaway.any()


def test_playtests_name_a_side_or_any_of_its_seats():
    Path("plays.csv").write_text("winner\nNorth\n0+2\neast\n3\n")
    found = steelyard.check("relay.py", strategy="random", games=100, playtests="plays.csv", workers=1).playtests
    assert found.query("rung == 'random'").set_index("outcome").seen.to_dict() == {"north": 2, "east": 2}


COMPILED = """
PUBLIC, ENDINGS, PLAYERS, SIDES, TOGETHER = {"given": "i1"}, ["over"], 4, ["count", "hunters"], True

def set_up(rules, state, rng):
    state.public.seat = 1

def count_moves(rules, public, private):
    return 2

def nth_move(rules, public, private, n):
    return n

def play(rules, state, move, rng):
    # The hunters win, or else share the win with the count.
    state.public.end, state.public.winners = 1, HUNTERS | move
"""


@pytest.mark.slow
def test_a_compiled_game_has_teams_too(command):
    Path("whole.py").write_text(COMPILED.replace("HUNTERS", "14"))
    assert_rate(2 * play("whole.py", "random", 2000).sides.wins["count"], 2000, 1 / 2)
    assert play("whole.py", "casual", 50).sides.wins["hunters"] == 50
    Path("ties.py").write_text(
        COMPILED.replace(', ["count", "hunters"], True', ", [], False").replace("HUNTERS | move", "15 >> move * 3")
    )
    ties = play(
        "ties.py", {"all": "random", 1: "casual"}, 50
    )  # Seat 1 always shares, but random play shows seat 0 alone.
    assert "Seats 0" not in " ".join(ties.warnings)
    Path("half.py").write_text(COMPILED.replace("HUNTERS", "6"))
    assert "only a part of the side" in command("simulate half.py --strategy random").err
