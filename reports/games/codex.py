"""Drawing Codex Naturalis."""

from steelyard.simulator.game import Json

_LETTERS = {
    "fungi": "F", "plant": "P", "animal": "A", "insect": "I",
    "quill": "q", "inkwell": "k", "manuscript": "m", "empty": "o", "none": " ",
}  # fmt: skip
_KEY = "F fungi, P plant, A animal, I insect, q quill, k inkwell, m manuscript, o an empty corner; (id) is face down."
_WIDE, _HIGH = 7, 2


def caption(move: str, before: Json, after: Json) -> str:
    if move in ("draw resource", "draw gold"):
        return f"{move} ({after['hands'][before['seat']][-1]})"
    return move


def as_text(frame: Json) -> str:
    def listed(ids: list[int | None]) -> str:
        return " ".join(str(id_ or "-") for id_ in ids)

    lines = [
        f"Market {listed(frame['market'])}; decks {frame['decks']}; common objectives {listed(frame['common'])}"
    ]
    for seat, (area, hand, secret) in enumerate(
        zip(frame["areas"], frame["hands"], frame["secrets"], strict=True)
    ):
        lines += [
            f"Seat {seat}: hand {listed(hand)}; secret objective {listed([secret])}",
            *_area_lines(area),
        ]
    return "\n".join([*lines, _KEY] if any(frame["areas"]) else lines)


def _area_lines(area: list[Json]) -> list[str]:
    """Each card is a box whose corner characters are those of its neighbours, and later cards lie on top."""
    cells: dict[tuple[int, int], str] = {}
    for card in area:
        a, b, c, d = (_LETTERS[corner] for corner in card["corners"])
        name = _LETTERS.get(card["kingdom"], "S") + str(card["id"])
        label, edge = f"({name})" if card["side"] == "back" else name, "-" * (_WIDE - 1)
        for down, text in enumerate([a + edge + b, f"|{label[: _WIDE - 1]:^{_WIDE - 1}}|", c + edge + d]):
            cells |= {
                (down - _HIGH * card["y"], across + _WIDE * card["x"]): mark
                for across, mark in enumerate(text)
            }
    if not cells:
        return []
    rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*cells, strict=True))
    return ["".join(cells.get((row, column), " ") for column in columns).rstrip() for row in rows]
