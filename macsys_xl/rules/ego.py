"""Tek mecha and Ego."""

import polars as pl

from macsys_xl.rules.arithmetic import if_so, whole
from macsys_xl.rules.mecha import too_low
from macsys_xl.rules.stats import stat_cost
from macsys_xl.tables.laws import Law
from macsys_xl.tables.rulebook import Rulebook

col = pl.col
USUAL_STAT = 10  # the level of the attribute table that costs nothing


def derived(mecha: pl.DataFrame, rules: Rulebook) -> pl.DataFrame:
    """Only tek mecha have an ego score."""
    raises = _raises(rules)
    base_ego = sum((col(name) for name in raises), start=pl.lit(rules.settings["Base EGO"]))
    return (
        mecha.with_columns(**raises, typed_ego=col("ego"), lost_credit=_lost_credit(rules))
        .with_columns(base_ego=pl.when(col("type") == "Tek").then(base_ego))
        .with_columns(ego_above_base=_above_base())
        .with_columns(ego=col("base_ego") + col("ego_above_base"), ego_cost=_cost(rules))
    )


def _lost_credit(rules: Rulebook) -> pl.Expr:
    """No mecha may gain more than 25 effective points from personality disadvantages."""
    return (col("disadvantage_points") - int(rules.settings["Personality credit limit"])).clip(lower_bound=0)


def _raises(rules: Rulebook) -> dict[str, pl.Expr]:
    """The base EGO is increased by 1 for:"""
    settings = rules.settings
    jumps = (col("gear_jump") > 0) | (col("flies") & settings["Flight includes jump"])
    return {
        # every 20 points spent on weapons systems;
        "ego_for_weapons": whole(col("weapon_points") // settings["Weapon points per EGO"]),
        # every 30 points spent on armor;
        "ego_for_armor": whole(col("armor_points") // settings["Armor points per EGO"]),
        # having a heavy or extra-heavy frame;
        "ego_for_frame": col("frame_base_ego"),
        # being jump-capable;
        "ego_for_jumping": if_so(jumps, settings["EGO for jumping"]),
        # being flight-capable, cumulative with being jump-capable;
        "ego_for_flying": if_so(col("flies"), settings["EGO for flying"]),
        # and whatever a GM's own components add.
        "ego_for_components": whole(col("gear_base_ego")),
    }


def _above_base() -> pl.Expr:
    """A blank EGO is the base, `base-1` follows it, and a number stays where it is."""
    base, offset = col("typed_ego").struct.field("base"), col("typed_ego").struct.field("offset").cast(pl.Int64)
    return (
        pl.when(col("ego_bad"))
        .then(None)
        .when(offset.is_null())
        .then(0)
        .when(base.is_not_null())
        .then(offset)
        .otherwise(offset - col("base_ego"))
    )


def _cost(rules: Rulebook) -> pl.Expr:
    """The costs are reversed: high ego is worth points, and low ego costs them.

    The base's own increase is worth none.
    """
    cost = 0 - stat_cost(USUAL_STAT + col("ego_above_base"), rules)
    return pl.when(col("type") == "Machinist").then(0.0).otherwise(cost)


def laws(rules: Rulebook) -> list[Law]:
    return [
        too_low("EGO", rules.settings["Least mecha stat"]),
        Law(
            "not-allowed",
            "ego",
            (col("type") == "Machinist") & col("typed_ego").is_not_null(),
            "Only tek mecha have EGO, and {name} is a machinist mecha. Clear EGO, or set Type to Tek.",
        ),
        Law(
            "credit-capped",
            "name",
            (col("type") == "Tek") & (col("lost_credit") > 0),
            "{name}'s disadvantages are worth {disadvantage_points} points, of which {lost_credit} are over the limit "
            f"of {rules.settings['Personality credit limit']} and gain nothing. Drop one, or keep it for the story.",
        ),
    ]
