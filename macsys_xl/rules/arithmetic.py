"""Exact arithmetic on columns, in which what is unknown stays unknown."""

from collections.abc import Mapping
from typing import Any

import polars as pl

col = pl.col


def lesser(one: pl.Expr, other: pl.Expr) -> pl.Expr:
    return pl.when(one <= other).then(one).when(one > other).then(other)


def greater(one: pl.Expr, other: pl.Expr) -> pl.Expr:
    return pl.when(one >= other).then(one).when(one < other).then(other)


def if_so(condition: pl.Expr, value: pl.Expr | float) -> pl.Expr:
    """The value where the condition holds, and 0 where it does not."""
    return pl.when(condition).then(value).when(~condition).then(0)


def either(condition: pl.Expr, then: pl.Expr, otherwise: pl.Expr) -> pl.Expr:
    return pl.when(condition).then(then).when(~condition).then(otherwise)


def whole(figure: pl.Expr) -> pl.Expr:
    """Rounded down."""
    return figure.floor().cast(pl.Int64, strict=False)


def share_down(figure: pl.Expr, share: str) -> pl.Expr:
    """A figure times the fraction in the column `share`, rounded down."""
    return whole(figure * col(share).struct.field("top") // col(share).struct.field("bottom"))


def share_up(figure: pl.Expr, share: str) -> pl.Expr:
    return -share_down(-figure, share)


def typed_or(column: str, otherwise: pl.Expr) -> pl.Expr:
    """An optional cell's value; `otherwise` if it is blank, and null if it cannot be read."""
    return pl.when(~col(f"{column}_bad")).then(pl.coalesce(column, otherwise))


def mapped(key: pl.Expr, table: Mapping[Any, Any], dtype: type[pl.DataType] = pl.Float64) -> pl.Expr:
    """The table's value for each key, or null."""
    return key.replace_strict(dict(table), default=None, return_dtype=dtype) if table else pl.lit(None, dtype)


def _at(values: pl.Series, index: pl.Expr) -> pl.Expr:
    return pl.lit(values).gather(index.clip(0, len(values) - 1))


def row_below(table: pl.DataFrame, step: str, value: pl.Expr, figure: pl.Expr) -> pl.Expr:
    """`value` in the last row whose `step` is at most the figure; under the table, in its first row."""
    return _looked_up(table, step, value, figure, below=True)


def row_above(table: pl.DataFrame, step: str, value: pl.Expr, figure: pl.Expr) -> pl.Expr:
    """`value` in the first row whose `step` is at least the figure; over the table, in its last row."""
    return _looked_up(table, step, value, figure, below=False)


def _looked_up(table: pl.DataFrame, step: str, value: pl.Expr, figure: pl.Expr, *, below: bool) -> pl.Expr:
    steps, values = table.sort(step).select(col(step).cast(pl.Float64), value.alias("value"))
    if steps.is_empty():
        return pl.when(figure.is_null() & figure.is_not_null()).then(pl.lit(None, values.dtype))
    found = pl.lit(steps).search_sorted(figure.cast(pl.Float64), side="right" if below else "left").cast(pl.Int64)
    return pl.when(figure.is_not_null()).then(_at(values, found - 1 if below else found))


def continued(table: pl.DataFrame, step: str, value: pl.Expr, figure: pl.Expr, *, downwards: bool = False) -> pl.Expr:
    """Like `row_below`, but past the top (and the bottom, if asked) the table goes on at its last step."""
    found = row_below(table, step, value, figure)
    rows = table.sort(step).select(step, value.alias("value")).rows()
    if len(rows) > 1:
        (before, lower), (last, highest) = rows[-2:]
        found += (figure - last).clip(lower_bound=0) // (last - before) * (highest - lower)
    if len(rows) > 1 and downwards:
        (first, lowest), (after, higher) = rows[:2]
        found += (figure - first).clip(upper_bound=0) // (after - first) * (higher - lowest)
    return found
