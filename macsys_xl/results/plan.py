"""Everything that `compute` and `excel` write, as one plan."""

from macsys_xl.assessment import Assessment
from macsys_xl.results import card, freshness
from macsys_xl.results.beside import ResultBlock
from macsys_xl.results.columns import result_table
from macsys_xl.results.placement import our_sheet
from macsys_xl.results.summaries import problems_sheet, roster_sheet
from macsys_xl.tables.layout import Layout
from macsys_xl.tables.schema import sheets
from macsys_xl.workbook.plan import Plan

_LISTINGS = {"Roster": roster_sheet, "Problems": problems_sheet}
RESULT_SHEETS = (*_LISTINGS, card.SHEET)  # in tab order


def results_plan(assessed: Assessment) -> Plan:
    book = assessed.survey.book
    layouts = {name: assessed.survey.layouts[name] for name in sheets() if name in assessed.survey.layouts}
    watched = freshness.is_watchable(layouts)
    blocks = {
        table: ResultBlock(
            layout,
            result_table(table, assessed.ledger, assessed.faults),
            freshness.row_watchers(layout) if watched else {},
        )
        for table, layout in layouts.items()
        if _takes_results(layout)
    }
    watchers = {table: (block.banner_column, block.watchers) for table, block in blocks.items()}
    watch = freshness.watch(our_sheet(book, freshness.SHEET), layouts, watchers if watched else None)
    return [
        *(block.edit(watch) for block in blocks.values()),
        *(make(our_sheet(book, name), assessed, watch) for name, make in _LISTINGS.items()),
        *card.card_sheets(assessed, watch),
        watch.edit,
    ]


def _takes_results(layout: Layout) -> bool:
    """A sheet that lacks a required column may be a user's own, unless it already has results."""
    header = layout.header
    complete = all(column.id in header.columns for column in layout.sheet.required)
    return layout.sheet.kind == "build" and bool(header.columns) and (complete or bool(header.results))
