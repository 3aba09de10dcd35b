"""Drawing any game from its text and its fields. These are also the defaults for a built-in game's module."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any

from markupsafe import escape

from steelyard.reports.games.story import Story, title
from steelyard.reports.text.labels import Labels, spaced
from steelyard.reports.text.words import listed, some, upper_first
from steelyard.simulator.game import Json
from steelyard.simulator.metadata import Metadata

SCORE = "Final score"
CARD_KEY = ""
_MOST_LINES, _WIDEST, _MOST_ROWS, _MOST_TOLD = 60, 300, 120, 3
_SAYS_NOTHING = ("A player won", "A side won")


def caption(move: str, before: Json, after: Json) -> str:
    return f"{move} (at the same time)" if before.get("simultaneous") else move


def as_text(frame: Json) -> str:
    return str(frame["text"])


def components(metadata: Metadata) -> Json:
    return {}


def sections(run: object) -> Iterator[Any]:
    yield from ()


class Telling(Story):
    def __init__(self, labels: Labels, example: Json) -> None:
        super().__init__(labels, example)
        self.states: list[dict[str, str | None]] = [dict(list(self.frames[0].get("fields", {}).items())[:_MOST_ROWS])]
        for frame in self.frames[1:]:
            changed = frame.get("fields", {})
            self.states.append({name: changed.get(name, value) for name, value in self.states[-1].items()})
        self.has_text = not (self.states[0] and self.frames[0].get("text_lists_fields"))
        self.has_scores = any(any(frame["scores"]) for frame in (*self.frames, self.result))

    def action(self, step: int) -> str:
        move = f"“{readable_move(self.moves[step - 1])}”"
        is_pick = self.frames[step - 1].get("simultaneous")
        return f"picked {move}, at the same time as the others" if is_pick else f"chose {move}"

    def changes(self, step: int) -> list[str]:
        if self.frames[step].get("waiting"):
            return ["Nothing happens until all have picked."]
        before, after = self.states[step - 1], self.states[step]
        names = [name for name in after if before[name] != after[name]]
        told = [f"{upper_first(name)}: {_summary(before[name], after[name])}." for name in names[:_MOST_TOLD]]
        if rest := names[_MOST_TOLD:]:
            told.append(f"Also changed: {'; '.join(rest) if len(rest) <= 3 else f'{len(rest)} more rows'}.")
        if told and self.frames[step].get("draws") != self.frames[step - 1].get("draws"):
            told.insert(0, "Chance also played a part in what changed.")
        first = step
        while self.frames[first - 1].get("waiting"):
            first -= 1
        if first < step:
            picks = listed(f"“{readable_move(move)}”" for move in self.moves[first - 1 : step])
            return [f"The picks were played together: {_cut(picks, 160)}.", *told]
        return told if self.frames[step].get("simultaneous") else told + self.passing(step)

    def picture(self, step: int) -> list[str]:
        earlier, pieces = max(0, step - 1), []
        if self.has_text:
            was, now = (_lines(self.frames[n]) for n in (earlier, step))
            # With as many lines as before, each is held against the one in its place. Otherwise new lines are marked.
            olds = was if len(was) == len(now) else [line if line in was else "" for line in now]
            pieces += [title("The game's own description"), '<pre class="text">']
            pieces += [*(_marked_line(old, new) + "\n" for old, new in zip(olds, now, strict=True)), "</pre>"]
        if self.states[0]:
            before, after = self.states[earlier], self.states[step]
            rows = [_row(name, before[name], value) for name, value in after.items() if value or before[name]]
            fields = [title("What the game keeps track of"), '<dl class="fields">', *rows, "</dl>"]
            # A text with Python's brackets in it is no picture, and reads less well than the fields.
            pieces = [*fields, *pieces] if re.search(r"[\[{]", as_text(self.frames[0])) else [*pieces, *fields]
        return pieces

    def key(self) -> list[str]:
        told = [
            "What changed in this step is bold and underlined." + " A ‸ marks where text was removed." * self.has_text
        ]
        if self.states[0]:
            told += [
                "A row that changed has a ▸, and says how. What never changes is left out, and long lists are cut.",
                "Rows are numbered from 1. Values are the game's own, and it may count its players from 0.",
            ]
        if len(self.frames[0].get("fields", ())) > _MOST_ROWS:
            told.append(f"Only the first {_MOST_ROWS} rows are shown.")
        return [*told, "This may show things that the players cannot see."]

    def score(self, step: int, seat: int) -> str:
        return f"score {self.frames[step]['scores'][seat]:,}" if self.has_scores else ""

    def why(self, is_whole: bool) -> str:
        ending = self.labels.ending(self.result["end"])
        if ending.lower() == spaced(self.result["end"]).lower():  # The designer gave only its name.
            return f"The game reached the ending “{ending}”."
        if ending not in _SAYS_NOTHING:
            return super().why(is_whole)
        if not is_whole:
            return ""
        last = len(self.moves)
        if self.frames[last - 1].get("simultaneous"):
            return "The game ended when the last picks were played."
        return f"The game ended when {self.labels.player(self.mover(last))} {self.action(last)}."


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _without_code(text: str) -> str:
    """A text without the quotes that Python puts around a word in a list, and without an enum's class."""
    text = re.sub(r"<\w+\.(\w+): [^<>]*>", r"\1", text)
    return re.sub(r"""(?<=[\[({ =])(['"])(.*?)\1(?=[\])},:])""", r"\2", text)


