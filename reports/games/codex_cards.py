"""Pictures of Codex cards."""

from collections.abc import Iterable, Sequence
from functools import cache

from steelyard.reports.games import svg
from steelyard.simulator.game import Json
from steelyard.simulator.games.codex.cards import Card, Objective, Symbols

LETTERS = {
    "fungi": "F", "plant": "P", "animal": "A", "insect": "I",
    "quill": "q", "inkwell": "k", "manuscript": "m", "empty": "o", "none": " ",
}  # fmt: skip
WIDTH, HEIGHT, CORNER = 108, 72, 24
_WIDE, _HIGH = 7, 2  # The step from one card to the next, in characters.
_COLOURS = {
    "fungi": ("#B84A00", "#FFFFFF"),
    "plant": ("#5FCBA5", svg.INK),
    "animal": ("#0072B2", "#FFFFFF"),
    "insect": ("#E3A3C6", svg.INK),
}


def _symbol(x: float, y: float, name: str, radius: float) -> str:
    fill, ink = _COLOURS.get(name, ("#F0E442", svg.INK))
    letter = svg.text(x, y, LETTERS[name], 1.5 * radius, ink, font_weight="bold")
    return svg.disc(x, y, radius, fill, stroke_width=0.6) + letter


def _symbols(y: float, names: Sequence[str], radius: float, room: float) -> str:
    step, middle = min(2 * radius + 1, room / max(1, len(names))), (len(names) - 1) / 2
    radius = min(radius, step / 2)
    return "".join(_symbol(WIDTH / 2 + step * (n - middle), y, name, radius) for n, name in enumerate(names))


def each(counts: Symbols) -> list[str]:
    return [name for name, count in counts.items() for _ in range(min(count, 9))]


def _blank(kingdom: str | None, gold: bool = False) -> str:
    shapes = svg.box(0, 0, WIDTH, HEIGHT, "#FFFFFF", rx=5)
    fill, edge = _COLOURS[kingdom][0] if kingdom else "#D9CBA8", "#B8860B" if gold else svg.INK
    return shapes + svg.box(0, 0, WIDTH, HEIGHT, fill, edge, rx=5, fill_opacity=0.4, stroke_width=4 if gold else 1)


@cache
def corners(names: tuple[str, ...]) -> str:
    """A card's corners, to draw over its `front` or `plain_side`."""
    shapes = ""
    for n, corner in enumerate(names):
        x, y = (WIDTH - CORNER) * (n % 2), (HEIGHT - CORNER) * (n // 2)
        if corner != "none":
            shapes += svg.box(x, y, CORNER, CORNER, "#FFFFFF", svg.INK, rx=4, stroke_width=0.7)
            shapes += _symbol(x + CORNER / 2, y + CORNER / 2, corner, 11) if corner != "empty" else ""
    return shapes


def front(card: Card) -> str:
    per = {"": " pt", "corner": "/corner"}.get(card.points_per, f"/{LETTERS.get(card.points_per)}")
    shapes, name = _blank(card.kingdom, card.deck == "gold"), f"{card.kingdom} {card.id}"
    shapes += svg.text(WIDTH / 2, 13, f"{card.points}{per}", 12, font_weight="bold") if card.points else ""
    shapes += svg.text(WIDTH / 2, HEIGHT / 2, name, min(17, 160 / len(name)))
    return shapes + _symbols(HEIGHT - 12, each(card.cost), 8, WIDTH - 2 * CORNER - 2)


@cache
def plain_side(kingdom: str | None, centre: tuple[str, ...]) -> str:
    """The back of a card, or either side of a starter, which has no kingdom."""
    return _blank(kingdom) + _symbols(HEIGHT / 2, centre, 12, WIDTH - 2 * CORNER)


def deck(name: str, cards: int) -> str:
    words = svg.text(WIDTH / 2, 24, f"{name} deck", 14) + svg.text(WIDTH / 2, 48, f"{cards} left", 17)
    return _blank(None, name == "gold") + words


def ring() -> str:
    return svg.box(-4, -4, WIDTH + 8, HEIGHT + 8, "none", svg.INK, rx=9, stroke_width=6)


def area_lines(area: list[Json], spots: Iterable[tuple[int, int]] = ()) -> list[str]:
    """A seat's play area as lines of text. Cards are boxes that overlap at their corners, with later ones on top.

    A card whose `id` is None shows its kingdom, or its centre. Each of the free `spots` shows its x and y.
    """
    cells: dict[tuple[int, int], str] = {}
    for card in area:
        a, b, c, d = (LETTERS[corner] for corner in card["corners"])
        name = LETTERS.get(card["kingdom"], "S") + str(card["id"] or "")
        name += "".join(LETTERS[symbol] for symbol in card["centre"]) * (not card["id"] and not card["kingdom"])
        label, edge = f"({name})" if card["side"] == "back" else name, "-" * (_WIDE - 1)
        for down, text in enumerate([a + edge + b, f"|{label[: _WIDE - 1]:^{_WIDE - 1}}|", c + edge + d]):
            cells |= {(down - _HIGH * card["y"], across + _WIDE * card["x"]): mark for across, mark in enumerate(text)}
    for x, y in spots:
        label = f"{f'{x} {y}':^{_WIDE + 1}}"
        cells |= {(1 - _HIGH * y, across + _WIDE * x): mark for across, mark in enumerate(label)}
    if not cells:
        return []
    rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*cells, strict=True))
    return ["".join(cells.get((row, column), " ") for column in columns).rstrip() for row in rows]


def objective(goal: Objective) -> str:
    shapes = _blank(None) + svg.text(20, 13, f"{goal.points} pt", 13, font_weight="bold")
    shapes += _symbols(HEIGHT / 2 + 6, each(goal.symbols), 11, WIDTH - 12)
    xs, ys = [x for _, x, _ in goal.pattern] or [0], [y for _, _, y in goal.pattern] or [0]
    step = min(14, 46 / max(1, max(ys) - min(ys)), 30 / max(1, max(xs) - min(xs)))
    for kingdom, x, y in goal.pattern:
        across = 68 + 1.5 * step * (x - (min(xs) + max(xs)) / 2)
        down = HEIGHT / 2 - step * (y - (min(ys) + max(ys)) / 2)
        shapes += svg.box(across - 12, down - 9, 24, 18, _COLOURS[kingdom][0], svg.INK, rx=2)
        shapes += svg.text(across, down, LETTERS[kingdom], 12, _COLOURS[kingdom][1], font_weight="bold")
    return shapes
