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
from printer_char.training.density import fit_density
from printer_char.training.engine import Engine, load_engine
from printer_char.training.fit import Fit, fit
from printer_char.training.progress import Progress
from printer_char.training.settings import MEMBERS, METHODS, choose_settings
from printer_char.training.targets import Targets
from printer_char.training.trainer import Trainer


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


def describe(
    targets: Targets, fitted: Fit, method: str, seed: int, engine: Engine | None, started: float
) -> Record:
    """The record of a fit that began at `started` on the performance counter."""
    patches = targets.patches
    cross_validation, calibration, suspects = cross_validate(
        targets, fitted.ensemble, fitted.set_aside, seed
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
    if method not in METHODS:
        raise InputError(f"--method {method} is not one of {', '.join(METHODS)}")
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
    overrides, engine = replace(profile.training, members=members), None
    if method == "density":
        if device not in ("auto", "cpu"):
            raise InputError(f"--method density trains on the CPU; leave out --device {device}")
        fitted = fit_density(targets, relations, overrides, seed, audit_samples, progress)
    else:
        engine, settings = load_engine(device), choose_settings(method, split.train, overrides)
        progress.start(
            f"{engine.device} with {engine.name}", settings.expected_steps(len(relations))
        )
        fitted = fit(Trainer(engine, targets, settings, relations, progress), seed, audit_samples)
    record = describe(targets, fitted, method, seed, engine, started)
    model = Model(fitted.ensemble, split.train, split.folds, profile, record)
    if split.test:
        record["test"], record["test_ids"] = evaluate(model, split.test), list(split.test.ids)
    return model
