"""What changes about a fighter in the course of a fight."""

from macsys_xl.combat.attack import usual_guard
from macsys_xl.combat.fighter import Fighter
from macsys_xl.combat.tactics import Tactics


class Actor:
    foe: "Actor | None"
    tactics: Tactics  # against its foe

    def __init__(self, fighter: Fighter, name: str, side: int, start: int) -> None:
        self.fighter, self.name, self.side, self._start = fighter, name, side, start
        self.ready = usual_guard(fighter)
        self._shots = [weapon.shots for weapon in fighter.weapons]
        self._reloads = [weapon.reloads for weapon in fighter.weapons]
        self._has_generator = self._is_exposed(0)
        self.reset()

    def reset(self) -> None:
        fighter = self.driver = self.fighter  # the driver changes when a tek mecha fights on alone
        self.hp, self.standard, self.ablative = fighter.hp, fighter.standard, fighter.ablative
        self.at, self.guard, self.discharges = self._start, self.ready, fighter.discharges
        self.shots, self.reloads, self.fatigue = self._shots[:], self._reloads[:], fighter.fatigue
        self.loaded, self.spare = (1 << len(self._shots)) - 1, 0
        self.aimed = self.waited = self.reloading = self.stunned = 0
        self.burns: list[int] = []  # for each of its next turns
        self.moving = self.out = False
        self.exposed = self._has_generator
        self.foe = None

    @property
    def gone(self) -> int:
        """The weapons that are destroyed or spent."""
        return ~(self.loaded | self.spare)

    def lose(self, index: int) -> None:
        self.loaded &= ~(1 << index)
        self.spare &= ~(1 << index)
        self.exposed = self._is_exposed(self.gone)

    def spend(self, index: int, left: int) -> None:
        self.shots[index] = left
        if not left and self.reloads[index]:
            self.loaded &= ~(1 << index)
            self.spare |= 1 << index
        elif not left:
            self.lose(index)

    def tire(self, energy: int) -> None:
        """All of a mage's spells draw on the same Fatigue."""
        self.fatigue -= energy
        for index, weapon in enumerate(self.fighter.weapons):
            if weapon.spell and weapon.spell.energy > self.fatigue:
                self.lose(index)

    def reload(self) -> list[str]:
        """Refill every empty weapon, and name them."""
        empty = [index for index in range(len(self.shots)) if self.spare >> index & 1]
        for index in empty:
            self.shots[index] = self._shots[index]
            self.reloads[index] -= 1
        self.loaded, self.spare = self.loaded | self.spare, 0
        return [self.fighter.weapons[index].name for index in empty]

    def _is_exposed(self, gone: int) -> bool:
        index = self.fighter.generator(gone)
        return index is not None and not self.fighter.weapons[index].cased
