"""Mages and battlesuits."""

import polars as pl

from macsys_xl.rules.arithmetic import lesser, whole
from macsys_xl.rules.mecha import capped_defense
from macsys_xl.tables.laws import Law, literal
from macsys_xl.tables.rulebook import Rulebook

col = pl.col


def derived(characters: pl.DataFrame, rules: Rulebook) -> pl.DataFrame:
    """Every mage has a suit. For the other classes its figures are null."""
    settings = rules.settings
    dodge = lesser(col("free_move"), col("suit_roll") // settings["Dodge divisor"])
    dodge = whole(dodge + col("trait_active_defenses") + col("gear_dodge")).clip(lower_bound=0)
    pd = whole(settings["Suit PD"] + col("gear_pd"))
    mph_per_move = settings["Suit MPH per Move"] + col("gear_suit_speed")
    suit = {
        "suit_mph_per_move": mph_per_move,
        "suit_mph": col("free_move") * mph_per_move + col("gear_mph"),
        "suit_pd": pd,
        "suit_dr": whole(settings["Suit DR"] + col("gear_suit_dr")),
        "suit_energy_dr": whole(col("gear_suit_energy_dr")),
        "suit_dodge": dodge,
        "suit_defense": capped_defense(dodge, pd, rules),
        "suit_sensor_miles": pl.lit(settings["Sensor miles"]),
        "suit_roll": col("suit_roll"),
    }
    return characters.with_columns(
        pl.when(col("class") == "Mage").then(figure).alias(name) for name, figure in suit.items()
    )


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
