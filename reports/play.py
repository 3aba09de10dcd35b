"""`play`, in which people take seats against the bots, at a prompt."""

import re
import secrets
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from pathlib import Path

import click

from steelyard.analysis.request.config import Config
from steelyard.analysis.request.inputs import Rules, read_path
from steelyard.analysis.tools.disclosure import Pick
from steelyard.analysis.tools.sitting import Played, Seats, Sitting, add_record, open_records
from steelyard.reports.games import drawing_of
from steelyard.reports.text.menus import Menu
from steelyard.reports.text.words import listed, seat_names
from steelyard.simulator.errors import InputError, brief
from steelyard.simulator.game import Match
from steelyard.simulator.games import GameName
from steelyard.simulator.user.notebooks import in_notebook
from steelyard.strategies.seating.specs import Strategies

_COMMANDS = ("hint", "undo", "quit", "help")
_HELP = "Type a move, or pick one by its number in the list. You can also type hint, undo or quit."
_BLIND = (
    "This game may have secrets, and has no `view` or sound `sample` to say which. So only your own moves are shown.\n"
    "Add `def view(self, seat)`, which gives all that a seat may know."
)
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_COLOURS = re.compile(r"\x1b\[[0-9;]*m")


def play(
    game: GameName,
    *,
    seat: Seats = None,
    strategy: Strategies = None,
    players: int | None = None,
    rules: Rules = None,
    seed: int | None = None,
    records: str | Path | None = None,
) -> Played:
    """Plays one game at a prompt, until it ends, or you type `quit`, or the input ends.

    `seat` is the side or seat that you take, or a list of them. Without a `seed`, each game is a fresh deal.
    `records` is a file to which the game is added, finished or not.
    """
    path, screen = read_path(records, "--records"), _Screen()
    with redirect_stdout(sys.stderr):  # That is for whatever a user's own code prints.
        config = Config.read(game, rules, players, strategy, secrets.randbelow(10**6) if seed is None else seed)
        sitting = Sitting(config, seat)
        if path:
            open_records(path)
        sitting.train()
        try:
            with suppress(EOFError):
                _Host(sitting, screen).run()
        finally:
            played = sitting.played()
            if path:
                add_record(path, played.record)
                screen.say(f"The game is kept in {path}.")
    return played


class _Screen:
    """The terminal or the notebook. It prints a designer's words as text, in any encoding."""

    def __init__(self) -> None:
        self._out, self.is_scripted = sys.stdout, not (sys.stdin.isatty() or in_notebook())

    def _safe(self, text: str) -> str:
        encoding = getattr(self._out, "encoding", None) or "utf-8"
        return _CONTROLS.sub("", _COLOURS.sub("", text)).encode(encoding, "backslashreplace").decode(encoding)

    def say(self, *lines: str) -> None:
        for line in lines:
            print(self._safe(line), file=self._out, flush=True)

    def ask(self, prompt: str) -> str:
        with redirect_stdout(self._out):
            try:
                typed = input(self._safe(prompt))
            except UnicodeDecodeError:  # Bytes of another encoding are a slip like any other.
                typed = "\N{REPLACEMENT CHARACTER}"
            except (EOFError, KeyboardInterrupt):
                print()
                raise
            if not sys.stdin.isatty():  # No terminal has ended the prompt's line.
                print()
        return typed.lstrip("\ufeff").strip()

    def clear(self) -> None:
        with redirect_stdout(self._out):
            click.clear()


