"""The viewer of single games: what it tells, and how it behaves in a browser."""

import json
import random
import re
import statistics
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

import numpy as np
import pytest

import steelyard
from models import codex
from steelyard.reports.games import drawing_of
from steelyard.reports.html import viewer as viewing
from steelyard.reports.text.labels import Labels
from steelyard.simulator.plain.fields import keep_changes, readable
from steelyard.simulator.storage.store import Store
from support import DATA, begin, deal

EXAMPLES = Path(__file__).parents[2] / "examples"
AWKWARD = "</script><!--<img src=x onerror=alert(1)>"
MISPLACED = """() => {
  const faults = document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : [];
  const shared = (a, b) => Math.min(
    Math.min(a.right, b.right) - Math.max(a.left, b.left), Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top));
  for (const svg of document.querySelectorAll(".viewer svg")) {
    const edge = svg.getBoundingClientRect();
    const texts = [...svg.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
    texts.forEach(([words, box], n) => {
      if (Math.max(edge.left - box.left, box.right - edge.right, edge.top - box.top, box.bottom - edge.bottom) > 1)
        faults.push(`${words} is clipped`);
      for (const [other, its] of texts.slice(n + 1)) if (shared(box, its) > 1) faults.push(`${words} is on ${other}`);
    });
  }
  return faults;
}"""


def read(folder):
    return Store.open(folder).manifest, json.loads((folder / "sample.json").read_text("utf-8"))["examples"]


@pytest.fixture(scope="module")
def kept(tmp_path_factory):
    """The metadata and the examples of a few random games."""
    found = {}

    def keep(game):
        if game not in found:
            folder, spec = tmp_path_factory.mktemp("run"), str(EXAMPLES / game) if game.endswith(".py") else game
            steelyard.simulate(spec, strategy="random", games=9, workers=1, out=folder)
            found[game] = read(folder)
        return found[game]

    return keep


@pytest.fixture
def page_of(tmp_path):
    def write(metadata, examples):
        style = viewing.TEMPLATES.get_template("page.css").render()
        head = f'<!doctype html><meta charset="utf-8"><style>{style}</style><main>'
        (path := tmp_path / "viewer.html").write_text(head + str(viewing.viewer(metadata, examples)), "utf-8")
        return path

    return write


def story_of(metadata, example):
    return drawing_of(metadata).Telling(Labels(metadata), example)


def played(metadata, match, moves):
    frames = [match.frame()]
    for move in moves:
        match.play(move)
        frames.append(match.frame())
    return story_of(metadata, {"frames": frames, "moves": moves, "result": match.result()})


def of_fields(*states, move="go", texts=None):
    """An example that goes through these states."""
    texts = texts or [""] * len(states)
    frames = [
        {"seat": 0, "scores": [0, 0], "text": text, "fields": readable(state)}
        for state, text in zip(states, texts, strict=True)
    ]
    keep_changes(frames)
    result = {"winners": [1], "end": "won", "length": len(states) - 1, "scores": [0, 0]}
    return {"label": "A game", "index": 0, "frames": frames, "moves": [move] * (len(states) - 1), "result": result}


# Built-in games


def test_the_example_in_the_coraxis_rulebook_is_told(kept):
    first = ["leaf", "raven", "wind", "worm", "raven", "apple", "pear", "leaf", "cat", "wife", "raven"]
    rest = deal("coraxis").start["table"]
    for tile in first:
        rest.remove(tile)
    nests = [["apple", "pear", "plum"] * 3, ["cherry"] * 5 + ["pear", "plum"] * 2]
    match = begin("coraxis", {}, {"table": first + rest, "nests": nests})
    story = played(kept("coraxis")[0], match, [*map(str, [0, 1, 2, 3, 4, 5, 6, 7, 6, 5, 8, 9, 3, 5, 10])])
    assert [story.action(step) for step in (1, 6, 12)] == [
        f"turned over {tile}" for tile in ("a leaf", "an apple", "the farmer's wife")
    ]
    assert story.changes(3) == ["Face up in this turn: leaf, raven and wind."]
    assert story.changes(4) == [
        "A raven moved onto a worm to eat.",
        "The wind blew a leaf out of the game.",
        "The turn passed to the first raven player.",
    ]
    assert story.changes(8)[0] == "A raven fetched an apple for the nest, and took its place on the table."
    assert "<mark>apple 1 of 3</mark>" in "".join(story.picture(8))
    assert story.changes(11)[:2] == [
        "The cat ended the turn at once.",
        "It chased off 1 eating raven. Its worm left the game.",
    ]
    assert story.changes(15)[0] == "The farmer caught 3 ravens, and the farmer's wife left the table too."
    assert "".join(story.picture(15)).count(">caught<") == 3
    assert [story.score(15, seat) for seat in (0, 1)] == ["3 of 6 ravens caught", "1 of 9 nest cards filled"]


