"""Making sure that a class or function holds nothing older than what its designer now sees.

When a cell is run again, whatever was made from its old classes keeps those: a subclass its base, and a deck its cards.
"""

import sys
import warnings
from types import FunctionType
from typing import Any

from steelyard.simulator.errors import InputError, SteelyardWarning
from steelyard.simulator.native.translate.sources import source_of
from steelyard.simulator.user.packing import Glance, Packer, named_now
from steelyard.simulator.user.reads import digest

_first_seen: dict[int, tuple[object, str | None]] = {}
"""A digest of each module's file, by the id of its spec, which a reload replaces."""


def pack(thing: Any, whole: bool = True, beside: Packer | None = None) -> Packer:
    """Makes a `Packer`, or raises `InputError` if the thing is out of date."""
    packer, renewed = Packer(thing, whole, beside), dict[int, Any]()
    _refuse_edited_modules(packer)
    # Whoever keeps a game from before its cell was edited means to play it as it was.
    is_old_on_purpose = getattr(thing, "__module__", None) == "__main__" and _successor(thing) is not None
    for old, holder in () if is_old_on_purpose else packer.copied:
        if (new := _successor(old)) is None or _is_kept(old, new):
            continue
        # A decorator may make one class out of another, as `dataclass(slots=True)` does.
        namesakes = [one for one, _ in packer.copied if one.__qualname__ == old.__qualname__ and one is not old]
        if any(part is old for one in (new, *namesakes) for part in Glance(one, True).parts):
            continue
        if Glance(old, True).pickles != Glance(new, True).pickles:
            advice = "Import it again" if holder == old.__name__ else f"Run the code that makes `{holder}` again"
            raise InputError(f"{old.__name__} has been defined anew, but `{holder}` still has the old one. {advice}.")
        renewed[id(old)] = new  # Its cell was only run again. But an old card would equal no new one.
        renewed |= {id(member): new[name] for name, member in getattr(old, "__members__", {}).items()}
    for old, new in packer.edited:
        if holders := [holder for row, holder in packer.rows if row in old and row not in new]:
            raise InputError(
                f"{old.origin.path} has changed, but `{holders[0]}` still has its old rows. "
                "Run the code that reads the table again, and then the code that uses it."
            )
        advice = "If a cell worked out other values from it, run that cell again."
        warnings.warn(f"{old.origin.path} has changed, and is read again. {advice}", SteelyardWarning, stacklevel=2)
    return Packer(thing, whole, beside, renewed) if renewed and whole else packer


def _successor(thing: Any) -> Any:
    """The class or function that has since been defined under the name of this one, if any."""
    if not isinstance(thing, type | FunctionType) or "." in thing.__qualname__ or (new := named_now(thing)) is thing:
        return None
    if isinstance(thing, type):
        return new if isinstance(new, type) and new.__qualname__ == thing.__qualname__ else None
    if not isinstance(new, FunctionType) or new.__code__.co_qualname != thing.__code__.co_qualname:
        return None
    # One cell may well define a function many times, as in a loop. A reloaded file has lost the old one's text.
    is_later = new.__code__.co_filename != thing.__code__.co_filename or (source_of(new) and not source_of(thing))
    return new if is_later else None


def _is_kept(old: Any, new: Any) -> bool:
    """Whether the designer has kept an old class or function: as the base of the new, or under another name."""
    names = list(vars(sys.modules[old.__module__]).items())
    return old in getattr(new, "__mro__", ()) or any(one is old and name[0] != "_" for name, one in names)


def _refuse_edited_modules(packer: Packer) -> None:
    for names in packer.namespaces if packer.whole else ():
        spec, path = names.get("__spec__"), names.get("__file__")
        is_imported = spec and path and names["__name__"] != "__main__"
        if is_imported and _first_seen.setdefault(id(spec), (spec, digest(str(path))))[1] != digest(str(path)):
            raise InputError(
                f"{path} has changed since Python imported it for {packer.name}. Reload it with importlib.reload, or "
                "start Python again, or name the game as FILE.py, which always plays what is on disk."
            )
