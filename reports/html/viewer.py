"""The viewer of single games. It is given each step in words and pictures, and knows no rules."""

import json
from collections.abc import Sequence
from itertools import islice

from markupsafe import Markup, escape

from steelyard.analysis.results.sample import MOST_MOVES
from steelyard.reports.games import drawing_of
from steelyard.reports.games.story import Story
from steelyard.reports.html.templating import TEMPLATES
from steelyard.reports.text.labels import Labels, heading
from steelyard.reports.text.words import listed
from steelyard.simulator.game import Json
from steelyard.simulator.metadata import Metadata

BUDGET = 2_400_000
"""About the most bytes that the steps of all games take in a page."""


def viewer(metadata: Metadata, examples: Sequence[Json]) -> Markup:
    """The HTML that steps through games. Steps share most pieces, so each piece is sent once, and then by number."""
    telling, labels, pieces = drawing_of(metadata).Telling, Labels(metadata), dict[str, int]()
    stories = [telling(labels, example) for example in examples]
    for story in stories[1:]:  # Where all games are equally long, none is short or long.
        if story.example["label"] != "A close game" and story.result["length"] == stories[0].result["length"]:
            story.example = story.example | {"label": "Another game"}
    games, left = list[Json](), BUDGET
    for number, story in enumerate(stories):
        game, spent = _game(story, pieces, left // (len(stories) - number), is_listed=not number)
        games.append(game)
        left -= spent
    texts = list(pieces)
    # What a page shows without JavaScript: the first game's last step, and the words of all its steps.
    steps = games[0]["steps"]
    last = [Markup("".join(texts[piece] for piece in part)) for part in steps[-1][1:]]
    told = [(number, Markup("".join(texts[piece] for piece in words))) for number, words, _, _ in steps[1:]]
    data = Markup(_as_json({"games": games, "pieces": texts}))
    template = TEMPLATES.get_template("viewer.html")
    return Markup(template.render(games=games, last=last, told=told, key=stories[0].key(), data=data))


def _as_json(value: object) -> str:
    """JSON that can stand in a script element."""
    return json.dumps(value, separators=(",", ":")).replace("</", "<\\/").replace("<!", "\\u003c!")


def _game(story: Story, pieces: dict[str, int], budget: int, *, is_listed: bool) -> tuple[Json, int]:
    """A game for the page, and about how many bytes it takes. If they run out, it skips to the last step."""
    example, kept, steps, spent = story.example, len(story.moves), list[list[object]](), 0
    # The first release did not keep how many moves a game had.
    is_whole = example["move_count"] == kept if "move_count" in example else kept != MOST_MOVES
    for step in range(kept + 1):
        if spent > budget and step < kept:
            continue
        parts, known = [_words(story, step), _scores(story, step), story.picture(step)], len(pieces)
        steps.append([step, *([pieces.setdefault(piece, len(pieces)) for piece in part] for part in parts)])
        new = list(islice(reversed(pieces), len(pieces) - known))
        spent += len(_as_json([steps[-1], new])) + is_listed * (len("".join(parts[0]).encode()) + 24)
    note = ""
    if len(steps) <= kept or not is_whole:
        last = f", and then {'the last' if is_whole else f'step {kept:,}'}" * (len(steps) <= kept)
        note = f"This game is too long to show in full. You see its first {len(steps) - 1 - bool(last):,} steps{last}."
    label = f"{example['label']} ({story.labels.length(story.result['length'])})"
    total = f"{example.get('move_count', kept):,}" + " or more" * (not is_whole and "move_count" not in example)
    return {"label": label, "total": total, "note": note, "outcome": _outcome(story, is_whole), "steps": steps}, spent


def _words(story: Story, step: int) -> list[str]:
    if step:
        said, changes = f"{story.who(story.mover(step))} {story.action(step)}.", story.changes(step)
    else:
        said, changes = f"The start. In commands, this is game {story.example['index']:,}.", _lineup(story)
    return [f'<p class="said">{escape(said)}</p>', *(f"<p>{escape(change)}</p>" for change in changes)]


def _lineup(story: Story) -> list[str]:
    factions = story.example.get("rules", {}).get("factions") if story.metadata.factions else None
    names = factions.split("/") if isinstance(factions, str) else factions or []
    return [f"{story.who(seat)} played as {story.labels.name(name)}." for seat, name in enumerate(names)]


def _scores(story: Story, step: int) -> list[str]:
    rows, now, before = [], story.frames[step]["scores"], story.frames[max(0, step - 1)]["scores"]
    for seat in range(len(story.metadata.sides)):
        if score := story.score(step, seat):
            gain = now[seat] - before[seat]
            change = f" <mark>({'up' if gain > 0 else 'down'} {abs(gain):,})</mark>" if gain else ""
            name = heading(story.labels.player(seat))
            rows.append(f"<div><dt>{escape(name)}</dt><dd>{escape(score)}{change}</dd></div>")
    return rows


def _outcome(story: Story, is_whole: bool) -> str:
    scores = listed(f"{score:,} for {story.labels.player(seat)}" for seat, score in enumerate(story.result["scores"]))
    final = f"{story.FINAL_SCORES} {scores}." if story.score(0, 0) else ""
    return " ".join(filter(None, (story.why(is_whole), story.winners(), final)))
