"""Writing exports without losing a file of the user's."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from macsys_xl.errors import MacsysError
from macsys_xl.export.escaping import file_stem
from macsys_xl.loading import about, is_workbook
from macsys_xl.workbook.save import save

_WRITERS = 8  # each waits for the disk


def file_names(names: Iterable[str], suffix: str) -> list[str]:
    """A different file name for each name, on systems that ignore case too."""
    taken: dict[str, str] = {}
    for name in names:
        stem, number = file_stem(name), 1
        while (free := f"{stem}{f' ({number})' * (number > 1)}{suffix}").casefold() in taken:
            number += 1
        taken[free.casefold()] = free
    return list(taken.values())


def _is_current(path: Path, data: bytes, is_ours: Callable[[bytes], bool], force: bool) -> bool:
    """Whether a file already holds this data. Raises if it may not be replaced."""
    if is_workbook(path) or is_workbook(path.resolve()):
        raise MacsysError("An export is not a workbook. Give it another ending.")
    try:
        old = path.read_bytes() if path.is_file() else b""
    except OSError as error:
        raise MacsysError(f"It exists and cannot be read: {error.strerror}. Close it, or write elsewhere.") from None
    if old and old != data and not force and not is_ours(old):
        raise MacsysError("It exists and is not an earlier export. Pick another name, or replace it with --force.")
    return old == data


def write(texts: Mapping[Path, str], is_ours: Callable[[bytes], bool], *, force: bool) -> None:
    """Write every file, or none if one is in the way. Only earlier exports are replaced, unless by `force`."""
    changed = {}
    for path, text in texts.items():
        data = text.encode(errors="replace")
        with about(path):
            if not _is_current(path, data, is_ours, force):
                changed[path] = data

    def write_one(path: Path) -> None:
        with about(path):
            save(path, changed[path])

    with ThreadPoolExecutor(_WRITERS) as pool:
        list(pool.map(write_one, changed))
