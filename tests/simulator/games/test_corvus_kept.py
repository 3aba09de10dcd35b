"""Tafl games as people keep them: OpenTafl's files, and typed lists with tags, comments and results."""

import json
import warnings
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import steelyard
from steelyard import InputError, SteelyardWarning
from steelyard.simulator.games.corvus.opentafl import read_rules
from steelyard.simulator.games.corvus.options import Rules

CASES = Path(__file__).parents[2] / "data" / "cases" / "files"
BRANDUBH = "/3t3/3t3/3T3/ttTKTtt/3T3/3t3/3t3/"
OPENING = "1. d2-b2 d3-f3\n2. d6-b6 Kd4-d3\n"
FINAL = "/3t3/1t5/3K1T1/ttT1Ttt/3T3/1t5/3t3/"
TRAP = "/2t4/7/2K4/2t4/7/5T1/7/"  # c1-c2 captures a weak king.
FLIGHT = "/7/K6/7/7/7/5t1/7/"  # f6-f5 a2-a1 wins.
FORK = "/2t4/7/tT1Tt2/7/7/5K1/7/"  # c1-c3 captures b3 and d3.


@pytest.fixture(scope="module")
def replay(tmp_path_factory):
    """Gives the table, with the warnings as `attrs["said"]`."""
    path = tmp_path_factory.mktemp("kept") / "game.otg"

    def play(text, **rules):
        path.write_text(text, encoding="utf-8")
        with warnings.catch_warnings(record=True, action="always", category=SteelyardWarning) as caught:
            games = steelyard.replay(path, rules=rules)
        games.attrs["said"] = [str(warning.message) for warning in caught]
        return games

    return play


@pytest.fixture
def game(replay):
    def play(text, **rules):
        games = replay(text, **{"preset": "brandubh"} | rules)
        assert len(games) == 1
        return games.iloc[0]

    return play


@pytest.mark.parametrize(
    ("name", "stated"),
    [
        ("brandubh.otg", {}),
        ("brandubh_king_letter.txt", {}),
        ("brandubh_resigned.txt", {"stated_winners": [1], "stated_end": "resignation"}),
    ],
)
def test_case_replays(command, name, stated):
    done = command("replay --json --rule preset=brandubh", CASES / name)
    assert done.code == 0
    assert json.loads(done.out) == {"winners": [], "end": None, "length": 4, "scores": [0, 0], "final": FINAL} | stated


def test_case_with_a_marked_capture_of_the_king(command):
    done = command(f"replay --json --rule preset=brandubh --rule setup={TRAP}", CASES / "king_capture_marked.txt")
    assert (done.code, json.loads(done.out)["end"], json.loads(done.out)["winners"]) == (0, "king_captured", [0])


def test_command_says_who_resigned(command):
    done = command("replay --rule preset=brandubh", CASES / "brandubh_resigned.txt")
    assert "not ended by the rules: the attackers resigned, so the defenders won" in done.out


def test_file_brings_its_own_rules_and_they_outrank_those_given(command):
    assert command("replay", CASES / "brandubh.otg").code == 0
    done = command("replay --rule preset=brandubh", CASES / "brandubh.otg")
    assert "played with king_strength=strong_by_throne, repetition=draw, and not with king_strength=" in done.err


