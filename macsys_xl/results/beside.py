"""The block of results to the right of a build sheet's inputs."""

import re
from bisect import bisect_right
from dataclasses import dataclass

import polars as pl

from macsys_xl.results import freshness, styles
from macsys_xl.results.columns import PROBLEMS
from macsys_xl.results.placement import fitted, free_columns, longest
from macsys_xl.tables.layout import Layout
from macsys_xl.tables.schema import OURS
from macsys_xl.workbook.grid import BLANK, LAST_ROW, Address, Area, Cell, letters
from macsys_xl.workbook.plan import Block, Clear, ColumnLook, Entry, Formula, Highlight, SheetEdit, Strip

_BANNER = "the banner"
# Every text that a result column holds: a status, problems, dice, armor or range bands.
_RESULT_TEXT = re.compile(rf"(?:legal|illegal|incomplete|0)$|Error: |Warning: |\(?\d+d|0x\d|\d+ / |PL \d|{OURS}")


@dataclass
class ResultBlock:
    """Our columns stay wherever they are found. New ones take the first empty columns on the right."""

    layout: Layout
    results: pl.DataFrame
    watchers: dict[int, Formula]

    def __post_init__(self) -> None:
        header, names = self.layout.header, self.results.columns[1:]
        tables = [area for area in self.layout.grid.tables if area.top == header.row]
        self._in_a_table = bool(tables)
        self.columns: dict[str, int] = {}
        for number, text in header.results.items():
            is_banner = text in (freshness.CURRENT, freshness.STALE, freshness.UNWATCHED) or text.startswith("=")
            if not is_banner and text.removeprefix(OURS) in names:
                self.columns.setdefault(text.removeprefix(OURS), number)
            elif is_banner and not any(area.left <= number <= area.right for area in tables):
                self.columns.setdefault(_BANNER, number)
        # An Excel table's header cannot be a formula, so there the banner stands last, outside the table.
        wanted = [*names, _BANNER] if tables else [_BANNER, *names]
        missing = [name for name in wanted if name not in self.columns]
        self.columns |= dict(zip(missing, free_columns(self.layout, len(missing)), strict=True))

    @property
    def banner_column(self) -> int:
        return self.columns[_BANNER]

    def edit(self, watch: freshness.Watch) -> SheetEdit:
        layout, top, banner = self.layout, self.layout.header.row, self.banner_column
        edit = SheetEdit(layout.grid.name, clear=self._clear(), highlights=self._highlights(watch))
        strips = {}
        for values in self.results.drop("row"):
            number, is_prose = self.columns[values.name], values.name == PROBLEMS
            style = styles.RESULT_TEXT if is_prose else styles.RESULT
            strips[number] = Strip(values, style)
            edit.cells[top, number] = Entry(
                OURS + values.name, styles.RESULT_HEADER if is_prose else styles.CENTERED_RESULT_HEADER
            )
            width = fitted([len(OURS + values.name) + 1, longest(values)])
            edit.looks[number] = ColumnLook(width, style, elastic=is_prose)
        edit.blocks.append(Block(self.results["row"], strips))
        edit.cells[top, banner] = Entry(watch.banner(), styles.CENTERED_RESULT_HEADER)
        edit.cells |= {(row, banner): Entry(formula, styles.WATCH) for row, formula in self.watchers.items()}
        edit.looks[banner] = ColumnLook(
            fitted([len(freshness.STALE if watch.stamp else freshness.UNWATCHED) + 1]), styles.WATCH
        )
        spanned = [number for name, number in self.columns.items() if name != _BANNER or not self._in_a_table]
        inputs = layout.header.columns.values()
        edit.span = Area(top, min(inputs), max(layout.rows[-1:], default=top), max(*spanned, *inputs))
        return edit

    def _clear(self) -> Clear:
        """Outside the entries, only what is left of earlier results is ours to clear."""
        layout, grid = self.layout, self.layout.grid
        ours, top = set(layout.header.results), layout.header.row
        below = grid.row_numbers[bisect_right(grid.row_numbers, top) :]
        others = set(below).difference(layout.rows) if ours and len(below) > len(layout.rows) else set()
        keep: set[Address] = set()
        for row in others:
            cells = {(row, number): cell for number in ours if (cell := grid.cell(row, number)) != BLANK}
            formulas = {at: grid.formulas[at] for at in cells if at in grid.formulas}
            stale = {at for at, text in formulas.items() if freshness.is_watcher(text) or f'"{OURS}' in text}
            theirs = {at for at, cell in cells.items() if at in formulas or not _may_be_a_result(cell)} - stale
            numbers = {at for at, cell in cells.items() if not isinstance(cell, str)}
            keep |= theirs | (numbers if not stale and (theirs or row in layout.totals) else set())
        in_ours = [at for at in grid.formulas if at[1] in ours and at[0] > top and grid.cell(*at) == BLANK]
        entries = set(layout.rows) if in_ours else set()
        return Clear(top, ours, keep | {at for at in in_ours if at[0] not in entries})  # formulas that show nothing

    def _highlights(self, watch: freshness.Watch) -> list[Highlight]:
        top = self.layout.header.row
        bottom = min(max(self.layout.rows[-1:], default=top) + freshness.SPARE_ROWS, LAST_ROW)
        banner, problems = letters(self.banner_column), f"${letters(self.columns[PROBLEMS])}{top + 1}"
        rules = [(f'LEFT({problems},5)="Error"', styles.ERROR), (f'LEFT({problems},7)="Warning"', styles.WARNING)]
        highlights = []
        if watch.stamp:
            own, stale = f"${banner}{top + 1}", f'${banner}${top}<>"{freshness.CURRENT}"'
            edited = f'AND({own}<>"",OR({own}=0,COUNTIF(${banner}:${banner},{own})>1))'
            rules = [(edited, styles.EDITED), (stale, styles.FADED), *rules]
            highlights.append(Highlight(Area(top, self.banner_column, top, self.banner_column), stale, styles.ALARM))
        for left, right in _runs(sorted(self.columns.values())):
            highlights += [Highlight(Area(top + 1, left, bottom, right), formula, style) for formula, style in rules]
        return highlights


def _may_be_a_result(cell: Cell) -> bool:
    return bool(_RESULT_TEXT.match(cell)) if isinstance(cell, str) else type(cell) in (int, float)


def _runs(numbers: list[int]) -> list[tuple[int, int]]:
    firsts = [number for number in numbers if number - 1 not in numbers]
    lasts = [number for number in numbers if number + 1 not in numbers]
    return list(zip(firsts, lasts, strict=True))
