"""A player who cashes in what they remember as soon as it pays, and otherwise tries new tiles."""

from steelyard.simulator.compiled.intrinsics import bits
from steelyard.simulator.compiled.jit import Record, Word, kernel
from steelyard.simulator.compiled.layouts import AGENT_FIELDS, layout
from steelyard.simulator.games.coraxis.rules import shown
from steelyard.simulator.games.coraxis.state import CAT, FARMER, FARMER_SEAT, FRUITS, RAVEN, WIFE, WORM
from steelyard.strategies.family import Family
from steelyard.strategies.games.coraxis.recall import RECALL_FIELDS, Memory, any_of, prime, reach_for, recall


def choose(rules: Record, table: Record, private: Record, agent_state: Record) -> int:
    recall(table, agent_state)
    left = rules.reveals[table.seat] - table.revealed
    if table.seat == FARMER_SEAT:
        useful, gaining = farmer_wants(rules, table, agent_state, left)
    else:
        useful, gaining = raven_wants(table, agent_state, left)
    if not useful:
        harmless = agent_state.held & table.down & ~agent_state.spots[CAT] & ~agent_state.spots[WORM]
        new = table.down & ~agent_state.held
        if new and not (gaining and harmless):
            return any_of(new, agent_state)
        useful = harmless or table.down & ~agent_state.spots[CAT] or table.down
    return reach_for(useful, table, agent_state)


@kernel
def farmer_wants(rules: Record, table: Record, agent_state: Record, left: int) -> tuple[Word, bool]:
    """The remembered spots that the farmer should reveal next for a catch, and whether this turn can make one."""
    ravens = agent_state.spots[RAVEN] & table.down
    catchers = (agent_state.spots[FARMER] | agent_state.spots[WIFE]) & table.down
    missing = max(0, rules.catch_size - table.eating - shown(table, RAVEN))
    no_catcher = shown(table, FARMER) + shown(table, WIFE) == 0
    if missing + no_catcher > left or bits.size(ravens) < missing or (no_catcher and not catchers):
        return bits.NONE, False
    return (ravens if missing else catchers if no_catcher else bits.NONE), True


@kernel
def raven_wants(table: Record, agent_state: Record, left: int) -> tuple[Word, bool]:
    """The remembered spots that a raven player needs for one more fruit, and whether the turn already wins one."""
    fruit, waiting = bits.NONE, 0
    for kind in range(FRUITS):
        wanted = table.wanted[table.seat, kind]
        waiting += min(wanted, shown(table, kind))
        fruit |= agent_state.spots[kind] & table.down if wanted > shown(table, kind) else bits.NONE
    ravens, loose = agent_state.spots[RAVEN] & table.down, shown(table, RAVEN) - shown(table, WORM)
    pairs = max(0, min(loose, waiting))
    more_ravens, more_fruit = max(0, pairs + 1 - loose), int(waiting == pairs)
    if more_ravens + more_fruit > left or bits.size(ravens) < more_ravens or (more_fruit and not fruit):
        return bits.NONE, pairs > 0
    return (ravens if more_ravens else fruit), pairs > 0


MEMORY = Family(
    name="memory",
    meaning="Completes a catch or a fetch from memory when it can, and otherwise tries other tiles.",
    parameters=Memory,
    choose=choose,
    agent_state=layout(**AGENT_FIELDS, **RECALL_FIELDS),
    prime=prime,
    cost=lambda parameters: 8e-6,
)
