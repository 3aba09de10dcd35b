"""Has machine code read a game by the quick routines of its runtime. Importing this registers them."""

from steelyard.simulator.native.library.marks import stands_for
from steelyard.simulator.native.runtime import features
from steelyard.strategies.learning import codes, seeing

_SHORT = 100
"""The quick sort is by insertion, which is slow for a longer list."""

stands_for(seeing.Reader.read)(lambda it, thing, seat, out: features.read(thing, it.plan, it.code, seat, out))
stands_for(seeing.new_features)(lambda: features.new_features())
stands_for(codes.code_of)(lambda thing: features.code_of(thing, 3, codes.code_to_depth))
stands_for(codes.by_code)(
    lambda items: (
        features.sort_by_code(items, codes.code_to_depth) if len(items) < _SHORT else sorted(items, key=codes.code_of)
    )
)
