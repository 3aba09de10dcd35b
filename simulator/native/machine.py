"""`Machine`: runs Python functions as machine code.

    Machine().call(score_bed, Counter(tulip=2))    gives 5, or a `Bail`

All is done when first needed. Machine code asks Python to compile a function, to say what a name means for a class,
or to make a pure call, and then goes on with the answer.
"""

import ctypes
from contextlib import nullcontext
from typing import Any

from steelyard.simulator.halt import Halt, Halted
from steelyard.simulator.native.bail import Bail
from steelyard.simulator.native.classes import member_of, way_to_call
from steelyard.simulator.native.constants import Constants
from steelyard.simulator.native.library import protocols
from steelyard.simulator.native.library.marks import NOTHING, Refusal, Runaway
from steelyard.simulator.native.linker import Linker, cache_files
from steelyard.simulator.native.profiles import Profiles
from steelyard.simulator.native.reading import Reader
from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.shapes import CACHED, shape_of
from steelyard.simulator.native.space import Space
from steelyard.simulator.native.translate.functions import translate
from steelyard.simulator.native.translate.learning import Profile

_ASK, _CALL = (ctypes.CFUNCTYPE(*[ctypes.c_int64] * (count + 1)) for count in (6, 3))
_HOT = 1_000_000
"""After so many operations a function is optimised. They take a tenth of the time that optimising does."""
_LONGEST_KEY = 1024
"""A pure call with more words of arguments than this is not remembered."""
_WINDOW, _PATIENCE, _TICKS_FOR_A_CALL = 10_000, 10, 40
"""A new pure call takes Python as long as 40 passes of a loop would. So many windows in a row may have more."""
_EXACT = ValueError, LookupError, ZeroDivisionError, AttributeError, OverflowError
"""What a pure call raises just as it would in Python."""


