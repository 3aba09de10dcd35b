"""The templates of pages, in which all text is escaped unless it is `Markup`."""

import re

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from steelyard.reports.text.tables import as_cell

_TYPED = re.compile(r"(`[^`]+`|(?<!\w)--[a-z][\w-]*|\b\w+=[\w./-]*\w|\b[^\W_]+(?:_[^\W_]+)+(?:\.py)?)")


def _coded(warning: str) -> Markup:
    """A warning, with its flags and identifiers set as what is typed. It was written for a terminal too."""
    parts = enumerate(_TYPED.split(warning))
    return Markup().join(Markup("<code>{}</code>").format(part.strip("`")) if n % 2 else part for n, part in parts)


TEMPLATES = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True)
TEMPLATES.filters["has_long_word"] = re.compile(r"\S{13}").search
TEMPLATES.filters |= {"coded": _coded, "cell": as_cell, "width": lambda part: f"{100 * max(0, min(1, part)):.1f}%"}
