"""What weapons and components share: the price that was really paid."""

import polars as pl

from macsys_xl.rules.arithmetic import typed_or
from macsys_xl.rules.retrofit import retrofit_law, with_retrofit
from macsys_xl.tables.laws import Law
from macsys_xl.tables.rulebook import Rulebook

col = pl.col


def paid(rows: pl.DataFrame, rules: Rulebook) -> pl.DataFrame:
    """Points replace the row's `list_price`, and so set its retrofit fee too."""
    price = pl.when(col("entry").is_not_null() | col("custom")).then(typed_or("points", col("list_price")))
    return with_retrofit(rows.with_columns(price=price), pl.lit("Upgrade"), rules)


def laws(rules: Rulebook) -> list[Law]:
    return [
        retrofit_law(rules),
        Law(
            "price-overridden",
            "points",
            col("points") != col("list_price"),
            "This row of {label} lists at {list_price} points and is taken at {points}. "
            "Clear Points to pay the list price.",
        ),
    ]
