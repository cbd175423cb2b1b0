"""Each priced thing as a line of the ledger."""

from collections.abc import Iterator

import polars as pl

from macsys_xl.rules.stats import CHARACTER_STATS

col = pl.col


def _lines(
    rows: pl.DataFrame,
    group: str | pl.Expr,
    item: pl.Expr,
    cost: str,
    *,
    sheet: str | None = None,
    where: pl.Expr | bool = True,
    owner: str = "build",
) -> pl.LazyFrame:
    return (
        rows.lazy()
        .filter(where, col(owner).is_not_null())
        .select(
            build=owner,
            group=pl.lit(group) if isinstance(group, str) else group,
            item=item.fill_null("?"),
            cost=col(cost).cast(pl.Float64),
            sheet=pl.lit(sheet, pl.String),
            row=col("row") if sheet else pl.lit(None, pl.UInt32),
        )
    )


def _stat_lines(rows: pl.DataFrame, *stats: str) -> Iterator[pl.LazyFrame]:
    for stat in stats:
        yield _lines(rows, "Stats", _named(stat, col(stat.lower())), f"{stat.lower()}_cost")


def _named(stat: str, level: pl.Expr) -> pl.Expr:
    return pl.concat_str(pl.lit(stat), level, separator=" ", ignore_nulls=True)


def _row_lines(rows: pl.DataFrame, group: pl.Expr, sheet: str) -> pl.LazyFrame:
    return _lines(rows, pl.when("active").then(group).otherwise(pl.lit("Retrofit")), col("label"), "cost", sheet=sheet)


def ledger_lines(
    characters: pl.DataFrame,
    mecha: pl.DataFrame,
    traits: pl.DataFrame,
    skills: pl.DataFrame,
    components: pl.DataFrame,
    weapons: pl.DataFrame,
    purchases: pl.DataFrame,
) -> pl.LazyFrame:
    """In the order that a stat block lists them."""
    has_ego = (col("type") == "Tek") | col("ego_cost").ne_missing(0)
    kinds = {"Upgrade": "Upgrades", "Ability": "Abilities", "Skill": "Skills"}
    return pl.concat(
        [
            *_stat_lines(characters, *CHARACTER_STATS),
            *_stat_lines(mecha, "STR", "SPD", "DUR"),
            _lines(mecha, "Stats", _named("EGO", col("ego")), "ego_cost", where=has_ego),
            _row_lines(traits, pl.lit("Traits"), "Traits"),
            _lines(mecha, "Traits", pl.lit("Credit over the limit"), "lost_credit", where=col("lost_credit") > 0),
            _row_lines(
                skills, pl.when(col("type") == "Spell").then(pl.lit("Spells")).otherwise(pl.lit("Skills")), "Skills"
            ),
            _lines(
                mecha, "Mecha", col("name"), "pilot_pays", where=col("personal").fill_null(True), owner="pilot_build"
            ),
            _lines(mecha, "Frame", pl.format("{} frame", col("frame").fill_null("Unknown")), "frame_cost"),
            _row_lines(components, col("group").fill_null("Accessories"), "Loadout"),
            _row_lines(weapons, pl.lit("Weapons"), "Loadout"),
            _lines(weapons, "Weapons", pl.format("Link: {}", "link"), "link_cost", where=col("starts_link")),
            _row_lines(purchases, col("kind").replace(kinds).fill_null("Upgrades"), "RA Purchases"),
        ]
    )
