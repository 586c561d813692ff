"""One small network that answers as the whole ensemble does, at a fraction of the cost.

It learns from the ensemble's own predictions, so it can be held to them anywhere. That also keeps
a repair local: a reversal is trained away while every other color is pinned in its place.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from printer_char.arrays import Floats
from printer_char.colorimetry.difference import delta_e00
from printer_char.model.audit import draw_tonals
from printer_char.model.ensemble import Ensemble
from printer_char.model.networks.layers import Params
from printer_char.model.record import Audit, Rung
from printer_char.training.descent.optimizer import State
from printer_char.training.descent.repair import audit_and_repair
from printer_char.training.descent.trainer import Run, Trainer
from printer_char.training.escalation import DECAY, LAPLACIAN, Weights
from printer_char.training.method import Job
from printer_char.training.targets import Targets

STEPS = 2400
_FEWEST_MEMBERS = 4  # Fewer are as fast as the distilled network.
_LESSONS = 30_000
_CHECKS = 3000
_NEAR = 0.08  # How far from a printed recipe its lessons stray, in full channels.
_WIDER = 1.5  # Than a member.
_LEARNING_RATE = 0.02
_GATE_WIDTH = 0.6  # With this the gate is nearest to tanh.
_DECAY = 0.002
_NETWORK = ("input", "hidden", "output", "voxel_input")  # The other weights are physical.
# It is served only if it departs from the ensemble by no more than these.
_MEAN_DE00 = 0.03
_SHARE_OF_ERROR = 0.2  # In quadrature, that adds 2 % to the ensemble's error.
_WORST_DE00 = 1.0
_MEAN_ALPHA = 0.001
_WITHIN_REACH = 1.7  # A miss by up to this factor is worth a longer run.


def _tonals(targets: Targets, count: int, rng: np.random.Generator) -> Floats:
    """Equally many near the printed recipes, on the faces, and anywhere."""
    shape = (count // 3, targets.channels)
    mixture = targets.mixture
    near = rng.choice(targets.patches.tonals, shape[0])
    near = near + rng.normal(0, _NEAR, shape) * (near % 1 > 0)
    near = mixture.project(near) if mixture else near.clip(0, 1)
    drawn = [draw_tonals(rng, shape, faces=faces, mixture=mixture) for faces in (True, False)]
    return np.concatenate([near, *drawn])


def departure(targets: Targets, ensemble: Ensemble) -> float | None:
    """The mean dE00 of the distilled network from the members' mean, if there is one."""
    if not ensemble.distilled:
        return None
    tonals = _tonals(targets, _CHECKS, np.random.default_rng(0))
    return float(delta_e00(ensemble.lab(tonals), ensemble.members_only.lab(tonals)).mean())


@dataclass(frozen=True, eq=False)
class _Distiller(Trainer):
    checks: Targets  # The ensemble's answers at tonals that are not among the lessons.
    ensemble_error: float

    @classmethod
    def taught_by(cls, trainer: Trainer, state: State, seed: int) -> Self:
        rng = np.random.default_rng(seed)
        teacher = trainer.for_sampling(state)
        lessons, checks = (
            trainer.targets.predicted(teacher, _tonals(trainer.targets, count, rng))
            for count in (_LESSONS, _CHECKS)
        )
        settings = replace(
            trainer.settings,
            members=1,
            hidden_units=round(_WIDER * trainer.settings.hidden_units),
            learning_rate=_LEARNING_RATE,
            laplacian_samples=1,
            first_order=True,
        )
        fields = trainer.method, trainer.engine, lessons, settings, trainer.relations
        return cls(*fields, trainer.progress, checks, trainer.validation_error(state))

    def start_from(self, members: Params, seed: int) -> State:
        """With a new network around the members' mean tone curves and primaries."""
        physical = {
            k: v.mean(axis=0, keepdims=True) for k, v in members.items() if k not in _NETWORK
        }
        gate = {"gate_width": np.full((1, 1, 1), _GATE_WIDTH, np.float32)}
        return self.start(self.on(self.checks).first_params(seed) | physical | gate)

    def departures(self, state: State) -> tuple[Floats, Floats]:
        """From the ensemble, in dE00 and in alpha."""
        network = self.ensemble(state)
        asked = self.checks.patches
        bands, alpha = network.respond(asked.tonals)
        alphas = np.zeros(1) if asked.alpha is None else np.abs(alpha - asked.alpha)
        return delta_e00(network.lab_of(bands), asked.lab), alphas

    def miss(self, state: State) -> float:
        """The departure over what is allowed."""
        colors, alphas = self.departures(state)
        allowed = min(_MEAN_DE00, _SHARE_OF_ERROR * self.ensemble_error)
        return float(
            max(colors.mean() / allowed, colors.max() / _WORST_DE00, alphas.mean() / _MEAN_ALPHA)
        )

    def validation_error(self, state: State) -> float:
        """No patch is new to it, so its error is the ensemble's and its departure together."""
        return float(np.hypot(self.ensemble_error, self.departures(state)[0].mean()))


def _distil(distiller: _Distiller, members: Params, weights: Weights, seed: int) -> State | None:
    start = distiller.start_from(members, seed)
    state = distiller.run(start, weights, Run("Distilling", STEPS, (1, 0), seed))
    if 1 < distiller.miss(state) <= _WITHIN_REACH:
        state = distiller.run(state, weights, Run("Distilling", 2 * STEPS, (0.5, 0), seed + 1))
    return state if distiller.miss(state) <= 1 else None


def serve(
    trainer: Trainer, state: State, weights: Weights, job: Job, seed: int
) -> tuple[Ensemble, Audit, list[Rung]]:
    """The ensemble, distilled if it can be. Whichever of the two answers is audited."""
    samples = job.audit_samples
    if job.distil and trainer.settings.members >= _FEWEST_MEMBERS:
        distiller = _Distiller.taught_by(trainer, state, seed)
        loose = weights | {DECAY: _DECAY, LAPLACIAN: 0.0}
        if distilled := _distil(distiller, state.params, loose, seed):
            repaired, audit, rungs = audit_and_repair(distiller, distilled, loose, seed, samples)
            return replace(trainer.ensemble(state), distilled=repaired.params), audit, rungs
    repaired, audit, rungs = audit_and_repair(trainer, state, weights, seed, samples)
    return trainer.ensemble(repaired), audit, rungs
