"""The part of a chart's readings that is due to where each patch lay."""

from dataclasses import dataclass

import numpy as np

from printer_char.arrays import Floats, Ints
from printer_char.colorimetry.difference import delta_e00
from printer_char.model.ensemble import Ensemble
from printer_char.model.record import Unevenness
from printer_char.model.sheet_map import SheetMap
from printer_char.threads import computed_once
from printer_char.training.sheet.layout import declared_places, likely_places
from printer_char.training.sheet.regression import fit_page
from printer_char.training.targets import Targets

_FEWEST_PATCHES = 60  # On a page.
_MOST_PATCHES = 30_000  # More lie on many sheets, which average each other out.
_WILDEST = 4  # Times the median error. A larger one counts as that much.
_WORTHWHILE = 0.96  # Of the held-out error.
_NUDGE = 0.005
_DARKEST = 1e-4


@dataclass(frozen=True, eq=False)
class SheetField:
    map: SheetMap
    gains: Floats  # (n, bands) each reading over the average printer's.
    before: float  # The mean held-out dE00 as the patches were read.
    after: float  # The same with the field, fitted without the patch concerned.

    def taken_from(self, targets: Targets) -> Targets:
        """The chart as an even sheet would have printed it."""
        return targets.with_bands(targets.bands / self.gains)

    def unevenness(self, targets: Targets, cross_validated: float) -> Unevenness:
        shifts = delta_e00(targets.patches.lab, self.taken_from(targets).patches.lab)
        remaining = cross_validated * self.after / self.before
        return Unevenness(mean=float(shifts.mean()), remaining=remaining)


def _effects(targets: Targets, ensemble: Ensemble) -> Floats:
    """(n, bands, effects) the slopes of the bands' logarithms.

    Each ink may print heavier, and its dots may grow; the last effect is the paper's lightness.
    """
    tonals = targets.patches.tonals
    additive = targets.patches.device.additive
    amounts = 1 - tonals if additive else tonals

    def logs(amounts: Floats) -> Floats:
        bands = ensemble.respond(1 - amounts if additive else amounts).bands
        return np.asarray(np.log(bands.clip(_DARKEST)))

    own = logs(amounts)
    films = []
    dots = []
    for ink in np.eye(targets.channels):
        films.append(own - logs(amounts * (1 - ink)))  # By Beer's law, its density grows with it.
        dots.append((logs(amounts + _NUDGE * ink * 4 * amounts * (1 - amounts)) - own) / _NUDGE)
    return np.stack([*films, *dots, np.ones_like(own)], axis=-1)


def _tone_values(targets: Targets, ensemble: Ensemble, amounts: Floats) -> Floats:
    """(n, channels) each ink's two effects as one: the change of a 50 % tint that looks alike."""
    channels = targets.channels
    tints = np.abs(targets.patches.device.additive - np.eye(channels) / 2)
    effects = _effects(targets.predicted(ensemble, tints), ensemble)
    inks = np.arange(channels)
    films, dots = effects[inks, :, inks], effects[inks, :, channels + inks]
    rates = (films * dots).sum(axis=1) / ((dots * dots).sum(axis=1) + 1e-12)
    return np.asarray(rates * amounts[:, :channels] + amounts[:, channels:-1])


@dataclass(frozen=True, eq=False)
class _Evidence:
    """A chart's held-out errors, and how the sheet could have caused them."""

    targets: Targets
    ensemble: Ensemble
    errors: Floats  # (n, 3) in dE00, times `trust`.
    trust: Floats  # (n,) 0 for a patch that no member is blind to, and under 1 for a wild one.

    @computed_once
    def effects(self) -> Floats:
        return _effects(self.targets, self.ensemble)

    @computed_once
    def slopes(self) -> Floats:
        """(n, 3, effects) of each patch's color, in the terms of `errors`."""
        bands = self.targets.bands[:, None]
        nudged = self.ensemble.lab_of(bands * np.exp(_NUDGE * self.effects.mT))
        moves = (nudged - self.ensemble.lab_of(bands)) / _NUDGE
        return np.asarray(self.trust[:, None, None] * self.targets.metric @ moves.mT)

    @property
    def signs(self) -> Floats:
        """(n, effects) about ±1 where a patch's error looks like that effect, and less if not."""
        shown = np.einsum("nie,ni->ne", self.slopes, self.errors)
        usual = np.abs(shown[self.trust > 0]).mean(axis=0) + 1e-12
        return np.asarray(np.tanh(shown / usual / 2), np.float32)

    def _mean(self, errors: Floats) -> float:
        judged = self.trust > 0
        return float((np.linalg.norm(errors[judged], axis=1) / self.trust[judged]).mean())

    def field_on(self, places: Ints) -> SheetField | None:
        amounts = np.zeros((len(places), self.slopes.shape[2]))
        left = self.errors.copy()
        for page in np.unique(places[:, 0]):
            rows = places[:, 0] == page
            if np.count_nonzero(self.trust[rows]) >= _FEWEST_PATCHES:
                fitted = fit_page(places[rows, 1:], self.slopes[rows], self.errors[rows])
                amounts[rows], left[rows] = fitted
        before, after = self._mean(self.errors), self._mean(left)
        if after > _WORTHWHILE * before:
            return None
        amounts -= amounts.mean(axis=0)  # The model is of the average printer.
        gains = np.exp(np.einsum("nbe,ne->nb", self.effects, amounts))
        tone_values = _tone_values(self.targets, self.ensemble, amounts)
        return SheetField(SheetMap(places, tone_values), gains, before, after)


def find_field(targets: Targets, ensemble: Ensemble) -> SheetField | None:
    """From the held-out errors of the readings as they stand; None unless it lowers them."""
    patches = targets.patches
    if targets.mixture or len(patches) > _MOST_PATCHES:
        return None
    unseen = ensemble.lab_of(ensemble.held_out(patches.tonals, targets.folds).bands)
    judged = targets.used & np.isfinite(unseen[:, 0])
    if judged.sum() < _FEWEST_PATCHES:
        return None
    steps = np.where(judged[:, None], patches.lab - unseen, 0)
    errors = np.einsum("nij,nj->ni", targets.metric, steps)
    sizes = np.linalg.norm(errors, axis=1)
    trust = judged * (_WILDEST * np.median(sizes[judged]) / sizes.clip(1e-9)).clip(max=1)
    errors *= trust[:, None]
    evidence = _Evidence(targets, ensemble, errors, trust)
    signs = evidence.signs
    declared = declared_places(patches, signs)
    if declared is not None and (field := evidence.field_on(declared)):
        return field
    fields = filter(None, map(evidence.field_on, likely_places(patches, signs)))
    return min(fields, key=lambda field: field.after, default=None)
