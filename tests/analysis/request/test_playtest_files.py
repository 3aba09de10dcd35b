"""A file of real games is read rightly, or the user is told of the row or column that stands in the way."""

import re
from itertools import combinations, product

import pytest

import steelyard
from steelyard import InputError
from steelyard.analysis.request.config import Config
from steelyard.analysis.request.playtest_files import read_playtests
from support import DATA

CASES = DATA / "cases" / "files"


@pytest.fixture
def read(tmp_path):
    """Gives the players, outcome and length of each game, and the warnings as one text."""

    def run(text, game="coraxis", **rules):
        (path := tmp_path / "real.csv").write_text(text, encoding="utf-8")
        playtests, warnings = read_playtests(Config.read(game, rules, None, "random", 0), path)
        games = [(len(own.setup.sides), outcome, length) for own, outcome, length in playtests]
        return games, " ".join(warnings).replace(str(path), "")

    return run


def check(game, case):
    result = steelyard.check(game, games=24, playtests=CASES / f"plays_{case}.csv", workers=1)
    table = result.playtests.query("rung == 'casual' and seen > 0")
    return {(row.players, row.outcome): row.seen for row in table.itertuples()}, " ".join(result.warnings)


def test_case_of_an_open_quote_names_its_row():
    with pytest.raises(InputError, match="row 2: a quote"):
        check("coraxis", "open_quote")


def test_case_of_a_player_count_reads_it():
    assert check("coraxis", "player_count") == ({(2, "farmer"): 1, (2, "ravens"): 1, (5, "ravens"): 1}, "")


def test_case_of_seats_from_one_says_how_to_settle_it():
    assert re.search("may count seats from 1.*first, second.*farmer, ravens", check("coraxis", "seats_from_one")[1])


def test_case_of_black_and_white_has_black_attack(read):
    assert check("corvus", "black_white")[0] == {(2, "attackers"): 1, (2, "defenders"): 1}
    assert read("winner\nBlack\n", "corvus")[0] == [(2, "attackers", None)]


def test_case_of_columns_by_player_gives_each_seat_a_win():
    seen, warnings = check("codex", "by_player_columns")
    assert seen == {(2, "seat0"): 1, (2, "seat1"): 1}
    assert "the column 'length' is ignored" in warnings


def is_proper_quoting(opening, closing, width):
    """Whether two stray quotes give the very text of a sound file, so that no reader could tell."""
    ((row, _), opens), (cell, closes) = opening, closing
    cell_with_a_separator = (opens, closes) == ('"{}', '{}"') and cell[0] == row
    next_line = cell == (row + 1, 0) and (row == 0 or width == 1)
    cell_that_ends_in_a_line_break = next_line and (opens, closes) == ('"{}', '"')
    return cell_with_a_separator or cell_that_ends_in_a_line_break


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("columns", ["winner", "winner notes", "notes winner", "winner location notes length"])
def test_any_one_or_two_stray_quotes_give_the_clean_games_or_name_a_row(read, separator, columns):
    values = [{"winner": winner, "length": "20"} for winner in ("farmer", "ravens", "0")]
    clean = [columns.split(), *([own.get(name, "ok") for name in columns.split()] for own in values)]

    def attempt(strays):
        rows = [list(row) for row in clean]
        for (row, column), form in strays:
            rows[row][column] = form.format(rows[row][column])
        return read("".join(separator.join(row) + "\n" for row in rows))[0]

    expected, cells = attempt([]), list(product(range(len(clean)), range(len(clean[0]))))
    strays = [(cell, form) for cell in cells for form in ('"{}', '{}"', '"') if cell[0] or form == '"{}']
    for some in [*combinations(strays, 1), *combinations(strays, 2)]:
        if len(some) == 2 and is_proper_quoting(*some, len(clean[0])):
            continue
        try:
            assert attempt(some) == expected, some
        except InputError as error:
            assert re.search(r"row [1-4]\b", str(error)), some


