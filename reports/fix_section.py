"""A page's section on a search for a small change of rules: what to try, or that nothing is confirmed to help."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from steelyard.analysis.fairness import FAIR, UNFAIR
from steelyard.reports import repairs, shares
from steelyard.reports.advice import Fix, place
from steelyard.reports.charts import draw
from steelyard.reports.rows import grouped
from steelyard.reports.section import FINE, LOOK, OPEN, Section
from steelyard.reports.text.commands import with_games
from steelyard.reports.text.words import upper_first

_METHOD = (
    "A search tries many small changes, and the best few are then played again on new games. A change is advised only "
    "if the game is shown to be off as it stands, and those new games show that the change brings it nearer."
)


def chart(fixes: Sequence[Fix]) -> draw.Figure:
    """Each seat's share before and after each of these changes."""
    given, rows = [], [row for fix in fixes for row in fix.before]
    for fix in fixes:
        for at, before in grouped(fix.before, "at").items():
            panel = ", ".join([place(str(at), fix.labels)] * bool(at) + [f"if {fix.in_words}"] * bool(fix.changes))
            after = [row for row in fix.after if row["at"] == at and fix.changes]
            given += [
                shares.dot(row, fix.labels.who(row, before), series, upper_first(panel))
                for series, own in (("as it is", before), ("with the change", after))
                for row in own
            ]
    return shares.plot(given, rows)


def _aim(fix: Fix) -> str:
    metadata = fix.tune.metadata
    aim = "on target" if metadata.teams.is_cooperative else "fair in its seating" if metadata.factions else "fair"
    return aim + " and of the right length" * bool((metadata.asked or {}).get("length"))


def _paragraph(fix: Fix) -> str:
    draws = shares.tell_draws(max(fix.after, key=shares.undecided))
    return f"{fix.tell()}{repairs.tell_length(fix.tune, fix.best)}{draws} {fix.other_skill()}".strip()


def _why_not(fix: Fix, helps: bool) -> str:
    if helps:
        hurt = fix.labels.name(fix.hurt_faction)
        return f"If {fix.in_words}, the seating improves, but the factions get less even, above all {hurt}."
    if fix.unchanged["verdict"] == FAIR:
        return f"It is already {_aim(fix)}{fix.where}."
    return f"No change is confirmed to help{fix.where}."


def section(blank: Section, fixes: Sequence[Fix], helps: Callable[[Fix], bool]) -> Section:
    """`fixes` are the best change for each scope, in the order in which they would be advised."""
    advised, first = [fix for fix in fixes if helps(fix) and not fix.hurt_faction], fixes[0]
    each = [fix for fix in fixes if fix.scope != "all"]
    if advised and advised[0].scope == "all" and advised[0].is_fair:
        advised, each = advised[:1], []  # One change that suits every case makes the others needless.
    elif any(fix.scope != "all" for fix in advised):
        advised = [fix for fix in advised if fix.scope != "all"]
    how = "Each line has a dot for the game as it is, and one with the change. The aim is the green band."
    found = replace(blank, charts=[(chart(advised or each or fixes), how)], method=[_METHOD])
    found.question = "Does a small change of rules help?"
    if advised:
        best = advised[0]
        title = f"{f'it is {_aim(best)}' if best.is_fair else 'it gets better'} if {best.in_words}"
        title += f", but worse for {best.hurt_skill} players" * bool(best.hurt_skill)
        title = upper_first(f"{best.where.strip()}, {title}" if best.where else title)
        others = [_why_not(fix, helps(fix)) for fix in each if fix not in advised]
        if each and any(fix.scope == "all" and not fix.is_fair for fix in fixes):
            others.append(f"No one change that was tried is shown to make it {_aim(best)} in every case.")
        return replace(found, title=title, text=[*map(_paragraph, advised), *others], mark=LOOK)
    if all(fix.unchanged["verdict"] == FAIR for fix in fixes):
        return replace(found, title="It needs no change", text=[f"It is already {_aim(first)}."], mark=FINE)
    title, games = "No small change is confirmed to help", first.before[0]["games"]
    found.text = [repairs.tell_length(first.tune, first.best).strip()] * ("mean_length" in first.best)
    if harmful := next((fix for fix in fixes if helps(fix)), None):
        return replace(found, title=title, text=[_why_not(harmful, True)], mark=LOOK)
    if all(not fix.changes or fix.best["verdict"] == UNFAIR or fix.best.get("adds_draws") for fix in fixes):
        settle = "None that was tried comes near. A larger change may: name the rules and values to try."
        return replace(found, title=title, mark=OPEN, settle=settle)
    settle = f"Each was tested on {games:,} games. About {4 * games:,} may show whether one does."
    return replace(found, title=title, mark=OPEN, settle=settle, next_command=with_games(found.command, 4 * games))