@pytest.mark.parametrize("index", range(4))
def test_codex_points_from_cards_and_the_trigger_agree_with_the_model(kept, index):
    match, rng = deal("codex", index=index), random.Random(index)
    model, moves, points = codex.Model({}, match.start), [], []
    while legal := model.moves():
        model.play(move := rng.choice([move for move in legal if index and "front" in move] or legal))
        moves.append(move)
        points.append([area.points for area in model.areas])
    story = played(kept("codex")[0], match, moves)
    assert story.points[1:] == points
    [trigger] = [told for step in range(len(moves)) for told in story.changes(step + 1) if "triggered" in told]
    assert trigger.startswith({"points": "Reaching 20 points", "decks_empty": "Both decks"}[model.end])
    total, own = model.total(1), points[-1][1]
    assert story.score(len(moves), 1) == f"{total} points: {own} from cards, {total - own} from objectives"


def test_a_codex_placement_is_named_and_ringed(kept):
    metadata, [example, *_] = kept("codex")
    story = story_of(metadata, example)
    step, move = next((n, move) for n, move in enumerate(example["moves"], 1) if " front " in move)
    card = example["frames"][step]["areas"][example["frames"][step - 1]["seat"]][-1]
    deck = "gold" if card["id"] > 40 else "resource"
    assert story.action(step) == f"placed {deck} card {move.split()[1]} ({card['kingdom']}) face up"
    rings = re.findall(r'translate\((\S+) (\S+)\)"><rect x="-4"', "".join(story.picture(step)))
    assert rings == [(str(84 * card["x"]), str(-48 * card["y"]))]


def test_a_corvus_capture_is_told(kept):
    story = played(kept("corvus")[0], begin("corvus"), ["d1-d3", "f4-e4", "k4-f4", "f8-i8", "a4-d4"])
    assert story.action(2) == "moved a soldier from f4 to e4"
    assert (story.changes(4), story.changes(5)) == ([], ["They captured 1 defender, on e4."])
    assert "".join(story.picture(5)).count("×") == 1
    assert story.score(5, 0) == "1 soldier captured"


@pytest.mark.parametrize("game", ["coraxis", "codex", "corvus"])
def test_the_words_of_a_built_in_game_hold_no_code(kept, game):
    metadata, examples = kept(game)
    page = str(viewing.viewer(metadata, examples))
    data = json.loads(re.search(r'json">(.*?)</script>', page)[1])
    words = re.sub("<[^>]*>", " ", " ".join([*data["pieces"], *(game["outcome"] for game in data["games"])]))
    assert not re.findall(r"(?i)\bseat|\w_\w|\bNone\b|[][{}]|\bplies\b|\d-[a-k]\d", words)


def test_frames_of_the_first_release_still_draw():
    metadata, examples = read(DATA / "format-1" / "run")
    assert f"Step {len(examples[0]['moves'])} of {len(examples[0]['moves'])}" in viewing.viewer(metadata, examples)


# A designer's game


class Suit(Enum):
    RED_HEARTS = 1


@dataclass(frozen=True)
class Card:
    name: str
    cost: int


class Holder:
    def __init__(self, **values):
        vars(self).update(values)


