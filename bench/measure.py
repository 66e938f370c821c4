"""Timing the real command as a whole process."""

import statistics
import subprocess
import sys
from pathlib import Path

GUISER = Path(sys.executable).with_name("guiser")

# A child's peak memory counts that of the process which started it, so a small one does the starting.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - start, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024))
"""


def process(*words: object, runs: int = 7) -> tuple[float, float]:
    """The median seconds and the peak megabytes of `guiser WORDS`."""
    command = [sys.executable, "-c", LAUNCHER, str(GUISER), *map(str, words)]
    seconds, megabytes = zip(*(map(float, subprocess.check_output(command).split()) for _ in range(runs)), strict=True)
    return statistics.median(seconds), max(megabytes)


def show(label: str, measured: tuple[float, float], target: tuple[float, float] | None = None) -> None:
    verdict = ""
    if target:
        met = all(got <= wanted for got, wanted in zip(measured, target, strict=True))
        verdict = f"  target {target[0]:g} s, {target[1]:g} MB: {'met' if met else 'MISSED'}"
    print(f"  {label:<56}{measured[0]:6.3f} s {measured[1]:5.0f} MB{verdict}")
