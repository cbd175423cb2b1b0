"""The table on a sheet: its header, the rows that are entries, and their cells."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

from macsys_xl.tables.cells import is_blank, shown
from macsys_xl.tables.headers import Header, column_named, find_header
from macsys_xl.tables.schema import Sheet
from macsys_xl.tables.spelling import each, tidy
from macsys_xl.workbook.grid import Cell, Grid

_TOTAL = re.compile(r"\s*(?:(?:grand|sub)[- ]?)?(?:totals?|sum)(?: points| cost)?\s*:?\s*", re.IGNORECASE)
_BLANK_OR_TOTAL = re.compile(f"|{_TOTAL.pattern}", re.IGNORECASE)
_SUM = re.compile(r"(?:SUM|SUBTOTAL|SUMIFS?|COUNTA?)\(", re.IGNORECASE)
_WORDS = ("name", "item", "choice")


@dataclass(frozen=True, eq=False)
class Layout:
    sheet: Sheet
    grid: Grid
    header: Header
    rows: Sequence[int]  # the numbers of the rows that are entries
    cells: Mapping[str, Sequence[Cell]]  # by column id, one for each of `rows`, with merged cells filled down
    totals: frozenset[int] = frozenset()  # the numbers of the user's totals rows

    def column_number(self, column: str | int) -> int:
        """Where a column is. One that the sheet lacks is pointed at by the row's first cell."""
        if isinstance(column, int):
            return column
        known = self.header.columns
        return known.get(column) or known.get(self.sheet.columns[0].id) or min(known.values(), default=1)

    def text(self, row: int, column: str) -> str | None:
        """What was typed in an entry's cell."""
        index = bisect_left(self.rows, row)
        if column in self.cells and index < len(self.rows) and self.rows[index] == row:
            return shown(self.cells[column][index]) or None
        return None

    @cached_property
    def content(self) -> tuple[object, ...]:
        """Equal for two layouts that were typed alike, wherever on their sheets they stand."""
        filled = [(name, tuple(cells)) for name, cells in self.cells.items() if cells.count("") < len(cells)]
        return self.sheet.name, frozenset(self.header.doubtful), frozenset(filled)


def find_layout(grid: Grid, sheet: Sheet) -> Layout | None:
    """The table on this grid, or None if the grid is empty."""
    header = find_header(grid, sheet)
    if header is None:
        return None
    start = bisect_right(grid.row_numbers, header.row)
    rows = grid.row_numbers[start:]
    cells = {name: grid.columns[number][start:] for name, number in header.columns.items()}
    dropped, totals = _non_entries(Layout(sheet, grid, header, rows, cells))
    if dropped:
        keep = [index not in dropped for index in range(len(rows))]
        rows = list(compress(rows, keep))
        cells = {name: list(compress(column, keep)) for name, column in cells.items()}
    for name, number in header.columns.items():
        if merges := [area for area in grid.merged if area.left == number and header.row < area.top < area.bottom]:
            cells[name] = filled = list(cells[name])
            for area in merges:
                for index in range(bisect_right(rows, area.top), bisect_right(rows, area.bottom)):
                    filled[index] = grid.cell(area.top, number)
    return Layout(sheet, grid, header, rows, cells, totals)


def _non_entries(table: Layout) -> tuple[set[int], frozenset[int]]:
    """The indices of empty rows, repeated headers and totals rows; and the row numbers of the last."""
    judged = {name: cells for name, cells in table.cells.items() if table.sheet.by_id[name].type != "note"}
    if not judged:
        return set(range(len(table.rows))), frozenset()
    first = next(column.id for column in table.sheet.columns if column.id in judged)
    title = table.grid.cell(table.header.row, table.header.columns[first])
    texts = [cell for cell in set(judged[first]) if isinstance(cell, str)]
    odd = {title, *compress(texts, map(_BLANK_OR_TOTAL.fullmatch, each(tidy, texts)))}.intersection(texts)
    dropped, totals = set(), set()
    for index in compress(range(len(table.rows)), map(odd.__contains__, judged[first])) if odd else ():
        filled = {name: cells[index] for name, cells in judged.items() if not _is_empty(cells[index])}
        if not filled or _repeats_header(filled, table.sheet):
            dropped.add(index)
        elif _is_total(filled, table, table.rows[index]):
            dropped.add(index)
            totals.add(table.rows[index])
    return dropped, frozenset(totals)


def _is_empty(cell: Cell) -> bool:
    return cell is False or is_blank(cell)  # an unticked checkbox is all that many spare rows hold


def _repeats_header(filled: Mapping[str, Cell], sheet: Sheet) -> bool:
    return len(filled) > 1 and all(
        column_named(shown(cell), sheet) is sheet.by_id[name] for name, cell in filled.items()
    )


def _is_total(filled: Mapping[str, Cell], table: Layout, row: int) -> bool:
    """A row that names nothing but "Total", or holds nothing but sums."""
    words = [cell for name, cell in filled.items() if table.sheet.by_id[name].type in _WORDS and isinstance(cell, str)]
    if words:
        return all(_TOTAL.fullmatch(word) for word in words)
    return all(_SUM.match(table.grid.formulas.get((row, table.header.columns[name]), "")) for name in filled)
