"""One game of a kept run."""

from pathlib import Path

from steelyard.analysis.request.inputs import read_path
from steelyard.analysis.tools.playback import Playback, play_again


def show(folder: str | Path, index: int, *, html: str | Path | None = None) -> Playback:
    """Plays one game of a kept run again. Games are counted from 0. `html` is a page to write, with a viewer."""
    playback = play_again(Path(folder), index)
    if path := read_path(html, "--html"):
        from steelyard.reports.html.pages import write_viewer  # Slow to import.

        write_viewer(playback, path)
    return playback
