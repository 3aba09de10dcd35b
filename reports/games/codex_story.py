"""One game of Codex Naturalis, in words and pictures."""

from collections import Counter
from collections.abc import Sequence

from steelyard.reports.games import codex_cards as cards
from steelyard.reports.games import svg
from steelyard.reports.games.codex_cards import CORNER, HEIGHT, WIDTH
from steelyard.reports.games.story import Story, title
from steelyard.reports.text.labels import Labels, heading
from steelyard.reports.text.words import listed
from steelyard.simulator.errors import counted
from steelyard.simulator.game import Json
from steelyard.simulator.games.codex.options import Rules

_CARD_KEY = [
    "The four kingdoms are F fungi, P plant, A animal and I insect. The items are q quill, k inkwell and m manuscript.",
    "A card gives its kingdom and number. A white square is a corner that a later card may cover.",
    "Points are at the top: “2/corner” is 2 for each corner the card covers, and “1/q” is 1 for each quill on show.",
    "A gold card has a thick gold edge. At its foot are the symbols that must be on show to place it face up.",
    "An objective scores its points for each set of the symbols, or each pattern of cards, that it pictures.",
]
CARD_KEY = " ".join(_CARD_KEY)
_NEIGHBOURS = ((-1, 1), (1, 1), (-1, -1), (1, -1))
"""Where the card that shares each corner lies."""


