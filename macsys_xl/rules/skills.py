"""Skills and spells: their price, and the number to roll."""

import polars as pl

from macsys_xl.rules.arithmetic import continued, if_so, mapped, share_down, whole
from macsys_xl.rules.retrofit import retrofit_law, with_retrofit
from macsys_xl.rules.stats import stat_named
from macsys_xl.tables.laws import Law, Row
from macsys_xl.tables.rulebook import Rulebook

col = pl.col


def _is_spell() -> pl.Expr:
    return col("type") == "Spell"


def associated_stat() -> pl.Expr:
    """DX for a physical skill and IQ for the rest, unless Skill List names another."""
    return pl.coalesce(
        "stat", pl.when(col("type") == "Physical").then(pl.lit("DX")).when(col("type").is_not_null()).then(pl.lit("IQ"))
    )


def table_cost(relative_level: pl.Expr, rules: Rulebook) -> dict[str, pl.Expr]:
    """The price of a level above the stat, by the columns `type` and `difficulty`, and the highest of the cheapest
    levels.
    """
    spell_floor = rules.settings["Least spell cost"]
    costs, cheapest = [pl.lit(None, pl.Float64)], [pl.lit(None, pl.Int64)]
    for (kind, difficulty), prices in rules.ladder("Skill Costs").group_by("type", "difficulty"):
        is_this = (col("type").replace("Spell", "Mental") == kind) & (col("difficulty") == difficulty)
        costs.append(pl.when(is_this).then(continued(prices, "relative_level", col("cost"), relative_level)))
        levels = prices["relative_level"]
        for_spells = levels.filter(prices["cost"] <= spell_floor).max() or levels.min()
        cheapest.append(pl.when(is_this).then(pl.when(_is_spell()).then(for_spells).otherwise(levels.min())))
    cost = pl.coalesce(costs)
    return {
        "table_cost": pl.when(_is_spell()).then(cost.clip(lower_bound=spell_floor)).otherwise(cost),
        "cheapest_level": pl.coalesce(cheapest),
    }


def standing_bonuses(rules: Rulebook) -> dict[str, pl.Expr]:
    """Eidetic Memory adds to spells, and a high IQ to gun skills."""
    settings = rules.settings
    for_iq = (col("iq") >= settings["IQ for +1 to guns"]).cast(pl.Int64) + (col("iq") >= settings["IQ for +2 to guns"])
    return {
        "spell_bonus": if_so(_is_spell(), whole(col("trait_spell_rolls"))),
        "gun_bonus": if_so(col("gun") & settings["IQ bonus to gun skills"], for_iq),
    }


def default_level(rules: Rulebook) -> pl.Expr:
    """An unlearnt skill is its stat less 4, 5 or 6."""
    settings = rules.settings
    penalties = {name: settings[f"{name} default"] for name in ("Easy", "Average", "Hard")}
    penalty = mapped(col("difficulty"), penalties | {"Very Hard": penalties["Hard"]}, pl.Int64)
    return stat_named(associated_stat()).clip(upper_bound=settings["Highest stat for defaults"]) - penalty


def active_defense(roll: pl.Expr, share: str) -> pl.Expr:
    """Parry or Block: a share of the roll, plus Combat Reflexes."""
    return share_down(roll, share) + whole(col("trait_active_defenses"))


def priced(skills: pl.DataFrame, rules: Rulebook) -> pl.DataFrame:
    """Compare the level to the associated stat, and look the difference up.

    Each level of Magery adds to IQ for spells.
    """
    typed_base, offset = col("level").struct.field("base"), col("level").struct.field("offset").cast(pl.Int64)
    follows = pl.when(typed_base.is_null()).then(0).when(typed_base == "base").then("base_level")
    skills = (
        skills.with_columns(stat=associated_stat(), magery=if_so(_is_spell(), whole(col("trait_magery"))))
        .with_columns(stat_level=stat_named(col("stat")), level_base=typed_base)
        .with_columns(base_level=col("stat_level") + col("magery"))
        .with_columns(level=offset + follows.when(typed_base == col("stat")).then("stat_level"))
        .with_columns(relative_level=col("level") - col("base_level"), **standing_bonuses(rules))
        .with_columns(
            **table_cost(col("relative_level"), rules), roll=col("level") + col("spell_bonus") + col("gun_bonus")
        )
    )
    memory = pl.lit(2.0).pow(if_so(col("type") == "Mental", col("trait_mental_skill_halvings")))
    to_the_half_point_above = (col("table_cost") * 2 / memory).ceil() / 2
    skills = skills.with_columns(
        price=pl.when(~col("broken") & (col("owner_kind") == "character")).then(to_the_half_point_above),
        parry=active_defense(col("roll"), "parry"),
        block=active_defense(col("roll"), "block"),
        lowest_level=col("base_level") + col("cheapest_level"),
    )
    return with_retrofit(skills, pl.lit("Skill"), rules)


def _too_low(row: Row) -> str:
    """A spreadsheet stores +2 as 2."""
    level, lowest = row["level"], row["lowest_level"]
    meant_relative = (
        f", or type {row['stat']}+{level} if that was meant" if not row["level_base"] and level <= 4 else ""
    )
    return f"{row['label']} {level} costs as much as {lowest} would. Raise it to {lowest}{meant_relative}."


def laws(rules: Rulebook) -> list[Law]:
    of_a_character, kept = col("owner_kind") == "character", ~col("retrofit")
    has_prices = col("cheapest_level").is_not_null() | rules.ladder("Skill Costs").is_empty()
    return [
        Law(
            "not-allowed",
            "owner",
            ~of_a_character,
            "Only characters have skills, and {owner_name} is not on Characters. Give {label} to the pilot.",
        ),
        Law(
            "bad-value",
            "level",
            ~col("level_base").is_in(["base"]) & (col("level_base") != col("stat")),
            "{label} is based on {stat}, not on {level_base}. Type the level relative to {stat}, or as a number.",
        ),
        Law(
            "unknown-name",
            "skill",
            ~col("broken") & ~has_prices,
            "Skill Costs has no prices for a {type} {difficulty} skill such as {label}. Add them there.",
        ),
        Law("duplicate", "skill", col("repeated"), "{owner_name} has {label} on more than one row. Keep one."),
        retrofit_law(rules),
        Law(
            "skill-too-low",
            "level",
            kept & (col("level") < col("lowest_level")),
            _too_low,
        ),
        Law(
            "no-effect",
            "skill",
            kept & _is_spell() & (col("magery") == 0) & (col("owner_class") != "Mage") & ~col("unsure_traits"),
            "{owner_name} has no Magery to cast {label} with. Add Magery, or drop the spell.",
        ),
    ]
