"""Applying plans to a workbook's bytes, and saving them."""

import os
from collections.abc import Callable
from pathlib import Path

from macsys_xl.assessment import Assessment, assess
from macsys_xl.errors import MacsysError
from macsys_xl.loading import file_of
from macsys_xl.results.plan import results_plan
from macsys_xl.tables.survey import Survey, survey
from macsys_xl.workbook.archive import is_stamped, stamped
from macsys_xl.workbook.edit import apply
from macsys_xl.workbook.plan import Plan
from macsys_xl.workbook.read import FileBook
from macsys_xl.workbook.save import open_elsewhere, save


def with_results(assessed: Assessment) -> bytes:
    return _applied(file_of(assessed.survey), results_plan(assessed))


def edited(book: FileBook, plan: Plan, imposed: Survey | None = None) -> Assessment:
    """The workbook as it would be after a plan changed its inputs. Nothing is saved."""
    return assess([survey(FileBook(_applied(book, plan), book.label))], imposed)[0]


def save_computed(assessed: Assessment, target: Path, original: FileBook | None = None, *, force: bool = False) -> Path:
    """Write a workbook with its results. `original` is the file that it was edited from, if not the assessed one."""
    return _save(lambda: with_results(assessed), target, original or file_of(assessed.survey), force)


def save_edited(book: FileBook, plan: Plan, target: Path, *, force: bool = False) -> Path:
    """Write a workbook as a plan changes it, without computing it."""
    return _save(lambda: _applied(book, plan), target, book, force)


def _applied(book: FileBook, plan: Plan) -> bytes:
    book.require_editable()
    return apply(book, plan) if plan else book.data


def _save(content: Callable[[], bytes], target: Path, original: FileBook, force: bool) -> Path:
    """The original is replaced only while it is as it was read. Another file needs `force`, unless it is a copy that
    was written here and that nobody has saved since.
    """
    original.require_editable()
    source = Path(original.label)
    if target.suffix.lower() != source.suffix.lower():
        raise MacsysError(f"{target.name} must end in {source.suffix}, like the workbook that it is made from.")
    if message := open_elsewhere(target):
        raise MacsysError(message)
    if not source.exists():  # a new workbook
        save(target, content())
    elif os.path.realpath(target) == os.path.realpath(source):
        if (data := content()) != original.data:
            save(target, data, original.data)
    elif force or _is_expendable(target):
        save(target, stamped(content()))
    else:
        raise MacsysError(
            f"{target} exists and may hold someone's work, so it is left as it is. Pick another -o, or add --force."
        )
    return target


def _is_expendable(path: Path) -> bool:
    if not path.is_file():
        return True
    try:
        with path.open("rb") as file:
            start = file.read(32)
    except OSError:
        return False
    return not start or is_stamped(start)
