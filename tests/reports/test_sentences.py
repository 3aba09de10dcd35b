"""Each kind of sentence, on games whose truth is known: with an effect, with none, and with too few games to tell."""

import re
from pathlib import Path
from unittest.mock import patch

import pytest

import steelyard
from calibration.trials import CASES, DEALT_WIN, DRAFT, LOTS, POWERS
from steelyard.analysis.fairness import FairnessTarget
from steelyard.analysis.question import ask
from steelyard.analysis.questions.ranges import READINGS, SKILL
from steelyard.analysis.results.result import pack, unpack
from steelyard.analysis.study import plan_study
from steelyard.reports.section import FINE, LOOK, OPEN
from steelyard.reports.sections import teller_of
from steelyard.reports.sections.ranges import ground
from steelyard.reports.text.prose import figure, point, whole
from steelyard.simulator.games import find_game
from steelyard.strategies.seating.seats import roster_of

DIAL, LOCKS = str(Path(__file__).parent / "games" / "dial.py"), str(Path(POWERS).with_name("locks.py"))
PIG, RACE = str(Path(__file__).parents[2] / "examples" / "pig.py"), str(CASES / "dice_race.py")
HARVEST = str(Path(PIG).with_name("harvest.py"))
ADVICE, SURE = "What should I change?", "How sure is that?"


def asked(question, game, games, rules=None, strategy="random", **more):
    return getattr(steelyard, question)(game, games=games, rules=rules, strategy=strategy, workers=1, **more)


def section_of(*arguments, **more):
    return next(teller_of(result := asked(*arguments, **more)).sections(result))


def study(game, games, rules=None, strategy=None, effort="quick", target=None, **more):
    fairness = FairnessTarget.read(target, 0.1)
    return ask(
        game,
        lambda config: plan_study(config, effort, games, fairness),
        rules=rules,
        strategy=strategy,
        workers=1,
        **more,
    )


def sections_of(report):
    return {section.name: section for section in teller_of(report).sections(report)}


def check(section, mark, title, text=""):
    assert (section.mark, section.title) == (mark, title)
    assert re.search(text, " ".join(section.text)), section.text
    assert bool(section.settle) == (mark == OPEN)


def test_a_figure_is_no_surer_than_its_interval():
    assert figure({"share": 0.257, "low": 0.25, "high": 0.264}) == "26%"
    assert figure({"share": 0.34, "low": 0.25, "high": 0.44}) == "34% (likely 25% to 44%)"
    assert figure({"share": 0.0, "low": 0.0, "high": 0.76}) == "anywhere from 0% to 76%"
    assert [whole(rate) for rate in (0, 0.001, 0.999, 1)] == ["0%", "under 1%", "over 99%", "100%"]
    assert point({"share": 0.553, "low": 0.552, "high": 0.554, "fair_low": 0.45, "fair_high": 0.55}) == "55.3%"


@pytest.mark.parametrize(
    ("edge", "games", "mark", "title"),
    [
        (20, 4000, LOOK, "The game favours the first player"),
        (-20, 4000, LOOK, "The game favours the second player"),
        (0, 4000, FINE, "The game is fair"),
        (20, 10, OPEN, "These games cannot tell whether it is fair"),
    ],
)
def test_the_verdict(edge, games, mark, title):
    section = section_of("check", DIAL, games, {"max_edge": edge}, all_games=True)
    check(section, mark, title, "of the wins go to the first player and .* to the second player")
    low, high = map(float, re.findall(r"([0-9.]+)%", dict(section.facts)[SURE]))
    assert low <= 50 + abs(edge) <= high or mark == OPEN


def test_the_games_that_would_settle_a_verdict_do_settle_it(command):
    section = section_of("check", DIAL, 30, all_games=True)
    assert f"About {int(section.next_command.split()[-1]):,} games" in section.settle
    assert command(section.next_command.removeprefix("steelyard"), "--json").json()["verdict"] == "fair"


@pytest.mark.parametrize(
    ("percent", "games", "mark", "title"),
    [
        (90, 3000, LOOK, "The game is too easy: it is won 90% of the time"),
        (30, 3000, LOOK, "The game is too hard: it is won 30% of the time"),
        (60, 3000, FINE, "The game is on target: it is won 60% of the time"),
        (60, 10, OPEN, "These games cannot tell whether it is on target"),
    ],
)
def test_the_difficulty(percent, games, mark, title):
    section = section_of("check", LOCKS, games, {"percent": percent}, "golden", target={"crew": 0.6}, all_games=True)
    assert section.mark == mark
    told, wanted = (re.split("([0-9]+)%", text) for text in (section.title, title))
    assert told[::2] == wanted[::2] and list(map(int, told[1::2])) == pytest.approx(list(map(int, wanted[1::2])), abs=3)


