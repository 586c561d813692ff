"""The solid of printable colors."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.spatial import ConvexHull

from printer_char.arrays import Floats
from printer_char.model.model import Model
from printer_char.separation.samples import surface_tonals
from printer_char.separation.space import ink_space

_SURFACE_SAMPLES = 40_000
_FLATTENING = 0.2


@dataclass(frozen=True, eq=False)
class Gamut:
    """A surface of triangles in Lab. It may be concave, but is all in view of its center."""

    center: Floats  # (3,)
    triangles: Floats  # (faces, 3 corners, 3), from the center.
    _planes: Floats  # (faces, 3): a ray meets the face with which its product is largest.

    @classmethod
    def around(cls, lab: Floats, center: Floats) -> Self:
        """With all distances from the center pressed toward 1, hollows too lie on a convex hull."""
        rays = np.unique(lab.round(2), axis=0) - center
        lengths = np.linalg.norm(rays, axis=1, keepdims=True).clip(1e-9)
        hull = ConvexHull(rays * lengths ** (_FLATTENING - 1), qhull_options="QJ")
        return cls(center, rays[hull.simplices], hull.equations[:, :3] / -hull.equations[:, 3:])

    @property
    def volume(self) -> float:
        """In cubic Lab units."""
        return float(np.abs(np.linalg.det(self.triangles)).sum() / 6)

    def radii(self, directions: Floats) -> Floats:
        """(n,) distances from the center to the surface, along unit vectors (n, 3)."""
        solid = np.abs(np.linalg.det(self.triangles)) > 1e-6
        planes = self._planes[solid].T.astype(np.float32)
        parts = np.array_split(directions.astype(np.float32), -(-len(directions) // 32))
        met = self.triangles[solid][
            np.concatenate([(part @ planes).argmax(axis=1) for part in parts])
        ]
        normals = np.cross(met[:, 1] - met[:, 0], met[:, 2] - met[:, 0])
        radii = (normals * met[:, 0]).sum(axis=1) / (normals * directions).sum(axis=1)
        lengths = np.linalg.norm(met, axis=2)
        return np.asarray(radii.clip(lengths.min(axis=1), lengths.max(axis=1)))

    def slice(self, lightness: float) -> Floats:
        """(k, 2) the closed a*b* outline at that L*: the longest, if there are islands."""
        corners = self.triangles + self.center
        above = corners[..., 0] > lightness
        links: dict[tuple[float, ...], list[tuple[float, ...]]] = {}
        for face in np.flatnonzero(above.any(axis=1) & ~above.all(axis=1)):
            one, other = (
                tuple((low + (high - low) * (lightness - low[0]) / (high[0] - low[0]))[1:])
                for low in corners[face, ~above[face]]
                for high in corners[face, above[face]]
            )
            links.setdefault(one, []).append(other)
            links.setdefault(other, []).append(one)
        return np.array(max(_loops(links), key=len, default=[])).reshape(-1, 2)


def _loops(
    links: dict[tuple[float, ...], list[tuple[float, ...]]],
) -> list[list[tuple[float, ...]]]:
    """Use up the links between neighbors, each of which is listed both ways."""
    loops = []
    for start in links:
        loop = [start]
        while links[loop[-1]]:
            loop.append(links[loop[-1]].pop())
            links[loop[-1]].remove(loop[-2])
        loops.append(loop)
    return loops


def gamut_of(model: Model, ink_limit: float | None = None) -> Gamut:
    """The printable colors in absolute Lab, for the inks that the chart printed together.

    `ink_limit` is a total in percent, and None is no limit.
    """
    lab = model.ensemble.lab(surface_tonals(ink_space(model, ink_limit), _SURFACE_SAMPLES))
    ends = lab[[lab[:, 0].argmin(), lab[:, 0].argmax()]]
    return Gamut.around(lab, np.array([ends[:, 0].mean(), *lab[:, 1:].mean(axis=0) / 2]))
