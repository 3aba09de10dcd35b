"""A designer's table as CSV: what each form of it reads as, and the faults that are named."""

import csv
import io
from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from steelyard import InputError
from steelyard.simulator.reading.typed import (
    clean_text,
    column_name,
    guarded,
    parse_sheet,
    read_sheet,
    split_sheet,
    unguarded,
)

HEAD, TEA, BAO, DUCK = "name,kind,cost,copies\n", "Tea,plain,0,4\n", "Bao,pair,-1,6\n", "Duck,plain,3,2\n"
CLEAN = HEAD + TEA + BAO + DUCK
ROWS = (("Tea", "plain", 0, 4), ("Bao", "pair", -1, 6), ("Duck", "plain", 3, 2))


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        (path := tmp_path / "mine.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_sheet(path, **options)

    return read


def same(found, expected):
    """Whether values are equal and of the same types, for 1 == 1.0 == True."""
    return repr(found) == repr(expected)


FORMS = {
    "clean": CLEAN,
    "titles": "Night market, a draft\nVersion,3\n\n" + CLEAN,
    "headings of groups": ",,Numbers,\n" + CLEAN,
    "empty rows and columns": "\n,,,\n" + "".join(f",,{line.replace(',', ',,')}\n\n" for line in CLEAN.split()),
    "semicolons": "A title, with a comma\nAnd another, too\n" + CLEAN.replace(",", ";").replace("3", "3,0"),
    "tabs in UTF-16": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "sep": ("sep=;\n" + CLEAN.replace(",", ";")).encode("utf-8-sig"),
    "spaces": CLEAN.replace(",", "\xa0, ").encode("cp1252"),
    "capitals": CLEAN.replace(HEAD, HEAD.upper()),
    "spellings": CLEAN.replace("-1", "−1").replace("3", "$3.00").replace("4", "'4").replace("6", "６"),
    "notes to the side": CLEAN.replace("copies", "copies,,,Reprint!").replace("6", "6,,too many?"),
    "typed note": CLEAN.replace("6", "6,too many?"),
    "header again": HEAD + TEA + HEAD + BAO + DUCK,
}


@pytest.mark.parametrize("content", FORMS.values(), ids=FORMS)
def test_form_reads_like_the_clean_file(read, content):
    assert same(tuple(read(content)), (("name", "kind", "cost", "copies"), ROWS, "name", "copies", (), None, ()))


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        (CLEAN + "Total,,2,12\n", [5]),
        (CLEAN + "TOTAL:,,,99\n", [5]),
        (CLEAN + ",,2,12\n", [5]),
        (CLEAN + "\nCosts may change, and so may copies\nVersion,3\n", [6, 7]),
        (HEAD + "Drinks\n" + TEA + "Subtotal,,,4\n,Food,,\n" + BAO + DUCK + "See the rules\n", [2, 4, 5, 8]),
    ],
)
def test_total_note_or_section_is_passed_over_with_a_warning(read, content, rows):
    sheet = read(content)
    assert sheet.rows == ROWS
    assert [int(warning.split(", row ")[1].split()[0]) for warning in sheet.warnings] == rows


@pytest.mark.parametrize("last", ["Total,plain,2,12", "Total War,,5,1", "Count,noble,2,12", "Name,plain,1,1"])
def test_card_that_looks_like_something_else_is_a_card(read, last):
    assert read(f"{CLEAN}{last}\n").rows[3][0] == last.split(",")[0]


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("name\nTea\nBao; hot\n", (("Tea",), ("Bao; hot",))),
        ("Card,Effect\nTea,Draw\nBao,\nDuck,Pass\n", (("Tea", "Draw"), ("Bao", ""), ("Duck", "Pass"))),
        ("name,bonus\nTea,\nBao,2\nDuck,\n", (("Tea", 0), ("Bao", 2), ("Duck", 0))),
        ("name,cost\nTea,1\nBao,2\nTotal,3\n", (("Tea", 1), ("Bao", 2))),
        ("name,1,2\nTea,1,3\nBao,2,5\n", (("Tea", 1, 3), ("Bao", 2, 5))),
        ('name,text,cost\nTea,"Draw,\nthen, pass, twice",1\n', (("Tea", "Draw, then, pass, twice", 1),)),
        ("id,cost\n1.0,1\n2.0,2\n", ((1, 1), (2, 2))),
        ("id,cost\n007,1\n8,2\n", (("007", 1), ("8", 2))),
        ("id,cost\n1.1,1\n1.10,2\n", (("1.1", 1), ("1.10", 2))),
        ("id,cost\n1,1\n2,2\n3,2\n3a,2\n", (("1", 1), ("2", 2), ("3", 2), ("3a", 2))),
        ("name,cost\n'=SUM(A1),1\n+1 Sword,2\n'Tis,3\n", (("=SUM(A1)", 1), ("+1 Sword", 2), ("'Tis", 3))),
    ],
)
def test_small_table(read, content, rows):
    assert same(read(content).rows, rows)


