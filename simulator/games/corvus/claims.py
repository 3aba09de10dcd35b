"""What a written game says of its own result, such as `1-0`, `white won` or `resigned`, and whether that holds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from steelyard.simulator.errors import brief
from steelyard.simulator.game import Json
from steelyard.simulator.games.corvus.options import SIDES

DASH = "[-‐‑‒–—−]"
SEATS = {"black": 0, "attacker": 0, "attackers": 0, "white": 1, "defender": 1, "defenders": 1}
_SIDE = rf"(?:the )?(?:{'|'.join(SEATS)})"
_GIVES_UP = r"resign(?:s|ed|ation)?|time[- ]?out|timed out|time forfeit|(?:lost|loses?) on time"
_HALF = "(?:1/2|½|0[.,]5)"
PHRASE = (
    rf"(?:{_SIDE} (?:ha(?:s|ve) )?(?:(?:wins?|won)(?: (?:by|on)(?: [a-z]+\b){{1,4}})?|{_GIVES_UP}|lost|loses?)"
    rf"|{_GIVES_UP}|(?:agreed )?drawn?(?: agreed| by [a-z]+)?"
    rf"|{_HALF} ?{DASH} ?{_HALF}|1(?::| ?{DASH} ?)0|0(?::| ?{DASH} ?)1"
    r"|(?:the )?king (?:is |was |has )?(?:captured|escape[sd])|ongoing|unfinished|\*)(?!\w)"
).replace(" ?", r"\s?")
"""A result in words or figures, in lower case."""
_OPENTAFL = {"1": "black won", "+1": "black won", "-1": "white won", "0": "draw", "?": "*", "": "*"}


class Claim(NamedTuple):
    text: str
    winners: list[int] | None = None
    end: str | None = None
    """`resignation` or `timeout`. Without `winners`, it is the side to move that lost."""
    is_score: bool = False
    """`1-0` or `0-1`. Until the game's tags say which side comes first, that is taken to be the attackers."""
    ends_at: int | None = None
    """The move at which the rules are said to end the game, or 0 for the last."""


def read_claim(text: str) -> Claim | None:
    """The claim that is the whole of `text`, if it is one."""
    words = " ".join(text.lower().split()).rstrip(".!")
    if not re.fullmatch(PHRASE, words):
        return None
    text = text.strip()
    end = "resignation" if "resign" in words else "timeout" if "time" in words else None
    if side := re.match(rf"(?:the )?({'|'.join(SEATS)}) (?:ha\w+ )?(w)?", words):
        return Claim(text, [SEATS[side[1]] if side[2] else 1 - SEATS[side[1]]], end)
    if "draw" in words or re.match(_HALF, words):
        return Claim(text, [])
    if words[0] in "01":
        return Claim(text, [int(words[-1])], is_score=True)
    if "king" in words:
        return Claim(text, [int("escape" in words)], ends_at=0)
    return Claim(text, end=end)


def read_result(text: str) -> Claim | None:
    """The claim in a tag or a column for the result, which may also be a side's name or one of OpenTafl's numbers."""
    word = re.sub(DASH, "-", text.strip().lower())
    claim = read_claim(f"{word} won" if re.fullmatch(_SIDE, word) else _OPENTAFL.get(word, word))
    return claim and claim._replace(text=text.strip())


@dataclass
class Claims:
    """All the claims of one game, beside the `outcome` that the rules give it."""

    claims: list[Claim]
    outcome: Json
    to_move: int

    def _best(self) -> Claim | None:
        """A winner who is named counts first, then a resignation on a side's turn, and last a bare score."""
        named = [claim for claim in self.claims if claim.winners is not None]
        on_turn = [claim._replace(winners=[1 - self.to_move]) for claim in self.claims if claim.end]
        return next(iter([claim for claim in named if not claim.is_score] + on_turn + named), None)

    def stated(self) -> Json:
        if not (best := self._best()):
            return {}
        ends = (claim.end for claim in self.claims if claim.end and best.winners)
        return {"stated_winners": best.winners, "stated_end": next(ends, None)}

    def told(self) -> str | None:
        if self.outcome["end"] or not (stated := self.stated()):
            return None
        if not stated["stated_winners"]:
            return "given as a draw"
        winner, loser = (SIDES[stated["stated_winners"][0] ^ seat] for seat in (0, 1))
        how = {"resignation": "resigned", "timeout": "ran out of time"}.get(stated["stated_end"])
        return f"the {loser} {how}, so the {winner} won" if how else f"given as won by the {winner}"

    def disagreements(self) -> Iterator[str]:
        end, length = self.outcome["end"], self.outcome["length"]
        for claim in self.claims:
            if claim.ends_at is not None and not (end and claim.ends_at in (0, length)):
                yield f"{brief(claim.text)} says that the game ends there, and by the rules it does not"
        if not (best := self._best()):
            return
        for claim in self.claims:
            # A score fits either named winner, since it may give the sides in either order.
            fits = claim.is_score and best.winners and not best.is_score
            if claim.winners not in (None, best.winners) and not fits:
                yield f"its result is given both as {_quote(best)} and as {_quote(claim)}"
        if end and best.winners != self.outcome["winners"]:
            yield f"the rules end it as {end}, but its result is given as {_quote(best)}"

    def warnings(self) -> Iterator[str]:
        best, advice = self._best(), 'To leave no doubt, write "attackers won" or "defenders won".'
        if not best or self.outcome["end"] or any(claim.winners and not claim.is_score for claim in self.claims):
            return
        if best.is_score:
            yield f"A score such as 1-0 is read with the attackers first. {advice}"
        elif best.winners and any(claim.is_score and claim.winners != best.winners for claim in self.claims):
            yield f"The side to move is taken to have lost, so the score is read with the defenders first. {advice}"


def _quote(claim: Claim) -> str:
    return f"{brief(claim.text)} ({f'a win for the {SIDES[claim.winners[0]]}' if claim.winners else 'a draw'})"
