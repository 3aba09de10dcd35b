"""Cuts written tafl games into tokens: tags, move numbers, moves, results and archive rows."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from steelyard.simulator.errors import BadLine
from steelyard.simulator.games.corvus.claims import DASH, PHRASE, SEATS

SQUARE = r"[a-z][0-9]{1,2}(?![0-9])"
_PIECE = "[ktcnmg]"
_SIDE = f"(?:{'|'.join(SEATS)})"
# After a space or a comma, a square is a captured one only if it does not start the next move.
_TAKEN = rf"(?:{_PIECE}?{SQUARE}|[\s,]{_PIECE}?{SQUARE}(?!\s*{DASH}\s*{SQUARE}|[x×]?{SQUARE}))"
_NUMBER = r"(?P<first>0{0,8}1(?![0-9]))?[0-9]{0,9}(?<=[0-9])"
# A semicolon starts a comment, unless it only parts a move from the next one or from the result.
_GOES_ON = rf'[\s;"]{{0,99}}+(?:$|[0-9]{{0,9}}[\s.):;"…]{{0,9}}(?:{_PIECE}?{SQUARE}|(?:{PHRASE}|---)[\s;".!]*$))'
_KINDS = {
    "move": rf"(?P<piece>{_PIECE})?(?P<source>{SQUARE})\s*(?P<way>{DASH}?>?|[x×→]|\^?=|\^)\s*(?P<target>{SQUARE})"
    rf"(?P<captures>(?:\s?[x×]+(?:{_TAKEN}(?:(?:/|(?=,)){_TAKEN})*|k\b|(?![a-z])))*)(?P<marks>(?:[+#!?]|{DASH})*)",
    "result": rf"(?:{PHRASE}|---(?!-))[.!]*",
    "variation": r"[0-9]+[a-z]\.[0-9]+\.[^\[]*",
    "remark": rf"(?<!\S)(?:#|//).*|^\s*;\s.*|;(?!{_GOES_ON}).*",
    "idle": rf"[0-9]+(?::[0-9]{{2}})+|\$[0-9]+|(?:[!?+.…]|{DASH})+(?![^\s,;])|\.\.+|…|[\s,;\"|]",
    "number": rf"(?=[0-9]){_NUMBER}(?:[.):]?\s?(?P<reply>\.\.+|…)|[.):]+|(?=[\s,;]|$))",
    "bracket": r"[\[{(]",
    "stray": r"[^\s,;]+",
}
_TOKEN = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items()), re.IGNORECASE | re.ASCII)
_ROW = re.compile(r"(.*?)\s*([,;\t]) *([0-9]{1,9})(?:[.,]0+)? *\2 *([0-9]{1,9})(?:[.,]0+)? *(?:\2 *([a-z]*))?[\s,;]*")
_SPOILT_ROW = re.compile(
    r"(?:[,;\t] *(?:black|white|ongoing)|[,;\t] *[0-9]+[,;\t] *draw)[\s,;]*$|(?:[,;\t] *[0-9]+ *){2}[,;\t] *[a-z]{2}"
)
_HEADING = re.compile(rf"sep=.|(?:(?:move|turn|no\.?|#)[\s,;]+)?{_SIDE}[\s,;]+{_SIDE}|[\s,;]*")
_DIVIDER = re.compile(r"[-=_*]{3,}|game\s*#?[0-9]+[.:]?")
_KEY = r"(?![A-Za-z]{1,2}[0-9])[A-Za-z][A-Za-z0-9_-]{0,30}"
_QUOTED_TAG = re.compile(rf'\[\s*({_KEY}):?\s*["“„](.*?)(?<!\\)["”“]\s*\]')
_TAG = re.compile(rf"\s*({_KEY})\s*[:=](.*)", re.DOTALL)
_PLAY = re.compile(rf"\b{_PIECE}?{SQUARE}\s*+{DASH}?\s*{SQUARE}|^{_SIDE}\s*:\s*(?:{PHRASE}|wins?|won)$")
"""What a line such as `Black: d1-d3` holds, which must not be lost as the value of a tag."""
_LONGEST_TAG = 10_000


class Token(NamedTuple):
    line: int
    kind: str
    """`move`, `number`, `result`, `stray`, `row`, `divider`, `comment`, `tag`, or `label`: a tag without brackets."""
    text: str
    parts: dict[str, str] = {}  # noqa: RUF012


def read_tokens(lines: Iterable[tuple[int, str]]) -> Iterator[Token]:
    rest = ((number, re.sub(r"[^\S\t]+|\s{9,}", " ", line)) for number, line in lines)
    for number, line in rest:
        if whole := _whole_line(number, line.strip()):
            yield whole
            continue
        at = 0
        while found := _TOKEN.match(line, at):
            at = found.end()
            if found.lastgroup != "bracket":
                yield from _plain(number, found)
            elif tag := _QUOTED_TAG.match(line, at - 1, at + _LONGEST_TAG):
                yield Token(number, "tag", tag[2], {"key": tag[1]})
                at = tag.end()
            else:
                opened = number
                text, number, line, at = _enclosed(number, line, at, rest)
                tag = _TAG.fullmatch(text) if found[0] == "[" and "|" not in text else None
                yield Token(opened, "tag", tag[2], {"key": tag[1]}) if tag else Token(opened, "comment", text)


def row_tokens(row: Token) -> Iterator[Token]:
    """The tokens in the first field of an archive row."""
    for found in _TOKEN.finditer(row.text):
        yield from _plain(row.line, found)


def _plain(number: int, found: re.Match[str]) -> Iterator[Token]:
    if found.lastgroup == "remark":
        yield Token(number, "comment", found[0].lstrip("#/; \t"))
    elif found.lastgroup not in ("idle", "variation"):
        parts = {name: part.lower() for name, part in found.groupdict("").items()}
        yield Token(number, str(found.lastgroup), found[0], parts)


def _whole_line(number: int, line: str) -> Token | None:
    """The token for a line that is all one thing, if it is."""
    text = re.sub(r"(?:^|\s)#.*", "", line.lower().replace('"', "")).strip()
    if re.match(r'\{\s*"\w+"\s*:', line):
        raise BadLine(f"line {number}: a JSON record cannot follow lines that are not JSON.")
    if _DIVIDER.fullmatch(line.lower()):
        return Token(number, "divider", line)
    if text and _HEADING.fullmatch(text):
        return Token(number, "comment", "")
    if text.startswith(("dim:", "/")) and not text.startswith("//"):
        return Token(number, "label", line, {"key": "rules" if text[0] == "d" else "position"})
    if (tag := _TAG.fullmatch(line)) and not _PLAY.search(text):
        return Token(number, "label", tag[2], {"key": tag[1]})
    before, _, after = text.partition(";")
    if " " in after.strip() and ";" not in after:  # That is a comment, and no field of a row.
        text = before
    if len(text) > 10**6 or re.search(r"[\[{(]|^; |//", text):
        return None
    if row := _ROW.fullmatch(text):
        return Token(number, "row", row[1], {"attackers": row[3], "defenders": row[4], "result": row[5] or ""})
    if _SPOILT_ROW.search(text[-100:]):
        raise BadLine(
            f"line {number}: an archive row holds the moves, two whole counts of capture marks and the result, "
            "as in d1-d3 e5-e2,0,0,White."
        )
    return None


def _enclosed(number: int, line: str, at: int, rest: Iterator[tuple[int, str]]) -> tuple[str, int, str, int]:
    """Reads from just inside a bracket to its partner. Gives the text between, and the line and place after it."""
    opener, opened, text, depth = line[at - 1], number, "", 1
    closer = "]})"["[{(".index(opener)]
    brackets = re.compile(rf"(?<!\\)[\{opener}\{closer}]")
    while True:
        for found in brackets.finditer(line, at):
            depth += 1 if found[0] == opener else -1
            if not depth:
                return text + line[at : found.start()], number, line, found.end()
        text, at = f"{text}{line[at:]} "[:_LONGEST_TAG], 0
        if not (following := next(rest, None)):
            raise BadLine(f"line {opened}: the {opener} that opens a comment or a tag here has no {closer}.")
        number, line = following
