"""Milder, Tarasov and Tyagunov's training: cycles on fresh splits, for each hidden size."""

from typing import NamedTuple

import numpy as np

from printer_char.arrays import Bools, Ints
from printer_char.errors import InputError
from printer_char.model.accuracy import pair_up
from printer_char.model.ensemble import Ensemble
from printer_char.model.networks.density import to_density
from printer_char.printer.profile import TrainingSettings
from printer_char.threads import in_parallel
from printer_char.training.method import MEMBERS, MOST_STEPS, Fit, Job, Method, check_range
from printer_char.training.methods.levenberg import Network, Readings, mean_squared_error, minimize
from printer_char.training.targets import Targets

HIDDEN_UNITS = range(6, 16)
TEST_SHARE = 0.25
CYCLE_STEPS = 100
MOST_CYCLES = 120  # The paper's longest training took 106.
_MOST_UNITS = 200  # Each step solves for all the hidden weights at once.
_FIRST_DECAY = 1e-3


class StoppingRule(NamedTuple):
    goal: float  # A cycle ends once the training part's mean squared error is down to this.
    ratio: float  # The paper's a.

    def ends_training(self, test_error: float, training_error: float) -> bool:
        """The first of the two equations numbered 4."""
        return test_error <= self.ratio * training_error


def stopping_rule(recipes: int) -> StoppingRule:
    """The paper's Table 1, interpolated over the logarithm of the chart's size."""
    sizes = (108, 360, 928)
    goals = (5e-3, 3e-3, 1e-3)
    ratios = (1.3, 1.15, 1.1)
    at = np.log(recipes), np.log(sizes)
    return StoppingRule(float(np.interp(*at, goals)), float(np.interp(*at, ratios)))


def split_cycle(recipes: Ints, rows: Bools, rng: np.random.Generator) -> tuple[Bools, Bools]:
    """A training part and a test part of `rows`, with each recipe's repeats on one side."""
    shuffled = rng.permutation(np.unique(recipes[rows]))
    tested = np.isin(recipes, shuffled[: round(TEST_SHARE * len(shuffled))])
    return rows & ~tested, rows & tested


def _alpha_scale(targets: Targets) -> float:
    """Alpha is fitted on a scale that makes it count as much as all the bands together."""
    return float(np.sqrt(targets.bands.shape[1]))


def _readings(targets: Targets, rows: Bools) -> list[Readings]:
    tonals = targets.patches.tonals
    alpha = targets.patches.alpha
    readings = [Readings(slice(-1), tonals[rows].T, to_density(targets.bands[rows]).T)]
    if alpha is not None:
        rows = rows & np.isfinite(alpha)
        alpha = alpha * _alpha_scale(targets)
        readings.append(Readings(slice(-1, None), tonals[rows].T, alpha[None, rows]))
    return readings


def _first_network(targets: Targets, units: int, rng: np.random.Generator) -> Network:
    channels, bands = targets.channels, targets.bands.shape[1]
    hidden = rng.normal(0, 0.7 / np.sqrt(channels), (units, channels + 1))
    return Network({"hidden": hidden, "output": np.zeros((bands + 1, units + 1))}, _FIRST_DECAY)


def train_member(
    targets: Targets, member: int, units: int, rule: StoppingRule, steps: int, seed: int
) -> tuple[Network, int]:
    """A network that never saw the fold `member`, and the cycles that it took."""
    rng = np.random.default_rng([seed, units, member])
    recipes = targets.patches.recipes
    network = _first_network(targets, units, rng)
    for cycle in range(1, MOST_CYCLES + 1):
        parts = split_cycle(recipes, targets.folds != member, rng)
        training, test = (_readings(targets, rows) for rows in parts)
        network = minimize(network, training, rule.goal, steps)
        if rule.ends_training(*(mean_squared_error(network.params, r) for r in (test, training))):
            return network, cycle
    return network, MOST_CYCLES


def _train_ensemble(
    targets: Targets, units: int, overrides: TrainingSettings, seed: int
) -> tuple[Ensemble, dict[str, float]]:
    """An ensemble of one hidden size, and its settings."""
    patches = targets.patches
    members = overrides.members or MEMBERS
    rule = stopping_rule(patches.recipe_count)
    steps = overrides.steps or CYCLE_STEPS
    trained = in_parallel(
        lambda member: train_member(targets, member, units, rule, steps, seed), range(members)
    )
    networks, cycles = zip(*trained, strict=True)
    params = {name: np.stack([n.params[name] for n in networks]) for name in networks[0].params}
    params["output"][:, -1] /= _alpha_scale(targets)
    ensemble = targets.ensemble("density", params)
    held_out = pair_up(patches, patches, ensemble, ensemble.held_out(patches.tonals, targets.folds))
    return ensemble, rule._asdict() | {
        "members": members,
        "steps": steps,
        "hidden_units": units,
        "mean_cycles": float(np.mean(cycles)),
        "validation_de00": float(np.nanmean(held_out.de00)),
    }


class Density(Method):
    hidden_sizes = HIDDEN_UNITS

    def fit(self, job: Job) -> Fit:
        """Keep the hidden size with the lowest validation dE00. Relations are only audited."""
        if job.device not in ("auto", "cpu"):
            raise InputError(f"`method=density` trains on the CPU; leave out `device={job.device}`")
        given = job.overrides.hidden_units
        check_range("hidden_units", given, 1, _MOST_UNITS)
        check_range("steps", job.overrides.steps, 2, MOST_STEPS)
        sizes = [given] if given else self.hidden_sizes
        job.progress.start("CPU with numpy", len(sizes))
        candidates = []
        for units in sizes:
            candidates.append(_train_ensemble(job.targets, units, job.overrides, job.seed))
            job.progress.advance("Fitting", 1)
        ensemble, settings = min(candidates, key=lambda candidate: candidate[1]["validation_de00"])
        job.progress.advance("Auditing", 0)
        audit = job.targets.audit(ensemble, job.relations, job.audit_samples)
        return Fit(ensemble, [], audit, settings)
