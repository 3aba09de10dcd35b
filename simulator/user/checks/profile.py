"""Measuring a plain Python game's `GameProfile`, such as its length and its use of chance, from a few random games."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from statistics import fmean
from typing import Any

from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Chance, Json
from steelyard.simulator.plain.game import GameProfile
from steelyard.simulator.plain.match import PlainMatch, Unwritable
from steelyard.simulator.plain.rng import SharedRng, copier, generators_in
from steelyard.simulator.stream import GLOBAL_CHANCE, Stream, global_streams
from steelyard.simulator.user.checks import probing
from steelyard.simulator.user.checks.sharing import filled_up, outside
from steelyard.simulator.user.class_game import ClassGame

_PROBES, _PROBE_MOVES = 12, 2000


@dataclass
class _Probe:
    """What one random game showed."""

    choices: list[int] = field(default_factory=list)
    result: Json | None = None
    spread: float = 0
    """What `GameProfile.score_spread` is the mean of."""
    tape: list[Any] = field(default_factory=list)
    draws_in_deal: int = 0
    shuffles: bool = False
    keeps_dice: bool = False
    flaw: str | None = None


def _probe(game: ClassGame, changes: Json, seed: int) -> _Probe:
    probe, rng, before = _Probe(), Stream(seed), global_streams()
    with suppress(Exception):  # A faulty game must still load, so that `verify` can say what is wrong with it.
        match = game.deal(game.options(**changes), 0, seed)
        probe.tape, probe.draws_in_deal = match.dice.tape, len(match.dice.tape)
        teams, seen = game.adapter.teams(match.seats), list[float]()
        with suppress(InputError):
            while match.length < _PROBE_MOVES and (moves := match.moves()):
                try:
                    match.legal()
                except Unwritable as error:
                    return _Probe(flaw=str(error))
                probe.choices.append(len(moves))
                if teams.is_cooperative:
                    seen += teams.scores(match.result()["scores"])
                match.play(rng.choice(moves))
            probe.result = match.result()
            seen += teams.scores(probe.result["scores"])
            probe.spread = max(seen) - min(seen)
        probe.shuffles = bool(probe.draws_in_deal) or match.dice.shuffled
        held = generators_in(match.state)
        probe.keeps_dice = bool(held)
        if not all(isinstance(generator, SharedRng) for generator in held):
            probe.flaw = "The game keeps a random generator of its own. Keep the `rng` that it is given instead."
    if global_streams() != before:
        probe.flaw = GLOBAL_CHANCE
    return probe


def _hides(game: ClassGame, rules: Any) -> bool:
    dice = SharedRng()

    def sample(match: PlainMatch) -> None:
        if not dice.counter:
            with suppress(Exception):
                copier(match.state, dice)().sample(match.seat, dice)

    for seed in probing.seeds(game, 300) if game.adapter.has_sample else ():
        if not dice.counter:
            probing.probe(game, rules, seed, sample)
    return bool(dice.counter)


def _summed_up(probes: list[_Probe]) -> GameProfile:
    results = [probe.result for probe in probes if probe.result]
    chance = Chance.DEAL if any(probe.tape for probe in probes) else Chance.NONE
    return GameProfile(
        moves=fmean([result["length"] for result in results] or [20]) or 1,
        rolls=fmean(sum(type(draw) is int for draw in probe.tape) for probe in probes),
        branching=fmean([count for probe in probes for count in probe.choices] or [4]),
        score_spread=fmean([probe.spread for probe in probes if probe.result] or [1]) or 1,
        chance=Chance.DURING_PLAY if any(len(probe.tape) > probe.draws_in_deal for probe in probes) else chance,
        shuffles=any(probe.shuffles for probe in probes),
    )


def default_profile(game: ClassGame) -> GameProfile:
    pristine, usual = outside(game), [_probe(game, {}, seed) for seed in range(_PROBES)]
    carried = filled_up(game, pristine, lambda: all(_probe(game, {}, seed) == then for seed, then in enumerate(usual)))
    # An option may bring in a shuffle that the usual rules do without.
    choices = game.options.choices().items()
    every = usual + [_probe(game, {name: value}, 0) for name, values in choices for value in values]
    features: tuple[str, ...] = ()
    if game.adapter.has_features:
        with game.file.blaming(lambda: " while setting up"):
            features = tuple(game.adapter.new(dict(game.options()), SharedRng()).features(0).keys())
    shuffles, keeps_dice = any(probe.shuffles for probe in every), any(probe.keeps_dice for probe in every)
    flaw = next((probe.flaw for probe in every if probe.flaw), carried)
    return replace(_summed_up(usual), shuffles=shuffles, keeps_dice=keeps_dice, features=features, flaw=flaw)


@lru_cache(maxsize=256)
def profile_under(game: ClassGame, rules: Any) -> GameProfile:
    """The game's profile under the rules in play, for players and questions. Short games get more probes."""
    profile, count = game.profile, max(_PROBES, min(100, int(300 / game.profile.moves)))
    if count > _PROBES or rules != game.options():
        profile = _summed_up([_probe(game, dict(rules), seed) for seed in range(count)])
    return replace(profile, hides=_hides(game, rules), features=game.profile.features)
