"""The rungs of a plain game: who takes each, what is trained for a question, and how that stands against bots."""

import math
from dataclasses import replace
from pathlib import Path

import pytest

import steelyard
from pages import read_page
from steelyard.analysis.request.config import Config
from steelyard.analysis.running.duels import duel
from steelyard.analysis.running.runner import Runner
from steelyard.simulator.halt import Halt
from steelyard.strategies.learning import training

pytestmark = pytest.mark.slow
LIGHT = "learners=2,games=400"
RUNGS = "novice", "casual", "expert"

LOCK = """
class Lock:
    \"""Each seat tries one of 400 keys. The one that fits follows from an open number, in a way that no net learns.\"""

    def __init__(self, rng):
        self.number, self.tried, self.made = rng.randrange(10**6), [], 0

    def seat(self):
        return self.made % 2

    def moves(self):
        return list(range(400)) if self.made < 2 else ["wait", "rest"]

    def play(self, move):
        self.made += 1
        self.tried += [move] * (self.made <= 2)

    def winners(self):
        return None if self.made < 4 else [seat for seat in range(2) if self.tried[seat] == self.number % 397]

    def sample(self, seat, rng):
        pass


def locksmith(view, moves, rng):
    return view.number % 397 if view.made < 2 else moves[0]


def fumbler(view, moves, rng):
    return moves[-1]


MET = {}


def hoarder(view, moves, rng):
    MET[view.made] = True
    return moves[0]


def human(view, moves, rng):
    return moves[int(input())]


def _draft(view, moves, rng):
    return moves[0]


def broken(view, moves, rng):
    return 1 / 0
"""


def digest(game, strategy):
    return steelyard.simulate(game, games=20, strategy=strategy, workers=1).digest


def test_the_usual_player_is_trained_and_says_that_it_beats_the_games_bot(command, game):
    done = command("simulate --games 200 --out run", game("pig"))
    assert "Training 5 players" in done.err and "plays as mcts" not in done.err
    kept = steelyard.load("run")
    assert (kept.metadata.strategies, kept.metadata.players[0]["family"]) == (["casual"] * 2, "learned")
    [row] = kept.bots
    # The best play takes about 53% against holding at 20.
    assert (row["player"], row["bot"], row["level"]) == ("casual", "hold_at", 0.5) and row["low"] < 0.53 < row["high"]
    assert "your bot hold_at" in done.out and not kept.warnings
    assert "your bot “hold at”" in steelyard.report("run").read_text(encoding="utf-8")
    again = command("simulate --games 200 --seed 1 --json", game("pig"))
    assert (again.err, again.json()["bots"]) == ("", kept.bots)


@pytest.mark.parametrize("setting", ["playouts=50", "horizon=2", "nodes=0", "exploration=1"])
def test_a_rung_with_a_parameter_of_the_search_is_the_search(game, setting, player_cache):
    assert digest(game("pig"), f"casual,{setting}") == digest(game("pig"), f"mcts_casual,{setting}")
    assert not player_cache.exists()


def test_noise_alone_does_not_change_who_plays(game):
    assert digest(game("pig"), f"casual,{LIGHT},noise=0") == digest(game("pig"), f"casual,{LIGHT}")


@pytest.mark.parametrize("rung", RUNGS)
def test_every_rung_takes_a_sure_win(game, rung):
    run = steelyard.simulate(game("door"), games=300, strategy=f"{rung},learners=1,games=1", workers=1)
    assert run.seats.wins[0] == 300


def test_a_search_that_beats_the_trained_player_takes_the_rung(game):
    weakling = "learners=1,games=64,proofs=1"
    runs = [
        steelyard.simulate(game("tictactoe"), games=400, strategy=["mcts_casual", strategy], workers=1)
        for strategy in (f"learned,{weakling}", "mcts_casual", f"casual,{weakling}")
    ]
    assert ["plays as mcts, which beat the trained" in str(run.warnings) for run in runs] == [False, False, True]
    weak, level, seated = (run.win_rate(0) for run in runs)
    assert seated.high < weak.low and level.low < seated.value < level.high


def test_a_rung_looks_at_the_replies_if_that_clearly_helps(game):
    weak, seated = (
        steelyard.simulate(game("tictactoe"), games=400, strategy=["mcts_casual", f"{name},learners=1,games=128"])
        for name in ("learned", "casual")
    )
    assert seated.win_rate(0).high < weak.win_rate(0).low and "plays as mcts" not in str(seated.warnings)


def test_a_search_takes_the_rung_in_a_game_that_is_too_large_to_learn(command, game, monkeypatch):
    monkeypatch.setattr(training, "_TAPE", 64)
    done = command("simulate --games 20 --workers 1 --out run", game("pig"))
    assert done.code == 0 and "plays as mcts, which needs no training" in done.err
    assert done.err.count("Training") == 1 and "Warning" not in command("show run 3").err
    assert command("tune --vary goal=10..20 --games 24 --workers 1", game("pig")).code != 2
    assert "too many moves" in command("simulate --strategy learned --workers 1", game("pig")).err


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("rival", ["random", "mcts_expert"])
@pytest.mark.parametrize(
    "given", [LIGHT, "learners=1,games=1,rollouts=0,challenger=nobody"], ids=["trained", "proofs alone"]
)
def test_expert_never_loses_at_tic_tac_toe(game, seat, rival, given):
    strategy = {"all": rival, seat: f"expert,{given}"}
    assert steelyard.simulate(game("tictactoe"), games=300, strategy=strategy, workers=1).seats.wins[1 - seat] == 0