@pytest.mark.parametrize(
    ("edge", "more", "games", "mark", "title"),
    [
        (0, 20, 5000, LOOK, "The verdict depends on skill"),
        (12, 12, 5000, LOOK, "The verdict holds, but skill changes the shares"),
        (12, 0, 5000, FINE, "Skill makes little difference to the shares"),
        (0, 0, 5000, FINE, "It is fair at every level of skill"),
        (0, 20, 12, OPEN, "These games cannot tell whether skill changes the shares"),
    ],
)
def test_skill(edge, more, games, mark, title):
    result = asked("ranges", DIAL, games, {"max_edge": edge, "max_expert_edge": more}, "casual")
    check(ground(result, SKILL), mark, title, "among novice players, .* among casual players and .* among expert")


@pytest.mark.parametrize(
    ("other", "games", "mark", "title"),
    [
        (-12, 8000, LOOK, "The verdict depends on the reading of the rules"),
        (20, 8000, LOOK, "The verdict holds, but the reading of the rules changes the shares"),  # 58% to 70%
        (9, 8000, FINE, "The reading of the rules makes little difference to the shares"),
        (19, 20, OPEN, "These games cannot tell whether the reading of the rules changes the shares"),
    ],
)
def test_readings(other, games, mark, title):
    with patch.dict(vars(find_game(DIAL)), readings=lambda rules: {"A kinder die": {"max_edge": other}}):
        result = asked("ranges", DIAL, games, {"max_edge": 8}, "casual")
    check(ground(result, READINGS), mark, title, "as played here and .* with the reading “a kinder die”")


@pytest.mark.parametrize(
    ("third", "games", "mark", "title"),
    [
        (20, 6000, LOOK, "It is unfair with 3 players"),
        (0, 6000, FINE, "It is fair with 2 and 3 players"),
        (0, 30, OPEN, "These games cannot tell with 2 and 3 players"),
    ],
)
def test_player_counts(third, games, mark, title):
    sections = sections_of(study(DIAL, games, {"max_third_edge": third}))
    check(sections["players"], mark, title, "With 3 players it favours the first player, with 5[2-5]%" * bool(third))
    told = dict(sections["verdict"].facts)[SURE]
    assert bool(re.search(f"{title}. With 3, 5[2-5]% of the wins go to the first player", told)) == (mark == LOOK)


@pytest.mark.parametrize(
    ("edge", "bonus", "games", "advice"),
    [
        (
            20,
            20,
            6000,
            r"Try this: “the second player's bonus” is 1 instead of 0.* (69|7[01])% to (49|5[01])%\. That makes",
        ),
        (30, 12, 6000, r"Try this: .* from (79|8[01])% to 6[789]%\. That is better, though .* then too (high|low)"),
        (20, 40, 6000, "^No small change of rules is confirmed to help"),  # It overshoots, to 30%.
        (20, 0, 6000, "^No small change of rules is confirmed to help"),
        (0, 0, 6000, "^No change is needed"),
        (4, 4, 40_000, "^No change is (needed|advised)"),  # The change would surely help, but nothing is wrong.
        (20, 20, 8, "^No change is advised, since no unfairness is shown"),
    ],
)
def test_advice_needs_a_fault_and_a_confirmed_gain(edge, bonus, games, advice):
    sections = sections_of(study(DIAL, games, {"max_edge": edge, "max_bonus": bonus, "players": 2}))
    assert re.search(advice, told := dict(sections["verdict"].facts)[ADVICE]), told
    shown = " ".join(f"{one.title} {one.text}" for one in sections.values() if not one.is_aside)
    assert ("bonus" in shown) == advice.startswith("Try") and "colour" not in shown


@pytest.mark.parametrize("effort", ["quick", "standard"])
def test_a_fault_at_another_player_count_gets_its_fix_there(effort):
    """The bonus would make the game unfair for two, so it must never be advised for all."""
    sections = sections_of(study(DIAL, 6000, {"max_third_edge": 20, "max_bonus": 20}, effort=effort))
    assert re.match("Try this with 3 players: .*bonus", dict(sections["verdict"].facts)[ADVICE])
    assert sections["tune"].title.startswith("With 3 players, it is fair if")
    assert sections["compare"].title.startswith("With 3 players, that change")
    assert not any(text.startswith("Try this:") for text in sections["tune"].text)


