"""Printing what the sharing commands found."""

import textwrap
from collections.abc import Iterable
from typing import Any, NamedTuple, NoReturn, Protocol

import typer

from macsys_xl.cli.options import OutputFormat
from macsys_xl.cli.output import complain, line_width, print_json
from macsys_xl.wording import printable

_HANGING = "    "


class Line(NamedTuple):
    text: str
    depth: int = 0
    color: str | None = None
    bold: bool = False


class Result(Protocol):
    @property
    def exit_code(self) -> int: ...

    def as_json(self) -> dict[str, Any]: ...

    def lines(self) -> Iterable[Line]: ...


def print_lines(lines: Iterable[Line]) -> None:
    width = line_width()

    def drawn(line: Line) -> str:
        indent, text = "  " * line.depth, printable(line.text)
        if width:
            hanging = indent + _HANGING
            text = textwrap.fill(
                text, width - 1, initial_indent=indent, subsequent_indent=hanging, break_on_hyphens=False
            )
        else:
            text = indent + text
        return typer.style(text, fg=line.color, bold=line.bold) if line.color or line.bold else text

    typer.echo("\n".join(map(drawn, lines)))


def conclude(result: Result, form: OutputFormat, failures: Iterable[str] = ()) -> NoReturn:
    """Print a result and the files that could not be done, and exit with its code."""
    if form == OutputFormat.JSON:
        print_json(result.as_json())
    else:
        print_lines(result.lines())
    for failure in failures:
        complain(failure)
    raise typer.Exit(result.exit_code)
