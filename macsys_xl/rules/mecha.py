"""Mecha: their stats, sensors, armor, frame and speed."""

import polars as pl

from macsys_xl.rules.arithmetic import either, greater, if_so, lesser, row_above, row_below, share_down, whole
from macsys_xl.rules.stats import stat_cost, strength_damage
from macsys_xl.tables.laws import Law
from macsys_xl.tables.rulebook import Rulebook

col = pl.col
FEET_PER_YARD = 3


def derived(mecha: pl.DataFrame, rules: Rulebook) -> pl.DataFrame:
    return (
        mecha.with_columns(**_stats(rules), **_sensors(rules), **_armor(), size=size_modifier(col("height"), rules))
        .with_columns(**_structure(rules), **_flight(), **_dodge_terms(rules))
        .with_columns(**_hard_death(rules), dodge=_dodge())
        .with_columns(defense=capped_defense(col("dodge"), col("pd"), rules))
    )


def _stats(rules: Rulebook) -> dict[str, pl.Expr]:
    """Stats cost what a human's do, but STR goes in tens. Speed in miles per hour is SPD x 4."""
    return {
        "str_cost": stat_cost(col("str") // rules.settings["STR per stat level"], rules),
        "spd_cost": stat_cost(col("spd"), rules),
        "dur_cost": stat_cost(col("dur"), rules),
        "mph": col("spd") * rules.settings["MPH per SPD"] + col("gear_mph"),
        **strength_damage(col("str"), rules),
    }


def size_modifier(feet: pl.Expr, rules: Rulebook) -> pl.Expr:
    return row_above(rules.ladder("Size and Range"), "yards", col("size_modifier"), (feet / FEET_PER_YARD).round(5))


def _sensors(rules: Rulebook) -> dict[str, pl.Expr]:
    """A standard array reaches 5 miles, and doublings are cumulative. AESA adds 2 to attack rolls."""
    miles = rules.settings["Sensor miles"]
    return {
        "pesa_miles": miles * pl.lit(2.0).pow(col("gear_pesa_doublings").clip(upper_bound=1000)),
        "aesa_miles": miles * pl.lit(2.0).pow(col("gear_aesa_doublings").clip(upper_bound=1000)),
        "pesa_bonus": whole(col("gear_pesa_bonus")),
        "aesa_bonus": whole(rules.settings["AESA bonus"] + col("gear_aesa_bonus")),
    }


def _armor() -> dict[str, pl.Expr]:
    return {f"dr_{kind}": whole(col(f"gear_{kind}_dr")) for kind in ("standard", "ablative", "mirror")}


def _structure(rules: Rulebook) -> dict[str, pl.Expr]:
    """PD follows the armor. Hit points are DR x 4, modified by the frame; a mirror field counts for neither."""
    solid_dr = col("dr_standard") + col("dr_ablative")
    hp_dr = solid_dr if rules.settings["Ablative counts for HP"] else col("dr_standard")
    pre_frame_hp = whole(hp_dr * rules.settings["HP per DR"] + col("gear_hp"))
    return {
        "pd": whole(row_below(rules.ladder("Passive Defense"), "dr", col("pd"), solid_dr) + col("gear_pd")),
        "hp_dr": hp_dr,
        "pre_frame_hp": pre_frame_hp,
        "hp": share_down(pre_frame_hp, "frame_hp_multiplier"),
    }


def _hard_death(rules: Rulebook) -> dict[str, pl.Expr]:
    """(5 x DUR)% of pre-frame HP below zero; with a light frame, of the modified HP."""
    percent = col("dur") * int(rules.settings["Hard Death percent per DUR"])
    hp = lesser(col("pre_frame_hp"), col("hp"))
    return {"hard_death_hp": hp, "hard_death": hp * percent // 100}


def _flight() -> dict[str, pl.Expr]:
    """Flight is at ground speed, or half of it. Each level of Flight Speed adds another half."""
    flies = col("gear_flight") > 0
    return {
        "flies": flies,
        "airspeed": if_so(flies, col("gear_flight") + col("gear_airspeed")),
        "flight_mph": if_so(flies, col("mph") * (col("gear_flight") + col("gear_airspeed"))),
    }


def _dodge_terms(rules: Rulebook) -> dict[str, pl.Expr]:
    """Composite materials ease the penalty of a heavy frame."""
    divisor = rules.settings["Dodge divisor"]
    return {
        "dodge_by_speed": col("spd") // divisor,
        "dodge_by_pilot": col("piloting") // divisor,
        "frame_penalty": whole(col("frame_dodge_penalty") - col("gear_frame_relief")).clip(lower_bound=0),
        "dodge_bonus": whole(if_so(~col("no_pilot"), col("pilot_active_defenses")) + col("gear_dodge")),
    }


def _dodge() -> pl.Expr:
    """SPD/2 or Piloting/2, whichever is less, except for an attuned tek, who uses the greater."""
    by_speed, by_pilot = col("dodge_by_speed"), col("dodge_by_pilot")
    piloted = either(col("attuned"), greater(by_speed, by_pilot), lesser(by_speed, by_pilot))
    return (either(col("no_pilot"), by_speed, piloted) - col("frame_penalty") + col("dodge_bonus")).clip(lower_bound=0)


def capped_defense(dodge: pl.Expr, pd: pl.Expr, rules: Rulebook) -> pl.Expr:
    """Dodge, including PD, can never exceed 14."""
    return (dodge + pd).clip(upper_bound=rules.settings["Highest defense"])


def too_low(stat: str, least: int) -> Law:
    message = f"{{name}} has {stat} {{{stat.lower()}}}, and a proper mecha has {least} at least. Raise it."
    return Law("stat-too-low", stat.lower(), col(stat.lower()) < least, message)


def laws(rules: Rulebook) -> list[Law]:
    least = rules.settings["Least mecha stat"]
    return [
        too_low("STR", least * rules.settings["STR per stat level"]),
        too_low("SPD", least),
        too_low("DUR", least),
        Law(
            "no-armor",
            "name",
            (col("hp") <= 0) & ~col("unsure_loadout"),
            "{name} has no hit points, since those come from armor. Add some on Loadout.",
        ),
    ]
