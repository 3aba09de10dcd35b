"""Reading workbooks, and mending them and CSV files. LibreOffice wrote the files in `data/tables`."""

import io
import zipfile
from pathlib import Path

import openpyxl
import pytest

from steelyard import InputError
from steelyard.simulator.reading.mending import mended_copy
from steelyard.simulator.reading.typed import clean_text, read_sheet
from support import DATA

TABLES, SHEET = DATA / "tables", "xl/worksheets/sheet1.xml"
BAZAAR = Path(__file__).parents[3] / "examples" / "bazaar.csv"
UNTIDY = """name,kind,cost,victory_points,chance,rare,qty
Tea,plain,1,1,0.5,FALSE,1
Crème brûlée,plain,2,4,0.125,TRUE,4
Gruel,plain,-1,0,0.3,FALSE,4
'+1 Sword,gear,3,3,1.0,TRUE,3
'=SUM(A1),gear,3,3,0.0,FALSE,0
"""
both = pytest.mark.parametrize("kind", ["xlsx", "ods"])


def saved(path, data):
    path.write_bytes(data)
    return path


def parts(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def edited(path, original, *edits, added=None):
    """A copy of a workbook, in whose XML each (part, old, new) is replaced once."""
    contents = parts(original.read_bytes()) | (added or {})
    for part, old, new in edits:
        assert old.encode() in contents[part]
        contents[part] = contents[part].replace(old.encode(), new.encode(), 1)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return path


def written(path, rows, **cells):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for place, value in cells.items():
        book.active[place] = value
    book.save(path)
    return path


@both
def test_workbook_reads_like_its_csv(kind):
    assert clean_text(read_sheet(TABLES / f"bazaar.{kind}")) == BAZAAR.read_text()


@both
def test_untidy_sheet_gives_its_values_and_names_what_it_passes_over(kind):
    sheet = read_sheet(TABLES / f"untidy.{kind}", prefer=("deck", "CARDS"))
    assert (clean_text(sheet), sheet.sheet) == (UNTIDY, "Cards")
    places = [warning.split("sheet 'Cards', ")[1][:6].strip() for warning in sheet.warnings]
    assert places == ["row 5", "row 10", "row 13", "row 15", "row 8,"]


@both
@pytest.mark.parametrize(
    ("sheet", "words"),
    [
        (None, "several sheets .*: 'Cards', 'Events', 'Error', 'Date', 'Blank'"),
        ("Event", "no sheet 'Event'. Did you mean 'Events'"),
        ("error", "sheet 'Error', row 3, column cost: it holds the error #DIV/0!"),
        ("Date", "sheet 'Date', row 3, column cost: '2024-01-02' stands in a column of numbers"),
    ],
)
def test_fault_in_a_workbook_is_named(kind, sheet, words):
    with pytest.raises(InputError, match=rf"untidy\.{kind}.*{words}"):
        read_sheet(TABLES / f"untidy.{kind}", sheet)


@both
def test_formula_that_gives_nothing_is_an_empty_cell(kind):
    assert "row 3" in read_sheet(TABLES / f"untidy.{kind}", "Blank").warnings[0]


def test_sheet_of_notes_and_hidden_sheet_are_not_taken(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read this first"])
    for name in ("Old", "New"):
        for row in (["name", "cost"], [name, 1]):
            (book[name] if name in book else book.create_sheet(name)).append(row)
    book["Old"].sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    assert read_sheet(tmp_path / "a.xlsx").rows == (("New", 1),)


def test_formula_without_a_value_is_refused(tmp_path):
    xlsx = written(tmp_path / "a.xlsx", [["name", "cost"], ["Tea", "=1+1"]])
    cell = 'office:value-type="float" office:value="0" calcext:value-type="float"><text:p>0</text:p>'
    ods = edited(tmp_path / "a.ods", TABLES / "bazaar.ods", ("content.xml", cell, 'table:formula="of:=1+1">'))
    for path in (xlsx, ods):
        with pytest.raises(InputError, match="row 2, column cost: the file holds its formula, but no value"):
            read_sheet(path)


@both
def test_unfit_file_is_named(kind, tmp_path):
    data, path = (TABLES / f"bazaar.{kind}").read_bytes(), tmp_path / f"a.{kind}"
    for content, words in [
        (b"", "is empty"),
        (data[: len(data) // 2], "partly saved"),
        (data[:2000] + bytes(500) + data[2500:], "damaged"),
        (BAZAAR.read_bytes(), "another format"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "has a password"),
    ]:
        with pytest.raises(InputError, match=rf"a\.{kind} .*{words}"):
            read_sheet(saved(path, content))


def test_what_is_no_table_is_named(tmp_path):
    (tmp_path / "folder.xlsx").mkdir()
    locked = ("META-INF/manifest.xml", "</manifest:manifest>", "<manifest:encryption-data/></manifest:manifest>")
    for path, sheet, words in [
        (tmp_path, None, "Cannot read"),
        (tmp_path / "folder.xlsx", None, "Cannot read"),
        (tmp_path / "absent.ods", None, "Cannot read"),
        (tmp_path / "a.xls", None, "Save it as .xlsx"),
        (tmp_path / "a.numbers", None, "Save it as .xlsx"),
        (edited(tmp_path / "a.ods", TABLES / "bazaar.ods", locked), None, "has a password"),
        (BAZAAR, "Cards", "not a workbook"),
    ]:
        with pytest.raises(InputError, match=words):
            read_sheet(path, sheet)


def test_workbook_beyond_the_limits_is_refused(tmp_path):
    row = '<table:table-row table:style-name="ro1"'
    for path, words in [
        (written(tmp_path / "a.xlsx", [["name"], ["Tea"]], XFD1048576=1), "row 1048576, column XFD: .* limit"),
        (
            edited(
                tmp_path / "a.ods",
                TABLES / "bazaar.ods",
                ("content.xml", row, f'{row} table:number-rows-repeated="999999999"'),
            ),
            "limit of 10,000 rows",
        ),
        (edited(tmp_path / "b.xlsx", TABLES / "bazaar.xlsx", added={"xl/a.xml": bytes(33 << 20)}), "limit of 32 MB"),
    ]:
        with pytest.raises(InputError, match=words):
            read_sheet(path)


CHANGES = {
    ("Tea", "cost"): 7,
    ("Crème brûlée", "victory_points"): 5,
    ("Gruel", "victory_points"): 2,
    ("+1 Sword", "victory_points"): -4,
    ("+1 Sword", "kind"): "=1+1 <&>",
    ("=SUM(A1)", "chance"): 0.25,
    ("=SUM(A1)", "rare"): True,
    ("=SUM(A1)", "copies"): 2,
}
MENDED = """name,kind,cost,victory_points,chance,rare,qty
Tea,plain,7,1,0.5,FALSE,1
Crème brûlée,plain,2,5,0.125,TRUE,4
Gruel,plain,-1,2,0.3,FALSE,4
'+1 Sword,'=1+1 <&>,3,-4,1.0,TRUE,3
'=SUM(A1),gear,3,3,0.25,TRUE,2
"""


@both
def test_mended_workbook_differs_only_in_the_changed_cells(kind, tmp_path):
    original = TABLES / f"untidy.{kind}"
    data, warnings = mended_copy(original, "Cards", CHANGES)
    copy, before, after = saved(tmp_path / f"a.{kind}", data), parts(original.read_bytes()), parts(data)
    assert clean_text(read_sheet(copy, "Cards")) == MENDED
    assert read_sheet(copy, "Events") == read_sheet(original, "Events")
    assert list(after) == list(before)
    changed = {name for name in before if before[name] != after[name]}
    assert changed == ({"content.xml"} if kind == "ods" else {"xl/worksheets/sheet2.xml", "xl/workbook.xml"})
    assert all(words in b"".join(after.values()) for words in (b"Was 2", b"too strong?", b"SUM("))
    assert "row 7, column Victory Points: the copy has the new value in place of this cell's formula" in warnings[0]
    assert "other formula" in warnings[1]
    assert mended_copy(original, None, CHANGES, prefer=("cards",))[0] == data


def test_mended_xlsx_keeps_every_style_and_other_formula():
    original = TABLES / "untidy.xlsx"
    data, _ = mended_copy(original, "Cards", {("Tea", "cost"): 7, ("Tea", "chance"): 0.75})
    before, after = (
        {c.coordinate: (c.value, c.style_id) for row in openpyxl.load_workbook(file)["Cards"] for c in row}
        for file in (original, io.BytesIO(data))
    )
    assert after == before | {"D6": (7, before["D6"][1]), "F6": (0.75, before["F6"][1])}


def test_cells_that_share_a_replaced_formula_keep_it(tmp_path):
    plain = written(tmp_path / "a.xlsx", [["name", "cost", "points"], ["Tea", 1, 20], ["Bao", 2, 40]])
    chain = '<Override PartName="/xl/calcChain.xml" ContentType="application/xml"/>'
    link = '<Relationship Id="rId9" Type="calcChain" Target="calcChain.xml"/>'
    shared = edited(
        tmp_path / "b.xlsx",
        plain,
        (SHEET, "<v>20</v>", '<f t="shared" ref="C2:C3" si="0">B2*20*$B$2</f><v>20</v>'),
        (SHEET, "<v>40</v>", '<f t="shared" si="0"/><v>40</v>'),
        ("[Content_Types].xml", "</Types>", f"{chain}</Types>"),
        ("xl/_rels/workbook.xml.rels", "</Relationships>", f"{link}</Relationships>"),
        added={"xl/calcChain.xml": b"<calcChain/>"},
    )
    data, _ = mended_copy(shared, None, {("Tea", "points"): 3})
    assert [cell.value for cell in openpyxl.load_workbook(io.BytesIO(data)).active["C"]] == ["points", 3, "=B3*20*$B$2"]
    assert not any("calcChain" in name or b"calcChain" in content for name, content in parts(data).items())


def test_cell_that_the_xlsx_leaves_out_is_added_in_its_place(tmp_path):
    path = written(tmp_path / "a.xlsx", [["name", "cost", "points"], ["Tea", None, 2], ["Bao", 2, None]])
    data, warnings = mended_copy(path, None, {("Tea", "cost"): 5, ("Bao", "points"): 6})
    assert (read_sheet(saved(path, data)).rows, warnings) == ((("Tea", 5, 2), ("Bao", 2, 6)), [])


@both
@pytest.mark.parametrize(
    ("cell", "words"),
    [
        (("Te", "cost"), "no row 'Te'. Did you mean 'Tea'"),
        (("Total", "qty"), "no row 'Total'"),
        (("Tea", "cots"), "no column 'cots'. Did you mean 'cost'"),
        (("Gruel", "kind"), "row 8, column Kind: it is merged"),
    ],
)
def test_change_that_cannot_be_made_is_named(kind, cell, words):
    with pytest.raises(InputError, match=words):
        mended_copy(TABLES / f"untidy.{kind}", "Cards", {cell: 1})


def test_copies_need_their_column():
    with pytest.raises(InputError, match=r"no column 'copies'\. Add one"):
        mended_copy(TABLES / "untidy.ods", "Events", {("Rain", "copies"): 2})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_mended_csv_keeps_every_other_byte(encoding, end, tmp_path):
    form = 'sep=;\n"Café; draft"\n\nName;Text;Cost;Odds;Bonus\nThé;"a ""b"";\nc"; {};{};1\n\n{};x;"{}";5%{}\nTotal;;9'
    before, after = (
        form.format(*cells).replace("\n", end).encode(encoding)
        for cells in (["1,50", "10 %", "Bao", "2 €", ""], ["2,25", "12,5 %", '"\'=é;1"', "3 €", ";-2"])
    )
    changes = {("Thé", "cost"): 2.25, ("Thé", "odds"): 0.125, ("Bao", "cost"): 3, ("Bao", "bonus"): -2}
    path = saved(tmp_path / "a.csv", before)
    assert mended_copy(path, None, changes | {("Bao", "name"): "=é;1"}) == (after, [])
    assert read_sheet(saved(path, after)).rows == (("Thé", 'a "b"; c', 2.25, 0.125, 1), ("=é;1", "x", 3.0, 0.05, -2))


@pytest.mark.parametrize("value", [0, 100, 1000, -3, 1.125, 0.1, 1e-7])
@pytest.mark.parametrize("content", ["id,x\n1.0,1\n2.0,2", "id;x\n1;1\n2;2\n", 'id,x\n1,"1,5"\n2,2\n'])
def test_mended_number_reads_back(content, value, tmp_path):
    path = saved(tmp_path / "a.csv", content.encode())
    assert read_sheet(saved(path, mended_copy(path, None, {("2", "x"): value})[0])).rows[1] == (2, value)
