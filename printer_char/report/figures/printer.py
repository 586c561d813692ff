"""The printer as a model knows it: substrate, solids, tone value increase and gamut."""

import functools
from typing import TYPE_CHECKING, TypedDict

import numpy as np

from printer_char.arrays import Floats
from printer_char.colorimetry.tone_value import usual_method
from printer_char.model.model import Model
from printer_char.references.loading import reference_of
from printer_char.references.ramps import Ramp, coverage

if TYPE_CHECKING:
    from printer_char.rendering.gamut import Gamut
    from printer_char.separation.limits import InkLimit

TONE_VALUES = np.linspace(0, 1, 21)


class InkFigures(TypedDict):
    """The substrate or a solid."""

    name: str
    lab: list[float]
    alpha: float | None
    tone_value_increase: list[float] | None  # In percent, at 0, 5... 100 %.


class Reach(TypedDict, total=False):
    """Left out for a control strip, which has to be judged quickly."""

    ink_limit: float | None  # In percent.
    ink_limit_origin: str
    gamut_volume: float  # In cubic Lab units.
    darkest: float  # L*
    lightest: float


class PrinterFigures(Reach):
    substrate: InkFigures | None  # None where the channels always fill a whole.
    solids: list[InkFigures]


@functools.lru_cache(maxsize=2)  # Each sheet of a series asks, and each of two models twice.
def printable_gamut(model: Model) -> tuple["InkLimit", "Gamut"]:
    """The default ink limit, and the gamut under it."""
    from printer_char.rendering.gamut import gamut_of
    from printer_char.separation.limits import default_ink_limit

    ink_limit = default_ink_limit(model)
    return ink_limit, gamut_of(model, ink_limit.percent)


def _increase(ramp: Ramp | None) -> list[float] | None:
    if not ramp or not ramp.has_tones:
        return None
    tones = ramp.tone_values_at(TONE_VALUES, usual_method(ramp.ink))
    return list((100 * (tones - TONE_VALUES)).tolist())


def _ink(model: Model, name: str, inked: Floats, ramp: Ramp | None) -> InkFigures | None:
    tonals = coverage(model.device, inked[None])
    if model.mixture and not model.mixture.holds(tonals).all():
        return None
    predicted = model.predict(tonals, scale=1)
    return InkFigures(
        name=name,
        lab=predicted.lab[0].tolist(),
        alpha=float(predicted.alpha[0]) if model.has_alpha else None,
        tone_value_increase=_increase(ramp),
    )


def _reach(model: Model) -> Reach:
    ink_limit, gamut = printable_gamut(model)
    lightness = gamut.center[0] + gamut.triangles[..., 0]
    return Reach(
        ink_limit=ink_limit.percent,
        ink_limit_origin=ink_limit.origin,
        gamut_volume=gamut.volume if model.ensemble.channels > 2 else 0.0,  # Two span a surface.
        darkest=float(lightness.min()),
        lightest=float(lightness.max()),
    )


def printer_figures(model: Model, *, quick: bool) -> PrinterFigures:
    reference = reference_of(model)
    alone = np.eye(model.ensemble.channels)
    solids = [
        _ink(model, name, alone[channel], reference.ramp(channel))
        for channel, name in enumerate(reference.inks)
    ]
    return PrinterFigures(
        substrate=_ink(model, "substrate", 0 * alone[0], None),
        solids=[solid for solid in solids if solid],
        **(Reach() if quick else _reach(model)),
    )
