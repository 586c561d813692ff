"""The course of Chen and Urban's fit: a first half, the ladders, and a second half."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from printer_char.model import audit
from printer_char.model.record import Rung
from printer_char.training.descent.optimizer import State
from printer_char.training.descent.trainer import Judge, Run, Trainer
from printer_char.training.escalation import Choice, Ladder, Trial, Weights, escalate

RELATION_CEILING = 60.0
_MIDWAY_RATE = 0.7  # Of the peak.
_SLOPE_SAMPLES = 4096
LAPLACIAN_SAMPLES = 256


class Seeds(NamedTuple):
    screening: int
    first_half: int
    ladders: int
    second_half: int
    repairs: int

    @classmethod
    def of(cls, seed: int) -> "Seeds":
        return cls(*np.random.default_rng(seed).integers(2**31, size=5).tolist())


def relation_ladders(trainer: Trainer, choose: Choice) -> list[Ladder]:
    return [Ladder(loss, RELATION_CEILING, choose) for loss in trainer.relation_losses]


def _try_rung(trainer: Trainer, state: State, weights: Weights, seed: int) -> Trial:
    """Every rung starts from `state` and has the same draws and rates: only its weight differs."""
    run = Run("Escalating", trainer.settings.rung_steps, (1, 0), seed)
    tried = trainer.run(state, weights, run)
    ensemble = trainer.for_sampling(tried)
    rng = np.random.default_rng(seed)
    violations = [
        audit.sample_slopes(ensemble, monotonic, _SLOPE_SAMPLES, rng, faces=True).violations
        for monotonic in trainer.relations
    ]
    laplacian = audit.mean_laplacian(ensemble, LAPLACIAN_SAMPLES, rng, trainer.targets.mixture)
    return Trial(trainer.validation_error(tried), violations, laplacian)


def descend(
    trainer: Trainer,
    start: State,
    ladders: Sequence[Ladder],
    judges: tuple[Judge | None, Judge],
    seeds: Seeds,
) -> tuple[State, Weights, list[Rung]]:
    """The last state, the weights kept and every rung. Each half has one of the `judges`."""
    steps = trainer.settings.steps
    first = Run("Fitting", steps // 2, (1, _MIDWAY_RATE), seeds.first_half, judges[0])
    midway = trainer.run(start, trainer.first_weights, first)
    weights, rungs = escalate(
        ladders, trainer.first_weights, lambda each: _try_rung(trainer, midway, each, seeds.ladders)
    )
    second = Run("Finishing", steps - first.steps, (_MIDWAY_RATE, 0), seeds.second_half, judges[1])
    return trainer.run(midway, weights, second), weights, rungs
