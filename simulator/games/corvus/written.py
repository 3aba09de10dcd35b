"""Reading games of Corvus as people write them down: OpenTafl's files, typed lists of moves, and rows of an archive.

An archive row is `d1-d3 e5-e2xd2,0,1,White`: the moves with their captures, each side's count of capture marks, and
the result. Any other game runs on until a result, the next game's tags, or the numbering starts again at 1.
"""

import re
from collections.abc import Iterable, Iterator
from typing import cast

from steelyard.simulator.errors import BadLine, InputError, brief
from steelyard.simulator.games.corvus.claims import SEATS, Claim, read_claim, read_result
from steelyard.simulator.games.corvus.opentafl import OTHER_PIECES, read_board, read_rules
from steelyard.simulator.games.corvus.options import PRESETS, SIDES, Rules
from steelyard.simulator.games.corvus.position import write_position
from steelyard.simulator.games.corvus.tokens import SQUARE, Token, read_tokens, row_tokens
from steelyard.simulator.games.corvus.transcripts import Transcript
from steelyard.simulator.storage.records import GameRecord

_SYNONYMS = {"winner": "result", "setup": "position", "fen": "position", "preset": "variant", "ruleset": "rules"}
_RULE_TAGS = ("rules", "variant", "position")
_OPENING_TAGS = (*_RULE_TAGS, "result", "event", "site", "date", "round", "game")
_ENDING_TAGS = ("result", "termination")
_KNOWN_TAGS = re.compile(
    rf"rules|variant|position|result|termination|(?:{'|'.join(SEATS)})(?:elo|rating)?|event|site|round|game|title|name"
    r"|players?|author|source|annotator|compiler|plycount|notes?|(?:utc|event)?date|(?:utc)?time.*|puzzle.*|.*comment"
)


