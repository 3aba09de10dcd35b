"""Words that pass between machine code and NumPy's arrays, by their addresses.

write(table, 3, 17)    is `table[3] = 17` for an array of 64-bit numbers
"""

from steelyard.simulator.native.runtime.chance import new_stream
from steelyard.simulator.native.runtime.heap import bail
from steelyard.simulator.native.runtime.layout import DATA, LEN, NONE, Value
from steelyard.simulator.native.runtime.memory import field, inline, item, set_item
from steelyard.simulator.native.runtime.numbers import high_of, is_whole, low_of


@inline
def read(address: int, index: int) -> int:
    return item(address, index)


@inline
def stream_from(like: int, address: int, index: int) -> Value:
    return new_stream(like, item(address, index))


@inline
def write(address: int, index: int, number: Value) -> Value:
    if not is_whole(number) or (high_of(number) and high_of(number) != low_of(number) >> 63):
        return bail("it gives a result that is no 64-bit number")
    set_item(address, index, low_of(number))
    return NONE


def write_all(address: int, index: int, numbers: Value) -> Value:
    for n in range(field(numbers, LEN)):
        if not write(address, index + n, item(field(numbers, DATA), n)):
            return 0
    return NONE
