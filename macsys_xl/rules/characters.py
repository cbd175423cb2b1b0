"""Characters: what their stats cost, what follows from them, and what each class needs."""

import polars as pl

from macsys_xl.rules.arithmetic import row_above, whole
from macsys_xl.rules.stats import CHARACTER_STATS, stat_cost, strength_damage
from macsys_xl.tables.laws import Law, literal
from macsys_xl.tables.rulebook import Rulebook

col = pl.col


def derived(characters: pl.DataFrame, rules: Rulebook) -> pl.DataFrame:
    """Move is Basic Speed rounded down, less encumbrance. Dodge is Move."""
    least = rules.settings["Least Move"]
    return (
        characters.with_columns(**_stat_costs(rules), **_from_stats(rules), **_encumbrance(rules))
        .with_columns(free_move=whole(col("basic_speed") + col("trait_move")).clip(lower_bound=least))
        .with_columns(move=(col("free_move") - col("move_penalty")).clip(lower_bound=least))
        .with_columns(dodge=col("move") + whole(col("trait_active_defenses")))
    )


def _stat_costs(rules: Rulebook) -> dict[str, pl.Expr]:
    """There are four stats: Strength, Dexterity, Intelligence and Health."""
    return {f"{stat.lower()}_cost": stat_cost(col(stat.lower()), rules) for stat in CHARACTER_STATS}


def _from_stats(rules: Rulebook) -> dict[str, pl.Expr]:
    """Damage follows ST. Basic Speed is (DX + HT) / 4. Will is IQ, hit points are HT, and Fatigue is ST."""
    return {
        **strength_damage(col("st"), rules),
        "basic_speed": (col("dx") + col("ht")) / rules.settings["Basic Speed divisor"],
        "will": whole(col("iq") + col("trait_will")),
        "hp": whole(col("ht") + col("trait_hp")),
        "fatigue": whole(col("st") + col("trait_fatigue")),
    }


def _encumbrance(rules: Rulebook) -> dict[str, pl.Expr]:
    """A load is measured in pounds for each point of ST. Nobody carries more than the last level."""
    levels, load_per_st = rules.ladder("Encumbrance"), col("load") / col("st")
    return {
        "encumbrance": row_above(levels, "pounds_per_st", col("name"), load_per_st),
        "move_penalty": row_above(levels, "pounds_per_st", col("move_penalty"), load_per_st),
        "most_load": col("st") * pl.lit(levels["pounds_per_st"].max(), pl.Float64),
    }


def laws(rules: Rulebook) -> list[Law]:
    limit = rules.settings["Disadvantage limit"]
    return [
        *(
            Law(
                "missing-requirement",
                "class",
                (col("class") == name) & (col(figure) <= 0) & ~col("unsure_traits"),
                f"{{name}} is a {name.lower()} and needs {trait}. Add it on Traits, or change the class.",
            )
            for name, figure, trait in (
                ("Mage", "trait_magery", "Magery"),
                ("Tek", "trait_tek_aptitude", "Tek Aptitude"),
            )
        ),
        Law(
            "disadvantage-limit",
            "name",
            col("disadvantage_points") > limit,
            f"{{name}} gains {{disadvantage_points}} points from disadvantages, over the limit of {literal(limit)}. "
            "Drop one, or ask the GM.",
        ),
        Law(
            "overloaded",
            "load",
            col("load") > col("most_load"),
            "{name} can carry {most_load} lb at most, and has {load}. Lower Load or raise ST.",
        ),
    ]
