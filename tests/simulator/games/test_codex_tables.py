"""A designer's tables: each form in which a spreadsheet saves them, and the faults that are named."""

import re
from collections import Counter
from random import Random

import pytest

import steelyard
from models.codex import BASE_GAME, TABLES, flatten, plain_tables
from steelyard import InputError
from steelyard.simulator.games import find_game
from steelyard.simulator.reading.mending import mended_copy
from support import DATA, Twin, begin, deal, random_moves

GAME = find_game("codex")
EDITS = {"cards": ("points", "2"), "starters": ("top_left", "quill"), "objectives": ("points", "7")}


def rows_of(table):
    """The base game's table with one cell changed, so that it cannot pass for the built-in one."""
    rows = [line.split(",") for line in (BASE_GAME / f"{table}.csv").read_text().splitlines()]
    column, value = EDITS[table]
    rows[1][rows[0].index(column)] = value
    return rows


def text(rows, separator=",", newline="\n", cell=str):
    return "".join(separator.join(map(cell, row)) + newline for row in rows)


def decimal(mark):
    return lambda cell: f"{cell}{mark}0" if cell.isdigit() else cell


def as_exported(rows):
    body = [[*row[::-1], "a note, with a comma"] for row in rows[:0:-1]]
    rows = [["My cards"], [], [*rows[0][::-1], "notes"], *body, [""] * len(body[0])]
    return text(rows, ";", "\r\n", lambda cell: f" {decimal(',')(cell).title()} ").encode("utf-8-sig")


FORMS = {
    "semicolons": lambda rows: text(rows, ";"),
    "tabs": lambda rows: text(rows, "\t"),
    "byte-order mark": lambda rows: text(rows).encode("utf-8-sig"),
    "UTF-16": lambda rows: text(rows, "\t", "\r\n").encode("utf-16"),
    "UTF-16, big-endian": lambda rows: f"\ufeff{text(rows)}".encode("utf-16-be"),
    "CRLF": lambda rows: text(rows, newline="\r\n"),
    "no last line break": lambda rows: text(rows).rstrip("\n"),
    "capitals": lambda rows: text(rows, cell=str.upper),
    "stray spaces": lambda rows: text(rows, cell=lambda cell: f" {cell.replace(' ', '  ')}\xa0"),
    "quotes": lambda rows: text(rows, cell=lambda cell: f'"{cell}"'),
    "empty rows": lambda rows: text([[], *rows[:3], [], [""] * len(rows[0]), *rows[3:], []]),
    "title": lambda rows: text([["Second print run; a draft"], [], *rows]),
    "reordered rows": lambda rows: text([rows[0], *rows[:0:-1]]),
    "reordered columns": lambda rows: text(row[::-1] for row in rows),
    "extra columns": lambda rows: text([f"name {n}", *row, "", "notes"] for n, row in enumerate(rows)),
    "3.0": lambda rows: text(rows, cell=decimal(".")),
    "all at once": as_exported,
}


def save(folder, form):
    folder.mkdir()
    for table in TABLES:
        saved = form(rows_of(table))
        (folder / f"{table}.csv").write_bytes(saved if isinstance(saved, bytes) else saved.encode())
    return {table: str(folder / f"{table}.csv") for table in TABLES}


def digest(options):
    return steelyard.simulate("codex", games=50, strategy="random", rules=options, workers=1).to_dict()["digest"]


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_spreadsheet_form_gives_the_rules_and_the_games_of_the_clean_file(form, tmp_path):
    clean, saved = save(tmp_path / "clean", text), save(tmp_path / "saved", form)
    assert GAME.make_rules(saved) == GAME.make_rules(clean)
    assert digest(saved) == digest(clean)


@pytest.mark.parametrize("table", TABLES)
def test_one_changed_cell_changes_the_games(table):
    assert digest({table: text(rows_of(table))}) != digest({})


@pytest.mark.parametrize("table", TABLES)
def test_table_may_be_a_path_or_the_text_itself(table, tmp_path):
    path = tmp_path / "mine.csv"
    path.write_text(text(rows_of(table)))
    assert GAME.make_rules({table: path}) == GAME.make_rules({table: path.read_text()})


@pytest.mark.parametrize("table", TABLES)
def test_built_in_table_is_the_published_one(table, shared):
    assert GAME.make_rules({table: shared / "codex" / f"{table}.csv"}) == GAME.make_rules({})


def refusal(table, content, tmp_path):
    path = tmp_path / "mine.csv"
    path.write_text(content, encoding="utf-8")
    with pytest.raises(InputError) as caught:
        GAME.make_rules({table: str(path)})
    assert str(path) in str(caught.value)
    return str(caught.value).replace(str(path), "")


