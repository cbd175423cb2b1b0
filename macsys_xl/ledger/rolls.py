"""What a character rolls with a given skill, learnt or not."""

import polars as pl

from macsys_xl.ledger.joins import beside
from macsys_xl.rules import skills as skill_rules
from macsys_xl.rules.arithmetic import if_so, whole
from macsys_xl.tables.rulebook import Rulebook

col = pl.col
STUDENT = (
    "st",
    "dx",
    "iq",
    "ht",
    "trait_magery",
    "trait_mental_skill_halvings",
    "trait_spell_rolls",
    "trait_active_defenses",
)


class Rolls:
    def __init__(self, characters: pl.DataFrame, skills: pl.DataFrame, rules: Rulebook) -> None:
        self._rules = rules
        self._characters = characters.select("build", *STUDENT, "trait_tek_aptitude", "unsure_skills")
        self._learnt = skills.filter("active").select("build", "entry", "level")
        self._listed = rules.table("Skill List").select(
            "type", "difficulty", "stat", "gun", "aptitude", "parry", entry="name", listed=True
        )

    def add(self, rows: pl.DataFrame, name: str, who: str, skill: pl.Expr, attuned: pl.Expr) -> pl.DataFrame:
        """Rows with the roll `name` of the character in the column `who`, and its terms as `<name>_level` and so on."""
        asked = rows.with_columns(entry=skill, in_tune=attuned).select("entry", "in_tune", build=who)
        learnt = self._learnt.filter(col("entry").is_in(asked["entry"].unique().implode()))
        best = learnt.group_by("build", "entry").agg(col("level").max()).with_columns(learnt=True)
        asked = (
            beside(asked, self._characters, *self._characters.columns[1:])
            .join(best, on=["build", "entry"], how="left", maintain_order="left")
            .join(self._listed, on="entry", how="left", maintain_order="left")
        )
        someone, unlearnt = col("build").is_not_null(), col("learnt").is_null()
        asked = asked.with_columns(
            **skill_rules.standing_bonuses(self._rules),
            level=pl.when(unlearnt).then(skill_rules.default_level(self._rules)).otherwise("level"),
            aptitude=if_so(col("in_tune") & col("aptitude"), whole(col("trait_tek_aptitude"))),
            unlisted=someone
            & col("entry").is_not_null()
            & col("listed").is_null()
            & (self._rules.spellings("Skill List") is not None),
        ).with_columns(roll=col("level") + col("spell_bonus") + col("gun_bonus") + col("aptitude"))
        untrained = someone & unlearnt & col("roll").is_not_null() & ~col("unsure_skills")
        parry = skill_rules.active_defense(col("roll"), "parry")
        terms = asked.with_columns(parry=parry, default=unlearnt, untrained=untrained).select(
            col("roll").alias(name),
            col("level", "default", "gun_bonus", "aptitude", "parry", "untrained", "unlisted").name.prefix(f"{name}_"),
        )
        return rows.with_columns(terms)
