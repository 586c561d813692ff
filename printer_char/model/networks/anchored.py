"""The default network: a Yule-Nielsen Neugebauer model that a small network steers and corrects."""

import numpy as np

from printer_char.arrays import Namespace, Tensor
from printer_char.model.networks.layers import Params, dense, sigmoid

CURVE_KNOTS = 12
# Cost doubles with each channel that mixes. Further channels filter the mix, by Beer's law.
MIXED_CHANNELS = 7

_FLOOR_ROUNDING = 0.05
_FLATTEST = 0.02  # Beside a tone step. A separation needs some slope to follow.
_CORNER = 0.005  # The part of a voxel over which the end of the filler is rounded off.
_KNOTS = np.arange(CURVE_KNOTS, dtype=np.float32)[:, None]


def _hat_integral(xp: Namespace, offset: Tensor) -> Tensor:
    """Twice over."""
    offset = xp.clip(offset, -1.0, 1.0)
    return offset * (2 - xp.abs(offset))


_AT_ZERO = _hat_integral(np, -_KNOTS)
_AREAS = _hat_integral(np, CURVE_KNOTS - 1 - _KNOTS) - _AT_ZERO


def tone_curves(xp: Namespace, log_slopes: Tensor, tonals: Tensor) -> Tensor:
    """Curves from (0, 0) to (1, 1) whose slope runs linearly between positive knot values."""
    slopes = xp.exp(log_slopes)[:, :, None, :]
    basis = _hat_integral(xp, tonals[..., None, :] * (CURVE_KNOTS - 1) - _KNOTS)
    basis -= _AT_ZERO
    return xp.matmul(slopes / xp.matmul(slopes, _AREAS), basis)[:, :, 0]


def stepped(xp: Namespace, edges: Tensor, shifts: Tensor, tonals: Tensor) -> Tensor:
    """Straight rising pieces from (0, 0) to (1, 1), which move each of the edges by its shift.

    Both are (members, channels, pieces + 1). A piece without width has no effect.
    """
    widths, gains = (ends[..., 1:] - ends[..., :-1] for ends in (edges, shifts))
    slopes = 1 + gains / xp.maximum(widths, 1e-3)
    # A rounded floor, since a piece that lay on a hard one could never learn to rise again.
    slopes = (_FLATTEST + (slopes + xp.sqrt(slopes * slopes + _FLOOR_ROUNDING**2)) / 2)[:, :, None]
    widths = widths[..., None]
    covered = xp.minimum(xp.maximum(tonals[..., None, :] - edges[..., :-1, None], 0.0), widths)
    return xp.clip(xp.matmul(slopes / xp.matmul(slopes, widths), covered)[:, :, 0], 0.0, 1.0)


