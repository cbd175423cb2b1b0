"""Retrofit, from The Robotic Age: swap something out for a tenth of its price."""

import polars as pl

from macsys_xl.rules.arithmetic import either
from macsys_xl.tables.laws import Law, Row
from macsys_xl.tables.rulebook import Rulebook

col = pl.col
KINDS = {"Upgrade": "upgrades", "Ability": "abilities", "Skill": "skills"}


def fee(price: pl.Expr, rules: Rulebook) -> pl.Expr:
    """Pay 10%, rounded up, of the original cost."""
    return -(-price.clip(lower_bound=0) * int(rules.settings["Retrofit fee percent"]) // 100)


def _designation_may(kind: pl.Expr) -> pl.Expr:
    """Humans and Cyborgs may retrofit upgrades, machines abilities and skills too, and altered humans nothing."""
    return pl.coalesce(pl.when(kind == name).then(f"retrofits_{plural}") for name, plural in KINDS.items())


def with_retrofit(rows: pl.DataFrame, kind: pl.Expr, rules: Rulebook) -> pl.DataFrame:
    """From `price` to `cost`. A retrofitted row is no longer `active`: its price is refunded, and the fee stays spent.

    `kind` is Upgrade, Ability or Skill. A retrofit that is refused does not happen, unless the GM waives the refusal.
    """
    may = pl.lit(rules.settings["Retrofit allowed"]) & _designation_may(kind) & (col("price") > 0)
    happens = col("retrofit") & (may | col("retrofit_waived"))
    return rows.with_columns(
        retrofit_kind=kind,
        retrofit_refused=col("retrofit") & ~may,
        active=~happens.fill_null(col("retrofit")).fill_null(False),
        cost=either(happens, fee(col("price"), rules), col("price")),
    )


def retrofit_law(rules: Rulebook) -> Law:
    def why(row: Row) -> str:
        if not rules.settings["Retrofit allowed"]:
            return "The setting Retrofit allowed is no. Clear this cell, or ask the GM to change it."
        if row["price"] is not None and row["price"] <= 0:
            return f"{row['label']} has no price to refund, so it cannot be retrofitted. Clear this cell."
        what = KINDS[row["retrofit_kind"]]
        return f"{row['owner_name']}'s designation, {row['designation']}, may not retrofit {what}. Clear this cell."

    return Law("retrofit-not-allowed", "retrofit", col("retrofit_refused") & col("build").is_not_null(), why)
