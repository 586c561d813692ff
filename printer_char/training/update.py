"""Moving a model to a drifted printer or a new medium, from a small chart."""

import hashlib
import itertools
import time
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from printer_char.arrays import Floats
from printer_char.colorimetry.difference import delta_e00
from printer_char.errors import InputError
from printer_char.files import PathLike
from printer_char.measurements.patches import Patches
from printer_char.measurements.splits import assign_folds
from printer_char.model.audit import SAMPLES
from printer_char.model.bundle import load_model
from printer_char.model.ensemble import DETAIL, Ensemble
from printer_char.model.model import Model
from printer_char.model.networks.layers import Params
from printer_char.model.relations import monotonics
from printer_char.threads import one_blas_thread
from printer_char.training import distillation, inheritance
from printer_char.training.assessment import steps_of
from printer_char.training.descent.optimizer import State
from printer_char.training.descent.trainer import Run, Trainer
from printer_char.training.escalation import DECAY, LAPLACIAN, Weights, kept_weights
from printer_char.training.method import MEMBERS, Fit, Job
from printer_char.training.methods import METHODS
from printer_char.training.methods.anchored import Anchored, with_steps
from printer_char.training.outcome import UpdateRecord, full_chart_error, judge
from printer_char.training.progress import Progress
from printer_char.training.screening import inks, refusals
from printer_char.training.screening.findings import Findings, Step
from printer_char.training.screening.screen import at_a_glance, screen
from printer_char.training.targets import Targets
from printer_char.training.train import describe


class _Tether(NamedTuple):
    """How firmly an update holds on to what it inherited."""

    pull: float  # The weight decay toward it.
    slack: float  # The share of their move that the `_PHYSICAL` weights keep after each leg.


# For a new medium, for drift, and for another printer. Held-out error chooses among them.
_TETHERS = (_Tether(16, 0.3), _Tether(32, 1), _Tether(2, 1))
_PHYSICAL = ("curves", "log_primaries")  # Weight decay leaves them alone.
_STEPS = 200
_LEGS = 4
_RATE = 0.3
_ADAPTING_RATE = 0.5
_ADAPTING_PULL = 0.05
_SUBSTRATE_DE00 = 10  # A new substrate may differ by this much in ways that inks hide.
_SMOOTHING_PER_DE00 = 0.2  # The Laplacian's weight, by the parent's error.
_RELEARNING_STEPS = 1000
_AFRESH_STEPS = 300


def _fresh(trainer: Trainer, run: Run, steps: Sequence[Step]) -> State:
    start = trainer.start(with_steps(trainer.first_params(run.seed), steps))
    return trainer.run(start, trainer.first_weights, run)


def _inherit(parent: Model, teacher: Trainer, weights: Weights, seed: int) -> Params:
    """Weights that answer as the parent would on the new medium."""
    if not inheritance.same_bands(parent, teacher.targets.patches):
        run = Run("Relearning", _RELEARNING_STEPS, (1, 0), seed)
        return _fresh(teacher, run, steps_of(parent)).params
    network = {name: array for name, array in parent.ensemble.params.items() if name != DETAIL}
    start = teacher.start(network, tethered=True)
    faithful = weights | {LAPLACIAN: 0.0, DECAY: _ADAPTING_PULL}
    return teacher.run(start, faithful, Run("Adapting", _STEPS, (_ADAPTING_RATE, 0), seed)).params


def _kept_weights(parent: Model, trainer: Trainer) -> Weights:
    """The parent's ladders have been climbed, and a small sheet could not judge the rungs."""
    weights = trainer.first_weights | kept_weights(parent.record["escalation"])
    smoothing = _SMOOTHING_PER_DE00 * full_chart_error(parent)
    return weights | {LAPLACIAN: max(weights[LAPLACIAN], smoothing)}


def _check_sheet(parent: Model, sheet: Patches, expected: Floats) -> None:
    """The refusals that need no training, given the parent's Lab for the sheet."""
    refusals.check_mixture(sheet, parent.mixture)
    refusals.check_range(sheet)
    if not inks.lightens(sheet, expected):
        inks.check_paper(sheet)
    inks.check_columns(sheet, inks.solids_of(sheet, expected), "name them as the model's are")


