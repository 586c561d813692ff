"""What each step sees: a batch of patches, and fresh tonals for the losses that need no reading."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from printer_char.arrays import Floats, Tensor
from printer_char.model.audit import draw_tonals
from printer_char.training.descent.settings import Settings
from printer_char.training.targets import Targets

_AROUND = 0.04  # How far from a reversal its samples stray, in full channels.


class Draws(NamedTuple):
    """Steps come first and rows last. The members share the draws, and differ in `share`."""

    tonals: Tensor  # (channels, batch)
    bands: Tensor  # (bands, batch)
    lab: Tensor  # (3, batch)
    metric: Tensor  # (3, 3, batch): see `de00_metric`.
    alpha: Tensor  # (batch,), or -1 where it was not measured.
    share: Tensor  # (members, batch): each patch's part of a member's loss; 0 in its own fold.
    monotonic: Tensor  # (relations, channels, samples)
    laplacian: Tensor  # (channels, samples)
    seed: Tensor  # (2,)


def _fresh_tonals(
    targets: Targets, shape: tuple[int, ...], samples: int, rng: np.random.Generator, faces: bool
) -> Floats:
    """(*shape, channels, samples), within the printer's mixture if it has one."""
    if targets.mixture:
        return targets.mixture.draw(rng, (*shape, samples, targets.channels), faces=faces).mT
    return draw_tonals(rng, (*shape, targets.channels, samples), faces=faces)


def draw(
    targets: Targets,
    settings: Settings,
    trouble: Sequence[Floats],
    steps: int,
    rng: np.random.Generator,
    faces: bool,
) -> Draws:
    """For `steps` steps. Half a relation's samples lie around its `trouble`, where it has any."""
    patches = targets.patches
    pool = np.flatnonzero(targets.used)
    count = steps * settings.batch
    epochs = rng.permuted(np.tile(pool, (-(-count // len(pool)), 1)), axis=1)
    rows = epochs.reshape(-1)[:count].reshape(steps, settings.batch)
    trains = targets.folds[rows][:, None] != np.arange(settings.members)[:, None]
    alpha = np.full(rows.shape, np.nan) if patches.alpha is None else patches.alpha[rows]

    samples = settings.monotonicity_samples
    monotonic = _fresh_tonals(targets, (steps, len(trouble)), samples, rng, faces)
    for relation, spots in enumerate(trouble):
        if len(spots):
            near = spots[rng.integers(len(spots), size=(steps, -(-samples // 2)))]
            near = near + rng.normal(0, _AROUND, near.shape) * (rng.random(near.shape) < 0.5)
            near = targets.mixture.project(near) if targets.mixture else near.clip(0, 1)
            monotonic[:, relation, :, ::2] = near.mT
    laplacian = _fresh_tonals(targets, (steps,), settings.laplacian_samples, rng, faces)

    arrays = (
        *(table[rows].mT for table in (patches.tonals, targets.bands, patches.lab)),
        np.moveaxis(targets.metric[rows], 1, -1),
        np.nan_to_num(alpha, nan=-1),
        trains / trains.sum(axis=2, keepdims=True).clip(1),
        monotonic,
        laplacian,
    )
    seeds = rng.integers(2**31, size=(steps, 2), dtype=np.int32)
    return Draws._make([*(np.ascontiguousarray(array, np.float32) for array in arrays), seeds])
