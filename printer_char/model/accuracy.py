"""How far a model's predictions lie from measurements."""

from dataclasses import replace

import numpy as np

from printer_char.arrays import Floats
from printer_char.measurements.comparison import Accuracy, Comparison
from printer_char.measurements.conforming import conform
from printer_char.measurements.patches import Patches
from printer_char.model.ensemble import Ensemble, Response
from printer_char.model.model import Model


def pair_up(measured: Patches, like: Patches, ensemble: Ensemble, answer: Response) -> Comparison:
    """Set an answer for `measured` beside it. The ensemble was trained on `like`."""
    predicted = replace(
        measured,
        lab=ensemble.lab_of(answer.bands),
        wavelengths=like.wavelengths,
        spectra=None if like.wavelengths is None else answer.bands,
        alpha=answer.alpha if ensemble.has_alpha else None,
    )
    return Comparison(measured, predicted)


def compare(model: Model, patches: Patches) -> Comparison:
    """Measurements beside the model's predictions for them, with each patch's errors."""
    measured = conform(patches, model.patches)
    return pair_up(measured, model.patches, model.ensemble, model.ensemble.respond(measured.tonals))


def compare_held_out(model: Model) -> Comparison:
    """Each training patch against the one member that never saw it; NaN where none is."""
    answer = model.ensemble.held_out(model.patches.tonals, model.folds)
    return pair_up(model.patches, model.patches, model.ensemble, answer)


def evaluate(model: Model, patches: Patches) -> Accuracy:
    """The model's error on other measurements of the same printer.

    It gives `patches`, and the mean, median, p90, p95 and max of `de00`, of `spectral_rmse` in
    reflectance factors and of `alpha` on 0-1. The last two are None unless both sides have them.
    """
    return compare(model, patches).accuracy()


def patch_errors(pairs: Comparison) -> dict[str, Floats]:
    """Each patch's `de00` and, where they were measured, its `spectral_rmse` and `alpha` error."""
    errors = {"de00": pairs.de00}
    if len(spectral := pairs.spectral_rmse):
        errors["spectral_rmse"] = spectral
    if pairs.measured.alpha is not None and pairs.predicted.alpha is not None:
        errors["alpha"] = np.abs(pairs.measured.alpha - pairs.predicted.alpha)
    return errors
