"""Prints how often each question reports a finding in a placebo game, and with a planted effect.

Words given as arguments pick the trials whose names hold them all. It exits with 1 if any falls short.
"""

import os
import sys
from concurrent.futures import ProcessPoolExecutor

from calibration.trials import LEVEL, POWER, TRIALS, most_false
from support import seat_searches

PLACEBO_SEEDS, PLANTED_SEEDS = 200, 20


def measure(number):
    sys.stderr = open(os.devnull, "w")  # noqa: SIM115  # Thousands of lines of progress would bury the table.
    return TRIALS[number].count("placebo", range(PLACEBO_SEEDS)), TRIALS[number].count("planted", range(PLANTED_SEEDS))


def main(words):
    numbers = [number for number, trial in enumerate(TRIALS) if all(word in trial.name for word in words)]
    most, least, failed = most_false(PLACEBO_SEEDS), round(POWER * PLANTED_SEEDS), not numbers
    print(f"At a level of {LEVEL:.0%}, a placebo may average {LEVEL * PLACEBO_SEEDS:.0f}; over {most} fails.")
    print(f"\n| {'Finding':36} | Placebo, of {PLACEBO_SEEDS} | Planted, of {PLANTED_SEEDS} |\n|---|---|---|")
    with ProcessPoolExecutor(initializer=seat_searches) as pool:
        for number, (false, found) in zip(numbers, pool.map(measure, numbers), strict=True):
            failed |= (fails := false > most or found < least)
            print(f"| {TRIALS[number].name:36} | {false:15} | {found:14} |{' FAILS' * fails}", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
