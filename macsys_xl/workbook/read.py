"""Workbooks read from files. Nothing here imports polars, so a file can be read while polars loads."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from python_calamine import SheetTypeEnum

from macsys_xl.errors import MacsysError
from macsys_xl.workbook.archive import Member
from macsys_xl.workbook.formats import SUFFIXES, identify
from macsys_xl.workbook.grid import Area, Cell, Grid
from macsys_xl.workbook.limits import check_bytes
from macsys_xl.workbook.package import Package
from macsys_xl.workbook.values import grid_of, load, plain_failures
from macsys_xl.workbook.xlsx import XlsxSource

__all__ = ["SUFFIXES", "FileBook", "open_book"]


class _ReadOnlySource:
    """Grids from .xls, .xlsb and .ods files."""

    def __init__(self, data: bytes, suffix: str, members: Iterable[Member]) -> None:
        for member in members:
            member.verified()  # calamine would unpack past the size that the zip declares
        self._book = load(data)
        self._has_merges = suffix != ".ods"
        self.sheet_names = self._book.sheet_names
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
        return replace(grid_of(name, sheet), merged=merged)


class FileBook:
    """A workbook as it was when its bytes were read."""

    def __init__(self, data: bytes, label: str) -> None:
        self.data = data
        self.label = label
        self._grids: dict[str, Grid] = {}
        with plain_failures():
            self._format, members = identify(data)
            self._source = (
                XlsxSource(Package(members))
                if self._format == ".xlsx"
                else _ReadOnlySource(data, self._format, members)
            )
        named = PurePath(label).suffix.lower()
        if named in SUFFIXES and named.replace(".xlsm", ".xlsx") != self._format:
            raise MacsysError(f"This is an {self._format} workbook named {named}. Rename it to end in {self._format}.")

    @property
    def sheet_names(self) -> Sequence[str]:
        return self._source.sheet_names

    def corner(self, name: str) -> Cell:
        if name in self._grids:
            return self._grids[name].cell(1, 1)
        with plain_failures():
            return self._source.corner(name)

    def grids(self, names: Iterable[str]) -> list[Grid]:
        names = list(names)
        unread = [name for name in self.sheet_names if name in names and name not in self._grids]
        with plain_failures():
            self._grids |= {grid.name: grid for grid in self._source.grids(unread)}
        return [self._grids[name] for name in names]

    def require_editable(self) -> None:
        self.editable()

    def editable(self) -> XlsxSource:
        """The workbook's insides, for the editor."""
        if not isinstance(self._source, XlsxSource):
            raise MacsysError(
                f"Results cannot be written into an {self._format} file. Save it as .xlsx, "
                "or get them in a new workbook with `macsys-xl check --report OUT.xlsx`."
            )
        return self._source


def open_book(path: Path) -> FileBook:
    """Read a file once. No handle is kept."""
    try:
        if path.is_dir():
            raise MacsysError("This is a folder, not a workbook.")
        check_bytes(path.stat().st_size)
        data = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        raise MacsysError("There is no such file. Check the name and the folder.") from None
    except PermissionError:
        raise MacsysError("The file cannot be read: you lack permission, or another program has locked it.") from None
    except OSError as error:
        raise MacsysError(f"The file cannot be read: {error.strerror}.") from None
    return FileBook(data, str(path))
