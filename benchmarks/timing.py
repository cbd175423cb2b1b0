"""Timing whole processes, and printing Markdown tables."""

import os
import subprocess
import sys
import time
from typing import NamedTuple

RUNS = 7
ENOUGH = 5  # seconds, after which no further run begins


class Timing(NamedTuple):
    seconds: float
    megabytes: float | None

    def __str__(self):
        return f"{self.seconds:.2f} s"


def timed(*command, before=None):
    """The quickest of several runs, since whatever else the machine does only adds time."""
    runs = []
    while len(runs) < RUNS and sum(run.seconds for run in runs) < ENOUGH:
        if before:
            before()
        start = time.perf_counter()
        process = subprocess.Popen(
            [str(part) for part in command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        megabytes = None
        if sys.platform == "linux":
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode, megabytes = os.waitstatus_to_exitcode(status), usage.ru_maxrss / 1024
        if process.wait() not in (0, 1):
            sys.exit(f"Failed: {' '.join(map(str, command))}")
        runs.append(Timing(time.perf_counter() - start, megabytes))
    return min(runs, key=lambda run: run.seconds)


def product(*arguments, before=None):
    return timed(sys.executable, "-m", "macsys_xl", *arguments, before=before)


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))