def test_fields_read_as_words():
    game = Holder(at_stake=3, hands=[[Card("Dragon", 4), ("R", 7)], []], stock={"ore": 2}, seen={10, 9}, over=False)
    vars(game).update(trump=Suit.RED_HEARTS, grid=np.eye(2, dtype=int), deck=list(range(200)), rule=len)
    game.players = [Holder(game=game, coins=1, pets=[Holder(name="Orc", life=2)])]
    fields = readable(vars(game), game)
    assert re.fullmatch(r"0, 1, 2, [\d, ]+ … 200 in all", fields.pop("deck"))
    assert fields == {
        "at stake": "3",
        "hands 1": "Dragon, R 7",
        "hands 2": "empty",
        "stock": "ore: 2",
        "seen": "9, 10",
        "over": "no",
        "trump": "red hearts",
        "grid 1": "1, 0",
        "grid 2": "0, 1",
        "players 1, coins": "1",
        "players 1, pets": "Orc (life 2)",
    }


def test_reading_fields_neither_fails_nor_changes_the_game():
    class Counting(Holder):
        def __str__(self):
            self.looks += 1
            return str(1 // self.looks)

    loop, draws, counting = [], iter([1, 2]), Counting(looks=0)
    loop.append(loop)
    fields = readable({"loop": loop, "draws": draws, "counting": counting, "broken": Counting(looks=-1), "last": 1})
    assert (fields["last"], next(draws), counting.looks, "broken" in fields) == ("1", 1, 0, False)


def test_frames_keep_only_the_fields_that_change():
    states = [{"a": "1", "goal": "9", "z": "1"}, {"a": "1", "b": "5", "goal": "9", "z": "2"}, {"a": "1", "goal": "9"}]
    keep_changes(frames := [{"fields": state} for state in states])
    assert [[*frame["fields"].items()] for frame in frames] == [
        [("b", None), ("z", "1")],
        [("z", "2"), ("b", "5")],
        [("b", None), ("z", None)],
    ]


@pytest.mark.parametrize(
    ("old", "new", "told", "marked"),
    [
        (3, 5, "5 (was 3)", ["5"]),
        ([4, 4], [4, 2], "4, 2 (was 4, 4)", ["2"]),
        (["ox", "elk", "ox"], ["ox", "elk"], "removed ox", []),
        (
            {"oxen": 10, "reindeer": 3, "elk": 1},
            {"oxen": 9, "reindeer": 3, "elk": 1},
            "oxen went from 10 to 9",
            ["oxen: 9"],
        ),
        ([7] * 200, [7] * 199, "went from 200 items to 199", []),
        ([], ["elk"], "added elk", ["elk"]),
        ([None] * 9, [None, 0, *[None] * 7], "item 2 went from none to 0", ["0"]),
    ],
)
def test_a_change_is_told_and_marked(kept, old, new, told, marked):
    metadata = kept("pig.py")[0]
    story = story_of(metadata, of_fields({"the_herd": old}, {"the_herd": new}))
    assert story.changes(1) == [f"The herd: {told}."]
    assert re.findall("<mark>(.*?)</mark>", "".join(story.picture(1))) == marked


@pytest.mark.parametrize("game", ["tictactoe.py", "tictactoe_compiled.py"])
def test_the_games_own_text_has_its_change_marked(kept, game):
    metadata, [example, *_] = kept(game)
    story, squares = story_of(metadata, example), ["."] * 9
    squares[int(example["moves"][0])] = "<mark>X</mark>"
    assert "".join(" ".join(squares[row : row + 3]) + "\n" for row in (0, 3, 6)) in "".join(story.picture(1))
    assert story.changes(1)[0].startswith("Board" if game == "tictactoe.py" else "Marks")
    assert story.score(1, 0) == ""


def test_picks_are_told_as_made_at_once(kept):
    metadata, [example, *_] = kept("bazaar.py")
    story = story_of(metadata, example)
    picks = ["“{} {}”".format(*re.fullmatch(r"\('(\w+)', (.+)\)", move).groups()) for move in example["moves"][:3]]
    assert story.action(1) == f"picked {picks[0]}, at the same time as the others"
    assert story.changes(2) == ["Nothing happens until all have picked."]
    assert story.changes(3)[0] == "The picks were played together: {}, {} and {}.".format(*picks)


def test_players_who_lose_together_are_told_so(kept):
    metadata, examples = kept("levee.py")
    lost = next(example for example in examples if not example["result"]["winners"])
    assert "The game reached the ending “Flooded”. Everyone lost." in viewing.viewer(metadata, [lost])


def test_the_typical_game_is_nearest_the_median(tmp_path):
    run = steelyard.simulate(str(EXAMPLES / "pig.py"), strategy="random", games=41, workers=1, out=tmp_path)
    lengths = [length for length, games in run.tally.lengths.items() for _ in range(games)]
    assert read(tmp_path)[1][0]["result"]["length"] == statistics.median(lengths)


# In a browser


@pytest.mark.parametrize("game", ["coraxis", "codex", "corvus", "bazaar.py"])
def test_every_control_steps_and_nothing_is_misplaced(kept, page_of, visit, game):
    metadata, examples = kept(game)
    page, last = visit(page_of(metadata, examples)), len(examples[0]["moves"])
    viewer = page.locator(".viewer")
    labels = ("Forward", "Back", "Back", "To the end", "Forward", "Back", "To the start")
    keys = ("ArrowRight", "ArrowLeft", "ArrowLeft", "End", "ArrowRight", "ArrowLeft", "Home")
    for use, controls in ((lambda label: page.get_by_label(label, exact=True).click(), labels), (viewer.press, keys)):
        for control, step in zip(controls, [1, 0, 0, last, last, last - 1, 0], strict=True):
            use(control)
            assert page.inner_text(".step") == f"Step {step:,} of {last:,}"
    viewer.press("End")
    for width in (390, 1280):
        page.set_viewport_size({"width": width, "height": 844})
        assert page.evaluate(MISPLACED) == []
    page.locator("select").select_option(index=1)
    assert page.inner_text(".step") == f"Step 0 of {len(examples[1]['moves']):,}"
    assert page.locator(".steps li").count() == len(examples[1]["moves"])


def test_paper_and_a_page_without_scripts_show_how_the_first_game_ended(kept, page_of, visit, browser):
    metadata, examples = kept("pig.py")
    path, result, last = page_of(metadata, examples), examples[0]["result"], len(examples[0]["moves"])
    printed, still = visit(path), browser.new_page(java_script_enabled=False)
    printed.locator("select").select_option(index=1)
    printed.emulate_media(media="print")
    printed.wait_for_selector(".viewer.ended")
    still.goto(path.as_uri())
    winner = ("first", "second")[result["winners"][0]]
    scores = "{} for the first player and {} for the second player".format(*result["scores"])
    for page in (printed, still):
        assert page.inner_text(".step") == f"Step {last} of {last}"
        assert page.inner_text(".outcome").endswith(f"The {winner} player won. The final scores were {scores}.")
        assert page.locator(".steps li").count() == last
        assert not page.is_visible(".controls") and not page.is_visible("select")
    assert still.inner_html(".picture") == printed.inner_html(".picture") != ""
    still.close()


def test_a_designers_text_stays_text(kept, page_of, visit):
    metadata = kept("pig.py")[0]
    example = of_fields({AWKWARD: 1}, {AWKWARD: AWKWARD}, move=AWKWARD, texts=["", AWKWARD])
    page = visit(page_of(metadata, [example | {"label": AWKWARD}]))
    page.locator(".viewer").press("End")
    for part in (".said", ".text", ".fields dt", ".fields dd", ".outcome", "option"):
        assert AWKWARD in page.locator(part).first.text_content()
    assert page.locator("img").count() == 0


def test_a_huge_game_is_shown_in_part_and_with_its_end(kept, page_of, visit):
    metadata = kept("pig.py")[0]
    texts = ["\n".join(f"{step} {line} " + "鴉" * 200 for line in range(40)) for step in range(301)]
    example = of_fields(*({"step": step} for step in range(301)), texts=texts)
    path = page_of(metadata, [example] * 3 + [example | {"move_count": 9000}])
    assert path.stat().st_size < 2_800_000
    page = visit(path)
    assert re.search(r"too long to show in full.* first \d+ steps, and then the last\.", page.inner_text(".partial"))
    page.locator(".viewer").press("End")
    assert (page.inner_text(".step"), page.inner_text(".fields mark")) == ("Step 300 of 300", "300")
    page.locator("select").select_option(index=3)
    assert page.inner_text(".step") == "Step 0 of 9,000"
    assert page.inner_text(".outcome") == "The second player won."