class _Host:
    """Runs the dialogue of one game."""

    def __init__(self, sitting: Sitting, screen: _Screen) -> None:
        self.sitting, self.screen, self.secrecy = sitting, screen, sitting.secrecy
        self.drawing, self.names = drawing_of(sitting.metadata), seat_names(sitting.setup.sides)
        self.has_secrets = len(sitting.people) > 1 and not self.secrecy.is_open
        """Whether the people have secrets from one another."""
        self.news = {seat: list[tuple[int, str]]() for seat in sitting.people} if self.has_secrets else {}
        """If so, what each has yet to be told, with the number of moves that had then been made."""
        self.looking: int | None = None
        """The seat that was last at the keyboard."""
        self.is_sealed = False
        """Whether the screen shows a pick of a simultaneous turn."""

    def run(self) -> None:
        self._welcome()
        while True:
            self.sitting.play_bots(self._witness)
            if not self.sitting.match.moves():
                return self._tell_end()
            if not self._take_turn():
                return None

    def _welcome(self) -> None:
        sitting, setup = self.sitting, self.sitting.setup
        self.screen.say(f"{setup.game.title}, seed {setup.seed}")
        for seat, name in enumerate(self.names):
            line = f"  {name}: {'you' if seat in sitting.people else setup.strategies[seat].name}"
            faction = sitting.match.rules.factions.split("/")[seat] if setup.game.factions else None
            if faction and seat in self.news:  # In a game with secrets, a faction may be one.
                self.news[seat].append((0, f"Your faction is {faction}."))
            elif faction and (self.secrecy.is_open or seat in sitting.people):
                line += f", as {faction}"
            self.screen.say(line)
        self.screen.say(_HELP, *filter(None, [self.drawing.KEY]), *[_BLIND] * self.secrecy.is_blind)
        for warning in sitting.metadata.warnings:
            print(f"Warning: {warning}", file=sys.stderr)

    def _witness(self, before: Match, picks: Sequence[Pick]) -> None:
        for seat in self.news or self.sitting.people[:1]:
            for at, pick in enumerate(picks):
                told = self.drawing.as_told(before, picks, at, seat, self.secrecy)
                line = "Somebody moved in secret." if told is None else f"{self.names[pick.seat]}: {told}"
                if self.news:
                    self.news[seat].append((len(self.sitting.moves), line))
                else:
                    self.screen.say(line)
        self.is_sealed = False

    def _hand_over(self, seat: int) -> str:
        """Clears the screen for another person, if need be, and gives what is then typed."""
        if self.looking == seat or not (self.has_secrets or self.is_sealed):
            return ""
        if self.looking is not None:
            self.screen.clear()
        return self.screen.ask(f"Pass the keyboard to {self.names[seat]}, and press Enter. ")

    def _tell_news(self) -> None:
        if self.looking in self.news:
            self.screen.say(*(line for _, line in self.news[self.looking]))
            self.news[self.looking] = []

    def _show(self, seat: int, menu: Menu | None = None) -> None:
        picture = self.drawing.as_seen(self.sitting.match, seat, self.secrecy)
        self.screen.say("", *filter(None, [picture]), *(self._listed(menu) if menu else ()))

    def _listed(self, menu: Menu) -> list[str]:
        taken = [f"/{word}" for word in _COMMANDS if menu.find(word)]
        note = [f"A move has the name of a command. For the command, type {listed(taken, 'or')}."] * bool(taken)
        return [*menu.lines(), *note]

    def _take_turn(self) -> bool:
        """Asks the person who is to move, until they move or take a move back. False means that they quit."""
        sitting = self.sitting
        seat, menu = sitting.match.seat, Menu(sitting.match.moves(), self.drawing.split_move)
        typed = self._hand_over(seat)
        # The last person may still be at the keyboard, so these two show nothing of the next seat.
        if (early := self._command_in(typed, menu)) == "quit":
            return False
        if early == "undo" and sitting.undo():
            self.looking = None
            return self._forget()
        self.looking, typed = seat, typed if self.screen.is_scripted else ""  # A script needs no empty lines.
        self._tell_news()
        self._show(seat, menu)
        while True:
            typed = typed or self.screen.ask(f"{self.names[seat]}> ")
            found, command = menu.find(typed) if typed else [], self._command_in(typed, menu)
            if len(found) == 1:
                self.is_sealed = True
                sitting.play(found[0], self._witness)
                return True
            if command == "quit":
                return False
            if command == "undo" and sitting.undo():
                return self._forget()
            if found:
                self.screen.say(f"That could be {listed(map(repr, found), 'or')}. Type it just so.")
            elif command == "undo":
                self.screen.say("You have made no move to take back.")
            elif command == "hint":
                self.screen.say(self._hint(menu))
            elif command in ("", "help", "?"):
                self._show(seat, menu)
                self.screen.say(_HELP, *filter(None, [self.drawing.KEY]))
            else:
                self.screen.say(f"{brief(typed)} is not a legal move.", *self._listed(menu), _HELP)
            typed = ""

    @staticmethod
    def _command_in(typed: str, menu: Menu) -> str:
        return "" if typed and menu.find(typed) else typed.removeprefix("/").strip().lower()

    def _forget(self) -> bool:
        """Drops the news of the moves that were taken back."""
        for news in self.news.values():
            news[:] = [(number, line) for number, line in news if number <= len(self.sitting.moves)]
        self.screen.say("Taken back.")
        return True

    def _hint(self, menu: Menu) -> str:
        try:
            name, move = self.sitting.hint()
        except InputError as error:
            return f"There is no hint. {error}"
        return f"Hint: {name} would play {menu.shown[move.strip()]}"

    def _tell_end(self) -> None:
        result = self.sitting.match.result()
        self._tell_news()
        if not self.has_secrets:
            self._show(self.sitting.people[0])
        winners = [self.names[seat] + " (you)" * (seat in self.sitting.people) for seat in result["winners"]]
        nobody = "It is lost." if self.sitting.setup.teams.is_cooperative else "Nobody wins."
        self.screen.say(
            "", f"The game is over ({result['end']}). {f'Won by {listed(winners)}.' if winners else nobody}"
        )
        if any(result["scores"]):
            scores = zip(self.names, result["scores"], strict=True)
            self.screen.say(f"Scores: {'; '.join(f'{name}: {score}' for name, score in scores)}")
