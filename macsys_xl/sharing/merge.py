"""Bringing the changes of one copy of a workbook into another."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from macsys_xl.assessment import assess
from macsys_xl.batch import report_of
from macsys_xl.changes import Changes
from macsys_xl.errors import MacsysError
from macsys_xl.loading import about, file_of, is_same_file
from macsys_xl.report.lines import Line
from macsys_xl.report.outcome import Report
from macsys_xl.sharing.conflicts import Conflict, conflicts_sheet, not_carried, unsettled
from macsys_xl.sharing.outcome import Casualty, casualties, casualty_lines
from macsys_xl.sharing.outside import outside, package_of
from macsys_xl.sharing.sides import sides
from macsys_xl.sharing.table import editions
from macsys_xl.sharing.three_way import ThreeWay
from macsys_xl.tables.survey import CONFLICTS, Survey
from macsys_xl.wording import counted
from macsys_xl.workbook.plan import Plan
from macsys_xl.workbook.read import FileBook
from macsys_xl.writing import edited, save_computed, with_results


class Merging(NamedTuple):
    """A merge that is worked out and not yet written."""

    plan: Plan  # for OURS
    taken: int  # how many rows it changes
    conflicts: list[Conflict]
    earlier: int  # conflicts of earlier merges that nobody has settled
    notes: list[str]


@dataclass(frozen=True)
class Merged:
    merging: Merging
    illegal: list[Casualty]
    report: Report

    @property
    def exit_code(self) -> int:
        return int(bool(self.merging.conflicts))

    def as_json(self) -> dict[str, Any]:
        return {
            "rows_taken": self.merging.taken,
            "conflicts": [conflict._asdict() for conflict in self.merging.conflicts],
            "earlier_conflicts": self.merging.earlier,
            "notes": self.merging.notes,
            "illegal": [it.as_json() for it in self.illegal],
            "workbooks": [self.report.as_json()],
        }

    def lines(self) -> Iterator[Line]:
        _, taken, conflicts, earlier, notes = self.merging
        for it in conflicts:
            yield Line(f"Conflict at {it.place}, {it.what}. {it.message}", color="red")
            values = (("base:  ", it.base), ("ours:  ", it.ours), ("theirs:", it.theirs))
            yield from (Line(f"{side} {value}", 1) for side, value in values if value)
        yield from (Line(note, color="yellow") for note in notes)
        yield from casualty_lines(self.illegal)
        if earlier:
            yield Line(f"The sheet {CONFLICTS} still lists {counted(earlier, 'earlier conflict')}.", color="yellow")
        yield Line(self.report.rules or "")
        yield Line(f"{self.report.path}: {self.report.tally}.")
        verdict = (
            f"{counted(len(conflicts), 'conflict')}, listed on the sheet {CONFLICTS}" if conflicts else "no conflicts"
        )
        yield Line(f"Took changes to {counted(taken, 'row')} from THEIRS; {verdict}.", bold=True)


def work_out(base: Survey, ours: Survey, theirs: Survey, imposed: Survey | None = None) -> Merging:
    versions = editions([base.layouts, ours.layouts, theirs.layouts], imposed.layouts if imposed else None)
    both, changes = sides(*versions), Changes(ours)
    tables = [ThreeWay(name, both) for name in versions[0]]
    for table in tables:
        table.edits.write(changes)
    conflicts = [conflict for table in tables for conflict in table.conflicts]
    conflicts += not_carried(outside(base), outside(ours), outside(theirs))
    had, mine, other = (unsettled(it.book) for it in (base, ours, theirs))
    settled = set(had).difference(other)
    earlier = [row for row in dict.fromkeys([*mine, *(it for it in other if it not in had)]) if row not in settled]
    listed = list(dict.fromkeys([*(conflict.row for conflict in conflicts), *earlier]))
    plan = [*changes.plan(), *([conflicts_sheet(ours.book, listed)] if listed != mine else [])]
    notes = [note for table in tables for note in table.notes]
    return Merging(plan, sum(len(table.edits) for table in tables), conflicts, len(earlier), notes)


def merge(
    base: Survey, ours: Survey, theirs: Survey, out: Path, imposed: Survey | None = None, *, force: bool = False
) -> Merged:
    """`out` may be OURS. Any other file is replaced only by `force`."""
    if not isinstance(ours.book, FileBook):
        raise MacsysError("OURS must be a workbook, since the result is made from it.")
    for version in (base, ours, theirs):
        if version.layouts and not package_of(version):
            raise MacsysError(f"{version.book.label}: A merge cannot see this format's formulas. Save it as .xlsx.")
    book = file_of(ours)
    with about(book.label):
        merging = work_out(base, ours, theirs, imposed)
        after = edited(book, merging.plan, imposed)
    with about(out):
        is_taken = out.is_file() and out.stat().st_size and not is_same_file(out, book.label)
        if is_taken and not force and out.read_bytes() != with_results(after):
            raise MacsysError("It exists already, and is not OURS. Pick another name, or add --force to replace it.")
        save_computed(after, out, book)
    return Merged(merging, casualties(assess([ours], imposed)[0], after), report_of(out, after))
