"""A build as a stat block for the terminal."""

from collections.abc import Iterator
from itertools import groupby

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from macsys_xl.report.lines import COLORS
from macsys_xl.report.records import Record, subtitle
from macsys_xl.wording import bands_text, plain, printable, signed


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style, overflow="fold")


def line_name(line: Record) -> str:
    """A line's item, with its level or its number of copies."""
    if line.get("sheet") == "Skills":
        return f"{line['item']} {plain(line['level'])}"
    if line.get("level", 1) != 1:
        return f"{line['item']} {plain(line['level'])}"
    return str(line["item"]) + (f" x{plain(line['qty'])}" if line.get("qty", 1) != 1 else "")


def _line_notes(line: Record) -> Iterator[str]:
    yield line["reason"]
    if line.get("retrofitted"):
        return
    if line.get("damage"):
        ranges = "/".join(plain(line[key]) for key in ("half_range", "max_range") if line[key] is not None)
        labels = {
            "divisor": "divisor",
            "rof": "RoF",
            "acc": "Acc",
            "ss": "SS",
            "shots": "shots",
            "reach": "reach",
            "parry": "Parry",
            "max_energy": "energy",
        }
        figures = [
            f"{label} {line[key]}"
            for key, label in labels.items()
            if line.get(key) is not None and (line[key], key) != (1, "divisor")
        ]
        yield ", ".join([line["damage"], *figures, *([f"{ranges} yd"] if ranges else [])])
    if line.get("roll_reason"):
        yield line["roll_reason"]
    if line.get("bands"):
        yield "Extended: " + bands_text(line["bands"])


def _ledger(build: Record) -> Table:
    table = Table(box=None, show_header=False, pad_edge=False)
    table.add_column(style="bold", no_wrap=True)
    table.add_column(min_width=12)
    table.add_column(justify="right", no_wrap=True)
    table.add_column(style="dim")
    order = list(dict.fromkeys(line["group"] for line in build["lines"]))
    for group, lines in groupby(
        sorted(build["lines"], key=lambda it: order.index(it["group"])), lambda it: it["group"]
    ):
        for index, line in enumerate(lines):
            table.add_row(
                group * (index == 0), _text(line_name(line)), plain(line["cost"]), _text("\n".join(_line_notes(line)))
            )
    table.add_row("Total", "", Text(plain(build["spent"]), "bold"), "")
    for index, award in enumerate(build["awards"]):
        table.add_row(
            "Awards" * (index == 0), _text(award["when"] or ""), signed(award["points"]), _text(award["notes"] or "")
        )
    return table


def stat_block(build: Record) -> RenderableType:
    copies = f" x{build['count']}" if build["count"] not in (1, None) else ""
    balance = f"{plain(build['spent'])} of {plain(build['budget'])} points, {plain(build['left'])} left: "
    head = Text.assemble(_text(f"{subtitle(build)}. {balance}"), (build["status"], f"bold {COLORS[build['status']]}"))
    figures = Table(box=None, show_header=False, pad_edge=False, padding=(0, 1, 0, 0))
    if build["kind"] == "mecha":
        armor = " / ".join(plain(build[f"dr_{kind}"]) for kind in ("standard", "ablative", "mirror"))
        figures.add_row(Text.assemble((f"DR {armor}", "bold"), " = standard / ablative / mirror"))
    for sentence in build["explain"].values():
        figure, _, how = sentence.partition(" = ")
        figures.add_row(Text.assemble(_text(figure, "bold"), _text(f" = {how}")))
    findings = [
        Text.assemble(
            (f"{it['severity']} ", COLORS[it["severity"]]),
            _text(f"{it['sheet']}!{it['cell']}: {it['message']}"),
        )
        for it in build["findings"]
    ]
    parts: list[RenderableType] = [
        head,
        _ledger(build),
        *([figures] if figures.rows else []),
        *([Group(*findings)] if findings else []),
    ]
    return Group(
        Rule(_text(build["name"] + copies, "bold"), align="left"),
        *(Padding(part, (0, 0, 1, 0), expand=False) for part in parts),
    )
