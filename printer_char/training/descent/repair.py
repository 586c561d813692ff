"""The end of a fit: hunt for reversals, and train on those found until the audit is clean."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from printer_char.arrays import Floats
from printer_char.model import audit
from printer_char.model.ensemble import Ensemble
from printer_char.model.record import Audit, Rung
from printer_char.training.descent.course import LAPLACIAN_SAMPLES, RELATION_CEILING
from printer_char.training.descent.optimizer import State
from printer_char.training.descent.trainer import Run, Trainer
from printer_char.training.escalation import (
    Loss,
    Trial,
    Weights,
    make_rung,
    next_weight,
    within_allowance,
)

_ROUNDS = 12
_HUNT_SAMPLES = 20_000
_REPAIR_RATE = 0.08


class _Trouble(NamedTuple):
    """One relation's reversals."""

    violations: int  # At the last search.
    spots: Floats  # (n, channels): where any search has found them.


def _hunt(
    trainer: Trainer, ensemble: Ensemble, known: list[_Trouble], rng: np.random.Generator
) -> Iterator[_Trouble]:
    for monotonic, (_, spots) in zip(trainer.relations, known, strict=True):
        starts = [audit.sample_slopes(ensemble, monotonic, _HUNT_SAMPLES, rng, faces=True)]
        if len(spots):
            starts.append(audit.steepest(ensemble, monotonic, spots))
        found = audit.climb(ensemble, monotonic, starts, rng)
        # The samples show how wide a reversal is, and the climb how high.
        new = [each.tonals[each.slopes > 0] for each in (starts[0], found)]
        yield _Trouble(found.violations, np.concatenate([spots, *new]))


def _with_audited(known: list[_Trouble], report: Audit, scale: float) -> Iterator[_Trouble]:
    for relation, (_, spots) in zip(report["relations"], known, strict=True):
        if relation["violations"]:
            worst = np.array([relation["climb"]["worst_at"]]) / scale
            spots = np.r_[spots, worst.repeat(1 + len(spots) // 2, axis=0)]
        yield _Trouble(relation["violations"], spots)


def _repair_rung(loss: Loss, weights: Weights, trial: Trial, allowed: bool) -> Rung:
    rung = make_rung(loss, weights, trial, repair=True)
    rung["kept"] = allowed
    if not allowed:
        rung["stop"] = "5 % rule"
    elif not rung["violations"]:
        rung["stop"] = "no violations"
    return rung


def audit_state(trainer: Trainer, state: State, samples: int) -> Audit:
    trainer.progress.advance("Auditing", 0)
    return trainer.targets.audit(trainer.for_sampling(state), trainer.relations, samples)


def audit_and_repair(
    trainer: Trainer, state: State, weights: Weights, seed: int, samples: int
) -> tuple[State, Audit, list[Rung]]:
    """Repairs go on up the relations' ladders, under the same 5 % rule."""
    rng = np.random.default_rng(seed)
    rungs: list[Rung] = []
    lowest = trainer.validation_error(state)
    trouble = [_Trouble(0, np.empty((0, trainer.targets.channels))) for _ in trainer.relations]
    trouble = list(_hunt(trainer, trainer.for_sampling(state), trouble, rng))
    for attempt in range(_ROUNDS):
        if not any(each.violations for each in trouble):
            report = audit_state(trainer, state, samples)
            if not report["violations"]:
                return state, report, rungs
            trouble = list(_with_audited(trouble, report, trainer.targets.patches.device.scale))
        broken = [loss for i, loss in enumerate(trainer.relation_losses) if trouble[i].violations]
        raised = {loss: next_weight(weights[loss]) for loss in broken}
        weights = weights | {loss: w for loss, w in raised.items() if w <= RELATION_CEILING}
        steps = 2 * trainer.settings.rung_steps
        spots = [each.spots for each in trouble]
        run = Run("Repairing", steps, (_REPAIR_RATE, 0), seed + attempt, trouble=spots)
        repaired = trainer.run(state, weights, run)
        candidate = trainer.for_sampling(repaired)
        trouble = list(_hunt(trainer, candidate, trouble, rng))
        trial = Trial(
            trainer.validation_error(repaired),
            [each.violations for each in trouble],
            audit.mean_laplacian(candidate, LAPLACIAN_SAMPLES, rng, trainer.targets.mixture),
        )
        allowed = within_allowance(trial.validation_de00, lowest)
        rungs += [_repair_rung(loss, weights, trial, allowed) for loss in broken]
        if not allowed:
            break
        state = repaired
        lowest = min(lowest, trial.validation_de00)
    return state, audit_state(trainer, state, samples), rungs
