"""Users' formulas that span several cells, some of which an edit replaces."""

import re

from macsys_xl.errors import MacsysError
from macsys_xl.workbook.edit.planned import outcome, written
from macsys_xl.workbook.edit.spelling import xml_text
from macsys_xl.workbook.grid import Address, Area, a1
from macsys_xl.workbook.markup import area
from macsys_xl.workbook.plan import SheetEdit
from macsys_xl.workbook.sheet import FORMULA, Sheet, attributes, formula_text, position

_WITH_RANGE = re.compile(rb'<f\s[^>]*?\bref="')


def _ranged(sheet: Sheet) -> list[tuple[re.Match[bytes], dict[bytes, bytes]]]:
    starts = _WITH_RANGE.finditer(sheet.xml, sheet.start, sheet.end)
    formulas = filter(None, (FORMULA.match(sheet.xml, start.start()) for start in starts))
    return [(formula, attributes(formula["attributes"])) for formula in formulas]


def arrays(sheet: Sheet, edit: SheetEdit) -> list[Area]:
    """The ranges of the array formulas that outlast the edit."""
    ranges = (area(facts[b"ref"].decode()) for _, facts in _ranged(sheet) if facts.get(b"t") != b"shared")
    return [cells for cells in ranges if not outcome(edit, cells[:2])]


def protect(sheet: Sheet, edit: SheetEdit) -> Sheet:
    """Refuse to write into an array, and give their own formula to cells that share one which the edit replaces."""
    ranged = _ranged(sheet)
    if not ranged:
        return sheet
    for cells in arrays(sheet, edit):
        if at := _first_written(edit, cells):
            raise MacsysError(
                f"Cell {a1(*at)} of sheet {edit.name!r} cannot be written: the formula in {a1(*cells[:2])} fills it. "
                "Move that formula, or replace it with its values."
            )
    lost: dict[bytes | None, tuple[str, Address]] = {}
    for formula, facts in ranged:
        origin = position(sheet.cell_around(formula.start()))
        if b"si" in facts and outcome(edit, origin):
            lost[facts[b"si"]] = formula_text(formula), origin
    if not lost:
        return sheet

    def unshared(formula: re.Match[bytes]) -> bytes:
        if not (shared := lost.get(attributes(formula["attributes"]).get(b"si"))):
            return formula[0]
        at = position(sheet.cell_around(sheet.start + formula.start()))
        return b"<f>%s</f>" % xml_text(_moved(*shared, at)).encode()

    rows = FORMULA.sub(unshared, sheet.xml[sheet.start : sheet.end])
    return Sheet(sheet.xml[: sheet.start] + rows + sheet.xml[sheet.end :])


def _first_written(edit: SheetEdit, cells: Area) -> Address | None:
    columns = range(cells.left, cells.right + 1)
    candidates = [at for at in edit.cells if cells.top <= at[0] <= cells.bottom and at[1] in columns]
    for block in edit.blocks:
        for column in filter(columns.__contains__, block.strips):
            candidates += [(row, column) for row in block.rows.filter(block.rows.is_between(cells.top, cells.bottom))]
    return next((at for at in candidates if written(edit, at)), None)


def _moved(formula: str, origin: Address, target: Address) -> str:
    from openpyxl.formula.tokenizer import TokenizerError  # slow to import and seldom needed
    from openpyxl.formula.translate import Translator, TranslatorError

    try:
        moved: str = Translator(f"={formula}", a1(*origin)).translate_formula(a1(*target))
    except (TokenizerError, TranslatorError, IndexError):
        raise MacsysError(
            f"Cell {a1(*origin)} cannot be written: other cells share its formula. Retype or delete that formula."
        ) from None
    return moved[1:]
