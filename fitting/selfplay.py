"""Fits a strategy's weights by self-play, with the cross-entropy method.

    python fitting/selfplay.py codex casual objectives symbols --against casual

Each round tries random changes to the named parameters on the same deals, and moves to the mean of the best.
The figures printed at the end come from games that took no part in the fit.
"""

import click
import numpy as np

import steelyard
from steelyard.analysis.request.config import Config
from steelyard.strategies.seating.seats import roster_of


@click.command(help=__doc__)
@click.argument("game")
@click.argument("spec")
@click.argument("names", nargs=-1, required=True)
@click.option("--against", help="The strategy in the other seats.  [default: SPEC]")
@click.option("--seat", "seats", type=int, multiple=True, help="Fit for these seats only.")
@click.option("--rule", "rules", multiple=True, metavar="NAME=VALUE")
@click.option("--games", default=1000, show_default=True, help="For each try and seat.")
@click.option("--tries", default=24, show_default=True, help="In each round.")
@click.option("--rounds", default=8, show_default=True)
@click.option("--spread", default=0.4, show_default=True, help="The first round's changes, relative to each weight.")
@click.option("--workers", type=int)
def fit(game, spec, names, against, seats, rules, games, tries, rounds, spread, workers):
    rules = dict(rule.split("=", 1) for rule in rules)
    setup = Config.read(game, rules, None, spec, 0).setup
    seats, identity = seats or range(len(setup.sides)), setup.strategies[0].identity
    [family] = (family for family in roster_of(setup.game).families if family.name == identity["family"])
    limits = [family.parameters.model_json_schema()["properties"][name] for name in names]
    low, high = ([limit.get(key, far) for limit in limits] for key, far in (("minimum", -np.inf), ("maximum", np.inf)))

    def written(weights):
        return ",".join([spec, *(f"{name}={weight:.3g}" for name, weight in zip(names, weights, strict=True))])

    def win_rate(tried, seed, count):
        shared = {"games": count, "rules": rules, "seed": seed, "workers": workers}
        runs = {n: steelyard.simulate(game, strategy={"all": against or spec, n: tried}, **shared) for n in seats}
        return np.mean([run.to_dict()["seats"][n]["rate"] for n, run in runs.items()])

    centre = np.array([identity["parameters"][name] for name in names], float)
    widths = spread * np.maximum(np.abs(centre), 0.25 * np.abs(centre).mean() or 1)
    random = np.random.default_rng(0)
    for number in range(1, rounds + 1):
        weights = np.clip(random.normal(centre, widths, (tries, len(names))), low, high)
        rates = np.array([win_rate(written(each), number, games) for each in weights])
        best = weights[np.argsort(rates)[-max(2, tries // 4) :]]
        centre, widths = best.mean(axis=0), 0.6 * widths + 0.4 * best.std(axis=0)
        click.echo(f"Round {number}: the tries win {rates.mean():.1%} on average", err=True)
    before, after = (win_rate(each, 0, 10 * games) for each in (spec, written(centre)))
    click.echo(f"{written(centre)}\nOn {10 * games:,} fresh games a seat: {before:.1%} before, {after:.1%} after.")


if __name__ == "__main__":
    fit()
