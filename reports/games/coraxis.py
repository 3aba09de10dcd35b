"""Drawing Coraxis."""

from collections.abc import Sequence

from steelyard.reports.games import Pictures, svg
from steelyard.simulator.game import Json
from steelyard.simulator.metadata import Metadata

SCORE = "Ravens caught, or fruit in the nest"
_ACROSS = 7
_LOOKS = {
    "plum": ("#CC79A7", svg.INK),
    "pear": ("#F0E442", svg.INK),
    "cherry": ("#B84A00", "#FFFFFF"),
    "apple": ("#5FCBA5", svg.INK),
    "cat": ("#E69F00", svg.INK),
    "wind": ("#9BD3F5", svg.INK),
    **dict.fromkeys(("raven", "eating"), (svg.INK, "#FFFFFF")),
    **dict.fromkeys(("farmer", "wife"), ("#0072B2", "#FFFFFF")),
    **dict.fromkeys(("worm", "leaf"), ("#D9CBA8", svg.INK)),
}
"""Each tile's colour, and that of its name."""


def caption(move: str, before: Json, after: Json) -> str:
    return f"reveals {move}: {before['table'][int(move)]}"


def as_text(frame: Json) -> str:
    face_up = {*frame["revealed"], *frame["eating"]}
    names = [tile.upper() if spot in face_up else tile or "-" for spot, tile in enumerate(frame["table"])]
    cells = [f"{spot:>2} {name:<7}" for spot, name in enumerate(names)]
    lines = ["".join(cells[start : start + _ACROSS]).rstrip() for start in range(0, len(cells), _ACROSS)]
    lines += [f"Seat {seat} still wants: {', '.join(nest) or 'nothing'}" for seat, nest in enumerate(frame["nests"], 1)]
    return "\n".join(lines)


def pictures(metadata: Metadata, frames: Sequence[Json], moves: Sequence[str]) -> Pictures:
    spots, nests = len(frames[0]["table"]), len(frames[0]["nests"])
    top, most = 60 * -(-spots // _ACROSS), max(map(len, frames[0]["nests"]))
    size = 60 * _ACROSS, top + 56 + 28 * nests
    legend = "Pale tiles lie face down. The ring marks the latest reveal."
    key = svg.text(6, size[1] - 12, legend, 13, "#56606E", class_="left")
    drawn = []
    for number, frame in enumerate(frames):
        shapes = [svg.box(0, 0, *size, svg.PAPER), key]
        # A turn's last reveal is already resolved in its frame, so its tiles are shown as they lay just before.
        table, face_up, eating = frame["table"], {*frame["revealed"]}, frame["eating"]
        if number:
            before = frames[number - 1]
            table, face_up, eating = (before["table"], {*before["revealed"], int(moves[number - 1])}, before["eating"])
        for spot, tile in enumerate(table):
            x, y = 30 + 60 * (spot % _ACROSS), 30 + 60 * (spot // _ACROSS)
            if tile:
                shapes.append(_tile(x, y, "eating" if spot in eating else tile, spot in face_up or spot in eating))
            if number and spot == int(moves[number - 1]):
                shapes.append(svg.disc(x, y, 28, "none", svg.INK, stroke_width=3))
        shapes.append(svg.text(6, top + 16, f"The farmer has caught {frame['scores'][0]} ravens", 15, class_="left"))
        for seat, nest in enumerate(frame["nests"], 1):
            y, step = top + 16 + 28 * seat, min(28, 300 / most)
            shapes.append(svg.text(6, y, f"Seat {seat} {'wants' if nest else 'has a full nest'}", 15, class_="left"))
            for n, fruit in enumerate(nest):
                across, (fill, ink) = 126 + step * n, _LOOKS[fruit]
                shapes.append(svg.disc(across, y, 12, fill) + svg.text(across, y, fruit[:2], 12, ink))
        drawn.append(shapes)
    return size, drawn


def _tile(x: float, y: float, name: str, face_up: bool) -> str:
    fill, ink = _LOOKS[name]
    if face_up:
        return svg.disc(x, y, 26, fill) + svg.text(x, y, name, 14, ink, font_weight="bold")
    return svg.disc(x, y, 26, fill, "#BBBBBB", fill_opacity=0.13) + svg.text(x, y, name, 13, "#56606E")
