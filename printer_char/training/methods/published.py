"""Chen and Urban's method as printed: RPDL, and PDL, which has the data loss alone."""

import functools
import itertools
from collections.abc import Callable
from dataclasses import asdict, replace

import numpy as np

from printer_char.arrays import Floats, Tensor
from printer_char.model.networks import pdl
from printer_char.model.networks.layers import Params
from printer_char.model.relations import Monotonic, band_lightness
from printer_char.training.descent.course import Seeds, descend, relation_ladders
from printer_char.training.descent.losses import data_loss, laplacian_loss, monotonicity_loss
from printer_char.training.descent.objective import Descent, Losses, Objective
from printer_char.training.descent.optimizer import State
from printer_char.training.descent.repair import audit_state
from printer_char.training.descent.sampling import Draws
from printer_char.training.descent.settings import Settings
from printer_char.training.descent.trainer import Trainer
from printer_char.training.engine import Engine
from printer_char.training.escalation import LAPLACIAN, Ladder, last_allowed
from printer_char.training.method import Fit, Job

_SETTINGS = Settings(
    steps=4000,
    rung_steps=50,
    batch=256,
    monotonicity_samples=2000,
    laplacian_samples=2000,
    learning_rate=0.003,
    dropout=0.01,
)
_LAPLACIAN_CEILING = 1.0
_SLOW_STEPS_PER_CALL = 5  # Where a step takes a second, so that progress shows early.


def _priors(objective: Objective, params: Params, draws: Draws) -> list[Tensor]:
    """By automatic differentiation."""
    xp = objective.engine.xp

    def gradient(function: Callable[[Tensor], Tensor], at: Tensor) -> Tensor:
        return objective.engine.gradient(lambda tonals: xp.sum(function(tonals)), at)

    def derivative(function: Callable[[Tensor], Tensor], channel: int, at: Tensor) -> Tensor:
        return gradient(function, at)[:, channel]

    def for_each_member(tonals: Tensor) -> Tensor:
        return xp.broadcast_to(tonals, (draws.share.shape[0], *tonals.shape))

    def falling(relation: Monotonic, tonals: Tensor) -> Tensor:
        return relation.falling(xp, *pdl.respond(xp, params, tonals))

    def light(tonals: Tensor) -> Tensor:
        return band_lightness(xp, objective.targets.weights, pdl.respond(xp, params, tonals)[0])

    priors = []
    for index, relation in enumerate(objective.relations):
        tonals = for_each_member(draws.monotonic[index])
        slopes = gradient(functools.partial(falling, relation), tonals)
        priors.append(monotonicity_loss(xp, xp.sum(slopes * objective.direction(relation), 1)))
    tonals = for_each_member(draws.laplacian)
    curvatures = [
        derivative(functools.partial(derivative, light, channel), channel, tonals)
        for channel in range(tonals.shape[1])
    ]
    return [*priors, laplacian_loss(xp, xp.concatenate(curvatures, axis=1))]


class Published(Descent):
    network = "pdl"
    draws_on_faces = False

    def __init__(self, *, plausible: bool) -> None:
        """`plausible` adds the monotonicity and Laplacian losses, and their ladders."""
        self.plausible = plausible
        self.rules = {}

    def settings(self, job: Job) -> Settings:
        settings = _SETTINGS.overridden(job.overrides)
        if self.plausible:
            return settings
        return replace(settings, monotonicity_samples=0, laplacian_samples=0)

    def steps_per_call(self, engine: Engine) -> int:
        if self.plausible and not engine.gpu:
            return _SLOW_STEPS_PER_CALL
        return super().steps_per_call(engine)

    def first_params(
        self, tonals: Floats, bands: Floats, settings: Settings, rng: np.random.Generator
    ) -> Params:
        def layer(inputs: int, outputs: int) -> Floats:
            reach = np.sqrt(6 / (inputs + outputs))  # Glorot and Bengio's, as Keras has it.
            return np.pad(rng.uniform(-reach, reach, (outputs, inputs)), ((0, 0), (0, 1)))

        sizes = itertools.pairwise((tonals.shape[1], *pdl.TRUNK_UNITS))
        params = {f"trunk_{depth}": layer(*size) for depth, size in enumerate(sizes)}
        for branch, outputs in (("bands", bands.shape[1]), ("alpha", 1)):
            params[f"{branch}_branch"] = layer(pdl.TRUNK_UNITS[-1], pdl.BRANCH_UNITS[branch])
            params[f"{branch}_output"] = layer(pdl.BRANCH_UNITS[branch], outputs)
        return params

    def losses(self, objective: Objective, params: Params, draws: Draws) -> Losses:
        """Dropout is for the data loss alone."""
        xp = objective.engine.xp
        rate = objective.settings.dropout

        def dropout(hidden: Tensor) -> Tensor:
            kept = objective.engine.uniform(tuple(hidden.shape), draws.seed) >= rate
            return xp.where(kept, hidden / (1 - rate), 0.0)

        bands, alpha = pdl.respond(xp, params, draws.tonals, dropout)
        loss = data_loss(objective, draws, bands, alpha)
        return loss, _priors(objective, params, draws) if self.plausible else []

    def fit(self, job: Job) -> Fit:
        trainer = Trainer.of(self, job)
        settings = trainer.settings
        job.progress.start(str(trainer.engine), settings.expected_steps(len(job.relations)))

        def own_folds(state: State) -> Floats:
            errors = trainer.held_out_errors(state)
            return np.array(
                [errors[job.targets.folds == m].mean() for m in range(settings.members)]
            )

        seeds = Seeds.of(job.seed)
        laplacian = Ladder(LAPLACIAN, _LAPLACIAN_CEILING, last_allowed)
        ladders = [*relation_ladders(trainer, last_allowed), laplacian] if self.plausible else []
        start = trainer.start(trainer.first_params(seeds.first_half))
        state, _, rungs = descend(trainer, start, ladders, (own_folds, own_folds), seeds)
        audit = audit_state(trainer, state, job.audit_samples)
        return Fit(trainer.ensemble(state), rungs, audit, asdict(settings), trainer.engine)
