"""The formats of `export`. Nothing here imports the library, so the command's help stays quick."""

from enum import StrEnum
from pathlib import Path


class Target(StrEnum):
    HTML = "html"
    MARKDOWN = "markdown"
    WIKI = "wiki"
    FOUNDRY = "foundry"
    CSV = "csv"


SUFFIXES = {
    Target.HTML: (".html", ".htm"),
    Target.MARKDOWN: (".md", ".markdown"),
    Target.WIKI: (".wiki",),
    Target.FOUNDRY: (".gcs",),
    Target.CSV: (".csv",),
}


def target_of(out: Path | None) -> Target | None:
    """The format that an output's ending stands for."""
    return next((target for target, endings in SUFFIXES.items() if out and out.suffix.lower() in endings), None)
