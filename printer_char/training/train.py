"""From patches to a model."""

import platform
import time
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version

import numpy as np

from printer_char import __version__
from printer_char.errors import InputError
from printer_char.files import PathLike
from printer_char.measurements.conforming import viewed_under
from printer_char.measurements.patches import Patches
from printer_char.measurements.splits import split_patches
from printer_char.model.accuracy import evaluate
from printer_char.model.audit import SAMPLES
from printer_char.model.model import Model
from printer_char.model.record import Record
from printer_char.model.relations import monotonics
from printer_char.printer.profile import PrinterProfile, ResolvedProfile
from printer_char.printer.resolving import resolve_profile
from printer_char.threads import one_blas_thread
from printer_char.training.assessment import contradictions, cross_validate
from printer_char.training.method import MEMBERS, Fit, Job
from printer_char.training.methods import method_named
from printer_char.training.progress import Progress
from printer_char.training.targets import Targets


def _check_chart(patches: Patches) -> None:
    """No model can know what a channel does unless the chart varies it on its own."""
    channels, centered = patches.device.channels, patches.tonals - patches.tonals.mean(axis=0)
    for name, column in zip(channels, patches.tonals.T, strict=True):
        if np.ptp(column) == 0:
            raise InputError(
                f"{name} is {column[0] * patches.device.scale:g} in every patch, so its effect "
                "cannot be learned; print patches that use it, or model the other channels alone"
            )
    _, sizes, directions = np.linalg.svd(centered, full_matrices=False)
    if sizes[-1] < 0.01 * sizes[0]:
        tied = [n for n, part in zip(channels, directions[-1], strict=True) if abs(part) > 0.01]
        raise InputError(
            f"{', '.join(tied)} always move together, as in a chart of greys only, so their "
            "effects cannot be told apart; add colored patches, or keep one of those columns"
        )


def describe(targets: Targets, fitted: Fit, method: str, seed: int, started: float) -> Record:
    """The record of a fit that began at `started` on the performance counter."""
    patches, engine = targets.patches, fitted.engine
    set_aside = fitted.findings.suspects if fitted.findings else np.zeros(len(patches), bool)
    cross_validation, calibration, suspects = cross_validate(
        targets, fitted.ensemble, set_aside, seed
    )
    libraries = ("numpy", "h5py", *(("keras", engine.name) if engine else ()))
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
        contradictions=contradictions(patches, fitted.audit, fitted.escalation),
        audit=fitted.audit,
    )


@one_blas_thread()
def train(
    patches: Patches,
    *,
    profile: PrinterProfile | PathLike | None = None,
    method: str = "rpdl",
    members: int | None = None,
    test: int = 0,
    fraction: float = 1.0,
    seed: int = 0,
    device: str = "auto",
    audit_samples: int = SAMPLES,
    progress: Progress | None = None,
) -> Model:
    """Fit an ensemble, escalate its loss weights and audit it.

    `profile` is a shipped name, a YAML file, or one already resolved for these patches. `test`
    recipes are kept out and judged, and `fraction` of the rest is used.
    """
    started, progress = time.perf_counter(), progress or Progress()
    chosen = method_named(method)
    if not isinstance(profile, ResolvedProfile):
        profile = resolve_profile(patches, profile)
    members = profile.training.members or MEMBERS if members is None else members
    if members < 1:
        raise InputError(f"--members {members} is too few; 1 is the least")
    # Fewer members still train on nine tenths each, and validate only their own folds.
    split = split_patches(
        viewed_under(patches, profile.viewing),
        test=test,
        folds=max(members, MEMBERS),
        fraction=fraction,
        seed=seed,
    )
    _check_chart(split.train)
    targets = Targets.of(split.train, split.folds)
    relations = monotonics(profile, targets.weights, patches.wavelengths)
    overrides = replace(profile.training, members=members)
    fitted = chosen.fit(Job(targets, relations, overrides, seed, device, audit_samples, progress))
    record = describe(targets, fitted, method, seed, started)
    model = Model(fitted.ensemble, split.train, split.folds, profile, record)
    if split.test:
        record["test"], record["test_ids"] = evaluate(model, split.test), list(split.test.ids)
    return model