@pytest.mark.parametrize("mark", ['"', "''", "〃"])
@pytest.mark.parametrize("rest", ["", "ravens,2,9\n"])
@pytest.mark.parametrize("row", ["{},2,9", "farmer,{},9", "farmer,2,{}"])
def test_ditto_mark_in_a_column_that_is_read_is_named(read, mark, row, rest):
    with pytest.raises(InputError, match=r"row 3\b.*ditto"):
        read(f"winner,players,length\nfarmer,2,9\n{row.format(mark)}\n{rest}")


@pytest.mark.parametrize(
    "note",
    [
        '"close game\nlong, but fun"',
        '"Close.\n\nRavens, as ever, were ""slow""\n12\n"',
        '"\nafter a break" ',
        'on the 12" board',
        '"Great" game',
        '"good, and close"',
    ],
)
@pytest.mark.parametrize("form", ["{winner},{note}\n", "{note},{winner}\n"])
def test_real_notes_are_not_taken_for_stray_quotes(read, note, form):
    rows = [("winner", "notes"), ("farmer", note), ("ravens", note)]
    text = "".join(form.format(winner=winner, note=note) for winner, note in rows)
    assert read(text) == ([(3, "farmer", None), (3, "ravens", None)], "")


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("farmer\nravens\nwinner\nravens\n", 1),
        ("winner\nfarmer\n\nwinner,players\nravens,2\n", 2),
        ("date,winner\nMay,farmer\n\nwinner;players\nravens;2\n", 2),
        ("winner,notes\nfarmer,ok\nnotes,winner\nok,ravens\n", 3),
        ("player 1 win,player 2 win\n1,0\nwinner\nravens\n", 2),
        ('"Our games\nwinner\nfarmer\n', 1),
        ('"Our games\nwinner\nfarmer"\nwinner\nravens\n', 1),
        ('winner,"notes,length\nfarmer,ok,20"\nravens,ok\n', 1),
        ('winner,notes\nfarmer,"best\nravns,ok"\n', 2),
        ('winner,notes\nfarmer,"best\n' + "ravens,ok\n" * 20_000, 2),
    ],
    ids=range(10),
)
def test_rows_outside_the_table_are_named(read, text, row):
    with pytest.raises(InputError, match=rf"row {row}\b"):
        read(text)


def test_heading_may_have_a_line_break(read):
    text = 'date,location,session,winner,"Player\ncount",comments,"notes\n"\n,,,farmer,2,,\n'
    assert read(text) == ([(2, "farmer", None)], "")


def test_titles_and_a_repeated_header_lose_no_rows(read):
    text = "Farmer against ravens\nPlayers,3\n\ndate,winner\nMay,farmer\nDate,Winner,\nJune,ravens\n"
    assert read(text) == ([(3, "farmer", None), (3, "ravens", None)], "")


@pytest.mark.parametrize("heading", ["Player count", "Number of players", "# players", "No. of Players", "num_players"])
def test_player_count_has_other_headings(read, heading):
    assert read(f"winner,{heading}\nfarmer,5\n") == ([(5, "farmer", None)], "")
    with pytest.raises(InputError, match=f"column {heading.lower()}: it cannot be 9"):
        read(f"winner,{heading}\nfarmer,9\n")


def test_length_is_read_under_the_games_own_unit_only(read):
    assert read("winner,Length (turns)\nfarmer,20\n") == ([(3, "farmer", 20)], "")
    games, warnings = read("winner,Length,Turns,Rounds\nfarmer,45,20,7\n")
    assert games == [(3, "farmer", 20)]
    assert "the columns 'Length', 'Rounds' are ignored" in warnings


def test_rough_notes_under_the_games_unit_are_named_and_cost_no_game(read):
    games, warnings = read("winner,Turns\nfarmer,20\nravens,about 30\n")
    assert games == [(3, "farmer", None), (3, "ravens", None)]
    assert re.search("row 3, column turns: .* The lengths were left out", warnings)
    with pytest.raises(InputError, match="row 3, column length"):
        read("winner,length\nfarmer,20\nravens,about 30\n")


def test_only_ignored_columns_that_may_matter_are_named(read):
    _, warnings = read("Game,Date,Location,winner,Variant,Notes,Unused,\n1,May,home,farmer,short,ok,,x\n")
    assert "the columns 'Variant', 8 (no heading) are ignored" in warnings


