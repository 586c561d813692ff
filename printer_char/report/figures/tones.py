"""The sheet's own tone values beside the reference's."""

from typing import TypedDict

import numpy as np

from printer_char.arrays import Floats
from printer_char.colorimetry.tone_value import ToneMethod, usual_method
from printer_char.references.ramps import Ramp, measured_ramp
from printer_char.references.reference import CMY
from printer_char.report.evidence import Evidence

_MIDTONES = (0.25, 0.75)  # The value at 50 % is told only from a tint within these.


class Tones(TypedDict):
    """Tone values in percent, at each `nominal` step. Less `nominal`, they are the increase."""

    measured: list[float]
    aim: list[float] | None  # None if the reference lacks the ink's ramp.


class Tint(TypedDict):
    nominal: float
    excess: float  # Of its tone value over the aim.


class InkTones(Tones):
    nominal: list[float]
    method: ToneMethod  # Of `measured` and `aim`.
    sctv: Tones
    increase_at_50: float | None
    aim_increase_at_50: float | None
    farthest: Tint | None  # From its aim.


def _percent(values: Floats) -> list[float]:
    return list((100 * values).tolist())


def _tones(ramp: Ramp, aim: Ramp | None, method: ToneMethod) -> Tones:
    wanted = _percent(aim.tone_values_at(ramp.nominal, method)) if aim else None
    return Tones(measured=_percent(ramp.tone_values(method)), aim=wanted)


def _increase_at_50(ramp: Ramp | None, method: ToneMethod) -> float | None:
    low, high = _MIDTONES
    if not ramp or not ((low <= ramp.nominal) & (ramp.nominal <= high)).any():
        return None
    return 100 * float(ramp.tone_values_at(np.array([0.5]), method)[0]) - 50


def tints_of(nominal: list[float], tones: Tones) -> list[Tint]:
    """Empty without an aim."""
    steps = zip(nominal, tones["measured"], tones["aim"] or (), strict=False)
    return [Tint(nominal=step, excess=got - aim) for step, got, aim in steps if 0 < step < 100]


def tone_figures(evidence: Evidence) -> dict[str, InkTones]:
    """For each ink of which the sheet has a tint and the solid, and if it has the substrate."""
    found = {}
    for channel, ink in enumerate(evidence.reference.inks):
        ramp = measured_ramp(evidence.sheet, channel, ink)
        if not ramp or not ramp.has_tones:
            continue
        aim = evidence.reference.ramp(channel)
        aim = aim if aim and aim.has_tones else None
        method = usual_method(ink)
        nominal = [round(step, 4) for step in _percent(ramp.nominal)]
        tones = _tones(ramp, aim, method)
        found[ink] = InkTones(
            nominal=nominal,
            **tones,
            method=method,
            sctv=_tones(ramp, aim, "sctv"),
            increase_at_50=_increase_at_50(ramp, method),
            aim_increase_at_50=_increase_at_50(aim, method),
            farthest=max(tints_of(nominal, tones), key=lambda t: abs(t["excess"]), default=None),
        )
    return found


def increases_at_50(tones: dict[str, InkTones]) -> Floats:
    """(2, 3) of cyan, magenta and yellow, on the sheet and in the aim; NaN where unknown."""
    known = [
        (tones[ink]["increase_at_50"], tones[ink]["aim_increase_at_50"])
        if ink in tones
        else (None, None)
        for ink in CMY
    ]
    return np.array(known, float).T


def midtone_spread(tones: dict[str, InkTones]) -> float | None:
    """The largest difference among the increases of cyan, magenta and yellow at 50 %."""
    spread = float(np.ptp(increases_at_50(tones)[0]))
    return None if np.isnan(spread) else spread
