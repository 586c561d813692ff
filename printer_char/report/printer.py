"""The printer as the model knows it: substrate, solids, tone value increase and gamut."""

import numpy as np

from printer_char.arrays import Floats
from printer_char.measurements.patches import Patches
from printer_char.model.model import Model, Prediction
from printer_char.rendering.gamut import Gamut
from printer_char.report.figures import Ink, Printer
from printer_char.separation.limits import InkLimit

TONE_VALUES = np.linspace(0, 1, 21)
# Which of X, Y and Z an ink absorbs; Y for the others.
_ABSORBED = {"cyan": 0, "green": 0, "yellow": 2, "orange": 2}
_LEAST_CONTRAST = 0.2  # Of a solid with the substrate, for tone values to mean anything.


def coverage(patches: Patches) -> Floats:
    """(n, channels) from 0, the substrate, to 1, a solid; for RGB too."""
    return np.abs(patches.tonals - patches.device.additive).round(6)


def solid_names(model: Model) -> tuple[str, ...]:
    """What each channel prints alone. An RGB printer prints cyan where red is off."""
    return ("cyan", "magenta", "yellow") if model.device.additive else model.profile.channels


def tone_value_increase(name: str, xyz: Floats) -> list[float] | None:
    """By the Murray-Davies formula on X, Y or Z of an ink at `TONE_VALUES`."""
    light = xyz[:, _ABSORBED.get(name, 1)]
    absorbed = 1 - light / light[0]
    if name in ("clear", "white") or absorbed[-1] < _LEAST_CONTRAST:
        return None
    increase: list[float] = (100 * (absorbed / absorbed[-1] - TONE_VALUES)).tolist()
    return increase


def _ink(name: str, ramp: Prediction, step: int, increase: list[float] | None) -> Ink:
    alpha = float(ramp.alpha[step]) if ramp.model.has_alpha else None
    return Ink(name=name, lab=ramp.lab[step].tolist(), alpha=alpha, tone_value_increase=increase)


def printer_figures(model: Model, ink_limit: InkLimit, gamut: Gamut) -> Printer:
    ramps = [
        model.predict(np.abs(np.outer(TONE_VALUES, alone) - model.device.additive), scale=1)
        for alone in np.eye(model.ensemble.channels)
    ]
    lightness = gamut.center[0] + gamut.triangles[..., 0]
    return Printer(
        substrate=_ink("substrate", ramps[0], 0, None),
        solids=[
            _ink(name, ramp, -1, tone_value_increase(name, ramp.xyz))
            for name, ramp in zip(solid_names(model), ramps, strict=True)
        ],
        ink_limit=ink_limit.percent,
        ink_limit_origin=ink_limit.origin,
        gamut_volume=gamut.volume if len(ramps) > 2 else 0.0,  # Two channels span a surface.
        darkest=float(lightness.min()),
        lightest=float(lightness.max()),
    )
