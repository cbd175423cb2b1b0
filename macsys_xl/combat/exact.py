"""Every way that a volley can end, with its chance. Nothing here is sampled."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from math import fsum
from typing import NamedTuple

import polars as pl

from macsys_xl.combat.attack import Attack, Field
from macsys_xl.combat.bursts import Landing
from macsys_xl.combat.damage import Blow, burn, strike
from macsys_xl.combat.fighter import Fighter
from macsys_xl.errors import MacsysError

col = pl.col
MOST_CASES = 300_000_000
_CASES_AT_ONCE = 2_000_000  # bounds the memory
_CASES_A_STRIKE = 100  # one call of `strike` takes as long as so many cases
_ARMOR, _EFFECTS = ["standard", "ablative"], ["stunned", "gone"]


class Ending(NamedTuple):
    """Of some attacks, apart from their damage."""

    hits: int
    stunned: bool
    gone: int  # the weapons that exploded


@dataclass(frozen=True)
class Outcome:
    injuries: dict[int, float]  # all that is past what destroys the target counts as the first such figure
    mean_injury: float
    mean_burning: float  # in later turns
    shutdown: float  # or worse
    explosion: float
    stunned: float
    weapon_lost: float


def outcome(attacks: Sequence[Attack], target: Fighter, field: Field) -> Outcome:
    """Of these attacks in turn on an undamaged target. Each hit meets the armor that the last one left."""
    volley = _Volley(target, field)
    for blow, alike in groupby(attacks, key=lambda attack: attack.blow):
        volley.suffer(blow, list(alike))
    volley.explode()
    cases = volley.cases
    injuries = dict(cases.group_by("injury").agg(col("chance").sum()).sort("injury").rows())
    return Outcome(
        injuries,
        volley.injury,
        volley.burning,
        fsum(chance for injury, chance in injuries.items() if injury >= target.hp),
        fsum(chance for injury, chance in injuries.items() if target.explodes_at(injury)),
        fsum(cases.filter("stunned")["chance"]),
        fsum(cases.filter(col("gone") != 0)["chance"]),
    )


class _Volley:
    """`cases` holds the chance of each state of the target: its armor, its injury and the side effects."""

    def __init__(self, target: Fighter, field: Field) -> None:
        self._target, self._field = target, field
        self._ruin = target.hp + (0 if target.hard_death is None else target.hard_death + 1)
        self._work = 0
        self._strikes = cache(self._struck)
        start = {"standard": target.standard, "ablative": target.ablative, "stunned": False, "gone": 0, "injury": 0}
        self.cases = pl.DataFrame([start | {"chance": 1.0}])
        self.injury = self.burning = 0.0  # their means so far

    def suffer(self, blow: Blow, attacks: list[Attack]) -> None:
        """Hits that are alike can be dealt one after another, whichever shot group they come from."""
        endings = [
            (stunned, gone, *ending, chance)
            for stunned, gone in self.cases.select(_EFFECTS).unique().rows()
            for ending, chance in self._endings(attacks, Ending(0, stunned, gone)).items()
        ]
        names = [*_EFFECTS, "hits", "then_stunned", "then_gone", "share"]
        by_hits = pl.DataFrame(endings, names, orient="row").partition_by("hits", as_dict=True)
        cases, ended = self.cases, self.cases.clear()
        lasting = {
            it: fsum(row[-1] for row in endings if row[:2] == endings[0][:2] and row[2] == it) for (it,) in by_hits
        }
        for hits in range(max(lasting) + 1):
            if hits:
                cases = self._hit(cases, blow, fsum(chance for it, chance in lasting.items() if it >= hits))
            if hits in lasting:
                here = cases.join(by_hits[hits,], on=_EFFECTS).with_columns(
                    stunned="then_stunned", gone="then_gone", chance=col("chance") * col("share")
                )
                self._count(len(here) + len(ended))
                ended = _summed([ended, here.select(ended.columns)])
        self.cases = ended

    def explode(self) -> None:
        """Explosions meet no armor, so their damage can be added last, when there are far fewer cases."""
        cases = _summed([self.cases.drop(_ARMOR)])
        blast = pl.DataFrame(dict(zip(("done", "share"), self._field.explosion, strict=False)))
        for index, weapon in enumerate(self._target.weapons):
            lost = (col("gone") & 1 << index) != 0
            if not weapon.cased:
                self._count(len(cases.filter(lost)) * len(blast))
                hurt = cases.filter(lost).join(blast, how="cross")
                self.injury += float((hurt["chance"] * hurt["share"] * hurt["done"]).sum())
                cases = _summed([cases.filter(~lost), self._injured(hurt).select(cases.columns)])
        self.cases = cases

    def _endings(self, attacks: list[Attack], start: Ending) -> dict[Ending, float]:
        found = {start: 1.0}
        for attack in attacks:
            for landings in attack.burst.groups:
                self._count(len(found) * len(landings) * _CASES_A_STRIKE)
                before, found = found, defaultdict(float)
                for so_far, chance in before.items():
                    for landing in landings:
                        for ending, share in self._landed(attack, landing, so_far):
                            if share:
                                found[ending] += chance * landing.chance * share
        return found

    def _landed(self, attack: Attack, landing: Landing, before: Ending) -> Iterator[tuple[Ending, float]]:
        if not landing.hits:
            yield before, 1.0
        elif attack.at_generator:
            yield before, 1 - attack.dur_fails
            yield _losing(before, self._target.generator(before.gone)), attack.dur_fails
        else:
            hit, shock = before._replace(hits=before.hits + landing.hits), attack.shocks * landing.critical
            shocked = hit._replace(stunned=hit.stunned or self._field.settings["Shock turns"] > 0)
            for ending, share in (
                (hit, 1 - shock),
                (shocked, shock * (1 - self._field.sets_off)),
                (_losing(shocked, self._target.store(hit.gone)), shock * self._field.sets_off),
            ):
                yield ending, share * (1 - attack.emp_stuns)
                yield ending._replace(stunned=True), share * attack.emp_stuns

    def _hit(self, cases: pl.DataFrame, blow: Blow, happens: float) -> pl.DataFrame:
        """After one more hit, which comes with the chance `happens`."""
        armors = cases.group_by(_ARMOR).agg(col("chance").sum())
        rolls = len(blow.damage.values)
        self._count((len(cases) + len(armors) * _CASES_A_STRIKE // 10) * rolls)
        names = [*_ARMOR, "done", "then_standard", "then_ablative", "burning", "share"]
        rows = [row for armor in armors.select(_ARMOR).rows() for row in self._strikes(blow, *armor)]
        strikes = pl.DataFrame(rows, names, orient="row")
        means = strikes.join(armors, on=_ARMOR).select((col("done", "burning") * col("share") * col("chance")).sum())
        self.injury += happens * means["done"].item()
        self.burning += happens * means["burning"].item()
        after = cases.clear()
        for some in cases.iter_slices(max(_CASES_AT_ONCE // rolls, 1)):
            worn = some.join(strikes, on=_ARMOR).with_columns(standard="then_standard", ablative="then_ablative")
            after = _summed([after, self._injured(worn).select(after.columns)])
        return after

    def _struck(self, blow: Blow, standard: int, ablative: int) -> list[tuple[float, ...]]:
        self._count(len(blow.damage.values) * _CASES_A_STRIKE)
        found: dict[tuple[int, int, int], float] = defaultdict(float)
        for damage, chance in zip(blow.damage.values, blow.damage.chances, strict=True):
            found[strike(damage, blow, standard, ablative)] += chance
        return [(standard, ablative, *it, burn(it[0], blow) * blow.burn_turns, share) for it, share in found.items()]

    def _injured(self, cases: pl.DataFrame) -> pl.DataFrame:
        injury = (col("injury") + col("done")).clip(upper_bound=self._ruin)
        return cases.with_columns(injury=injury, chance=col("chance") * col("share"))

    def _count(self, cases: int) -> None:
        self._work += cases
        if self._work > MOST_CASES:
            raise MacsysError(
                f"This volley can end in too many ways to count: the limit is {MOST_CASES:,}. "
                "Pick another with --weapon, or simulate it with `macsys-xl duel`."
            )


def _losing(ending: Ending, weapon: int | None) -> Ending:
    return ending if weapon is None else ending._replace(gone=ending.gone | 1 << weapon)


def _summed(cases: list[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(cases).group_by(pl.exclude("chance")).sum()
