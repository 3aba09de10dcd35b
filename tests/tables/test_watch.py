"""`--watch`: the command runs as a process, and files are saved under it."""

import json
import queue
import signal
import threading
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow


class Watching:
    def __init__(self, child):
        self.child, self.lines = child, {"out": queue.SimpleQueue(), "err": queue.SimpleQueue()}
        for name, stream in (("out", child.stdout), ("err", child.stderr)):
            threading.Thread(target=lambda q=self.lines[name], s=stream: list(map(q.put, s)), daemon=True).start()

    def until(self, words, stream="out"):
        """What it prints, up to the line with these words."""
        lines = [""]
        while words not in lines[-1]:
            lines.append(self.lines[stream].get(timeout=300))
        return "".join(lines)

    def answer(self, full=True):
        return json.loads(self.until(f'"full": {str(full).lower()}').splitlines()[-1])


def edit(path, old, new):
    Path(path).write_text(Path(path).read_text().replace(old, new))


def test_a_saved_cell_is_answered_and_faults_do_not_end_the_watch(draft, start):
    watch = Watching(start(f"cards {draft()} --watch --json --strategy greedy --games 6k --workers 1"))
    assert not any(row["flagged"] for row in watch.answer()["cards"])
    edit("draft.csv", "Fig,5", "Fig,five")
    assert "draft.csv, row 7, column points" in watch.until("'five'", "err")
    Path("draft.csv").unlink()
    assert "draft.csv" in watch.until("Cannot read", "err")
    draft(("def seat(self):", "def seat(self)"), Fig=10)
    watch.until("SyntaxError", "err")
    edit("draft.py", "def seat(self)", "def seat(self):")
    [first, *_] = watch.answer()["watch"]["moved"]
    assert (first["of"], first["before"], first["after"] > 0.3) == ("Fig", 0, True)
    edit("draft.py", "Two players", "Two people")
    assert watch.answer()["watch"]["moved"] == []
    watch.child.send_signal(signal.SIGINT)
    assert watch.child.wait(60) == 130


def test_the_first_look_says_that_its_players_are_not_trained(draft, untrained, start):
    watch = Watching(start(f"cards {draft(untrained)} --watch --strategy learned,learners=2,games=200 --games 6k"))
    watch.until("None of the 12 cards")
    edit("draft.csv", "Fig,5", "Fig,11")
    glance = watch.until("beyond noise")
    assert "not yet trained for this change" in glance
    assert ("Fig" in glance, "Apple" in glance) == (True, False)
    assert "not yet trained" not in watch.until("1 of the 12 cards")


def test_a_save_drops_the_work_in_hand(draft, start):
    watch = Watching(start(f"simulate {draft()} --watch --json --strategy random --games 1e10"))
    watch.until("Playing", "err")
    edit("draft.py", "picks=3", "picks=4")
    assert watch.answer(full=False)["mean_length"] == 8


@pytest.mark.parametrize("question", ["check", "factions", "report --effort quick"])
def test_each_answer_is_kept_in_a_folder_of_its_own(game, start, question, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("house.toml").write_text("clans.ember.power = 3\n")
    watch = Watching(
        start(f"{question} {game('duel')} --watch --json --rules house.toml --strategy random --games 2400 --out out")
    )
    watch.answer()
    edit("house.toml", "3", "20")
    assert "ember" in [row["of"] for row in watch.answer()["watch"]["moved"]]
    assert sorted(path.name for path in Path("out").iterdir()) == ["watch-1", "watch-2"]


def test_records_cannot_be_watched(command):
    done = command("simulate coraxis --watch --records games.jsonl")
    assert (done.code, "--records" in done.err) == (2, True)
