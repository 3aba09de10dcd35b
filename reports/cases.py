"""The cases of `ranges`, which are levels of skill and readings of the rules: whether they differ, in words."""

from collections.abc import Sequence

from steelyard.analysis.fairness import FAIR, INCONCLUSIVE, verdict_of
from steelyard.analysis.questions.ranges import READINGS, SAMPLING, SKILL, agree
from steelyard.reports import shares, verdicts
from steelyard.reports.rows import grouped
from steelyard.reports.section import FINE, LOOK, OPEN
from steelyard.reports.text.labels import Labels
from steelyard.reports.text.prose import figure
from steelyard.reports.text.words import listed, lower_first, upper_first
from steelyard.simulator.errors import counted
from steelyard.simulator.game import Json

_SUBJECTS = {SKILL: "skill", READINGS: "the reading of the rules"}
_EVERY = {SKILL: "at every level of skill", READINGS: "by every reading of the rules"}


def cases_of(rows: Sequence[Json], source: str) -> list[list[Json]]:
    """The rows of each level of skill but random play, or of each reading, the one that was played first."""
    sources = [source, *[SAMPLING] * (source == READINGS)]
    return list(
        grouped([row for row in rows if row["source"] in sources and row["label"] != "random"], "label").values()
    )


def holds(rows: Sequence[Json], source: str) -> tuple[str, str]:
    """A heading on whether the result changes with `source`, and its mark.

    Only intervals that rule out a difference of any weight say that there is none.
    """
    headline, cases, subject = grouped(rows, "source")[SAMPLING], cases_of(rows, source), _SUBJECTS[source]
    spread, what = verdicts.spread(cases), "the difficulty" if shares.is_difficulty(rows) else "the shares"
    if any(case[0]["disagrees"] for case in cases):
        return f"The verdict depends on {subject}", LOOK
    is_agreed = len(cases) > 1 and all(agree(headline, case) for case in cases)
    if is_agreed and verdict_of(headline) == FAIR:
        return f"It is {'on target' if shares.is_difficulty(rows) else 'fair'} {_EVERY[source]}", FINE
    if spread == verdicts.DIFFER:
        is_usual = source == SKILL and headline[0]["target"] is None  # Better players should beat a game more often.
        return upper_first(
            f"{'the verdict holds, but ' * is_agreed}{subject} changes {what}"
        ), FINE if is_usual else LOOK
    if spread == verdicts.ALIKE:
        return upper_first(f"{subject} makes little difference to {what}"), FINE
    unsure = f"these games cannot tell whether {subject} changes {what}"
    return upper_first(f"{'the verdict holds, but ' * is_agreed}{unsure}"), OPEN


def tell_cases(rows: Sequence[Json], source: str, labels: Labels) -> str:
    """A sentence with one seat's share in each case: the seat whose share surely moves most, or the verdict's."""
    cases = [case for case in cases_of(rows, source) if verdicts.has_wins(case)]
    if not cases:
        return ""
    named = verdicts.focus(grouped(rows, "source")[SAMPLING])["seat"]

    most = max(case[0]["games"] for case in cases)

    def weight(seat: Sequence[Json]) -> tuple[float, bool]:
        gap = max(row["low"] for row in seat) - min(row["high"] for row in seat)
        return round(gap, 6) if gap > 0.05 else 0, seat[0]["seat"] == named

    def told(row: Json) -> str:
        few = f" (only {counted(row['games'], 'game')})" * (row["high"] - row["low"] > 0.2 and row["games"] < most)
        if row["source"] == SKILL:
            return f"{figure(row)} among {labels.strategy(row['label'])} players{few}"
        reading = f"with the reading “{lower_first(row['label'])}”"
        return f"{figure(row)} {'as played here' if row['source'] == SAMPLING else reading}"

    seat = max(zip(*cases, strict=True), key=weight)
    what = "The win rate" if shares.is_difficulty(rows) else f"The share of {labels.of(seat[0], rows)}"
    return f"{what} is {listed(map(told, seat))}."


def tell_other_verdicts(rows: Sequence[Json], labels: Labels) -> str:
    """A sentence on the levels of skill that surely get another verdict than the headline, if there are any."""
    headline, told = grouped(rows, "source")[SAMPLING], []
    for case in cases_of(rows, SKILL):
        if case[0]["disagrees"] and verdict_of(case) != INCONCLUSIVE and not agree(headline, case):
            fair = "is on target" if shares.is_difficulty(rows) else "is fair"
            what = (
                fair
                if verdict_of(case) == FAIR
                else f"{verdicts.leaning(case, labels)} ({figure(verdicts.focus(case))})"
            )
            told.append(f"among {labels.strategy(case[0]['label'])} players it {what}")
    return upper_first(f"{listed(told)}.") if told else ""