def column(*cells, heading="x"):
    return f"name;kind;{heading};cost\n" + "".join(f"card{n};plain;{cell};1\n" for n, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["3.0", "+2", "1e3"], [3, 2, 1000]),
        (["1,5", "2", ""], [1.5, 2.0, 0.0]),
        (["50%", "12.3 %", "-100%"], [0.5, 0.123, -1.0]),
        (["1,000", "2.5"], [1000.0, 2.5]),
        (["1,000", "2,5"], [1.0, 2.5]),
        (["1.000", "2.000.000"], [1000, 2_000_000]),
        (["1\u202f000", "0.125"], [1000.0, 0.125]),
        (["TRUE", "false", ""], [True, False, False]),
        (["Red", "", "RED"], ["Red", "", "RED"]),
        (["", ""], ["", ""]),
        (["2", "3", "J", "Q"], ["2", "3", "J", "Q"]),
    ],
)
def test_column_has_one_type(read, cells, values):
    assert same([row[2] for row in read(column(*cells)).rows], values)


def test_another_column_settles_the_decimal_mark(read):
    assert read("name;a;b\nTea;1.250;0,5\nBao;3;1\n").rows[0] == ("Tea", 1250, 0.5)


def test_notes_and_columns_named_as_text_may_mix(read):
    assert read(column(1, 2, 3, "ok", heading="Notes")).rows[0][2] == "1"
    assert read(column(1, 2, 3, "J", heading="Rank"), text=("Rank",)).rows[0][2] == "1"
    with pytest.raises(InputError, match="Did you mean 'rank'"):
        read(column(1, heading="Rank"), text=("rang",))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (column(1, 2, "", 4), "row 4, column x: it is empty, and is read as 0"),
        (column(1, 2, 3, "J", "Q"), "row 5, column x: 'J' and others"),
        (column(1, 2, heading="Number of copies"), "not read as the copies"),
        ("name,cost,\nTea,1,5\nBao,2,7\n", "column C has no heading"),
    ],
)
def test_doubt_is_a_warning(read, content, words):
    (warning,) = read(content).warnings
    assert words in warning


def test_sparse_column_draws_no_warning(read):
    assert read(column(1, "", "", "")).warnings == ()


def test_ids_and_copies_are_found_by_their_headings(read):
    assert read("Qty,Card,Cost\n2,Tea,1\n2,Bao,1\n")[2:4] == ("card", "qty")
    assert read("cost,id,name\n1,1,Tea\n")[2:4] == ("name", None)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("A title\n\n" + column(1, 2, "two", 4, heading="Fame"), r"row 6, column Fame: 'two' .* text=\('fame',\)"),
        ("sep=;\n" + column(1, "x", 3), "row 3, column x"),
        (column(1, "-", "-", "-"), "row 3, column x"),
        (column("02-Jan", "2024-03-04", 1), "row 2, column x"),
        (column("TRUE", "FALSE", "maybe"), "row 4, column x: .* TRUE and FALSE"),
        (column("#REF!", "#REF!"), "row 2, column x: it holds the error #REF!"),
        (column("red", "〃"), "row 3, column x: it is a ditto"),
        (column(1, "1,000"), "row 3, column x: 1,000 could be 1 or 1000"),
        (column("1.250", 2), "row 2, column x: 1.250 could be 1.25 or 1250"),
        (column("1.5", "2,5"), "row 3, column x: .* different decimal marks"),
        (column("1e400"), "row 2, column x: .* too large"),
        *((CLEAN.replace("6", cell), "row 3, column copies: the copies") for cell in ("", "-1", "1.5", "six", "TRUE")),
        (CLEAN.replace("6", "100000"), "row 3, column copies: .* limit of 100,000"),
        (CLEAN.replace("Bao", ""), "row 3, column name: it is empty"),
        (CLEAN.replace("Duck", "Tea"), "row 4, column name: 'Tea' is already in row 2"),
        (CLEAN.replace("kind", "Cost"), "row 1: there are two columns named cost, B and C"),
        (CLEAN.replace("cost", "Qty"), "row 1: both qty and copies"),
        (CLEAN.replace("name", ""), "row 1, column A: it has no heading"),
        (CLEAN.replace("-1", "1,5"), "row 3: it has more cells"),
        (CLEAN + "Miser,per_co", "row 5: it has none of the numbers"),
        (TEA + HEAD + BAO + DUCK, "row 1: it holds data"),
        (TEA + BAO + DUCK, "row 1: .* no header"),
        ("name,cost\nTea,1\nBao,2\nTotal,9\n", "row 4: 'Total' may be a total"),
        (CLEAN.replace("pair", '"pair'), "row 3: a quote"),
        (CLEAN.replace("Tea", '"Tea').replace("Duck", 'Duck"'), "row 2: a quote"),
        (CLEAN.replace("plain", '"'), "row 2: a quote"),
        (CLEAN.replace("kind", '"kind').replace("pair", 'pair"'), "row 1: a quote"),
        (HEAD, "no rows below its header"),
        ("", "is empty"),
        (CLEAN + "\n" * 10_000 + "x", "limit of 10,000 rows"),
        (CLEAN + "," * 256 + "x", "row 5, column IW: .* 256 columns"),
    ],
    ids=lambda value: value[-30:],
)
def test_fault_is_named(read, content, words):
    with pytest.raises(InputError, match=rf"mine\.csv.*{words}"):
        read(content)