def test_a_fair_game_is_not_called_flawless_if_experts_find_it_unfair():
    sections = sections_of(study(DIAL, 4000, {"max_expert_edge": -30, "players": 2}))
    assert dict(sections["verdict"].facts)[ADVICE].startswith("No change is needed for casual players, but see below")
    check(sections["luck"], LOOK, "The expert program does worse than the casual one", "wins (2[6-9]|3[0-4]) fewer")


def test_more_games_are_not_promised_to_settle_what_they_cannot():
    sections = sections_of(study(DIAL, 200, {"max_draws": 100, "players": 2}))
    assert {sections[name].settle for name in ("verdict", "skill")} == {"There is no answer until some games are won."}
    cut_off = sections_of(study(LOCKS, 50, {"players": 2, "max_moves": 1}, "golden"))["verdict"]
    assert cut_off.title == "Every game was cut off unfinished" and "Raise the limit" in cut_off.settle


def test_an_option_may_be_named_like_a_column_of_the_results(tmp_path):
    text = (
        Path(LOCKS)
        .read_text("utf-8")
        .replace("level", "side")
        .replace("percent: A", "target: A")
        .replace(" percent -", " target -")
    )
    (game := tmp_path / "locks.py").write_text(text)
    sections = sections_of(study(str(game), 300, {"players": 1}, "golden", "standard", {"crew": 0.5}))
    assert re.search("on easy.* on hard", sections["setting_side"].text[0])
    offered = re.findall("“(?:side|target)” is ([^<]*)<", sections["what_if"].html)
    assert {"normal", "hard", "88"} <= set(offered) and not {"crew", "0.5"} & set(offered)
    swept = asked("sweep", str(game), 300, None, "golden", vary={"target": [90]}, target={"crew": 0.5})
    assert "1 is too easy" in teller_of(swept).sentence(swept)
    assert next(teller_of(swept).tables(swept))[1][0]["target"] == 90


def test_a_page_of_one_open_question_says_what_would_settle_it(tmp_path):
    asked("cards", DRAFT, 50, out=tmp_path)
    page = steelyard.report(tmp_path)
    assert all("would probably settle it" in path.read_text("utf-8") for path in (page, page.with_name("summary.md")))


def test_a_change_that_a_second_test_does_not_bear_out_is_not_advised():
    report = study(DIAL, 6000, {"max_edge": 20, "max_bonus": 20, "players": 2})
    assert sections_of(report)["tune"].mark == LOOK and not sections_of(report)["compare"].is_aside
    second = unpack(report.parts["compare"])
    second.tables["seats"] = second.tables["seats"].assign(change=0.0, low=-0.05, high=0.04)
    report.parts["compare"] = pack(second)
    sections = sections_of(report)
    assert "Try" not in dict(sections["verdict"].facts)[ADVICE]
    assert sections["tune"].mark == OPEN and sections["compare"].is_aside


def test_24_games_of_pig_give_no_advice():
    sections = sections_of(study(PIG, 24, {"players": 2}, "hold_at"))
    assert dict(sections["verdict"].facts)[ADVICE] == "No change is advised, since no unfairness is shown."
    assert "tune" not in sections


def test_a_change_that_evens_the_seats_and_spoils_the_factions_is_not_advised(tmp_path):
    game = tmp_path / "powers.py"
    game.write_text(Path(POWERS).read_text().replace("50 + first + power *", "50 + first + (20 - first) *"))
    section = section_of("tune", str(game), 6000, vary={"first": [0]})
    check(section, LOOK, "No small change is confirmed to help", "the factions get less even, above all ember")


@pytest.mark.parametrize(
    ("edge", "games", "mark", "title"),
    [
        (20, 5000, LOOK, "It is fair if “the second player's bonus” is 1"),
        (0, 5000, FINE, "It needs no change"),
        (20, 24, OPEN, "No small change is confirmed to help"),
    ],
)
def test_a_search_for_a_fix(edge, games, mark, title):
    check(section_of("tune", DIAL, games, {"max_edge": edge, "max_bonus": 20}, vary={"bonus": [1]}), mark, title)


