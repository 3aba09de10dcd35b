"""Text for the methods that `dataclass` and `namedtuple` generate, since Python keeps none.

@dataclass
class Card:          def __eq__(self, other):
    cost: int            return (self.cost,) == (other.cost,) if type(other) is type(self) else NotImplemented
"""

import dataclasses
import hashlib
import inspect
import linecache
from functools import lru_cache
from typing import Any

from steelyard.simulator.native.library.builtins import python as in_python
from steelyard.simulator.native.runtime import comparing, lists
from steelyard.simulator.native.runtime import layout as at

_SIGNS = {"__lt__": "<", "__le__": "<=", "__gt__": ">", "__ge__": ">="}


def _function(header: str, lines: list[str], like: Any, **names: Any) -> Any:
    """Defines a function whose text can be found. It takes its defaults from the function `like`."""
    text = "\n    ".join([f"def generated({header}):", *lines]) + "\n"
    path = f"{__file__}#{hashlib.sha256(text.encode()).hexdigest()[:16]}"
    linecache.cache[path] = len(text), None, text.splitlines(keepends=True), path
    exec(compile(text, path, "exec"), names := names | {"__name__": __name__})
    made = names["generated"]
    made.__defaults__, made.__kwdefaults__ = like.__defaults__, like.__kwdefaults__
    return made


def _header(function: Any) -> tuple[str, dict[str, inspect.Parameter]]:
    given = dict(inspect.signature(function).parameters)
    bare = [
        one.replace(annotation=one.empty, default=one.empty if one.default is one.empty else None)
        for one in given.values()
    ]
    return str(inspect.Signature(bare))[1:-1], given


@lru_cache(maxsize=1024)
def tuple_maker(kind: Any) -> Any:
    made = f"return _lists.as_class(({', '.join(kind._fields)},), _kind, {at.TUPLE})"
    return _function(_header(kind.__new__)[0].partition(", ")[2], [made], kind.__new__, _lists=lists, _kind=kind)


@lru_cache(maxsize=1024)
def list_maker(kind: Any) -> Any:
    def make(*given: Any, **named: Any) -> Any:
        (made := lists.as_class([], kind, at.LIST)).__init__(*given, **named)
        return made

    return make


def dataclass_owner(function: Any) -> Any:
    """The dataclass for which a function was generated, if it was."""
    inner = inspect.unwrap(function)  # It may be a built-in, as behind IPython's `open`.
    if not inspect.isfunction(inner) or inner.__code__.co_filename != "<string>":
        return None
    kind = function.__globals__.get(function.__qualname__.partition(".")[0])
    return kind if hasattr(kind, "__dataclass_fields__") and vars(kind).get(function.__name__) is function else None


@lru_cache(maxsize=1024)
def dataclass_method(kind: Any, name: str) -> Any:
    """None for a method that has no stand-in."""
    fields, original = dataclasses.fields(kind), vars(kind)[name]
    compared = [one.name for one in fields if one.compare]
    if name == "__init__":
        return _init(kind, original)
    if name == "__hash__":
        hashed = [one.name for one in fields if (one.compare if one.hash is None else one.hash)]
        return _function("self", [f"return hash(({''.join(f'self.{name}, ' for name in hashed)}))"], original)
    if name == "__eq__":
        same = " and ".join([*(f"alike(self.{name}, other.{name})" for name in compared), "True"])
    elif name in _SIGNS:
        same = _SIGNS[name].join(f"({''.join(f'{side}.{name}, ' for name in compared)})" for side in ("self", "other"))
    else:
        return (lambda thing: in_python(original, thing)) if name == "__repr__" else None
    line = f"return ({same}) if type(other) is type(self) else NotImplemented"
    return _function("self, other", [line], original, alike=comparing.alike)


def _init(kind: Any, original: Any) -> Any:
    (header, given), fields, lines, names = _header(original), dataclasses.fields(kind), [], dict[str, Any]()
    me = next(iter(given))
    for n, one in enumerate(fields):
        value = one.name
        if one.default_factory is not dataclasses.MISSING:
            names |= {
                f"_make{n}": one.default_factory,
                "_unset": given[one.name].default if one.init else names.get("_unset"),
            }
            value = f"_make{n}() if {one.name} is _unset else {one.name}" if one.init else f"_make{n}()"
        elif not one.init:
            if one.default is dataclasses.MISSING or not inspect.ismemberdescriptor(vars(kind).get(one.name)):
                continue
            names[value := f"_default{n}"] = one.default
        is_frozen = kind.__dataclass_params__.frozen
        lines.append(f"_store({me}, {one.name!r}, {value})" if is_frozen else f"{me}.{one.name} = {value}")
    if hasattr(kind, "__post_init__"):
        passed = [
            name for name in kind.__dataclass_fields__ if name in given and name not in {one.name for one in fields}
        ]
        lines.append(f"{me}.__post_init__({', '.join(passed)})")
    return _function(header, lines or ["pass"], original, _store=object.__setattr__, **names)
