"""What fair means (`FairnessTarget`), and the verdict on a run: fair, unfair or inconclusive."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any

from steelyard.analysis.request.config import Config
from steelyard.analysis.request.inputs import fraction
from steelyard.analysis.results.by_deal import Counted, faction_wins, seat_effect
from steelyard.analysis.results.by_learner import training_effect
from steelyard.analysis.results.run import Run
from steelyard.analysis.stats.deals import Wins
from steelyard.analysis.stats.intervals import chance_of_at_least, chance_of_at_most
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Json
from steelyard.simulator.teams import Teams
from steelyard.strategies.seating.specs import seats_of

FAIR, UNFAIR, INCONCLUSIVE = "fair", "unfair", "inconclusive"
SEATS_ALONE = "These verdicts are on the seats and sides alone, and say nothing of the factions."
BAND = 0.1
"""The default width of the fair band. The help in cli.py repeats it, so as not to import this."""
Targets = Mapping[Any, float | str | Sequence[float | str]] | None


@dataclass(frozen=True)
class FairnessTarget:
    """What counts as fair: each team's share of the decided games is its target, give or take `band` of that target.

    A team is one seat, unless the game says that the seats of a side win together.
    """

    band: float = BAND
    wanted: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    def read(cls, target: Targets, band: float | str) -> "FairnessTarget":
        return cls.read_each(target, band, 1)[0]

    @classmethod
    def read_each(cls, target: Targets, band: float | str, values: int) -> list["FairnessTarget"]:
        """A target for each of the `values` of `--across`. A side has one rate for all of them, or a list of rates."""
        wanted = {}
        for who, given in (target or {}).items():
            rates = given.split(",") if isinstance(given, str) else given if isinstance(given, Sequence) else [given]
            wanted[str(who)] = [fraction(rate, f"The target for {who}") for rate in rates]
            if len(rates) not in (1, values):
                advice = "Only `tune --across` takes several, one for each value."
                advice = advice if values == 1 else f"Give one, or one for each of the {values} values of --across."
                raise InputError(f"The target for {who} has {len(rates)} rates. {advice}")
        width = fraction(band, "The band")
        return [cls(width, {who: rates[n % len(rates)] for who, rates in wanted.items()}) for n in range(values)]

    def describe(self) -> Json:
        return {"band": self.band, "target": dict(self.wanted)}

    def targets(self, teams: Teams) -> list[float | None]:
        """Each team's fair share. A side's target is split evenly among its teams, and the rest among the others.

        A co-operative or solo game has no fair rate of its own, so without a target it is None.
        """
        named: dict[int, float] = {}
        for who, rate in self.wanted.items():
            firsts = {teams.of[seat][0] for seat in seats_of(who, list(teams.sides))}
            named |= dict.fromkeys(firsts, rate / len(firsts))
        if teams.is_cooperative:
            return [named.get(0)]
        left, others = 1 - sum(named.values()), len(teams) - len(named)
        if left < 1e-9 if others else abs(left) > 0.011:
            whose = "sides" if teams.together else "seats"
            raise InputError(f"The targets add up to {1 - left:.3g}, but all {whose}' shares add up to 1.")
        return [named[seat] if seat in named else left / others for seat in teams.firsts]

    def require(self, teams: Teams) -> None:
        """Raises `InputError` unless a game with these teams can be given a verdict."""
        if None in self.targets(teams):
            raise InputError(
                f"A {'co-operative' if len(teams.sides) > 1 else 'solo'} game has no fair win rate of its own. "
                f"Say how often it should be won, as in --target {shlex.quote(f'{teams.sides[0]}=0.6')}."
            )

    def require_factions(self, config: Config, games: int) -> None:
        """Raises `InputError` unless so many games can compare the factions."""
        setup, title = config.setup, config.game.title
        if not config.game.factions:
            advice = "A game of your own lists them as `factions`, and takes a parameter `factions` without a default."
            raise InputError(f"{title} has no factions. {advice}")
        if not setup.lineups:
            raise InputError("One fixed line-up cannot tell a faction from its seat. Leave out --rule factions.")
        if setup.teams.is_cooperative and len(config.game.factions) == len(setup.sides):
            raise InputError("Every faction is in every game, and all win or lose together. Play with fewer seats.")
        if games < setup.rotations:
            raise InputError(f"Each line-up is played in all {setup.rotations} rotations, so that takes as many games.")
        self.targets(setup.teams)

    def changed(self, config: Config, change: Json) -> Config:
        """`config` with a change made. If that is unplayable or cannot have these targets, the error names it."""
        try:
            self.targets((changed := config.changed(change)).setup.teams)
        except InputError as error:
            told = ", ".join(f"{name}={value}" for name, value in change.items())
            raise InputError(f"With {told}: {error}" if told else str(error)) from None
        return changed

    def shares(self, run: Run, alpha: float = 0.05) -> list[Json]:
        """A row per team, under its first seat: its share of decided games, its fair band and a verdict.

        The intervals hold all at once, and together with those of `factions`.
        """
        teams, rows = run.metadata.teams, []
        for seat, target in zip(teams.firsts, self.targets(teams), strict=True):
            head = {"seat": seat, "side": teams.sides[seat], "games": run.games}
            figures = self.judged(run, _decided_wins(run, seat), "share", target, alpha)
            verdict = {"verdict": figures.pop("verdict")} | ({"undeclared": True} if run.undeclared else {})
            rows.append(head | figures | {"draws": run.draws, "ties": run.ties, "unfinished": run.unfinished} | verdict)
        return rows

    def factions(self, run: Run, alpha: float = 0.05) -> list[Json]:
        """A row per faction, strongest first: its share of the decided games in which it sat, a band and a verdict."""
        teams, found = run.metadata.teams, _faction_wins(run)
        target: float | None = 1 / len(teams)
        if found and (teams.together or teams.is_cooperative):
            # Sides need not be even, nor of one size. A faction should do as well as a seat does on average.
            finished, seats = run.games - run.draws - run.unfinished, range(len(teams.sides))
            target = fmean(float(run.tally.wins([seat], teams)) for seat in seats) / finished if finished else None
        judge, rows = self, []
        if found and teams.is_cooperative:
            # The average holds a faction's own games, and so moves with it. Within this narrower band of the average,
            # the rates with it and without it lie no further apart than the whole band.
            judge = replace(self, band=self.band * (1 - len(teams.sides) / len(found)))
        for name, (games, wins) in found.items():
            rows.append({"name": name, "games": games} | judge.judged(run, wins, "rate", target or None, alpha))
            if teams.is_cooperative:
                rows[-1]["without"] = _without(name, found, len(teams.sides))
        return rows

    def verdict(self, run: Run, alpha: float = 0.05) -> str:
        """The verdict on the seats and on any factions. It is fair only if all of them are."""
        return verdict_of([*self.shares(run, alpha), *self.factions(run, alpha)])

    def judged(self, run: Run, wins: Wins, name: str, target: float | None, alpha: float) -> Json:
        """A rate under this `name`, with its interval, its fair band and its verdict."""
        row = wins.named(name, alpha / _tests(run))
        row |= {"target": target, "fair_low": None, "fair_high": None, "verdict": INCONCLUSIVE}
        if target is not None:
            row["fair_low"], row["fair_high"] = target * (1 - self.band), target * (1 + self.band)
            row["verdict"] = INCONCLUSIVE if run.undeclared else verdict_on(row)
        return row

    def evidence(self, run: Run) -> tuple[str, float]:
        """The verdict that a run leans to, and its p-value: the least `alpha` at which `verdict` would give it."""
        counts = [
            *(_decided_wins(run, seat) for seat in run.metadata.teams.firsts),
            *(wins for _, wins in _faction_wins(run).values()),
        ]
        fair, unfair = 0.0, 1.0
        for row, (least, decided, cut_off) in zip([*self.shares(run), *self.factions(run)], counts, strict=True):
            floor, ceiling, most = row["fair_low"], row["fair_high"], least + cut_off
            if row["target"] is None or run.undeclared:
                fair = 1.0
                continue
            fair = max(fair, chance_of_at_least(least, decided, floor), chance_of_at_most(most, decided, ceiling))
            unfair = min(unfair, chance_of_at_most(most, decided, floor), chance_of_at_least(least, decided, ceiling))
        return (FAIR if fair < unfair else UNFAIR), min(1, 2 * _tests(run) * min(fair, unfair))


def verdict_on(row: Json) -> str:
    """The verdict on one rate, by whether its whole interval lies inside its fair band, or outside."""
    floor, ceiling = row["fair_low"], row["fair_high"]
    if floor is not None and floor <= row["low"] and row["high"] <= ceiling:
        return FAIR
    return UNFAIR if floor is not None and (row["high"] < floor or ceiling < row["low"]) else INCONCLUSIVE


def verdict_of(shares: Sequence[Mapping[Any, Any]]) -> str:
    verdicts = {row["verdict"] for row in shares}
    return UNFAIR if UNFAIR in verdicts else INCONCLUSIVE if INCONCLUSIVE in verdicts else FAIR


def excess(row: Json) -> float:
    """How far a seat's share is above its target, as a part of that target."""
    return float((row["share"] or 0) / row["target"] - 1) if row["target"] else 0.0


