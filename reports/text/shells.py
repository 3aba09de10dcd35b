"""Quoting a command for the shells of this platform. On Windows, one line must suit both cmd and PowerShell."""

import re
import shlex
import sys
from collections.abc import Iterable

_BARE = re.compile(r"--[a-z-]+|\w[\w=.:/\\-]*")
_ACTIVE = re.compile(r'["\u201c-\u201e$`%!\x00-\x1f]|\\$')
"""What cmd or PowerShell acts on even between double quotes."""


def can_quote(words: Iterable[str]) -> bool:
    return sys.platform != "win32" or not any(map(_ACTIVE.search, words))


def join(words: Iterable[str]) -> str:
    return " ".join(map(_for_windows if sys.platform == "win32" else shlex.quote, words))


def _for_windows(word: str) -> str:
    if _BARE.fullmatch(word):
        return word
    if _ACTIVE.search(word):  # Only PowerShell can quote it.
        return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'"
    return f'"{word}"'
