"""`Network`: a small net of whole numbers that judges a position, and scores each move in it.

A move's score has two parts. One is from its words, given the position. The other, if the net looks ahead, is from the
worth of the position that it leads to. Training sets how far that second part is trusted.
"""

import math
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from steelyard.simulator.lanes import WEIGHT_BITS, Layer, Tape
from steelyard.simulator.payoff import mask_of
from steelyard.simulator.plain.adapter import Adapter
from steelyard.simulator.plain.player import Turn
from steelyard.simulator.plain.rng import SharedRng
from steelyard.simulator.stream import Stream
from steelyard.simulator.teams import Teams
from steelyard.strategies.learning import stand_ins  # noqa: F401
from steelyard.strategies.learning.codes import kind_features, move_features, text_code, word
from steelyard.strategies.learning.imagining import after
from steelyard.strategies.learning.seeing import Reader, Reading, new_features

UNIT = 1 << WEIGHT_BITS
"""A whole win, as a worth; and a factor of e in a move's odds, as a score."""
BIAS, WORTH, TRUST, TRUST_IN_CHANCE = (word(text_code(f"<{name}>"), 0) for name in ("bias", "worth", "trust", "chance"))
TRUST_GAIN = 8
_SEAT, _MOVER = text_code("<seat>"), text_code("<mover>")
_ODDS = tuple(int(4096 * math.exp(-step / 16) + 0.5) for step in range(144))
"""The odds of a move, by how many sixteenths its score is below the best."""
_WORTH, _TRUST, _TRUST_IN_CHANCE = (WORTH,), (TRUST,), (TRUST_IN_CHANCE,)


@dataclass
class Sight:
    """How a player reads each thing that a game tells it."""

    seen: Reading
    scores: Reading
    lead: Reading
    features: Reading
    spread: Annotated[int, Field(ge=1, le=2**32)]
    """The lead in score that counts as large."""
    par: Annotated[int, Field(ge=-(2**32), le=2**32)]
    """What a team without a rival measures its score against."""
    mixes: bool
    """Whether a seat may gain by being hard to foresee: there are secrets, or seats choose at the same time."""


class Weighing(NamedTuple):
    """What a net makes of a decision."""

    features: list[int]
    worth: int
    scores: list[int]
    gains: list[int]
    """For each move, twice the worth that it adds, plus 1 if that rests on chance."""
    may_end: bool
    """Whether a move was seen to end the game."""


