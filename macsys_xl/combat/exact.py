"""Every way that a volley can end, with its chance. Nothing here is sampled."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import fsum
from typing import NamedTuple

from macsys_xl.combat.attack import Attack, Field
from macsys_xl.combat.bursts import Landing
from macsys_xl.combat.damage import burn, strike
from macsys_xl.combat.fighter import Fighter
from macsys_xl.errors import MacsysError

MOST_CASES = 20_000_000


class Condition(NamedTuple):
    standard: int
    ablative: int
    gone: int = 0  # the weapons that exploded
    stunned: bool = False


class Change(NamedTuple):
    chance: float
    injury: int
    burning: int
    condition: Condition


Cases = dict[Condition, dict[int, float]]  # the chance of each injury


@dataclass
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
    cases: Cases = {Condition(target.standard, target.ablative): {0: 1.0}}
    for attack in attacks:
        for landings in attack.burst.groups:
            cases = volley.after_group(cases, attack, landings)
    injuries: dict[int, float] = defaultdict(float)
    for chances in cases.values():
        for injury, chance in chances.items():
            injuries[injury] += chance
    return Outcome(
        dict(sorted(injuries.items())),
        volley.injury,
        volley.burning,
        fsum(chance for injury, chance in injuries.items() if injury >= target.hp),
        fsum(chance for injury, chance in injuries.items() if target.explodes_at(injury)),
        fsum(fsum(chances.values()) for condition, chances in cases.items() if condition.stunned),
        fsum(fsum(chances.values()) for condition, chances in cases.items() if condition.gone),
    )


class _Volley:
    def __init__(self, target: Fighter, field: Field) -> None:
        self._target, self._field = target, field
        self._ruin = target.hp + (0 if target.hard_death is None else target.hard_death + 1)
        self._work = 0
        self.injury = self.burning = 0.0  # their means so far

    def after_group(self, before: Cases, attack: Attack, landings: list[Landing]) -> Cases:
        after: Cases = {}
        _mix(after, before, fsum(it.chance for it in landings if not it.hits))
        landed: Cases = {}
        if attack.at_generator:
            chance = fsum(it.chance for it in landings if it.hits)
            _mix(landed, self._changed(before, {it: self._at_generator(it, attack) for it in before}, chance), chance)
        for critical in () if attack.at_generator else (False, True):
            ends, cases = [it for it in landings if it.critical == critical], before
            for hit in range(1, max((it.hits for it in ends), default=0) + 1):
                changes = {it: self._hit(it, attack, critical=critical and hit == 1) for it in cases}
                cases = self._changed(cases, changes, fsum(it.chance for it in ends if it.hits >= hit))
                _mix(landed, cases, fsum(it.chance for it in ends if it.hits == hit))
        for condition, injuries in landed.items():
            _mix(after, {condition: injuries}, 1 - attack.emp_stuns)
            _mix(after, {condition._replace(stunned=True): injuries}, attack.emp_stuns)
        return after

    def _changed(self, cases: Cases, changes: dict[Condition, Iterator[Change]], happens: float) -> Cases:
        after: Cases = defaultdict(lambda: defaultdict(float))
        for condition, injuries in cases.items():
            weight, ruin = happens * fsum(injuries.values()), self._ruin
            for chance, injury, burning, changed in changes[condition]:
                self.injury += weight * chance * injury
                self.burning += weight * chance * burning
                sums = after[changed]
                for so_far, before in injuries.items():
                    total = so_far + injury
                    sums[total if total < ruin else ruin] += before * chance
                self._work += len(injuries) + 10  # a change costs as much as ten sums
            if self._work > MOST_CASES:
                raise MacsysError(
                    f"This volley can end in too many ways to count: the limit is {MOST_CASES:,}. "
                    "`macsys-xl duel` simulates it."
                )
        return after

    def _hit(self, condition: Condition, attack: Attack, *, critical: bool) -> Iterator[Change]:
        blow = attack.blow
        for damage, chance in zip(blow.damage.values, blow.damage.chances, strict=True):
            injury, standard, ablative = strike(damage, blow, condition.standard, condition.ablative)
            burning = burn(injury, blow) * blow.burn_turns
            worn = Condition(standard, ablative, condition.gone, condition.stunned)
            shock = attack.dur_fails if critical and injury else 0.0
            yield Change(chance * (1 - shock), injury, burning, worn)
            if shock:
                shocked = worn._replace(stunned=worn.stunned or self._field.settings["Shock turns"] > 0)
                set_off = chance * shock * self._field.sets_off
                yield Change(chance * shock - set_off, injury, burning, shocked)
                for blast in self._blast(shocked, self._target.store(worn.gone)):
                    yield Change(set_off * blast.chance, injury + blast.injury, burning, blast.condition)

    def _at_generator(self, condition: Condition, attack: Attack) -> Iterator[Change]:
        yield Change(1 - attack.dur_fails, 0, 0, condition)
        for blast in self._blast(condition, self._target.generator(condition.gone)):
            yield blast._replace(chance=blast.chance * attack.dur_fails)

    def _blast(self, condition: Condition, index: int | None) -> Iterator[Change]:
        if index is None:
            yield Change(1.0, 0, 0, condition)
            return
        lost, (values, chances, _) = condition._replace(gone=condition.gone | 1 << index), self._field.explosion
        for damage, chance in zip(values, chances, strict=True):
            yield Change(chance, 0 if self._target.weapons[index].cased else damage, 0, lost)


def _mix(into: Cases, cases: Cases, weight: float) -> None:
    for condition, injuries in cases.items() if weight else ():
        sums = into.setdefault(condition, defaultdict(float))
        for injury, chance in injuries.items():
            sums[injury] += weight * chance
