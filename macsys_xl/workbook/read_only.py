"""Grids from .xls, .xlsb and .ods files, which are read but never edited."""

import re
from collections.abc import Sequence
from dataclasses import replace

from python_calamine import CalamineError, SheetTypeEnum

from macsys_xl.errors import MacsysError
from macsys_xl.workbook.archive import Member, zipped
from macsys_xl.workbook.grid import Area, Cell, Grid
from macsys_xl.workbook.values import grid_of, load

_LONG_GAP = 100  # rows
_TABLE_OR_ROW = re.compile(rb"<table:table[\s>]|<table:table-row\b([^>]*)>")
_REPEATS = re.compile(rb'table:number-rows-repeated="([0-9]+)"')
_CELL = re.compile(rb"<table:(?:covered-)?table-cell\b([^>]*)>")
Gaps = list[tuple[int, int]]  # a row of the shortened sheet, and how many empty rows were taken out after it


class ReadOnlySource:
    def __init__(self, data: bytes, suffix: str, members: Sequence[Member]) -> None:
        parts = {member.name: member.verified() for member in members}  # calamine would unpack without limit
        gaps: list[Gaps] = []
        merges: list[list[Area]] = []
        if suffix == ".ods" and "content.xml" in parts:
            content = parts["content.xml"].read()
            merges = _merges(content)
            content, gaps = _without_gaps(content)
            data = zipped((parts | {"content.xml": Member.deflated("content.xml", content)}).values())
        try:
            self._book = load(data)
        except CalamineError as error:
            raise MacsysError(
                f"The {suffix} workbook is damaged, or has a stray cell very far from the others. Save it as .xlsx."
            ) from error
        self.sheet_names = self._book.sheet_names
        self._gaps = dict(zip(self.sheet_names, gaps, strict=False))
        self._merges = dict(zip(self.sheet_names, merges, strict=False))
        self._has_merges = suffix != ".ods"
        self._with_cells = {tab.name for tab in self._book.sheets_metadata if tab.typ == SheetTypeEnum.WorkSheet}

    def corner(self, name: str) -> Cell:
        return self._grid(name).cell(1, 1)

    def grids(self, names: Sequence[str]) -> list[Grid]:
        return [self._grid(name) for name in names]

    def _grid(self, name: str) -> Grid:
        if name not in self._with_cells:
            return Grid(name, (), {})
        sheet = self._book.get_sheet_by_name(name, load_merged_cells=self._has_merges)
        merges = sheet.merged_cell_ranges if self._has_merges else None
        merged = [Area(*(index + 1 for index in (*first, *last))) for first, last in merges or ()]
        grid = grid_of(name, sheet)
        rows = grid.row_numbers
        for after, length in reversed(self._gaps.get(name, ())):
            rows = [row + length if row > after else row for row in rows]
        return replace(grid, row_numbers=rows, merged=self._merges.get(name, merged))


def _merges(content: bytes) -> list[list[Area]]:
    """The merged cells of each sheet of an .ods document, which calamine does not give."""
    found: list[list[Area]] = []
    row = 1
    for tag in _TABLE_OR_ROW.finditer(content) if b"-spanned" in content else ():
        if tag[1] is None:
            found.append([])
            row = 1
            continue
        cells = b"" if tag[1].endswith(b"/") else content[tag.end() : content.find(b"</table:table-row", tag.end())]
        column = 1
        for cell in _CELL.findall(cells) if found and b"-spanned" in cells else ():
            height, width = _count(cell, b"rows-spanned"), _count(cell, b"columns-spanned")
            if height * width > 1:
                found[-1].append(Area(row, column, row + height - 1, column + width - 1))
            column += _count(cell, b"columns-repeated")
        row += _count(tag[1], b"rows-repeated")
    return found


def _count(attributes: bytes, name: bytes) -> int:
    found = re.search(rb'table:number-%s="([0-9]+)"' % name, attributes)
    return int(found[1]) if found else 1


def _without_gaps(content: bytes) -> tuple[bytes, list[Gaps]]:
    """An .ods document with each long run of empty rows cut to one row, since calamine would fill them all in."""
    gaps: list[Gaps] = []
    row = 0

    def shortened(tag: re.Match[bytes]) -> bytes:
        nonlocal row
        if tag[1] is None:
            gaps.append([])
            row = 0
            return tag[0]
        count = _count(tag[1], b"rows-repeated")
        if (
            count < _LONG_GAP
            or not gaps
            or b"value-type" in content[tag.end() : content.find(b"</table:table-row", tag.end())]
        ):
            row += count
            return tag[0]
        row += 1
        gaps[-1].append((row, count - 1))
        return _REPEATS.sub(b"", tag[0])

    return _TABLE_OR_ROW.sub(shortened, content), gaps
