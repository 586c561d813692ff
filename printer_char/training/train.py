"""From patches to a model."""

import platform
import time
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version
from numbers import Integral
from typing import Any

import numpy as np

from printer_char import __version__
from printer_char.errors import InputError
from printer_char.files import PathLike
from printer_char.formats.channels import named_inks
from printer_char.measurements.conforming import viewed_under
from printer_char.measurements.mixtures import Mixture
from printer_char.measurements.patches import Patches
from printer_char.measurements.splits import NO_FOLD, Split, split_patches
from printer_char.model.accuracy import evaluate
from printer_char.model.audit import SAMPLES, with_grey_axis
from printer_char.model.model import Model, mixture_of
from printer_char.model.record import Record
from printer_char.model.relations import monotonics
from printer_char.printer.profile import PrinterProfile, ResolvedProfile
from printer_char.printer.resolving import resolve_profile
from printer_char.threads import one_blas_thread
from printer_char.training.assessment import (
    contradictions,
    cross_validate,
    misread_runs,
    steps_of,
    tone_steps,
)
from printer_char.training.distillation import departure
from printer_char.training.method import MEMBERS, Fit, Job
from printer_char.training.methods import method_named
from printer_char.training.progress import Progress
from printer_char.training.screening import inks, refusals
from printer_char.training.screening.findings import Findings
from printer_char.training.screening.screen import review
from printer_char.training.targets import Targets

_MOST_MEMBERS = 100


def describe(targets: Targets, fitted: Fit, method: str, seed: int, started: float) -> Record:
    """The record of a fit that began at `started` on the performance counter."""
    patches = targets.patches
    engine = fitted.engine
    sheet = fitted.sheet
    findings = fitted.findings or review(targets, fitted.ensemble)
    suspects = findings.suspects
    cross_validation, calibration = cross_validate(targets, fitted.ensemble, suspects, seed)
    error = cross_validation["de00"]["mean"]
    audit = fitted.audit
    if patches.device.additive:
        audit = with_grey_axis(audit, fitted.ensemble, patches.device.scale)
    libraries = ("numpy", "h5py", *([engine.name] if engine else []))
    return Record(
        method=method,
        seed=seed,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        device=engine.device if engine else "CPU",
        seconds=time.perf_counter() - started,
        versions={"printer-char": __version__, "python": platform.python_version()}
        | {library: version(library) for library in libraries},
        settings=fitted.settings,
        escalation=fitted.escalation,
        cross_validation=cross_validation,
        test=None,
        test_ids=[],
        calibration=calibration,
        suspects=list(patches.take(suspects).ids),
        suspect_rows=np.flatnonzero(suspects).tolist(),
        misread_runs=list(misread_runs(patches, findings)),
        tone_steps=list(tone_steps(patches.device, findings)),
        unevenness=sheet.unevenness(findings.mend(targets), error) if sheet else None,
        distilled_de00=departure(targets, fitted.ensemble),
        contradictions=contradictions(patches, fitted.audit, fitted.escalation),
        audit=audit,
    )


def _check_members(members: int | None) -> None:
    if members is None:
        return
    if not isinstance(members, Integral):
        raise InputError(f"`members={members!r}` is not a whole number")
    if members < 1:
        raise InputError(f"`members={members}` is too few; 1 is the least")
    if members > _MOST_MEMBERS:
        raise InputError(f"`members={members}` is too many; {_MOST_MEMBERS} is the most")


def _check_chart(patches: Patches, profile: ResolvedProfile, *, declared: bool) -> None:
    """The refusals that need no training. Unless a profile declares the inks, the names do."""
    mixture = mixture_of(profile, patches.device, patches.tonals)
    refusals.check_mixture(patches, mixture)
    refusals.check_variation(patches, mixture)
    refusals.check_range(patches)
    names = profile.channels if declared else named_inks(patches.device)
    if not (inks.may_lighten(names, declared=declared) or (mixture and mixture.exact)):
        inks.check_paper(patches)
    remedy = "rename them, or declare each column's ink in a printer profile"
    inks.check_columns(patches, inks.usual_solids(patches, names), remedy)
    refusals.check_order(patches)