@pytest.mark.parametrize("line", ["simulate", "sweep --vary goal=20,30", "check"])
def test_work_that_was_kept_with_a_search_at_the_rungs_goes_on_with_it(command, game, line, player_cache):
    def digests(folder):
        return sorted(steelyard.load(path.parent).digest for path in Path(folder).rglob("games"))

    for out, games in (("kept", 12), ("whole", 24)):
        command(f"{line} --games {games} --strategy mcts_casual --workers 1 --out {out}", game("pig"))
    for path in Path("kept").rglob("steelyard.json"):
        path.write_text(path.read_text().replace("mcts_casual", "casual"))
    assert command(f"{line} --games 24 --workers 1 --out kept", game("pig")).code != 2
    assert digests("kept") == digests("whole") != []
    assert not player_cache.exists()


def test_the_ladder_of_a_question_is_trained_as_its_players_are_or_not_at_all(game, capsys):
    steelyard.ranges(game("pig"), games=24, strategy="mcts_casual", workers=1)
    assert "Training" not in capsys.readouterr().err
    found = steelyard.ranges(game("pig"), games=200, strategy=f"casual,{LIGHT}", workers=1).shares
    assert capsys.readouterr().err.count("Training") == 1
    assert list(found.query("label == 'casual'").share) == list(found.query("label == 'as played'").share)


def test_a_bot_that_beats_expert_is_warned_of_and_no_other(command):
    Path("lock.py").write_text(LOCK)
    done = command("check lock.py --games 24 --workers 1 --strategy casual,learners=1,games=32 --json")
    standings = {(row["player"].split(",")[0], row["bot"]): row["standing"] for row in done.json()["bots"]}
    assert standings.pop(("casual", "locksmith")) == standings.pop(("expert", "locksmith")) == "behind"
    assert {bot for _, bot in standings} == {"fumbler", "hoarder"} and "behind" not in standings.values()
    assert [warning[:31] for warning in done.json()["warnings"] if "bot" in warning] == [
        "Your bot locksmith beats expert"
    ]
    assert steelyard.simulate("lock.py", games=10, strategy="random", engine="native").engine == "native"


def test_ctrl_c_in_a_match_with_a_bot_loses_no_games(command, game, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Runner, "duel", interrupt)
    common = f"--games 24 --workers 1 --strategy learned,{LIGHT}"
    assert command(f"simulate {common} --records games.jsonl", game("pig")).code == 130
    assert len(Path("games.jsonl").read_text().splitlines()) == 24
    assert command(f"check {common} --out kept", game("pig")).code == 130
    assert steelyard.load("kept").games == 24


def test_noise_does_not_decide_who_takes_a_rung(game):
    common = {"strategy": "casual,learners=1,games=64,proofs=1", "games": 20, "workers": 1}
    cells = steelyard.sweep(game("tictactoe"), vary={"strategy.all.noise": [1, 0]}, **common).tables["cells"]
    assert cells.digest[1] == steelyard.simulate(game("tictactoe"), **common).digest


@pytest.mark.parametrize(("name", "players"), [("pig", 2), ("pig", 4), ("guilds", None), ("levee", None)])
def test_equal_players_are_seldom_told_apart(game, name, players):
    def standing(seed):
        one, other = (replace(setup, seed=2 * seed + n, engine="auto") for n in range(2))
        return duel(one, other, 512, math.inf, Halt()).standing

    setup = Config.read(game(name), None, players, "random", 0).setup
    assert sum(standing(seed) != "unclear" for seed in range(100)) <= 9


def test_a_crew_stands_against_the_rate_at_which_the_bot_wins(game):
    [row, *_] = steelyard.simulate(game("levee"), games=24, strategy="learned,learners=1,games=1", workers=1).bots
    bot = steelyard.simulate(game("levee"), games=4000, strategy=row["bot"], workers=1).win_rate(0).value
    assert row["standing"] == "behind" and row["rate"] < bot - 0.2
    assert row["level"] == pytest.approx(bot, abs=0.2)


def test_tune_searches_with_one_training_and_confirms_with_players_trained_for_each_finalist(game, capsys):
    common = {"strategy": f"learned,{LIGHT}", "workers": 1, "games": 400}
    found = steelyard.tune(game("pig"), vary={"goal": "10..30:2"}, **common)
    told = [line for line in capsys.readouterr().err.splitlines() if line.startswith("Training")]
    assert len(told) == 5 and sum("12 variants" in line for line in told) == 1
    for run in (candidate["run"] for candidate in found.figures["candidates"]):
        assert steelyard.simulate(game("pig"), rules=run["rules"], seed=run["seed"], **common).digest == run["digest"]
    assert "Training" not in capsys.readouterr().err


def test_a_quick_report_trains_lightly_and_its_commands_say_so(command, game, monkeypatch):
    monkeypatch.setattr(training, "_GAMES", 600)
    report = steelyard.report(game("pig"), players=2, effort="quick", workers=1, out="report")
    page, kept = report.read_text(encoding="utf-8"), steelyard.load("report")
    assert "trains its players lightly" in page and "With 2 casual players" in page
    assert "--entrant novice,effort=0.5" in page
    summary = kept.parts["run"]["figures"]["summary"]
    assert summary["games"] >= 5000
    line = read_page(report)["games"].command.removeprefix("steelyard ")
    assert command(f"{line} --json --workers 1").json()["digest"] == summary["digest"]
    assert command("report --players 2 --games 24 --workers 1 --out report", game("pig")).code == 0
    assert "lightly" not in report.read_text(encoding="utf-8")
