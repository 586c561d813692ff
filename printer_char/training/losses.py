"""Chen and Urban's losses (2022). Each is summed over the members, which share no weights."""

import functools
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from printer_char.arrays import Namespace, Tensor
from printer_char.colorimetry.cielab import xyz_to_lab
from printer_char.colorimetry.difference import delta_e00
from printer_char.model.networks import anchored, pdl
from printer_char.model.networks.layers import Params
from printer_char.model.relations import Monotonic, band_lightness
from printer_char.training.engine import Engine
from printer_char.training.sampling import Draws
from printer_char.training.settings import Settings
from printer_char.training.targets import Targets

SPECTRAL_WEIGHT, ALPHA_WEIGHT = 50, 10
_CURVE_WEIGHT = 0.01
_SLOPE_STEP, _CURVATURE_STEP = 0.01, 0.02
_MARGIN = 0.005  # The least fall per full channel, as a part of the quantity's range.


def data_loss(
    xp: Namespace, targets: Targets, draws: Draws, bands: Tensor, alpha: Tensor
) -> Tensor:
    """Equations 1 to 4."""
    weights = targets.weights.astype(np.float32)
    lab = xyz_to_lab(xp.swapaxes(xp.matmul(weights.T, bands), 1, 2), weights.sum(axis=0), xp)
    errors = delta_e00(lab, xp.transpose(draws.lab), xp)
    if targets.patches.spectra is not None:
        errors += SPECTRAL_WEIGHT * xp.sqrt(xp.mean(xp.square(bands - draws.bands), 1) + 1e-10)
    if targets.has_alpha:
        errors += ALPHA_WEIGHT * xp.where(draws.alpha < 0, 0.0, xp.abs(alpha - draws.alpha))
    return xp.sum(draws.share * errors)


def monotonicity_loss(xp: Namespace, slopes: Tensor) -> Tensor:
    """Equations 5 to 8, for slopes (members, n): the mean of those that are positive, or 0."""
    violating = xp.cast(slopes > 0, "float32")
    return xp.sum(xp.sum(violating * slopes, 1) / xp.maximum(xp.sum(violating, 1), 1.0))


def laplacian_loss(xp: Namespace, curvatures: Tensor) -> Tensor:
    """Equation 9, for second derivatives of L* (members, n)."""
    return xp.sum(xp.mean(xp.log(1 + xp.abs(curvatures)), 1))


@dataclass(frozen=True, eq=False)
class Objective:
    """Equation 10. Its `weights` are each relation's, then the Laplacian's."""

    engine: Engine
    targets: Targets
    settings: Settings
    relations: Sequence[Monotonic]

    @property
    def signature(self) -> Hashable:
        """Equal for objectives that one compiled program can serve: it holds no patch."""
        settings = replace(self.settings, steps=0, rung_steps=0, learning_rate=0, weight_decay=0)
        targets = self.targets
        outputs = targets.weights.tobytes(), targets.patches.spectra is None, targets.has_alpha
        relations = tuple((m.relation, m.channel) for m in self.relations)
        return self.engine, settings, targets.patches.tonals.shape[1], outputs, relations

    def __call__(self, params: Params, draws: Draws, weights: Tensor) -> Tensor:
        losses = self._published if self.settings.as_published else self._anchored
        loss, priors = losses(params, draws)
        return loss + sum(weights[index] * prior for index, prior in enumerate(priors))

    def _anchored(self, params: Params, draws: Draws) -> tuple[Tensor, list[Tensor]]:
        """Finite differences, so that one pass through the network serves every loss."""
        xp, channels = self.engine.xp, self.targets.patches.tonals.shape[1]
        along = np.eye(channels, dtype=np.float32)

        def stencil(tonals: Tensor, step: Tensor, offsets: Sequence[int]) -> list[Tensor]:
            center = xp.minimum(xp.maximum(tonals, step), 1 - step)
            return [center + offset * step for offset in offsets]

        # Each sample bends along one channel, and the channel moves on from step to step.
        turn = np.arange(self.settings.laplacian_samples, dtype=np.int32) + draws.seed[0] % channels
        bend = _CURVATURE_STEP * xp.take(along, turn % channels, axis=1)
        groups = [draws.tonals, *stencil(draws.laplacian, bend, (-1, 0, 1))]
        for index, relation in enumerate(self.relations):
            step = _SLOPE_STEP * along[:, [relation.channel]]
            groups += stencil(draws.monotonic[index], step, (-1, 1))
        edges = np.cumsum([group.shape[1] for group in groups[:-1]]).tolist()
        outputs = anchored.respond(xp, params, xp.concatenate(groups, axis=1))
        bands, alpha = (xp.split(output, edges, axis=-1) for output in outputs)

        priors = []
        for at, relation in zip(range(4, len(groups), 2), self.relations, strict=True):
            before, after = (relation.falling(xp, bands[i], alpha[i]) for i in (at, at + 1))
            slopes = (after - before) / (2 * _SLOPE_STEP)
            priors.append(monotonicity_loss(xp, slopes + _MARGIN * relation.span))
        low, middle, high = (band_lightness(xp, self.targets.weights, b) for b in bands[1:4])
        priors.append(laplacian_loss(xp, (low + high - 2 * middle) / _CURVATURE_STEP**2))
        curves = params["curves"]
        kinks = curves[..., 2:] - 2 * curves[..., 1:-1] + curves[..., :-2]
        loss = data_loss(xp, self.targets, draws, bands[0], alpha[0])
        return loss + _CURVE_WEIGHT * xp.sum(kinks * kinks) / channels, priors

    def _published(self, params: Params, draws: Draws) -> tuple[Tensor, list[Tensor]]:
        """Automatic differentiation. Dropout is for the data loss alone."""
        xp, settings = self.engine.xp, self.settings

        def dropout(hidden: Tensor) -> Tensor:
            kept = self.engine.uniform(tuple(hidden.shape), draws.seed) >= settings.dropout
            return xp.where(kept, hidden / (1 - settings.dropout), 0.0)

        loss = data_loss(xp, self.targets, draws, *pdl.respond(xp, params, draws.tonals, dropout))
        if not settings.laplacian_samples:
            return loss, []

        def derivative(function: Callable[[Tensor], Tensor], channel: int, at: Tensor) -> Tensor:
            return xp.grad(lambda tonals: xp.sum(function(tonals)))(at)[:, channel]

        def for_each_member(tonals: Tensor) -> Tensor:
            return xp.broadcast_to(tonals, (draws.share.shape[0], *tonals.shape))

        def falling(relation: Monotonic, tonals: Tensor) -> Tensor:
            return relation.falling(xp, *pdl.respond(xp, params, tonals))

        def light(tonals: Tensor) -> Tensor:
            return band_lightness(xp, self.targets.weights, pdl.respond(xp, params, tonals)[0])

        priors = []
        for index, relation in enumerate(self.relations):
            tonals = for_each_member(draws.monotonic[index])
            slopes = derivative(functools.partial(falling, relation), relation.channel, tonals)
            priors.append(monotonicity_loss(xp, slopes))
        tonals = for_each_member(draws.laplacian)
        curvatures = [
            derivative(functools.partial(derivative, light, channel), channel, tonals)
            for channel in range(tonals.shape[1])
        ]
        return loss, [*priors, laplacian_loss(xp, xp.concatenate(curvatures, axis=1))]
