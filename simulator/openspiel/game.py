"""A game of OpenSpiel's as a `Game`."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from statistics import fmean
from typing import Any

from steelyard.simulator.errors import Broken, GameCrash, InputError, brief
from steelyard.simulator.game import Chance, IllegalMove, Json
from steelyard.simulator.halt import Halted
from steelyard.simulator.openspiel import PREFIX
from steelyard.simulator.openspiel.library import Loaded, loaded, split_call
from steelyard.simulator.openspiel.position import Position
from steelyard.simulator.openspiel.rules import OURS, Naming, SpielRules, by_option, model_of
from steelyard.simulator.openspiel.trial import Findings, find_sampler, survey
from steelyard.simulator.options import setting
from steelyard.simulator.plain.adapter import Adapter
from steelyard.simulator.plain.game import GameProfile, PlainGame
from steelyard.simulator.plain.match import PlainMatch
from steelyard.simulator.plain.rng import RecordedRng, SharedRng
from steelyard.simulator.players import Conditions
from steelyard.simulator.stream import Stream
from steelyard.simulator.teams import Teams

_VERSION = 1
"""It is raised whenever a seed would give other games than before, with the same OpenSpiel."""
_NOT_RULES = re.compile(r"players|max_moves|win_at|seed|ansi_|egocentric|obs_.*(tensor|ids)|_obs_|in_observation|Sims")
"""The options that are no way to mend a game's balance."""
_MOST_IN_REPORT = 4
_WHY_NOT_SEEDED = "it rolls its dice itself, so a search would know what they will show"
_WHY_NOT_SAMPLED = "it has hidden information, and no sure way to deal that again, so a search could see it"


class SpielMatch(PlainMatch):
    """OpenSpiel's state cannot be read as attributes, and not every game of its can be dealt again."""

    @property
    def has_view(self) -> bool:
        return self.has_sample or bool(self.state.loaded.rolls_itself)

    @property
    def has_sample(self) -> bool:
        return bool(self.state.loaded.hides)

    def contents(self) -> object:
        return self.state.state.history(), str(self.state)

    def details(self) -> Json:
        return {}

    def resample_hidden(self, *given: Any, **named: Any) -> PlainMatch | None:
        self.state.sampler, fault = sampler_for(self.state.loaded)
        return None if fault else super().resample_hidden(*given, **named)


class SpielAdapter(Adapter):
    def play_on(
        self, state: Any, rng: Stream, picks: list[int], limit: int, choose: Any, drawn: Any, log: Any = None
    ) -> Any:
        state.has_texts |= log is not None
        return super().play_on(state, rng, picks, limit, choose, drawn, log)


def sampler_for(game: Loaded) -> tuple[str | None, str]:
    """The sampler that a search of a game needs, if any; and a clause on why it cannot be searched, if so."""
    if game.rolls_itself:
        return None, _WHY_NOT_SEEDED
    if not game.hides:
        return None, ""
    return (sampler, "") if (sampler := find_sampler(game.name, game.parameters)) else (None, _WHY_NOT_SAMPLED)


