"""Weapons: their price with ammunition and mods, their damage, and links between them."""

import polars as pl

from macsys_xl.rules import loadout, mods
from macsys_xl.rules.arithmetic import greater, if_so, share_up
from macsys_xl.rules.extended_range import with_bands
from macsys_xl.tables.laws import Law
from macsys_xl.tables.rulebook import Rulebook

col = pl.col
LONG_RANGE = ["Ballistic", "Beam"]


def priced(weapons: pl.DataFrame, rules: Rulebook) -> pl.DataFrame:
    """A weapon's point value is listed in its table. Mods come after any discount, and are paid per weapon."""
    weapons = (
        mods.fitted(weapons, rules)
        .with_columns(base_price=_discounted(), shots=_capacity(), reloads=_reloads(rules), **_damage())
        .with_columns(list_price=(col("base_price") + col("mods_cost")) * col("qty"))
    )
    ranged = pl.when(col("class") != "Melee").then("max_range")
    return with_bands(loadout.paid(weapons, rules), col("dice"), ranged, rules)


def _has_limited_ammo() -> pl.Expr:
    return col("ammo").is_not_null()


def _discounted() -> pl.Expr:
    """Limited ammunition multiplies one weapon's price by 3/4, 2/3 or 1/2, rounded up."""
    discounted = share_up(col("list_cost"), "ammo_price_share")
    return pl.when(_has_limited_ammo()).then(discounted).when(~col("ammo_bad")).then("list_cost")


def _capacity() -> pl.Expr:
    """Its capacity is 10 shots or 5 x RoF, whichever is higher; if very limited, 5 shots or 3 x RoF."""
    capacity = greater(col("ammo_least_shots"), col("ammo_shots_per_rof") * col("rof"))
    return pl.when(_has_limited_ammo()).then(capacity).otherwise("shots")


def _reloads(rules: Rulebook) -> pl.Expr:
    """Mecha come with one reload, unless the weapon is nonreloadable."""
    carried = pl.when(col("shots").is_not_null()).then(rules.settings["Reloads carried"])
    return pl.when(_has_limited_ammo()).then("ammo_reloads").otherwise(carried)


def _damage() -> dict[str, pl.Expr]:
    """A weapon's own dice, on top of its mecha's swing or thrust where it names one."""
    own = col("damage").struct
    base = own.field("base").fill_null("")
    figures = {
        part: own.field(part) + if_so(base == "sw", col(f"swing_{part}")) + if_so(base == "thr", col(f"thrust_{part}"))
        for part in ("dice", "adds")
    }
    return figures | {"times": own.field("times")}


def linked(weapons: pl.DataFrame, rules: Rulebook) -> pl.DataFrame:
    """n weapons under one label cost 2 x (n-1). The first row of each link carries its `link_cost`."""
    in_link = col("active") & col("link_key").is_not_null() & col("build").is_not_null()
    group, is_launcher = ["build", "link_key"], in_link & (col("class") == "Launcher")
    size = pl.when(in_link).then(
        if_so(in_link, col("qty")).cast(pl.Float64).fill_null(float("nan")).sum().over(group).fill_nan(None)
    )
    first = in_link & (in_link.cum_sum().over(group) == 1)
    return weapons.with_columns(
        link_size=size,
        starts_link=first | col("link_bad"),
        link_cost=pl.when(first).then((size - 1) * rules.settings["Link cost"]),
        first_launcher=is_launcher & (is_launcher.cum_sum().over(group) == 1),
        link_has_others=(in_link & (col("class") != "Launcher")).any().over(group),
    )


def laws(rules: Rulebook) -> list[Law]:
    kept, of_a_mecha = ~col("retrofit"), col("owner_kind") == "mecha"
    dropped = "{entry} needs '%s', which the sheet %s lacks. Add it there, or pick another weapon."
    return [
        Law(
            "not-allowed",
            "owner",
            ~of_a_mecha,
            "{entry} is a mecha's weapon, and {owner_name} is a character. Put the mecha's name in Owner.",
        ),
        Law("unknown-name", "item", kept & col("family_unlisted"), dropped % ("{family}", "Weapon Families")),
        Law("unknown-name", "item", kept & col("weight_unlisted"), dropped % ("{weight}", "Weapon Weights")),
        Law("unknown-name", "item", kept & col("roll_unlisted"), dropped % ("{skill}", "Skill List")),
        *mods.laws(rules),
        Law(
            "not-allowed",
            "ammo",
            kept & col("ammo").is_not_null() & ~col("class").is_in(LONG_RANGE),
            "Limited ammunition is for long-range guns and beams, and {entry} is a {family}. Clear this cell.",
        ),
        Law(
            "bad-link",
            "link",
            col("first_launcher") & col("link_has_others"),
            "Link '{link}' joins {entry} to other weapons, and missiles and rockets link only with each other. "
            "Give it another label, or none.",
        ),
        *loadout.laws(rules),
        Law(
            "no-effect",
            "link",
            (col("link_size") == 1) & ~col("unsure_loadout"),
            "{entry} is the only weapon in link '{link}'. Give another weapon the same label, or clear it.",
        ),
        Law(
            "untrained",
            "item",
            kept & col("roll_untrained"),
            "{pilot_name} has no {skill} and rolls {roll} by default with {entry}. Add it on Skills.",
        ),
    ]
