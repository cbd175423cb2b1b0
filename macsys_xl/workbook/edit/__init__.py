"""Applies a plan to an .xlsx or .xlsm file. Parts that the plan does not concern are copied as they are."""

from macsys_xl.workbook.edit.draft import Draft
from macsys_xl.workbook.edit.styles import Styles
from macsys_xl.workbook.edit.worksheet import edit_sheet
from macsys_xl.workbook.plan import Plan
from macsys_xl.workbook.read import FileBook
from macsys_xl.workbook.values import plain_failures


def apply(book: FileBook, plan: Plan) -> bytes:
    """The edited file, or `book.data` itself if the plan changes nothing."""
    source = book.editable()
    with plain_failures():
        draft = Draft(source)
        styles = Styles(draft)
        for edit in plan:
            edit_sheet(draft, styles, edit)
        return draft.finish() or book.data