@dataclass(frozen=True, kw_only=True, eq=False)
class SpielGame(PlainGame):
    options: type[SpielRules]
    usual_engine = "python"

    def __reduce__(self) -> tuple[Any, ...]:
        return self.options.find_again, ()

    def make_rules(self, given: Mapping[str, Any]) -> Any:
        naming = self.options.naming
        # `PlainGame` would set the game up before its trial, and so where a crash of OpenSpiel's cannot be caught.
        read = super(PlainGame, self).make_rules(by_option(naming, given)).model_dump(exclude_unset=True)
        for name, path in read.items():
            if "file" in name and path != getattr(self.options(), name):  # Only there is an edit to it noticed.
                raise InputError(f'Name a file in brackets, as in "{PREFIX}{self.name}({name}={path})".')
        _tried(str(self.spec), naming, self.options.meant(read), read)
        rules = self.options.completed(read)
        game, sides = self.loaded(rules), self.sides(rules)
        teams_differ = Teams(tuple(sides), True).of != self.adapter.teams(seats := game.seats).of
        if teams_differ or (game.has_one_side and "win_at" not in dict(rules)):
            raise InputError(f"These rules give {self.spec} other sides. Write them in brackets after its name.")
        if read.get("players", seats) != seats:
            raise InputError(f"With these rules {self.spec} has {seats} players, and cannot have {read['players']}.")
        return rules

    def loaded(self, rules: Any) -> Loaded:
        return loaded(self.name, rules.parameters())

    def findings(self, rules: Any) -> Findings:
        return _tried(str(self.spec), self.options.naming, self.options.meant(dict(rules)), {})

    def profile_under(self, rules: Any) -> GameProfile:
        return _profile(self.loaded(rules), self.findings(rules))

    def chance(self, rules: Any) -> Chance:
        return self.profile_under(rules).chance

    def arguments(self, setup: Conditions) -> Callable[[int], Json]:
        # Only a user's strategy reads the texts of moves, and it has no version.
        are_ours = all("version" in player.identity for player in setup.strategies)
        rules = dict(setup.rules) | {"_loaded": self.loaded(setup.rules), "_has_texts": not are_ours}
        return lambda index: rules

    def match(self, rules: Any, dice: RecordedRng) -> PlainMatch:
        return SpielMatch(self.adapter, rules, len(self.sides(rules)), tuple, dice)


def _warnings(game: Loaded, found: Findings, rules: Any) -> Iterator[str]:
    """Says where OpenSpiel's returns had to be read as wins, and whatever else could mislead."""
    wins = {(one.count(max(one)), max(one)) for one in found.returns}  # How many shared each, and what they got.
    if game.has_one_side:
        if rules.win_at == (best := round(game.game.max_utility(), 9)):
            yield (
                f"OpenSpiel names no winner here, so a game counts as won only with the highest return, {best:g}. "
                "To count a lower one, use --rule win_at=N."
            )
    elif game.is_general_sum:
        yield (
            "This game is not zero-sum: a seat aims at a high return, and need not beat the others. Here the "
            "highest return counts as a win, and players that search aim at that. The returns are the scores."
        )
    elif len(wins) > len(dict(wins)):
        yield (
            "This game is played for stakes, but here a small win counts as much as a large one, and players that "
            "search aim only to win. OpenSpiel's returns are the scores."
        )
    if any(value != round(value) for one in found.returns for value in one):
        yield "Scores are OpenSpiel's returns, rounded to whole numbers. Who wins is judged before rounding."
    first = min(found.first_movers)
    if first > 0 and len(found.first_movers) == 1 < len(found.returns) and not game.second_seat_opens:
        yield f"Seats are numbered as OpenSpiel's players are, so seat {first} moves first, and not seat 0."
    yield from (f"OpenSpiel warns: {remark}" for remark in found.remarks)


def _profile(game: Loaded, found: Findings) -> GameProfile:
    groups = [[one[0] for one in found.returns] or [0]] if game.has_one_side else found.returns or [[0]]
    return GameProfile(
        moves=found.moves,
        branching=found.branching,
        score_spread=fmean(max(group) - min(group) for group in groups) or 1,
        chance=Chance.DURING_PLAY if found.rolls_in_play else Chance.DEAL if found.has_deal else Chance.NONE,
        hides=game.hides,
    )


def _tried(spec: str, naming: Naming, values: Json, shown: Json) -> Findings:
    """What the trial found under these values, of which a refusal names those that are `shown`."""
    for name, path in values.items():
        if "file" in name and path and not os.path.isfile(path):
            raise InputError(f"There is no file {brief(path)}, which is the {name} of {spec}.")
    if isinstance(found := survey(naming.name, naming.parameters(values)), str):
        rules = ", ".join(setting(name, value) for name, value in shown.items() if name not in OURS)
        raise InputError(f"{spec} cannot be played{f' with {rules}' * bool(rules)}: {found}.")
    return found


@contextmanager
def _blaming(spec: str, where: Callable[[], str] = lambda: "") -> Iterator[None]:
    try:
        yield
    except (InputError, IllegalMove, Halted):
        raise
    except Exception as error:
        cause = str(error) if isinstance(error, Broken) else f"{type(error).__name__}: {error}"
        raise GameCrash(f"{spec} failed{where()}.\n{cause}") from None