class Machine:
    def __init__(self, hot: int = _HOT, *, caches: bool = True) -> None:
        self._hot, self._files, self._fault = hot, cache_files() if caches else None, list[BaseException]()
        self._asked = self._windows = 0
        self._start()

    def _start(self) -> None:
        self._space, self._linker = Space(), Linker(self._files)
        self._constants, self._ask = Constants(self._space, Profiles(self._space, self._files)), _ASK(self._answer)
        self._compiled = dict[int, set[Profile]]()
        """For each record of code, the profiles that its machine code was made from."""
        self._state = state = (ctypes.c_int64 * at.STATE_WORDS).from_address(self._linker.state)
        self._call, self._word = _CALL(self._linker.call), self._constants.word
        state[at.HEAP], state[at.CLASSES] = self._space.heap, self._constants.classes
        state[at.MEMO], state[at.KEY], state[at.TRAIL] = map(
            self._space.table, (at.MEMO_SLOTS, at.KEY_WORDS, at.TRAIL_WORDS)
        )
        state[at.ASK], state[at.NONE_HASH] = ctypes.cast(self._ask, ctypes.c_void_p).value or 0, hash(None)
        state[at.RECENT] = self._space.table(8 << at.RECENT_BITS)
        state[at.SHARING], state[at.HOT] = 1, self._hot
        for place, text in enumerate(self._linker.runtime.literals, at.LITERALS):
            state[place] = self._word(text)

    @property
    def is_worn(self) -> bool:
        return self._space.is_worn or len(self._constants.kinds) > at.MOST_KINDS // 2

    def call(self, function: Any, *arguments: Any, halt: Halt | None = None) -> Any:
        """The function's result, or a `Bail`. The arguments become constants, so it must not change them."""
        if self.is_worn:
            self._start()
        while (result := self._attempt(function, arguments, halt or Halt())) is NOTHING:
            self.optimise(self._hot // 10)
        return result

    def optimise(self, least: int = 1) -> None:
        """Has every function with this much heat compiled again, from what it has met, when it is next called."""
        changed = self._constants.profiles.settle(least)
        for code in [code for code, profiles in self._compiled.items() if profiles & changed]:
            self._space.put(code, at.ENTRY, 0)
            del self._compiled[code]

    def _attempt(self, function: Any, arguments: tuple[Any, ...], halt: Halt) -> Any:
        """It gives NOTHING if the call is to begin again."""
        state = self._state
        state[at.TOP] = state[at.FLOOR] = state[at.CHECKED] = self._space.heap
        state[at.DEPTH] = state[at.POLLS] = state[at.GAME_POLLS] = state[at.GRAVITY] = 0
        state[at.HALT], state[at.LIMIT] = halt.flag.ctypes.data, self._space.limit
        try:
            with self._constants.watch.paused():
                given = self._word(arguments)
            result = self._call(self._word(function), given, at.NONE)
            if self._fault:
                raise self._fault.pop()
            if result:
                return Reader(self._constants).value(result)
        except (Refusal, RecursionError) as refusal:
            self._start()  # Some constant may be half made.
            return Bail(str(refusal) if isinstance(refusal, Refusal) else "it has a structure that is very deep")
        if state[at.GRAVITY] == at.HALTED:
            raise Halted
        if state[at.GRAVITY] == at.CRAMPED:
            self._space.widen()
        return NOTHING if state[at.GRAVITY] in (at.RETRY, at.CRAMPED) else self._bail()

    def _bail(self) -> Bail:
        state, things = self._state, self._constants.things
        if state[at.TOP] - self._space.heap > 1 << 26:
            self._space.shrink()
        raised = things.get(state[at.RAISED])
        why = f"it raises {getattr(raised, '__name__', raised)}" if raised else things[state[at.WHY]]
        source = self._constants.sources.get(state[at.WHERE])
        path, line = (source.home.__code__.co_filename, source.node.lineno + state[at.LINE]) if source else (None, 0)
        return Bail(why, path, line, state[at.GRAVITY] == at.LASTING, state[at.GRAVITY] == at.RUNAWAY)

    def _answer(self, question: int, first: int, second: int, *_: int) -> int:
        """Machine code calls this, so no exception may leave it."""
        try:
            return self._ANSWERS[question](self, first, second)
        except BaseException as error:
            self._fault[:] = [error]
            return self._fail(at.WHY, at.NONE)

    def _fail(self, where: int, word: int) -> int:
        self._state[at.RAISED] = self._state[at.WHERE] = self._state[at.GRAVITY] = 0
        self._state[where] = word
        return 0

    def _refuse(self, why: str, gravity: int = 0) -> int:
        self._fail(at.WHY, self._word(why))
        self._state[at.GRAVITY] = gravity
        return 0

    def _compile(self, code: int, _: int) -> int:
        unit = translate(self._constants, self._constants.sources[code])
        self._space.write(code, [entry := self._linker.load(unit), self._space.place(list(unit.pool))])
        self._compiled[code] = set(map(self._constants.profiles.of, unit.copies))
        return entry

    def _find_member(self, name: int, number: int) -> int:
        kind, text = self._constants.kinds[number], self._constants.things[name]
        how, what, setter, slot = member_of(kind, text)
        if how == at.PROPERTY and not all(self._constants.source(one, None) for one in (what, setter) if callable(one)):
            how, what, setter = at.REFUSED, *[f"the text of the property {text} cannot be found"] * 2
        what_word = self._constants.function(what, kind) if how in (at.BOUND, at.PROPERTY) else self._word(what)
        member = self._space.place([at.A_TUPLE, 3, self._space.place([self._word(how), what_word, self._word(setter)])])
        direct = what_word if how == at.BOUND and not slot else 0
        self._space.write(
            self._constants.row(text) + 8 * number * at.ROW_WIDTH, [slot, slot * (setter is None), direct, member]
        )
        return member

    def _find_row(self, name: int, _: int) -> int:
        return self._constants.row(self._constants.things[name])

    def _find_library(self, name: int, _: int) -> int:
        function = getattr(protocols, self._constants.things[name])
        self._space.put(self._find_row(name, 0), at.DIRECT, word := self._word(function))
        return word

    def _find_calls(self, callee: int, _: int) -> int:
        way = way_to_call(thing := self._constants.things[callee])
        if way is None:
            return self._refuse(f"it uses {protocols.describe(thing)}")
        if not isinstance(way, int) and not self._constants.source(way, None):
            return self._refuse(f"the text of {protocols.describe(thing)} cannot be found")
        self._space.put(callee, at.CALLS, word := way if isinstance(way, int) else self._word(way))
        return word

    def _find_subclass(self, wanted: int, number: int) -> int:
        kind, base = self._constants.kinds[number], self._constants.things[wanted]
        try:
            answer = self._word(issubclass(kind, base))
        except TypeError:
            return self._refuse(f"it asks isinstance about {protocols.describe(base)}")
        if kind is at.Opaque and base is not type:
            return self._refuse("it asks the class of a vast number, or of something that stays in Python")
        if not self._space.get(wanted, at.SUBCLASSES):
            self._space.put(wanted, at.SUBCLASSES, self._space.table(at.MOST_KINDS))
        self._space.put(self._space.get(wanted, at.SUBCLASSES), number, answer)
        return answer

    def _fetch(self, address: int, name: int) -> int:
        thing, text = self._constants.things[address], self._constants.things[name]
        word = self._word(getattr(thing, text, NOTHING))
        if word != at.ABSENT and (slot := shape_of(type(thing)).slots.get(text)):
            self._space.put(address, slot, word)
        return word

    def _pure_call(self, arguments: int, keywords: int) -> int:
        if self._is_churning():
            return self._refuse("it keeps making texts or vast numbers that it has never made before")
        reader = Reader(self._constants)
        function = reader.value(self._space.get(self._state[at.KEY]))
        try:
            given, named = reader.value(arguments), reader.value(keywords) or {}
            if reader.met_object and isinstance(function, CACHED):
                raise Refusal("it passes an object that is not a constant to a cached function")
            result = function(*given, **named)
            protocols.check_size(result)
            if type(result) is float and result != result:
                raise Refusal("it makes a float that is not a number")
        except Runaway as runaway:
            return self._refuse(str(runaway), at.RUNAWAY)
        except _EXACT as error:
            return self._fail(at.RAISED, self._word(type(error)))
        except Exception as error:
            return self._refuse(str(error) if isinstance(error, Refusal) else f"it raises {type(error).__name__}")
        with nullcontext() if way_to_call(function) == at.CACHED else self._constants.watch.paused():
            return self._word(result)

    def _is_churning(self) -> bool:
        """Whether Python is asked so often that it would be quicker if it played alone."""
        if self._windows < _PATIENCE:
            self._asked += 1
            if self._asked % _WINDOW == 0:
                ticks, self._state[at.ALL_POLLS] = self._state[at.ALL_POLLS] * at.TICKS_IN_A_POLL, 0
                self._windows = self._windows + 1 if ticks < _TICKS_FOR_A_CALL * _WINDOW else 0
        return self._windows == _PATIENCE

    def refresh(self) -> None:
        """Starts afresh if Python has changed a global, or anything else that machine code has read."""
        if self._constants.watch.has_changed():
            self._start()

    def forgive(self) -> None:
        """Forgets that Python was asked too often, since another game is to be played."""
        self._asked = self._windows = 0

    def _remember(self, chain: int, result: int) -> int:
        if (count := self._state[at.KEY_END] - self._state[at.KEY] >> 3) <= _LONGEST_KEY:
            key = self._space.read(self._state[at.KEY], count)
            self._space.put(chain, 0, self._space.place([self._space.get(chain), result, count, *key]))
        return result

    _ANSWERS = (
        _compile,
        _find_member,
        _find_row,
        _find_library,
        _find_calls,
        _find_subclass,
        _fetch,
        _pure_call,
        _remember,
    )
