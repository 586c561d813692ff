"""Writing a report as a page, as JSON, or as a table of differences."""

from collections.abc import Iterable
from pathlib import Path

from printer_char.errors import InputError
from printer_char.files import PathLike, atomic_output
from printer_char.outputs import check_output
from printer_char.report.differences import differences_csv
from printer_char.report.qa import Report
from printer_char.report.series import Series


def _as_page(report: Report | Series) -> Iterable[bytes]:
    from printer_char.report.qa_page import qa_page, series_page  # Matplotlib is slow to import.

    page = series_page(report) if isinstance(report, Series) else qa_page(report)
    return [page.encode(errors="replace")]


def _as_json(report: Report | Series) -> Iterable[bytes]:
    return [report.to_json().encode()]


def _as_csv(report: Report | Series) -> Iterable[bytes]:
    reports = report.reports if isinstance(report, Series) else {"": report}
    return differences_csv({name: each.evidence for name, each in reports.items()})


_WRITERS = {".html": _as_page, ".htm": _as_page, ".json": _as_json, ".csv": _as_csv}


def report_ending(path: PathLike) -> str:
    if (ending := Path(path).suffix.lower()) not in _WRITERS:
        raise InputError(f"cannot write {path}: end a report's name in .html, .json or .csv")
    return ending


def write_report(report: Report | Series, path: PathLike, *, force: bool = False) -> None:
    """By the name's ending: a self-contained page, the figures as JSON, or each patch as CSV.

    Only an earlier page or JSON is replaced without `force`.
    """
    check_output(path, "report", force=force)
    blocks = _WRITERS[report_ending(path)](report)
    with atomic_output(path) as scratch, scratch.open("wb") as file:
        file.writelines(blocks)
