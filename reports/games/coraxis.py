"""Drawing Coraxis."""

from collections.abc import Sequence
from functools import cache

from steelyard.analysis.tools.disclosure import Pick, played_on
from steelyard.analysis.tools.sights import Secrecy
from steelyard.reports.games import svg
from steelyard.reports.games.story import Story, title
from steelyard.reports.text.labels import heading
from steelyard.reports.text.words import listed
from steelyard.simulator.errors import counted
from steelyard.simulator.game import Json, Match

SCORE = "Ravens caught, or fruit in the nest"
KEY = "A move turns over the tile on a spot. ? is a tile that lies face down, and - an empty spot."
_ACROSS, _FRUITS = 7, ("plum", "pear", "cherry", "apple")
_NAMES = {"farmer": "the farmer tile", "wife": "the farmer's wife", "wind": "the wind", "apple": "an apple"}
_LOOKS = {
    "plum": ("#CC79A7", svg.INK),
    "pear": ("#F0E442", svg.INK),
    "cherry": ("#B84A00", "#FFFFFF"),
    "apple": ("#5FCBA5", svg.INK),
    "cat": ("#E69F00", svg.INK),
    "wind": ("#9BD3F5", svg.INK),
    "raven": (svg.INK, "#FFFFFF"),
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


def as_seen(match: Match, seat: int, secrecy: Secrecy) -> str:
    """Only the tiles that lie face up now. To remember the others is the game."""
    frame, rules = match.frame(), match.rules
    face_up = {*frame["revealed"], *frame["eating"]}
    table = [tile if spot in face_up or not tile else "?" for spot, tile in enumerate(frame["table"])]
    lines = [as_text(frame | {"table": table}), f"The farmer has caught {frame['scores'][0]} of {2 * rules.catch_size}"]
    lines += [f"Eating: {listed(frame['eating'])}"] * bool(frame["eating"])
    reveals = (rules.raven_reveals if seat else rules.farmer_reveals) - len(frame["revealed"])
    return "\n".join(lines + [f"You have {counted(reveals, 'tile')} left to turn over"] * bool(match.moves()))


def as_told(before: Match, picks: Sequence[Pick], at: int, seat: int, secrecy: Secrecy) -> str:
    """Tiles move and leave only in plain sight, so each spot that changes is named."""
    was, now = before.frame(), played_on(before, picks).frame()
    changed = [(spot, tile) for spot, tile in enumerate(now["table"]) if tile != was["table"][spot]]
    told = [f"spot {spot} {f'holds {_named(tile)}' if tile else 'is empty'}" for spot, tile in changed]
    return caption(picks[at].move, was, now) + f". Now {listed(told)}" * bool(told)


class Telling(Story):
    FINAL_SCORES = "The final scores, in ravens caught or nest cards filled, were"

    def _revealed(self, step: int) -> list[int]:
        """The spots turned over so far in this step's turn."""
        return [*self.frames[step - 1]["revealed"], int(self.moves[step - 1])] if step else []

    def _fates(self, step: int) -> dict[int, str]:
        """A word for what becomes of each tile that moves, leaves or is chased as this step ends a turn."""
        if not step:
            return {}
        before, after, revealed = self.frames[step - 1], self.frames[step], self._revealed(step)
        table = before["table"]
        if table[revealed[-1]] == "cat":
            return dict.fromkeys(before["eating"], "chased")
        words = {"worm": "eaten", "leaf": "blown", "wind": "moves", "farmer": "catches", "wife": "catches"}
        words["raven"] = "fetches" if self.mover(step) else "caught"
        moved = [spot for spot in (*revealed, *before["eating"]) if table[spot] != after["table"][spot]]
        fates = {spot: words.get(table[spot], "to nest") for spot in moved}
        # Worms come before all else, and get the ravens that were turned over first.
        ravens = [spot for spot in revealed if table[spot] == "raven"]
        return fates | dict.fromkeys(ravens[: list(fates.values()).count("eaten")], "eats")

    def action(self, step: int) -> str:
        return f"turned over {_named(self.frames[step - 1]['table'][int(self.moves[step - 1])])}"

    def changes(self, step: int) -> list[str]:
        before, after, revealed = self.frames[step - 1], self.frames[step], self._revealed(step)
        table, fates, told = before["table"], self._fates(step), []
        if after["revealed"]:
            return [f"Face up in this turn: {listed(table[spot] for spot in revealed)}."]
        count = list(fates.values()).count
        if table[revealed[-1]] == "cat":
            told.append("The cat ended the turn at once.")
        if chased := count("chased"):
            worms = "Its worm" if chased == 1 else "Their worms"
            told.append(f"It chased off {counted(chased, 'eating raven')}. {worms} left the game.")
        if meals := count("eats"):
            told.append(
                "A raven moved onto a worm to eat." if meals == 1 else f"{meals} ravens moved onto worms to eat."
            )
        if caught := after["scores"][0] - before["scores"][0]:
            catcher = next(table[spot] for spot, fate in fates.items() if fate == "catches")
            told.append(f"The farmer caught {counted(caught, 'raven')}, and {_named(catcher)} left the table too.")
        for fruit in (table[spot] for spot, fate in fates.items() if fate == "to nest"):
            told.append(f"A raven fetched {_named(fruit)} for the nest, and took its place on the table.")
        if blown := count("blown"):
            told.append(f"The wind blew {'a leaf' if blown == 1 else f'{blown} leaves'} out of the game.")
        return (told or ["Nothing came of these tiles, and they were turned face down again."]) + self.passing(step)

    def picture(self, step: int) -> list[str]:
        # A turn's last move is already resolved in its frame, so the tiles are shown as they lay just before.
        frame, revealed, fates = self.frames[max(0, step - 1)], self._revealed(step), self._fates(step)
        height = 64 * -(-len(frame["table"]) // _ACROSS) + 4
        pieces = [svg.start(0, 0, 64 * _ACROSS + 4, height, "The tiles on the table", "board")]
        for spot, tile in enumerate(frame["table"]):
            note = fates.get(spot, "eating" if spot in frame["eating"] else "")
            pieces.append(_tile(spot, tile, bool(note) or spot in revealed, note, spot in revealed[-1:]))
        pieces.append(svg.END)
        for seat, dealt in enumerate(self.frames[0]["nests"], 1):
            was, now = frame["nests"][seat - 1], self.frames[step]["nests"][seat - 1]
            cards = [(dealt.count(fruit), was.count(fruit), now.count(fruit), fruit) for fruit in _FRUITS]
            nest = "".join(_nest_cards(*each) for each in cards if each[0])
            pieces.append(f'{title(f"{heading(self.labels.player(seat))}: nest")}<p class="nest">{nest}</p>')
        return pieces

    def key(self) -> list[str]:
        return [
            "A pale tile lies face down: you can read its name, but the players must remember it.",
            "A solid tile with a bold name lies face up. A thick ring marks the one just turned over.",
            "As a turn ends, a small word on a tile says what becomes of it. A dot is an empty place.",
            "A raven that is eating sits on a worm. It stays face up until it is caught or a cat chases it off.",
            "A nest shows how many of its cards for each fruit are filled.",
            "The farmer wins with a second catch of ravens, and a raven player with a full nest.",
        ]

    def score(self, step: int, seat: int) -> str:
        score = self.frames[step]["scores"][seat]
        if seat:
            return f"{score} of {len(self.frames[0]['nests'][seat - 1])} nest cards filled"
        return f"{score} of {2 * self.metadata.rules['catch_size']} ravens caught"


def _named(tile: str) -> str:
    return _NAMES.get(tile, f"a {tile}")


def _nest_cards(dealt: int, was_free: int, free: int, fruit: str) -> str:
    words = f"{fruit} {dealt - free} of {dealt}"
    words = f"<mark>{words}</mark>" if free != was_free else words
    return f'<span style="border-color: {_LOOKS[fruit][0]}">{words}{"" if free else " ✓"}</span>'


@cache
def _tile(spot: int, name: str | None, is_face_up: bool, note: str, is_ringed: bool) -> str:
    x, y = 34 + 64 * (spot % _ACROSS), 34 + 64 * (spot // _ACROSS)
    if not name:
        return svg.disc(x, y, 2, svg.SOFT, "none")
    fill, ink = _LOOKS[name]
    if not is_face_up:
        return svg.disc(x, y, 28, fill, "#BBBBBB", fill_opacity=0.13) + svg.text(x, y, name, 14, svg.SOFT)
    shapes = svg.disc(x, y, 28, fill) + svg.text(x, y - 9 * bool(note), name, 14, ink, font_weight="bold")
    shapes += svg.text(x, y + 9, note, 12, ink) if note else ""
    return shapes + (svg.disc(x, y, 32, "none", svg.INK, stroke_width=3.5) if is_ringed else "")
