"""Several sheets against one reference: a verdict for each, and their trend."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, TypedDict

import numpy as np

from printer_char.errors import InputError
from printer_char.files import PathLike
from printer_char.measurements.patches import Patches
from printer_char.printer.profile import PrinterProfile, Tolerances
from printer_char.references.loading import ReferenceLike, reference_of
from printer_char.report.evidence import sheet_name
from printer_char.report.qa import Figures, Report, as_json, qa_report


class TrendPoint(TypedDict):
    sheet: str
    created: str | None
    passed: bool
    mean: float  # dE00.
    p95: float
    max: float
    solids: dict[str, float]  # The dE00 of the substrate and of each ink.
    tone_value: dict[str, float]  # For each ink, how far above its aim 50 % prints.
    grey_dch: float | None  # The mean of the three-color greys.


class Trend(TypedDict):
    order: Literal["time", "given"]  # By time if every sheet's file says when it was measured.
    points: list[TrendPoint]
    mean_per_sheet: float  # The slope of a line through the mean dE00.


class SeriesVerdict(TypedDict):
    passed: bool
    failed: list[str]  # Names of sheets.


class SeriesFigures(TypedDict):
    subject: Literal["sheets"]
    verdict: SeriesVerdict
    trend: Trend
    sheets: list[Figures]  # In the trend's order.


@dataclass(frozen=True, eq=False)
class Series:
    """`figures` has the keys of the JSON, and `reports` each sheet's report by its name."""

    figures: SeriesFigures
    reports: dict[str, Report]

    @property
    def passed(self) -> bool:
        return self.figures["verdict"]["passed"]

    def to_json(self) -> str:
        return as_json(self.figures)


def _distinct(names: Iterable[str]) -> Iterator[str]:
    seen = Counter[str]()
    for name in names:
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name} ({seen[name]})"


def _point(name: str, report: Report) -> TrendPoint:
    figures = report.figures
    errors = figures["accuracy"]["de00"]
    sheet = figures["provenance"]["sheet"]
    casts = [grey["delta_ch"] for grey in figures["grey_balance"]]
    return TrendPoint(
        sheet=name,
        created=sheet["created"] if sheet else None,
        passed=report.passed,
        mean=errors["mean"],
        p95=errors["p95"],
        max=errors["max"],
        solids={
            ink: solid["de00"] or 0
            for ink, solid in figures["solids"].items()
            if ink in ("substrate", *report.evidence.reference.inks)
        },
        tone_value={
            ink: tones["increase_at_50"] - tones["aim_increase_at_50"]
            for ink, tones in figures["tone_value"].items()
            if tones["increase_at_50"] is not None and tones["aim_increase_at_50"] is not None
        },
        grey_dch=float(np.mean(casts)) if casts else None,
    )


def qa_series(
    reference: ReferenceLike,
    sheets: Iterable[Patches],
    *,
    tolerances: Tolerances | PathLike | None = None,
    profile: PrinterProfile | PathLike | None = None,
    adapt_paper: bool = False,
    name: str | None = None,
) -> Series:
    """Judge each of two or more sheets as `qa_report` does. All must pass for the series to."""
    aim = reference_of(reference, name)
    made = [
        qa_report(aim, sheet, tolerances=tolerances, profile=profile, adapt_paper=adapt_paper)
        for sheet in sheets
    ]
    if len(made) < 2 or any(report.evidence.subject != "sheet" for report in made):
        raise InputError("a series takes two or more measured sheets")
    names = _distinct(sheet_name(report.evidence.sheet) for report in made)
    reports = dict(zip(names, made, strict=True))
    points = [_point(*named) for named in reports.items()]
    dated = all(point["created"] for point in points)
    if dated:
        points.sort(key=lambda point: point["created"] or "")
    reports = {point["sheet"]: reports[point["sheet"]] for point in points}
    slope = np.polyfit(np.arange(len(points)), [point["mean"] for point in points], 1)[0]
    failed = [point["sheet"] for point in points if not point["passed"]]
    figures = SeriesFigures(
        subject="sheets",
        verdict=SeriesVerdict(passed=not failed, failed=failed),
        trend=Trend(order="time" if dated else "given", points=points, mean_per_sheet=float(slope)),
        sheets=[report.figures for report in reports.values()],
    )
    return Series(figures, reports)
