"""`Story`: one game, step by step, in words and pictures. Each game's module fills it in as its `Telling`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from markupsafe import escape

from steelyard.reports.text.labels import Labels
from steelyard.reports.text.words import listed, upper_first
from steelyard.simulator.game import Json


class Story(ABC):
    """Step 0 is the start, and step `n` is the game just after its n-th move. Only `picture` gives HTML.

    Sentences are in the past tense, which reads alike after "the farmer" and "the attackers".
    """

    FINAL_SCORES = "The final scores were"

    def __init__(self, labels: Labels, example: Json) -> None:
        self.labels, self.metadata, self.example = labels, labels.metadata, example
        self.frames: Sequence[Json] = example["frames"]
        self.moves: Sequence[str] = example["moves"]
        self.result: Json = example["result"]

    @abstractmethod
    def action(self, step: int) -> str:
        """What the mover did, to follow their name: "turned over a cherry"."""

    @abstractmethod
    def changes(self, step: int) -> list[str]:
        """What came of the move, in sentences."""

    @abstractmethod
    def picture(self, step: int) -> list[str]:
        """Pieces of HTML that are joined. A page holds each piece once, so those that recur should stand alone."""

    @abstractmethod
    def key(self) -> list[str]:
        """How to read the picture."""

    @abstractmethod
    def score(self, step: int, seat: int) -> str:
        """A seat's score with what it counts, or nothing if the game keeps no score."""

    def why(self, is_whole: bool) -> str:
        """Why the game ended. The last frame shows the end only if the game `is_whole`."""
        return f"{self.labels.ending(self.result['end'])}."

    def mover(self, step: int) -> int:
        return int(self.frames[step - 1]["seat"])

    def who(self, seat: int) -> str:
        """A seat, to begin a sentence."""
        return upper_first(self.labels.player(seat))

    def winners(self) -> str:
        teams = list(dict.fromkeys(map(self.labels.team, self.result["winners"])))
        if self.metadata.teams.is_cooperative:
            is_told = self.result["end"] in ("won", "lost", "unfinished")
            return "" if is_told else f"Everyone {'won' if teams else 'lost'}."
        return f"{upper_first(listed(teams))} {'shared the win' if teams[1:] else 'won'}." if teams else "Nobody won."

    def passing(self, step: int) -> list[str]:
        """A sentence if the turn passed to another seat."""
        seat = self.frames[step]["seat"]
        has_passed = seat != self.mover(step) and step < len(self.moves)
        return [f"The turn passed to {self.labels.player(seat)}."] * has_passed


def title(words: str) -> str:
    """A line of text above a part of a picture."""
    return f'<p class="title">{escape(words)}</p>'
