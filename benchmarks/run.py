"""Time whole processes against their yardsticks, all in one run, and print the figures as Markdown.

    python benchmarks/run.py [--seed N] [--only goals|commands] [--huge] [--keep FOLDER]

A new seed gives rosters that nothing was tuned to. --huge adds 100,000 NPCs, which take minutes to write.
"""

import argparse
import compileall
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from inputs import PLAYERS, Inputs

import macsys_xl

RUNS = 5
SLOW = 8  # seconds; what takes longer is run once


class Timing(NamedTuple):
    seconds: float
    megabytes: float | None

    def __str__(self):
        return f"{self.seconds:.2f} s"


def timed(*command, before=None):
    """The median of several runs."""
    runs = []
    while len(runs) < RUNS and not (runs and runs[0].seconds > SLOW):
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
    return Timing(statistics.median(run.seconds for run in runs), runs[0].megabytes)


def product(*arguments, before=None):
    return timed(sys.executable, "-m", "macsys_xl", *arguments, before=before)


def yardstick(name, path):
    return timed(sys.executable, Path(__file__).with_name("yardsticks.py"), name, path)


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def faster(work, ours, name, theirs, goal):
    ratio = theirs.seconds / ours.seconds
    row(
        work,
        ours,
        f"{name}, {theirs}",
        f"{ratio:.1f} times faster",
        f"{goal} times: {'met' if ratio >= goal else 'missed'}",
    )


def within(work, ours, name, theirs, goal):
    ratio = ours.seconds / theirs.seconds
    row(
        work,
        ours,
        f"{name}, {theirs}",
        f"{ratio:.2f} times as long",
        f"{goal} times: {'met' if ratio <= goal else 'missed'}",
    )


def goals(inputs, scratch, huge):
    out = scratch / "out.xlsx"
    sizes = (20, 1_000, 10_000, *[100_000] * huge)
    check, first, repeat = {}, {}, {}
    header("NPCs", "`check`", "`compute`, first", "`compute`, repeat", "Peak memory")
    for npcs in sizes:
        check[npcs] = product("check", inputs.roster(npcs))
        first[npcs] = product("compute", inputs.roster(npcs), "-o", out)
        repeat[npcs] = product("compute", inputs.computed(npcs), "-o", out)
        peak = first[npcs].megabytes and max(first[npcs].megabytes, repeat[npcs].megabytes)
        row(f"{npcs:,}", check[npcs], first[npcs], repeat[npcs], f"{peak:,.0f} MB" if peak else "")

    header("Work", "Time", "Against", "Ratio", "Goal")
    bare = yardstick("load_and_save", inputs.roster(10_000))
    faster("`compute`, 10,000 NPCs, first run", first[10_000], "openpyxl load and save", bare, 12)
    faster("`compute`, 10,000 NPCs, repeat", repeat[10_000], "the same", bare, 12)
    if office := shutil.which("soffice"):
        profile = f"-env:UserInstallation={(scratch / 'profile').as_uri()}"
        convert = [office, profile, "--headless", "--convert-to", "xlsx", "--outdir", scratch]
        timed(*convert, inputs.formulas(20))  # makes its profile
        faster(
            "`compute`, 10,000 NPCs",
            first[10_000],
            "LibreOffice with formulas",
            timed(*convert, inputs.formulas(10_000)),
            15,
        )
    within("`check`, 10,000 NPCs", check[10_000], "import and calamine", yardstick("floor", inputs.roster(10_000)), 2)
    within(
        "`compute`, 20 NPCs",
        first[20],
        "`import pandera.polars`",
        timed(sys.executable, "-c", "import pandera.polars"),
        1.75,
    )
    folder = inputs.players()
    faster(
        f"`check`, {PLAYERS} workbooks",
        product("check", folder),
        "openpyxl read-only",
        yardstick("read_only", folder),
        5,
    )
    if huge:
        within("`compute`, 100,000 NPCs", first[100_000], "10,000 NPCs", first[10_000], 12)
    helped = product("--help")
    row("`--help`", helped, "", "", f"0.2 s: {'met' if helped.seconds < 0.2 else 'missed'}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=random.randrange(10_000))
    parser.add_argument("--only", choices=["goals", "commands"])
    parser.add_argument("--huge", action="store_true")
    parser.add_argument("--keep", type=Path, help="keep the inputs here, and use them again")
    options = parser.parse_args()
    compileall.compile_dir(Path(macsys_xl.__file__).parent, quiet=1)  # as an installation does
    print(f"Seed {options.seed}, {os.cpu_count()} cores, Python {sys.version.split()[0]}.")
    with tempfile.TemporaryDirectory() as scratch:
        inputs = Inputs(options.keep or Path(scratch), options.seed)
        if options.only != "commands":
            goals(inputs, Path(scratch), options.huge)


if __name__ == "__main__":
    main()