def singled_out(shares: Sequence[Json]) -> Json:
    """The row that an unfair verdict names: the seat surely favoured most or, failing that, the one treated worst."""
    return max((row for row in shares if row["verdict"] == UNFAIR), key=lambda row: (excess(row) > 0, abs(excess(row))))


def unfinished_part(shares: Sequence[Json]) -> float:
    """The part of the games that were cut off, among those not drawn. Between rivals, it is what no share holds."""
    if len(shares) == 1:
        return float(shares[0].get("unfinished", 0) / shares[0]["games"])
    return float(max(0, 1 - sum(row["share"] for row in shares)))


def miss(shares: Sequence[Json]) -> float:
    """How far the worst seat is from its target, in bands: up to 1 is fair. Unfinished games count against it."""
    if shares[0]["share"] is None or shares[0]["target"] is None:
        return 1e6
    undecided = unfinished_part(shares)
    gaps = [max(row["target"] - row["share"], row["share"] + undecided - row["target"]) for row in shares]
    return float(max(gap / (row["fair_high"] - row["target"]) for gap, row in zip(gaps, shares, strict=True)))


def _decided_wins(run: Run, seat: int) -> Wins:
    """The wins of a seat's team, among the games that were not drawn."""
    teams, tally = run.metadata.teams, run.tally

    def is_no_draw(end: str, winners: int) -> bool:
        return bool(winners) or end == "unfinished" or teams.is_cooperative

    deals = seat_effect(tally.rotations, seat, with_draws=False) if tally.rotations else 1
    training = training_effect(run.metadata, tally, lambda _, mask: teams.payoff(mask, seat), is_no_draw, _tests(run))
    return Wins(float(tally.wins([seat], teams)), run.games - run.draws, run.unfinished).over(max(deals, training))


def _faction_wins(run: Run) -> dict[str, Counted]:
    """The wins of the factions, unless all of them are in every game and on one team, and so cannot differ."""
    found, teams = faction_wins(run.tally.rotations), run.metadata.teams
    return {} if teams.is_cooperative and len(found) == len(teams.sides) else found


def _without(name: str, found: dict[str, Counted], seats: int) -> float | None:
    """A co-operative game's win rate in the games that lack a faction. Each game counts for `seats` factions."""
    games = {key: count for key, (count, _) in found.items()}
    won = {key: count * (wins.rate or 0) for key, (count, wins) in found.items()}
    others = sum(games.values()) / seats - games[name]
    return max(0.0, (sum(won.values()) / seats - won[name]) / others) if others > 0.5 else None


def _tests(run: Run) -> int:
    """The number of tests to correct for: one for each team and faction, but two rivals mirror each other."""
    teams, factions = len(run.metadata.teams), len(run.metadata.factions or ())
    return (1 if teams == 2 else teams) + (1 if factions == teams == 2 else factions)
