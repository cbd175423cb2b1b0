"""What was generated, as lines for the terminal."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence

from macsys_xl.generate.order import Generated, Made, Match
from macsys_xl.wording import counted, listed, plain

MOST_LISTED = 30
_MOST_NOTES = 5
_FAR = 0.15  # from the wanted win rate


def summary_lines(done: Generated, width: int | None = None) -> Iterator[str]:
    def wrapped(text: str, indent: str = "") -> list[str]:
        return textwrap.wrap(
            text, width or 10_000, initial_indent=indent, subsequent_indent=indent * 2, break_on_hyphens=False
        )

    book, *others = done.reports
    npcs = counted(len(done.npcs), "NPC") + (f" of the squad {done.squad}" if done.squad else "")
    did = f"Made {book.path} with {npcs}" if done.created else f"Added {npcs} to {book.path}"
    yield from wrapped(f"{did}, from seed {done.seed}.")
    yield ""
    if len(done.npcs) <= MOST_LISTED:
        yield from _table(done.npcs)
    else:
        kinds = Counter(npc.archetype for npc in done.npcs).most_common()
        yield from wrapped(f"{listed(f'{name} {number:,}' for name, number in kinds)}.")
    yield ""
    if done.notes:
        yield "These picks were passed over:"
        for note in done.notes[:_MOST_NOTES]:
            yield from wrapped(note, "  ")
        if more := done.notes[_MOST_NOTES:]:
            yield f"  and {len(more)} more, which --format json lists."
        yield ""
    for line in _match_lines(done.match) if done.match else ():
        yield from wrapped(line)
    advice = " None is in the new rows; `macsys-xl check` lists them." if book.findings else ""
    yield from wrapped(f"{book.path}: {book.tally}.{advice}")
    yield from wrapped(book.rules or "")
    for report in others:
        yield from wrapped(
            f"{report.path} has {counted(len(report.findings), 'finding')}, the first: {report.findings[0]}"
        )


def _table(npcs: Sequence[Made]) -> Iterator[str]:
    rows = [("Name", "Archetype", "Class", "Points", "Mecha", "Points")] + [
        (
            npc.name,
            npc.archetype,
            npc.of_class,
            plain(npc.spent),
            npc.mecha or "",
            plain(npc.mecha_spent) if npc.mecha else "",
        )
        for npc in npcs
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()


def _match_lines(match: Match) -> Iterator[str]:
    low, high = match.interval
    draws = f", and {match.draw_rate:.0%} are draws" if match.draw_rate >= 0.005 else ""
    yield (
        f"{match.party} ({counted(match.fighters, 'fighter')}) wins {match.win_rate:.0%} of {match.fights:,} simulated "
        f"fights against them (95% interval {low:.0%} to {high:.0%}){draws}."
    )
    if abs(match.win_rate - match.wanted_rate) > _FAR:
        yield f"No force came nearer to {match.wanted_rate:.0%}. Try other archetypes, budgets or another --count."
    yield from match.notes
