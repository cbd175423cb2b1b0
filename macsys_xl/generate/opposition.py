"""Sizing a force to a party, by letting them fight."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import polars as pl

from macsys_xl.assessment import Assessment, assess
from macsys_xl.combat.duel import duel, win_rate
from macsys_xl.combat.muster import builds_called, muster
from macsys_xl.errors import MacsysError
from macsys_xl.generate.archetypes import Unmet
from macsys_xl.generate.order import Budgets, Match, Order
from macsys_xl.generate.roster import Npc, Recruiter, rows_of
from macsys_xl.loading import file_of
from macsys_xl.tables.rulebook import Rulebook
from macsys_xl.tables.survey import Survey
from macsys_xl.writing import edited

MOST_A_SIDE = 100
_NEAR, _FAR = 0.05, 0.1  # from the wanted rate: no further force is tried; other budgets are tried
_FORCES = 12  # tried at each pair of budgets, once the size is known
_FINALISTS = 3
_EFFORT = 1_000  # fights times fighters, for a first look at a force


class Force(NamedTuple):
    npcs: Sequence[Npc]
    assessed: Assessment  # the workbook with these NPCs in it, and others
    party: Sequence[int]
    builds: Sequence[int]


@dataclass(frozen=True)
class _Arena:
    found: Survey
    imposed: Survey | None
    order: Order
    party: pl.Series  # the names of its builds
    strength: int  # its fighters, with their Count

    def fights(self, force: Force, effort: int) -> int:
        return max(_EFFORT // (self.strength + len(force.npcs)), 20) * effort

    def miss(self, force: Force, effort: int = 1) -> float:
        """How much more often the party wins than is wanted."""
        fights, seed = self.fights(force, effort), self.order.seed + effort
        return win_rate(force.assessed, force.party, force.builds, fights=fights, seed=seed) - self.order.win_rate

    def trials(self, recruiter: Recruiter) -> list[tuple[float, Force]]:
        """Forces from one pool, each with its miss. Unless the size is given, it rises and falls with the misses."""
        count = self.order.count
        most = count or min(4 * self.strength + 4, 3 * MOST_A_SIDE)
        pool = recruiter.recruit(most + 2 * _FORCES)
        assessed = edited(file_of(self.found), rows_of(pool).appended_to(self.found), self.imposed)
        numbers = dict(assessed.builds.select("name", "build").iter_rows())
        party, tried = [numbers[name] for name in self.party], []

        @cache
        def miss(start: int, size: int) -> float:
            npcs = pool[start : start + size]
            force = Force(npcs, assessed, party, [numbers[npc.name] for npc in npcs])
            tried.append((self.miss(force), force))
            return tried[-1][0]

        size = count or 1 + bisect_left(range(1, most), True, key=lambda size: miss(0, size) <= 0)
        for start in range(0, 2 * _FORCES, 2):
            off = miss(start, size)
            if sum(abs(it) <= _NEAR for it, _ in tried) >= _FINALISTS - 1:
                break
            size = count or min(max(size + (1 if off > 0 else -1), 1), most)
        return tried


def _grades(rules: Rulebook, given: Budgets) -> tuple[list[Budgets], list[Budgets]]:
    """Ever lower budgets, and ever higher ones. Those that the GM gave stay as they are."""
    usual, tiers = rules.settings["Character budget"], sorted(rules.table("Mecha Tiers")["budget"].drop_nulls())
    better = [tier for tier in tiers if tier > rules.settings["Mecha budget"]]
    weaker = [Budgets(usual * 2 // 3, min(tiers, default=None)), Budgets(usual // 2, min(tiers, default=None))]
    stronger = [
        Budgets(usual + usual * step // 3, tier) for step, tier in enumerate([*better, max(tiers, default=None)], 1)
    ]

    def allowed(grades: list[Budgets]) -> list[Budgets]:
        merged = (Budgets(given.character or it.character, given.mecha or it.mecha) for it in grades)
        return [grade for grade in dict.fromkeys(merged) if grade != given]

    return allowed(weaker), allowed(stronger)


def matched(
    found: Survey,
    imposed: Survey | None,
    order: Order,
    recruiter: Callable[[Budgets], Recruiter],
    progress: Callable[[float], None],
) -> tuple[list[Npc], Match]:
    """Of the forces tried, the one that the party beats most nearly as often as is wanted."""
    assert order.against is not None
    before = assess([found], imposed)[0]
    party = builds_called(before, order.against)
    side = muster(before, party)
    strength = sum(count for _, count in side.fighters)
    if max(strength, order.count or 0) > MOST_A_SIDE:
        raise MacsysError(f"--against sizes fights of {MOST_A_SIDE} a side at most. Split the squad, or lower --count.")
    arena = _Arena(found, imposed, order, before.builds.filter(pl.col("build").is_in(party))["name"], strength)
    tried = arena.trials(recruiter(order.budgets))
    weaker, stronger = _grades(before.rules, order.budgets)
    too_easy = tried[-1][0] > 0
    for done, grade in enumerate(stronger if too_easy else weaker, 1):
        progress(done / (done + 2))
        if any(abs(off) <= _FAR or (off > 0) != too_easy for off, _ in tried):
            break
        try:
            tried += arena.trials(recruiter(grade))
        except Unmet:
            break
    progress(0.7)
    finalists = [force for _, force in sorted(tried, key=lambda it: abs(it[0]))[:_FINALISTS]]
    best = min(finalists, key=lambda force: abs(arena.miss(force, effort=3)))
    progress(0.9)
    # The fights that chose the force flatter it, so the rate that is reported comes from fresh ones.
    fought = duel(best.assessed, best.party, best.builds, fights=arena.fights(best, 8), seed=order.seed)
    match = Match(
        order.against,
        strength,
        order.win_rate,
        fought.rate(0),
        fought.interval(0),
        fought.rate(None),
        fought.fights,
        side.notes,
    )
    return list(best.npcs), match
