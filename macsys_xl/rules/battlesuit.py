"""Mages and battlesuits."""

import polars as pl

from macsys_xl.rules.arithmetic import lesser, whole
from macsys_xl.rules.mecha import capped_defense
from macsys_xl.tables.laws import Law, literal
from macsys_xl.tables.rulebook import Rulebook

col = pl.col


def derived(characters: pl.DataFrame, rules: Rulebook) -> pl.DataFrame:
    """Every mage has a suit. For the other classes its figures are null."""
    suit = {**_sensors(rules), **_speed(rules), **_armor(rules), **_defense(rules)}
    return characters.with_columns(
        pl.when(col("class") == "Mage").then(figure).alias(name) for name, figure in suit.items()
    )


def _sensors(rules: Rulebook) -> dict[str, pl.Expr]:
    """Much like a mecha, a suit scans at a standard range of 5 miles."""
    return {"suit_sensor_miles": pl.lit(rules.settings["Sensor miles"])}


def _speed(rules: Rulebook) -> dict[str, pl.Expr]:
    """Its speed in miles per hour is the mage's base Move x 12. Speed Boost adds another multiplier."""
    mph_per_move = rules.settings["Suit MPH per Move"] + col("gear_suit_speed")
    return {"suit_mph_per_move": mph_per_move, "suit_mph": col("free_move") * mph_per_move + col("gear_mph")}


def _armor(rules: Rulebook) -> dict[str, pl.Expr]:
    """It provides DR 65. Armor Plating boosts that, and a Force Screen adds DR against energy weapons only."""
    return {
        "suit_dr": whole(rules.settings["Suit DR"] + col("gear_suit_dr")),
        "suit_energy_dr": whole(col("gear_suit_energy_dr")),
    }


def _defense(rules: Rulebook) -> dict[str, pl.Expr]:
    """It provides PD 6. The Battlesuit skill affects dodging: Dodge is Move or half that skill, whichever is less."""
    pd = whole(rules.settings["Suit PD"] + col("gear_pd"))
    dodge = lesser(col("free_move"), col("suit_roll") // rules.settings["Dodge divisor"])
    dodge = whole(dodge + col("trait_active_defenses") + col("gear_dodge")).clip(lower_bound=0)
    return {
        "suit_roll": col("suit_roll"),
        "suit_pd": pd,
        "suit_dodge": dodge,
        "suit_defense": capped_defense(dodge, pd, rules),
    }


def amplified(spells: pl.DataFrame, rules: Rulebook) -> pl.DataFrame:
    """Attack spells at full energy. A suit multiplies their damage by 100, and the range of missile spells by 100."""
    settings = rules.settings
    in_suit = col("owner_class") == "Mage"
    steps = col("max_energy") // col("energy_step")
    damage_times = pl.when(in_suit).then(settings["Suit damage multiplier"]).otherwise(1)
    range_times = pl.when(in_suit & (col("class") == "Missile")).then(settings["Suit range multiplier"]).otherwise(1)
    return spells.with_columns(
        dice=steps * col("damage").struct.field("dice"),
        adds=steps * col("damage").struct.field("adds"),
        times=col("damage").struct.field("times") * damage_times,
        half_range=col("half_range") * range_times,
        max_range=col("max_range") * range_times,
    )


def laws(rules: Rulebook) -> list[Law]:
    skill, is_mage = literal(rules.settings["Battlesuit skill"]), col("class") == "Mage"
    return [
        Law(
            "unknown-name",
            "class",
            is_mage & col("suit_roll_unlisted"),
            f"A mage's suit needs the skill {skill}, which Skill List lacks. "
            "Add it there, or change the setting Battlesuit skill.",
        ),
        Law(
            "untrained",
            "class",
            is_mage & col("suit_roll_untrained"),
            f"{{name}} has no {skill} skill and rolls {{suit_roll}} by default. Add it on Skills.",
        ),
    ]