SPELLINGS = {
    "PGN tags": f'[Event "Club [1] \\"night\\""]\n[White "Åsa"]\n[Result "*"]\n\n{OPENING} *',
    "tags without brackets": f"Event: Club night\nDate: 1, 2, 2026\nBlack: Bo\n{OPENING}",
    "a first line in braces": f"{{Club night}}\n{OPENING}",
    "braces over lines": "{\nClub night\n}\n1. d2-b2 {not\n1. d2-c2, 1, 0, White\n} d3-f3 2. d6-b6 d4-d3",
    "variations": "1. d2-b2 (1. d2-c2 (1. d2-e2) d3-b3) 1... d3-f3 $1 2. d6-b6 d4-d3",
    "semicolons as comments": "; d2-b2 is usual\n1. d2-b2 d3-f3 ; 2 ways, white\n2. d6-b6 d4-d3 ;white won room",
    "semicolons between moves": "d2-b2; d3-f3;\n2; d6-b6;Kd4-d3;;",
    "slashes": "// Club night\nd2-b2 d3-f3 // usual\nd6-b6 d4-d3",
    "comments that look like tags": "d2-b2 [Note: usual] d3-f3 [White: good]\nd6-b6 [Better: d6-c6] d4-d3",
    "a result in a comment on an early move": "d2-b2 {white wins} d3-f3 d6-b6 d4-d3 {king escapes}",
    "marks and dashes": "1. D2–B2!? D3—F3 !\n2. td6−b6+ KD4-D3-",
    "a table": "Move\tBlack\tWhite\n---\n1\td2-b2\td3-f3\n2\td6-b6\xa0d4-d3 0:35",
    "OpenTafl's commentary": (
        "[start-comment:One.\n\n1. Two.]\n1. d2-b2 d3-f3 \n[3600 30/3 a \\] (b\n\n2. d6-c6 [1]|3590 30/3 result: 1]\n\n"
        "1a.1.1a. d2-c2 d3-b3\n[|]\n1b.1.1a.1.1a. ..... d3-c3 [a\nb]\n2. d6-b6 Kd4-d3 \n[|]\n"
    ),
}


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_game_reads_the_same_with(replay, text):
    games = replay(text, preset="brandubh")
    assert games[["ok", "length", "final", "stated_winners"]].values.tolist() == [[True, 4, FINAL, None]]
    assert games.attrs["said"] == []


RESULTS = [
    *((f"{OPENING}{end}", [1], "resignation") for end in ("3. Resigns.", "3. ---", "{Black resigns}", "resigned 0-1")),
    *((f"{OPENING}3. b2-c2{end}", [0], "resignation") for end in (" resigned", "---", " ---", "; resigns")),
    *((f"{OPENING}{end}", [], None) for end in ("1/2-1/2", "½–½", "3.\tdraw", ", draw agreed", "\n[result:0]")),
    *((f"{OPENING}{end}", [1], None) for end in ("White won.", "the defenders win", "Winner: White", "black lost")),
    (f"{OPENING}3. timeout", [1], "timeout"),
    (f"{OPENING}Black wins on time", [0], "timeout"),
    (f"{OPENING}White resigned", [0], "resignation"),
    (f"[result:1]\n{OPENING}3. resigned", [0], "resignation"),
    (f"[result:-1]\n[termination:Black resigns]\n{OPENING}", [1], "resignation"),
    (f"[Result draw]\n{OPENING}", [], None),
    (f'[White "A"]\n[Black "B"]\n[Result "1-0"]\n{OPENING}1-0', [1], None),
    (f'[Attackers "A"]\n[Defenders "B"]\n{OPENING}1-0', [0], None),
    (f"{OPENING}1-0, white won", [1], None),
    ("d2-b2 timeout,0,0,Black", [0], "timeout"),
]


@pytest.mark.parametrize(("text", "winners", "end"), RESULTS)
def test_players_result_is_kept_apart_from_the_rules(replay, text, winners, end):
    games = replay(text, preset="brandubh")
    columns = ["ok", "winners", "end", "stated_winners", "stated_end"]
    assert (games[columns].values.tolist(), games.attrs["said"]) == ([[True, [], None, winners, end]], [])


def test_who_resigned_follows_from_who_began(game):
    assert game("1. d3-f3 d2-b2 2. resigned", first_move="defenders").stated_winners == [0]


@pytest.mark.parametrize(("end", "winners", "first"), [("1-0", [0], "attackers"), ("resigns 1-0", [1], "defenders")])
def test_score_that_nothing_explains_gets_a_warning(replay, end, winners, first):
    games = replay(OPENING + end, preset="brandubh")
    assert games.stated_winners[1] == winners
    assert f"read with the {first} first" in games.attrs["said"][0]


