"""The four main jobs, for Python programs and the command line alike."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from macsys_xl.batch import Progress, assess_file, run_batch
from macsys_xl.errors import MacsysError
from macsys_xl.loading import PathLike, about, workbook_paths
from macsys_xl.report.outcome import Report

if TYPE_CHECKING:
    from macsys_xl.assessment import Assessment

Paths = PathLike | Iterable[PathLike]


def new(path: PathLike, *, example: bool | str = False, rules: PathLike | None = None) -> Path:
    """Make a workbook to fill in. `example` is True or the name of an example; `rules` gives it a GM's tables."""
    from macsys_xl.starter.book import write_new

    return write_new(Path(path), "academy" if example is True else example or None, rules)


def check(
    paths: Paths, *, rules: PathLike | None = None, report: PathLike | None = None, progress: Progress | None = None
) -> list[Report]:
    """Validate workbooks, and those in folders. Changes nothing, but writes `report` if that is given."""
    files = _inputs(paths, report)
    return _reported(run_batch(list(files), rules, None, progress), report)


def compute(
    paths: Paths,
    *,
    out: PathLike | None = None,
    rules: PathLike | None = None,
    report: PathLike | None = None,
    progress: Progress | None = None,
) -> list[Report]:
    """Validate, and write the results back: in place, or to `out`, which is a folder for several workbooks."""
    files = _inputs(paths, report)
    targets = _targets(files, Path(out)) if out else {}
    inputs = {Path(path).resolve() for path in (*files, *filter(None, [rules, report]))}
    for file, target in targets.items():
        if target.resolve() in inputs - {file.resolve()}:
            raise MacsysError(
                f"{target}: The results of {file} would replace this file, which is also in use. Pick another -o."
            )

    def write(path: Path, assessed: "Assessment") -> Path:
        from macsys_xl.writing import save_computed

        target = targets.get(path, path)
        if out and target != Path(out):
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise MacsysError(f"The folder {target.parent} cannot be made: {error.strerror}.") from None
        return save_computed(assessed, target)

    return _reported(run_batch(list(files), rules, write, progress), report)


def show(path: PathLike, name: str | None = None, *, rules: PathLike | None = None) -> list[dict[str, Any]]:
    """Every figure of a workbook's builds, or of the one named, and where it comes from."""
    assessed = assess_file(path, rules)
    from macsys_xl.report.records import records
    from macsys_xl.report.selection import builds_named

    return records(assessed, None if name is None else builds_named(assessed.builds, name))


def _inputs(paths: Paths, report: PathLike | None) -> dict[Path, Path]:
    """The workbooks to read. An earlier report in their folder is not one, and no other file is written over."""
    files = workbook_paths(paths)
    if report is None:
        return files
    from macsys_xl.report.batch_report import require_replaceable

    with about(report):
        require_replaceable(Path(report))
    return {file: relative for file, relative in files.items() if file.resolve() != Path(report).resolve()}


def _targets(files: dict[Path, Path], out: Path) -> dict[Path, Path]:
    if len(files) == 1 and not out.is_dir() and out.suffix:
        return dict.fromkeys(files, out)
    if out.is_file() or (out.suffix.lower() in (".xlsx", ".xlsm") and not out.is_dir()):
        raise MacsysError(f"{out}: With several workbooks, -o names a folder.")
    for file, relative in list(files.items()):
        if (
            len(relative.parts) > 1
            and out.resolve() in file.resolve().parents
            and (out / relative).resolve() != file.resolve()
        ):
            del files[file]  # the results of an earlier run, in a folder inside the one that was given
    sources: dict[str, Path] = {}
    for file, relative in files.items():
        if (other := sources.setdefault(str(relative).casefold(), file)) != file:
            raise MacsysError(
                f"{other} and {file} would both be written to {out / relative}. Rename one, or run them apart."
            )
    return {file: out / relative for file, relative in files.items()}


def _reported(reports: list[Report], path: PathLike | None) -> list[Report]:
    if path is not None:
        from macsys_xl.report.batch_report import write_report

        try:
            write_report(Path(path), reports)
        except MacsysError as error:
            return [*reports, Report(Path(path), error=str(error))]
    return reports
