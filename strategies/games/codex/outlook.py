"""How the planner evaluates a position: its points, objectives under way, cards to come, and the turns left."""

from pydantic import Field

from steelyard.simulator.compiled.jit import Record, kernel
from steelyard.simulator.compiled.layouts import layout
from steelyard.simulator.games.codex.area import count_of
from steelyard.simulator.games.codex.objectives import count_sets
from steelyard.simulator.games.codex.state import AREA, HAND, MARKET, NOTHING, PLACE
from steelyard.strategies.family import Parameters
from steelyard.strategies.games.codex.features import KINGDOMS, SYMBOLS, goal_of, prospects
from steelyard.strategies.games.codex.patterns import count_finished, find_openings
from steelyard.strategies.games.codex.weights import Share, Weight

POSITION = layout(area=AREA, cards=("i2", HAND + MARKET))
"""A position in the planner's search: a seat's play area, and the cards of its hand and then of the market."""


class Outlook(Parameters):
    objectives: Weight = 1
    """A point from an objective, where a point scored is 1."""
    pair: Weight = 0.52
    """Two cards of a pattern that can be finished, as a share of its points."""
    single: Weight = 0.099
    """One such card."""
    part_set: Weight = 0.82
    """The symbols of an unfinished set, as a share of their part of its points."""
    hand: Weight = 0.62
    """The prospects of a card in hand."""
    market: Weight = 0.2
    """The prospects of a card in the market."""
    readiness: Share = 0.47
    """Prospects are a card's likely points, times this for each resource that its cost lacks."""
    resources: Weight = 0.29
    """A resource, up to five of a kind."""
    triples: Weight = 0.4
    """A kingdom with three resources, which pay for most of its gold cards."""
    items: Weight = 0.1
    """An item."""
    spots: Weight = 0.11
    """A free spot, up to ten."""
    horizon: float = Field(4.4, ge=0.1, le=100)
    """With fewer turns left than this, all that is not yet scored fades in proportion."""
    pace: float = Field(2.2, ge=0.1, le=1000)
    """The points that a turn is expected to bring anyone."""
    ending: Weight = 2
    """Triggering the end with a clear lead. Doing so from behind costs as much."""
    margin: Weight = 4
    """The points that a rival is expected to add with their secret objective."""
    unspent: Weight = 2
    """What triggering the end is worth with no lead, since the rivals' plans are cut short too."""


@kernel
def objective_points(rules: Record, area: Record, goal: Record, survey: Record) -> int:
    return int(goal.points * (count_finished(goal, area, survey) if goal.is_pattern else count_sets(goal, area)))


@kernel
def judge(
    rules: Record, position: Record, private: Record, survey: Record, agent_state: Record, turns: float
) -> tuple[int, float]:
    """Evaluates a position: the objective points earned, and the worth of what is under way with `turns` to go."""
    area, bonus, hopes = position.area, 0, 0.0
    for n in range(3):
        goal = rules.goals[goal_of(private, n)]
        bonus += objective_points(rules, area, goal, survey)
        if goal.is_pattern:
            singles, pairs = find_openings(goal, area, survey, 0.0, 0.0)
            hopes += goal.points * (agent_state.single * singles + agent_state.pair * pairs)
        else:
            sets, spare = count_sets(goal, area), 0
            for symbol in range(SYMBOLS):
                spare += min(goal.needs[symbol], count_of(area.shows, symbol) - sets * goal.needs[symbol])
            hopes += agent_state.part_set * goal.points * spare / goal.set_size
    for n in range(HAND + MARKET):
        if position.cards[n] != NOTHING:
            worth = prospects(rules.faces[position.cards[n]], area, agent_state)
            hopes += worth * (agent_state.hand if n < HAND else agent_state.market)
    for symbol in range(SYMBOLS):
        count = count_of(area.shows, symbol)
        if symbol < KINGDOMS:
            hopes += agent_state.resources * min(count, 5) + agent_state.triples * (count >= 3)
        else:
            hopes += agent_state.items * count
    hopes += agent_state.spots * min(area.spot_count, 10)
    return bonus, hopes * max(0.0, min(1.0, turns / agent_state.horizon))


@kernel
def turns_left(rules: Record, public: Record, seat: int, agent_state: Record) -> float:
    """The turns that this seat can expect after the present one."""
    table = public.table
    if table.trigger:
        return float(table.rounds_left - 1)
    if public.areas[seat].points >= rules.target_points:
        return float(rules.extra_round)
    turns = (table.deck_sizes[0] + table.deck_sizes[1] - 1) // rules.players * 1.0
    for other in range(rules.players):
        needed = (rules.target_points - public.areas[other].points) / agent_state.pace + 0.5
        if other == seat:
            turns = min(turns, max(1.0, needed - (table.phase == PLACE)))
        else:
            turns = min(turns, max(1.0, needed) - (other > seat))
    return float(max(0.0, turns) + rules.extra_round)


@kernel
def total_to_beat(rules: Record, public: Record, private: Record, survey: Record, agent_state: Record) -> float:
    """The best total that a rival can be expected to have when this round ends."""
    best = 0.0
    for other in range(rules.players):
        if other != private.seat:
            area = public.areas[other]
            total = area.points + agent_state.pace * (other > private.seat)
            for n in range(2):
                total += objective_points(rules, area, rules.goals[private.common[n]], survey)
            best = max(best, total)
    return float(best + agent_state.margin)