def _job(
    split: Split, profile: ResolvedProfile, members: int, mixture: Mixture | None, **how: Any
) -> Job:
    targets = Targets.of(viewed_under(split.train, profile.viewing), split.folds, mixture)
    relations = monotonics(profile, targets.weights, split.train.wavelengths, mixture)
    overrides = replace(profile.training, members=members)
    has_filler = profile.kind == "3d" and not mixture
    return Job(targets, relations, overrides, has_filler=has_filler, **how)


def _model(job: Job, fitted: Fit, profile: ResolvedProfile, method: str, started: float) -> Model:
    record = describe(job.targets, fitted, method, job.seed, started)
    chart = job.targets
    sheet_map = fitted.sheet.map if fitted.sheet else None
    return Model(fitted.ensemble, chart.patches, chart.folds, profile, record, sheet_map=sheet_map)


@one_blas_thread()
def train(
    patches: Patches | Split,
    *,
    profile: PrinterProfile | PathLike | None = None,
    method: str = "rpdl",
    members: int | None = None,
    test: int = 0,
    fraction: float = 1.0,
    seed: int = 0,
    device: str = "auto",
    audit_samples: int = SAMPLES,
    distil: bool = True,
    progress: Progress | None = None,
) -> Model:
    """Screen a chart, fit an ensemble to it, escalate its loss weights and audit it.

    `profile` is a printer profile, a shipped one's name or a YAML file. `test` recipes are kept
    out and judged, and `fraction` of the rest is used. A `Split` brings its own test set, and
    its folds, with a member for each. `device` is "auto", "cpu" or "gpu". Without `distil`, the
    ensemble itself answers, and not the faster network that is distilled from it.

    Raises `InputError` for a chart that cannot be right, with the evidence.
    """
    started = time.perf_counter()
    chosen = method_named(method)
    _check_members(members)
    chart = patches.train if isinstance(patches, Split) else patches
    if not isinstance(chart, Patches):
        raise InputError("`patches` must come from read_measurements or split_patches")
    resolved = resolve_profile(chart, profile)
    members = members or resolved.training.members
    if isinstance(patches, Split):
        split = patches
        members = _members_for(split, members, test, fraction)
    else:
        members = members or MEMBERS
        # Fewer members still train on nine tenths each, and validate only their own folds.
        folds = max(members, MEMBERS)
        split = split_patches(chart, test=test, folds=folds, fraction=fraction, seed=seed)
    _check_chart(split.train, resolved, declared=profile is not None)

    mixture = mixture_of(resolved, chart.device, split.train.tonals)
    how = {"seed": seed, "device": device, "audit_samples": audit_samples, "distil": distil}
    job = _job(split, resolved, members, mixture, **how, progress=progress or Progress())
    model = _model(job, chosen.fit(job), resolved, method, started)
    if split.test:
        model.record["test"] = evaluate(model, split.test)
        model.record["test_ids"] = list(split.test.ids)
    return model


def _members_for(split: Split, members: int | None, test: int, fraction: float) -> int:
    folds = int(split.folds.max()) + 1
    if test or fraction != 1:
        raise InputError("a split has its own test set and size; leave out `test` and `fraction`")
    if folds < 2 or len(np.unique(split.folds[split.folds != NO_FOLD])) < folds:
        raise InputError("the split needs two folds or more, with patches in each; split again")
    if members and members > folds:
        raise InputError(
            f"{members} members need a fold each, and the split has {folds}; "
            f"split again with more, or give `members={folds}`"
        )
    return members or min(folds, _MOST_MEMBERS)


@one_blas_thread()
def retrain(
    model: Model,
    patches: Patches,
    *,
    profile: ResolvedProfile,
    seed: int = 0,
    device: str = "auto",
    audit_samples: int = SAMPLES,
    progress: Progress | None = None,
) -> Model:
    """What `train` gives for `patches`, which are among those that `model` found sound.

    They need no screening, and a part that is too small to learn from is not refused for it.
    """
    started = time.perf_counter()
    method = model.record["method"]
    members = profile.training.members or MEMBERS
    split = split_patches(patches, folds=max(members, MEMBERS), seed=seed)
    findings = Findings(np.zeros(len(patches), bool), steps=steps_of(model))
    how = {"seed": seed, "device": device, "audit_samples": audit_samples, "findings": findings}
    job = _job(split, profile, members, model.mixture, **how, progress=progress or Progress())
    fitted = method_named(method).fit(replace(job, distil=False))
    fitted = replace(fitted, findings=fitted.findings or replace(findings, steps=()))
    return _model(job, fitted, profile, method, started)
