"""A user's own strategy: finding it, reading its parameters, and naming it in errors."""

import dataclasses
import hashlib
import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from pydantic import create_model

from steelyard.simulator.errors import InputError, brief, hint, tell_legal
from steelyard.simulator.user.defined import ClassSource
from steelyard.simulator.user.source import Source, import_module, tell
from steelyard.strategies.family import Parameters
from steelyard.strategies.user.decorators import kind_of
from steelyard.strategies.user.functions import FunctionCode, Packed


@dataclass(frozen=True)
class UserStrategy:
    label: str
    name: str
    home: Source | Callable[..., Any]
    """The file that defines the strategy, or else the function itself."""
    spec: str | None
    """A spec, such as FILE.py:NAME, that finds the strategy again, from any folder."""
    parameters: tuple[tuple[str, Any], ...] = ()
    noise: float = 0
    packed: Packed | None = None
    """What the function is made from in a worker, unless it can be imported there."""

    @property
    def function(self) -> Callable[..., Any]:
        return getattr(self.home.module, self.name) if isinstance(self.home, Source) else self.home

    def beside(self, game: Source | None) -> "UserStrategy":
        """This strategy, packed for a game with that source. If the game is a copy, so is the function."""
        if not isinstance(game, ClassSource):
            return self if isinstance(self.home, Source) or self.spec else replace(self, packed=Packed.of(self.home))
        if isinstance(self.home, Source):
            if self.home is not game:
                game.refuse_second_copy(self.home, self.label)
            return self
        packed = Packed.of(self.home, game)
        return replace(self, home=packed.open(), packed=packed)

    def __reduce__(self) -> tuple[Any, ...]:
        fields = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
        return _received, (fields | {"home": None} if self.packed else fields,)

    @cached_property
    def takes_seat(self) -> bool:
        """Whether the function is to be told its seat, by a further parameter `seat` without a default."""
        further = list(inspect.signature(self.function).parameters.values())[3:]
        return any(one.name == "seat" and one.default is one.empty for one in further)

    def as_player(self) -> dict[str, Any]:
        """The arguments that every kind of `Player` takes."""
        parameters = {"noise": self.noise} | dict(self.parameters)
        identity = {"family": self.name, "source": _fingerprint(self.home, self.packed), "parameters": parameters}
        if self.packed and self.packed.game:  # It notes what the strategy reads, too.
            return {"name": self.label, "identity": identity, "spec": self.spec, "code": self.packed.game}
        code = self.home if isinstance(self.home, Source) else FunctionCode(self.home, self.packed)
        if isinstance(code, FunctionCode):
            code.refuse_if_outdated(self.label)
        return {"name": self.label, "identity": identity, "spec": self.spec, "code": code}

    def failure(self, index: int, move: str, cause: BaseException | str) -> InputError:
        if isinstance(cause, BaseException):
            cause = tell(cause, getattr(getattr(self.function, "__code__", None), "co_filename", None))
        return InputError(f"The strategy {self.label} failed in game {index}, {move}.\n{cause}")

    @staticmethod
    def not_a_move(choice: object, moves: Sequence[object]) -> str:
        return f"It returned {brief(choice)}, which is not one of the legal moves; {tell_legal([*map(repr, moves)])}."


def _received(fields: dict[str, Any]) -> UserStrategy:
    return UserStrategy(**fields | ({"home": fields["packed"].open()} if fields["packed"] else {}))


def _fingerprint(home: Source | Callable[..., Any], packed: Packed | None) -> str:
    if isinstance(home, Source):
        return home.hash
    path = getattr(getattr(home, "__code__", None), "co_filename", "")
    if packed and (packed.game or not os.path.isfile(path)):
        return packed.fingerprint
    import cloudpickle

    # Kept work knows a function in a file by this hash. A pickle holds the values that a closure captured, but only
    # the name of an importable function.
    try:
        pickled = cloudpickle.dumps(home)
    except Exception as error:
        raise InputError(f"The strategy {brief(home)} cannot be sent to a worker: {error}.") from None
    return hashlib.sha256(pickled + (Source.read(path).text if os.path.isfile(path) else "").encode()).hexdigest()[:16]


def is_strategy(thing: object) -> bool:
    return inspect.isfunction(thing) and list(inspect.signature(thing).parameters)[1:2] == ["moves"]


def find_strategy(
    named: str | tuple[Source, str] | Callable[..., Any], label: str, given: Mapping[str, str]
) -> UserStrategy:
    """Loads a user's strategy. `named` is FILE.py:NAME, module:NAME, a game's file with a name, or the function."""
    if isinstance(named, tuple):
        return _with_parameters(UserStrategy(label, named[1], named[0], named[1]), given)
    if not isinstance(named, str):
        name, module = getattr(named, "__name__", type(named).__name__), getattr(named, "__module__", "__main__")
        importable = module != "__main__" and "<" not in getattr(named, "__qualname__", "<")
        return _with_parameters(UserStrategy(name, name, named, f"{module}:{name}" if importable else None), given)
    place, _, name = named.rpartition(":")
    if not name.isidentifier():  # The colon may be that of a drive, as in C:\games\bots.
        raise InputError(f"Write a strategy of your own as FILE.py:NAME or module:NAME, and not as {named}.")
    is_file = place.lower().endswith(".py") or os.path.isfile(place) or bool({"/", "\\", ":"} & set(place))
    source = Source.read(place) if is_file else None
    module = source.module if source else import_module(place)
    if not callable(getattr(module, name, None)):
        functions = [key for key, value in vars(module).items() if inspect.isfunction(value)]
        raise InputError(f"{place} has no function {brief(name)}. {hint(name, functions)}")
    home = source or getattr(module, name)
    return _with_parameters(UserStrategy(label, name, home, f"{source.path if source else place}:{name}"), given)


def _with_parameters(found: UserStrategy, given: Mapping[str, str]) -> UserStrategy:
    """The strategy with the `given` parameters set. They are its arguments with defaults, whose types they take."""
    needed = ("views", "moves", "legal", "rng") if kind_of(found.function) == "batched" else ("view", "moves", "rng")
    try:
        signature = inspect.signature(found.function)
        signature.bind(*needed, **({"seat": 0} if found.takes_seat else {}))
    except (TypeError, ValueError):
        wanted = f"{found.name}({', '.join(needed)})"
        raise InputError(f"The strategy {found.label} should be a function {wanted}.") from None
    fields: dict[str, Any] = {
        extra.name: (float if extra.annotation in (float, "float") else type(extra.default), extra.default)
        for extra in list(signature.parameters.values())[len(needed) :]
        if isinstance(extra.default, bool | int | float | str)
    }
    values = dict(create_model("UserParameters", __base__=Parameters, **fields).read(given, found.name, "parameter"))
    noise = 0 if "noise" in fields else values.pop("noise")
    spec = found.spec and ",".join([found.spec, *(f"{key}={value}" for key, value in given.items())])
    return UserStrategy(found.label, found.name, found.home, spec, tuple(values.items()), noise)
