"""A step of training, as Numba kernels: PPO for the scores of moves, and TD(lambda) for the worth of positions.

Every machine gets the same bits. The forward pass is in whole numbers, as in play. The rest uses only operations that
IEEE 754 defines exactly, in a fixed order, so there is no BLAS and no `exp` from a C library.
"""

from typing import NamedTuple

import numpy as np

from steelyard.simulator import lanes
from steelyard.simulator.chunk import Array
from steelyard.simulator.compiled.jit import kernel, routine
from steelyard.simulator.lanes import HIDDEN_BITS, LANES, MOST_HIDDEN, ONE, SUM_SHIFT
from steelyard.strategies.learning import recording as at
from steelyard.strategies.learning.network import TRUST, TRUST_GAIN, TRUST_IN_CHANCE, UNIT, WORTH

_CLIP, _CARE, _DAMPING = 0.2, 12.0, 0.05
"""How far a round may move a pick's odds; how much an error in worth counts; and the slope below which steps shrink."""
_MOST_WEIGHT = (lanes.MOST_WEIGHT - 1) / UNIT
f32 = np.float32
_key_of = kernel(lanes.key_of)


class Weights(NamedTuple):
    """A `Layer` while it trains."""

    entries: Array
    rows: Array
    exact: Array
    """The weights, before they are rounded into `rows`."""
    slope: Array
    mean: Array
    square: Array
    """Adam's running means of the slope and of its square."""
    steps: Array
    """How often each row has been moved. The entry of row 0 is the number of rows in use."""
    touched: Array
    anchor: Array
    """Rows that follow `rows` slowly."""


class Lessons(NamedTuple):
    places: Array
    """Where each record lies on the tape."""
    targets: Array
    advantages: Array


class Pace(NamedTuple):
    rate: float
    variety: float
    """The reward for even odds."""
    pull: float
    """The penalty for odds unlike the anchor's. Without it, play that should be mixed goes round in circles."""
    batch: int


class Scratch(NamedTuple):
    """Room to work in: three arrays by lane, and four by move."""

    sums: Array
    hidden: Array
    back: Array
    now: Array
    then: Array
    anchored: Array
    odds: Array


@kernel
def _row(layer: Weights, feature: int) -> int:
    """A feature's row. It is given one when first met, while there are any left."""
    key = _key_of(feature)
    if not layer.entries[key] and layer.steps[0] < len(layer.steps):
        layer.entries[key] = layer.steps[0]
        layer.steps[0] += 1
    return int(layer.entries[key])


@kernel
def _exp(power: float) -> float:
    result = 1 + max(power, -30.0) / 1024
    for _ in range(10):
        result *= result
    return result


@kernel
def _log(number: float) -> float:
    for _ in range(10):
        number = np.sqrt(number)
    return (number - 1) * 1024


def returns(tape: Array, results: Array, fading: float, places: Array, targets: Array, work: Array) -> int:
    """Lists the places of the records, each with the worth that the rest of its game showed, and gives their number.

    `results` is by game and seat, and is used up. `work` gets three sums: of features, of moves, and of their product.
    """
    count, room = 0, tape[at.ROOM]
    for game in range(len(results)):
        head, first = at.GAMES + game * room, count
        place = head + at.RECORDS
        while tape[head + at.USED] <= room and place < head + tape[head + at.USED] and count < len(places):
            places[count] = place
            count, place = count + 1, place + tape[place + at.SIZE]
        for number in range(count - 1, first - 1, -1):
            place = places[number]
            seat, moves = tape[place + at.SEAT], tape[place + at.MOVES]
            if tape[place + at.PICK] == at.SLIP:
                results[game, seat] = tape[place + at.WORTH] / UNIT
            targets[number] = results[game, seat]
            results[game, seat] = fading * results[game, seat] + (1 - fading) * tape[place + at.WORTH] / UNIT
            work[0] += tape[place + at.COUNT]
            work[1] += moves
            work[2] += tape[place + at.COUNT] * moves
    return count


