"""Runs of steps: the whole ensemble as one compiled program, with validation in between."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from printer_char.arrays import Floats, Tensor
from printer_char.colorimetry.difference import delta_e00
from printer_char.errors import TrainingError
from printer_char.model.ensemble import Ensemble
from printer_char.model.networks.layers import Params
from printer_char.threads import computed_once, in_parallel
from printer_char.training.descent import optimizer, sampling
from printer_char.training.descent.objective import Descent, Objective
from printer_char.training.descent.on_device import OnDevice
from printer_char.training.descent.optimizer import State
from printer_char.training.engine import load_engine
from printer_char.training.escalation import DECAY, FIRST_WEIGHT, LAPLACIAN, Loss, Weights
from printer_char.training.method import Job
from printer_char.training.progress import Progress
from printer_char.training.targets import Targets

_WARM_UP_STEPS = 60
_PATIENCE = 1000  # Steps without a better validation error before a run stops early.

Judge = Callable[[State], Floats]  # The (members,) errors by which each keeps its best moment.


@dataclass(frozen=True, eq=False)
class Run:
    """A run of steps whose learning rate moves linearly between two parts of the peak rate."""

    stage: str
    steps: int
    rates: tuple[float, float]
    seed: int  # Runs with one seed see the same patches and tonals.
    judge: Judge | None = None  # Without one, the run ends at its last step.
    trouble: Sequence[Floats] = ()  # For each relation, the tonals where it was violated.


_programs: dict[Hashable, Callable[..., State]] = {}  # Compiling takes seconds.


def _program(objective: Objective, steps: int) -> Callable[..., State]:
    engine = objective.engine
    rules = objective.method.rules

    def take_steps(state: State, draws: sampling.Draws, rates: Tensor, weights: Tensor) -> Tensor:
        def take_step(index: Tensor, state: State) -> State:
            drawn = sampling.Draws._make(array[index] for array in draws)
            gradients = engine.gradient(lambda at: objective(at, drawn, weights), state.params)
            return optimizer.step(engine.xp, rules, state, gradients, rates[index], weights[-1])

        return engine.repeat(steps, take_step, state)

    return _programs.setdefault((objective.signature, steps), objective.engine.compile(take_steps))


@dataclass(frozen=True, eq=False)
class Trainer(Objective):
    """An objective, and the means to lower it."""

    progress: Progress

    @classmethod
    def of(cls, method: Descent, job: Job) -> Self:
        settings = method.settings(job)
        engine = load_engine(job.device)
        return cls(method, engine, job.targets, settings, job.relations, job.progress)

    def on(self, targets: Targets) -> Self:
        """A trainer of other patches, or of another choice among these."""
        return replace(self, targets=targets)

    @property
    def relation_losses(self) -> list[Loss]:
        return [Loss("relation", str(m.relation), index) for index, m in enumerate(self.relations)]

    @property
    def first_weights(self) -> Weights:
        losses = dict.fromkeys([*self.relation_losses, LAPLACIAN], FIRST_WEIGHT)
        return losses | {DECAY: self.settings.weight_decay}

    def first_params(self, seed: int) -> Params:
        """Each member's start, from the patches in use outside its own fold."""
        rng = np.random.default_rng(seed)
        targets = self.targets
        members = []
        for member in range(self.settings.members):
            rows = targets.used & (targets.folds != member)
            tonals, bands = targets.patches.tonals[rows], targets.bands[rows]
            members.append(self.method.first_params(tonals, bands, self.settings, rng))
        return {k: np.stack([m[k] for m in members]).astype(np.float32) for k in members[0]}

    def start(self, params: Params, *, tethered: bool = False) -> State:
        """The weights decay toward zero or, if `tethered`, toward where they start."""
        return optimizer.start(self.method.rules, params, params if tethered else None)

    def ensemble(self, state: State) -> Ensemble:
        return self.targets.ensemble(self.method.network, state.params)

    def for_sampling(self, state: State) -> Ensemble:
        """The same ensemble, in the form that answers many tonals fastest."""
        ensemble = self.ensemble(state)
        return OnDevice.of(ensemble, self.engine) if self.engine.gpu else ensemble

    def held_out_errors(self, state: State) -> Floats:
        """(n,) dE00 of each patch from the member that does not train on it, or NaN."""
        ensemble = self.ensemble(state)
        patches = self.targets.patches
        lab = ensemble.lab_of(ensemble.held_out(patches.tonals, self.targets.folds).bands)
        errors: Floats = delta_e00(lab, patches.lab)
        return errors

    def validation_error(self, state: State) -> float:
        return float(np.nanmean(self.held_out_errors(state)[self.targets.used]))

    @computed_once
    def _call_steps(self) -> int:
        return min(self.method.steps_per_call(self.engine), self.settings.rung_steps)

    @computed_once
    def _take_steps(self) -> Callable[..., State]:
        return _program(self, self._call_steps)

    def _call(self, state: State, weights: Weights, rates: Floats, draws: sampling.Draws) -> State:
        warmth = (state.steps[0] + 1 + np.arange(len(rates))) / _WARM_UP_STEPS
        rates = (self.settings.learning_rate * rates * warmth.clip(max=1)).astype(np.float32)
        listed = np.array([weights[loss] for loss in self.first_weights], np.float32)
        count = self.settings.members
        size = count // max(n for n in range(1, self.engine.lanes + 1) if count % n == 0)
        take_steps = self._take_steps

        def advance(first: int) -> State:
            members = slice(first, first + size)
            drawn = draws._replace(share=draws.share[:, members])
            taken = take_steps(state.members(members), drawn, rates, listed)
            if not all(np.isfinite(array).all() for array in taken.params.values()):
                raise TrainingError(
                    "training diverged; lower training.learning_rate in the profile"
                )
            return optimizer.rotate(taken)

        return optimizer.join(in_parallel(advance, range(0, count, size)))

    def run(self, state: State, weights: Weights, run: Run) -> State:
        calls = -(-run.steps // self._call_steps)
        schedule = np.linspace(*run.rates, calls * self._call_steps).reshape(calls, -1)
        trouble = run.trouble or [np.empty(0) for _ in self.relations]
        best = {name: np.array(array) for name, array in state.params.items()}
        lowest = np.full(self.settings.members, np.inf)
        last_gain = 0
        for call, rates in enumerate(schedule):
            rng = np.random.default_rng([run.seed, call])
            faces = self.method.draws_on_faces
            draws = sampling.draw(self.targets, self.settings, trouble, len(rates), rng, faces)
            state = self._call(state, weights, rates, draws)
            self.progress.advance(run.stage, len(rates))
            if not run.judge:
                continue
            errors = run.judge(state)
            if (better := errors < lowest).any():
                lowest[better] = errors[better]
                last_gain = call
                for name, array in state.params.items():
                    best[name][better] = array[better]
            elif (call - last_gain) * len(rates) >= _PATIENCE:
                break
        return state._replace(params=best) if run.judge else state
