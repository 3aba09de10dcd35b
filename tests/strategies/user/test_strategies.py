import json
import os
import random
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest

import steelyard
from steelyard.simulator.games import NAMES
from steelyard.simulator.stream import Stream, Streams

EXAMPLES = Path(__file__).parents[3] / "examples" / "strategies"
SHORT = {"corvus": {"max_plies": 60}, "coraxis": {"max_turns": 12}, "codex": {"target_points": 5}}


def own(tmp_path, body, decorator="", arguments="view, moves, rng"):
    path = tmp_path / "my strategy.v2.py"
    path.write_text(f"import steelyard\n{decorator}\ndef choose({arguments}):\n    {body}\n")
    return f"{path}:choose"


def digest(game, strategy, games=12, **more):
    return steelyard.simulate(game, games=games, strategy=strategy, rules=SHORT[game], **more).digest


@pytest.mark.parametrize("game", NAMES)
def test_a_random_choice_in_plain_python_is_the_built_in_random(game):
    assert digest(game, lambda view, moves, rng: rng.choice(moves)) == digest(game, "random")


@pytest.mark.parametrize(
    ("game", "body"),
    [
        ("coraxis", "return moves[(view.turn + moves[0].age + view.tiles[3] + rng.randrange(5)) % len(moves)]"),
        ("corvus", "return rng.choice(moves) if rng.random() < odds else moves[view.board[5, 4] % len(moves)]"),
        ("codex", "return moves[(view.hand[0] + moves[-1].card + moves[0].fungi + 9) % len(moves)]"),
    ],
)
@pytest.mark.slow
def test_the_decorator_changes_no_move(game, body, tmp_path):
    arguments = "view, moves, rng, odds=0.5"
    plain = digest(game, own(tmp_path, body, "", arguments) + ",odds=0.8,noise=0.1")
    assert digest(game, own(tmp_path, body, "@steelyard.compiled", arguments) + ",odds=0.8,noise=0.1") == plain


def test_a_batch_strategy_plays_as_its_plain_twin():
    @steelyard.batched
    def batch(views, moves, legal, rng):
        return (rng.random() * legal.sum(axis=1)).astype(int)

    assert digest("codex", batch) == digest("codex", lambda view, moves, rng: moves[int(rng.random() * len(moves))])


def test_a_games_random_numbers_do_not_depend_on_the_width_of_the_batch():
    narrow, wide = Streams(np.array([7], np.uint64)), Streams(np.array([7, 8], np.uint64))
    assert list(narrow.random(3)[0]) == list(wide.random(9)[0, :3])
    assert narrow.random()[0] == wide.random()[0]


def test_the_plain_stream_shuffles_evenly():
    rng, seen = Stream(1), []
    for _ in range(6000):
        seen.append(tuple(rng.sample("abc", 3)))
    assert isinstance(rng, random.Random)
    assert all(880 < seen.count(order) < 1120 for order in set(seen))
    assert len(set(seen)) == 6


@pytest.mark.slow
def test_workers_share_a_plain_strategy_in_a_file_named_like_a_library(tmp_path):
    (tmp_path / "random.py").write_text(
        "import os\ndef choose(view, moves, rng):\n"
        "    if view.turn == 0:\n        print('process', os.getpid())\n    return rng.choice(moves)\n"
    )
    code = "import sys, steelyard.cli; sys.exit(steelyard.cli.main())"
    line = "simulate coraxis --games 200 --rule max_turns=12 --workers 2 --json --strategy random.py:choose"
    done = subprocess.run(
        [sys.executable, "-P", "-c", code, *line.split()], cwd=tmp_path, capture_output=True, text=True
    )
    assert json.loads(done.stdout)["digest"] == digest("coraxis", "random", 200)
    assert "process" in done.stderr


@pytest.mark.parametrize("decorator", ["", "@steelyard.compiled"])
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return moves[0] if view.turn < 2 else moves[99]", "line 4: return moves[0] if"),
        ("return moves[view.tiles[64 * (view.turn > 1)] * 0]", "IndexError"),
        ("assert view.turn < 2, 'too late'; return moves[0]", "AssertionError: too late"),
    ],
)
def test_a_failing_strategy_is_named_with_the_game_and_the_cause(tmp_path, decorator, body, cause):
    with pytest.raises(steelyard.InputError) as raised:
        digest("coraxis", own(tmp_path, body, decorator))
    assert "my strategy.v2.py:choose failed in game 0, as seat 2, after 2 turns" in str(raised.value)
    assert cause in str(raised.value)


@pytest.mark.parametrize(
    ("decorator", "body", "cause"),
    [
        ("", "return 3", "It returned 3, which is not one of the legal moves"),
        ("", "return moves[0]._replace(spot=63)", "not one of the legal moves"),
        ("@steelyard.compiled", "moves[0].spot = 63; return moves[0]", "not one of the legal moves"),
        ("@steelyard.compiled", "return 3", "must return one of its moves"),
        ("@steelyard.compiled", "return moves[view.tern]", "no field 'tern'. Did you mean 'turn'?"),
        ("@steelyard.compiled", "return moves[helper(view)]", "line 4: return moves[helper(view)]"),
        ("", "return (", "SyntaxError"),
    ],
)
def test_an_illegal_choice_stops_the_run(tmp_path, decorator, body, cause):
    with pytest.raises(steelyard.InputError) as raised:
        digest("coraxis", own(tmp_path, body, decorator))
    assert cause in str(raised.value)


