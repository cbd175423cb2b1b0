"""What a workbook holds besides its tables: sheets of the user's own, stray cells, comments, pictures and macros."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from macsys_xl.errors import MacsysError
from macsys_xl.sharing.formulas import shape, spelled
from macsys_xl.tables.cells import shown
from macsys_xl.tables.headers import is_ours
from macsys_xl.tables.layout import Layout
from macsys_xl.tables.spelling import tidy
from macsys_xl.tables.survey import Survey
from macsys_xl.wording import listed
from macsys_xl.workbook.grid import BLANK, Grid, a1
from macsys_xl.workbook.package import Package
from macsys_xl.workbook.read import FileBook
from macsys_xl.workbook.values import plain_failures

OWN_SHEET, STRAY, COMMENT = "sheet", "cells beside the table", "comments"
_ATTACHMENTS = {"/media/": "pictures", "/charts/chart": "charts", "/vbaproject.bin": "macros"}


class Region(NamedTuple):
    kind: str
    sheet: str = ""


class Thing(NamedTuple):
    cell: str | None
    text: str


Outside = dict[Region, dict[object, Thing]]  # in each region, by a key that two versions share while they agree


def outside(found: Survey) -> Outside:
    book = found.book
    tabs = {layout.grid.name for layout in found.layouts.values()}
    own = [name for name in book.sheet_names if name not in tabs and not is_ours(book.corner(name))]
    regions = {Region(OWN_SHEET, grid.name): _own_cells(grid) for grid in book.grids(own)}
    regions |= {Region(STRAY, name): _numbered(_strays(layout)) for name, layout in found.layouts.items()}
    if package := package_of(found):
        with plain_failures():
            for name, part in package.worksheets().items():
                regions[Region(COMMENT, name)] = _numbered(_comments(package, part))
            for mark, kind in _ATTACHMENTS.items():
                members = [it for name, it in package.members.items() if mark in name and "_rels" not in name]
                sizes = (0 if kind == "charts" else member.size for member in members)  # every save respells a chart
                regions[Region(kind)] = _numbered((size, Thing(None, f"one of the {kind}")) for size in sizes)
    return {region: things for region, things in regions.items() if things}


def gained(old: Outside, new: Outside) -> Outside:
    """What the new version has and the old one lacks."""
    found = {
        region: {key: thing for key, thing in things.items() if key not in old.get(region, ())}
        for region, things in new.items()
    }
    return {region: things for region, things in found.items() if things}


def regions_named(regions: Iterable[Region]) -> list[str]:
    """Like `the sheet Journal` and `comments on Mecha and Traits`."""
    kinds: dict[str, list[str]] = {}
    for region in regions:
        kinds.setdefault(region.kind, []).extend(filter(None, [region.sheet]))
    return [
        f"the sheet{'s' * (len(tabs) > 1)} {listed(tabs)}"
        if kind == OWN_SHEET
        else f"{kind} on {listed(tabs)}"
        if tabs
        else kind
        for kind, tabs in kinds.items()
    ]


def package_of(found: Survey) -> Package | None:
    try:
        return found.book.editable().package if isinstance(found.book, FileBook) else None
    except MacsysError:  # of an .xls or .ods file, only the cells can be seen
        return None


def _numbered(things: Iterator[tuple[object, Thing]]) -> dict[object, Thing]:
    """For things that move when a table is sorted or grows, and so are known by their content alone."""
    seen: Counter[object] = Counter()
    found: dict[object, Thing] = {}
    for content, thing in things:
        seen[content] += 1
        found[content, seen[content]] = thing
    return found


def _own_cells(grid: Grid) -> dict[object, Thing]:
    texts = {
        (row, number): (text, text)
        for number, cells in grid.columns.items()
        for row, cell in zip(grid.row_numbers, cells, strict=True)
        if cell != BLANK and (text := shown(cell))
    }
    texts |= {at: (f"={spelled(formula)}", f"={formula}") for at, formula in grid.formulas.items()}
    return {(at, content): Thing(a1(*at), text) for at, (content, text) in sorted(texts.items())}


def _strays(layout: Layout) -> Iterator[tuple[object, Thing]]:
    grid, header = layout.grid, layout.header
    headed, entries = {*header.columns.values(), *header.own}, {*layout.rows, header.row}
    between = [index for index, row in enumerate(grid.row_numbers) if row not in entries]
    for number, cells in grid.columns.items():
        for index in () if number in header.results else between if number in headed else range(len(cells)):
            at = grid.row_numbers[index], number
            if formula := grid.formulas.get(at):
                yield f"={shape(formula)}", Thing(a1(*at), f"={formula}")
            elif cells[index] is not False and (text := shown(cells[index])):
                yield text, Thing(a1(*at), text)


def _comments(package: Package, part: str) -> Iterator[tuple[object, Thing]]:
    """Excel keeps a copy of every threaded comment as a plain one."""
    if comments := package.linked(part, "comments"):
        for comment in package.tree(comments).iterfind("commentList/comment"):
            text = tidy("".join(run.text or "" for run in comment.iter("t")))
            yield text, Thing(comment.get("ref"), text)