def _screen(
    trainer: Trainer, inherited: Params, weights: Weights, glance: Findings, seed: int
) -> Findings:
    run = Run("Screening", _STEPS // 2, (_RATE, 0), seed)
    held = weights | {DECAY: _TETHERS[0].pull}

    def short_fit(targets: Targets, steps: Sequence[Step]) -> Ensemble:
        start = trainer.start(with_steps(inherited, steps), tethered=True)
        return trainer.ensemble(trainer.on(targets).run(start, held, run))

    findings = screen(trainer.targets.regrouped(trainer.settings.members), short_fit, glance)
    patches = trainer.targets.patches
    foreseen = trainer.ensemble(trainer.start(inherited)).lab(patches.tonals)
    believed = patches.is_substrate & (delta_e00(foreseen, patches.lab) < _SUBSTRATE_DE00)
    return replace(findings, misread=findings.misread & ~believed)


def _follow(trainer: Trainer, state: State, weights: Weights, tether: _Tether, seed: int) -> State:
    rest = state.rest
    pulled = weights | {DECAY: tether.pull}
    for leg, rates in enumerate(itertools.pairwise(np.linspace(_RATE, 0, _LEGS + 1))):
        held = {k: rest[k] + tether.slack * (state.params[k] - rest[k]) for k in _PHYSICAL}
        run = Run("Updating", _STEPS // _LEGS, rates, seed + leg)
        state = trainer.run(state._replace(params=state.params | held), pulled, run)
    return state


def _fit(parent: Model, trainer: Trainer, job: Job, glance: Findings) -> tuple[Fit, Floats]:
    """The update, and the held-out dE00 of a short fit that knows nothing of the parent."""
    seed = job.seed
    weights = _kept_weights(parent, trainer)
    lessons = inheritance.lessons(parent, glance.mend(job.targets), np.random.default_rng(seed))
    inherited = _inherit(parent, trainer.on(lessons), weights, seed)
    findings = _screen(trainer, inherited, weights, glance, seed)
    trainer = trainer.on(inheritance.without_shared_noise(parent, findings.mend(job.targets)))

    start = trainer.start(with_steps(inherited, findings.steps), tethered=True)
    moved = {tether: _follow(trainer, start, weights, tether, seed) for tether in _TETHERS}
    best = min(moved, key=lambda tether: trainer.validation_error(moved[tether]))
    weights = weights | {DECAY: best.pull}
    ensemble, audit, repairs = distillation.serve(trainer, moved[best], weights, job, seed)

    # A small sheet may lack the brightest patches.
    ensemble = replace(ensemble, ceiling=np.maximum(ensemble.ceiling, lessons.ceiling))
    settings = asdict(trainer.settings) | {"steps": _STEPS, "weight_decay": best.pull}
    findings = replace(findings, steps=steps_of(parent) or findings.steps)
    afresh = _fresh(trainer, Run("Comparing", _AFRESH_STEPS, (1, 0), seed), findings.steps)
    fitted = Fit(ensemble, repairs, audit, settings, trainer.engine, findings)
    return fitted, trainer.held_out_errors(afresh)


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
    Raises `InputError` for a sheet that cannot be right, as `train` does.
    """
    started = time.perf_counter()
    if not isinstance(patches, Patches):
        raise InputError("`patches` must come from read_measurements")
    parent = load_model(bundle)
    digest = hashlib.sha256(Path(bundle).read_bytes()).hexdigest()
    name = parent.record["method"]
    if not isinstance(method := METHODS.get(name), Anchored):
        raise InputError(
            f"{bundle} was trained with `method={name}`, and only rpdl can be updated; "
            f"train its patches again without `method`: printer-char train {bundle} -o NEW.h5"
        )
    sheet = inheritance.in_common(parent, patches)
    members = parent.ensemble.members
    folds = assign_folds(sheet, max(members, MEMBERS), seed)
    expected = parent.ensemble.lab(sheet.tonals)
    _check_sheet(parent, sheet, expected)

    targets = Targets.of(inheritance.with_alpha_kept(parent, sheet), folds, parent.mixture)
    relations = monotonics(parent.profile, targets.weights, sheet.wavelengths, parent.mixture)
    overrides = replace(parent.profile.training, members=members)
    job = Job(targets, relations, overrides, seed, device, audit_samples, progress or Progress())
    job = replace(job, has_filler=bool(parent.record["settings"].get("has_filler")))
    trainer = Trainer.of(method, job)
    steps = (2 + len(_TETHERS)) * _STEPS + _AFRESH_STEPS + distillation.STEPS
    job.progress.start(str(trainer.engine), steps)
    fitted, afresh = _fit(parent, trainer, job, at_a_glance(targets, expected))

    record = describe(Targets.of(sheet, folds, parent.mixture), fitted, name, seed, started)
    record["parent"] = {"name": Path(bundle).name, "sha256": digest}
    model = Model(fitted.ensemble, sheet, folds, parent.profile, record, parent.printed)
    outcome = judge(parent, model, patches, afresh)
    return replace(model, record=UpdateRecord(**record, update=outcome))
