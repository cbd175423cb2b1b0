"""Picking builds by name or by squad."""

import polars as pl

from macsys_xl.errors import MacsysError
from macsys_xl.tables.spelling import name_key, nearest_names
from macsys_xl.wording import listed


def builds_named(builds: pl.DataFrame, name: str, column: str = "name") -> list[int]:
    """The numbers of the builds with this name; or of this `squad` or `player`, mecha included."""
    texts = builds[column].drop_nulls().unique(maintain_order=True)
    keys = {text: name_key(text) for text in texts}
    matching = [text for text, key in keys.items() if key == name_key(name)]
    if not matching:
        known = {key: text for text, key in keys.items()}
        close = [known[key] for key in nearest_names([name_key(name)], known)[name_key(name)]]
        what = "build" if column == "name" else column
        there_are = (
            f"There are {listed([*texts[:8], *['more'] * (len(texts) > 8)])}." if len(texts) else "There are none."
        )
        raise MacsysError(
            f"No {what} is called '{name}'. " + (f"Did you mean {listed(close, 'or')}?" if close else there_are)
        )
    return builds.filter(pl.col(column).is_in(matching))["build"].to_list()
