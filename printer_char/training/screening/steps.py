"""Jumps in a channel's response, such as dots too small to print, which a smooth fit cannot follow.

Beside a jump, the fit is too far along the channel on one side and not far enough on the other.
"""

import itertools
from collections.abc import Iterator

import numpy as np

from printer_char.arrays import Floats
from printer_char.colorimetry.difference import delta_e00
from printer_char.measurements.patches import Patches
from printer_char.model.ensemble import Ensemble
from printer_char.training.screening.findings import Step

_WITNESSES = 6  # The patches on each side of a jump, or one in 200 if that is more.
REACH = 0.11  # Levels further apart than this leave a smooth curve room enough.
_WILDEST = 5  # Standard deviations that one patch may count for.
_LEAST_SIGNIFICANCE = 6
_SHADOW = 0.75  # Of full ink. The first fit never sees the solids, so it is often wrong here,
_IN_SHADOW = 0.6  # and its evidence counts for only this much.
_LEAST_JUMP = 1.0  # About dE00.
_STEEPER = 1.5


def _leads(patches: Patches, ensemble: Ensemble, channel: int) -> Floats:
    """(n,) how far each reading lies beyond the fit, in the way that the channel moves color."""
    move = REACH * np.eye(ensemble.channels)[channel]
    less, fitted, more = (ensemble.lab((patches.tonals + s * move).clip(0, 1)) for s in (-1, 0, 1))
    # The eye, and dE00, count differences for less as chroma grows.
    scales = 1 / (1 + 0.03 * np.hypot(fitted[:, 1:2], fitted[:, 2:]) * [0, 1, 1])
    way = scales * (more - less)
    way /= np.linalg.norm(way, axis=1, keepdims=True) + 1e-6
    leads: Floats = (scales * (patches.lab - fitted) * way).sum(axis=1)
    return leads


def _jumps(tones: Floats, leads: Floats, additive: bool) -> Iterator[tuple[float, float]]:
    """The neighboring levels between which `leads` jumps, the clearest first."""
    order = tones.argsort(kind="stable")
    tones, leads = tones[order].round(4), leads[order]
    deviation = 1.5 * np.median(np.abs(leads)) + 1e-6
    sums = np.r_[0, (leads / deviation).clip(-_WILDEST, _WILDEST).cumsum()]
    witnesses = max(_WITNESSES, len(tones) // 200)

    gaps = np.flatnonzero((np.diff(tones) > 0) & (np.diff(tones) < REACH)) + 1
    lowest = np.maximum(tones[(gaps - witnesses).clip(0)], tones[gaps - 1] - REACH)
    highest = np.minimum(tones[(gaps + witnesses).clip(max=len(tones)) - 1], tones[gaps] + REACH)
    starts, stops = tones.searchsorted(lowest), tones.searchsorted(highest, side="right")
    below, above = gaps - starts, stops - gaps
    rises = (sums[stops] - sums[gaps]) / above - (sums[gaps] - sums[starts]) / below
    significance = rises / np.sqrt(1 / below + 1 / above)
    significance[np.abs(tones[gaps] - additive) > _SHADOW] *= _IN_SHADOW
    while len(gaps) and significance[best := significance.argmax()] > _LEAST_SIGNIFICANCE:
        gap = gaps[best]
        jump = np.median(leads[gap : stops[best]]) - np.median(leads[starts[best] : gap])
        if jump > _LEAST_JUMP:
            yield float(tones[gap - 1]), float(tones[gap])
        significance[np.abs(tones[gaps] - tones[gap]) < 2 * REACH] = 0


def find_steps(patches: Patches, ensemble: Ensemble) -> tuple[Step, ...]:
    """Jumps that are worth a try, from how the patches lie around a smooth ensemble.

    One channel's jump is tried in the others too, whose plates were made in the same way.
    """
    channels = range(ensemble.channels)
    steps = []
    for channel, tones in enumerate(patches.tonals.T):
        jumps = _jumps(tones, _leads(patches, ensemble, channel), patches.device.additive)
        steps += [Step(channel, *levels) for levels in jumps]
    for (_, low, high), channel in itertools.product(list(steps), channels):
        if not any(s.channel == channel and abs(s.low - low) < 2 * REACH for s in steps):
            steps.append(Step(channel, low, high))
    return tuple(sorted(steps))


def _rise(step: Step, ensemble: Ensemble, tonals: Floats) -> float:
    """The dE00 across the step where it shows best, which is with little other ink."""
    own = np.arange(ensemble.channels) == step.channel
    low, high = (ensemble.lab(np.where(own, level, tonals)) for level in (step.low, step.high))
    return float(np.quantile(delta_e00(low, high), 0.9))


def learned(step: Step, smooth: Ensemble, free: Ensemble, tonals: Floats) -> bool:
    """Whether a fit that was `free` to jump there did so, by far more than the smooth one."""
    before, after = (_rise(step, ensemble, tonals) for ensemble in (smooth, free))
    return after > max(before + _LEAST_JUMP, _STEEPER * before)