def test_thousands_of_cards_are_read(read):
    assert read(column(*range(5000))).rows[-1] == ("card4999", "plain", 4999, 1)


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("Victory Points", "victory_points"),
        (" Cost ($) ", "cost"),
        ("Class", "class_"),
        ("2 players", "column_2_players"),
        ("_hidden", "hidden"),
        ("Stärke", "stärke"),
        ("#", "number"),
        ("?", "column"),
    ],
)
def test_column_name(heading, name):
    assert column_name(heading) == name


@given(st.text(max_size=6))
def test_column_name_is_a_public_identifier_that_names_itself(heading):
    name = column_name(heading)
    assert name.isidentifier() and not name.startswith("_") and column_name(name) == name


@given(st.text("'=+-@1a ", max_size=5))
def test_guard_comes_off_again(text):
    assert unguarded(guarded(text)) == text
    assert not guarded(text).startswith(tuple("=+-@"))


def test_split_sheet(tmp_path):
    assert split_sheet("a#1/book.XLSX#Set #2") == ("a#1/book.XLSX", "Set #2")
    (real := tmp_path / "a.ods#2.csv").touch()
    for path in ("cards#2.csv", "deck#2.xlsx", str(real)):
        assert split_sheet(path) == (path, None)


AWKWARD = ["", "Total", "name", "sep=;", "a;b;c", "1,000", "007", "'7", "TRUE", "=A1", "-", '"', "#REF!", "5%", "Note:"]
WORDS = st.sampled_from(AWKWARD) | st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=4)
KINDS = [
    st.integers(-(10**17), 10**17),
    st.floats(-1e17, 1e17) | st.sampled_from([1.125, 100.001, 2.0]),
    st.booleans(),
    WORDS,
]


@st.composite
def sheets(draw):
    """Sheets as the reader gives them."""
    ids = draw(
        st.lists(WORDS.map(lambda word: " ".join(word.split())).filter(bool), min_size=1, max_size=6, unique=True)
    )
    ids = draw(st.sampled_from([ids, range(len(ids))]))
    kinds = draw(st.lists(st.sampled_from(KINDS), max_size=3))
    names = ["name", "cost", "notes", "class_"][: 1 + len(kinds)]
    rows = [[id_, *map(draw, kinds)] for id_ in ids]
    text = tuple(name for name, cell in zip(names, rows[0], strict=True) if isinstance(cell, str))
    lines = [[" ".join(guarded(cell).split()) if isinstance(cell, str) else cell for cell in row] for row in rows]
    csv.writer(out := io.StringIO(), lineterminator="\n").writerows([names, *lines])
    with suppress(InputError):  # Two ids may differ only in what cannot be seen.
        return parse_sheet(out.getvalue(), "drawn", text=text), len(rows)
    return parse_sheet(CLEAN, "drawn"), 3


@settings(max_examples=300)
@given(sheets())
def test_clean_text_gives_back_columns_rows_and_types(drawn):
    sheet, count = drawn
    assert len(sheet.rows) == count
    assert same(parse_sheet(clean_text(sheet), "clean")[:4], sheet[:4])


@given(sheets(), st.data())
def test_changed_number_in_clean_text_changes_nothing_else(drawn, data):
    sheet, count = drawn
    lines, rows = list(csv.reader(io.StringIO(clean_text(sheet)))), [list(row) for row in sheet.rows]
    for at, cell in list(enumerate(rows[0]))[1:]:
        if type(cell) in (int, float) and abs(max(abs(row[at]) for row in rows)) < 2**53:
            row = data.draw(st.integers(0, count - 1))
            whole = sheet.columns[at] == sheet.copies_column
            rows[row][at] = lines[row + 1][at] = data.draw(st.sampled_from([0, 12] if whole else [-1, 0, 1.125, 1000]))
    csv.writer(out := io.StringIO(), lineterminator="\n").writerows(lines)
    assert parse_sheet(out.getvalue(), "changed").rows == tuple(map(tuple, rows))


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*AWKWARD, *',,,;\t\n\n"12', "copies", HEAD, TEA]), max_size=25).map("".join))
@example("\n\n")
def test_any_text_is_read_or_refused_and_what_is_read_can_be_stored(text):
    try:
        sheet = parse_sheet(text, "drawn")
    except InputError:
        return
    assert same(parse_sheet(clean_text(sheet), "clean")[:4], sheet[:4])