def with_cell(table, row, column, value):
    rows = rows_of(table)
    rows[row - 1][rows[0].index(column)] = value
    return rows


@pytest.mark.parametrize(
    ("table", "row", "column", "value", "cause"),
    [
        ("cards", 5, "id", "0", "1 to 999,999"),
        ("cards", 5, "id", "1000000", "1 to 999,999"),
        ("cards", 5, "id", "", "empty"),
        ("cards", 5, "id", "2", "already in row 3"),
        ("cards", 5, "deck", "silver", "silver"),
        ("cards", 5, "kingdom", "fungus", "Did you mean 'fungi'"),
        ("cards", 5, "kingdom", "quill", "quill"),
        ("cards", 5, "top_left", "", "empty"),
        ("cards", 5, "bottom_right", "scroll", "scroll"),
        ("cards", 5, "points", "-1", "0 to 999"),
        ("cards", 5, "points", "1000", "0 to 999"),
        ("cards", 5, "points", "2.5", "whole number"),
        ("cards", 5, "points", "two", "whole number"),
        ("cards", 45, "points_per", "edge", "edge"),
        ("cards", 45, "cost", "fungi", "symbol:count"),
        ("cards", 45, "cost", "fungi:0", "1 to 99"),
        ("cards", 45, "cost", "fungi:100", "1 to 99"),
        ("cards", 45, "cost", "fungi:1 fungi:2", "twice"),
        ("cards", 81, "cost", "stone:1", "stone"),
        ("starters", 2, "side", "up", "up"),
        ("starters", 3, "top_right", "plants", "Did you mean 'plant'"),
        ("starters", 4, "centre", "fungi:100", "1 to 99"),
        ("objectives", 3, "id", "87", "already in row 2"),
        ("objectives", 2, "points", "1000", "0 to 999"),
        ("objectives", 2, "kind", "shape", "shape"),
        ("objectives", 2, "spec", "fungi:3", "three cards"),
        ("objectives", 2, "spec", "fungi@0:0 fungi@1:-1", "three cards"),
        ("objectives", 2, "spec", "fungi@0:0 fungi@1:-1 fungi@2:-2 fungi@3:-3", "three cards"),
        ("objectives", 2, "spec", "fungi@0:0 fungi@1:-1 quill@2:-2", "quill"),
        ("objectives", 2, "spec", "fungi@0:0 fungi@1:-1 plant@1:-1", "same spot"),
        ("objectives", 2, "spec", "fungi@0:0 fungi@0:-1 fungi@0:-2", "share a corner"),
        ("objectives", 2, "spec", "fungi@0:0 fungi@1:-1 fungi@21:-21", "-20 to 20"),
        ("objectives", 2, "spec", "fungi@0:0 fungi@-7:-7 fungi@-20:-20", "more than 10 apart"),
        ("objectives", 17, "spec", "", "empty"),
        ("objectives", 17, "spec", "quill:0", "1 to 99"),
    ],
)
def test_faulty_cell_is_named_by_file_row_column_and_cause(table, row, column, value, cause, tmp_path):
    message = refusal(table, text(with_cell(table, row, column, value)), tmp_path)
    assert re.search(rf"row {row}\b.*column {column}\b.*{re.escape(cause)}", message), message


def test_rows_are_numbered_as_the_spreadsheet_shows_them(tmp_path):
    header, *rows = with_cell("cards", 2, "points", "many")
    assert "row 5," in refusal("cards", text([[], ["My cards"], header, [], *rows], ";", "\r\n"), tmp_path)


@pytest.mark.parametrize(
    ("table", "edit", "words"),
    [
        ("cards", lambda rows: [], ["header"]),
        ("cards", lambda rows: rows[1:], ["header"]),
        ("cards", lambda rows: rows[:1], ["no rows"]),
        ("cards", lambda rows: [row[:-1] for row in rows], ["row 1", "column cost"]),
        ("cards", lambda rows: [[*row, row[0]] for row in rows], ["row 1", "two columns", "id"]),
        ("cards", lambda rows: [*rows[:41], [*rows[41], "plant:1"]], ["row 42", "more cells"]),
        ("starters", lambda rows: rows[:-1], ["row 12", "column side", "86"]),
        ("starters", lambda rows: [*rows, rows[1]], ["row 14", "column id", "row 2"]),
    ],
    ids=["empty", "no header", "no rows", "column lost", "column twice", "stray cell", "side lost", "side twice"],
)
def test_faulty_layout_is_named(table, edit, words, tmp_path):
    message = refusal(table, text(edit(rows_of(table))), tmp_path)
    assert [word for word in words if word not in message] == [], message


def test_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv"):
        GAME.make_rules({"cards": str(tmp_path / "absent.csv")})


