"""Characters of The Robotic Age, whose players type each price."""

import polars as pl

from macsys_xl.rules.extended_range import with_bands
from macsys_xl.rules.retrofit import retrofit_law, with_retrofit
from macsys_xl.tables.laws import Law
from macsys_xl.tables.rulebook import Rulebook

col = pl.col


def priced(purchases: pl.DataFrame, rules: Rulebook) -> pl.DataFrame:
    purchases = with_retrofit(purchases.with_columns(price="cost", label="item"), col("kind"), rules)
    return with_bands(purchases, col("power_level"), col("range"), rules)


def laws(rules: Rulebook) -> list[Law]:
    return [
        Law(
            "not-allowed",
            "owner",
            col("owner_kind") != "robotic-age",
            "{owner_name} is not on RA Characters. A MACsys build buys on Traits, Skills and Loadout.",
        ),
        Law("duplicate", "item", col("repeated"), "{owner_name} has {item} on more than one row. Keep one."),
        retrofit_law(rules),
    ]
