"""Time whole processes against their yardsticks, all in one run, and print the figures as Markdown.

    python benchmarks/run.py [--seed N] [--only goals|commands] [--huge] [--keep FOLDER]

A new seed gives rosters that nothing was tuned to. --huge adds 100,000 NPCs, which take minutes to write.
"""

import argparse
import compileall
import os
import random
import shutil
import sys
import tempfile
from pathlib import Path

from commands import commands
from inputs import PLAYERS, Inputs
from timing import header, product, row, timed

import macsys_xl


def yardstick(name, path):
    return timed(sys.executable, Path(__file__).with_name("yardsticks.py"), name, path)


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
        if options.only != "goals":
            commands(inputs, Path(scratch))


if __name__ == "__main__":
    main()
