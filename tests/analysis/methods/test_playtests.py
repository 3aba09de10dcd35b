import pytest

import steelyard

PLAIN = "winner,players,length\nfarmer,2,30\nravens,2,20\nravens,3,40\ndraw,3,\n"


@pytest.fixture
def beside_casual(tmp_path):
    def read(text, encoding="utf-8"):
        (path := tmp_path / "real.csv").write_bytes(text.encode(encoding))
        return steelyard.check("coraxis", games=50, playtests=path).playtests.query("rung == 'casual'")

    return read


def seen(table):
    return {(row.players, row.outcome): row.seen for row in table.itertuples() if row.seen}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (PLAIN, "utf-8"),
        (PLAIN.replace(",", "\t"), "utf-16"),
        ("Our games\r\n\r\n" + PLAIN.replace(",", ";").replace("\n", "\r\n").upper(), "utf-8-sig"),
        ("Date,Length,Players,Winner\nMay,30,2.0,The Farmer\n,20,2,raven\n,40,3,seat 2\n,,3,tie\n", "utf-8"),
        ("winner,players,length\n0,2,30\n1.0,2,20\n1+2,3,40\nnobody,3,N/A\n", "utf-8"),
    ],
)
def test_playtests_are_read_as_spreadsheets_save_them(beside_casual, text, encoding):
    table = beside_casual(text, encoding)
    assert seen(table) == {(2, "farmer"): 1, (2, "ravens"): 1, (3, "ravens"): 1, (3, "draw"): 1}
    assert set(table["playtest_length"]) == {25, 40}


def test_without_a_count_the_players_are_those_asked_about(beside_casual):
    assert seen(beside_casual("winner\nfarmer\nfarmer & ravens\n")) == {(3, "farmer"): 1, (3, "shared"): 1}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("famer,2,9", "row 6, column winner.*farmer"),
        ("2,2,9", "numbered 0 to 1"),
        (",2,9", "column winner: it is empty"),
        ("farmer,,9", "column players: it is empty"),
        ("farmer,7,9", "column players: it cannot be 7"),
        ("farmer,2,long", "column length"),
    ],
)
def test_a_bad_row_is_named(beside_casual, row, message):
    with pytest.raises(steelyard.InputError, match=message):
        beside_casual(PLAIN + row)


def test_a_string_of_farmer_wins_rules_out_random_play(command, tmp_path):
    (tmp_path / "real.csv").write_text("winner\n" + "farmer\n" * 12)
    rows = command("check coraxis --games 200 --playtests real.csv --json").json()["playtests"]
    assert {row["rung"] for row in rows} == {"random", "novice", "casual", "expert"}
    assert not any(row["plausible"] for row in rows if row["rung"] == "random")
