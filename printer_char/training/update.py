"""Moving a model to a drifted printer or a new medium, from a small chart."""

import hashlib
import itertools
import time
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from printer_char.colorimetry.difference import delta_e00
from printer_char.errors import InputError
from printer_char.files import PathLike
from printer_char.measurements.patches import Patches
from printer_char.measurements.splits import assign_folds
from printer_char.model.audit import SAMPLES
from printer_char.model.bundle import load_model
from printer_char.model.model import Model
from printer_char.model.networks.layers import Params
from printer_char.model.relations import monotonics
from printer_char.model.suspects import outliers
from printer_char.threads import one_blas_thread
from printer_char.training import inheritance
from printer_char.training.descent.optimizer import State
from printer_char.training.descent.repair import audit_and_repair
from printer_char.training.descent.trainer import Run, Trainer
from printer_char.training.escalation import DECAY, LAPLACIAN, Weights, kept_weights
from printer_char.training.method import MEMBERS, Fit, Job
from printer_char.training.methods import METHODS
from printer_char.training.methods.anchored import Anchored
from printer_char.training.outcome import UpdateRecord, full_chart_error, judge
from printer_char.training.progress import Progress
from printer_char.training.screening.findings import Findings
from printer_char.training.targets import Targets
from printer_char.training.train import describe


class _Tether(NamedTuple):
    """How firmly an update holds on to what it inherited."""

    pull: float  # The weight decay toward it.
    slack: float  # The share of their move that the `_PHYSICAL` weights keep after each leg.


# For a new medium, for drift, and for another printer. Held-out error chooses among them.
_TETHERS = (_Tether(16, 0.3), _Tether(32, 1), _Tether(2, 1))
_PHYSICAL = ("curves", "log_primaries")  # Weight decay leaves them alone.
_STEPS, _LEGS, _RATE = 200, 4, 0.3
_SUBSTRATE_DE00 = 10  # A new substrate may differ by this much in ways that inks hide.
_SMOOTHING_PER_DE00 = 0.2  # The Laplacian's weight, by the parent's error.
_RELEARNING_STEPS, _AFRESH_STEPS = 1000, 300


def _fresh(trainer: Trainer, steps: int, stage: str, seed: int) -> State:
    run = Run(stage, steps, (1, 0), seed)
    return trainer.run(trainer.start(trainer.first_params(seed)), trainer.first_weights, run)


def _inherit(parent: Model, teacher: Trainer, weights: Weights, seed: int) -> Params:
    """Weights that answer as the parent would on the new medium."""
    if not inheritance.same_bands(parent, teacher.targets.patches):
        return _fresh(teacher, _RELEARNING_STEPS, "Relearning", seed).params
    start = teacher.start(parent.ensemble.params, tethered=True)
    faithful = weights | {LAPLACIAN: 0.0, DECAY: 0.05}
    return teacher.run(start, faithful, Run("Adapting", _STEPS, (0.5, 0), seed)).params


def _kept_weights(parent: Model, trainer: Trainer) -> Weights:
    """The parent's ladders have been climbed, and a small sheet could not judge the rungs."""
    weights = trainer.first_weights | kept_weights(parent.record["escalation"])
    smoothing = _SMOOTHING_PER_DE00 * full_chart_error(parent)
    return weights | {LAPLACIAN: max(weights[LAPLACIAN], smoothing)}


