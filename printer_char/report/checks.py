"""The checks against a printer profile's tolerances, and their verdict."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from printer_char.model.model import Model
from printer_char.printer.profile import Tolerances
from printer_char.report.drift import allowed_factor, expected_error
from printer_char.report.evidence import Evidence
from printer_char.report.figures import AccuracyFigures, Check, Verdict
from printer_char.report.printer import coverage, solid_names

_GREY_CHROMA = 5
_NEEDS_SHEET = "Judged on a new sheet only"
_TITLES = {
    "mean": "Mean ΔE00",
    "p95": "95th percentile ΔE00",
    "drift": "Drift (mean ΔE00)",
    "substrate": "Substrate (ΔE00)",
    "solids": "Solids (largest ΔE00)",
    "grey_mean_dch": "Greys (mean ΔCh)",
    "grey_max_dch": "Greys (largest ΔCh)",
    "alpha_p95": "Alpha (95th percentile)",
    "violations": "Reversals",
}


class _Finding(NamedTuple):
    name: str
    value: float | None  # None where the check does not apply.
    limit: float | None
    note: str


def counted(count: int, kind: str = "") -> str:
    """Such as "1 grey patch" or "1,617 patches"."""
    return f"{count:,} {kind}{'patch' if count == 1 else 'patches'}"


def _drift(model: Model, evidence: Evidence, limits: Tolerances) -> _Finding:
    if not evidence.is_sheet:
        return _Finding("drift", None, None, _NEEDS_SHEET)
    errors = evidence.trusted.de00
    expected = expected_error(model, evidence.trusted.measured.tonals)
    base = "the noise floor" if expected < limits.drift_floor else "the model's own error"
    usual = max(expected, limits.drift_floor)
    factor = allowed_factor(limits.drift_ratio, len(errors))
    note = f"The limit is {factor:.2f} times {base} of {usual:.2f}"
    if misreads := len(evidence.suspects.measured):
        note += f"; without {counted(misreads, 'suspect ')}"
    return _Finding("drift", float(errors.mean()), factor * usual, note)


def _substrate(evidence: Evidence, limit: float) -> _Finding:
    bare = evidence.pairs.de00[~coverage(evidence.pairs.measured).any(axis=1)]
    if not evidence.is_sheet or not len(bare):
        reason = "The sheet has no unprinted patch" if evidence.is_sheet else _NEEDS_SHEET
        return _Finding("substrate", None, limit, reason)
    note = counted(len(bare), "unprinted ")
    return _Finding("substrate", float(bare.max()), limit, note + "; the worst" * (len(bare) > 1))


def _solids(model: Model, evidence: Evidence, limit: float) -> _Finding:
    inked, names = coverage(evidence.pairs.measured), solid_names(model)
    solid = (inked.max(axis=1) == 1) & (inked.sum(axis=1) == 1)
    if not evidence.is_sheet or not solid.any():
        reason = "The sheet has no solid" if evidence.is_sheet else _NEEDS_SHEET
        return _Finding("solids", None, limit, reason)
    errors, channels = evidence.pairs.de00[solid], inked[solid].argmax(axis=1)
    note = f"{counted(len(errors))}; the worst is {names[channels[errors.argmax()]]}"
    if missing := [name for channel, name in enumerate(names) if channel not in channels]:
        note += f"; not on the sheet: {', '.join(missing)}"
    return _Finding("solids", float(errors.max()), limit, note)


def _greys(evidence: Evidence, limits: Tolerances) -> Iterator[_Finding]:
    """Greys go by the prediction, so that one with a cast still counts."""
    measured, predicted = evidence.pairs.measured, evidence.pairs.predicted
    grey = (np.hypot(*predicted.lab[:, 1:].T) <= _GREY_CHROMA) & coverage(measured).any(axis=1)
    casts = evidence.gain * np.hypot(*(measured.lab - predicted.lab)[grey, 1:].T)
    mean, worst = (float(casts.mean()), float(casts.max())) if len(casts) else (None, None)
    found = counted(len(casts), "printed ") if len(casts) else "No printed patch"
    note = f"{found} with a predicted C* of {_GREY_CHROMA} or less"
    yield _Finding("grey_mean_dch", mean, limits.grey_mean_dch, note)
    if len(casts):
        note = f"Patch {measured.take(grey).ids[casts.argmax()]}"
    yield _Finding("grey_max_dch", worst, limits.grey_max_dch, note)


def _alpha(model: Model, evidence: Evidence, accuracy: AccuracyFigures, limit: float) -> _Finding:
    if not accuracy["alpha"]:
        reason = "No alpha was measured" if model.has_alpha else "The model has no alpha"
        return _Finding("alpha_p95", None, limit, reason)
    note = counted(len(evidence.pairs.alpha_errors))
    return _Finding("alpha_p95", accuracy["alpha"]["p95"], limit, note)


def _violations(model: Model, limit: int) -> _Finding:
    audit = model.record["audit"]
    if not audit["checked"]:
        return _Finding("violations", None, limit, "The printer profile has no monotonic relation")
    relations = "; ".join(relation["relation"] for relation in audit["relations"])
    return _Finding("violations", audit["violations"], limit, f"In the model: {relations}")


def _judge(finding: _Finding) -> Check:
    name, value, limit, note = finding
    check = Check(
        name=name, title=_TITLES[name], status="not applicable", value=value, limit=limit, note=note
    )
    if value is not None and limit is not None:
        check["status"] = "pass" if value <= limit else "fail"
    return check


def run_checks(
    model: Model, evidence: Evidence, accuracy: AccuracyFigures, limits: Tolerances
) -> list[Check]:
    judged = counted(accuracy["patches"], "" if evidence.is_sheet else "held-out ")
    findings = [
        _Finding("mean", accuracy["de00"]["mean"], limits.mean, judged),
        _Finding("p95", accuracy["de00"]["p95"], limits.p95, judged),
        _drift(model, evidence, limits),
        _substrate(evidence, limits.substrate),
        _solids(model, evidence, limits.solids),
        *_greys(evidence, limits),
        _alpha(model, evidence, accuracy, limits.alpha_p95),
        _violations(model, limits.violations),
    ]
    return [_judge(finding) for finding in findings]


def verdict_of(checks: list[Check]) -> Verdict:
    failed = [check["name"] for check in checks if check["status"] == "fail"]
    unchecked = [check["name"] for check in checks if check["status"] == "not applicable"]
    return Verdict(passed=not failed, failed=failed, unchecked=unchecked)


def value_and_limit(check: Check) -> tuple[str, str]:
    """As text, with enough decimals that a failure does not look like a tie."""
    value, limit = check["value"], check["limit"]
    decimals = {"violations": 0, "alpha_p95": 3}.get(check["name"], 2)
    while value and limit and value > limit and round(value, decimals) == round(limit, decimals):
        decimals += 1
    shown, allowed = ("–" if x is None else f"{x:,.{decimals}f}" for x in (value, limit))
    return shown, allowed
