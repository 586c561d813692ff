"""Models too stiff to learn a fault. They need no engine, and take milliseconds."""

import itertools

import numpy as np

from printer_char.arrays import Floats, Ints
from printer_char.colorimetry.cielab import lab_to_xyz, xyz_to_lab
from printer_char.colorimetry.difference import delta_e00
from printer_char.measurements.patches import Patches

_PATCHES_A_TERM = 8
_ROUNDS = 8
_RIDGE = 1e-4
_DARKEST = 1e-3
_WHITE = np.ones(3)


def _robust_fit(design: Floats, values: Floats, trust: Floats) -> Floats:
    """Least squares, weighted again and again so that wild rows count for little (Cauchy)."""
    weights = trust
    for _ in range(_ROUNDS):
        weighted = design.T * weights / weights.mean()
        normal = weighted @ design + _RIDGE * len(design) * np.eye(design.shape[1])
        fitted = np.linalg.solve(normal, weighted @ values)
        squares = trust * ((design @ fitted - values) ** 2).sum(axis=1)
        weights = trust / (1 + squares / (2 * np.median(squares) + 1e-12))
    return fitted


def polynomial_lab(tonals: Floats, lab: Floats) -> Floats:
    """(n, 3) the readings as a polynomial of the tonals gives them: a cubic, if they suffice."""
    centered = 2 * tonals.T - 1
    terms = [np.ones(len(tonals)), *centered]
    for degree in (2, 3):
        factors = list(itertools.combinations_with_replacement(range(len(centered)), degree))
        if _PATCHES_A_TERM * (len(terms) + len(factors)) > min(len(tonals), 1000):
            break
        terms += [centered[list(each)].prod(axis=0) for each in factors]
    design = np.transpose(terms)
    return design @ _robust_fit(design, lab, np.ones(len(lab)))


def polynomial_error(patches: Patches, readings: Ints) -> float:
    """Its mean dE00, if each patch has the reading in that row."""
    lab = patches.lab[readings]
    return float(delta_e00(polynomial_lab(patches.tonals, lab), lab).mean())


def paper_and_solids(amounts: Floats, lab: Floats) -> Floats:
    """(1 + channels, 3) their Lab by Beer's law, from amounts of ink (n, channels) on 0-1."""
    xyz = lab_to_xyz(lab, _WHITE).clip(_DARKEST)
    design = np.c_[np.ones(len(amounts)), amounts]
    fitted = _robust_fit(design, np.log(xyz), xyz[:, 1].clip(max=1))  # Dark readings say least.
    densities = np.r_[fitted[:1], fitted[:1] + fitted[1:]]
    solids: Floats = xyz_to_lab(np.exp(densities), _WHITE)
    return solids
