"""What an update starts from: the parent's knowledge, in the terms of a new sheet."""

import functools
from dataclasses import replace

import numpy as np

from printer_char.arrays import Floats
from printer_char.errors import InputError
from printer_char.measurements.comparison import find_recipes, mean_by_label
from printer_char.measurements.conforming import conform
from printer_char.measurements.patches import Patches
from printer_char.measurements.splits import NO_FOLD
from printer_char.model.audit import draw_tonals
from printer_char.model.model import Model
from printer_char.training.targets import Targets
from printer_char.training.transfer import cube_roots, fit_transfer

_LESSONS = 3000
_FEWEST_SHARED = 20  # Patches, from which to tell how much of their errors two charts share.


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


def _in_sheets_bands(parent: Model, sheet: Patches, bands: Floats) -> Floats:
    if parent.wavelengths is None:
        return bands
    if sheet.wavelengths is None:
        return bands @ parent.ensemble.weights / parent.ensemble.white
    return bands[:, np.isin(parent.wavelengths, sheet.wavelengths)]


def _parents_bands(parent: Model, sheet: Patches, tonals: Floats) -> Floats:
    return _in_sheets_bands(parent, sheet, parent.ensemble.respond(tonals).bands)


def _parents_misses(parent: Model, sheet: Patches) -> Floats:
    """(n, bands) how the parent's own reading of each recipe differs from its prediction, or 0."""
    sound = np.delete(np.arange(len(parent.patches)), parent.record["suspect_rows"])
    chart = parent.patches.take(sound)
    read = _in_sheets_bands(parent, sheet, Targets.of(chart, np.full(len(chart), NO_FOLD)).bands)
    misses = cube_roots(read) - cube_roots(_parents_bands(parent, sheet, chart.tonals))
    rows = find_recipes(sheet.tonals, chart.tonals)
    return np.where(rows[:, None] < 0, 0, mean_by_label(chart.recipes, misses)[chart.recipes[rows]])


def without_shared_noise(parent: Model, targets: Targets) -> Targets:
    """The sheet's readings, less whatever they share of the parent's errors on the same recipes.

    A patch that printed off in the parent's chart does so again if that very sheet was laminated,
    and in part if the chart was printed again. A few such patches would pass for a drift.
    """
    sheet = targets.patches
    used = targets.used
    misses = _parents_misses(parent, sheet)
    if misses[used].any(axis=1).sum() < _FEWEST_SHARED:
        return targets
    old = functools.partial(_parents_bands, parent, sheet)
    new = fit_transfer(old, sheet.tonals[used], targets.bands[used])
    roots = cube_roots(targets.bands)
    own = roots - cube_roots(new(sheet.tonals))
    share = np.vdot(own[used], misses[used]) / np.vdot(misses[used], misses[used])
    return targets.with_bands((roots - share.clip(0, 1) * misses) ** 3)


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
