"""The QA report: its figures and its verdict."""

import json
from dataclasses import dataclass

import numpy as np

from printer_char.files import PathLike
from printer_char.measurements.patches import Patches
from printer_char.model.model import Model
from printer_char.printer.profile import PrinterProfile
from printer_char.rendering.gamut import Gamut, gamut_of
from printer_char.report.accuracy import accuracy_figures, list_patches, worst_rows
from printer_char.report.checks import run_checks, verdict_of
from printer_char.report.drift import common_shift
from printer_char.report.evidence import Evidence, held_out_evidence, sheet_evidence
from printer_char.report.figures import Figures
from printer_char.report.printer import printer_figures
from printer_char.report.provenance import provenance_of
from printer_char.separation.limits import default_ink_limit


@dataclass(frozen=True, eq=False)
class Report:
    """The figures, and what the page's pictures are drawn from."""

    figures: Figures
    model: Model
    evidence: Evidence
    gamut: Gamut

    @property
    def passed(self) -> bool:
        return self.figures["verdict"]["passed"]

    def to_json(self) -> str:
        return json.dumps(self.figures, indent=2, allow_nan=False) + "\n"


def _limiting_profile(model: Model, profile: PrinterProfile | PathLike | None) -> PrinterProfile:
    if profile is None or isinstance(profile, PrinterProfile):
        return profile or model.profile
    from printer_char.printer.profile_file import load_profile

    return load_profile(profile)


def qa_report(
    model: Model,
    sheet: Patches | None = None,
    *,
    profile: PrinterProfile | PathLike | None = None,
    name: str | None = None,
) -> Report:
    """Judge a new sheet against the model or, without one, the model on held-out patches.

    The tolerances are those of `profile`, by default the model's own. `name` titles the model.
    """
    limiting = _limiting_profile(model, profile)
    evidence = held_out_evidence(model) if sheet is None else sheet_evidence(model, sheet)
    accuracy = accuracy_figures(model, evidence)
    checks = run_checks(model, evidence, accuracy, limiting.tolerances)
    ink_limit = default_ink_limit(model)
    gamut = gamut_of(model, ink_limit.percent)
    figures = Figures(
        subject="model" if sheet is None else "sheet",
        verdict=verdict_of(checks),
        checks=checks,
        accuracy=accuracy,
        worst=list_patches(evidence.pairs, worst_rows(evidence.pairs)),
        suspects=list_patches(evidence.suspects, np.argsort(-evidence.suspects.de00)),
        shift=None if sheet is None else common_shift(evidence.trusted),
        plausibility=model.record["audit"],
        escalation=model.record["escalation"],
        printer=printer_figures(model, ink_limit, gamut),
        provenance=provenance_of(model, sheet, name, limiting.name),
    )
    return Report(figures, model, evidence, gamut)
