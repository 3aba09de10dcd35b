"""The static evaluation of a position, for the leaves of the alpha-beta search."""

from steelyard.simulator.compiled.jit import Record, kernel
from steelyard.simulator.compiled.layouts import layout
from steelyard.simulator.games.corvus.board import ROYAL
from steelyard.simulator.games.corvus.captures import closed_sides
from steelyard.simulator.games.corvus.region import (
    anywhere,
    around,
    between,
    both,
    east,
    either,
    north,
    region,
    west,
    without,
)
from steelyard.simulator.games.corvus.state import ATTACKERS, DEFENDERS
from steelyard.strategies.family import Parameters
from steelyard.strategies.games.corvus.heuristic import Weight
from steelyard.strategies.games.corvus.survey import anvils, count, empty_squares, escapes, seen, sight

_SPREAD = 10


class Values(Parameters):
    attacker: Weight = 2.5
    """An attacker, to the attackers."""
    defender: Weight = 3.2
    """A defending soldier, to the defenders."""
    initiative: Weight = 0.6
    """A capture that the side to move can make, as a share of the soldier."""
    links: Weight = 0.1
    """To the attackers: each diagonal pair of them, of which a ring is made."""
    corner_guard: Weight = 0.7
    """To the attackers: each of them on the squares that seal a corner."""
    king_contact: Weight = 0.08
    """To the attackers: the square of the king's closed sides."""
    king_room: Weight = 0.04
    """To the defenders: each square that the king can reach within two moves."""
    king_routes: Weight = 0.8
    """To the defenders: each square in the king's reach with an open line to an escape."""
    king_prospects: Weight = 0.3
    """To the defenders: each such square that he can reach within two moves."""
    king_distance: Weight = -0.08
    """To the defenders: each step between the king and the nearest escape."""
    freedom: Weight = 0.02
    """To the defenders: each square that one of them can reach, and again if it is on the edge."""
    territory: Weight = 0.015
    """To the defenders: each square within ten steps of the king that attackers do not wall off."""


VALUES = layout(**dict.fromkeys(Values.model_fields, "f8"))


@kernel
def king_can_escape(rules: Record, board: Record) -> bool:
    free = empty_squares(rules, board)
    return anywhere(seen(sight(region(board.pieces[ROYAL]), free), both(free, escapes(rules))))


@kernel
def evaluate(rules: Record, board: Record, agent_state: Record) -> float:
    """The worth of a position to the side to move."""
    values, free, king = agent_state.weights, empty_squares(rules, board), region(board.pieces[ROYAL])
    attackers, defenders = region(board.pieces[ATTACKERS]), region(board.pieces[DEFENDERS])
    stops, corners = both(free, region(rules.stops[0])), region(rules.corners)

    siege = values.attacker * count(attackers)
    above = north(attackers)
    siege += values.links * (count(both(east(above), attackers)) + count(both(west(above), attackers)))
    siege += values.corner_guard * count(both(around(around(corners)), attackers))
    siege += values.king_contact * closed_sides(rules, board, board.king) ** 2

    king_reach, reach = seen(sight(king, free), free), seen(sight(defenders, free), stops)
    lines = seen(sight(both(escapes(rules), free), free), free)
    defence = values.defender * (count(defenders) - 1) + values.king_distance * agent_state.distance[board.king]
    room = either(king_reach, seen(sight(king_reach, free), free))
    defence += values.king_room * count(room) + values.king_prospects * count(both(room, lines))
    defence += values.king_routes * count(both(king_reach, lines))
    defence += values.freedom * (count(reach) + count(both(reach, region(rules.edge))))
    ground, land = without(region(rules.on_board), attackers), king
    for _ in range(_SPREAD):
        land = either(land, both(around(land), ground))
    defence += values.territory * count(land)

    if board.seat == ATTACKERS:
        lead, prey, prize = siege - defence, without(defenders, king), values.defender
        reach = seen(sight(attackers, free), stops)
    else:
        lead, prey, prize = defence - siege, attackers, values.attacker
    hanging = anywhere(both(prey, between(anvils(rules, board, board.seat), reach)))
    return float(lead + values.initiative * prize * hanging)
