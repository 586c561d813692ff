"""The QA report: its figures and its verdict."""

import json
from dataclasses import dataclass
from typing import Any, TypedDict

import numpy as np

from printer_char.errors import InputError
from printer_char.files import PathLike
from printer_char.measurements.patches import Patches
from printer_char.model.model import Model
from printer_char.model.record import Audit, Rung, Unevenness
from printer_char.printer.profile import PrinterProfile, Tolerances
from printer_char.references.loading import ReferenceLike, reference_of
from printer_char.references.reference import ModelReference, Reference
from printer_char.report.checks.tolerances import choose_limits, run_checks
from printer_char.report.checks.verdict import Check, Verdict, verdict_of
from printer_char.report.evidence import (
    Evidence,
    Subject,
    held_out_evidence,
    models_evidence,
    sheet_evidence,
)
from printer_char.report.figures import accuracy, solids, tones
from printer_char.report.figures.gamuts import GamutOverlap, Gamuts, gamuts_of
from printer_char.report.figures.plausibility import ModelPair, model_pair, worst_audit
from printer_char.report.figures.printer import PrinterFigures, printer_figures
from printer_char.report.figures.provenance import Provenance, provenance_of
from printer_char.report.figures.shift import Shift, common_shift


class Figures(TypedDict):
    subject: Subject
    verdict: Verdict
    checks: list[Check]
    unpaired: accuracy.Unpaired
    accuracy: accuracy.AccuracyFigures
    tone_value: dict[str, tones.InkTones]  # By ink.
    midtone_spread: float | None
    solids: dict[str, solids.SolidPatch]
    grey_balance: list[solids.GreyPatch]
    gamuts: GamutOverlap | None  # None for a control strip too, which has to be judged quickly.
    worst: list[accuracy.ListedPatch]
    suspects: list[accuracy.ListedPatch]
    shift: Shift | None
    models: ModelPair | None
    plausibility: Audit | None  # This and the next three are None unless the reference is a model.
    unevenness: Unevenness | None
    escalation: list[Rung] | None
    printer: PrinterFigures | None
    provenance: Provenance


def as_json(figures: Any) -> str:
    return json.dumps(figures, indent=2, allow_nan=False) + "\n"


@dataclass(frozen=True, eq=False)
class Report:
    """`figures` has the keys of the JSON; the rest is what the page's pictures are drawn from."""

    figures: Figures
    evidence: Evidence
    gamuts: Gamuts | None

    @property
    def passed(self) -> bool:
        return self.figures["verdict"]["passed"]

    def to_json(self) -> str:
        return as_json(self.figures)


def _evidence(
    reference: Reference, sheet: Patches | Model | Reference | None, adapt_paper: bool
) -> Evidence:
    if sheet is None and adapt_paper:
        raise InputError("`adapt_paper` is for a sheet, and none was given")
    if sheet is None:
        return held_out_evidence(reference)
    if isinstance(sheet, Patches):
        return sheet_evidence(reference, sheet, adapt_paper=adapt_paper)
    if isinstance(sheet, Model | ModelReference):
        return models_evidence(reference, reference_of(sheet), adapt_paper=adapt_paper)
    raise InputError("the sheet must be measurements, from read_measurements, or a model")


def qa_report(
    model: ReferenceLike,
    sheet: Patches | Model | Reference | None = None,
    *,
    tolerances: Tolerances | PathLike | None = None,
    profile: PrinterProfile | PathLike | None = None,
    adapt_paper: bool = False,
    name: str | None = None,
) -> Report:
    """Judge a sheet, or a second model, against a reference. A model alone is cross-validated.

    The reference, `model`, is a model, measurements, or the file of either or of an ICC profile;
    `name` titles it. The limits are `tolerances` ("proof", "press" or a YAML file), or those of a
    printer `profile`. `adapt_paper` carries the reference over to the sheet's paper.
    """
    reference = reference_of(model, name)
    limits, limits_from = choose_limits(reference, tolerances, profile)
    evidence = _evidence(reference, sheet, adapt_paper)
    tone_values = tones.tone_figures(evidence)
    checks = run_checks(evidence, tone_values, limits)
    gamuts = None if evidence.is_strip else gamuts_of(evidence)
    trained = reference.model
    suspects = evidence.suspects
    figures = Figures(
        subject=evidence.subject,
        verdict=verdict_of(checks),
        checks=checks,
        unpaired=accuracy.unpaired_figures(evidence),
        accuracy=accuracy.accuracy_figures(evidence),
        tone_value=tone_values,
        midtone_spread=tones.midtone_spread(tone_values),
        solids=solids.solid_figures(evidence),
        grey_balance=solids.grey_balance(evidence),
        gamuts=gamuts.overlap() if gamuts else None,
        worst=accuracy.list_pairs(evidence.pairs, accuracy.worst_rows(evidence.pairs)),
        suspects=accuracy.list_pairs(suspects, np.argsort(-suspects.de00)),
        shift=common_shift(evidence.trusted) if evidence.subject == "sheet" else None,
        models=model_pair(evidence.reference, evidence.other),
        plausibility=worst_audit(trained) if trained else None,
        unevenness=trained.record.get("unevenness") if trained else None,
        escalation=trained.record["escalation"] if trained else None,
        printer=printer_figures(trained, quick=evidence.is_strip) if trained else None,
        provenance=provenance_of(evidence, limits_from),
    )
    return Report(figures, evidence, gamuts)
