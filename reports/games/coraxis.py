"""Drawing Coraxis."""

from steelyard.simulator.game import Json

_ACROSS = 7


def caption(move: str, before: Json, after: Json) -> str:
    return f"reveals {move}: {before['table'][int(move)]}"


def as_text(frame: Json) -> str:
    face_up = {*frame["revealed"], *frame["eating"]}
    cells = [
        f"{spot:>2} {(tile.upper() if spot in face_up else tile or '-'):<7}"
        for spot, tile in enumerate(frame["table"])
    ]
    lines = ["".join(cells[start : start + _ACROSS]).rstrip() for start in range(0, len(cells), _ACROSS)]
    lines += [
        f"Seat {seat} still wants: {', '.join(nest) or 'nothing'}"
        for seat, nest in enumerate(frame["nests"], 1)
    ]
    return "\n".join(lines)
