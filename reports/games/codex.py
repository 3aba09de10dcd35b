"""Drawing Codex Naturalis."""

from collections.abc import Sequence

from markupsafe import Markup

from steelyard.reports.games import Pictures, svg
from steelyard.simulator.game import Json
from steelyard.simulator.games.codex.cards import Card, Objective, Symbols
from steelyard.simulator.games.codex.options import Rules
from steelyard.simulator.metadata import Metadata

_LETTERS = {
    "fungi": "F", "plant": "P", "animal": "A", "insect": "I",
    "quill": "q", "inkwell": "k", "manuscript": "m", "empty": "o", "none": " ",
}  # fmt: skip
_SYMBOLS = "F fungi, P plant, A animal, I insect, q quill, k inkwell, m manuscript"
_KEY = f"{_SYMBOLS}, o an empty corner; (id) is face down."
_WIDE, _HIGH = 7, 2
_WIDTH, _HEIGHT, _CORNER = 108, 72, 24
_COLOURS = {
    "fungi": ("#B84A00", "#FFFFFF"),
    "plant": ("#5FCBA5", svg.INK),
    "animal": ("#0072B2", "#FFFFFF"),
    "insect": ("#E3A3C6", svg.INK),
}


def caption(move: str, before: Json, after: Json) -> str:
    if move in ("draw resource", "draw gold"):
        return f"{move} ({after['hands'][before['seat']][-1]})"
    return move


def as_text(frame: Json) -> str:
    def listed(ids: list[int | None]) -> str:
        return " ".join(str(id_ or "-") for id_ in ids)

    lines = [f"Market {listed(frame['market'])}; decks {frame['decks']}; common objectives {listed(frame['common'])}"]
    for seat, (area, hand, secret) in enumerate(zip(frame["areas"], frame["hands"], frame["secrets"], strict=True)):
        lines += [f"Seat {seat}: hand {listed(hand)}; secret objective {listed([secret])}", *_area_lines(area)]
    return "\n".join([*lines, _KEY] if any(frame["areas"]) else lines)


def _area_lines(area: list[Json]) -> list[str]:
    """A seat's play area as lines of text. Cards are boxes that overlap at their corners, with later ones on top."""
    cells: dict[tuple[int, int], str] = {}
    for card in area:
        a, b, c, d = (_LETTERS[corner] for corner in card["corners"])
        name = _LETTERS.get(card["kingdom"], "S") + str(card["id"])
        label, edge = f"({name})" if card["side"] == "back" else name, "-" * (_WIDE - 1)
        for down, text in enumerate([a + edge + b, f"|{label[: _WIDE - 1]:^{_WIDE - 1}}|", c + edge + d]):
            cells |= {(down - _HIGH * card["y"], across + _WIDE * card["x"]): mark for across, mark in enumerate(text)}
    if not cells:
        return []
    rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*cells, strict=True))
    return ["".join(cells.get((row, column), " ") for column in columns).rstrip() for row in rows]


def _symbol(x: float, y: float, name: str, radius: float = 9) -> str:
    fill, ink = _COLOURS.get(name, ("#F0E442", svg.INK))
    letter = svg.text(x, y, _LETTERS[name], 1.3 * radius, ink, font_weight="bold")
    return svg.disc(x, y, radius, fill, stroke_width=0.6) + letter


def _symbols(y: float, names: Sequence[str], radius: float, room: float) -> str:
    step, middle = min(2 * radius + 1, room / max(1, len(names))), (len(names) - 1) / 2
    return "".join(_symbol(_WIDTH / 2 + step * (n - middle), y, name, radius) for n, name in enumerate(names))


def _each(counts: Symbols) -> list[str]:
    return [name for name, count in counts.items() for _ in range(min(count, 9))]


