"""Games with one side, co-operative or solo, which have a difficulty and no fair rate."""

from pathlib import Path

import pytest

import steelyard
from support import assert_rate

SOLO = [('    sides = ("crew",)\n    together = True\n', ""), ("range(1, 4)] = 2", "range(1, 4)] = 1")]
FAST = {"strategy": "golden", "workers": 1}


@pytest.mark.parametrize("edits", [[], SOLO], ids=["co-operative", "solo"])
@pytest.mark.parametrize("strategy", ["random", "heuristic,samples=8", pytest.param("expert", marks=pytest.mark.slow)])
def test_the_win_rate_is_exact(edited, edits, strategy):
    games = 6000 if strategy == "random" else 400
    summary = steelyard.simulate(edited("locks.py", *edits), strategy=strategy, games=games, workers=1).to_dict()
    [side] = summary["sides"].values()
    # Each seat finds the gold key, at random once in three times, and then the die allows 80%.
    assert_rate(side["wins"], games, 0.8 / (3 ** len(summary["seats"]) if strategy == "random" else 1))
    assert (summary["draws"], summary["losses"], summary["ends"]["lost"]) == (0, *[games - side["wins"]] * 2)


def test_a_rare_joint_win_is_five_percent_once_declared(command, edited):
    game = edited("rare_joint_win.py", ("    players = 2", "    players = 2\n    together = True"))
    run = steelyard.simulate(game, strategy="random", games=10_000, workers=1)
    assert_rate(run.sides.wins["team"], 10_000, 0.05)
    assert run.warnings == []
    assert "Too hard." in command(f"check {game} --strategy random --target team=0.6 --workers 1").out


@pytest.mark.parametrize("verb", ["check", "tune"])
@pytest.mark.parametrize(("edits", "flag"), [([], "--target crew=0.6"), (SOLO, "--target seat0=0.6")])
def test_a_verdict_needs_a_target(command, edited, verb, edits, flag):
    done = command(f"{verb} {edited('locks.py', *edits)}")
    assert (done.code, flag in done.err) == (2, True)


@pytest.mark.parametrize(
    ("target", "code", "told"), [("0.8", 0, "On target."), ("60%", 1, "Too easy."), ("0.95", 1, "Too hard.")]
)
def test_check_judges_against_the_target(command, target, code, told):
    done = command(f"check locks.py --strategy golden --workers 1 --target crew={target}")
    assert (done.code, told in done.out) == (code, True)


def test_unfinished_games_are_neither_won_nor_lost():
    found = steelyard.check("locks.py", target={"crew": 0.5}, rules={"max_moves": 1}, games=500, **FAST)
    assert (found.losses, found.unfinished, found.verdict, found.shares.high[0]) == (0, 500, "inconclusive", 1)


def test_a_sweep_gives_rates_without_a_target_and_verdicts_with_one(command):
    line = "sweep locks.py --strategy golden --vary percent=30,50,70 --games 3000 --workers 1"
    assert "no verdicts without --target" in command(line).out
    assert [cell["verdict"] for cell in command(f"{line} --target crew=0.5 --json").json()["cells"]] == [
        *("unfair", "fair", "unfair")
    ]
    assert "1 is too hard, 1 is on target and 1 is too easy" in command(f"{line} --target crew=0.5").out


@pytest.mark.slow
@pytest.mark.parametrize("vary", ["--vary percent=20..90:5", ""])
def test_tune_finds_a_setting_for_each_step_of_a_ladder(command, vary):
    ladder = "--across level=easy,normal,hard --target crew=0.7,0.5,0.3"
    found = command(f"tune locks.py --strategy golden {ladder} {vary} --games 6000 --out kept --json").json()
    assert found["verdict"] == "fair"
    for step, target, penalty in zip(found["best_at"].values(), (70, 50, 30), (0, 5, 10), strict=True):
        assert list(step["changes"]) == ["percent"]
        assert abs(step["changes"]["percent"] - penalty - target) < target / 10
    assert "--target crew=0.7,0.5,0.3" in steelyard.report("kept").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("tune locks.py --across level=easy,hard --target crew=0.7,0.5,0.3", "one for each of the 2 values"),
        ("tune locks.py --across level=easy,easy --target crew=0.7,0.5", "names a value twice"),
        ("check locks.py --target crew=0.7,0.5", "Only `tune --across` takes several"),
        ("tournament locks.py", "--vary strategy="),
        ("factions locks.py", "has no factions"),
    ],
)
def test_a_question_without_an_answer_says_why(command, line, told):
    done = command(line)
    assert (done.code, told in done.err) == (2, True), done.err


