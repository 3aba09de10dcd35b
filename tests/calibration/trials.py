"""Each question, end to end: a small game, the real engine, the public function, and the sentence that is read.

A trial looks for a finding's words. In a placebo game they are false, and with a planted effect they are true.
"""

import random
import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from unittest.mock import patch

from scipy.stats import binom

import steelyard
from steelyard.analysis.fairness import FairnessTarget
from steelyard.analysis.question import ask as ask_once
from steelyard.analysis.study import plan_study
from steelyard.reports.balance.findings import Findings
from steelyard.reports.sections import teller_of
from steelyard.simulator.games import find_game
from steelyard.strategies.seating.seats import roster_of

LEVEL, POWER = 0.05, 0.9
LOTS, DEALT_WIN, HABITS, RACES, DRAFT, SHOP = (
    str(Path(__file__).parent / "games" / f"{name}.py")
    for name in ("lots", "dealt_win", "habits", "races", "draft", "shop")
)
CASES = Path(__file__).parents[1] / "data" / "cases" / "games"
POWERS, OMENS = (str(Path(__file__).parents[1] / "kinds" / "games" / f"{name}.py") for name in ("powers", "omens"))
# With two seats, 22 more tickets give seat 0 54.95% of the wins, just inside the band, and 23 give it 55.16%.
INSIDE, OUTSIDE = 22, 23


@dataclass(frozen=True)
class Trial:
    name: str
    finding: str
    """A pattern."""
    placebo: Callable[[int], str]
    planted: Callable[[int], str]

    def count(self, arm, seeds):
        return sum(bool(re.search(self.finding, getattr(self, arm)(seed))) for seed in seeds)


def most_false(seeds):
    """More findings than this would show, at 1%, that a rate is above its level."""
    return int(binom.ppf(0.99, seeds, LEVEL))


def told(result):
    """The titles and the text of its part of a report."""
    return " ".join(f"{section.title}. {' '.join(section.text)}" for section in teller_of(result).sections(result))


def ask(question, game, games, rules=None, **more):
    game = game if Path(game).is_absolute() else str(CASES / f"{game}.py")
    more = ({} if question == "tournament" else {"strategy": "random"}) | more
    return lambda seed: told(getattr(steelyard, question)(game, games=games, rules=rules, seed=seed, workers=1, **more))


def win_rate(edge, seed):
    run = steelyard.simulate(LOTS, games=1000, rules={"edge": edge}, strategy="random", seed=seed, workers=1)
    row = run.seats.loc[0]
    return "even" if row.low <= 0.5 <= row.high else "uneven"


def sixes(rate, seed):
    row = steelyard.usage(LOTS, games=1000, strategy="random", seed=seed, workers=1).rules.loc[0]
    return "fits" if row.low <= rate <= row.high else "misses"


def playtests(rate, seed):
    rng = random.Random(seed)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "plays.csv")
        path.write_text("winner\n" + "".join(f"seat{int(rng.random() > rate)}\n" for _ in range(60)))
        return ask("check", DEALT_WIN, 1000, playtests=path)(seed)


def restrictions(skill, seed):
    """Only built-in games name mechanisms, so three are lent to this one."""
    mechanisms = {f"mechanism {percent}": f"picky,percent={percent}" for percent in (0, 1, 2)}
    with patch.dict(roster_of(find_game(LOTS)).restrictions, mechanisms):
        return ask("restrictions", LOTS, 150, {"skill": skill}, strategy="casual")(seed)


def advice(edge, seed):
    """What a report's first screen says to change. A smaller edge is among the changes that it tries."""
    asked = {"rules": {"edge": edge}, "strategy": "random", "seed": seed, "workers": 1}
    found = Findings(ask_once(LOTS, lambda config: plan_study(config, "quick", 20_000, FairnessTarget()), **asked))
    return found.advice.tell() if found.advice else ""


def trial(name, finding, question, game, games, placebo, planted, **more):
    """The two arms differ by their rules."""
    return Trial(name, finding, *(ask(question, game, games, rules, **more) for rules in (placebo, planted)))