@pytest.mark.parametrize(
    ("bonus", "games", "mark", "effect"),
    [
        (20, 9000, LOOK, "that gives the second player (19|20|21) wins in 100 games"),
        (0, 9000, FINE, "that makes little difference to who wins"),
        (20, 8, OPEN, "these games cannot tell what that does"),
    ],
)
def test_a_comparison(bonus, games, mark, effect):
    section = section_of("compare", DIAL, games, {"max_bonus": bonus}, change={"bonus": 1})
    assert section.mark == mark and re.fullmatch(f"If “the second player's bonus” is 1, {effect}", section.title)


@pytest.mark.parametrize(
    ("power", "games", "mark", "title", "text"),
    [
        (20, 8000, LOOK, "Among the factions, ember is too strong", "when ember meets .* it is ember (6[7-9]|7[0-3])%"),
        (0, 30_000, FINE, "The factions are fair", "Every match-up is close to even"),
        (20, 24, OPEN, "These games cannot tell whether the factions are fair", "cannot tell whether a match-up"),
    ],
)
def test_factions(power, games, mark, title, text):
    section = section_of("factions", POWERS, games, {"power": power, "first": 0})
    check(section, mark, section.title, text)
    assert section.title.startswith(title)


@pytest.mark.parametrize(
    ("points", "games", "mark", "title"),
    [
        (9, 8000, LOOK, "Among the cards, Fig is too strong"),
        (5, 30_000, FINE, "No card is too strong or too weak"),
        (9, 50, OPEN, "These games are too few to measure the cards"),
    ],
)
def test_cards(points, games, mark, title):
    section = section_of("cards", DRAFT, games, {"cards.Fig.points": points})
    check(section, mark, title)
    [(_, rows)] = section.tables
    assert next(row for row in rows if row["card"] == "Fig").items() >= {"points": str(points), "copies": "2"}.items()
    assert {term.lower() for term, _ in section.key} == rows[0].keys() - {"card", "points", "copies"}
    assert len({len(row["effect"].partition(".")[2]) for row in rows}) == 1
    assert ("points: 9" in (section.html or "")) == (mark == LOOK)


def test_a_standard_report_gives_a_card_its_fix():
    sections = sections_of(study(DRAFT, 3000, {"cards.Fig.points": 9}, "random", "standard"))
    assert re.match(r"Try this: Fig's “points” is [456] instead of 9", dict(sections["verdict"].facts)[ADVICE])
    assert re.search("points: <mark>9 → [456]</mark>", sections["cards_fix"].html)
    assert sections["verdict"].headings.count("Among the cards, Fig is too strong") == 1
    assert "tested apart" not in str([sections["verdict"].facts, sections["cards_fix"].text])


def test_two_fixes_that_may_undo_each_other_are_not_advised_together():
    """The first player's edge is the first pick of Fig. With even cards, the bonus would favour the second."""
    sections = sections_of(study(HARVEST, 4000, strategy="heuristic,scores=1", effort="standard"))
    caution = "The fixes for the seating and the cards were tested apart, and together they may overshoot."
    advice = dict(sections["verdict"].facts)[ADVICE]
    assert advice.startswith("Try this: “second player bonus” is")
    assert caution in advice
    assert caution in " ".join(sections["cards_fix"].text)


@pytest.mark.parametrize(
    ("points", "games", "mark", "title"),
    [
        (9, 12_000, LOOK, "1 change makes the cards more even"),
        (5, 12_000, FINE, "Without any change, no card is shown to be too strong or too weak"),
        (9, 50, OPEN, "No change is confirmed to even out the cards"),
    ],
)
def test_a_fix_for_the_cards(points, games, mark, title):
    check(
        section_of("tune", DRAFT, games, {"cards.Fig.points": points}, aim="cards", vary=["cards.*.points"]),
        mark,
        title,
    )


@pytest.mark.parametrize(
    ("skill", "games", "mark", "title"),
    [
        (300, 1000, LOOK, "Of the 2 ways of playing that were tried, “picky (percent 100)” beats the rest"),
        (0, 3000, FINE, "None of the ways of playing that were tried is far ahead of all the rest"),
        (0, 10, OPEN, "These games cannot tell whether one way of playing is best"),
    ],
)
def test_ways_of_playing(skill, games, mark, title):
    entrants = ["picky,percent=0", "picky,percent=100"]
    check(section_of("tournament", LOTS, games, {"skill": skill}, None, entrants=entrants), mark, title)


