"""What one cell of a table says: a number in any usual spelling, a truth value, a heading or text."""

import keyword
import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

Value = int | float | bool | str

COPIES = ("copies", "count", "qty", "quantity")
"""The names that the column of copies may have."""
TRUTHS = dict.fromkeys(("true", "wahr", "vrai", "verdadero"), True)
TRUTHS |= dict.fromkeys(("false", "falsch", "faux", "falso"), False)
DITTO = re.compile(r"""["'〃“”„‘’′]+|ditto""")
NOTES = re.compile(r"(\w+_)?(notes?|comments?|remarks?|description|text|flavou?r)(_?[0-9]+)?")
"""The names of columns that hold prose."""

_DRESSED = re.compile(r"([-+−–]?)(?:[$€£¥] ?)?(-?[0-9.,][0-9., ]{0,40}?)([eE][-+]?[0-9]{1,3})? ?([%$€£¥]?)")
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~"))}
"""From the wide forms that East Asian keyboards give, to ASCII."""
_DIGITS = {
    mark: re.compile(rf"-?(?=.*[0-9])([0-9]*|[1-9][0-9]{{0,2}}([{group} ][0-9]{{3}})+)([{mark}][0-9]*)?")
    for mark, group in (".,", ",.")
}


class Exact(str):
    """A number that a workbook holds as a number. Its point is surely a decimal point."""


class Unsaved(str):
    """A formula whose value the workbook does not hold."""


@lru_cache(maxsize=4096)
def _readings(cell: str) -> dict[str, Decimal]:
    if not (found := _DRESSED.fullmatch(cell.translate(_FULL_WIDTH))) or (found[1] and "-" in found[2]):
        return {}
    sign, digits, exponent, unit = found.groups("")
    scale = Decimal(-1 if sign not in ("", "+") else 1) / (100 if unit == "%" else 1)
    return {
        mark: Decimal(re.sub(f"[^-0-9{mark}]", "", digits).replace(",", ".") + exponent) * scale
        for mark, form in _DIGITS.items()
        if form.fullmatch(digits)
    }


def readings(cell: str) -> dict[str, Decimal]:
    """The number in a cell, by each decimal mark with which it is one. `1,000` is 1000 by "." and 1 by ","."""
    return dict.fromkeys(".,", Decimal(cell)) if isinstance(cell, Exact) else _readings(cell)


def tidy(cell: str) -> str:
    """Text on one line, without stray or invisible spaces."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", re.sub("[\u200b\u200e\u200f\u2060\ufeff]", "", cell))
    return " ".join(cell.split())


def column_name(heading: str) -> str:
    """The attribute that a heading stands for: `Victory Points` is `victory_points`, and `Class` is `class_`."""
    # Python reads the names in a program in the form NFKC.
    plain = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", tidy(heading)).lower())
    name = "_".join("".join(c if c != "_" and f"a{c}".isidentifier() else " " for c in plain).split())
    if not name.isidentifier():
        return "number" if plain == "#" else f"column_{name}".rstrip("_")
    return name + "_" * keyword.iskeyword(name)


def is_literal(text: str) -> bool:
    """Whether a cell with this text would pass for a number or a truth value."""
    return bool(readings(text)) or text.lower() in TRUTHS


def guarded(text: str) -> str:
    """Text as a cell of CSV. An apostrophe goes before what a spreadsheet would take for a formula."""
    return f"'{text}" if text.startswith(tuple("=+-@")) or unguarded(text) != text else text


def unguarded(cell: str) -> str:
    """The text in a cell of CSV. An apostrophe that guards nothing, as in 'Tis, is part of it."""
    rest = cell.lstrip("'")
    return cell[1:] if rest != cell and (rest.startswith(tuple("=+-@")) or is_literal(rest)) else cell
