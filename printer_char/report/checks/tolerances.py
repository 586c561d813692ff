"""Which limits apply, and running the checks that they ask for."""

import os
from pathlib import Path

from printer_char.errors import InputError
from printer_char.files import PathLike
from printer_char.printer.profile import PrinterProfile, Tolerances
from printer_char.printer.profile_file import load_profile, load_tolerances
from printer_char.references.reference import Reference
from printer_char.report.checks import colors, model, tones
from printer_char.report.checks.verdict import Check
from printer_char.report.evidence import Evidence
from printer_char.report.figures.tones import InkTones

NAMED = {
    # After ISO 12647-7:2016, whose numbers the defaults borrow.
    "proof": Tolerances(drift=None),
    # After ISO 12647-2:2013. The limit on the worst patch is ours, and catches a ruined one.
    "press": Tolerances(
        mean=None,
        p95=None,
        strip_max=None,
        substrate=None,
        solids=3.5,
        black_solid=5.0,
        solids_dh=None,
        grey_mean_dch=None,
        grey_max_dch=None,
        tvi_midtones=4.0,
        tvi=3.0,
        midtone_spread=5.0,
        drift=None,
    ),
}


def choose_limits(
    reference: Reference,
    tolerances: Tolerances | PathLike | None,
    profile: PrinterProfile | PathLike | None,
) -> tuple[Tolerances, str]:
    """The limits, and what to call them. Without either, they are a model's own or the defaults."""
    if tolerances is not None and profile is not None:
        raise InputError("both `tolerances` and `profile` give the limits; leave one out")
    if isinstance(tolerances, Tolerances):
        return tolerances, "given"
    if isinstance(tolerances, str) and tolerances.lower() in NAMED:
        return NAMED[tolerances.lower()], tolerances.lower()
    if tolerances is not None:
        if not isinstance(tolerances, str | os.PathLike) or not Path(tolerances).exists():
            raise InputError(
                f"`tolerances={tolerances}` is neither a file nor {' or '.join(NAMED)}"
            )
        return load_tolerances(tolerances), Path(tolerances).name
    if profile is not None:
        declared = profile if isinstance(profile, PrinterProfile) else load_profile(profile)
        return declared.tolerances, declared.name
    if reference.model:
        return reference.model.profile.tolerances, reference.model.profile.name
    return Tolerances(), "default"


def run_checks(
    evidence: Evidence, tone_values: dict[str, InkTones], limits: Tolerances
) -> list[Check]:
    checks = [
        *colors.overall_checks(evidence, limits),
        *model.drift_checks(evidence, limits),
        *colors.solid_checks(evidence, limits),
        *colors.grey_checks(evidence, limits),
        *tones.tone_checks(evidence, tone_values, limits),
        *colors.alpha_checks(evidence, limits),
        *model.model_checks(evidence, limits),
    ]
    # Nothing may pass for want of checks. These three only guard against gross faults.
    asked = [c for c in checks if c["name"] not in ("max", "violations", "set_aside")] or checks
    if all(check["value"] is None for check in asked):
        titles = "; ".join(f"{check['title']}: {check['note']}" for check in asked[:1])
        raise InputError(f"none of the `tolerances` applies, so there is no verdict\n{titles}")
    return checks
