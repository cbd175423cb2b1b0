from typing import Annotated

import typer

from macsys_xl.cli.options import Book, Format, NewBook, OutputFormat, Rules
from macsys_xl.cli.output import conclude
from macsys_xl.errors import MacsysError


def command(
    book: Book,
    out: NewBook,
    players: Annotated[
        list[str] | None, typer.Option("--player", metavar="NAME", help="A name in the Player column. May repeat.")
    ] = None,
    builds: Annotated[
        list[str] | None, typer.Option("--build", metavar="NAME", help="Take this build too. May repeat.")
    ] = None,
    keep_mentions: Annotated[
        bool, typer.Option("--keep-mentions", help="Keep notes that name other players or their builds.")
    ] = False,
    rules: Rules = None,
    form: Format = OutputFormat.TEXT,
) -> None:
    """Make a workbook of one player's builds and the rules."""
    if not players and not builds:
        raise MacsysError("Say whose builds to take, with --player NAME or --build NAME.")
    from macsys_xl.batch import assess_file

    assessed = assess_file(book, rules)
    from macsys_xl.sharing.split import split

    conclude(split(assessed, out, players or (), builds or (), keep_mentions=keep_mentions), form)
