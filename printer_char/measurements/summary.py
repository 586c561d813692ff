"""What an engineer wants to know about a chart before training on it."""

from dataclasses import dataclass

import numpy as np

from printer_char.arrays import Floats
from printer_char.colorimetry.difference import delta_e00
from printer_char.formats.channels import named_inks
from printer_char.measurements.arguments import require
from printer_char.measurements.patches import Patches
from printer_char.measurements.splits import missing_primaries

_MOST_PARTNERS = 50  # Keeps the work linear when a recipe is repeated thousands of times.


@dataclass(frozen=True)
class Summary:
    """Device values are on the chart's scale, and color differences are dE00."""

    patches: int
    recipes: int
    channels: tuple[str, ...]
    inks: tuple[str, ...]  # "" where the file does not say.
    device_scale: float
    wavelengths: tuple[float, float] | None  # The first and the last, in nm.
    alpha_patches: int
    condition: str | None
    calibration: str | None
    viewing: str
    repeated_recipes: int
    repeat_mean: float | None
    repeat_max: float | None
    primaries: int
    missing_primaries: list[list[float]]
    substrate_lab: list[float] | None
    darkest_id: str
    darkest_lab: list[float]
    highest_total_ink: float | None  # In percent; none for RGB.
    decisions: tuple[str, ...]
    warnings: tuple[str, ...]


def _repeat_differences(patches: Patches) -> Floats:
    """dE00 between the pairs of patches that share a recipe."""
    labels = patches.recipes
    order = np.argsort(labels, kind="stable")
    recipes = labels[order]
    lab = patches.lab[order]
    differences = [np.empty(0)]
    for gap in range(1, _MOST_PARTNERS + 1):
        first = np.flatnonzero(recipes[gap:] == recipes[:-gap])
        differences.append(delta_e00(lab[first], lab[first + gap]))
    return np.concatenate(differences)


def repeatability(patches: Patches) -> float | None:
    """The mean dE00 between repeats of a recipe, or None if the chart has no repeats."""
    differences = _repeat_differences(patches)
    return float(differences.mean()) if len(differences) else None


def substrate_lab(patches: Patches) -> Floats | None:
    """The mean Lab of the unprinted patches."""
    bare = patches.is_substrate
    return patches.lab[bare].mean(axis=0) if bare.any() else None


def summarize(patches: Patches) -> Summary:
    """What `ingest` prints of a chart: its device, readings, repeats, primaries and extremes."""
    require(Patches, patches=patches)
    device = patches.device
    nm = patches.wavelengths
    counts = np.bincount(patches.recipes)
    repeats = _repeat_differences(patches)
    missing = missing_primaries(patches)
    substrate = substrate_lab(patches)
    darkest = int(patches.lab[:, 0].argmin())
    total_ink = round(100 * float(patches.tonals.sum(axis=1).max()), 2)
    return Summary(
        patches=len(patches),
        recipes=len(counts),
        channels=device.channels,
        inks=named_inks(device),
        device_scale=device.scale,
        wavelengths=None if nm is None else (float(nm[0]), float(nm[-1])),
        alpha_patches=0 if patches.alpha is None else int(np.isfinite(patches.alpha).sum()),
        condition=patches.condition,
        calibration=patches.calibration,
        viewing=str(patches.viewing),
        repeated_recipes=int((counts > 1).sum()),
        repeat_mean=round(float(repeats.mean()), 4) if len(repeats) else None,
        repeat_max=round(float(repeats.max()), 4) if len(repeats) else None,
        primaries=2 ** len(device.channels) - len(missing),
        missing_primaries=(missing * device.scale).tolist(),
        substrate_lab=None if substrate is None else substrate.round(4).tolist(),
        darkest_id=patches.ids[darkest],
        darkest_lab=patches.lab[darkest].round(4).tolist(),
        highest_total_ink=None if device.additive else total_ink,
        decisions=patches.decisions,
        warnings=patches.warnings,
    )
