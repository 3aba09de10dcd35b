"""Stand-ins for the few parts of steelyard's own play that are not plain Python.

    copy_of(game, stream)    pickles the game in Python, and is one pass over its words here

The adapter, the players and the searches are translated as they are.
"""

from typing import Any

from steelyard.simulator import contents
from steelyard.simulator.halt import Halt
from steelyard.simulator.lanes import Layer, Tape
from steelyard.simulator.native.library.builtins import attributes_of
from steelyard.simulator.native.library.marks import methods_of, stands_for
from steelyard.simulator.native.runtime import chance, copying, features, heap, results
from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.plain import player, rng
from steelyard.simulator.stream import Stream

stands_for(rng.SharedRng)(lambda counter=0: chance.set_counter(chance.new_stream(at.A_SHARED_RNG, 0), counter))
stands_for(rng.ChanceRng)(lambda counter=0: chance.set_counter(chance.new_stream(at.A_CHANCE_RNG, 0), counter))
stands_for(rng.key_of)(lambda seed, index, owner: chance.key_of(seed, index, owner))
stands_for(rng.copy_of)(lambda thing, stream: copying.deep_copy(thing, stream))
stands_for(Halt.check)(lambda halt: heap.check_in())
stands_for(Layer.hidden)(lambda layer, seen: features.hidden(layer.index_at, layer.rows_at, seen))
stands_for(Layer.match)(lambda layer, hidden, words: features.match(layer.index_at, layer.rows_at, hidden, words))
stands_for(Tape.read)(lambda tape, place: results.read(tape.address, place))
stands_for(Tape.write)(lambda tape, place, numbers: results.write_all(tape.address, place, numbers))


@stands_for(rng.copier)
def _copier(thing: Any, stream: Any) -> Any:
    frozen = copying.snapshot(thing, stream)
    return lambda: copying.deep_copy(frozen, stream)


@stands_for(player.briefly)
def _briefly(choose: Any, turn: Any) -> Any:
    heap.mark()
    pick = choose(turn)
    heap.release()
    return pick


@stands_for(contents.attributes)
def _attributes(thing: Any) -> Any:
    if isinstance(thing, Stream):
        return {"counter": thing.counter, "gauss_next": thing.gauss_next}
    return {name: value for name, value in attributes_of(thing).items() if not isinstance(value, Stream)}


@methods_of(Stream)
class _Stream:
    counter = property(lambda self: chance.counter_of(self), lambda self, value: chance.set_counter(self, value))
    gauss_next = property(lambda self: chance.gauss_of(self), lambda self, value: chance.set_gauss(self, value))

    def _draw(self) -> Any:
        return chance.draw(self)

    def random(self) -> Any:
        return chance.random(self)

    def _randbelow(self, n: Any) -> Any:
        return chance.below_n(self, n)