@pytest.mark.parametrize(
    ("text", "ok"),
    [
        *((f"f6-f5 Ka2-a1{end}", True) for end in ("--", "++", " 0-1", " white won", " resigned", " king escaped")),
        *((f"f6-f5 Ka2-a1 {end}", False) for end in ("1-0", "draw", "black won", "white resigns", "king captured")),
        *((f"[result:{result}]\nf6-f5 Ka2-a1", result in ("-1", "?")) for result in ("1", "0", "-1", "?")),
        *((f"f6-f5{end}", False) for end in ("++", "++ a2-a1", " a2-a3--", " king captured", " draw, white won")),
        ("[result:1]\nf6-f5 black resigns", False),
    ],
)
def test_result_must_agree_with_the_rules_and_itself(game, text, ok):
    assert game(text, setup=FLIGHT).ok == ok


@pytest.mark.parametrize(
    ("setup", "move", "ok"),
    [
        *((TRAP, f"c1-c2{marks}", True) for marks in ("", "xc3", "xKc3++", "x", "xK", " x c3")),
        *((TRAP, move, False) for move in ("c1-c2xc4", "c1-c2xx", "c1-b1xc3", "c1-b1xK", "Kc1-c2")),
        *((FORK, f"c1-c3{marks}", True) for marks in ("xb3/d3", "xd3xb3", "xb3,d3", "xx", "x f6-f5", "xx Kf6-f5")),
        *((FORK, move, False) for move in ("c1-c3xb3", "c1-c3xxx", "c1-c2x", "c1xc2", "c1-c3xb3/d3/f6")),
    ],
)
def test_captures_and_letters_are_checked(game, setup, move, ok):
    assert game(move, setup=setup).ok == ok


def test_file_k_is_not_the_kings_letter(game):
    assert game("k4-k2 Kk10-k9 k2-k3", preset="corvus", setup="/11/11/11/10t/11/11/11/11/11/10K/11/").length == 3


@pytest.mark.parametrize(
    ("text", "winners"),
    [
        (f'[Result "draw"]\n{OPENING}[Result "white"]\n{OPENING}[Result "black"]\n{OPENING}', [[], [1], [0]]),
        (f"{OPENING}\n[result:1]\n{OPENING}", [None, [0]]),
        (f"{OPENING}Result: draw\n\n{OPENING}\nResult: white won\n{OPENING}", [[], [1], None]),
        ("d2-b2 resigned\nd2-b2 d3-f3 resigned\n1. resigned", [[0], [1], [1]]),
        ("Game 1\nd2-b2\nGame 2\nd2-b2\n-----\nd2-b2\n[Event: Last]\nd2-b2", [None] * 4),
        (f"{OPENING}draw\n\n# White won\n{OPENING}", [[], None]),
        (f"[result:1]\n[rules:dim:7 start:{BRANDUBH}]\n[result:0]\n[rules:dim:7 start:{BRANDUBH}]\n", [[0], []]),
    ],
)
def test_each_game_of_a_file_has_its_own_result(replay, text, winners):
    games = replay(text, preset="brandubh")
    assert (games.stated_winners.tolist(), games.ok.all()) == (winners, True)


@pytest.mark.parametrize("tag", ['[Variant "Brandubh"]', "[variant:Brandub 7x7]", "Rules: brandubh tafl"])
def test_variant_picks_a_preset_for_the_games_that_follow(replay, tag):
    assert replay(f"{tag}\n{OPENING}{OPENING}d2-b2,0,0,White").ok.tolist() == [True] * 3