@pytest.mark.parametrize(("table", "rows"), [("cards", 256), ("starters", 512), ("objectives", 256)])
def test_table_holds_at_most_256_entries(table, rows, tmp_path):
    assert GAME.make_rules({table: plain_tables(128, 128, 256, 256)[table]}) != GAME.make_rules({})
    assert f"limit of {rows}" in refusal(table, plain_tables(129, 128, 257, 257)[table], tmp_path)


@pytest.mark.parametrize(
    ("table", "column", "value"),
    [
        ("cards", "id", "999999"),
        ("cards", "points", "999"),
        ("cards", "cost", "fungi:99 plant:1"),
        ("starters", "centre", "quill:99"),
        ("objectives", "points", "0"),
        ("objectives", "spec", "fungi@0:0 plant@-5:-9 fungi@5:-9"),
    ],
)
def test_cell_at_its_limit_is_kept(table, column, value):
    rows = with_cell(table, 2, column, value)
    assert ",".join(rows[1]) in GAME.files(GAME.make_rules({table: text(rows)}))[f"{table}.csv"].splitlines()


def with_notes(table, notes, first=False):
    """A table with a column of notes, which are given by row number."""
    cells = [(row, notes.get(n, "notes" if n == 1 else "ok")) for n, row in enumerate(rows_of(table), 1)]
    return [[note, *row] if first else [*row, note] for row, note in cells]


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("first", [False, True])
@pytest.mark.parametrize(
    "notes",
    [{4: '"best'}, {4: '"best', 8: 'of 12"'}, {4: '"best', 8: '"worst'}, {4: '"', 5: '"'}, {1: '"notes', 3: 'ok"'}],
    ids=["left open", "closed rows later", "two left open", "ditto marks", "in the header"],
)
def test_quote_that_takes_in_cards_is_named_by_its_row(table, separator, first, notes, tmp_path):
    message = refusal(table, text(with_notes(table, notes, first), separator), tmp_path)
    assert f"row {min(notes)}: a quote" in message


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("first", [False, True])
@pytest.mark.parametrize("note", ['"Too strong?\n2, or 3, points\n\nSee ""Gold"""', 'a 3" card', "〃", "''"])
def test_note_with_line_breaks_or_an_inch_mark_changes_nothing(table, first, note):
    rules = GAME.make_rules({table: text(with_notes(table, {4: note, 8: note}, first))})
    assert rules == GAME.make_rules({table: text(rows_of(table))})
    assert GAME.warnings(rules) == []


@pytest.mark.parametrize("mark", ["〃", "''", "”"])
def test_ditto_mark_for_a_cost_is_named(mark, tmp_path):
    assert "row 45, column cost: it is a ditto" in refusal(
        "cards", text(with_cell("cards", 45, "cost", mark)), tmp_path
    )


@pytest.mark.parametrize("table", TABLES)
def test_cards_above_the_header_are_named(table, tmp_path):
    header, *rows = rows_of(table)
    assert "row 1: it holds data" in refusal(table, text([*rows[:2], header, *rows[2:]]), tmp_path)


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("edited", [False, True])
def test_ignored_column_is_named_and_changes_neither_rules_nor_games(table, edited):
    clean = text(rows_of(table)) if edited else (BASE_GAME / f"{table}.csv").read_text()
    header, *lines = clean.splitlines()
    counted = "\n".join([f"{header},Weight,Notes", *(f"{line},2,ok" for line in lines)])
    run, plain = (
        steelyard.simulate("codex", games=20, strategy="random", rules={table: own}, workers=1).to_dict()
        for own in (counted, clean)
    )
    (warning,) = run["warnings"]
    assert "the column 'Weight' is ignored" in warning
    assert plain["warnings"] == GAME.warnings(GAME.make_rules({})) == []
    assert (run["rules"], run["digest"]) == (plain["rules"], plain["digest"])
    assert GAME.make_rules({table: counted}) == GAME.make_rules({table: clean})


def with_copies(table, copies, others=1, heading="copies"):
    """The base game's table, with these copies by id."""
    header, *lines = (BASE_GAME / f"{table}.csv").read_text().splitlines()
    return f"{header},{heading}\n" + "".join(f"{x},{copies.get(int(x.split(',')[0]), others)}\n" for x in lines)


FEW_KINDS = {
    "cards": with_copies("cards", {1: 10, 7: 20, 15: 1, 41: 12, 55: 4}, others=0),
    "starters": with_copies("starters", {81: 3, 85: 1}, others=0),
    "objectives": with_copies("objectives", {87: 6, 95: 3, 99: 1}, others=0),
}


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("heading", ["Copies", "count", "Qty", "QUANTITY"])
def test_copies_are_stored_only_if_some_differ_from_one(table, heading):
    assert GAME.make_rules({table: with_copies(table, {}, heading=heading)}) == GAME.make_rules({})
    rules = GAME.make_rules({table: with_copies(table, {}, 2, heading)})
    assert (rules.table_texts()[table], GAME.warnings(rules)) == (with_copies(table, {}, 2), [])


