"""Black point compensation, and the darkest grey that a printer has to compensate for."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from printer_char.arrays import Floats
from printer_char.colorimetry.cielab import lab_to_xyz, lightness, xyz_to_lab
from printer_char.separation.inversion import Inversion
from printer_char.separation.preferences import smoothstep

_WHITE = np.ones(3)
_CAST_COST = 0.5  # In L*, of each unit of chroma in black.
# Scaling XYZ crowds the darkest greys together. This share of a straight line in L* parts them.
_SHADOW_OPENING = 0.27
_OPENING_FADES_BY = 60
_CAST_FADES_BY = 12  # The source's L* from which greys are neutral.
_FAINT_CAST = 12  # In C*.


def with_black_at(lab: Floats, old: float, new: float) -> Floats:
    """Lab (n, 3) with XYZ scaled so that white stays, and the grey of L* `old` becomes `new`.

    This is ISO 18619's compensation. Both blacks are neutral, so no grey takes on a tint.
    """
    before, after = lab_to_xyz(np.array([[old, 0, 0], [new, 0, 0]]), _WHITE)
    shares = (lab_to_xyz(lab, _WHITE) - before) / (1 - before)
    return np.asarray(xyz_to_lab(after + shares * (1 - after), _WHITE))


@dataclass(frozen=True, eq=False)
class BlackPoint:
    tonals: Floats  # (channels,)
    lab: Floats  # (3,) relative to the substrate.

    @classmethod
    def of(cls, inversion: Inversion) -> Self:
        """Of the answers for greys too dark to print, the darkest without much of a cast."""
        press = inversion.press
        aims = np.linspace(0, inversion.guide.preferences.darkest + 2, 12)
        greys = press.with_alpha(np.outer([1, 0, 0], aims), np.ones_like(aims))
        tonals = inversion.solve(inversion.solver, inversion.goal(greys))
        lab = press.relative_lab(tonals.T)
        best = (lab[:, 0] + _CAST_COST * np.hypot(lab[:, 1], lab[:, 2])).argmin()
        return cls(tonals[:, best], lab[best])

    @property
    def lightness(self) -> float:
        return float(self.lab[0])

    def _opened(self, source_lightness: Floats) -> Floats:
        """What perceptual rendering adds to the compensated L*."""
        black = lab_to_xyz(self.lab, _WHITE)[1]
        luminance = lab_to_xyz(source_lightness[:, None] * [1, 0, 0], _WHITE)[:, 1]
        compensated = lightness(black + (1 - black) * luminance)
        shadows = 1 - smoothstep(source_lightness / _OPENING_FADES_BY)
        straight = self.lightness + source_lightness * (1 - self.lightness / 100)
        return np.asarray(_SHADOW_OPENING * shadows * (straight - compensated))

    def _shadow_shift(self, source_lightness: Floats) -> Floats:
        """(n, 3). The last greys lean toward black's own cast, so as to reach it without a step."""
        cast = (1 - smoothstep(source_lightness / _CAST_FADES_BY))[:, None] * self.lab[1:]
        return np.column_stack([self._opened(source_lightness), cast])

    def to_print(self, lab: Floats) -> Floats:
        """A source's Lab (n, 3), with its black made this one and its shadows kept open."""
        return np.asarray(with_black_at(lab, 0, self.lightness) + self._shadow_shift(lab[:, 0]))

    def from_print(self, lab: Floats) -> Floats:
        """The inverse of `to_print`, except that it does not magnify the faint cast of a grey."""
        greys = np.linspace(0, 100, 201)
        printed = self.to_print(greys[:, None] * [1, 0, 0])[:, 0]
        lab = lab - self._shadow_shift(np.interp(lab[:, 0], printed, greys))
        stretched = with_black_at(lab, self.lightness, 0)
        colorful = smoothstep(np.hypot(lab[:, 1:2], lab[:, 2:]) / _FAINT_CAST)
        stretched[:, 1:] = lab[:, 1:] + colorful * (stretched[:, 1:] - lab[:, 1:])
        return stretched
