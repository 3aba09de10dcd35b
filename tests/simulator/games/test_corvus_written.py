"""Games and boards as people write them: typed lists of moves, rows of an archive, and drawn setups."""

import pytest

import steelyard
from steelyard import InputError
from support import begin

MOVES = "d1-d3 e5-e2 g1-g3 f4-c4 g3-e3xe2"
FINAL = "/4tt1t3/5t5/3tt6/t1T7t/t4TT3t/tt1TTKTT1tt/t3TTT3t/t4T4t/11/5t5/3ttttt3/"
ROW = f"{MOVES},1,0,Ongoing"
ESCAPE = {"setup": "/5/K4/5/3t1/5/", "first_move": "defenders"}


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "written.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def replay(saved):
    return lambda content, **rules: steelyard.replay(saved(content), rules=rules)


SPELLINGS = {
    "no numbers": MOVES,
    "a number to a pair": "1. d1-d3 e5-e2\n2. g1-g3 f4-c4\n3. g3-e3xe2\n",
    "a number to a move": "1) d1-d3\n2) e5-e2\n3) g1-g3\n4) f4-c4\n5) g3-e3xe2",
    "numbers without spaces": "1.d1-d3 e5-e2 2.g1-g3 f4-c4 3.g3-e3xe2",
    "numbered replies": "1. d1-d3\n1... e5-e2\n2. g1-g3\n2... f4-c4\n3. g3-e3xe2",
    "numbered replies with a space": "1. d1-d3\n1. ... e5-e2\n2. g1-g3\n2. … f4-c4\n3. g3-e3xe2",
    "upper case": MOVES.upper(),
    "captures left out": MOVES.removesuffix("xe2"),
    "commas": MOVES.replace(" ", ", "),
    "spaces and typographic signs": MOVES.replace("-", " – ").replace("x", " × "),
    "comments": "# Club night\nd1-d3 e5-e2  # usual\n\ng1-g3 f4-c4 g3-e3xe2",
    "Notepad": MOVES.replace(" ", "\r\n").encode("utf-16"),
    "row": ROW,
    "row in upper case": ROW.upper(),
    "row with a timeout": f"{MOVES} timeout,1,0,Black",
    "row that names a capture twice": f"{MOVES}xe2,2,0,Draw",
    "row without a result": f"{MOVES},1,0,",
    "row from a spreadsheet": f'\ufeffsep=;\r\n"{MOVES}";1,0;0;"Ongoing";\r\n;;;;\r\n',
    "row with tabs": ROW.replace(",", "\t"),
}


@pytest.mark.parametrize("content", SPELLINGS.values(), ids=SPELLINGS)
def test_game_reads_the_same_with(replay, content):
    assert replay(content)[["ok", "length", "scores", "final"]].values.tolist() == [[True, 5, [1, 0], FINAL]]


@pytest.mark.parametrize("one", ["1", "01"])
def test_typed_game_runs_on_until_the_numbering_starts_again(replay, one):
    games = replay(f"{one}. d1-d3 e5-e2\n2. g1-g3\n\n{one}. d1-d2\n")
    assert games.length.to_dict() == {1: 3, 4: 1}


def test_archive_has_a_game_to_a_line(replay):
    assert replay(f"{ROW}\n\ntimeout,0,0,\nd1-d2,0,0,White\n").length.to_dict() == {1: 5, 3: 0, 4: 1}


FAULTS = {
    "illegal move": ("1. d1-d3 e5-e2\n2. g1-g3 f4-f2\n3. g3-e3", 2, 4, "f2 is in the way"),
    "wrong side": ("d1-d3\nd3-d4", 2, 2, "the defenders are to move"),
    "square off the board": ("d1-d3\n\ne5-e12", 3, 2, "e12 is not on the board"),
    "wrong capture": (MOVES.replace("xe2", "xe4"), 1, 5, "captures e2, but is written as capturing e4"),
    "capture too many": (f"{MOVES}xd3", 1, 5, "captures e2, but is written as capturing d3 and e2"),
    "capture that is none": ("d1-d3\ne5-e2xe1", 2, 2, "captures nothing"),
    "capture missing from a row": (ROW.replace("xe2", ""), 1, 5, "written as capturing nothing"),
}


@pytest.mark.parametrize(("content", "line", "move", "reason"), FAULTS.values(), ids=FAULTS)
def test_fault_is_named_by_line_and_move(replay, content, line, move, reason):
    games = replay(content)
    assert (games.illegal.to_dict(), games.ok[line]) == ({line: move}, False)
    assert reason in games.reason[line]


def test_fault_in_one_row_leaves_the_others_to_be_played(replay):
    assert replay(f"{ROW}\nd1-e2,0,0,Draw\n{ROW}").ok.tolist() == [True, False, True]


