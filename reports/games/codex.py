"""Drawing Codex Naturalis."""

from markupsafe import Markup

from steelyard.reports.games import codex_cards as cards
from steelyard.reports.games.codex_seat import KEY, as_seen, as_told, split_move
from steelyard.reports.games.codex_story import CARD_KEY, Telling
from steelyard.simulator.game import Json
from steelyard.simulator.games.codex.options import Rules
from steelyard.simulator.metadata import Metadata

__all__ = ["CARD_KEY", "KEY", "Telling", "as_seen", "as_text", "as_told", "caption", "components", "split_move"]

_SYMBOLS = "F fungi, P plant, A animal, I insect, q quill, k inkwell, m manuscript"
_KEY = f"{_SYMBOLS}, o an empty corner; (id) is face down."


def caption(move: str, before: Json, after: Json) -> str:
    if move in ("draw resource", "draw gold"):
        return f"{move} ({after['hands'][before['seat']][-1]})"
    return move


def as_text(frame: Json) -> str:
    def listed(ids: list[int | None]) -> str:
        return " ".join(str(id_ or "-") for id_ in ids)

    lines = [f"Market {listed(frame['market'])}; decks {frame['decks']}; common objectives {listed(frame['common'])}"]
    for seat, (area, hand, secret) in enumerate(zip(frame["areas"], frame["hands"], frame["secrets"], strict=True)):
        lines += [f"Seat {seat}: hand {listed(hand)}; secret objective {listed([secret])}", *cards.area_lines(area)]
    return "\n".join([*lines, _KEY] if any(frame["areas"]) else lines)


def components(metadata: Metadata) -> dict[str, Markup]:
    rules = Rules.model_validate(metadata.rules)
    shapes = {f"{card.deck} {card.id}": cards.front(card) + cards.corners(card.corners) for card in rules.card_list}
    for _, side in rules.starter_list:
        shapes[f"starter {side.id}"] = cards.plain_side(None, (*cards.each(side.centre),)) + cards.corners(side.corners)
    shapes |= {f"objective {goal.id}": cards.objective(goal) for goal in rules.objective_list}
    frame, size = Markup('<svg viewBox="-2 -2 {} {}" role="img" aria-label="{}">{}</svg>'), (cards.WIDTH, cards.HEIGHT)
    return {name: frame.format(size[0] + 4, size[1] + 4, name, Markup(shape)) for name, shape in shapes.items()}