@pytest.mark.parametrize(("tag", "said"), [('[Variant "Tablut 11x11"]', "'Tablut 11x11'"), ("King: weak", "tag King")])
def test_tag_that_may_be_a_rule_is_named_once(replay, tag, said):
    [warning] = replay(f"{tag}\n{OPENING}" * 2, preset="brandubh").attrs["said"]
    assert said in warning


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[{"game": "corvus", "moves": []}]', "line 1: this is a JSON array"),
        ('[\n  {\n    "game": "corvus"\n  }\n]', "line 1: this is a JSON array"),
        ('{\n  "game": "corvus"\n}', "line 1: this is not JSON"),
        ('{game: "corvus"}', "line 1: this is not JSON"),
        ('# games\n{"game": "corvus", "moves": []}', "line 2: a JSON record cannot follow"),
        (f"d2-b2\n{{oops\n{OPENING}", "line 2: the { that opens"),
        (f"[result:2]\n{OPENING}", "line 1: '2' is not a result"),
        ("1. d2-b2 resigned\n2. d6-b6", "line 2: move 2 follows 'resigned'"),
        ("Black: d2-b2", "'Black:', is not a Corvus move"),
        ("d2-b2,1,0,White won", "an archive row holds"),
        ("d2-b2; d3-f", "'d3-f', is not a Corvus move"),
        ("1. d2-b2\n[variant:tablut]\n1... d3-f3", "line 2: rules and a position stand before"),
        ("1. d2^d4", "is a jump"),
        ("d2=b2", "is a berserk move"),
        ("1. Nd3-f3", "a move of a knight"),
        *(
            (f"[rules:{rules}]\n{OPENING}", f"line 1: .*{named}")
            for rules, named in {
                "dim:13 start:/13/": "'dim:13'",
                f"dim:9 start:{BRANDUBH}": "dim:9, but the position has 7",
                "dim:7": "no start",
                f"dim:7 start:{BRANDUBH.replace('tt', 'tc')}": "a commander",
                f"dim:7 start:{BRANDUBH} fly:y": "'fly:y'",
                f"dim:7 ks:q start:{BRANDUBH}": "'ks:q'",
                f"dim:7 spd:far start:{BRANDUBH}": "'spd:far'",
                f"dim:7 afor:d1,d2, start:{BRANDUBH}": "fortresses",
                f"dim:7 cor:a1, start:{BRANDUBH}": "'cor:a1,'",
                f"dim:7 cor: start:{BRANDUBH}": "'cor:'",
                f"dim:7 cen:b2, start:{BRANDUBH}": "'cen:b2,'",
                "dim:7 cen: start:/7/7/2K4/3t3/7/7/7/": "cen: .no throne",
            }.items()
        ),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(game, text, message):
    with pytest.raises(InputError, match=message):
        game(text)


SCRAPS = [*'[]{}()|;#:"\n x/-*,\\', "1.", "1-0", "d2-b2", "Kd4", "resigned", "result:", "rules:", "spd:", ",0,0,", "½"]


@given(st.lists(st.sampled_from([*SCRAPS, f"dim:7 start:{BRANDUBH}", "position:"]), max_size=12))
def test_any_text_is_read_or_refused(replay, scraps):
    try:
        assert len(replay("".join(scraps), preset="brandubh"))
    except InputError as error:
        assert "game.otg" in str(error)


# OpenTafl's rules


def test_rules_string_with_no_keys_is_fetlar():
    options, gaps = read_rules(f"dim:11 start:{Rules().setup}", None)
    assert (Rules(preset="fetlar").model_dump(exclude={"preset", "max_plies"}), []) == (options, gaps)


@pytest.mark.parametrize(
    ("keys", "changed"),
    [
        ("name:My Tafl nj:n cj:n aforh: spd:-1 cenh: cen:d4, cor:a1,g1,a7,g7, cenp:tcnkmgTCNKMG swf:n", {}),
        ("atkf:n surf:n tfr:i", {"first_move": "defenders", "encirclement": False, "repetition": "none"}),
        ("esc:e cor: ks:c", {"escape": "edge", "king_strength": "strong_by_throne"}),
        ("ks:n cenhe:", {"king_strength": "weak", "throne_hostile": False}),
        ("ks:m cens:", {"edge_traps_king": True, "throne_reentry": False}),
        ("ka:n cenh: sw:s efe:y", {"king_armed": False, "shieldwall": True, "exit_fort": True}),
    ],
)
def test_keys_become_options(keys, changed):
    plain, _ = read_rules(f"dim:7 start:{BRANDUBH}", None)
    assert read_rules(f"dim:7 {keys} start:{BRANDUBH}", None) == (plain | changed, [])