def test_a_tournament_without_the_expert_does_not_call_casual_the_best():
    section = section_of("tournament", "coraxis", 300, None, None)
    assert section.title == "Of the 3 ways of playing that were tried, “casual” beats the rest"
    assert "expert program was not entered" in section.text[-1] and "secure" not in " ".join(section.text)
    assert sections_of(study("coraxis", 200, {"players": 2}))["tournament"].is_aside


@pytest.mark.parametrize(
    ("skill", "games", "mark", "title"),
    [
        (2000, 300, FINE, "Skill pays"),
        (0, 3000, LOOK, "Better play makes little difference"),
        (0, 12, OPEN, "These games cannot tell whether better play wins more"),
    ],
)
def test_whether_skill_pays(skill, games, mark, title):
    game, rules = (LOTS, {"skill": skill}) if skill else (DIAL, {})
    check(section_of("luck", game, games, rules, "novice"), mark, title)


@pytest.mark.parametrize(
    ("percent", "games", "text"),
    [
        (40, 8000, "the deal decides 3[3-9]% to 4[0-7]% of the result"),
        (0, 8000, "the deal has little to do with the result"),
        (0, 24, r"These games are too few to tell how much the deal decides\.$"),
    ],
)
def test_the_part_of_the_deal(percent, games, text):
    section = section_of("luck", DEALT_WIN, games, {"percent": percent})
    assert re.search(text, section.text[-1]) and "deal" not in section.title


@pytest.mark.parametrize(
    ("boost", "games", "mark", "title", "text"),
    [
        (2, 1000, LOOK, "Early leads tend to run away", "in any race, but that explains only about"),
        (0, 1000, FINE, "Leads do not run away", "in any race, and leaders gain little or nothing beyond"),
        (2, 12, OPEN, "These games cannot tell whether leads run away", ""),
        (0, 30, OPEN, "These games cannot tell whether leads run away", ""),
    ],
)
def test_leads(boost, games, mark, title, text):
    section = section_of("leads", RACE, games, {"goal": 20, "boost": boost})
    check(section, mark, title, text)
    assert len(re.findall("%", section.text[0])) == 1 + (mark == LOOK) or mark == OPEN  # No baseline goes unexplained.


@pytest.mark.parametrize(
    ("skill", "games", "mark", "title"),
    [
        (500, 400, FINE, "Players need care"),
        (0, 6000, LOOK, "Players lose little without care"),
        (0, 20, OPEN, "These games cannot tell whether players need care"),
    ],
)
def test_mechanisms(skill, games, mark, title):
    with patch.dict(roster_of(find_game(LOTS)).restrictions, {"care": "picky,percent=0"}):
        check(section_of("restrictions", LOTS, games, {"skill": skill}, "casual"), mark, title)


@pytest.mark.parametrize(
    ("rare", "games", "mark", "title", "text"),
    [
        (2, 5000, LOOK, "1 of the 1 counted events is rare or never seen", "In under 1% of games: “a comet falls”"),
        (0, 5000, LOOK, "1 of the 1 counted events is rare or never seen", "Never seen: “a comet falls”"),
        (500, 5000, FINE, "Every counted event comes up", "is in (49|50|51)% of games"),
        (2, 50, OPEN, "These games cannot tell whether every counted event comes up", ""),
    ],
)
def test_rare_events(rare, games, mark, title, text):
    check(section_of("usage", DIAL, games, {"max_rare": rare}), mark, title, text)


@pytest.mark.parametrize("preset", ["corvus", "copenhagen", "brandubh", "tablut"])
def test_a_rule_of_corvus_that_is_said_to_be_off_never_applies(preset):
    result = asked("usage", "corvus", 3000, {"preset": preset})
    off = result.rules[result.rules["counter"].isin(result.switched_off)]
    assert len(off) >= 3 and not off["rate"].any()
    assert not any(rule.lower() in " ".join(next(teller_of(result).sections(result)).text) for rule in off["rule"])


@pytest.mark.parametrize(
    ("draws", "games", "mark", "title"),
    [
        (50, 6000, LOOK, "Every game lasts 1 move, and (49|50|51)% are drawn"),
        (0, 6000, FINE, "Every game lasts 1 move"),
        (0, 10, OPEN, ".*, but these games cannot tell how many end without a result"),
    ],
)
def test_how_games_end(draws, games, mark, title):
    section = sections_of(study(DIAL, games, {"max_draws": draws, "players": 2}))["games"]
    assert section.mark == mark and re.fullmatch(title, section.title)
    assert "player won" not in " ".join(section.text).lower()


