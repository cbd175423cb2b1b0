"""The four main jobs, for Python programs and the command line alike."""

from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from macsys_xl.batch import Progress, assess_file, run_batch
from macsys_xl.errors import MacsysError
from macsys_xl.loading import PathLike, about, workbook_paths
from macsys_xl.outputs import make_folder_for, output_paths, require_replaceable
from macsys_xl.report.outcome import Report

if TYPE_CHECKING:
    from macsys_xl.assessment import Assessment

Paths = PathLike | Iterable[PathLike]


def new(path: PathLike, *, example: bool | str = False, rules: PathLike | None = None) -> Path:
    """Make a workbook to fill in. `example` is True or the name of an example; `rules` gives it a GM's tables."""
    from macsys_xl.starter.book import write_new

    return write_new(Path(path), "academy" if example is True else example or None, rules)


def check(
    paths: Paths,
    *,
    rules: PathLike | None = None,
    report: PathLike | None = None,
    progress: Progress | None = None,
    processes: int = 1,
) -> list[Report]:
    """Validate workbooks, and those in folders. Changes nothing, but writes `report` if that is given."""
    files = _inputs(paths, report)
    return _reported(run_batch(list(files), rules, None, progress, processes), report)


def compute(
    paths: Paths,
    *,
    out: PathLike | None = None,
    force: bool = False,
    rules: PathLike | None = None,
    report: PathLike | None = None,
    progress: Progress | None = None,
    processes: int = 1,
) -> list[Report]:
    """Validate, and write the results back: in place, or to `out`, which is a folder for several workbooks."""
    targets = output_paths(_inputs(paths, report), out, [rules, report])
    return _reported(run_batch(list(targets), rules, partial(_write, targets, force), progress, processes), report)


def _write(targets: Mapping[Path, Path], force: bool, path: Path, assessed: "Assessment") -> Path:
    from macsys_xl.writing import save_computed

    make_folder_for(targets[path])
    return save_computed(assessed, targets[path], force=force)


def show(path: PathLike, name: str | None = None, *, rules: PathLike | None = None) -> list[dict[str, Any]]:
    """Every figure of a workbook's builds, or of the one named, and where it comes from."""
    assessed = assess_file(path, rules)
    from macsys_xl.report.records import records

    return records(assessed, name)


def _inputs(paths: Paths, report: PathLike | None) -> dict[Path, Path]:
    """The workbooks to read. An earlier report in their folder is not one, and no other file is written over."""
    files = workbook_paths(paths)
    if report is None:
        return files
    with about(report):
        require_replaceable(Path(report))
    return {file: relative for file, relative in files.items() if file.resolve() != Path(report).resolve()}


def _reported(reports: list[Report], path: PathLike | None) -> list[Report]:
    if path is not None:
        from macsys_xl.batch_report import write_report

        try:
            write_report(Path(path), reports)
        except MacsysError as error:
            return [*reports, Report(Path(path), error=str(error))]
    return reports
