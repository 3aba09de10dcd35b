"""Telling the designer's code from steelyard's, and from what is installed."""

import os
import sysconfig
from functools import cache

CLASS = "class "
"""How the spec of a game starts if it was given as a class, as in `class Pig`. It has no file."""
_OURS = os.path.abspath(os.path.join(__file__, "../..")) + os.sep
_INSTALLED = (_OURS, sysconfig.get_path("stdlib") + os.sep, "<frozen ", "/proc/", "/sys/")


@cache
def is_designers(path: str) -> bool:
    """Whether a file belongs neither to Python, nor to steelyard, nor to an installed package."""
    return not path.startswith(_INSTALLED) and {"site-packages", "dist-packages"}.isdisjoint(path.split(os.sep))


def is_ours(path: str) -> bool:
    return path.startswith(_OURS)


def class_named(spec: str) -> str | None:
    """The name of the class that a game's spec stands for, if it stands for one."""
    return name if spec.startswith(CLASS) and (name := spec.removeprefix(CLASS)).isidentifier() else None
