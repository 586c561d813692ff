"""The QA report of a model, a sheet, two models or a series, as one self-contained page."""

from typing import Any

from printer_char.model.model import Model
from printer_char.references.ramps import measured_ramp
from printer_char.report.checks.verdict import (
    blamed,
    counted,
    shown_checks,
    some_of,
    value_and_limit,
)
from printer_char.report.evidence import sheet_name
from printer_char.report.figures.accuracy import worst_rows
from printer_char.report.figures.gamuts import gamuts_of
from printer_char.report.figures.printer import printable_gamut
from printer_char.report.figures.shift import FEWEST_FOR_SHIFT
from printer_char.report.pages import render
from printer_char.report.plots import errors, plausibility, press, printer
from printer_char.report.plots.drawing import line_color
from printer_char.report.plots.sheet import sheet_pictures
from printer_char.report.plots.trend import trend_pictures
from printer_char.report.qa import Report
from printer_char.report.series import Series

_HELPERS = {f.__name__: f for f in (blamed, counted, shown_checks, some_of, value_and_limit)}


def _ink_colors(report: Report) -> dict[str, str]:
    """For the lines of the inks whose solids are on the sheet."""
    evidence = report.evidence
    colors = {name: solid["measured"] for name, solid in report.figures["solids"].items()}
    for channel, ink in enumerate(evidence.reference.inks):
        if ramp := measured_ramp(evidence.sheet, channel, ink):
            colors[ink] = ramp.lab[-1].tolist()
    return {name: line_color(lab) for name, lab in colors.items()}


def _sides(report: Report) -> tuple[str, str]:
    """What to call that which is judged, and its reference."""
    evidence = report.evidence
    if not evidence.other:
        return "Measured", "Predicted" if evidence.subject == "model" else "Aim"
    second = evidence.other.name or "Second model"
    first = evidence.reference.name or "Reference"
    return (second, first) if first != second else ("Second model", "Reference")


def _model_parts(report: Report, model: Model) -> dict[str, Any]:
    figures = report.figures["printer"]
    assert figures
    gamut = printable_gamut(model)[1]
    rungs = model.record["escalation"]
    inks = report.evidence.reference.inks
    return {
        "plausibility_pictures": plausibility.plausibility_pictures(model),
        "ladder_pictures": plausibility.ladder_pictures(rungs),
        "sheet_pictures": sheet_pictures(model.sheet_map, inks) if model.sheet_map else [],
        "repairs": list(filter(plausibility.is_repair, rungs)),
        "printer_pictures": [
            picture
            for picture in (
                printer.tone_value_picture(figures),
                printer.gamut_picture(figures, gamut),
            )
            if picture.legend
        ],
        "plane": printer.plane_separations(model, figures, gamut),
        "dark_plane": printer.DARK_PLANE,
    }


def _sheet_parts(report: Report) -> dict[str, Any]:
    figures = report.figures
    names = _sides(report)
    shift = figures["shift"]
    models = figures["models"]
    gamuts = gamuts_of(report.evidence) if report.evidence.is_strip else report.gamuts
    return {
        "tone_pictures": press.tone_pictures(figures["tone_value"], _ink_colors(report)),
        "solid_pictures": [
            *press.hexagon_pictures(figures["solids"], names),
            *press.grey_pictures(figures["grey_balance"]),
        ],
        "gamuts": figures["gamuts"] or (gamuts and gamuts.overlap()),
        "gamut_pictures": printer.gamut_pair_pictures(gamuts, names) if gamuts else [],
        "fewest_for_shift": FEWEST_FOR_SHIFT,
        "shift_pictures": errors.shift_pictures(report.evidence.trusted, shift) if shift else [],
        "ramp_pictures": plausibility.overlaid_ramps(models, names) if models else [],
    }


def _about(report: Report) -> dict[str, Any]:
    """What the parts of any page need besides the figures."""
    reference = report.evidence.reference
    model = reference.model
    return {
        **report.figures,
        **_HELPERS,
        "sides": _sides(report),
        "sheet_name": sheet_name(report.evidence.sheet),
        "record": model and model.record,
        "additive": reference.device.additive,
        "inks": ("red", "green", "blue") if reference.device.additive else reference.inks,
        "wavelengths": report.evidence.pairs.predicted.wavelengths,
    }


def qa_page(report: Report) -> str:
    pairs = report.evidence.pairs
    model = report.evidence.reference.model
    alone = model and report.evidence.subject == "model"
    return render(
        "report.html",
        **_about(report)
        | (_model_parts(report, model) if model and alone else _sheet_parts(report)),
        error_pictures=[errors.histogram(pairs), errors.error_map(pairs)],
        worst_spectra=[errors.spectra_of(pairs, row) for row in worst_rows(pairs)],
    )


def series_page(series: Series) -> str:
    reports = list(series.reports.values())
    colors = {ink: color for report in reports for ink, color in _ink_colors(report).items()}
    return render(
        "series.html",
        **_about(reports[0]) | series.figures,
        trend_pictures=trend_pictures(series.figures["trend"], colors),
    )