class _Draft:
    """A game that is being read."""

    def __init__(self, tags: Iterable[Token] = (), kept: Iterable[Token] = ()) -> None:
        self.game = Transcript()
        self.tags = list(tags)
        self.kept = list(kept)
        """The tags that gave the game before its rules. They hold until others do."""
        self.later: list[Token] = []
        """Tags that follow moves. They start the next game, unless this one goes on."""
        self.ending: Token | None = None
        self.aside: Claim | None = None
        """A result in a comment. It counts if it comes straight after the last move."""
        self.number: Token | None = None
        self.last_line = 0

    @property
    def is_begun(self) -> bool:
        return bool(self.game.moves or self.ending)

    def has(self, *keys: str) -> bool:
        return any(_key(tag) in keys for tag in self.tags)

    def following(self) -> "_Draft":
        return _Draft(self.later, self.kept)

    def is_ended_by(self, token: Token) -> bool:
        """Whether the token belongs to the next game."""
        if token.kind in ("tag", "label"):
            return not self.is_begun and self.has("rules") and self.has(_key(token))
        if token.kind == "divider":
            # In an OpenTafl file, three dashes are a resignation.
            return self.is_begun and not (token.text == "---" and self.has("rules"))
        if token.kind == "number":
            return bool(token.parts["first"] and not token.parts["reply"] and self.is_begun)
        if token.kind == "move" and not self.number:
            is_over = self.ending and self.ending.line < token.line
            return bool(is_over or any(_key(tag) in _OPENING_TAGS for tag in self.later))
        return False

    def add(self, token: Token) -> None:
        if token.kind in ("tag", "label"):
            self._add_tag(token)
        elif token.kind == "comment":
            self._add_comment(token)
        elif token.kind == "number":
            self.number = token
        elif token.kind == "move":
            self._add_move(token)
        elif token.kind in ("result", "divider"):
            claim = read_claim("resigned" if token.text.startswith("---") else token.text)
            self.game.claims += [claim._replace(text=token.text)] if claim else []
            # Before the moves, a result is a heading.
            self.ending = token if self.is_begun or self.number else None
            self.number = None
        else:
            raise BadLine(
                f"line {token.line}: move {len(self.game.moves) + 1}, {brief(token.text)}, is not a Corvus move such "
                "as d1-d3, and the line is not a JSON record either. A comment follows # or stands in braces, and a "
                "result names a side, as in `white resigned`."
            )
        self.last_line = token.line

    def add_row(self, row: Token) -> None:
        game, result = self.game, row.parts["result"]
        if result not in ("black", "white", "draw", "ongoing", ""):
            raise BadLine(f"line {row.line}: the result is Black, White, Draw or Ongoing, not {brief(result)}.")
        game.marks, game.recorded = [int(row.parts[side]) for side in SIDES], result
        for token in row_tokens(row):
            self.add(token)
        self.tags.append(Token(row.line, "tag", result.title(), {"key": "result"}))

    def _add_comment(self, comment: Token) -> None:
        """Some comments are tags that lack their colon, and some give the result."""
        key, _, value = comment.text.strip().partition(" ")
        tag = Token(comment.line, "tag", value.strip(" '"), {"key": key})
        is_variant = _key(tag) == "variant" and not self.is_begun and _preset(tag.text)
        if is_variant or (value and _key(tag) == "result" and read_result(tag.text)):
            self._add_tag(tag)
        elif (claim := read_claim(comment.text)) and claim.ends_at is None and comment.line <= self.last_line + 1:
            self.aside = claim

    def _add_tag(self, tag: Token) -> None:
        is_footer = _key(tag) in _ENDING_TAGS and not self.later and not self.has(_key(tag))
        if not self.is_begun or (is_footer and (tag.kind == "label" or tag.line <= self.last_line + 1)):
            self.tags.append(tag)
        else:
            self.later.append(tag)

    def _add_move(self, token: Token) -> None:
        game, parts = self.game, token.parts
        place = f"line {token.line}: move {len(game.moves) + 1}"
        if not game.moves:
            self._read_rules()
        if self.ending:
            what = "a timeout" if self.ending.text.lower() == "timeout" else brief(self.ending.text)
            raise BadLine(f"{place} follows {what}, which ends the game.")
        if changes := [tag for tag in self.later if _key(tag) in _RULE_TAGS]:
            raise BadLine(f"line {changes[0].line}: rules and a position stand before a game's first move.")
        lacking = {"^": "a jump", "=": "a berserk move", "^=": "a berserk jump"}.get(parts["way"])
        if lacking or parts["piece"] in OTHER_PIECES:
            what = lacking or f"a move of a {OTHER_PIECES[parts['piece']]}"
            raise BadLine(f"{place}, {brief(token.text)}, is {what}, which Corvus does not have.")
        game.moves.append(f"{parts['source']}-{parts['target']}")
        game.lines.append(token.line)
        marks = re.findall(rf"{SQUARE}|k\b|[x×](?![\s,]?[a-wyz])", parts["captures"].replace("x", "×"))
        written = [mark.replace("×", "?") for mark in marks] or ["?"] * (parts["way"] in ("x", "×"))
        game.captures.append(written or (None if game.marks is None else []))
        if parts["piece"]:
            game.pieces[len(game.moves)] = parts["piece"]
        self.later, self.aside, self.number = [], None, None
        if "---" in parts["marks"]:
            self.add(Token(token.line, "result", "---"))
        elif "++" in parts["marks"] or "--" in parts["marks"]:
            # Some write ++ for either side's win, so it names no winner.
            game.claims.append(Claim(token.text, [1] if "--" in parts["marks"] else None, ends_at=len(game.moves)))

    def _read_rules(self) -> None:
        self.kept = [tag for tag in self.tags if _key(tag) in ("rules", "variant")] or self.kept
        tags = {_key(tag): tag for tag in self.kept + self.tags}
        rules, position = tags.get("rules"), tags.get("position")
        try:
            if tag := position:
                self.game.rules["setup"] = write_position(read_board(tag.text))
            if tag := rules:
                self.game.rules, self.game.gaps = read_rules(tag.text, self.game.rules.get("setup"))
        except InputError as error:
            raise BadLine(f"line {cast(Token, tag).line}: {error}") from None
        if (variant := tags.get("variant")) and not rules:
            if preset := _preset(variant.text):
                self.game.rules["preset"] = preset
            else:
                name = brief(variant.text.strip())
                self.game.unread.append(f"Corvus has no preset for the variant {name}. Give its rules with --rule.")

    def finish(self) -> tuple[int, GameRecord]:
        """The game, and the line at which it starts."""
        game = self.game
        if not game.moves:
            self._read_rules()
        for tag in self.tags:
            claim = {"result": read_result, "termination": read_claim}.get(_key(tag), lambda text: None)(tag.text)
            if _key(tag) == "result" and not claim:
                raise BadLine(
                    f"line {tag.line}: {brief(tag.text.strip())} is not a result. "
                    'Write "attackers won", "defenders won" or "draw", or ? if there is none.'
                )
            game.claims += [claim] if claim else []
            if not _KNOWN_TAGS.fullmatch(_key(tag)):
                game.unread.append(f"The tag {tag.parts['key']} is not read. If it is a rule, give it with --rule.")
        game.claims += [self.aside] if self.aside else []
        # A score gives the sides in the order in which the tags name their players.
        if (first := next((SEATS[_key(tag)] for tag in self.tags if _key(tag) in SEATS), None)) is not None:
            game.claims = [
                claim._replace(winners=[claim.winners[0] ^ first], is_score=False)
                if claim.is_score and claim.winners
                else claim
                for claim in game.claims
            ]
        return min([tag.line for tag in self.tags] + game.lines[:1] or [self.last_line]), game


def _key(tag: Token) -> str:
    key = tag.parts["key"].lower()
    key = _SYNONYMS.get(key, key)
    if key == "position" and "/" not in tag.text:
        return "note" if tag.text.strip() in ("0", "1") else "opening"  # PGN's SetUp "1" says that a position follows.
    return "variant" if key == "rules" and ":" not in tag.text else key


def _preset(variant: str) -> str | None:
    """The preset for a name such as `Copenhagen Hnefatafl 11x11`."""
    name = re.sub(r"\b(?:(?:hnefa)?tafl|rules)\b|[\W_]", "", variant.lower())
    for preset in PRESETS:
        size = Rules.model_validate({"preset": preset}).size
        if re.fullmatch(rf"{preset.removesuffix('h')}h?(?:{size}x?{size})?", name):
            return preset
    return None


def read_transcripts(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, GameRecord]]:
    draft = _Draft()
    for token in read_tokens(lines):
        if (draft.is_begun and token.kind == "row") or draft.is_ended_by(token):
            yield draft.finish()
            draft = draft.following()
        if token.kind == "row":
            draft.add_row(token)
            yield token.line, draft.finish()[1]
            draft = draft.following()
        elif token.kind != "divider" or draft.is_begun:
            draft.add(token)
    # No game follows, so the last tags are this one's, unless they set up a game without moves.
    if not any(_key(tag) in _RULE_TAGS for tag in draft.later):
        draft.tags += [tag for tag in draft.later if tag.kind == "label" or _key(tag) in _ENDING_TAGS]
    elif draft.is_begun:
        yield draft.finish()
        draft = draft.following()
    if draft.is_begun or draft.has(*_RULE_TAGS):
        yield draft.finish()
