"""The sheet's gamut and the reference's, and what they share."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, TypedDict

import numpy as np

from printer_char.arrays import Floats
from printer_char.report.evidence import Evidence
from printer_char.report.figures.printer import printable_gamut

if TYPE_CHECKING:
    from printer_char.rendering.gamut import Gamut

_RAYS = 3000
_FEWEST_COLORS = 8  # The corners of a cube of three inks.
_LEAST_VOLUME = 1000  # A gamut of less is a sliver, such as a few ramps span.


class GamutOverlap(TypedDict):
    """Volumes in cubic Lab units."""

    sheet: float
    reference: float
    shared: float
    covered: float  # The share of the reference's that the sheet reaches, in percent.


@dataclass(frozen=True, eq=False)
class Gamuts:
    sheet: "Gamut"
    reference: "Gamut"

    def overlap(self) -> GamutOverlap:
        """Along each ray from the smaller's center, they share all up to the nearer surface."""
        from printer_char.rendering.gamut import Gamut

        small, large = sorted((self.sheet, self.reference), key=lambda gamut: gamut.volume)
        rays = _even_directions(_RAYS)
        inner = small.radii(rays)
        outer = Gamut.around(large.center + large.triangles.reshape(-1, 3), small.center).radii(
            rays
        )
        shared = small.volume * float((np.minimum(inner, outer) ** 3).sum() / (inner**3).sum())
        return GamutOverlap(
            sheet=self.sheet.volume,
            reference=self.reference.volume,
            shared=shared,
            covered=100 * shared / self.reference.volume,
        )


def _even_directions(count: int) -> Floats:
    """(count, 3) on a Fibonacci spiral."""
    height = 1 - (2 * np.arange(count) + 1) / count
    turn = np.pi * (1 + 5**0.5) * np.arange(count)
    ring = np.sqrt(1 - height**2)
    return np.column_stack([height, ring * np.cos(turn), ring * np.sin(turn)])


def _spanned(lab: Floats) -> "Gamut | None":
    """The convex hull of the colors."""
    from scipy.spatial import ConvexHull

    from printer_char.rendering.gamut import Gamut

    hull = ConvexHull(lab, qhull_options="QJ")
    if hull.volume < _LEAST_VOLUME:
        return None
    corners = lab[hull.vertices]
    center = corners.mean(axis=0)
    # A gamut wants small faces, so the hull's large ones are filled in with points.
    rays = _even_directions(_RAYS)
    normals, offsets = hull.equations[:, :3], hull.equations[:, 3]
    nearness = (rays @ normals.T / -(offsets + normals @ center)).max(axis=1, keepdims=True)
    return Gamut.around(np.r_[corners, center + rays / nearness], center)


def gamuts_of(evidence: Evidence) -> Gamuts | None:
    """Two models' own gamuts. Otherwise, what the same patches span on either side."""
    model = evidence.reference.model
    if evidence.subject == "model" or len(evidence.reference.inks) < 3:
        return None
    if model and evidence.other and evidence.other.model and not evidence.is_adapted:
        return Gamuts(printable_gamut(evidence.other.model)[1], printable_gamut(model)[1])
    pairs = evidence.trusted
    if len(pairs.measured) < _FEWEST_COLORS:
        return None
    sheet = _spanned(pairs.measured.lab)
    reference = _spanned(pairs.predicted.lab)
    return Gamuts(sheet, reference) if sheet and reference else None
