"""The checks that need a model: drift from it, its reversals, and the patches that it set aside."""

import math
from collections.abc import Iterator

from printer_char.arrays import Floats
from printer_char.model.model import Model
from printer_char.printer.profile import Tolerances
from printer_char.report.checks.verdict import NEEDS_SHEET, Check, counted, judged, not_applicable
from printer_char.report.evidence import Evidence
from printer_char.report.figures.plausibility import worst_audit

# Errors vary by about their own mean, so a mean of n has a standard error of 1/√n of itself.
_STANDARD_ERRORS = 3


def _expected_error(model: Model, tonals: Floats) -> float:
    """The cross-validated mean dE00, raised for tonals of which the model is less sure."""
    usual = model.record["cross_validation"]["de00"]
    doubt = float(model.predict(tonals, scale=1).uncertainty.mean()) / usual["p90"]
    return usual["mean"] * max(1, doubt)


def _drift(model: Model, evidence: Evidence, limits: Tolerances, least: float) -> Check:
    """It has to be both more than the model's own error explains, and worth acting on."""
    if evidence.subject == "model":
        return not_applicable("drift", None, NEEDS_SHEET)
    errors = evidence.trusted.de00
    expected = _expected_error(model, evidence.trusted.measured.tonals)
    base = "the noise floor" if expected < limits.drift_floor else "the model's own error"
    usual = max(expected, limits.drift_floor)
    factor = limits.drift_ratio + _STANDARD_ERRORS / math.sqrt(len(errors))
    note = f"The limit is {factor:.2f} times {base} of {usual:.2f}"
    if factor * usual < least:
        note = "The limit is the least drift that is worth acting on"
    if misreads := len(evidence.suspects.measured):
        note += f"; without {counted(misreads, 'suspect ')}"
    return judged("drift", float(errors.mean()), max(factor * usual, least), note)


def _violations(model: Model, limit: int) -> Check:
    audit = worst_audit(model)
    if not audit["checked"]:
        return not_applicable("violations", limit, "The printer profile has no monotonic relation")
    relations = [relation["relation"] for relation in audit["relations"]]
    relations += ["L* rises along R=G=B"] if "grey_axis" in audit else []
    where = "In the model" if audit is model.record["audit"] else "In the model's stored audit"
    return judged("violations", audit["violations"], limit, f"{where}: {'; '.join(relations)}")


def _set_aside(model: Model, percent: float) -> Check:
    """The model's error leaves them out, so many of them would make it look better than it is."""
    suspects = model.record["suspects"]
    allowed = math.ceil(percent / 100 * len(model.patches))
    note = f"As likely misreads; the limit is {percent:g} % of the chart"
    return judged("set_aside", len(suspects), allowed, note, suspects)


def drift_checks(evidence: Evidence, limits: Tolerances) -> Iterator[Check]:
    model = evidence.reference.model
    if model and limits.drift and evidence.subject != "models":
        yield _drift(model, evidence, limits, limits.drift)


def model_checks(evidence: Evidence, limits: Tolerances) -> Iterator[Check]:
    """Of two models, the second is the one on trial."""
    model = (evidence.other or evidence.reference).model
    if model and limits.violations is not None:
        yield _violations(model, limits.violations)
    if model and limits.set_aside is not None and evidence.subject != "sheet":
        yield _set_aside(model, limits.set_aside)
