"""Compares the engines on generated programs, and exits with 1 if any differs, crashes or hangs.

Each batch has a process and a machine of its own, so that a crash is reported with its program and the run goes on.
"""

import argparse
import multiprocessing
import os
import random
import sys
import time
from collections import Counter
from multiprocessing.pool import ThreadPool

from differential.compare import AGREED, BAILED, DIFFERED, RAISED, Optimising, compare_pack, smallest_difference
from differential.programs import INPUTS, PACK, source_of, write_pack
from steelyard.simulator.native.machine import Machine

MOST_PACKS_IN_A_BATCH = 200
OPTIMISED_ONE_IN = 10
PATIENCE_SECONDS = 120
PROCESSES = multiprocessing.get_context("spawn")


def pack_of(seed, number):
    return write_pack(random.Random(f"{seed}/{number}"))


def work(pipe, seed, numbers, optimise):
    """Sends each pack's verdicts, and the first difference in it."""
    machine = Optimising() if optimise else Machine(caches=False)
    for number in numbers:
        pack = pack_of(seed, number)
        verdicts = compare_pack(machine, pack)
        wrong = [which for which, calls in enumerate(verdicts) if any(call.kind == DIFFERED for call in calls)]
        pipe.send((verdicts, smallest_difference(machine, pack, wrong[0]) if wrong else None))


def attempt(seed, numbers, optimise):
    """Gives what `work` sends. After a crash or a hang it gives no verdicts for that pack, and stops."""
    ours, theirs = PROCESSES.Pipe(duplex=False)
    child = PROCESSES.Process(target=work, args=(theirs, seed, numbers, optimise), daemon=True)
    child.start()
    theirs.close()
    try:
        for number in numbers:
            try:
                if not ours.poll(PATIENCE_SECONDS):
                    raise TimeoutError
                yield ours.recv()
            except (EOFError, TimeoutError) as error:
                pack, fate = pack_of(seed, number), "hung" if isinstance(error, TimeoutError) else "crashed"
                calls = [f"run{(which, *inputs)!r}" for which, program in enumerate(pack) for inputs in program.inputs]
                yield [], "\n".join([source_of(pack), f"The process {fate} in one of:", *calls])
                return
    finally:
        child.kill()
        child.join()


def batch(seed, numbers, optimise):
    """For each pack, its verdicts and its first difference."""
    results = []
    while len(results) < len(numbers):
        results += attempt(seed, numbers[len(results) :], optimise)
    return [(verdicts, found and f"# optimise={optimise}\n{found}") for verdicts, found in results]


def batches(packs, optimise):
    """Each batch's pack numbers, and whether it is optimised."""
    size = min(MOST_PACKS_IN_A_BATCH, -(-packs // OPTIMISED_ONE_IN))
    for place, first in enumerate(range(0, packs, size)):
        yield range(first, min(first + size, packs)), place % OPTIMISED_ONE_IN == 0 if optimise is None else optimise


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--optimise", action=argparse.BooleanOptionalAction, help="all or none, not one in ten")
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument("--show", type=int, default=3, help="how many of the smallest differences to show")
    options = parser.parse_args()
    if options.programs < 1:
        parser.error("--programs must be at least 1")

    Machine(caches=False)  # If no machine can be made, that is one error, and not a crash for each pack.
    done, lost, began = 0, 0, time.perf_counter()
    calls, reasons, differences = Counter(), Counter(), []
    with ThreadPool(options.workers) as pool:
        planned = batches(-(-options.programs // PACK), options.optimise)
        for results in pool.imap(lambda each: batch(options.seed, *each), planned):
            for verdicts, found in results:
                done, lost = done + 1, lost + (not verdicts)
                calls.update(call.kind for program in verdicts for call in program)
                reasons.update(call.detail for program in verdicts for call in program if call.kind == BAILED)
                differences += [found] if found else []
            print(f"\r{done * PACK:,} programs, {len(differences):,} packs wrong", end="", file=sys.stderr, flush=True)

    print(file=sys.stderr)
    print(f"{done * PACK:,} programs, {INPUTS} calls each, seed {options.seed}, {time.perf_counter() - began:.0f} s")
    for kind in (AGREED, RAISED, BAILED, DIFFERED):
        print(f"{calls[kind]:>10,}  {kind}")
    print(f"{lost:>10,}  packs crashed or hung")
    for why, count in reasons.most_common(40):
        print(f"{count:>10,}  bailed because {why}")
    for found in sorted(differences, key=len)[: options.show]:
        print(f"\n{found}")
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
