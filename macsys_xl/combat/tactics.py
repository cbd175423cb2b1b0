"""What a fighter does with its turn: whatever would shut its target down soonest, on average."""

from bisect import bisect_left
from functools import cache
from math import ceil, floor, fsum
from typing import NamedTuple

from macsys_xl.combat.attack import Attack, Field, Situation, usual_guard
from macsys_xl.combat.estimate import estimate
from macsys_xl.combat.fighter import Fighter

FURTHEST = 1_000_000  # yards


class Volley(NamedTuple):
    weapons: tuple[int, ...]
    worth: float  # a turn, with casting and aiming
    casting: int = 0
    aim: int = 0
    at_generator: bool = False
    braced: bool = False
    melee: bool = False
    decoyed: bool = False  # a discharger works against it


class Plan(NamedTuple):
    turns: float  # to shut the target down
    volley: Volley | None = None  # fired from where it stands
    close_to: int | None = None
    reload: bool = False


class Tactics:
    """One fighter's choices against one target, worked out once for each case that comes up.

    `loaded` and `spare` are the weapons that can fire now, and the empty ones that can be reloaded. `exposed` says that
    the target has a sub-generator worth a shot.
    """

    def __init__(self, attacker: Fighter, target: Fighter, field: Field) -> None:
        self._attacker, self._target, self._field = attacker, target, field
        self._volleys = attacker.volleys()
        edges = {*field.steps, *(it.half_range for it in attacker.weapons)}
        edges |= {yards for it in attacker.weapons for _, yards in it.bands} | {it.yards for it in attacker.sensors}
        if any(it.spell and it.spell.direct for it in attacker.weapons):
            edges |= set(range(max(it.roll for it in attacker.weapons)))
        self._stops = sorted({floor(edge) for edge in edges if 1 <= edge < FURTHEST} | {1})
        leads = {floor(step - target.speed) for step in field.steps if target.speed < step < FURTHEST}
        self._edges = sorted({*self._stops, *leads, FURTHEST})  # nothing changes between one and the next
        self.plan = cache(self._plan)
        self.best = cache(self._best)
        self.attack = cache(self._attack)
        self._attack_in_band = cache(lambda weapon, situation: field.attack(attacker, weapon, target, situation))
        self._worth = cache(self._worth_of)

    def band(self, yards: int) -> int:
        """The furthest distance that is just like this one."""
        return self._edges[bisect_left(self._edges, yards, hi=len(self._edges) - 1)]

    def _attack(self, index: int, *situation: object) -> Attack | None:
        return self._attack_in_band(self._attacker.weapons[index], Situation._make(situation))

    def _plan(self, yards: int, loaded: int, spare: int, target_moving: bool, exposed: bool) -> Plan | None:
        """None if it can never hurt the target."""
        standing = self.best(yards, loaded, False, target_moving, exposed)
        plans = [Plan(1 / standing.worth, standing)] if standing else []
        if self._attacker.speed:
            under_way = self.best(yards, loaded, True, target_moving, exposed)
            for stop in reversed(self._stops[: bisect_left(self._stops, yards)]):
                if there := self.best(stop, loaded, False, False, exposed):
                    travel = ceil((yards - stop) / self._attacker.speed)
                    arriving = self.best(stop, loaded, True, target_moving, exposed)
                    done = (travel - 1) * _worth(under_way) + _worth(arriving)
                    plans.append(Plan(travel + (1 - done) / there.worth if done < 1 else travel / done, close_to=stop))
        if spare and (reloaded := self.plan(yards, loaded | spare, 0, target_moving, exposed)):
            plans.append(Plan(reloaded.turns + self._field.settings["Reload turns"], reload=True))
        return min(plans, key=lambda plan: plan.turns, default=None)

    def _best(self, yards: int, loaded: int, moving: bool, target_moving: bool, exposed: bool) -> Volley | None:
        """On the move nobody aims, or spends limited shots at a distance."""
        weapons, guard = self._attacker.weapons, usual_guard(self._target)
        best = None
        for together in self._volleys:
            ready = [index for index in together if loaded >> index & 1]
            if moving:
                ready = [index for index in ready if weapons[index].melee or weapons[index].shots is None]
            can_aim = not moving and any(not weapons[index].melee for index in ready)
            for aim in range(1 + can_aim):
                for at_generator in (False, True)[: 1 + exposed]:
                    situation = Situation(yards, aim, moving, at_generator, target_moving, guard)
                    worths = {index: worth for index in ready if (worth := self._worth(index, situation))}
                    used = [weapons[index] for index in worths]
                    casting = max([it.casting for it in used], default=0)
                    worth = fsum(worths.values()) / (casting + aim + 1)
                    if worth > _worth(best):
                        braced, melee = any(it.braced for it in used), any(it.melee for it in used)
                        decoyed = any(it.effects.prism or it.effects.homing is not None for it in used)
                        best = Volley(tuple(worths), worth, casting, aim, at_generator, braced, melee, decoyed)
        return best

    def _worth_of(self, index: int, situation: Situation) -> float:
        attack = self._attack_in_band(self._attacker.weapons[index], situation)
        return estimate(attack, self._target, self._field).worth if attack else 0.0


def _worth(volley: Volley | None) -> float:
    return volley.worth if volley else 0.0
