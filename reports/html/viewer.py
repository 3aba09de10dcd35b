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
    """Frames share most of their shapes, so each shape is sent once and a frame is a list of numbers."""
    drawing, names, shapes, games = drawing_of(metadata), seat_names(metadata.sides), dict[str, int](), []
    for example in examples:
        frames, moves, result = example["frames"], example["moves"], example["result"]
        size, pictures = drawing.pictures(metadata, frames, moves)
        steps = zip(moves, frames, frames[1:], strict=False)
        captions = [
            f"{upper_first(names[before['seat']])}: {drawing.caption(move, before, after)}"
            for move, before, after in steps
        ]
        winners = listed(phrase(seat, metadata.sides) for seat in result["winners"])
        outcome = f"{metadata.endings[result['end']]} {f'The win goes to {winners}.' if winners else 'Nobody wins.'}"
        games.append(
            {
                "label": f"{example['label']} ({result['length']:,} {metadata.unit})",
                "outcome": f"Game {example['index']:,}. {outcome}",
                "size": size,
                "captions": ["The start", *captions],
                "frames": [[shapes.setdefault(shape, len(shapes)) for shape in picture] for picture in pictures],
            }
        )
    return Markup(TEMPLATES.get_template("viewer.html").render(games=games, shapes=list(shapes)))