def _blank(kingdom: str | None, corners: Sequence[str], gold: bool = False) -> str:
    shapes = svg.box(0, 0, _WIDTH, _HEIGHT, "#FFFFFF", rx=5)
    fill, edge = _COLOURS[kingdom][0] if kingdom else "#D9CBA8", "#B8860B" if gold else svg.INK
    shapes += svg.box(0, 0, _WIDTH, _HEIGHT, fill, edge, rx=5, fill_opacity=0.4, stroke_width=3 if gold else 1)
    for n, corner in enumerate(corners):
        x, y = (_WIDTH - _CORNER) * (n % 2), (_HEIGHT - _CORNER) * (n // 2)
        if corner != "none":
            shapes += svg.box(x, y, _CORNER, _CORNER, "#FFFFFF", svg.INK, rx=4, stroke_width=0.7)
            shapes += _symbol(x + _CORNER / 2, y + _CORNER / 2, corner) if corner != "empty" else ""
    return shapes


def _front(card: Card) -> str:
    per = {"": "", "corner": "/corner"}.get(card.points_per, f"/{_LETTERS.get(card.points_per)}")
    shapes = _blank(card.kingdom, card.corners, card.deck == "gold")
    shapes += svg.text(_WIDTH / 2, 12, f"{card.points}{per}", 12, font_weight="bold") if card.points else ""
    shapes += svg.text(_WIDTH / 2, _HEIGHT / 2, f"{card.kingdom} {card.id}", 13)
    return shapes + _symbols(_HEIGHT - 11, _each(card.cost), 6, _WIDTH - 2 * _CORNER - 2)


def _plain_side(kingdom: str | None, corners: Sequence[str], centre: Sequence[str]) -> str:
    return _blank(kingdom, corners) + _symbols(_HEIGHT / 2, centre, 9, _WIDTH - 2 * _CORNER)


def _objective(goal: Objective) -> str:
    shapes = _blank(None, []) + svg.text(20, 13, f"{goal.points} pt", 13, font_weight="bold")
    shapes += _symbols(_HEIGHT / 2 + 6, _each(goal.symbols), 11, _WIDTH - 12)
    xs, ys = [x for _, x, _ in goal.pattern] or [0], [y for _, _, y in goal.pattern] or [0]
    step = min(14, 46 / max(1, max(ys) - min(ys)), 30 / max(1, max(xs) - min(xs)))
    for kingdom, x, y in goal.pattern:
        across = 68 + 1.5 * step * (x - (min(xs) + max(xs)) / 2)
        down = _HEIGHT / 2 - step * (y - (min(ys) + max(ys)) / 2)
        shapes += svg.box(across - 12, down - 9, 24, 18, _COLOURS[kingdom][0], svg.INK, rx=2)
        shapes += svg.text(across, down, _LETTERS[kingdom], 12, _COLOURS[kingdom][1], font_weight="bold")
    return shapes


def components(metadata: Metadata) -> dict[str, Markup]:
    rules = Rules.model_validate(metadata.rules)
    shapes = {f"{card.deck} {card.id}": _front(card) for card in rules.card_list}
    for _, side in rules.starter_list:
        shapes[f"starter {side.id}"] = _plain_side(None, side.corners, _each(side.centre))
    shapes |= {f"objective {goal.id}": _objective(goal) for goal in rules.objective_list}
    frame = Markup('<svg viewBox="-2 -2 {} {}" role="img" aria-label="{}">{}</svg>')
    return {name: frame.format(_WIDTH + 4, _HEIGHT + 4, name, Markup(shape)) for name, shape in shapes.items()}


def pictures(metadata: Metadata, frames: Sequence[Json], moves: Sequence[str]) -> Pictures:
    """Each frame in SVG: a row for the common cards, then for each seat a row for its hand, and its play area."""
    rules = Rules.model_validate(metadata.rules)
    fronts = {card.id: _front(card) for card in rules.card_list}
    goals = {goal.id: _objective(goal) for goal in rules.objective_list}
    width, across, down = 6 * (_WIDTH + 6) + 6, _WIDTH - _CORNER, _HEIGHT - _CORNER
    places, top = [], _HEIGHT + 40
    for area in frames[-1]["areas"]:  # The last frame's areas fix the layout, so that nothing shifts.
        xs, ys = ([card[axis] for card in area] or [0] for axis in "xy")
        wide, high = across * (max(xs) - min(xs)) + _WIDTH, down * (max(ys) - min(ys)) + _HEIGHT
        scale = min(0.9, (width - 12) / wide, 420 / high)
        left = (width - scale * wide) / 2 - scale * across * min(xs)
        middle = top + _HEIGHT + 42 + scale * down * max(ys)
        places.append((top, left, middle, scale))
        top += _HEIGHT + 56 + round(scale * high)

    def row(y: float, title: str, cards: Sequence[str]) -> list[str]:
        laid = (svg.group(6 + (_WIDTH + 6) * n, y + 30, card) for n, card in enumerate(cards) if card)
        return [svg.text(6, y + 15, title, 19, class_="left"), *laid]

    backdrop = [svg.box(0, 0, width, top + 30, svg.PAPER), svg.text(6, top + 12, _SYMBOLS, 17, class_="left")]
    drawn = []
    for frame in frames:
        common = [*(fronts.get(card, "") for card in frame["market"]), *(goals[goal] for goal in frame["common"])]
        shapes = backdrop + row(0, "The market, and the common objectives", common)
        for seat, (y, left, middle, scale) in enumerate(places):
            hand = [*(fronts[card] for card in frame["hands"][seat]), "", "", "", "", ""][:5]
            title = f"Seat {seat}: {frame['scores'][seat]} points. Hand, and secret objective"
            shapes += row(y, title, [*hand, goals.get(frame["secrets"][seat], "")])
            for card in frame["areas"][seat]:
                is_front = card["side"] == "front"
                face = fronts[card["id"]] if is_front else _plain_side(card["kingdom"], card["corners"], card["centre"])
                position = left + scale * across * card["x"], middle - scale * down * card["y"]
                shapes.append(svg.group(*position, face, scale))
        drawn.append(shapes)
    return (width, top + 30), drawn
