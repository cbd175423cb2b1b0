"""One player's builds and the rules, as a new workbook that holds nothing of anyone else's."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from macsys_xl.assessment import Assessment
from macsys_xl.batch import report_of
from macsys_xl.errors import MacsysError
from macsys_xl.loading import about
from macsys_xl.outputs import require_unused
from macsys_xl.report.lines import Line
from macsys_xl.report.outcome import Report
from macsys_xl.report.selection import builds_named
from macsys_xl.sharing.fresh import fresh
from macsys_xl.sharing.in_force import in_force
from macsys_xl.sharing.meaning import stock_notes
from macsys_xl.sharing.phrases import some_of
from macsys_xl.sharing.table import Table
from macsys_xl.starter.book import rule_tables
from macsys_xl.starter.sheets import Cells
from macsys_xl.tables.cells import shown
from macsys_xl.tables.rulebook import Rulebook
from macsys_xl.tables.schema import build_sheets
from macsys_xl.wording import listed
from macsys_xl.workbook.grid import BLANK, Cell, Unsaved, a1
from macsys_xl.writing import save_computed

_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")  # Chinese and Japanese put no space between words


@dataclass(frozen=True)
class Split:
    builds: list[str]
    own_columns: list[str]  # that were carried over
    withheld: list[str]  # cells of the original that name someone else
    left_behind: list[str]
    report: Report

    @property
    def exit_code(self) -> int:
        return self.report.exit_code

    def as_json(self) -> dict[str, Any]:
        return {name: it for name, it in vars(self).items() if name != "report"} | {
            "workbooks": [self.report.as_json()]
        }

    def lines(self) -> Iterator[Line]:
        yield Line(f"Took {some_of(self.builds)}.")
        if self.own_columns:
            yield Line(f"Your own columns came too: {listed(self.own_columns)}.")
        if self.withheld:
            advice = "Add --keep-mentions to pass them on."
            yield Line(f"Left blank, because they name someone else: {listed(self.withheld)}. {advice}", color="yellow")
        if self.left_behind:
            yield Line(f"Left behind: {'; '.join(self.left_behind)}.", color="yellow")
        yield Line(self.report.rules or "")
        yield Line(f"Made {self.report.path}: {self.report.tally}.", bold=True)


class _Censor:
    """Blanks free text that holds someone else's name, as whole words."""

    def __init__(self, others: Iterable[str], own: Iterable[str]) -> None:
        self._own = set(map(_words, own))
        self._names = set(map(_words, others)) - self._own - {()}
        self._lengths = sorted(set(map(len, self._names | self._own)))
        self.withheld: list[str] = []

    def mentions(self, text: str) -> bool:
        """`Wren` is not mentioned in `Wren II`, if that is the player's own."""
        words = _words(text)
        spans = [(at, at + length) for length in self._lengths for at in range(len(words) - length + 1)]
        own = [(start, end) for start, end in spans if words[start:end] in self._own]
        return any(
            words[start:end] in self._names and not any(left <= start and end <= right for left, right in own)
            for start, end in spans
        )

    def passed(self, cell: Cell, place: str) -> Cell:
        if isinstance(cell, str | Unsaved) and self.mentions(shown(cell)):
            self.withheld.append(place)
            return BLANK
        return cell


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.casefold()))


def split(
    assessed: Assessment, out: Path, players: Sequence[str], also: Sequence[str] = (), *, keep_mentions: bool = False
) -> Split:
    """The builds of some `players`, with their mecha, and those `also` named."""
    with about(assessed.survey.book.label):
        chosen = _chosen(assessed.builds, players, also)
    mine, rest = assessed.builds.filter(chosen), assessed.builds.filter(~chosen)
    others = [*rest.drop_nulls("name_key")["name"], *rest["player"].drop_nulls().unique()]
    censor = _Censor(() if keep_mentions else others, [*mine["name"], *mine["player"].drop_nulls()])
    with about(out):
        require_unused(out)
        made = fresh(out, _rules(assessed.rules, censor), [assessed.survey])
        tables, keys = [made.sources[0][sheet.name] for sheet in build_sheets()], set(mine["name_key"].drop_nulls())
        owned = {table: [at for at, row in enumerate(table.meanings) if row[0] in keys] for table in tables}
        entries = {table.sheet.name: [_entry(table, at, censor) for at in owned[table]] for table in tables}
        result = made.filled(entries)
        save_computed(result, out)
    carried = [f"{header} on {name}" for name, it in result.survey.layouts.items() for header in it.header.own.values()]
    formulas = [table.tab for table in tables if set(table.with_formulas).intersection(owned[table])]
    behind = made.left_behind(assessed.survey, formulas)
    if doubted := mine.filter("doubted")["name"].to_list():
        behind.append(f"rows with a blank or unknown Owner that may belong to {some_of(doubted)}")
    return Split(mine["name"].to_list(), carried, censor.withheld, behind, report_of(out, result))


def _chosen(builds: pl.DataFrame, players: Sequence[str], also: Sequence[str]) -> pl.Series:
    numbers = [number for player in players for number in builds_named(builds, player, "player")]
    numbers += [number for name in also for number in builds_named(builds, name)]
    chosen = builds["build"].is_in(numbers)
    shared = set(builds.filter(chosen)["name_key"].drop_nulls()).intersection(builds.filter(~chosen)["name_key"])
    if shared:
        name = builds.filter(pl.col("name_key").is_in(list(shared)))["name"][0]
        raise MacsysError(f"Someone else has a build called {name} too, so its rows cannot be told apart. Rename one.")
    return chosen


def _rules(rules: Rulebook, censor: _Censor) -> dict[str, Cells]:
    tables = rule_tables(in_force(rules))
    for name, layout in rules.layouts.items():
        for column in (it for it in layout.sheet.columns if it.type == "note" and it.id in tables[name]):
            stock, number = stock_notes(layout.sheet, column), layout.column_number(column.id)
            notes = [
                cell if shown(cell) in stock else censor.passed(cell, f"{layout.grid.name}!{a1(row, number)}")
                for row, cell in zip(layout.rows, layout.cells[column.id], strict=True)
            ]
            tables[name] = {**tables[name], column.id: notes}
    return tables


def _entry(table: Table, index: int, censor: _Censor) -> Sequence[Cell]:
    entry = table.entry(index)
    for position, field in enumerate(table.fields):
        place = f"{table.tab}!{table.cell_name(index, position)}"
        if not field.column and entry[position] != BLANK and censor.mentions(field.name):
            censor.withheld.append(place)
            entry[position] = BLANK
        elif field.is_prose or (position and field.column and field.column.type in ("name", "text")):
            entry[position] = censor.passed(entry[position], place)
    return entry
