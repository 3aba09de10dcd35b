import threading
from dataclasses import replace

import numpy as np
import pytest

import steelyard
from steelyard.analysis.request.config import Config
from steelyard.simulator.chunk import Chunk
from steelyard.simulator.compiled import driver
from steelyard.simulator.compiled.game import CompiledMatch
from steelyard.simulator.games import NAMES
from steelyard.simulator.halt import Halt, Halted
from steelyard.simulator.tally import Tally


def play(setup, first, count, log_first=0):
    return setup.game.play(setup, first, count, log_first=log_first, halt=Halt())


def tally(chunks):
    total = Tally(chunks[0].scores.shape[1], chunks[0].counters.shape[1])
    for chunk in chunks:
        total.add(chunk)
    return total


@pytest.mark.parametrize("game", NAMES)
@pytest.mark.parametrize("strategy", ["random", "casual"])
def test_chunks_of_any_size_add_up_the_same_in_any_order(game, strategy):
    setup = Config.read(game, None, None, strategy, 3).setup
    whole = tally([play(setup, 0, 60)])
    for size in (1, 7, 32):
        parts = tally([play(setup, first, min(size, 60 - first)) for first in reversed(range(0, 60, size))])
        for name, value in vars(whole).items():
            assert np.all(getattr(parts, name) == value), name


@pytest.mark.parametrize(
    ("game", "rules"),
    [
        ("coraxis", {}),
        ("coraxis", {"players": 5, "farmer_reveals": 8, "raven_reveals": 7, "worm_tiles": 9, "wind_tiles": 6}),
        ("codex", {}),
        ("codex", {"players": 4, "target_points": 3}),
    ],
)
def test_games_that_no_strategy_watches_go_the_same_way(game, rules):
    setup = Config.read(game, rules, None, "random", 5).setup
    quick, full = (
        driver.Batch(kind, setup, 0, 300, log_first=300, halt=Halt())
        for kind in (setup.game, replace(setup.game, may_go_unwatched=False))
    )
    assert (quick.rules["unwatched"], full.rules["unwatched"]) == (1, 0)
    one, other = quick.play(), full.play()
    assert quick.states.tobytes() != full.states.tobytes()
    assert one.has_same_games(other)
    for log, twin in zip(one.move_logs, other.move_logs, strict=True):
        assert (log.moves, log.progress.tolist()) == (twin.moves, twin.progress.tolist())


@pytest.mark.parametrize("game", ["coraxis", "codex"])
def test_one_seat_that_looks_is_enough_to_keep_what_it_sees(game):
    setup = Config.read(game, None, None, {"all": "random", 1: "casual"}, 0).setup
    assert not driver.Batch(setup.game, setup, 0, 1, log_first=0, halt=Halt()).rules["unwatched"]


def test_what_a_search_finds_in_its_workspace_changes_no_game():
    setup = Config.read("coraxis", {"max_turns": 6}, None, "mcts,playouts=30,horizon=6", 0).setup
    littered = driver.Batch(setup.game, setup, 0, 5, log_first=0, halt=Halt())
    littered.agent_states[:] = np.random.default_rng(0).integers(2**63, size=littered.agent_states.shape)
    assert littered.blank.size < littered.agent_states.size
    assert littered.play().has_same_games(Chunk.join([play(setup, index, 1) for index in range(5)]))


@pytest.mark.parametrize("game", NAMES)
def test_workers_never_change_the_digest(game):
    games = 2 * Config.read(game, None, None, "random", 0).setup.chunk_size + 5
    assert len({steelyard.simulate(game, games=games, strategy="random", workers=n).digest for n in (1, 2, 5)}) == 1


@pytest.mark.parametrize("game", NAMES)
def test_a_longer_run_begins_with_the_shorter_one(game, tmp_path):
    steelyard.simulate(game, games=1000, strategy="random", records=tmp_path / "short")
    steelyard.simulate(game, games=1500, strategy="random", records=tmp_path / "long")
    short, long = ((tmp_path / name).read_text().splitlines() for name in ("short", "long"))
    assert len(short) == 1000
    assert long[:1000] == short


@pytest.mark.parametrize("game", NAMES)
def test_the_batch_size_never_changes_a_game(game, monkeypatch):
    def last_move(batch, seat, slots):
        states = batch.states.view(np.recarray)
        matches = [CompiledMatch(batch.game, setup.rules, states[slot], None) for slot in slots]
        return [batch.game.notation.read_move(setup.rules, match.moves()[-1]) for match in matches]

    setup = Config.read(game, {"max_plies": 40} if game == "corvus" else None, None, "casual", 0).setup
    outside = driver.BatchPlayer(name="last", identity={}, cost=1, choose=last_move)
    setup = replace(setup, strategies=(outside, *setup.strategies[1:]))
    chunks = []
    for slots in (1, 3, 20):
        monkeypatch.setattr(driver, "MOST_SLOTS", slots)
        batch = driver.Batch(setup.game, setup, 0, 20, log_first=20, halt=Halt())
        assert len(batch.slots) == slots
        chunks.append(batch.play())
    assert len({tally([chunk]).digest for chunk in chunks}) == 1
    assert [log.moves for log in chunks[0].move_logs] == [log.moves for log in chunks[1].move_logs]


def test_the_digest_follows_seed_moves_results_and_order():
    setup = Config.read("coraxis", None, None, "random", 0).setup
    chunk = play(setup, 0, 10)
    others = [play(replace(setup, seed=1), 0, 10), replace(chunk, first=1)]
    others += [replace(chunk, **{name: getattr(chunk, name) ^ 1}) for name in ("trace", "end", "length", "scores")]
    assert len({tally([each]).digest for each in [chunk, *others]}) == 7


def test_two_strategies_see_the_same_deals(tmp_path):
    starts = []
    for strategy in ("random", "casual"):
        steelyard.simulate("coraxis", games=5, strategy=strategy, records=tmp_path / strategy)
        starts.append([line.split('"moves"')[0] for line in (tmp_path / strategy).read_text().splitlines()])
    assert starts[0] == starts[1]
    assert len({start.split('"start"')[1] for start in starts[0]}) == 5


def test_a_halt_stops_a_chunk_from_another_thread():
    setup, halt = Config.read("corvus", None, None, "casual", 0).setup, Halt()
    threading.Timer(0.05, halt.set).start()
    with pytest.raises(Halted):
        setup.game.play(setup, 0, 10**6, log_first=0, halt=halt)