def _screen(trainer: Trainer, start: State, weights: Weights, seed: int) -> Findings:
    """Set misreads aside. The fit leaves out the primaries, which it would learn by heart."""
    patches, primary = trainer.targets.patches, trainer.targets.patches.is_primary
    trainer = trainer.on(replace(trainer.targets, used=~primary))
    run = Run("Screening", _STEPS // 2, (_RATE, 0), seed)
    blind = trainer.run(start, weights | {DECAY: _TETHERS[0].pull}, run)
    errors = trainer.held_out_errors(blind)
    together = delta_e00(trainer.ensemble(blind).lab(patches.tonals), patches.lab)
    errors = np.where(np.isnan(errors), together, errors)
    misread = outliers(patches, errors)
    if primary.any():  # They are all harder to foresee, so one must stand out among them too.
        misread[primary] &= outliers(patches.take(primary), errors[primary])
    return Findings(misread & ~(patches.is_substrate & (errors < _SUBSTRATE_DE00)))


def _follow(trainer: Trainer, state: State, weights: Weights, tether: _Tether, seed: int) -> State:
    rest, pulled = state.rest, weights | {DECAY: tether.pull}
    for leg, rates in enumerate(itertools.pairwise(np.linspace(_RATE, 0, _LEGS + 1))):
        held = {k: rest[k] + tether.slack * (state.params[k] - rest[k]) for k in _PHYSICAL}
        run = Run("Updating", _STEPS // _LEGS, rates, seed + leg)
        state = trainer.run(state._replace(params=state.params | held), pulled, run)
    return state


def _fit(parent: Model, trainer: Trainer, teacher: Trainer, seed: int, audit_samples: int) -> Fit:
    weights = _kept_weights(parent, trainer)
    inherited = _inherit(parent, teacher, weights, seed)
    start = trainer.start(inherited, tethered=True)
    findings = _screen(trainer, start, weights, seed)
    trainer = trainer.on(replace(trainer.targets, used=~findings.suspects))
    moved = {tether: _follow(trainer, start, weights, tether, seed) for tether in _TETHERS}
    best = min(moved, key=lambda tether: trainer.validation_error(moved[tether]))
    state, weights = moved[best], weights | {DECAY: best.pull}
    state, audit, repairs = audit_and_repair(trainer, state, weights, seed, audit_samples)
    ensemble = trainer.ensemble(state)
    # A small sheet may lack the brightest patches.
    ceiling = np.maximum(ensemble.ceiling, teacher.ensemble(state).ceiling)
    settings = asdict(trainer.settings) | {"steps": _STEPS, "weight_decay": weights[DECAY]}
    return Fit(
        replace(ensemble, ceiling=ceiling), repairs, audit, settings, trainer.engine, findings
    )


@one_blas_thread()
def update(
    bundle: PathLike,
    patches: Patches,
    *,
    seed: int = 0,
    device: str = "auto",
    audit_samples: int = SAMPLES,
    progress: Progress | None = None,
) -> Model:
    """A model of the printer that `patches` came from, which starts from the one in `bundle`.

    `outcome_of` gives its errors before and after, and whether a full chart would serve better.
    """
    started, progress, parent = time.perf_counter(), progress or Progress(), load_model(bundle)
    digest = hashlib.sha256(Path(bundle).read_bytes()).hexdigest()
    name = parent.record["method"]
    if not isinstance(method := METHODS.get(name), Anchored):
        raise InputError(
            f"{bundle} was trained with `method={name}`, and only rpdl can be updated; "
            f"train its patches again without `method`: printer-char train {bundle} -o NEW.h5"
        )
    sheet, members = inheritance.in_common(parent, patches), parent.ensemble.members
    folds = assign_folds(sheet, max(members, MEMBERS), seed)
    targets = Targets.of(inheritance.with_alpha_kept(parent, sheet), folds)
    relations = monotonics(parent.profile, targets.weights, sheet.wavelengths)
    overrides = replace(parent.profile.training, members=members)
    job = Job(targets, relations, overrides, seed, device, audit_samples, progress)
    trainer = Trainer.of(method, job)
    progress.start(str(trainer.engine), (2 + len(_TETHERS)) * _STEPS + _AFRESH_STEPS)
    teacher = trainer.on(inheritance.lessons(parent, targets, np.random.default_rng(seed)))
    fitted = _fit(parent, trainer, teacher, seed, audit_samples)
    assert fitted.findings
    trainer = trainer.on(replace(targets, used=~fitted.findings.suspects))
    afresh = trainer.held_out_errors(_fresh(trainer, _AFRESH_STEPS, "Comparing", seed))
    record = describe(Targets.of(sheet, folds), fitted, name, seed, started)
    record["parent"] = {"name": Path(bundle).name, "sha256": digest}
    model = Model(fitted.ensemble, sheet, folds, parent.profile, record, parent.printed)
    outcome = judge(parent, model, patches, afresh)
    return replace(model, record=UpdateRecord(**record, update=outcome))
