"""32-bit codes for words and values. Unlike Python's hashes, they are the same in every process."""

import re
import struct
from collections import deque
from enum import Enum
from functools import cached_property, lru_cache
from typing import Any

from steelyard.simulator.contents import attributes
from steelyard.simulator.lanes import MIXER, ONE, TEXT_MIXER, feature

_MASK, _MOST_WORDS = 0xFFFFFFFF, 8
_WORD = re.compile(r"""-?[0-9]{1,9}|[^\W0-9]+|[^\w\s,()\[\]'"=:-]""")


def mix(code: int, number: int) -> int:
    """The code of a part of something, such as an item of a list."""
    return (code + number + 1) * MIXER >> 5 & _MASK


def word(code: int, number: int, amount: int = ONE) -> int:
    """The feature which says that a place holds this."""
    return feature(code + number & _MASK, amount)


@lru_cache(maxsize=1 << 16)
def text_code(text: str) -> int:
    encoded, mixed = text.encode(errors="surrogatepass"), 0
    for part in (*struct.unpack(f">{len(encoded) // 8 + 1}Q", encoded + bytes(8 - len(encoded) % 8)), 0):
        mixed = (mixed ^ mixed >> 31 ^ part) * TEXT_MIXER % 2**64
    return mixed >> 32


def code_of(thing: Any) -> int:
    """A code that equal things share. An object with a name is known by that alone."""
    return code_to_depth(thing, 3)


def by_code(items: list[Any]) -> list[Any]:
    """The items in an order that depends only on what they are."""
    return sorted(items, key=code_of)


def code_to_depth(thing: Any, depth: int) -> int:
    kind = type(thing)
    if kind is str:
        return text_code(thing)
    if kind is int:
        return int(thing & _MASK)
    if thing is None or kind is bool:
        return 1 if thing else 0 if kind is bool else _MASK - 8
    if not depth:
        return 0
    if isinstance(thing, list | tuple | deque):
        code = 0
        for part in thing:
            code = mix(code, code_to_depth(part, depth - 1))
        return code
    if isinstance(thing, set | frozenset):
        return sum(mix(0, code_to_depth(part, depth - 1)) for part in thing) & _MASK
    if isinstance(thing, int | float) and not isinstance(thing, Enum):
        return int(max(-1e6, min(1e6, thing)) * 16) & _MASK
    if isinstance(thing, type):
        return text_code(thing.__name__)
    if hasattr(thing, "tolist"):
        return code_to_depth(thing.tolist(), depth)
    parts = thing if isinstance(thing, dict) else None
    if type(name := getattr(thing, "name", None) if parts is None else parts.get("name")) is str:
        return text_code(name)
    pairs = [pair for pair in (fields_of(thing) if parts is None else parts).items() if pair[1] is not None]
    return sum(mix(code_to_depth(key, depth - 1), code_to_depth(part, depth - 1)) for key, part in pairs) & _MASK


def fields_of(thing: Any) -> dict[str, Any]:
    """An object's attributes, without those that are there only if something has asked for them."""
    kind: type = type(thing)
    return {name: value for name, value in attributes(thing).items() if not _is_cached(kind, name)}


@lru_cache(maxsize=1 << 12)
def _is_cached(kind: type, name: str) -> bool:
    return isinstance(getattr(kind, name, None), cached_property)


def words_in(text: str) -> list[str]:
    """The words, numbers and signs of a text. The card `10S` is a number and a word."""
    return _WORD.findall(text)[:_MOST_WORDS]


@lru_cache(maxsize=1 << 16)
def spelling(text: str) -> tuple[int, ...]:
    """A code for each word of a text. A number also has two for its neighbourhood, so that 7 is learned with 6."""
    codes = []
    for place, one in enumerate(words_in(text)):
        codes.append(mix(place, text_code(one)))
        if one.isascii() and one.isdigit():
            codes += [mix(place + 100 * width, (int(one) + 1) // width) for width in (2, 4)]
    return tuple(codes)


@lru_cache(maxsize=1 << 16)
def move_features(text: str) -> tuple[int, ...]:
    """What a move's text says: all of it, and each word. A number is read with the first word, as in `bid 3`."""
    verb, *others = words_in(text) or [""]
    start = text_code(verb) * verb.isalpha()
    codes = [text_code(text), *(mix(start, code) for code in spelling(text) if others or not start)]
    codes += [text_code(one) + 1 for one in others if one.isalpha()]
    return tuple(word(code, 0) for code in codes)


@lru_cache(maxsize=1 << 16)
def kind_features(text: str) -> tuple[int]:
    """One feature for the kind of a move, which is its first word. Some kinds lead to noisier positions than others."""
    verb, *_ = words_in(text) or [""]
    return (word(mix(text_code(verb) * verb.isalpha(), 7), 0),)
