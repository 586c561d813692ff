"""From tonals to a 3D printer's material mixture (Chen and Urban, section 2.1)."""

import numpy as np

from printer_char.arrays import Floats
from printer_char.errors import InputError
from printer_char.printer.profile import ResolvedProfile


def material_ratios(profile: ResolvedProfile, tonals: Floats) -> Floats:
    """H = P∘Q for tonals (n, m) on 0-1: (n, m + 1) ratios that sum to 1, with white last."""
    if profile.kind != "3d":
        raise InputError(f"materials need a printer profile of kind 3d, not {profile.kind}")
    curves = [(profile.material_curves or {}).get(name, (0, 1)) for name in profile.channels]
    effective = np.column_stack(
        [
            np.interp(nominal, np.linspace(0, 1, len(curve)), curve)
            for nominal, curve in zip(tonals.T, curves, strict=True)
        ]
    )
    ratios = effective / np.maximum(effective.sum(axis=1, keepdims=True), 1)
    return np.column_stack([ratios, (1 - ratios.sum(axis=1)).clip(0)])
