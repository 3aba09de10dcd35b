"""Reading a report's page back."""

import html
import re
from pathlib import Path
from types import SimpleNamespace


def _all(tag, text):
    return re.findall(rf"<{tag}(?: [^>]*)?>(.*?)</{tag.split()[0]}>", text, re.S)


def _words(tag, text):
    return [html.unescape(re.sub(r"<[^>]*>", "", found)) for found in _all(tag, text)]


def read_page(path):
    """Each section by its name: its title, its sentences, its facts, its tables as rows of text, and its command."""
    sections = {}
    for name, body in re.findall(r'<section id="(\w+)"[^>]*>(.*?)</section>', Path(path).read_text("utf-8"), re.S):
        sections[name] = SimpleNamespace(
            title=(_words("h[12]", body) or _words("summary", body))[0].removeprefix("Further figures: "),
            facts=dict(
                zip(_words("dt", facts := "".join(_all('dl class="facts"', body))), _words("dd", facts), strict=True)
            ),
            text=" ".join(map(html.unescape, re.findall("<p>(.*?)</p>", body, re.S))),
            tables=[
                [dict(zip(_words("th", table), _words("td", row), strict=True)) for row in _all("tr", table)[1:]]
                for table in _all("table", body)
            ],
            command="".join(_words("pre", re.sub(r'<div class="next">.*?</div>|<form.*</form>', "", body, flags=re.S))),
        )
    return sections


def percentages(text):
    return re.findall(r"[0-9.]+%", text)
