"""One ink alone, from the substrate to the solid."""

from dataclasses import dataclass

import numpy as np

from printer_char.arrays import Floats
from printer_char.colorimetry.tone_value import (
    ToneMethod,
    colorimetric_tone_value,
    spot_contrast,
    spot_tone_value,
    usual_method,
)
from printer_char.measurements.comparison import mean_by_label
from printer_char.measurements.patches import Device, Patches

_LEAST_CONTRAST = 10  # Of a solid with the substrate, in L*, for its tone values to mean anything.


def coverage(device: Device, tonals: Floats) -> Floats:
    """From 0, the substrate, to 1, a solid; for RGB too. It also turns coverage into tonals."""
    return np.abs(tonals - device.additive).round(6)


@dataclass(frozen=True, eq=False)
class Ramp:
    ink: str
    nominal: Floats  # (steps,) rising from 0 to 1.
    lab: Floats  # (steps, 3)

    @property
    def has_tones(self) -> bool:
        """False without a tint, or for an ink such as clear that hardly shows."""
        if len(self.nominal) < 3 or spot_contrast(self.lab[-1], self.lab[0]) < _LEAST_CONTRAST:
            return False
        with np.errstate(
            divide="ignore", invalid="ignore"
        ):  # A solid may not be what it is called.
            return bool(np.isfinite(self.tone_values(usual_method(self.ink))).all())

    def tone_values(self, method: ToneMethod) -> Floats:
        """(steps,) on 0-1."""
        if method == "sctv":
            return spot_tone_value(self.lab, self.lab[0], self.lab[-1])
        return colorimetric_tone_value(self.ink, self.lab, self.lab[0], self.lab[-1])

    def tone_values_at(self, nominal: Floats, method: ToneMethod) -> Floats:
        """Between the steps too.

        The increase is close to a parabola, so its ratio to one is what is interpolated.
        """
        tints = self.nominal[1:-1]
        ratios = (self.tone_values(method)[1:-1] - tints) / (tints * (1 - tints))
        return np.asarray(nominal + nominal * (1 - nominal) * np.interp(nominal, tints, ratios))


def measured_ramp(patches: Patches, channel: int, ink: str) -> Ramp | None:
    """Repeats are averaged. None if the patches lack the substrate or the solid."""
    inked = coverage(patches.device, patches.tonals)
    alone = ~np.delete(inked, channel, axis=1).any(axis=1)
    nominal, steps = np.unique(inked[alone, channel], return_inverse=True)
    if not {0, 1} <= set(nominal):
        return None
    return Ramp(ink, nominal, mean_by_label(steps, patches.lab[alone]))