@pytest.mark.parametrize(
    "head",
    [
        f"[rules:dim:7 ks:c start:{FLIGHT}]",
        "[rules:dim:7 starti:/7/5t1/7/7/7/K6/7/]",
        f"[rules:dim:7 starti:{BRANDUBH}]\n[position:{FLIGHT}]",
        f"dim:7 start:{BRANDUBH}\n{FLIGHT}",
        f'[SetUp "1"]\n[FEN "{FLIGHT}"]',
    ],
)
def test_position_comes_from(replay, head):
    assert replay(f"{head}\n1. f6-f5 Ka2-a1").end.tolist() == ["king_escaped"]


# Each has a start at which g6-f6 is an idle move, and a line of play whose last move meets the rule.
GAPS = {
    "tfr:w": ("/7/1K5/7/7/7/6t/7/", "g6-g5 b2-b3 g5-g6 b3-b2 " * 2),
    "cen:": ("/3t3/1K5/7/7/7/6t/7/", "d1-d4"),
    "cens:tK": ("/3t3/1K5/7/7/7/6t/7/", "d1-d4"),
    "cenp:K": ("/3t3/1K5/7/7/7/6t/7/", "d1-d5"),
    "cenre:tT": ("/7/3K3/7/7/7/6t/7/", "g6-g5 d2-d6"),
    "cenhe:t": ("/3t3/1K5/3T3/7/7/6t/7/", "d1-d2"),
    "cenhe:tT": ("/3t3/7/2tKt2/7/7/6t/7/", "d1-d2"),
    "ks:w": ("/3t3/7/3K3/7/7/6t/7/", "d1-d2"),
    "cenh:tT": ("/3t3/7/3T3/3K3/7/6t/7/", "d1-d2"),
    "ka:n": ("/3T3/7/3t3/3K3/7/6t/7/", "g6-g5 d1-d2"),
    "ka:h": ("/2T4/7/2t4/2K4/7/6t/7/", "g6-g5 c1-c2"),
    "ka:a": ("/2K4/7/2t4/2T4/7/6t/7/", "g6-g5 c1-c2"),
    "linc:y": ("/3t3/7/3T3/2tKt2/3t3/6t/1T5/", "d1-d2"),
    "esc:e": ("/1T1t3/7/2K4/7/7/6t/7/", "d1-c1"),
    "corh:t": ("/1T1t3/7/2K4/7/7/6t/7/", "d1-c1"),
    "cors:tK": ("/3t3/7/2K4/7/7/6t/7/", "d1-a1"),
    "corp:": ("/7/K6/7/7/7/6t/7/", "g6-g5 a2-a1"),
    "sw:w": ("/1TT1t2/1tt4/7/7/2K4/6t/7/", "e1-d1"),
    "swf:n sw:s": ("/1tTTt2/2t4/3t3/7/2K4/6t/7/", "d3-d2"),
    "kj:r": ("/7/7/3t3/3K3/7/6t/7/", "g6-g5 d4-d2"),
    "ber:c": (FORK.replace("5K1", "1K4t"), "c1-c3"),
    "spd:2": ("/7/1K5/7/7/7/6t/7/", "g6-g3"),
    "spd:-1,-1,-1,-1,-1,-1,-1,1,": ("/7/1K5/7/7/7/6t/7/", "g6-g2 b2-b4"),
}


@pytest.mark.parametrize("keys", GAPS)
def test_rule_that_corvus_lacks_is_named_and_stops_the_move_that_it_bears_on(replay, keys):
    (start, moves), name = GAPS[keys], keys.split()[0]
    head = f"[rules:dim:7 {keys} start:{start}]\n"
    idle = replay(f"{head}1. g6-f6")
    assert (idle.ok.tolist(), [name in warning for warning in idle.attrs["said"]]) == ([True], [True])
    with pytest.raises(InputError, match=f"move {len(moves.split())}: Corvus lacks the rule .*{name}"):
        replay(head + moves)
