"""Whatever a parser is fed, only our own error may come out."""

import json
import tracemalloc
from collections import deque
from contextlib import suppress
from itertools import islice
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import steelyard
from steelyard.analysis.request.inputs import count_games, given_rules
from steelyard.analysis.request.values import read_vary
from steelyard.simulator.game import IllegalMove
from steelyard.simulator.games import NAMES, find_game
from steelyard.simulator.games.codex.cards import TABLES, built_in
from steelyard.simulator.reading.text import read_lines
from steelyard.strategies.seating.seats import make_player

DATA = Path(__file__).parents[2] / "data"
SCRAPS = st.text(max_size=4) | st.sampled_from(
    [*'/,;:@=-."\n\r\t\0 x', "..", "9" * 5000, "²", "٣", "1e999", "nan", "\ufeff"]
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=6,
)
ours = suppress(steelyard.InputError)


@st.composite
def spoilt(draw, *samples):
    text = draw(st.sampled_from(samples))
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(SCRAPS) + text[at + draw(st.integers(0, 4)) :]
    return text


def first_record(game):
    record = json.loads((DATA / game / "games.jsonl").read_text().splitlines()[0])
    return {"start": {"position": "/1t3/5/2K2/5/5/", "seat": 0}} | record | {"moves": record["moves"][:8]}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("parsers") / "input"


@given(spoilt("/3t3/3t3/3T3/ttTKTtt/3T3/3t3/3t3/", "5 . t t t .\n4 t . T . t\n3 t T K T t\n2 t . T . t\n1 . t t t .\n"))
def test_positions(text):
    with ours:
        assert find_game("corvus").make_rules({"setup": text}).setup.count("K") == 1


@pytest.mark.parametrize("name", NAMES)
@given(spoilt("17", "d1-d3", "place 47 front -1 1", "draw gold", "objective 91", "starter centre"))
def test_moves(name, text):
    game = find_game(name)
    match = game.deal(game.make_rules({}), 0, 0)
    before = match.contents()
    try:
        match.play(text)
    except (steelyard.InputError, IllegalMove):
        assert match.contents() == before


@given(
    spoilt(*(json.dumps(first_record(name)) for name in NAMES), "1. d1-d3 e5-e2 2. g1-g3", "d1-d3 e5-e2,0,0,Ongoing")
)
@example("[" * 100_000)
def test_record_files(file, text):
    file.write_bytes(text.encode())
    with ours:
        assert len(steelyard.replay(file)) > 0


@pytest.mark.parametrize("name", NAMES)
@given(st.data(), JSON)
def test_record_fields(file, name, data, value):
    record = first_record(name)
    part = data.draw(st.sampled_from([record, record["start"], record["rules"]]))
    part[
        data.draw(
            st.sampled_from(sorted(part if part is not record["rules"] else find_game(name).options.model_fields))
        )
    ] = value
    file.write_text(json.dumps(record))
    with ours:
        assert len(steelyard.replay(file)) == 1


@given(st.binary(max_size=40) | spoilt('players = 3\nnest_mix = "5/5/4/4"\n').map(str.encode))
def test_rule_files(file, data):
    file.write_bytes(data)
    with ours:
        assert 2 <= find_game("coraxis").make_rules(given_rules(file)).players <= 5


@given(
    spoilt("memory,capacity=6,decay=0.1", "casual,noise=0.5", "mcts,playouts=9").filter(lambda text: ":" not in text)
)
def test_strategy_specs(text):
    game = find_game("coraxis")
    with ours:
        assert make_player(game, game.make_rules({}), text).cost > 0


@pytest.mark.parametrize("table", TABLES)
@settings(max_examples=60)
@given(st.data())
def test_tables(table, data):
    with ours:
        assert find_game("codex").make_rules({table: data.draw(spoilt(built_in(table)))}).components()


@given(spoilt("2..5", "0..1:0.25", "casual,memory,capacity=4", "1.5e6", "10k"))
def test_values_and_counts(text):
    with ours:
        assert 0 < len(read_vary({"name": text})["name"]) <= 10_000
    with ours:
        assert 1 <= count_games(text) <= 10**12


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be", "cp1252"])
def test_files_from_windows_editors_read_like_clean_ones(file, encoding):
    mark = "\ufeff" * ("16" in encoding)
    file.write_bytes(
        mark.encode(encoding) + '\r\n# règles\r\nplayers = 4\r\n\r\nnest_mix = "random"\r\n'.encode(encoding)
    )
    assert given_rules(file) == {"players": 4, "nest_mix": "random"}
    file.write_bytes(
        mark.encode(encoding) + '\r\n{"game": "corvus", "name": "é", "moves": ["d1-d3"]}\r\n\r\n'.encode(encoding)
    )
    assert steelyard.replay(file)[["name", "length"]].to_dict("index") == {2: {"name": "é", "length": 1}}


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("text", ["players = 4", "\nplayers = 4\n"])
def test_other_encodings_get_the_advice_to_save_as_utf_8(file, encoding, text):
    file.write_bytes(text.encode(encoding))
    with pytest.raises(steelyard.InputError, match="Save it as UTF-8"):
        given_rules(file)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.slow
def test_a_long_file_streams_and_its_last_line_may_hold_the_first_accent(file, encoding):
    file.write_bytes(("plain text\n" * 400_000 + "Señor, 3€, aquí").encode(encoding))
    next(read_lines(file, 100))  # What it imports is not counted.
    tracemalloc.start()
    [last] = deque(islice(read_lines(file, 100), 20_000), maxlen=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (last, peak < 200_000) == ("plain text", True)
    assert deque(read_lines(file, 100), maxlen=1).pop() == "Señor, 3€, aquí"


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("simulate coraxis --games 1e13", "1,000,000,000,000"),
        ("simulate coraxis --workers 5000", "1,024"),
        ("sweep coraxis --vary max_turns=1..999999999", "10,000"),
        ("sweep coraxis --vary max_turns=1..200 --vary cat_tiles=1..200", "10,000"),
        ("simulate coraxis --rules large", "limit of 4 MB"),
        ("replay huge", "limit of 64 MB"),
    ],
)
def test_each_limit_is_refused_by_name(command, line, said):
    Path("large").write_text("# comment\n" * 500_000)
    if "huge" in line:
        Path("huge").write_text("{" * (65 << 20))
    done = command(line)
    assert done.code == 2
    assert said in done.err