def descend(tape: Array, lessons: Lessons, inputs: Weights, outputs: Weights, pace: Pace, scratch: Scratch) -> None:
    """Learns from some records, in their order."""
    sums, hidden, back = scratch.sums, scratch.hidden, scratch.back
    for number in range(len(lessons.places)):
        place = lessons.places[number]
        start, stop = place + at.FEATURES, place + at.FEATURES + tape[place + at.COUNT]
        features, moves, margin = tape[start + 1 : stop], tape[place + at.MOVES], (tape[start] >> 24) / UNIT
        for is_anchor in range(1 if moves and pace.pull else 0, -1, -1):
            _forward(inputs, inputs.anchor if is_anchor else inputs.rows, features, sums)
            scores = scratch.anchored if is_anchor else scratch.now
            _score(tape, stop, outputs, outputs.anchor if is_anchor else outputs.rows, sums, scores[:moves])
        for lane in range(LANES):
            hidden[lane], back[lane] = sums[lane] / (1 << HIDDEN_BITS), 0
        error = lessons.targets[number] - margin - _dot(outputs, outputs.rows, WORTH, sums)
        _blame(outputs, WORTH, _CARE * error, hidden, back)
        if moves:
            _improve(tape, stop, moves, tape[place + at.PICK], lessons.advantages[number], pace, outputs, scratch)
        for lane in range(LANES):
            back[lane] *= (sums[lane] > 0) & (sums[lane] < MOST_HIDDEN)
        back[0] = 0  # The first lane is always 1.
        for feature in features:
            row, share = inputs.entries[_key_of(feature)], f32(((feature & 255) - 128) / ONE)
            slope, inputs.touched[row] = inputs.slope[row], True
            for lane in range(LANES):
                slope[lane] += share * back[lane]
        if (number + 1) % pace.batch == 0:
            _step(inputs, pace.rate)
            _step(outputs, pace.rate)


@kernel
def _forward(layer: Weights, rows: Array, features: Array, sums: Array) -> None:
    """`Layer.hidden`, into `sums`."""
    for lane in range(LANES):
        sums[lane] = 0
    for feature in features:
        weights, amount = rows[_row(layer, feature)], np.int32((feature & 255) - 128)
        for lane in range(LANES):
            sums[lane] += amount * weights[lane]
    for lane in range(LANES):
        sums[lane] = min(max(sums[lane] >> SUM_SHIFT, 0), MOST_HIDDEN)


@kernel
def _dot(layer: Weights, rows: Array, feature: int, sums: Array) -> float:
    row, total = rows[_row(layer, feature)], np.int32(0)
    for lane in range(LANES):
        total = np.int32(total + np.int32(sums[lane] * row[lane]))
    return float(total / (UNIT << HIDDEN_BITS))


@kernel
def _score(tape: Array, place: int, layer: Weights, rows: Array, sums: Array, scores: Array) -> None:
    """Scores the moves of a record, as `Network.weigh` would with these weights and the gains that it saw."""
    trusts = _dot(layer, rows, TRUST, sums), _dot(layer, rows, TRUST_IN_CHANCE, sums)
    for move in range(len(scores)):
        gain, stop = tape[place + at.GAIN], place + at.WORDS + tape[place + at.WORD_COUNT]
        trust = trusts[gain & 1] + (_dot(layer, rows, tape[place + at.KIND], sums) if gain else 0.0)
        scores[move] = trust * (gain >> 1) * TRUST_GAIN / UNIT
        for feature in tape[place + at.WORDS : stop]:
            scores[move] += _dot(layer, rows, feature, sums)
        place = stop


