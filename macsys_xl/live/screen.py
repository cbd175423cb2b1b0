"""Showing reports that keep changing."""

import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

import typer
from rich.cells import cell_len, set_cell_size

from macsys_xl.cli.options import OutputFormat
from macsys_xl.cli.output import line_width, print_json
from macsys_xl.report.outcome import Report
from macsys_xl.report.terminal import report_lines
from macsys_xl.wording import plain, printable

MOST_BUILDS = 40  # more would push the findings off the screen
_WIDEST_NAME = 32
_COLORS = {"legal": "green", "illegal": "red", "incomplete": "yellow"}


def keep_showing(updates: Iterable[Sequence[Report]], form: OutputFormat, doing: str, *, in_full: bool) -> None:
    """Until they end or Ctrl+C is pressed. In a terminal each replaces the last; as JSON each is one document."""
    with suppress(KeyboardInterrupt):
        for reports in updates:
            if form == OutputFormat.JSON:
                print_json({"workbooks": [report.as_json() for report in reports]})
                continue
            failures = [typer.style(printable(f"{it.path}: {it.error}"), fg="red") for it in reports if it.error]
            findings = report_lines(reports, line_width(), in_full=in_full)
            footer = typer.style(printable(f"{time.strftime('%H:%M:%S')}  {doing} Ctrl+C stops."), dim=True)
            if sys.stdout.isatty():
                from rich.console import Console

                Console().clear()
            typer.echo("\n".join([*totals(reports), *findings, *failures, "", footer]))


def totals(reports: Sequence[Report]) -> Iterator[str]:
    """A line for each build, if they are few."""
    tables = [report.builds for report in reports if report.builds is not None]
    if not 0 < sum(map(len, tables)) <= MOST_BUILDS:
        return
    builds = [build for table in tables for build in table.iter_rows(named=True)]
    names = [printable(plain(it["name"])) + (f" x{it['count']}" if (it["count"] or 1) > 1 else "") for it in builds]
    width = min(max(map(cell_len, ["Build", *names])), _WIDEST_NAME)
    yield typer.style(f"{'Build':<{width}} {'Budget':>8} {'Spent':>8} {'Left':>8}  Status", bold=True)
    for name, build in zip(names, builds, strict=True):
        fitted = set_cell_size(name, width) if cell_len(name) <= width else set_cell_size(name, width - 1) + "…"
        figures = " ".join(f"{plain(build[figure]):>8}" for figure in ("budget", "spent", "left"))
        yield f"{fitted} {figures}  {typer.style(build['status'], fg=_COLORS[build['status']])}"
    yield ""
