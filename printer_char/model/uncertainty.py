"""From the errors of single members on their folds to those of the whole ensemble."""

import numpy as np

from printer_char.arrays import Floats
from printer_char.measurements.mixtures import Mixture
from printer_char.measurements.patches import Patches
from printer_char.model.coverage import beyond_total
from printer_char.model.ensemble import Ensemble
from printer_char.model.record import Calibration
from printer_char.neighbors import nearest

_TONE_RANGE = 25  # In L*.
_COVERED = 0.9
_LEAST_GAIN = 0.6
_MOST_PARTNERS = 3000  # Recipes among which neighbors are sought.
_HALF_BELIEVED = 40  # With so many patches, a range of lightness gets half its own say.
# Beyond the chart's total ink the members are wrong alike, so their spread says too little. On
# measured charts cut short, this much dE00 for each 100 % beyond covered nine patches in ten.
_DE00_BEYOND = 4.0


def _unseen_like(tonals: Floats, printed: Floats, rng: np.random.Generator) -> Floats:
    """For each tonal, one nearby that was not printed but might have been: the same inks, mixed."""
    recipes = np.unique(printed, axis=0)
    recipes = recipes[:: -(-len(recipes) // _MOST_PARTNERS)]
    neighbors = min(4 * printed.shape[1], len(recipes) - 1)
    rows = nearest(tonals, recipes, neighbors + 1)[1][:, 1:]
    partners = recipes[rows[np.arange(len(tonals)), rng.integers(neighbors, size=len(tonals))]]
    return np.where(tonals % 1 == 0, tonals, (tonals + partners) / 2)


def _covering(ratios: Floats) -> float:
    return float(np.quantile(ratios, _COVERED, method="higher"))


def calibrate(
    ensemble: Ensemble,
    printed: Floats,
    judged: Patches,
    errors: Floats,
    mixture: Mixture | None,
    seed: int,
) -> tuple[float, Calibration]:
    """The ensemble's error over a member's, and its uncertainty, from held-out `errors`.

    On unseen tonals a member's squared error is the ensemble's plus the squared spread (Krogh
    and Vedelsby, 1995). Held-out patches are seen by all other members, so the spread is taken
    beside them.
    """
    unseen = _unseen_like(judged.tonals, printed, np.random.default_rng(seed))
    spread = ensemble.spread(mixture.project(unseen) if mixture else unseen)
    gain = float(np.sqrt(max(1 - (spread.mean() / errors.mean()) ** 2, _LEAST_GAIN**2)))
    floor = float(gain * np.median(errors))
    ratios = gain * errors / np.hypot(spread, floor)
    scale = _covering(ratios)
    lightness = judged.lab[:, 0]
    ranges = lightness.clip(0, 99) // _TONE_RANGE
    tones = [ranges == each for each in np.unique(ranges)]
    beliefs = [rows.sum() / (rows.sum() + _HALF_BELIEVED) for rows in tones]
    factors = np.power([_covering(ratios[rows]) / scale for rows in tones], beliefs)
    return gain, Calibration(
        scale=scale,
        floor=floor,
        lightness=[float(np.median(lightness[rows])) for rows in tones],
        factors=factors.tolist(),
        beyond=_DE00_BEYOND,
    )


def uncertainty_of(
    ensemble: Ensemble, calibration: Calibration, printed: Floats, tonals: Floats, bands: Floats
) -> Floats:
    """(n,) the dE00 that nine prints in ten should stay within, around the predicted `bands`."""
    doubt: Floats = calibration["scale"] * np.hypot(ensemble.spread(tonals), calibration["floor"])
    if "factors" in calibration:
        lightness = ensemble.lab_of(bands)[:, 0]
        doubt *= np.interp(lightness, calibration["lightness"], calibration["factors"])
        doubt += calibration["beyond"] * beyond_total(tonals, printed)
    return doubt