@kernel
def _blame(layer: Weights, feature: int, error: float, hidden: Array, back: Array) -> None:
    """Notes that a feature's dot product should be higher by `error`, and passes that back to the hidden lanes."""
    row, wanted = layer.entries[_key_of(feature)], f32(error)
    slope, exact, layer.touched[row] = layer.slope[row], layer.exact[row], True
    for lane in range(LANES):
        slope[lane] += wanted * hidden[lane]
    for lane in range(LANES):
        back[lane] += wanted * exact[lane]


@kernel
def _improve(
    tape: Array, first: int, moves: int, pick: int, advantage: float, pace: Pace, outputs: Weights, scratch: Scratch
) -> None:
    """Makes the picked move likelier if it did better than expected, unless its odds have moved far already."""
    now, then, anchored, odds = (
        scratch.now[:moves],
        scratch.then[:moves],
        scratch.anchored[:moves],
        scratch.odds[:moves],
    )
    place, hidden, back = first, scratch.hidden, scratch.back
    for move in range(moves):
        then[move], place = tape[place + at.SCORE] / UNIT, place + at.WORDS + tape[place + at.WORD_COUNT]
    _normalise(then, odds)
    before = odds[pick]
    _normalise(now, odds)
    ratio, usual = odds[pick] / before, 0.0
    push = 0 if (ratio > 1 + _CLIP if advantage > 0 else ratio < 1 - _CLIP) else advantage * min(ratio, 3)
    for move in range(moves):  # From here on, `now` is what the two penalties cost each move.
        now[move] = pace.variety * now[move] + pace.pull * (now[move] - anchored[move])
        usual += odds[move] * now[move]
    place, sure, chancy = first, 0.0, 0.0
    for move in range(moves):
        error = push * ((move == pick) - odds[move]) - odds[move] * (now[move] - usual)
        gain, stop = tape[place + at.GAIN], place + at.WORDS + tape[place + at.WORD_COUNT]
        part = error * (gain >> 1) * TRUST_GAIN / UNIT
        sure, chancy = sure + part * (1 - (gain & 1)), chancy + part * (gain & 1)
        if abs(error) > 1e-4:
            if gain:
                _blame(outputs, tape[place + at.KIND], part, hidden, back)
            for feature in tape[place + at.WORDS : stop]:
                _blame(outputs, feature, error, hidden, back)
        place = stop
    _blame(outputs, TRUST, sure, hidden, back)
    _blame(outputs, TRUST_IN_CHANCE, chancy, hidden, back)


@kernel
def _normalise(scores: Array, odds: Array) -> None:
    """Turns scores into the logarithms of chances, in place, and writes the chances to `odds`."""
    best, total = scores[0], 0.0
    for score in scores:
        best = max(best, score)
    for move in range(len(scores)):
        odds[move] = _exp(scores[move] - best)
        total += odds[move]
    offset = best + _log(total)
    for move in range(len(scores)):
        odds[move] /= total
        scores[move] -= offset


@routine
def _step(layer: Weights, rate: float) -> None:
    """Adam's step, for the rows that have a slope."""
    for row in range(1, layer.steps[0]):
        if layer.touched[row]:
            layer.touched[row] = False
            layer.steps[row] += 1
            slope, mean, square, exact = layer.slope[row], layer.mean[row], layer.square[row], layer.exact[row]
            share, size, rounded = f32(max(0.005, 1 / layer.steps[row])), f32(rate), layer.rows[row]
            for lane in range(LANES):
                mean[lane] += f32(0.2) * (slope[lane] - mean[lane])
                square[lane] += share * (slope[lane] * slope[lane] + f32(1e-12) - square[lane])
                moved = exact[lane] + size * mean[lane] / (np.sqrt(square[lane]) + f32(_DAMPING))
                exact[lane], slope[lane] = min(max(moved, f32(-_MOST_WEIGHT)), f32(_MOST_WEIGHT)), 0
            for lane in range(LANES):
                rounded[lane] = np.int16(np.rint(exact[lane] * f32(UNIT)))
