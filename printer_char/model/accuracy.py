"""How far a model's predictions lie from measurements."""

from dataclasses import replace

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
    """The whole ensemble against other measurements."""
    measured = conform(patches, model.patches)
    return pair_up(measured, model.patches, model.ensemble, model.ensemble.respond(measured.tonals))


def compare_held_out(model: Model) -> Comparison:
    """Each training patch against the one member that never saw it; NaN where none is."""
    answer = model.ensemble.held_out(model.patches.tonals, model.folds)
    return pair_up(model.patches, model.patches, model.ensemble, answer)


def evaluate(model: Model, patches: Patches) -> Accuracy:
    """The model's error on other measurements of the same printer."""
    return compare(model, patches).accuracy()
