"""Components: armor, computers, sensors, accessories, jets and battlesuit upgrades."""

import polars as pl

from macsys_xl.rules import loadout
from macsys_xl.rules.levels import effect_sizes, level_laws, list_price
from macsys_xl.tables.laws import Law, Row
from macsys_xl.tables.rulebook import Rulebook

col = pl.col
BEST_OF = ("Flight",)  # two ways to fly do not add up


def priced(components: pl.DataFrame, rules: Rulebook) -> pl.DataFrame:
    is_mecha = col("owner_kind") == "mecha"
    fits = pl.coalesce(
        pl.when(col("for") == taker).then(owner_is)
        for taker, owner_is in {
            "Mecha": is_mecha,
            "Tek mecha": is_mecha & col("tek_mecha"),
            "Machinist mecha": is_mecha & ~col("tek_mecha"),
            "Battlesuit": (col("owner_kind") == "character") & (col("owner_class") == "Mage"),
        }.items()
    )
    return loadout.paid(
        components.with_columns(list_price=list_price(col("qty")), fits=fits, **effect_sizes(col("qty"))), rules
    )


def _refusal(row: Row) -> str:
    name, owner = row["entry"], row["owner_name"]
    if row["for"] == "Battlesuit":
        return f"{name} is for a mage's battlesuit, and {owner} is no mage. Give it to a mage, or delete the row."
    if row["owner_kind"] != "mecha":
        return f"{name} is for mecha, and {owner} is a character. Put the mecha's name in Owner."
    return f"{name} is for {row['for'].lower()} only, and {owner} is of the other Type. Delete the row."


def laws(rules: Rulebook) -> list[Law]:
    kept, known = ~col("retrofit"), col("entry").is_not_null()
    return [
        Law("not-allowed", "item", kept & col("build").is_not_null() & ~col("fits"), _refusal),
        *(
            Law(
                "not-allowed",
                column,
                kept & known & col(column).is_not_null(),
                f"{column.title()} is for weapons, and {{entry}} is none. Clear this cell.",
            )
            for column in ("link", "ammo", "mods")
        ),
        *level_laws("item", "qty", "unsure_loadout"),
        *loadout.laws(rules),
        Law(
            "no-effect",
            "item",
            kept
            & (col("effect") == "Frame relief")
            & col("second_effect").is_null()
            & (col("frame_dodge_penalty") == 0),
            "{entry} eases a heavy frame's Dodge penalty, and {owner_name} has none. Drop it to save {price} points.",
        ),
        Law(
            "no-effect",
            "item",
            kept
            & col("fits")
            & (col("effect") == "Jump")
            & (col("gear_flight") > 0)
            & rules.settings["Flight includes jump"],
            "{owner_name} flies, and so can already jump. Drop {entry} to save {price} points.",
        ),
        Law(
            "no-effect",
            "item",
            kept & (col("effect") == "Flight") & (col("effect_size") < col("gear_flight")),
            "{owner_name} already flies faster than {entry} would. Drop it to save {price} points.",
        ),
    ]
