"""Notebooks, run by a real kernel."""

import html
import re
from pathlib import Path

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel
from nbclient import NotebookClient

import steelyard

pytestmark = pytest.mark.slow
EXAMPLES = Path(__file__).parents[2] / "examples"


def client_of(notebook, folder, **more):
    return NotebookClient(notebook, timeout=300, resources={"metadata": {"path": str(folder)}}, **more)


def notebook_of(*cells):
    return nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])


def printed(cell, stream="stdout"):
    return "".join(output.text for output in cell.outputs if output.get("name") == stream)


def shown(cell):
    [result] = [output.data for output in cell.outputs if output.output_type == "execute_result"]
    return result


def test_a_class_in_a_cell_gives_the_digest_of_its_file_on_two_workers(tmp_path):
    text = (EXAMPLES / "pig.py").read_text()
    ask = """
for engine in ("auto", "python"):
    run = steelyard.simulate(Pig, strategy=[hold_at, "random"], games=4000, workers=2, engine=engine)
    print(run.engine, run.interpreted, run.digest, len(asked))
    asked.clear()
"""
    # Machine code would play so short a run here. `asked` shows that the workers play it.
    spy = """
import steelyard
from steelyard.analysis.running import processes, runner
runner._WORTH_PROCESSES, runner.all_cores, asked, play = 0, lambda: 2, set(), processes.Processes.play
processes.Processes.play = lambda self, *given: asked.update(range(self.workers)) or play(self, *given)
"""
    edited, faulty = text.replace("> 1:", "> 2:"), text.replace("self.ones += 1", "self.ones += oops")
    notebook = notebook_of(spy, text, ask, f"%env A=1\n{edited}", ask, faulty, ask)
    cells = client_of(notebook, tmp_path, allow_errors=True).execute().cells
    for cell, source in ((cells[2], text), (cells[4], edited)):
        (tmp_path / "pig.py").write_text(source)
        digest = steelyard.simulate(tmp_path / "pig.py", strategy=["hold_at", "random"], games=4000, workers=1).digest
        assert (printed(cell), printed(cell, "stderr")) == (f"native 0 {digest} 2\npython 0 {digest} 2\n", "")
    assert "Cell In[6], line 36: self.ones += oops\nNameError" in cells[6].outputs[-1].evalue


def test_the_example_is_stored_without_outputs_and_shows_each_result_once(tmp_path):
    notebook = nbformat.read(EXAMPLES / "harvest.ipynb", 4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    cells = [cell for cell in client_of(notebook, tmp_path).execute().cells if cell.cell_type == "code"]
    nbformat.write(notebook, tmp_path / "executed.ipynb")
    verified, run, check, plot, report = map(shown, cells[2:])
    assert "No fault was found" in verified["text/html"]
    assert "Harvest: 10,000 games" in run["text/html"]
    assert "unfair" in check["text/html"].lower()
    assert plot["image/png"]
    page = html.unescape(re.search('srcdoc="([^"]*)"', report["text/html"])[1])
    assert page.replace('<base href="about:srcdoc">', "") == (tmp_path / "Harvest-report/index.html").read_text("utf-8")
    assert "steelyard.check(Harvest, " in page and "steelyard check" not in page
    assert [printed(cell, "stderr") for cell in cells] == [""] * len(cells)
    bars = [output.data for cell in cells for output in cell.outputs if output.output_type == "display_data"]
    assert bars and not any(text for bar in bars for text in bar.values())


def test_a_run_shows_one_bar_and_the_kernels_interrupt_stops_it(tmp_path):
    long = "steelyard.simulate(Pig, strategy='random', games='900M', engine='python', workers=2)"
    left = "import multiprocessing; print(multiprocessing.active_children())"
    messages = []

    def hear(message):
        messages.append(message)
        if message["msg_type"] == "update_display_data" and kinds().count("update_display_data") == 3:
            manager.interrupt_kernel()

    def kinds():
        return [message["msg_type"] for message in messages]

    manager, client = start_new_kernel(cwd=tmp_path)
    try:
        client.execute_interactive((EXAMPLES / "pig.py").read_text() + "\nimport steelyard", timeout=120)
        reply = client.execute_interactive(long, output_hook=hear, timeout=120, stop_on_error=False)
        client.execute_interactive(left, output_hook=messages.append, timeout=60)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    assert (reply["content"]["ename"], kinds().count("display_data")) == ("Interrupted", 1)
    assert any("<progress" in one["content"].get("data", {}).get("text/html", "") for one in messages)
    assert "".join(one["content"]["text"] for one in messages if one["msg_type"] == "stream") == "[]\n"
