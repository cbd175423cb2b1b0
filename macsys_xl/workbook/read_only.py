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
Gaps = list[tuple[int, int]]  # a row of the shortened sheet, and how many empty rows were taken out after it


class ReadOnlySource:
    def __init__(self, data: bytes, suffix: str, members: Sequence[Member]) -> None:
        parts = {member.name: member.verified() for member in members}  # calamine would unpack without limit
        gaps: list[Gaps] = []
        if suffix == ".ods" and "content.xml" in parts:
            content, gaps = _without_gaps(parts["content.xml"].read())
            data = zipped((parts | {"content.xml": Member.deflated("content.xml", content)}).values())
        try:
            self._book = load(data)
        except CalamineError as error:
            raise MacsysError(
                f"The {suffix} workbook is damaged, or has a stray cell very far from the others. Save it as .xlsx."
            ) from error
        self.sheet_names = self._book.sheet_names
        self._gaps = dict(zip(self.sheet_names, gaps, strict=False))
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
        return replace(grid, row_numbers=rows, merged=merged)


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
        count = int(repeats[1]) if (repeats := _REPEATS.search(tag[1])) else 1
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
