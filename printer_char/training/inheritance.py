"""What an update starts from: the parent's knowledge, in the terms of a new sheet."""

import functools
from dataclasses import replace

import numpy as np

from printer_char.arrays import Floats
from printer_char.errors import InputError
from printer_char.measurements.conforming import conform
from printer_char.measurements.patches import Patches
from printer_char.measurements.splits import NO_FOLD
from printer_char.model.audit import draw_tonals
from printer_char.model.model import Model
from printer_char.training.targets import Targets
from printer_char.training.transfer import fit_transfer

_LESSONS = 3000


def _with_shared_bands(parent: Model, sheet: Patches) -> Patches:
    if parent.wavelengths is None or sheet.wavelengths is None or sheet.spectra is None:
        return replace(sheet, wavelengths=None, spectra=None)
    shared = np.isin(sheet.wavelengths, parent.wavelengths)
    cut = replace(sheet, wavelengths=sheet.wavelengths[shared], spectra=sheet.spectra[:, shared])
    targets = Targets.of(cut, np.full(len(cut), NO_FOLD))
    return targets.with_bands(targets.bands).patches


def in_common(parent: Model, patches: Patches) -> Patches:
    """The readings in the parent's terms, less the bands and the alpha that it does not know."""
    sheet = _with_shared_bands(parent, conform(patches, parent.patches))
    for relation in parent.profile.relations:
        if relation.lacks_bands(sheet.wavelengths):
            raise InputError(
                f"the model keeps to “{relation}”, but the sheet has no spectra in that range"
            )
    return sheet if parent.has_alpha else replace(sheet, alpha=None)


def same_bands(parent: Model, sheet: Patches) -> bool:
    return np.array_equal(np.asarray(parent.wavelengths), np.asarray(sheet.wavelengths))


def with_alpha_kept(parent: Model, sheet: Patches) -> Patches:
    """Where alpha was not measured the parent's stands in, so that color cannot drag it along."""
    if not parent.has_alpha:
        return sheet
    kept = parent.ensemble.respond(sheet.tonals).alpha
    measured = kept if sheet.alpha is None else sheet.alpha
    return replace(sheet, alpha=np.where(np.isnan(measured), kept, measured))


def _parents_bands(parent: Model, sheet: Patches, tonals: Floats) -> Floats:
    ensemble = parent.ensemble
    bands = ensemble.respond(tonals).bands
    if parent.wavelengths is None:
        return bands
    if sheet.wavelengths is None:
        return bands @ ensemble.weights / ensemble.white
    return bands[:, np.isin(parent.wavelengths, sheet.wavelengths)]


def lessons(parent: Model, targets: Targets, rng: np.random.Generator) -> Targets:
    """The parent's predictions, bent to the new medium, as if they were a large chart.

    They lie only where its members agree, so that elsewhere the members go on disagreeing.
    """
    sheet = targets.patches.take(targets.used)
    ensemble = parent.ensemble
    drawn = draw_tonals(rng, (_LESSONS, ensemble.channels), faces=True, mixture=parent.mixture)
    agreed = ensemble.spread(drawn) <= parent.record["cross_validation"]["de00"]["mean"]
    tonals = np.concatenate([parent.printed, sheet.tonals, drawn[agreed]])
    old = functools.partial(_parents_bands, parent, sheet)
    bands = fit_transfer(old, sheet.tonals, targets.bands[targets.used])(tonals)
    taught = targets.imagined(tonals, bands, None)
    return replace(taught, patches=with_alpha_kept(parent, taught.patches))