FLAGGED, RUNAWAY = "Among the cards", "leads tend to run away"
DIFFERS = "is (above|below) the average|too (strong|weak)"
BEATS = "of the time against|beats|a cycle"
PICKY = [f"picky,percent={percent}" for percent in (0, 10, 20, 100)]
COLOURS = {"colour": "0..4"}
TRIALS = [
    Trial("simulate: an uneven rate", "uneven", partial(win_rate, 0), partial(win_rate, 50)),
    trial("check: unfair", "The game favours", "check", LOTS, 2000, {"edge": INSIDE}, {"edge": 70}),
    trial("check: fair", "The game is fair", "check", LOTS, 4000, {"edge": OUTSIDE}, {}),
    Trial("check: playtests fit no rung", "match no level", partial(playtests, 0.5), partial(playtests, 0.8)),
    trial("sweep: unfair", "(is|are) unfair", "sweep", LOTS, 500, {"edge": INSIDE}, {"edge": 80}, vary=COLOURS),
    Trial(
        "compare: a seat gains or loses",
        "that (gives|costs)",
        ask("compare", "five_lots", 1000, change={"colour": 1}),
        ask("compare", LOTS, 1000, {"players": 5}, change={"edge": 70}),
    ),
    trial(
        "tournament: one beats another",
        BEATS,
        "tournament",
        LOTS,
        150,
        {},
        {"skill": 300},
        entrants=PICKY,
    ),
    trial(
        "tournament: one beats another, among four seats",
        BEATS,
        "tournament",
        LOTS,
        60,
        {"players": 4},
        {"players": 4, "skill": 600},
        entrants=PICKY[::3],
    ),
    # A margin near zero is the hardest test, since every chance difference then matters.
    Trial(
        "cards: each seat its own colour",
        FLAGGED,
        ask("cards", "own_colours", 2000, margin=1e-6),
        ask("cards", LOTS, 2000, {"charm": 100, "edge": 50}),
    ),
    Trial(
        "cards: winners draw more",
        FLAGGED,
        ask("cards", "winner_draws", 2000, margin=1e-6),
        ask("cards", LOTS, 2000, {"charm": 100, "players": 4}),
    ),
    Trial(
        "cards: one makes games too long",
        FLAGGED,
        ask("cards", "slow_card", 2000, {"max_moves": 10}, margin=1e-6),
        ask("cards", LOTS, 2000, {"charm": -60}),
    ),
    Trial(
        "cards: equal ones in a draft",
        FLAGGED,
        ask("cards", DRAFT, 6000, margin=1e-6),
        ask("cards", DRAFT, 6000, {"cards.Fig.points": 7}),
    ),
    *(
        Trial(
            f"cards: only the leader can buy the dear one, {name}",
            FLAGGED,
            ask("cards", SHOP, 6000, rules, margin=1e-6),
            ask("cards", SHOP, 12_000, rules | {"cards.Crown.points": 8}),
        )
        for name, rules in [("among others", {}), ("offered alone", {"shown": 1})]
    ),
    trial("factions: one differs", DIFFERS, "factions", POWERS, 6000, {"power": 0}, {"power": 10}),
    Trial(
        "factions: one differs, though each deal favours one",
        DIFFERS,
        ask("factions", OMENS, 3000),
        ask("factions", POWERS, 6000, {"first": 0}),
    ),
    trial(
        "factions: a match-up is uneven", "The clearest uneven", "factions", POWERS, 6000, {"power": 0}, {"power": 15}
    ),
    trial("luck: skill pays", "[Ss]kill pays", "luck", LOTS, 300, {}, {"skill": 2000}, strategy="novice"),
    Trial(
        "luck: choices decide some of it",
        "The rest goes with the moves",
        ask("luck", "pure_dice", 2000),
        ask("luck", LOTS, 6000, {"skill": 2000}),
    ),
    trial(
        "luck: the deal decides some of it",
        "the deal decides (at least )?[0-9u]",
        "luck",
        DEALT_WIN,
        1000,
        {},
        {"percent": 40},
    ),
    *(
        trial(f"leads: a race {name}", RUNAWAY, "leads", "dice_race", 1000, rules, rules | {"boost": 2})
        for name, rules in [("to 20", {"goal": 20}), ("of three to 30", {"goal": 30, "players": 3})]
    ),
    trial("leads: a race with extra turns", RUNAWAY, "leads", RACES, 500, {}, {"boost": 2}),
    Trial(
        "tune: a change makes it fair",
        "It is fair if",
        ask("tune", LOTS, 2000, {"edge": OUTSIDE}, vary={"colour": "1,2,3"}),
        ask("tune", LOTS, 3000, {"edge": 60}, vary={"edge": "0,30,45"}),
    ),
    trial(
        "ranges: it depends on skill",
        "The verdict depends",
        "ranges",
        HABITS,
        3000,
        {"percent": 28},
        {"experts_favour": 3},
        strategy="casual",
    ),
    Trial("report: it advises a change", "Try this", partial(advice, INSIDE), partial(advice, 60)),
    Trial("restrictions: a mechanism matters", "Doing without", partial(restrictions, 0), partial(restrictions, 500)),
    Trial("usage: a rule's rate is not that", "misses", partial(sixes, 1 / 6), partial(sixes, 1 / 4)),
]