def find_openspiel(text: str) -> SpielGame:
    """The game that `openspiel:NAME` stands for. Parameters in brackets after the name become its defaults."""
    call = text.strip()[len(PREFIX) :].strip()
    name, given = split_call(call)
    naming, spec = Naming(name), PREFIX + (call if given else name)
    read = model_of(naming, {}, True).read(by_option(naming, given, True), name, "parameter")
    typed = read.model_dump(exclude_unset=True)
    try:
        found = _tried(spec, naming, typed, {})
    except InputError:
        if not (needed := [option for option in naming.required() if option not in typed]):
            raise
        example = f"{PREFIX}{name}({needed[0]}={'PATH' if needed[0] == 'filename' else 'NAME'})"
        raise InputError(f'{spec} is made from another game or a file. Name that as in "{example}".') from None
    paths = filter(os.path.isfile, (part.strip(" '\"") for part in re.split(r"[=,()]", call)[1:]))
    hashes = tuple(hashlib.sha256(Path(path).read_bytes()).hexdigest()[:16] for path in paths)
    return _built(spec, name, tuple(typed.items()), hashes, _profile(loaded(name, naming.parameters(typed)), found))


@cache
def _built(
    spec: str, name: str, typed: tuple[tuple[str, Any], ...], hashes: tuple[str, ...], profile: GameProfile
) -> SpielGame:
    """A game that has passed its trial, with a hash of each file that its `spec` names. A worker starts from here."""
    naming = Naming(name)
    game, defaults, kind = loaded(name, naming.parameters(dict(typed))), naming.completed(dict(typed)), naming.kind
    counts = range(kind.min_num_players, kind.max_num_players + 1) if "players" in naming.keys else [game.seats]
    one_sided = [len(set(game.sides(seats))) == 1 for seats in counts]
    options = model_of(naming, defaults, any(one_sided))
    options.naming, options.typed = naming, dict(typed)
    options.unread = {option: value for option, value in naming.listed.items() if option not in defaults}
    options.find_again = staticmethod(partial(_built, spec, name, typed, hashes, profile))
    together = any(len(set(game.sides(seats))) < seats for seats in counts)
    endings = {"won": "The game was won." if all(one_sided) else f"A {'side' if together else 'player'} won."}
    endings |= {} if all(one_sided) else {"draw": "The game was drawn."}
    endings |= {"lost": "The game was lost."} if any(one_sided) else {}

    def new(rules: Json, dice: Stream) -> Position:
        one = rules.get("_loaded") or loaded(name, naming.parameters(options.meant(rules)))
        return Position(one, dice, rules.get("win_at", 0), rules.get("_has_texts", True))

    def teams(seats: int) -> Teams:
        return Teams(tuple(game.sides(seats)), together)

    def sides(rules: Any) -> list[str]:
        return (one := loaded(name, rules.parameters())).sides(one.seats)

    def levers(rules: Any) -> dict[str, list[Any]]:
        choices = options.choices(rules).items()
        return {one: values for one, values in choices if not _NOT_RULES.search(one) and one not in options.unread}

    def warnings(rules: Any) -> list[str]:
        found = _tried(spec, naming, options.meant(dict(rules)), {})
        return list(_warnings(loaded(name, rules.parameters()), found, rules))

    adapter = SpielAdapter(Position, new, Position(game, SharedRng()), endings, teams, partial(_blaming, spec))
    adapter.has_no_secrets = True  # That depends on the rules. Where there are secrets, the seating forbids proofs.
    return SpielGame(
        name=name,
        spec=spec,
        title=game.game.get_type().long_name,
        version=", ".join([f"{_VERSION}, OpenSpiel {version('open_spiel')}", *hashes]),
        options=options,
        endings=endings | {"unfinished": "The game reached max_moves."},
        unit="moves",
        sides=sides,
        together=together,
        player_counts=[seats for seats in counts if seats <= max(game.seats, _MOST_IN_REPORT)] * (len(counts) > 1),
        levers=levers,
        warnings=warnings,
        progress="a seat's return so far" if game.scores_in_play else None,
        has_deal=profile.chance is not Chance.NONE,
        adapter=adapter,
        profile=profile,
    )