def test_deal_holds_each_card_as_often_as_it_has_copies():
    start = deal("codex", FEW_KINDS).start
    cards = Counter(card for part in ("hands", "market", "resource", "gold") for card in flatten(start[part]))
    assert cards == {1: 10, 7: 20, 15: 1, 41: 12, 55: 4}
    with pytest.raises(InputError, match="objective 95, which the start already has 3 times"):
        begin("codex", FEW_KINDS, start | {"common": [95, 95], "offers": [[95, 95], [87, 87]]})


@pytest.mark.parametrize("seed", range(6))
def test_engine_agrees_with_the_model_on_copies(seed):
    options = FEW_KINDS | {"players": 2 + seed % 3, "target_points": 1000}
    twin = Twin("codex", options, deal("codex", options, seed=seed).start)
    for move in random_moves(twin.model, Random(seed), 600):
        twin.play(move)
        twin.match.check()
        twin.match.resample_hidden(seed).check()
    assert twin.model.end


@pytest.mark.parametrize("strategy", ["random", "casual", "expert"])
def test_games_with_copies_replay_move_for_move(strategy, tmp_path):
    path = tmp_path / "games.jsonl"
    steelyard.simulate("codex", games=10, strategy=strategy, rules=FEW_KINDS, workers=1, records=path)
    assert steelyard.replay(path)["ok"].tolist() == [True] * 10


def test_cards_has_a_row_for_each_id_and_counts_each_copy_that_is_dealt():
    table = steelyard.cards("codex", games=2000, strategy="random", rules=FEW_KINDS, workers=1).cards
    assert sorted(table["id"]) == [1, 7, 15, 41, 55, 81, 85, 87, 95, 99]
    by_deck = table.groupby("deck")["dealt"].sum().to_dict()
    assert by_deck == {"resource": 8000, "gold": 4000, "starter": 4000, "objective": 8000}
    assert table.set_index("id")["dealt"][7] == pytest.approx(8000 * 20 / 31, rel=0.03)


@pytest.mark.parametrize(
    ("table", "content", "words"),
    [
        ("cards", with_copies("cards", {2: ""}), "row 3, column copies: it should be a whole number"),
        ("cards", with_copies("cards", {2: -1}), "row 3, column copies: it should be a whole number"),
        ("cards", with_copies("cards", {2: 256}), "row 3, column copies: the copies come to more than the limit"),
        ("cards", with_copies("cards", {}, "1,2", "qty,count"), "give the copies"),
        ("starters", with_copies("starters", {}).replace(",1\n", ",2\n", 1), "both sides of starter 81"),
    ],
    ids=["empty", "negative", "too many", "two columns", "sides differ"],
)
def test_faulty_copies_are_named(table, content, words, tmp_path):
    assert words in refusal(table, content, tmp_path)


@pytest.mark.parametrize("kind", ["xlsx", "ods"])
def test_workbook_gives_each_table_from_its_sheet(kind):
    book = str(DATA / "tables" / f"codex.{kind}")
    rules = GAME.make_rules(dict.fromkeys(TABLES, book))
    assert rules == GAME.make_rules({"cards": with_copies("cards", {7: 3, 8: 0})})
    assert rules == GAME.make_rules({"cards": f"{book}#cards"})
    assert GAME.warnings(rules)[0] == f"{book}, sheet 'Cards', row 84 is passed over as a heading, a note or a total."
    with pytest.raises(InputError, match="sheet 'Starters', row 3: the header has no column deck"):
        GAME.make_rules({"cards": f"{book}#Starters"})


@pytest.mark.parametrize("kind", ["xlsx", "ods"])
@pytest.mark.parametrize(
    ("table", "id_", "column", "value"),
    [
        ("cards", "7", "points", 4),
        ("cards", "8", "copies", 2),
        ("cards", "1", "cost", "fungi:2"),
        ("objectives", "90", "points", 5),
        ("starters", "81/centre", "top_left", "quill"),
    ],
)
def test_mended_workbook_gives_the_rules_of_the_changed_cell(kind, table, id_, column, value, tmp_path):
    book, copy = DATA / "tables" / f"codex.{kind}", tmp_path / f"copy.{kind}"
    copy.write_bytes(mended_copy(book, None, {(id_, column): value}, prefer=(table,))[0])
    changed = GAME.make_rules({table: book, f"{table}.{id_}.{column}": value})
    assert GAME.make_rules({table: copy}) == changed != GAME.make_rules({table: book})
