"""The sums of a learned player, in the processor's vector lanes. `simulator/lanes.py` defines them.

hidden(index, rows, features)    gives an empty tuple, behind which lie the lanes
"""

from steelyard.simulator.lanes import HIDDEN_BITS, LANES
from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.runtime.heap import allocate
from steelyard.simulator.native.runtime.layout import DATA, LEN, Value
from steelyard.simulator.native.runtime.lists import new_tuple
from steelyard.simulator.native.runtime.memory import add_rows, dot_row, field, item


def hidden(index: int, rows: int, features: Value) -> Value:
    made = new_tuple(at.A_TUPLE, 0)
    add_rows(index, rows, field(features, DATA), field(features, LEN), allocate(LANES // 2))
    return made


def match(index: int, rows: int, lanes: Value, features: Value) -> int:
    total = 0
    for n in range(field(features, LEN)):
        total += dot_row(index, rows, item(field(features, DATA), n), field(lanes, DATA))
    return total >> HIDDEN_BITS