def demichel_weights(xp: Namespace, coverage: Tensor) -> Tensor:
    """(..., 2^m, n) areas of the primaries. Channel k is bit k of a primary's index."""
    count = coverage.shape[-2]
    if count == 1:
        return xp.concatenate([1 - coverage, coverage], axis=-2)
    low = demichel_weights(xp, coverage[..., : count // 2, :])
    high = demichel_weights(xp, coverage[..., count // 2 :, :])
    pairs = high[..., :, None, :] * low[..., None, :, :]
    return xp.reshape(pairs, (*coverage.shape[:-2], 2**count, -1))


def _activate(xp: Namespace, params: Params, inputs: Tensor) -> Tensor:
    """SiLU(2x), in the form that takes NumPy the fewest passes.

    A distilled network has a root in place of tanh, which would take half of its time.
    """
    if "gate_width" in params:
        outputs = inputs * inputs
        outputs += params["gate_width"]
        outputs = inputs / xp.sqrt(outputs)
    else:
        outputs = xp.tanh(inputs)
    outputs += 1
    outputs *= inputs
    return outputs


def _voxel(xp: Namespace, params: Params, tonals: Tensor) -> Tensor:
    """What a 3D printer's voxel holds: how little white filler is left, and each material's share.

    Where the filler runs out the materials begin to displace one another, and color and alpha turn
    a corner (Chen and Urban, section 2.1). Learned curves give the amounts, and so find it.
    """
    amounts = xp.exp(params["log_volumes"]) * tone_curves(xp, params["amount_curves"], tonals)
    room = 1 - xp.sum(amounts, axis=1, keepdims=True)
    filler = (room + xp.sqrt(room * room + _CORNER**2)) / 2
    shares = amounts / (1 - room + filler)
    return xp.concatenate([2 * shares, filler, xp.exp(-5 * filler), xp.exp(-25 * filler)], axis=1)


def _opacity(xp: Namespace, params: Params, voxel: Tensor) -> Tensor:
    """The logit of 1 - exp(-depth), where each material and the filler add optical depth."""
    opacities = xp.exp(params["log_opacities"])
    depth = xp.matmul(opacities, voxel[:, : opacities.shape[-1]])
    return depth + xp.log(1.0001 - xp.exp(-depth))


def _steering(xp: Namespace, params: Params, tonals: Tensor, voxel: Tensor | None) -> Tensor:
    # Printers change fastest where a channel is nearly empty or full; the exponentials say where.
    edges = [0.4 * xp.exp(-8 * tonals), 0.4 * xp.exp(8 * (tonals - 1))]
    hidden = dense(xp, params["input"], xp.concatenate([3 * tonals - 1.5, *edges], -2))
    if voxel is not None:
        hidden += xp.matmul(params["voxel_input"], voxel)
    hidden = _activate(xp, params, hidden)
    for layer in range(params["hidden"].shape[1]):
        hidden = _activate(xp, params, dense(xp, params["hidden"][:, layer], hidden))
    return dense(xp, params["output"], hidden)


def respond(xp: Namespace, params: Params, tonals: Tensor) -> tuple[Tensor, Tensor]:
    channels = tonals.shape[-2]
    if "step_edges" in params:  # Only the models of printers whose tones jump have these.
        tonals = stepped(xp, params["step_edges"], params["step_shifts"], tonals)
    voxel = _voxel(xp, params, tonals) if "voxel_input" in params else None  # 3D printers have it.
    steering = _steering(xp, params, tonals, voxel)
    spreading = steering[:, :channels]
    correction = steering[:, channels + 3 :]
    gain, contrast, logit = (steering[:, channels + row, None] for row in range(3))

    curved = tone_curves(xp, params["curves"], tonals)
    coverage = curved + 0.5 * curved * (1 - curved) * xp.tanh(0.6 * spreading)
    exponent = xp.exp(params["log_exponent"])
    if "log_strengths" in params:  # A mixture, whose only primaries are its materials.
        if params["log_strengths"].shape[1] > channels:  # The last fills what the channels leave.
            rest = xp.maximum(1 - xp.sum(tonals, axis=-2, keepdims=True), 0.0)
            coverage = xp.concatenate([coverage, rest + 0 * gain], axis=1)  # For each member.
        areas = xp.exp(params["log_strengths"]) * (coverage + 1e-6)
        areas = areas / xp.sum(areas, axis=1, keepdims=True)
        exponent = -exponent  # Blended in depth, they mix as Kubelka and Munk's K/S, nearly 1/R.
    else:
        areas = demichel_weights(xp, coverage[:, :MIXED_CHANNELS])
    mix = xp.matmul(xp.exp(params["log_primaries"] / exponent), areas)
    if "log_filters" in params:
        filter_areas = demichel_weights(xp, coverage[:, MIXED_CHANNELS:])
        mix *= xp.matmul(xp.exp(params["log_filters"] / exponent), filter_areas)

    log_bands = xp.log(mix)
    log_bands *= exponent * (1 + 0.3 * contrast)
    log_bands += correction
    log_bands += 0.6 * gain
    logit = 2 * logit + 4 * xp.matmul(params["primary_logits"], areas)
    if voxel is not None:
        logit += _opacity(xp, params, voxel)
    return xp.exp(log_bands), sigmoid(xp, logit)[:, 0]