def readable_move(move: str) -> str:
    """A move as words: ('keep', Dragon) reads "keep Dragon"."""
    if re.fullmatch(r"\w*\(.*\)|\[.*\]|\{.*\}", move := _cut(move, _WIDEST)):
        move = " ".join(re.sub(r"[][(){},=]|(\w+=)?\bNone\b", " ", _without_code(move)).split()) or "nothing"
    return _cut(spaced(move), 100)


def _lines(frame: Json) -> list[str]:
    lines = as_text(frame).splitlines()
    return [_without_code(_cut(line, _WIDEST)) for line in lines[:_MOST_LINES]] + ["…"] * (len(lines) > _MOST_LINES)


def _marked(parts: Sequence[str], changed: Sequence[bool], joint: str) -> str:
    pairs = zip(parts, changed, strict=True)
    return joint.join(f"<mark>{escape(part)}</mark>" if is_new else str(escape(part)) for part, is_new in pairs)


def _marked_line(old: str, new: str) -> str:
    """A line with its changed words marked, and a mark where words were only taken away."""
    if old == new:
        return str(escape(new))
    was, now = (re.findall(r"\w+|\s+|.", line) for line in (old, new))
    # If the line keeps its shape, as a row of a board does, each word is held against the one in its place.
    if len(was) == len(now) and all(a == b or not re.search(r"[][\s,]", a + b) for a, b in zip(was, now, strict=True)):
        return _marked(now, [a != b for a, b in zip(was, now, strict=True)], "")
    # A word takes along the commas and spaces after it. They would otherwise match one another all over the line.
    was, now = (re.findall(r"\w+[, ]*|.", line) for line in (old, new))
    matcher = SequenceMatcher(None, [word.rstrip(", ") for word in was], [word.rstrip(", ") for word in now])
    marked = "".join(
        '<mark class="gap"></mark>' if kind == "delete" else _marked(["".join(now[start:end])], [kind != "equal"], "")
        for kind, _, _, start, end in matcher.get_opcodes()
    )
    return re.sub("(?<=[^>, ])([, ]+)</mark>", r"</mark>\1", marked)


def _difference(old: str | None, new: str | None) -> tuple[list[bool], str]:
    """Which items of a changed value are new, and the change in words."""
    if old is None or new is None:
        return [True] * len((new or "").split(", ")), "new" if old is None else f"was {old}"
    was, now = old.split(", "), new.split(", ")
    in_place = [a != b for a, b in zip(was, now, strict=False)] + [True] * (len(now) - len(was))
    if " … " in old + new:  # A list is cut, so what came and went is not known.
        sizes = [text.rpartition(" … ")[2].removesuffix(" in all") if " … " in text else None for text in (old, new)]
        before, after = (
            size or str(len(items) * (items != ["empty"])) for size, items in zip(sizes, (was, now), strict=True)
        )
        return [False] * len(now), "changed" if before == after else f"went from {before} items to {after}"
    added, removed = (Counter(a) - Counter(b) - Counter(["empty"]) for a, b in ((now, was), (was, now)))
    if len(was) == len(now) and "empty" not in (old, new):
        if len(old) <= 24:
            return in_place, f"was {old}"
        if sum(in_place) <= 1 or all(re.fullmatch(r"(.*: )?(-?[\d.]+|none|yes|no)", item) for item in now):
            return in_place, some([_went(n + 1, was[n], now[n]) for n, differs in enumerate(in_place) if differs], 4)
    told = [
        f"{verb} {some(list(items.elements()))}" for verb, items in (("added", added), ("removed", removed)) if items
    ]
    left, marks = added.copy(), []
    for item in reversed(now):  # Of equal items, the last are taken to be the new ones.
        marks.append(left[item] > 0)
        left[item] -= 1
    return marks[::-1], "; ".join(told) or "in a new order"


def _went(place: int, old: str, new: str) -> str:
    """How one item changed. An item of a dict is called by its key."""
    (key, _, was), (new_key, _, now) = old.partition(": "), new.partition(": ")
    return f"{key} went from {was} to {now}" if key == new_key else f"item {place} went from {old} to {new}"


def _summary(old: str | None, new: str | None) -> str:
    words = _difference(old, new)[1]
    shows_value = new and len(new) <= 40 and words.startswith(("was", "new"))
    return _cut(spaced(f"{new} ({words})" if shows_value else words if new else "gone"), 90)


def _row(name: str, old: str | None, new: str | None) -> str:
    term = f"<dt>{escape(upper_first(name))}</dt>"
    if old == new:
        return f"<div>{term}<dd>{escape(spaced(new))}</dd></div>"
    marks, words = _difference(old, new)
    value = _marked(spaced(new or "gone").split(", "), marks, ", ")
    return f'<div class="changed">{term}<dd>{value} <small>({escape(spaced(words))})</small></dd></div>'
