"""The translator on other processors and systems: what it emits for them, and the ways that only Windows takes."""

import json
import os
import re
import subprocess
import sys
import threading

import llvmlite.binding as llvm
import pytest

import steelyard
from differential.compare import loaded
from steelyard.simulator.native import linker, space
from steelyard.simulator.native.bail import Bail
from steelyard.simulator.native.machine import Machine

IN_EVERY_C_LIBRARY = {"log", "exp", "pow", "floor", "rint", "memmove", "memcpy", "memset"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("triple", "cpu", "code_model", "more"),
    [
        ("arm64-apple-darwin", "apple-m1", "small", {"bzero"}),
        ("aarch64-unknown-linux-gnu", "cortex-a72", "small", set()),
        ("x86_64-pc-windows-msvc-elf", "x86-64", "large", set()),
    ],
)
def test_the_runtime_needs_only_the_c_library_and_rounds_each_step(monkeypatch, triple, cpu, code_model, more):
    whole = Machine()._linker.runtime.whole()  # noqa: SLF001
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    target = llvm.Target.from_triple(triple).create_target_machine(cpu, codemodel=code_model, reloc="static")
    target.emit_object = lambda module: target.emit_assembly(module).encode()
    monkeypatch.setattr(linker, "_target", lambda optimise: target)
    text = linker._compile(whole, optimise=True).decode()  # noqa: SLF001
    used = re.findall(r"^\s(?:bl?\s|callq\s|jmp\s|movabsq\s\$)([A-Za-z_][\w.]*)", text, re.MULTILINE)
    outside = {name.lstrip("_") for name in {*used} - {*re.findall(r"^([\w.]+):", text, re.MULTILINE)}} - {"machine"}
    assert {"log", "exp", "pow"} <= outside <= IN_EVERY_C_LIBRARY | more
    assert not re.search(r"^\sv?fn?m(add|sub|la|ls)", text, re.MULTILINE)


@pytest.mark.slow
def test_the_plainest_processor_plays_the_same_games_from_a_cache_of_its_own(example, tmp_path):
    line = "-m steelyard.cli simulate {} --strategy mcts,playouts=20 --games 20 --engine native --json"
    command = [sys.executable, *(word.format(example("pig")) for word in line.split())]
    plain = os.environ | {"NUMBA_CPU_NAME": "generic", "STEELYARD_CACHE": str(tmp_path)}
    found = json.loads(subprocess.run(command, env=plain, capture_output=True, check=True).stdout)
    here = steelyard.simulate(example("pig"), strategy="mcts,playouts=20", games=20, engine="python")
    assert found["digest"] == here.digest
    [folder] = tmp_path.glob("native-*")
    assert folder.name != linker.cache_files().stem.parent.name


def test_a_processor_whose_features_llvm_cannot_list_is_compiled_for(monkeypatch):
    def refuse():
        raise RuntimeError("failed to get host cpu features.")

    monkeypatch.setattr(llvm, "get_host_cpu_features", refuse)
    with loaded("def half(x):\n    return x / 2\n") as module:
        assert Machine(caches=False).call(module.half, 3) == 1.5


def test_only_committed_memory_is_used_and_a_small_heap_grows(monkeypatch):
    """As on Windows. Here, what is not committed is checked afterwards to be untouched."""
    committed, commit = [], space.Pages.commit
    monkeypatch.setattr(space, "_FIRST_HEAP", 1 << 20)
    monkeypatch.setattr(space, "_SLACK", 1 << 20)
    monkeypatch.setattr(space.Pages, "commit", lambda self, *part: committed.append(part) or commit(self, *part))
    text = "TEXTS = [str(n) * 9 for n in range(40_000)]\ndef total(n):\n    return sum([1] * n) + len(TEXTS)\n"
    with loaded(text) as module:
        machine = Machine()
        assert machine.call(module.total, 1_000_000) == 1_040_000
    made, pages = machine._space, machine._space._pages  # noqa: SLF001
    assert made.limit - made.heap == 16 << 20
    reached = 0
    for start, size in sorted(committed) if pages.is_lazy else ():
        gap = pages.bytes[reached : start - pages.start][: 1 << 22]
        assert gap.tobytes().count(0) == len(gap)
        reached = max(reached, start - pages.start + size)


def test_endless_recursion_bails_within_the_stack_of_a_thread_on_windows():
    names = ", ".join(f"a{n}" for n in range(30))
    text = (
        f"def down(n):\n    {names} = range(n, n + 30)\n    return max(map(down, [n + 1])) + down(n) + sum([{names}])\n"
    )
    found, usual = [], threading.stack_size(2_000_000)  # What python.exe asks for in 3.11.
    try:
        with loaded(text) as module:
            (thread := threading.Thread(target=lambda: found.append(Machine().call(module.down, 0)))).start()
            thread.join()
    finally:
        threading.stack_size(usual)
    assert [(type(bail), bail.why) for bail in found] == [(Bail, "it recurses very deeply")]
