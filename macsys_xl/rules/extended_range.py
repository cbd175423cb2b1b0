"""Extended Range, from The Robotic Age: trade Power Levels for distance."""

import polars as pl

from macsys_xl.tables.rulebook import Rulebook


def extended_range(levels_lost: pl.Expr, normal_range: pl.Expr) -> pl.Expr:
    """Losing one Power Level doubles the range, losing two triples it, and so on."""
    return (levels_lost + 1) * normal_range


def with_bands(rows: pl.DataFrame, power_level: pl.Expr, normal_range: pl.Expr, rules: Rulebook) -> pl.DataFrame:
    """`band_levels` and `band_ranges`, from full power down to Power Level 1. Null where the rule does not apply."""
    if not rules.settings["Extended range"]:
        return rows.with_columns(
            band_levels=pl.lit(None, pl.List(pl.Int64)), band_ranges=pl.lit(None, pl.List(pl.Float64))
        )
    applies = normal_range.is_not_null() & (power_level > 0)
    levels_lost = pl.when(applies).then(pl.int_ranges(0, power_level.fill_null(0)))
    return rows.with_columns(
        band_levels=power_level - levels_lost, band_ranges=extended_range(levels_lost, normal_range)
    )
