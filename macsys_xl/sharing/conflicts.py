"""What a merge could not settle, and the sheet that lists it until a person has."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import polars as pl

from macsys_xl.results.placement import our_sheet
from macsys_xl.results.summaries import listing
from macsys_xl.sharing.outside import COMMENT, OWN_SHEET, STRAY, Outside, Region, Thing, gained
from macsys_xl.tables.cells import shown
from macsys_xl.tables.survey import CONFLICTS
from macsys_xl.workbook.grid import Book
from macsys_xl.workbook.plan import SheetEdit

ABSENT, REMOVED = "(not there)", "(removed)"
_HEADERS = ("Where", "What", "Base", "Ours", "Theirs", "Message")
_NOTES = (
    "The workbook holds what is under Ours, unless the message says otherwise.",
    "Settle each conflict by hand, then delete its row here. Computing leaves this sheet alone.",
)
_MOST_IN_A_REGION = 20


class Conflict(NamedTuple):
    sheet: str
    cell: str | None  # in the merged workbook
    what: str
    base: str
    ours: str
    theirs: str
    message: str

    @property
    def place(self) -> str:
        return f"{self.sheet}!{self.cell}" if self.cell else self.sheet

    @property
    def row(self) -> tuple[str, ...]:
        return self.place, self.what, self.base, self.ours, self.theirs, self.message


def unsettled(book: Book) -> list[tuple[str, ...]]:
    """The rows that an earlier merge left on the sheet."""
    name = our_sheet(book, CONFLICTS)
    if name not in book.sheet_names:
        return []
    [grid] = book.grids([name])
    rows = [tuple(shown(grid.cell(row, at)) for at in range(1, len(_HEADERS) + 1)) for row in grid.row_numbers]
    return [row for row in rows if any(row[1:]) and row != _HEADERS]


def conflicts_sheet(book: Book, rows: Sequence[tuple[str, ...]]) -> SheetEdit:
    table = pl.DataFrame(rows, schema=dict.fromkeys(_HEADERS, pl.String), orient="row")
    return listing(our_sheet(book, CONFLICTS), CONFLICTS, _NOTES, table)


def not_carried(base: Outside, ours: Outside, theirs: Outside) -> Iterator[Conflict]:
    """Whatever THEIRS changed outside the tables, unless OURS did just the same."""
    added = gained(ours, gained(base, theirs))
    dropped = gained(gained(ours, base), gained(theirs, base))
    for region in added | dropped:
        changed = [*added.get(region, {}).values(), *dropped.get(region, {}).values()]
        versions = [list(it.get(region, {}).values()) for it in (base, ours, theirs)]
        yield from _in_region(region, list(dict.fromkeys(thing.cell for thing in changed)), versions)


def _in_region(region: Region, cells: Sequence[str | None], versions: Sequence[Sequence[Thing]]) -> Iterator[Conflict]:
    what = {OWN_SHEET: "a sheet of your own", STRAY: "a cell beside the table", COMMENT: "a comment"}.get(region.kind)
    message = "THEIRS changed this, and it cannot be carried over. Copy it by hand."
    if what is None:
        base, ours, theirs = (str(len(things)) for things in versions)
        yield Conflict("Workbook", None, region.kind, base, ours, theirs, message)
        return
    texts = [{thing.cell: thing.text for thing in things} for things in versions]
    for cell in cells[:_MOST_IN_A_REGION]:
        base, ours, theirs = (it.get(cell, ABSENT) for it in texts)
        yield Conflict(region.sheet, cell, what, base, ours, theirs, message)
    if more := cells[_MOST_IN_A_REGION:]:
        message = f"THEIRS changed {len(more):,} more cells here. Copy them by hand."
        yield Conflict(region.sheet, None, what, "", "", "", message)