def test_nobody_leads():
    with pytest.raises(steelyard.InputError, match="only one side"):
        steelyard.leads("levee.py")


def test_luck_and_skill_are_measured_for_the_whole_crew():
    found = steelyard.luck("locks.py", strategy="random", games=8000)
    # The variance is p(1 - p) with p = 0.8 / 9, and the die adds 0.8 * 0.2 in one game of nine.
    assert found.deal.low[0] < (0.16 / 9) / (0.8 / 9 * (1 - 0.8 / 9)) < found.deal.high[0] < 0.7
    assert list(found.skill.side.unique()) == ["crew"] and found.skill.gain[0] > 0.2


def test_a_card_is_worth_its_effect_on_the_crew(edited):
    game = edited(
        "locks.py",
        ("    together = True", "    together = True\n    components = ('charm', 'stone')"),
        ("        players: Annotated", "        rng,\n        players: Annotated"),
        ("        self.players, self", "        self.card = rng.choice(self.components)\n        self.players, self"),
        ("PENALTY[level], 0", "40 * (self.card == 'stone'), 0"),
        (
            "    def seat(self):",
            "    def dealt(self, seat):\n        return [self.card] * (seat == 0)\n\n    def seat(self):",
        ),
    )
    charm = steelyard.cards(game, games=4000, **FAST).cards.iloc[0]
    assert charm.id == "charm" and charm.low < 0.2 < charm.high < 0.25


def test_partners_who_choose_at_once_go_for_the_best_joint_pick(edited):
    game = edited(
        "hands.py",
        ("class Hands:", "class Hands:\n    sides = ('crew',)\n    together = True\n"),
        (
            "        self.rounds -= 1",
            "        self.rounds, self.points = 0, [[*picks.values()] == ['paper', 'rock']] * 2",
        ),
        ("self.points[seat] > self.points[1 - seat]", "self.points[seat]"),
    )
    assert steelyard.simulate(game, games=40, workers=1).sides.wins["crew"] == 40


@pytest.mark.parametrize(
    "text",
    [
        "winner\ncrew\nnone\nthe game\n0+1\nloss\n",
        "Date;Result\n1 May;Won\n2 May;LOST\n3 May;lost\n4 May;win\n5 May;no\n",
        "player 1 name,player 1 win,player 2 name,player 2 win\na,1,b,1\na,0,b,0\na,,b,\na,1,b,1\na,0,b,0\n",
    ],
)
def test_lost_playtests_count(text):
    Path("plays.csv").write_text(text)
    found = steelyard.check("locks.py", target={"crew": 0.8}, games=50, playtests="plays.csv", **FAST).playtests
    assert found.query("rung == 'random'").set_index("outcome").seen.to_dict() == {"crew": 2, "loss": 3}


def test_a_lone_number_in_a_playtest_is_refused():
    Path("plays.csv").write_text("winner\n1\n0\n")
    with pytest.raises(steelyard.InputError, match=r"row 2.* Write won or lost"):
        steelyard.check("locks.py", target={"crew": 0.8}, playtests="plays.csv", **FAST)


@pytest.mark.slow
def test_verify_reaches_a_win_that_random_play_never_does(edited):
    found = steelyard.verify(edited("levee.py", ("return list(range(self.players))", "return [0]")), games=30)
    assert "only a part of the side 'crew'" in found.problem


def test_verify_finds_a_win_that_leaves_a_seat_out(edited):
    game = edited("locks.py", ("list(range(self.players))", "[0, 1][: self.players]"))
    found = steelyard.verify(game)
    assert "only a part of the side 'crew'" in found.problem and found.record["rules"]["players"] == 3
