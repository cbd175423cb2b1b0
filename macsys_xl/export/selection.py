"""Which builds to export, and which of them share a page."""

from collections.abc import Sequence

from macsys_xl.assessment import Assessment
from macsys_xl.report.selection import builds_named

Pair = tuple[int | None, int | None]  # the numbers of a character and of a mecha


def _pilots(assessed: Assessment) -> dict[int, int | None]:
    """Each mecha's pilot."""
    mecha = assessed.batch.mecha
    return dict(mecha.select("build", "pilot_build").filter(mecha["book"] == assessed.book).iter_rows())


def chosen(assessed: Assessment, names: Sequence[str], squads: Sequence[str], players: Sequence[str]) -> list[int]:
    """The builds asked for, in the workbook's order; all if none is. A pilot brings their mecha."""
    every = assessed.builds["build"].to_list()
    asked = {"name": names, "squad": squads, "player": players}
    if not any(asked.values()):
        return every
    wanted = {
        build for column, texts in asked.items() for it in texts for build in builds_named(assessed.builds, it, column)
    }
    pilots = _pilots(assessed)
    return [build for build in every if build in wanted or pilots.get(build) in wanted]


def paired(assessed: Assessment, builds: Sequence[int]) -> list[Pair]:
    """Each mecha with its pilot, in the pilots' order, and everyone else alone."""
    pilots = _pilots(assessed)
    flying = {pilots.get(build) for build in builds}
    pairs: list[Pair] = [
        (pilots[build], build) if build in pilots else (build, None) for build in builds if build not in flying
    ]
    return sorted(pairs, key=lambda pair: (pair[1] if pair[0] is None else pair[0]) or 0)


def members(pairs: Sequence[Pair]) -> list[int]:
    """Every build of these pairs once, each mecha after its pilot."""
    return list(dict.fromkeys(build for pair in pairs for build in pair if build is not None))
