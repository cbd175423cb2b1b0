"""A running spreadsheet program for tests: Excel where it is installed, or else a headless LibreOffice.

    @pytest.mark.live
    def test_something(example):
        with opened(example()) as book:          # a real xlwings.Book; the test skips if there is no program
            skills = book.sheets["Skills"]
            skills["C2"].value = 14              # as if typed, so "=A1+1" is a formula
            skills["A2:J9"].sort(2)              # by the range's second column
            skills["2:2"].copy(skills["30:30"])
            skills["3:3"].delete()               # or .insert("down"); "C:C" for a column
            book.app.calculate()                 # edits recalculate by themselves; this redoes every formula
            assert skills["G1"].value == "» OUT OF DATE"
            book.save(path)

Each test process starts a program of its own, once, and ends it on exit.
"""

import atexit
import os
import shutil
import subprocess
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pytest
import xlwings
from live import engine

UNO_PYTHON = "/usr/bin/python3"  # python3-uno belongs to the system's Python, which need not be the one under test


@cache
def _application():
    if xlwings.engines.active:
        try:
            excel = xlwings.App(visible=False)
        except Exception:
            return "Excel is not installed"
        atexit.register(excel.kill)
        return excel
    has_uno = Path(UNO_PYTHON).exists() and not subprocess.run([UNO_PYTHON, "-I", "-c", "import uno"]).returncode
    if not (shutil.which("soffice") and has_uno):
        return "needs Excel, or LibreOffice with python3-uno"
    office = engine.App([UNO_PYTHON, "-I", "-X", "utf8", Path(engine.__file__).with_name("bridge.py")])
    atexit.register(office.quit)
    return xlwings.App(impl=office)


def application():
    """This process's `xlwings.App`."""
    if isinstance(app := _application(), str):
        pytest.skip(app)
    return app


@contextmanager
def opened(path):
    """A workbook, open in the program. It is closed afterwards without saving."""
    book = application().books.open(os.fspath(path))
    try:
        yield book
    finally:
        book.close()