def lead_of(teams: Teams, scores: list[int], seat: int) -> int:
    """A team's lead in score over its best rival or, if it has none, its score."""
    if teams.together:
        scores = [sum(scores[member] for member in teams.of[first]) // len(teams.of[first]) for first in teams.firsts]
        seat = teams.numbers[seat]
    best = None
    for other, score in enumerate(scores):
        if other != seat and (best is None or score > best):
            best = score
    return scores[seat] - (best or 0)


def win_of(teams: Teams, winners: int, seat: int) -> int:
    """What a finished game is worth to a seat: its team's part of the win, less an even share."""
    won = teams.payoff(winners, seat) if winners else 0 if teams.is_cooperative else 1 / len(teams)
    return int(UNIT * (won - 1 / max(2, len(teams))))


def margin_of(teams: Teams, scores: list[int], seat: int, sight: Sight) -> int:
    """How far a team's score is above its rivals' mean, as a worth. It shows the way long before wins do."""
    own, size = 0, len(teams.of[seat])
    for member in teams.of[seat]:
        own += scores[member]
    rivals = len(scores) - size
    above = UNIT * own // size - (UNIT * (sum(scores) - own) // rivals if rivals else UNIT * sight.par)
    return max(-2 * UNIT, min(2 * UNIT, above // (3 * sight.spread)))


def draw(scores: list[int], sharpness: int, rng: Stream) -> int:
    """An index, drawn with odds of e to the power of its score times `sharpness`."""
    best, total, odds = max(scores), 0, []
    for score in scores:
        step = (best - score) * sharpness >> WEIGHT_BITS - 4
        total += _ODDS[step] if step < len(_ODDS) else 0
        odds.append(total)
    drawn, pick = int(rng.random() * total), 0
    while odds[pick] <= drawn:
        pick += 1
    return pick


@dataclass(eq=False)
class Network:
    sight: Sight
    inputs: Layer
    outputs: Layer
    samples: int
    """How often it tries a move that chance follows. With 0 it does not look ahead at all."""
    margin: int
    """How much the margin in score counts beside the win, in 256ths."""
    sharpness: int = 1
    """What scores are multiplied by once it is trained. The higher it is, the more surely the best move is drawn."""

    def __post_init__(self) -> None:
        sight, self._dial = self.sight, Tape(1)
        self.set_margin(self.margin)
        self._seen, self._features = Reader(sight.seen, "<seen>"), Reader(sight.features, "<features>")
        self._scores, self._lead = Reader(sight.scores, "<scores>"), Reader(sight.lead, "<lead>")

    def set_margin(self, margin: int) -> None:
        self.margin = margin
        self._dial.write(0, [margin])  # Machine code reads an attribute only once, and a tape each time.

    def see(self, adapter: Adapter, world: Any, seat: int, seats: int) -> list[int]:
        """The features of a running game, for a seat. `world` must be one that this seat has imagined.

        The first has no amount. Its top bits hold the worth of the margin so far, to which the net adds the rest.
        """
        out, mover = new_features(), adapter.first_mover(world, seats)
        out.append(128)
        out.append(BIAS)
        out.append(word(_SEAT, seat))
        out.append(word(_MOVER, -1 if mover < 0 else (mover - seat) % seats))
        self._seen.read(world.view(seat) if adapter.has_view else world, seat, out)
        if adapter.has_scores:
            self._scores.read(scores := adapter.scores(world, seats), seat, out)
            out[0] = self._margin(adapter, scores, seat) << 24 | 128
            self._lead.read(lead_of(adapter.teams(seats), scores, seat), seat, out)
        if adapter.has_features:
            self._features.read(world.features(seat), seat, out)
        return out

    def judge(self, features: list[int]) -> int:
        return self.outputs.match(self.inputs.hidden(features), _WORTH) + (features[0] >> 24)

    def _margin(self, adapter: Adapter, scores: list[int], seat: int) -> int:
        return margin_of(adapter.teams(len(scores)), scores, seat, self.sight) * self._dial.read(0) >> 8

    def result(self, adapter: Adapter, state: Any, seat: int, seats: int, winners: list[int]) -> int:
        return win_of(adapter.teams(seats), mask_of(winners), seat) + self._margin(
            adapter, adapter.scores(state, seats), seat
        )

    def weigh(self, turn: Turn, world: Any, dice: SharedRng, tries_moves: bool) -> Weighing:
        """Scores the turn's moves in an imagined game. If `tries_moves`, it looks for an end even if it is blind."""
        adapter, seat, seats, outputs = turn.adapter, turn.seat, turn.seats, self.outputs
        hidden = self.inputs.hidden(features := self.see(adapter, world, seat, seats))
        worth, scores = (
            outputs.match(hidden, _WORTH) + (features[0] >> 24),
            [outputs.match(hidden, move_features(str(m))) for m in turn.moves],
        )
        gains, may_end = [0] * len(scores), False
        if not (self.samples or tries_moves):
            return Weighing(features, worth, scores, gains, may_end)
        key, at_once = int(dice.random() * 1e15), adapter.first_mover(world, seats) < 0
        trusts = outputs.match(hidden, _TRUST), outputs.match(hidden, _TRUST_IN_CHANCE)
        for pick in range(len(scores)):
            total = tries = rolled = 0
            while not tries or (rolled and tries < self.samples):
                dice.counter = start = key + tries  # All moves meet the same luck.
                state = after(turn, world, pick, dice, at_once)
                rolled, tries = int(dice.counter != start), tries + 1
                if (winners := adapter.winners(state, seats)) is not None:
                    total, may_end = total + self.result(adapter, state, seat, seats, winners), True
                elif self.samples:
                    total += self.judge(self.see(adapter, state, seat, seats))
            if self.samples:
                gain = total // tries - worth
                trust = trusts[rolled] + outputs.match(hidden, kind_features(str(turn.moves[pick])))
                scores[pick] += trust * gain * TRUST_GAIN >> WEIGHT_BITS
                gains[pick] = 2 * gain + rolled
        return Weighing(features, worth, scores, gains, may_end)
