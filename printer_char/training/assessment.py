"""What is known of a fitted ensemble without a test set."""

import itertools
from collections.abc import Iterator

import numpy as np

from printer_char.arrays import Bools, Floats
from printer_char.measurements.comparison import statistics
from printer_char.measurements.patches import Patches
from printer_char.measurements.summary import repeatability
from printer_char.model.accuracy import pair_up
from printer_char.model.ensemble import Ensemble
from printer_char.model.record import Audit, Calibration, CrossValidation, Rung, ToneError
from printer_char.model.suspects import misreads
from printer_char.model.uncertainty import calibrate
from printer_char.training.targets import Targets

_RELIABLE_RECIPES = 100
_NAMED_PATCHES = 8
_TONE_EDGES = (0, 25, 50, 75, 100)  # In L*.


def _by_lightness(lightness: Floats, errors: Floats) -> Iterator[ToneError]:
    tones = np.digitize(lightness, _TONE_EDGES[1:-1])
    for tone, (low, high) in enumerate(itertools.pairwise(_TONE_EDGES)):
        if len(own := errors[tones == tone]):
            found = statistics(own)
            yield ToneError(
                low=low, high=high, patches=len(own), mean=found["mean"], p95=found["p95"]
            )


def cross_validate(
    targets: Targets, ensemble: Ensemble, set_aside: Bools, seed: int
) -> tuple[CrossValidation, Calibration, Bools]:
    """The error without the suspects, the calibration of uncertainty, and the suspects."""
    patches = targets.patches
    pairs = pair_up(patches, patches, ensemble, ensemble.held_out(patches.tonals, targets.folds))
    suspects = set_aside | misreads(patches, ensemble)
    validated = pairs.take(np.isfinite(pairs.de00) & ~suspects)
    tonals, recipes = validated.measured.tonals, validated.measured.recipe_count
    gain, calibration = calibrate(ensemble, patches.tonals, tonals, validated.de00, seed)
    cross_validation = CrossValidation(
        **validated.accuracy(gain),
        ensemble_gain=gain,
        recipes=recipes,
        reliable=recipes >= _RELIABLE_RECIPES,
        repeatability=repeatability(patches.take(~suspects)),
        by_lightness=list(_by_lightness(validated.measured.lab[:, 0], gain * validated.de00)),
    )
    return cross_validation, calibration, suspects


def contradictions(patches: Patches, audit: Audit, rungs: list[Rung]) -> dict[str, list[str]]:
    """For each relation that repairs could not enforce, the patches nearest its worst reversal."""

    def nearest(at: list[float]) -> list[str]:
        distances = np.linalg.norm(patches.tonals * patches.device.scale - at, axis=1)
        return [patches.ids[row] for row in distances.argsort(kind="stable")[:_NAMED_PATCHES]]

    repaired = {rung["relation"] for rung in rungs if rung["repair"]}
    return {
        found["relation"]: nearest(found["climb"]["worst_at"])
        for index, found in enumerate(audit["relations"])
        if found["violations"] and index in repaired
    }
