"""Telling the designer's code from steelyard's, and from what is installed."""

import os
import sysconfig
from functools import cache

_OURS = os.path.abspath(os.path.join(__file__, "../..")) + os.sep
_INSTALLED = (_OURS, sysconfig.get_path("stdlib") + os.sep, "<frozen ", "/proc/", "/sys/")


@cache
def is_designers(path: str) -> bool:
    """Whether a file belongs neither to Python, nor to steelyard, nor to an installed package."""
    return not path.startswith(_INSTALLED) and {"site-packages", "dist-packages"}.isdisjoint(path.split(os.sep))


def is_ours(path: str) -> bool:
    return path.startswith(_OURS)