class Telling(Story):
    def __init__(self, labels: Labels, example: Json) -> None:
        super().__init__(labels, example)
        self.rules = Rules.model_validate(self.metadata.rules)
        self.cards = {card.id: card for card in self.rules.card_list}
        self.goals = {goal.id: goal for goal in self.rules.objective_list}
        self.fronts = {id_: cards.front(card) for id_, card in self.cards.items()}
        self.objectives = {id_: cards.objective(goal) for id_, goal in self.goals.items()}
        # A frame's scores include the objectives as they stand, but only the points from cards trigger the end.
        self.points = [[0] * len(self.metadata.sides)]
        for step in range(1, len(self.frames)):
            self.points.append(self.points[-1].copy())
            self.points[step][self.mover(step)] += self._scored(step)[0]

    def _area(self, step: int) -> Sequence[Json]:
        area: Sequence[Json] = self.frames[step]["areas"][self.mover(step)]
        return area

    def _name(self, id_: int) -> str:
        return f"{self.cards[id_].deck} card {id_} ({self.cards[id_].kingdom})"

    def _scored(self, step: int) -> tuple[int, str]:
        """The points of the card that this step placed, and what they were for."""
        if not self.moves[step - 1].startswith("place") or (area := self._area(step))[-1]["side"] != "front":
            return 0, ""
        card = self.cards[area[-1]["id"]]
        if not card.points_per:
            return card.points, ""
        if card.points_per == "corner":
            times = len(_covered(area))
            return card.points * times, f", for covering {counted(times, 'corner')}"
        shown = [*(name for names in _corners_on_show(area) for name in names), *area[0]["centre"]]
        times = shown.count(card.points_per)
        return card.points * times, f", for {counted(times, card.points_per)} on show"

    def action(self, step: int) -> str:
        kind, what, *rest = self.moves[step - 1].split()
        if kind == "starter":
            return f"laid their starter card with its {'centre' if what == 'centre' else 'corner'} symbols up"
        if kind == "objective":
            goal = self.goals[int(what)]
            wanted = Counter(kingdom for kingdom, _, _ in goal.pattern) or goal.symbols
            parts = listed(f"{count} {name}" for name, count in wanted.items())
            each = f"pattern of {parts} cards" if goal.pattern else f"set of {parts} symbols"
            return f"kept a secret objective: {counted(goal.points, 'point')} for each {each}"
        if kind == "place":
            return f"placed {self._name(int(what))} face {'up' if rest[0] == 'front' else 'down'}"
        drawn = self._name(self.frames[step]["hands"][self.mover(step)][-1])
        return f"took {drawn} from the market" if what.isdigit() else f"drew {drawn} from the deck"

    def changes(self, step: int) -> list[str]:
        before, after, seat, told = self.frames[step - 1], self.frames[step], self.mover(step), []
        points, reason = self._scored(step)
        if points:
            told.append(f"It scored {counted(points, 'point')}{reason}.")
        if self.moves[step - 1].startswith("place"):
            hidden = [name for name in _covered(self._area(step)) if name != "empty"]
            told += [f"It covered {counted(len(hidden), 'symbol')}: {listed(hidden)}."] * bool(hidden)
        if gain := after["scores"][seat] - before["scores"][seat] - points:
            told.append(
                f"Their objectives are now worth {counted(abs(gain), 'point')} {'more' if gain > 0 else 'less'}."
            )
        for old, new in zip(before["market"], after["market"], strict=True):
            if old != new:
                told.append(
                    f"The market was refilled with {self._name(new)}."
                    if new
                    else "No card was left to refill the market."
                )
        if max(self.points[step - 1]) < self.rules.target_points <= self.points[step][seat] and any(before["decks"]):
            told.append(f"Reaching {counted(self.rules.target_points, 'point')} from cards triggered the end.")
        if any(before["decks"]) and not any(after["decks"]) and max(self.points[step]) < self.rules.target_points:
            told.append("Both decks are now empty, which triggered the end.")
        return told + self.passing(step)

    def picture(self, step: int) -> list[str]:
        frame, kind = self.frames[step], self.moves[step - 1].split()[0] if step else ""
        decks = [cards.deck(*deck) for deck in zip(("resource", "gold"), frame["decks"], strict=True)]
        pieces = ['<div class="panels"><div>', *_row("Market", [self._face_up(id_) for id_ in frame["market"]])]
        common = [[shape] for shape in (*(self.objectives[id_] for id_ in frame["common"]), *decks)]
        pieces += ["</div><div>", *_row("Common objectives, and the decks", common), "</div>"]
        for seat, (area, hand) in enumerate(zip(frame["areas"], frame["hands"], strict=True)):
            did = kind if step and seat == self.mover(step) else ""
            name, secret = heading(self.labels.player(seat)), self.objectives.get(frame["secrets"][seat])
            held = [*map(self._face_up, hand), *[[]] * (3 - len(hand)), [secret] if secret else []]
            ringed = {"draw": len(hand) - 1, "objective": 3}.get(did)
            pieces += [
                '<div class="mover">' if did else "<div>",
                *_row(f"{name}: hand, secret objective", held, ringed),
            ]
            pieces += [*self._laid_out(f"{name}: cards placed", area, did in ("place", "starter")), "</div>"]
        return [*pieces, "</div>"]

    def _face_up(self, id_: int | None) -> list[str]:
        return [self.fronts[id_], cards.corners(self.cards[id_].corners)] if id_ else []

    def _laid_out(self, label: str, area: Sequence[Json], is_ringed: bool) -> list[str]:
        """A play area, drawn as large as fits."""
        places = [((WIDTH - CORNER) * card["x"], (CORNER - HEIGHT) * card["y"]) for card in area]
        xs, ys = zip(*places or [(0, 0)], strict=True)
        width, height = max(470, max(xs) - min(xs) + WIDTH + 20), max(300, max(ys) - min(ys) + HEIGHT + 20)
        left, top = (max(xs) + min(xs) + WIDTH - width) / 2, (max(ys) + min(ys) + HEIGHT - height) / 2
        pieces = [svg.start(left, top, width, height, label, "area")]
        for card, place, corners in zip(area, places, _corners_on_show(area), strict=True):
            is_front = card["side"] == "front"
            face = self.fronts[card["id"]] if is_front else cards.plain_side(card["kingdom"], (*card["centre"],))
            pieces += svg.placed(*place, [face, cards.corners(corners)])
        return [*pieces, *(svg.placed(*places[-1], [cards.ring()]) if is_ringed else []), svg.END]

    def key(self) -> list[str]:
        return [
            "A thick black ring marks the card just placed, drawn or kept. You see every hand; the players do not.",
            *_CARD_KEY,
            "A card placed face down shows only its kingdom's symbol. The beige card in a play area is the starter.",
            "Objectives are added at the end of the game. The scores here count them as they stand.",
        ]

    def score(self, step: int, seat: int) -> str:
        total, points = self.frames[step]["scores"][seat], self.points[step][seat]
        return f"{counted(total, 'point')}: {points} from cards, {total - points} from objectives"

    def why(self, is_whole: bool) -> str:
        end, scores, target = self.result["end"], self.result["scores"], self.rules.target_points
        cause = self.labels.ending(end)
        if end == "points" and is_whole:
            first = next(step for step, points in enumerate(self.points) if max(points) >= target)
            cause = f"{self.who(self.mover(first))} reached {counted(target, 'point')} from cards"
        if end != "blocked":
            cause += f", so the round was played out{', and then one more' * self.rules.extra_round}"
        is_tied = scores.count(max(scores)) > 1
        return f"{cause}. The highest total wins{', and then the most points from objectives' * is_tied}."


def _covered(area: Sequence[Json]) -> list[str]:
    """The corners that the last card of an area covers."""
    last = area[-1]
    offsets = [((last["x"] - card["x"], last["y"] - card["y"]), card) for card in area]
    return [card["corners"][_NEIGHBOURS.index(offset)] for offset, card in offsets if offset in _NEIGHBOURS]


def _corners_on_show(area: Sequence[Json]) -> list[tuple[str, ...]]:
    """Each card's corners, with "none" for those that lie under a later card."""
    order = {(card["x"], card["y"]): n for n, card in enumerate(area)}
    return [
        tuple(
            "none" if order.get((card["x"] + x, card["y"] + y), 0) > n else corner
            for corner, (x, y) in zip(card["corners"], _NEIGHBOURS, strict=True)
        )
        for n, card in enumerate(area)
    ]


def _row(label: str, faces: Sequence[list[str]], ringed: int | None = None) -> list[str]:
    """Four places for cards, side by side."""
    pieces = [title(label) + svg.start(-8, -8, 4 * (WIDTH + 10) + 6, HEIGHT + 16, label, "row")]
    for n, face in enumerate(faces):
        pieces += svg.placed((WIDTH + 10) * n, 0, [*face, *[cards.ring()] * (n == ringed)]) if face else []
    return [*pieces, svg.END]
