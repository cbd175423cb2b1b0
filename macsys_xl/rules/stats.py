"""Stats: their price, and the damage that strength does."""

import polars as pl

from macsys_xl.rules.arithmetic import continued, row_below
from macsys_xl.tables.rulebook import Rulebook

col = pl.col
CHARACTER_STATS = ("ST", "DX", "IQ", "HT")


def stat_cost(level: pl.Expr, rules: Rulebook) -> pl.Expr:
    """The attribute table's price. Past either end the table goes on at its last step."""
    return continued(rules.ladder("Stat Costs"), "level", col("cost"), level, downwards=True)


def stat_named(name: pl.Expr) -> pl.Expr:
    """The value of whichever of a character's stats is named."""
    return pl.coalesce(pl.when(name == stat).then(stat.lower()) for stat in CHARACTER_STATS)


def strength_damage(strength: pl.Expr, rules: Rulebook) -> dict[str, pl.Expr]:
    """Thrust and swing, each as dice and adds."""
    table = rules.ladder("Damage by ST")
    figures = {}
    for blow in ("thrust", "swing"):
        figures[f"{blow}_dice"] = continued(table, "st", col(blow).struct.field("dice"), strength)
        figures[f"{blow}_adds"] = row_below(table, "st", col(blow).struct.field("adds"), strength)
    return figures