@pytest.mark.parametrize(
    ("strategy", "games", "title", "setting"),
    [
        ("random", 4000, "The number of players changes the difficulty", "makes little difference"),
        (
            "golden",
            12_000,
            "The number of players makes little difference",
            "moves the win rate from (79|80|81)% to (69|70|71)%",
        ),
        ("golden", 12, "These games cannot tell whether the number of players matters", "cannot tell"),
    ],
)
def test_a_cooperative_game_by_count_and_setting(strategy, games, title, setting):
    sections = sections_of(study(LOCKS, games, None, strategy, "standard"))
    assert sections["difficulty"].title == title
    assert re.search(setting, sections["setting_level"].title)


@pytest.mark.parametrize(("skill", "games", "is_told"), [(2000, 400, True), (2000, 4, False)])
def test_habits(real_ladder, skill, games, is_told):
    sections = sections_of(study(LOTS, games, {"skill": skill}))
    assert (sections["habits"].title == "No marked habit is found") != is_told
    if is_told:
        assert re.search(
            r"They favour “good”: they choose it (9\d|100|over 99)%.* random play would 50%", sections["habits"].text[1]
        )


@pytest.mark.parametrize("percent", [50, 80])
def test_a_habit_has_its_true_rate_and_even_odds_are_none(percent):
    found = asked("habits", LOTS, 1000, None, f"picky,percent={percent}").habits.set_index("move")
    assert found.empty if percent == 50 else found.loc["good", "low"] < 0.8 < found.loc["good", "high"] < 0.9


def test_the_first_screen_says_who_played():
    facts = dict(sections_of(study(DIAL, 100, {"players": 2}))["verdict"].facts)
    assert facts["Who played?"].startswith(
        "Computer programs played these games, not people. The casual program moves without"
    )
    told = dict(sections_of(study(DIAL, 100, {"players": 2}, "expert"))["verdict"].facts)["Who played?"]
    assert "expert program" not in told  # The game's own has no docstring, and is not ours of that name.
    told = dict(sections_of(study("coraxis", 1000, {"players": 3}))["verdict"].facts)["Who played?"]
    assert "better than our novice one and worse than our expert one" in told


def test_advice_says_how_much_worse_off_other_players_are():
    sections = sections_of(study(DIAL, 6000, {"max_edge": 20, "max_bonus": 20, "max_expert_edge": -20, "players": 2}))
    facts = dict(sections["verdict"].facts)
    assert re.search(r"But for expert players it is worse: .* from (49|5[01])% to (29|3[01]|69|7[01])%", facts[ADVICE])
    assert sections["tune"].title.endswith("but worse for expert players")
    assert "among expert players it is fair" in facts[SURE]


def test_a_reading_that_matters_at_one_player_count_only_is_not_marked_fine():
    with patch.dict(vars(find_game(DIAL)), readings=lambda rules: {"A crowd": {"max_third_edge": 20}}):
        section = sections_of(study(DIAL, 4000))["assumptions"]
    check(section, LOOK, "With 3 players, the verdict depends on the reading of the rules")


def test_a_move_that_is_almost_never_chosen_is_marked():
    check(section_of("habits", LOTS, 1000, None, "picky,percent=100"), LOOK, "The programs almost never choose “poor”")
    assert section_of("habits", LOTS, 1000, None, "picky,percent=80").mark == ""


def test_more_games_are_not_promised_where_trained_players_differ(real_ladder, command):
    result = asked("check", LOTS, 2000, None, "casual", all_games=True)
    result.tables["shares"] = result.shares.assign(low=0.35, high=0.65, verdict="inconclusive")
    [section] = teller_of(result).sections(result)
    assert "Training more of them" in section.settle
    assert (
        "learners=15"
        in command(section.next_command.removeprefix("steelyard"), "--games", 30, "--json").json()["strategies"][0]
    )


def test_advice_names_every_player_whom_it_leaves_outside_the_band():
    section = section_of("tune", DIAL, 6000, {"max_edge": 40, "max_bonus": 20, "players": 3}, vary={"bonus": [1]})
    told = re.findall(r"the share of the (\w+) player is (?:then )?too (\w+)", section.text[0])
    assert sorted(told) == [("first", "high"), ("second", "low"), ("third", "low")]
