"""What a page says of a designer's table."""

from pathlib import Path

import steelyard
from steelyard.reports.sections import teller_of


def test_a_warning_about_the_table_stands_once(draft):
    game = draft()
    with Path("draft.csv").open("a", encoding="utf-8") as table:
        table.write("Total,,24\n")
    page = steelyard.report(game, strategy="random", effort="quick", games=100, workers=1, engine="python")
    assert page.with_name("summary.md").read_text(encoding="utf-8").count("is passed over") == 1


def test_a_single_unsettled_card_is_named(draft):
    result = steelyard.cards(draft(), strategy="random", games=4000, margin=0.3, workers=1)
    rows = result.tables["cards"]
    rows.loc[rows["id"] == "Fig", "high"] = 0.4
    assert next(teller_of(result).sections(result)).title == "These games cannot tell whether Fig is well balanced"