@pytest.mark.parametrize("counts", ["0,0", "0,1", "2,0"])
def test_row_must_count_each_sides_capture_marks(replay, counts):
    assert "capture marks" in replay(f"{MOVES},{counts},Ongoing").problem[1]


def test_counts_are_the_attackers_first_even_if_the_defenders_begin(replay):
    assert replay("d4-b4xb3,0,1,Ongoing", setup="/5/1K3/1t3/3T1/3t1/", first_move="defenders").ok[1]


@pytest.mark.parametrize(("result", "ok"), [("White", True), ("Black", False), ("Draw", False)])
def test_recorded_result_must_agree_with_an_ending_by_rule(replay, result, ok):
    game = replay(f"a2-a1,0,0,{result}", **ESCAPE).loc[1]
    assert (game.end, game.ok) == ("king_escaped", ok)


def test_move_after_the_end_is_a_fault(replay):
    assert "already ended, as king_escaped" in replay("a2-a1 d4-d3", **ESCAPE).reason[1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("d1-d3\ne5-e", "line 2: move 2, 'e5-e', is not a Corvus move"),
        (f"{ROW}\n{MOVES},1,0,Blak", "line 2: the result is Black, White, Draw or Ongoing"),
        (f"{ROW}\n{MOVES},1,White", "line 2: an archive row holds"),
        (f"{MOVES},n/a,0,White", "line 1: an archive row holds"),
        ("d1-d3 timeout e5-e2,0,0,White", "line 1: move 2 follows a timeout"),
        ("# nothing yet\n", "holds no records"),
    ],
)
def test_unreadable_game_is_refused_with_its_place(replay, content, message):
    with pytest.raises(InputError, match=message):
        replay(content)


def test_command_exits_with_1_and_names_the_line_and_move(command, saved):
    done = command("replay --rule preset=copenhagen", saved("1. d1-d3 e5-e2\n2. g1-h2\n"))
    assert done.code == 1
    assert "line 2" in (done.out + done.err).lower()
    assert "move 3" in done.out + done.err


# Drawn setups

POSITION = "/1t3/5/2KT1/5/3t1/"
DRAWING = ". . . t .\n. . . . .\n. . K T .\n. . . . .\n. t . . .\n"
ROWS = DRAWING.splitlines()
DRAWINGS = {
    "spaces": DRAWING,
    "no spaces": DRAWING.replace(" ", ""),
    "numbers and letters": "".join(f"{5 - n} {row}\n" for n, row in enumerate(ROWS)) + "  a b c d e\n",
    "rank 1 at the top": "  A B C D E\n" + "".join(f"{n} {row} {n}\n" for n, row in enumerate(ROWS[::-1], 1)),
    "a border": "+-----+\n" + "".join(f"|{row}|\n" for row in ROWS) + "+-----+\n",
    "plus signs for empty squares": DRAWING.replace(".", "+"),
    "a comment and blank lines": f"# A small board\n\n{DRAWING}\n\n",
    "Notepad": DRAWING.replace("\n", "\r\n").encode("utf-16"),
    "notation instead": f"{POSITION}\n",
}


@pytest.mark.parametrize("content", DRAWINGS.values(), ids=DRAWINGS)
def test_setup_is_read_from_a_drawing_with(saved, content):
    assert begin("corvus", {"setup": str(saved(content))}).frame()["position"] == POSITION


def test_drawing_of_the_largest_board_has_row_numbers_of_two_digits(saved):
    rows = {11: "....t......", 10: ".T.........", 6: ".....K....."}
    drawing = "\n".join(f"{rank:2} {rows.get(rank, '.' * 11)}" for rank in range(11, 0, -1))
    position = begin("corvus", {"setup": saved(drawing)}).frame()["position"]
    assert position == "/11/11/11/11/11/5K5/11/11/11/1T9/4t6/"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (DRAWING.replace("K", "Q"), "line 3 holds 'Q'"),
        (DRAWING.replace("K T", "K"), "line 3 has 4 squares"),
        (DRAWING.replace("K", "."), "one king, and this one has 0"),
        ("".join(f"{n} {row}\n" for n, row in zip("12435", ROWS, strict=True)), "number the rows from 1 to 5"),
        ("\n", "holds no board"),
    ],
)
def test_faulty_drawing_is_refused_with_the_file_and_the_cause(saved, content, message):
    with pytest.raises(InputError, match=f"written.txt.*{message}"):
        begin("corvus", {"setup": str(saved(content))})


def test_missing_drawing_is_refused_by_name(tmp_path):
    with pytest.raises(InputError, match=r"absent\.txt"):
        begin("corvus", {"setup": str(tmp_path / "absent.txt")})
