"""Reading a report's page back."""

import html
import re
from pathlib import Path
from types import SimpleNamespace


def _all(tag, text):
    return re.findall(rf"<{tag}(?: [^>]*)?>(.*?)</{tag}>", text, re.S)


def _words(tag, text):
    return [html.unescape(re.sub(r"<[^>]*>", "", found)) for found in _all(tag, text)]


def read_page(path):
    """Each section by its name: its title, its sentences, its tables as rows of text, and its command."""
    sections = {}
    for name, body in re.findall(r'<section id="(\w+)">(.*?)</section>', Path(path).read_text("utf-8"), re.S):
        sections[name] = SimpleNamespace(
            title=_words("h[12]", body)[0],
            text=" ".join(map(html.unescape, re.findall("<p>(.*?)</p>", body, re.S))),
            tables=[
                [dict(zip(_words("th", table), _words("td", row), strict=True)) for row in _all("tr", table)[1:]]
                for table in _all("table", body)
            ],
            command="".join(_words("pre", body)),
        )
    return sections


def percentages(text):
    return re.findall(r"[0-9.]+%", text)
