"""The viewer of single games. It is given pictures of frames, and knows no rules."""

from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from steelyard.reports.games import drawing_of
from steelyard.reports.text.words import listed, phrase, seat_names, upper_first
from steelyard.simulator.game import Json
from steelyard.simulator.metadata import Metadata

TEMPLATES = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True)


def viewer(metadata: Metadata, examples: Sequence[Json]) -> Markup:
    """The HTML that steps through games. Frames share most shapes, so each shape is sent once, and then by number."""
    drawing, names, shapes, games = drawing_of(metadata), seat_names(metadata.sides), dict[str, int](), []
    for example in examples:
        frames, moves, result = example["frames"], example["moves"], example["result"]
        size, pictures = drawing.pictures(metadata, frames, moves)
        lineup = example.get("rules", {}).get("factions") if metadata.factions else None
        captions = [f"The start, with the factions {lineup}" if lineup else "The start"]
        for move, before, after in zip(moves, frames, frames[1:], strict=False):
            captions.append(f"{upper_first(names[before['seat']])}: {drawing.caption(move, before, after)}")
        winners = listed(dict.fromkeys(phrase(seat, metadata.teams) for seat in result["winners"]))
        ending = f"{metadata.endings[result['end']]} {f'The win goes to {winners}.' if winners else 'Nobody wins.'}"
        label = f"{example['label']} ({result['length']:,} {metadata.unit})"
        outcome = f"Game {example['index']:,}. {ending}"
        numbered = [[shapes.setdefault(shape, len(shapes)) for shape in picture] for picture in pictures]
        games.append({"label": label, "outcome": outcome, "size": size, "captions": captions, "frames": numbered})
    return Markup(TEMPLATES.get_template("viewer.html").render(games=games, shapes=list(shapes)))
