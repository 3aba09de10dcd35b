"""The engine's scoring of a Codex play area, outside any game."""

import numpy as np

from steelyard.simulator.compiled.jit import run
from steelyard.simulator.compiled.layouts import new, packed
from steelyard.simulator.games.codex import area as areas
from steelyard.simulator.games.codex import rules as kernels
from steelyard.simulator.games.codex.cards import STARTER_SIDES, SYMBOLS
from steelyard.simulator.games.codex.moves import parts_of
from steelyard.simulator.games.codex.notation import _ids, _refusal, read_move
from steelyard.simulator.games.codex.objectives import worth
from steelyard.simulator.games.codex.packing import pack
from steelyard.simulator.games.codex.state import AREA, BACKS, FRONT, MEMO, STARTER_FACES


def score_layout(rules, starter, cards):
    """Lays any cards in one play area, with no deal and no turns, and scores every objective in it."""
    record, area, ids = packed(pack, rules), new(AREA), _ids(rules)
    run(areas.empty, kernels, area)
    face = STARTER_FACES + 2 * ids["starter"].index(starter[0]) + STARTER_SIDES.index(starter[1])
    run(areas.lay, kernels, record, area, face, 0)
    for number, laid in enumerate(cards, 1):
        _, card, side, place = parts_of(read_move(rules, "place {} {} {} {}".format(*laid)))
        if _refusal(rules, area, card, side, place):
            return {"illegal": number}
        run(areas.lay, kernels, record, area, card if side == FRONT else BACKS + int(record.backs[card]), place)
    memo = new(MEMO)
    return {
        "points": int(area.points),
        "symbols": dict(zip(SYMBOLS, area.shows.view(np.uint16).tolist(), strict=False)),
        "objectives": {id_: run(worth, kernels, record.goals[n], area, memo) for n, id_ in enumerate(ids["objective"])},
        "spots": int(area.spot_count),
    }
