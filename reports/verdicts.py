"""A verdict on shares of the wins, as a page tells it: its heading, its figures, how sure it is, and its bars."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from markupsafe import Markup

from steelyard.analysis.fairness import FAIR, INCONCLUSIVE, UNFAIR, excess, singled_out, unfinished_part, verdict_of
from steelyard.analysis.stats.intervals import Estimate, difference, rate_interval, stand_out
from steelyard.reports import difficulty, shares
from steelyard.reports.html.templating import TEMPLATES
from steelyard.reports.section import FINE, LOOK, OPEN, Section
from steelyard.reports.text.commands import command, with_games
from steelyard.reports.text.labels import Labels
from steelyard.reports.text.prose import enough, fair_range, figure, point
from steelyard.reports.text.words import interval, listed
from steelyard.simulator.errors import counted
from steelyard.simulator.game import Json

MARK_OF = {FAIR: FINE, UNFAIR: LOOK, INCONCLUSIVE: OPEN}
DIFFER, ALIKE, UNKNOWN = "differ", "alike", "unknown"
_LITTLE = 0.05
"""A difference in a win rate that matters little, where there is no fair band to go by."""


def has_wins(rows: Sequence[Json]) -> bool:
    """Whether there is anything to tell: not if every game was drawn, or cut off before anyone won or lost it."""
    if shares.is_difficulty(rows):
        return bool(rows[0].get("unfinished", 0) < rows[0]["games"])
    return any(row["share"] for row in rows)


def obstacle(rows: Sequence[Json]) -> str:
    """What stands in the way of an answer however many games are played, if anything does."""
    if rows[0].get("undeclared"):
        return "Say in the game's file who wins together. The warning tells how."
    if rows[0]["share"] is None:
        return "There is no answer until some games are won."
    return "Too many games were cut off unfinished. Raise the limit on a game's length." * (
        unfinished_part(rows) > 0.01
    )


def is_on_the_edge(rows: Sequence[Json]) -> bool:
    """Whether there is no verdict although the shares are well known."""
    if verdict_of(rows) != INCONCLUSIVE or rows[0]["target"] is None or rows[0].get("undeclared"):
        return False
    return all(4 * (row["high"] - row["low"]) < row["fair_high"] - row["fair_low"] for row in rows)


def focus(rows: Sequence[Json]) -> Json:
    """The row that a verdict is about: the one that it names, or else the furthest from its fair share."""
    if verdict_of(rows) == UNFAIR:
        return singled_out(rows)
    return max(rows, key=lambda row: (round(abs(excess(row)), 9), excess(row)))


def title(rows: Sequence[Json], labels: Labels) -> str:
    """The verdict as a heading. In a game whose factions rotate, it claims nothing about those."""
    if shares.is_difficulty(rows):
        return _difficulty(rows[0])
    if rows[0].get("undeclared"):
        return "Some players only ever win together, and the game does not say so"
    game, it = ("The seating", "the seating") if labels.metadata.factions else ("The game", "it")
    left_out = {"drawn": shares.drawn(rows[0]), "tied": shares.tied(rows[0])}
    draws = "".join(f" ({shares.part_drawn(p)} of games are {how})" for how, p in left_out.items() if p >= shares.MANY)
    if is_on_the_edge(rows):
        return f"{game} is on the edge of fair{draws}"
    if (verdict := verdict_of(rows)) != UNFAIR:
        return (f"{game} is fair" if verdict == FAIR else f"These games cannot tell whether {it} is fair") + draws
    return f"The game {leaning(rows, labels)}{draws}"


def leaning(rows: Sequence[Json], labels: Labels) -> str:
    """What an unfair game does, such as "favours the farmer"."""
    row = singled_out(rows)
    if shares.is_difficulty(rows):
        return f"is {difficulty.verdict(row)}"
    return f"{'favours' if excess(row) > 0 else 'is hard on'} {labels.of(row, rows)}"


def _difficulty(row: Json) -> str:
    if not has_wins([row]):
        return "Every game was cut off unfinished"
    won = f"won {figure(row)} of the time"
    if row["target"] is None:
        return f"The game is {won}"
    if row["verdict"] == INCONCLUSIVE:
        return "These games cannot tell whether it is on target"
    return f"The game is {difficulty.verdict(row)}: it is {won}"


def split(rows: Sequence[Json], labels: Labels) -> str:
    """Who gets how much, as a clause."""
    if shares.is_difficulty(rows):
        return f"{point(rows[0])} of the games are won"
    first, *others = ((point(row), labels.of(row, rows)) for row in rows)
    return listed(["{} of the wins go to {}".format(*first), *("{} to {}".format(*other) for other in others)])


def tell(rows: Sequence[Json], labels: Labels) -> str:
    count, kinds = len(labels.metadata.sides), labels.players()
    players = f"With {counted(count, f'{kinds} player')}"
    if len(set(labels.metadata.strategies)) > 1:
        players = f"With {count} players, {kinds}"
    players += ", who win or lose together" * (shares.is_difficulty(rows) and count > 1)
    if not has_wins(rows):
        what = "every game is drawn" if rows[0]["share"] is None else "no game is won before it is cut off"
        return f"{players}, {what}."
    told = f"{players}, {split(rows, labels)}."
    if rows[0]["target"] is None:
        return told
    bands = list(map(fair_range, rows))
    fair = f"{listed(bands)}, in that order" if len(set(bands)) > 1 else bands[0]
    if shares.is_difficulty(rows):
        return f"{told} The target is {fair}."
    return f"{told} A share of {fair}{',' * (len(set(bands)) > 1)} counts as fair.{shares.tell_draws(rows[0])}"


def how_sure(rows: Sequence[Json], labels: Labels) -> str:
    """What chance alone leaves open, for the share that the verdict is about."""
    played = f"The figures come from {counted(rows[0]['games'], 'game')}"
    if not has_wins(rows):
        return f"{played}."
    row = focus(rows)
    what = "win rate" if shares.is_difficulty(rows) else f"share of {labels.of(row, rows)}"
    return f"{played}, so the true {what} is very likely {interval(row['low'], row['high'])}."


def needed(rows: Sequence[Json]) -> int:
    """About how many games would give a verdict on these rows, if the truth is near what they show."""

    def for_row(row: Json) -> int:
        rate, half_band = row.get("share", row.get("rate")), row["fair_high"] - row["target"]
        is_rough = row["high"] - row["low"] > 2 * half_band  # It then says little of how near the edge the truth is.
        to_edge = half_band if is_rough else abs(half_band - abs(rate - row["target"]))
        return enough(row["games"], row, max(to_edge, half_band / 2) / 2)

    unsure = [row for row in rows if row["verdict"] == INCONCLUSIVE and row["target"]]
    return max((for_row(row) for row in unsure if row.get("share", row.get("rate")) is not None), default=1000)


def _is_wider_than_chance(rows: Sequence[Json]) -> bool:
    """Whether an interval is over twice as wide as so many independent games would leave it."""
    ends = [(row, rate_interval(row["share"] * row["games"], row["games"], alpha=0.05 / len(rows))) for row in rows]
    return any(
        row["high"] - row["low"] > 2 * (high - low) / (1 - shares.drawn(row)) ** 0.5 for row, (low, high) in ends
    )


def judged(section: Section, rows: Sequence[Json], labels: Labels) -> Section:
    """A section that gives this verdict, with its mark and, if there is no verdict, what would give one."""
    metadata, is_difficulty = labels.metadata, shares.is_difficulty(rows)
    question = "Is it as hard as intended?" if is_difficulty else "Does every player have a fair chance?"
    section = replace(section, question=question, mark=MARK_OF[verdict_of(rows)])
    if section.mark != OPEN:
        return section
    if obstacle(rows):
        return replace(section, settle=obstacle(rows))
    if rows[0]["target"] is None:
        again = command("report", replace(metadata, given={}), "--target", f"{metadata.sides[0]}=0.6")
        settle = "Only you can say whether that is too easy or too hard."
        return replace(section, settle=settle, next_command=again)
    if is_on_the_edge(rows):
        return replace(section, settle="It is so near the edge that more games would change little.")
    if metadata.learners > 1 and _is_wider_than_chance(rows):
        settle = "We trained several programs, and their results differ. Training more of them may settle it."
        more = [f"{name},learners={3 * metadata.learners}" for name in metadata.strategies]
        again = command("check", replace(metadata, strategies=more, given={"games": 10 * rows[0]["games"]}))
        return replace(section, settle=settle, next_command=again)
    settle = f"About {needed(rows):,} games would probably settle it."
    return replace(section, settle=settle, next_command=with_games(command("check", metadata), needed(rows)))


def spread(cases: Sequence[Sequence[Json]]) -> str:
    """Whether the shares of several cases surely `DIFFER` by more than a little, or are surely `ALIKE`."""
    known, found = [rows for rows in cases if has_wins(rows)], set()
    for seat in zip(*known, strict=False) if len(known) > 1 else ():
        little = _LITTLE if len(known[0]) == 1 else seat[0]["fair_high"] - seat[0]["target"]
        rates = [Estimate(row["share"], row["low"], row["high"]) for row in seat]
        gaps = [difference(*pair) for pair in combinations(rates, 2)]
        for gap, is_sure in zip(gaps, stand_out(gaps), strict=True):
            is_small = max(-gap.low, gap.high) <= max(little, min(_LITTLE, 1.5 * little))
            found.add(ALIKE if is_small else DIFFER if is_sure and abs(gap.value) > little else UNKNOWN)
    return DIFFER if DIFFER in found else ALIKE if found == {ALIKE} and len(known) == len(cases) else UNKNOWN


def bars(rows: Sequence[Json], labels: Labels, exact: bool = False) -> Markup:
    """The shares as bars in HTML, over their fair bands. If `exact`, they have the digits that a command prints."""
    shown = [
        row
        | {"who": "Games won" if shares.is_difficulty(rows) else labels.who(row, rows)}
        | {"text": shares.share(row) if exact else point(row), "range": interval(row["low"], row["high"])}
        for row in rows
        if row["share"] is not None
    ]
    return Markup(TEMPLATES.get_template("bars.html").render(rows=shown))


def bars_key(rows: Sequence[Json]) -> str:
    band = "the target" if shares.is_difficulty(rows) else "fair"
    return f"Green box: {band}. " * (rows[0]["target"] is not None) + "In brackets: the likely range."


def with_bars(section: Section, rows: Sequence[Json], labels: Labels) -> Section:
    """A section that opens a page with a verdict: it shows bars, and folds its chart away."""
    html = bars(rows, labels) + Markup('<p class="how">{}</p>').format(bars_key(rows)) if has_wins(rows) else None
    section = judged(replace(section, html=html, charts_shown=0), rows, labels)
    return replace(section, facts=[("How sure is that?", f"{how_sure(rows, labels)} {section.settle}".strip())])
