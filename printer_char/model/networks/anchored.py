"""The default network: a Yule-Nielsen Neugebauer model that a small network steers and corrects."""

import numpy as np

from printer_char.arrays import Namespace, Tensor
from printer_char.model.networks.layers import Params, dense, sigmoid

CURVE_KNOTS = 12
# Cost doubles with each channel that mixes. Further channels filter the mix, by Beer's law.
MIXED_CHANNELS = 7

_KNOTS = np.arange(CURVE_KNOTS, dtype=np.float32)[:, None]


def _hat_integral(xp: Namespace, offset: Tensor) -> Tensor:
    offset = xp.clip(offset, -1.0, 1.0)
    return offset - offset * xp.abs(offset) / 2


_AT_ZERO = _hat_integral(np, -_KNOTS)
_AREAS = _hat_integral(np, CURVE_KNOTS - 1 - _KNOTS) - _AT_ZERO


def tone_curves(xp: Namespace, log_slopes: Tensor, tonals: Tensor) -> Tensor:
    """Curves from (0, 0) to (1, 1) whose slope runs linearly between positive knot values."""
    slopes = xp.exp(log_slopes)[:, :, None, :]
    basis = _hat_integral(xp, tonals[..., None, :] * (CURVE_KNOTS - 1) - _KNOTS) - _AT_ZERO
    return xp.matmul(slopes / xp.matmul(slopes, _AREAS), basis)[:, :, 0]


def demichel_weights(xp: Namespace, coverage: Tensor) -> Tensor:
    """(..., 2^m, n) areas of the primaries. Channel k is bit k of a primary's index."""
    count = coverage.shape[-2]
    if count == 1:
        return xp.concatenate([1 - coverage, coverage], axis=-2)
    low = demichel_weights(xp, coverage[..., : count // 2, :])
    high = demichel_weights(xp, coverage[..., count // 2 :, :])
    pairs = high[..., :, None, :] * low[..., None, :, :]
    return xp.reshape(pairs, (*coverage.shape[:-2], 2**count, -1))


def _silu(xp: Namespace, inputs: Tensor) -> Tensor:
    """SiLU(2x), in the form that takes NumPy the fewest passes."""
    outputs = xp.tanh(inputs)
    outputs += 1
    outputs *= inputs
    return outputs


def _steering(xp: Namespace, params: Params, tonals: Tensor) -> Tensor:
    # Printers change fastest where a channel is nearly empty or full; the exponentials say where.
    edges = [0.4 * xp.exp(-8 * tonals), 0.4 * xp.exp(8 * (tonals - 1))]
    hidden = _silu(xp, dense(xp, params["input"], xp.concatenate([3 * tonals - 1.5, *edges], -2)))
    for layer in range(params["hidden"].shape[1]):
        hidden = _silu(xp, dense(xp, params["hidden"][:, layer], hidden))
    return dense(xp, params["output"], hidden)


def respond(xp: Namespace, params: Params, tonals: Tensor) -> tuple[Tensor, Tensor]:
    channels = tonals.shape[-2]
    steering = _steering(xp, params, tonals)
    spreading, correction = steering[:, :channels], steering[:, channels + 3 :]
    gain, contrast, logit = (steering[:, channels + row, None] for row in range(3))

    curved = tone_curves(xp, params["curves"], tonals)
    coverage = curved + 0.5 * curved * (1 - curved) * xp.tanh(0.6 * spreading)
    areas = demichel_weights(xp, coverage[:, :MIXED_CHANNELS])
    exponent = xp.exp(params["log_exponent"])
    mix = xp.matmul(xp.exp(params["log_primaries"] / exponent), areas)
    if channels > MIXED_CHANNELS:
        filter_areas = demichel_weights(xp, coverage[:, MIXED_CHANNELS:])
        mix *= xp.matmul(xp.exp(params["log_filters"] / exponent), filter_areas)

    log_bands = xp.log(mix)
    log_bands *= exponent * (1 + 0.3 * contrast)
    log_bands += correction
    log_bands += 0.6 * gain
    alpha = sigmoid(xp, 2 * logit + 4 * xp.matmul(params["primary_logits"], areas))
    return xp.exp(log_bands), alpha[:, 0]
