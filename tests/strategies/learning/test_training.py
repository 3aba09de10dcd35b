"""Training gives the same bits however it is run, happens once, and is kept as data."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

import steelyard
from steelyard.analysis.request.config import Config
from steelyard.analysis.running.runner import Job, Runner

LIGHT = "learned,learners=2,games=40"
pytestmark = pytest.mark.slow


def trained(player_cache):
    [path] = player_cache.iterdir()
    text = path.read_text()
    path.unlink()
    return text


@pytest.mark.parametrize("name", ["oddments", "tictactoe", "bazaar", "guilds", "tricks", "levee"])
def test_both_engines_train_the_same_nets_and_play_the_same_games(game, name, player_cache):
    strategy = "learned,learners=2,games=8,rollouts=2,depth=1"
    native = steelyard.simulate(game(name), games=2, strategy=strategy, engine="native", workers=1)
    text = trained(player_cache)
    python = steelyard.simulate(game(name), games=2, strategy=strategy, engine="python", workers=1)
    assert (native.engine, native.interpreted, native.digest) == ("native", 0, python.digest)
    assert text == trained(player_cache)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_seed_gives_these_nets_on_any_machine_and_workers(game, workers, player_cache):
    steelyard.simulate(game("pig"), games=10, strategy="learned,learners=2,games=300", workers=workers)
    networks = json.dumps(json.loads(trained(player_cache))["networks"])
    # If the learner has changed on purpose, raise its VERSION too.
    assert hashlib.sha256(networks.encode()).hexdigest()[:16] == "7e7bdfefe4dc17b9"


def test_it_trains_once_for_all_seeds_of_a_run_and_again_for_its_own_seed_or_other_rules(command, game):
    def trains(more, strategy=LIGHT):
        done = command(f"simulate --games 10 --workers 1 --strategy {strategy} {more}", game("pig"))
        assert done.code == 0
        return "Training 2 players" in done.err

    assert [trains(""), trains(""), trains("--seed 5"), trains("", f"{LIGHT},noise=0.1")] == [True, False, False, False]
    assert [trains("", f"{LIGHT},seed=1"), trains("--rule goal=30"), trains("--players 3")] == [True] * 3


def test_it_trains_again_when_a_table_that_the_game_reads_has_changed(command, game):
    for suffix in (".py", ".csv"):
        shutil.copy(Path(game("bazaar")).with_suffix(suffix), ".")
    line = "simulate bazaar.py --games 4 --workers 1 --strategy learned,learners=1,games=4"
    assert ["Training" in command(line).err for _ in range(2)] == [True, False]
    Path("bazaar.csv").write_text(Path("bazaar.csv").read_text().replace("Dragon", "Wyvern"))
    assert "Training" in command(line).err


def test_a_damaged_player_in_the_cache_is_trained_again(game, player_cache):
    first = steelyard.simulate(game("pig"), games=50, strategy=LIGHT, workers=1)
    [path] = player_cache.iterdir()
    path.write_text(path.read_text()[:-500])
    assert steelyard.simulate(game("pig"), games=50, strategy=LIGHT, workers=1).digest == first.digest


def test_kept_work_holds_its_players_and_goes_on_without_the_cache(command, game, player_cache):
    line = f"simulate {game('pig')} --workers 1 --strategy {LIGHT} --json --games"
    whole = command(f"{line} 400").json()
    command(f"{line} 200 --out run")
    shutil.rmtree(player_cache)
    resumed, shown = command(f"{line} 400 --out run"), command("show run 7 --json")
    assert resumed.json()["digest"] == whole["digest"]
    assert (shown.code, shown.err, "Training" in resumed.err) == (0, "", False)
    assert steelyard.load("run").to_dict()["seats"] == whole["seats"]


def test_workers_play_the_same_games_with_the_nets_that_they_are_sent(game):
    runs = [steelyard.simulate(game("pig"), games=200, strategy=LIGHT, workers=n, engine="python") for n in (1, 2)]
    assert runs[0].digest == runs[1].digest


def test_a_game_that_stays_in_python_is_told_the_time_and_a_quicker_way(command, example, monkeypatch):
    from steelyard.analysis.running import schooling

    def stop(*_):
        raise steelyard.InputError("Enough.")

    monkeypatch.setattr(schooling, "_train_one", stop)
    path = example(
        "pig", ("from typing", "import numpy\nfrom typing"), ("self.ones += 1", "self.ones += int(numpy.ones(1)[0])")
    )
    told = command("simulate --workers 1 --strategy learned,effort=100", path).err
    assert all(words in told for words in ("because it uses numpy.ones", "minutes", "--strategy mcts", "effort=5"))


def test_so_is_one_that_machine_code_gives_up_only_after_many_games(command, example, monkeypatch):
    def stop(*_):
        raise steelyard.InputError("Enough.")

    monkeypatch.setattr("steelyard.strategies.learning.training.seconds_in_python", stop)
    chatter = "self.ones += 1; [str(rng.random()) for _ in range(40)]"
    told = command("simulate --workers 1 --strategy learned", example("pig", ("self.ones += 1", chatter))).err
    assert "Training 5 players" in told and "Enough." in told


def test_a_game_whose_sample_keeps_its_rng_can_be_learned(example):
    path = example(
        "guilds", ("        for deck in self.decks:", "        self.rng = rng\n        for deck in self.decks:")
    )
    assert (
        steelyard.simulate(path, games=2, strategy="learned,learners=1,games=2", workers=1, engine="python").games == 2
    )


def test_equal_jobs_are_played_by_trained_players(game):
    jobs = [Job(Config.read(game("pig"), None, None, LIGHT, 0).setup, 10) for _ in range(2)]
    with Runner(1) as runner:
        runner.expect(jobs)
        assert [run.games for run in runner.runs(jobs)] == [10, 10]


def test_seats_with_other_numbers_of_learners_are_refused(game):
    with pytest.raises(steelyard.InputError, match="same number of learners"):
        steelyard.simulate(game("pig"), strategy=["learned", "learned,learners=3"])