@pytest.mark.parametrize(
    ("body", "cause"),
    [("return legal.sum(axis=1)", "chose move 42"), ("return 0", "an index for each game"), ("1 / 0", "ZeroDivision")],
)
def test_a_batch_strategy_is_checked_too(tmp_path, body, cause):
    with pytest.raises(steelyard.InputError, match=f"(?s)failed in game 0.*{cause}"):
        digest("coraxis", own(tmp_path, body, "@steelyard.batched", "views, moves, legal, rng"))


@pytest.mark.parametrize("decorator", ["", "@steelyard.compiled"])
def test_writing_to_the_view_changes_nothing(tmp_path, decorator):
    body = "view.tiles[:] = 4; view.scores[:] = 9; view.wanted[:] = 0; return rng.choice(moves)"
    assert digest("coraxis", own(tmp_path, body, decorator)) == digest("coraxis", "random")


@pytest.mark.parametrize(
    ("spec", "said"),
    [
        ("{}:fetchr", "Did you mean 'fetcher'?"),
        ("{}:fetcher,memry=1", "Did you mean 'memory'?"),
        ("{}:fetcher,memory=fast", "'memory' cannot be 'fast'"),
        ("{}", ":choose"),
        (r"C:\games\my.py", r"as in C:\games\my.py:choose"),
        ("missing.py:choose", "Cannot read missing.py"),
        ("no_such_module:choose", "cannot be imported"),
        ("os.path:exists", "should be a function exists(view, moves, rng)"),
    ],
)
def test_a_wrong_spec_is_explained(spec, said):
    with pytest.raises(steelyard.InputError) as raised:
        steelyard.simulate("codex", games=1, strategy=spec.format(EXAMPLES / "plain.py"))
    assert said in str(raised.value)


@pytest.mark.parametrize(
    ("game", "seat", "spec", "weaker"),
    [
        ("coraxis", 1, "plain.py:fetcher", "novice"),
        ("corvus", 1, "compiled.py:grabber", "random"),
        ("coraxis", 1, "batch.py:fruit_first", "novice"),
    ],
)
def test_the_examples_beat_weaker_players(game, seat, spec, weaker):
    run = steelyard.simulate(game, games=300, strategy={"all": weaker, seat: f"{EXAMPLES}{os.sep}{spec}"}, workers=1)
    assert run.seats.loc[seat, "low"] > (0.98 if game == "corvus" else 0.5)


def test_show_plays_a_users_strategy_again_and_says_if_it_changed(tmp_path):
    steelyard.simulate("coraxis", games=3, strategy=own(tmp_path, "return rng.choice(moves)"), out=tmp_path / "run")
    assert steelyard.show(tmp_path / "run", 2).warnings == []
    own(tmp_path, "return rng.choice(moves[::-1])")
    assert "no longer plays" in steelyard.show(tmp_path / "run", 2).warnings[0]


def test_suggest_asks_only_about_running_games(command):
    records = [
        {"game": "corvus", "start": {"position": "/1K3/5/5/2t2/5/", "seat": 1}, "moves": m} for m in ([], ["b1-a1"])
    ]
    Path("games.jsonl").write_text("\n".join(map(json.dumps, records)))
    lines = [json.loads(line) for line in command("replay games.jsonl --suggest casual --json").out.splitlines()]
    assert lines[0]["suggestion"] in ("b1-a1", "b1-e1")
    assert lines[1]["suggestion"] is None


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.slow
def test_drawing_on_the_global_random_is_warned_of_once_in_a_way_that_can_be_filtered(workers, capfd):
    def play(strategy):
        with warnings.catch_warnings(record=True, action="always", category=steelyard.SteelyardWarning) as caught:
            steelyard.simulate("coraxis", strategy=strategy, games=80, workers=workers, rules={"max_turns": 5})
        return [str(warning.message) for warning in caught if warning.category is steelyard.SteelyardWarning]

    assert play(lambda view, moves, rng: rng.choice(moves)) == []
    [warning] = play(lambda view, moves, rng: random.choice(moves))
    assert "drew on the global `random`" in warning
    assert "global" not in capfd.readouterr().err


def test_the_command_line_prints_a_warning_as_one_line(command):
    Path("bot.py").write_text("import random\n\ndef choose(view, moves, rng):\n    return random.choice(moves)\n")
    for _ in range(2):
        done = command("simulate coraxis --strategy bot.py:choose --games 4 --json")
        [line] = [line for line in done.err.splitlines() if "global" in line]
        assert line.startswith("Warning: Something drew on the global `random`")