@pytest.mark.parametrize("winners", ["1\n0", "1\n0+1", "first\n2nd\nthe third player", "farmer\nravens"])
def test_seats_that_are_plain_draw_no_warning(read, winners):
    assert read(f"winner\n{winners}\n")[1] == ""


def test_first_and_second_are_seats_0_and_1(read):
    assert read("winner\nFirst\nsecond\nseat1\n", "codex") == ([(2, f"seat{n}", None) for n in (0, 1, 1)], "")
    with pytest.raises(InputError, match="seat 0 need not move first"):
        read("winner\nfirst\n", "corvus", first_move="defenders")


def test_seat_equal_to_the_player_count_shows_counting_from_1_unless_there_is_a_0(read):
    with pytest.raises(InputError, match=r"row 3.*counts them from 1"):
        read("winner\n1\n3\n")
    with pytest.raises(InputError, match=r"numbered 0 to 2\.$"):
        read("winner\n3\n0\n")


def export(*plays):
    """Each play is a game's name, and then the name, start position and win of each player."""
    by_player = (f"player {n} {name}" for n in range(1, 6) for name in ("name", "startposition", "win"))
    return "\n".join([",".join(["game name", *by_player]), *plays]) + "\n"


@pytest.mark.parametrize(
    ("players", "count", "outcome"),
    [
        ("A,2,1,B,1,", 2, "seat1"),
        ("A,3.0,0,B,1.0,0,C,2.0,TRUE", 3, "seat1"),
        ("A,1,,B,,1", 2, "seat1"),
        ("A,1,1,B,2,1,C,3,", 3, "shared"),
        ("A,1,1,B,2,0,,0,0,,0,0", 2, "seat0"),
        (",,,B,2,,C,1,1", 2, "seat0"),
    ],
)
def test_export_gives_the_seat_by_start_position(read, players, count, outcome):
    assert read(export(f"Codex Naturalis,{players}"), "codex") == ([(count, outcome, None)], "")


@pytest.mark.parametrize(
    ("play", "reason"),
    [
        ("Codex: Card-Time Strategy,A,1,1,B,2,", "game name is not 'Codex Naturalis'"),
        ("Total,,,1,,,1", "game name is not"),
        ("Codex,A,,1,B,,", "seats cannot be known"),
        ("Codex,A,1,1,B,,,C,,", "seats cannot be known"),
        ("Codex,A,1,1,B,1,", "seats cannot be known"),
        ("Codex,A,0,,B,1,1", "seats cannot be known"),
        ("Codex,A,1,,B,3,1", "seats cannot be known"),
        ("Codex,A,1,0,B,2,0", "no player is marked"),
        ("Codex,A,1,1", "cannot be played by 1 player"),
    ],
)
def test_export_names_each_play_that_it_leaves_out(read, play, reason):
    games, warnings = read(export("Codex,A,1,1,B,2,", play), "codex")
    assert games == [(2, "seat0", None)]
    assert re.search(rf"1 play left out \(row 3\).*{reason}", warnings)
    with pytest.raises(InputError, match=f"no play that can be used.*{reason}"):
        read(export(play), "codex")


def test_export_may_give_the_sides_as_colours(read):
    text = "player 1 color,player 1 win,player 2 color,player 2 win\nWhite,1,Black,\n"
    assert read(text, "corvus", first_move="defenders") == ([(2, "defenders", None)], "")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (export("Codex,A,1,maybe,B,2,"), "row 2, column player 1 win"),
        (export("Codex,A,1,1,B,2,", "〃,A,1,1,B,2,"), "row 3, column game name.*ditto"),
        (export('Azul,"A,1,1,B,2,', 'Codex,A",1,1,B,2,'), "row 2: a quote"),
        ("game ID,player 1 win\n9,1\n10,1\n", "several game IDs"),
        ("player 1 name,player 1 win,player 2 name\nA,1,B\n", "no column player 2 win"),
    ],
    ids=range(5),
)
def test_faulty_export_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text, "codex")
