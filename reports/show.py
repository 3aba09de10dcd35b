"""`show`, which plays one game of a kept run again, and can write a viewer for it."""

from pathlib import Path

from steelyard.analysis.request.inputs import read_path
from steelyard.analysis.tools.playback import Playback, play_again


def show(folder: str | Path, index: int, *, html: str | Path | bool | None = None) -> Playback:
    """Plays one game of a kept run again. Games are counted from 0.

    `html` is a page to write, with a viewer. If it is True, that is `game-INDEX.html`.
    """
    playback = play_again(Path(folder), index)
    if path := read_path(f"game-{index}.html" if html is True else None if html is False else html, "--html"):
        from steelyard.reports.html.pages import write_viewer  # Slow to import.

        write_viewer(playback, path)
        playback.page = path
    return playback
