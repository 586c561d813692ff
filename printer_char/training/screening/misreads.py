"""Single readings that are wrong, as opposed to colors that are hard to foresee."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from printer_char.arrays import Bools, Floats, Ints
from printer_char.colorimetry.difference import delta_e00
from printer_char.model.ensemble import Ensemble
from printer_char.model.suspects import confirmed
from printer_char.neighbors import nearest_distances
from printer_char.threads import computed_once
from printer_char.training.screening.findings import Step
from printer_char.training.screening.steps import REACH
from printer_char.training.targets import Targets

_LEAST_DE00 = 3.0  # A short fit errs by nearly this much on a few patches of any chart.
_DOUBTFUL_MEDIANS = 4
_WRONG_MEDIANS = 7
_DE00_BESIDE_A_STEP = 12
_WRONG_SPREADS = 10
_DE00_A_CHANNEL_AWAY = 40
_IN_ORDER, _OUT_OF_ORDER = 8, 12  # L*. An opaque yellow has lightened a blue by 8.
_ORDER_SAMPLES = 300
_NEIGHBORS = 6
_SAME_SMUDGE = 8  # Rows of the sheet within which two patches may share one accident.


def _neighborhoods(offsets: Floats) -> Iterator[tuple[Bools, float]]:
    """Groups of patches that are like one patch, and the share of each that must err as it does.

    `offsets` lead from that patch to the others. A printer's oddity may lie around one recipe, at
    one level of a channel, or at one total of ink.
    """

    def closest(distances: Floats, count: int) -> Bools:
        return np.asarray(distances <= np.partition(distances, count - 1)[count - 1] + 1e-6)

    apart = np.linalg.norm(offsets, axis=1)
    yield closest(apart, 2), 1.0
    yield closest(apart, _NEIGHBORS), 0.5
    for along in (*offsets.T, offsets.sum(axis=1)):
        for way in (along, -along):  # At the oddity's edge, only one side shares it.
            if (ahead := way > -1e-6).sum() >= _NEIGHBORS:
                yield closest(np.where(ahead, way, np.inf), _NEIGHBORS), 0.6


def _disorder(chart: Targets, rows: Ints) -> Floats:
    """The L* by which each is lighter than a patch with no more of any ink, or the reverse."""
    patches = chart.patches
    amounts = -patches.tonals if patches.device.additive else patches.tonals
    lightness = patches.lab[:, 0]
    others = amounts[chart.used]
    theirs = lightness[chart.used]

    def disorder(row: int) -> float:
        darkest = theirs[(others <= amounts[row]).all(axis=1)].min(initial=np.inf)
        lightest = theirs[(others >= amounts[row]).all(axis=1)].max(initial=-np.inf)
        return float(max(lightness[row] - darkest, lightest - lightness[row], 0))

    return np.array([disorder(row) for row in rows.tolist()])


@dataclass(frozen=True, eq=False)
class Opinion:
    """What an ensemble expects of each patch, where possible without having trained on it."""

    targets: Targets  # As it was trained.
    ensemble: Ensemble

    @computed_once
    def expected(self) -> Floats:
        """(n, 3) Lab."""
        tonals = self.targets.patches.tonals
        ensemble = self.ensemble
        alone = ensemble.lab_of(ensemble.held_out(tonals, self.targets.folds).bands)
        unseen = self.targets.used[:, None] & np.isfinite(alone)
        return np.where(unseen, alone, ensemble.lab(tonals))

    @computed_once
    def _leeway(self) -> Floats:
        """(n,) the dE00 that is no surprise, since the members disagree or have little to go by."""
        patches = self.targets.patches
        leeway = _WRONG_SPREADS * self.ensemble.spread(patches.tonals)
        # Far from other patches the members may all be wrong alike.
        primary = patches.is_primary
        gaps = nearest_distances(patches.tonals[primary], patches.tonals[~primary])
        leeway[primary] += _DE00_A_CHANNEL_AWAY * gaps**2
        return leeway

    def doubtful(self, chart: Targets, steps: Sequence[Step]) -> Bools:
        """(n,) the readings that a fit had better judge without having seen them."""
        return self._unexplained(chart, steps, _DOUBTFUL_MEDIANS, 0)

    def wrong(self, chart: Targets, steps: Sequence[Step]) -> Bools:
        """(n,) the misreads."""
        leeway = self._leeway * self._orderliness(chart)
        return self._unexplained(chart, steps, _WRONG_MEDIANS, leeway)

    def _orderliness(self, chart: Targets) -> Floats:
        """(n,) from 1 down to 0 where more ink would have made a patch far lighter, as no other.

        That needs no patch nearby, so it tells against a reading wherever it lies.
        """
        surprises = np.abs(chart.patches.lab - self.expected)[:, 0]
        surprising = surprises > _IN_ORDER
        orderliness = np.ones(len(surprises))
        if surprising.any():
            chart = replace(chart, used=chart.used & ~surprising)
            usual = np.flatnonzero(chart.used)
            sample = usual[:: 1 + len(usual) // _ORDER_SAMPLES]
            limit = max(_OUT_OF_ORDER, 2 * np.quantile(np.r_[0, _disorder(chart, sample)], 0.95))
            disorder = _disorder(chart, np.flatnonzero(surprising))
            evidence = np.minimum(surprises[surprising], disorder * _OUT_OF_ORDER / limit)
            orderliness[surprising] = np.interp(evidence, [_IN_ORDER, _OUT_OF_ORDER], [1, 0])
        return orderliness

    def _unexplained(
        self, chart: Targets, steps: Sequence[Step], medians: float, leeway: Floats | float
    ) -> Bools:
        patches = chart.patches
        errors = delta_e00(self.expected, patches.lab)
        usual = float(np.median(errors[chart.judged]))
        odd: Bools = errors > np.maximum(max(_LEAST_DE00, medians * usual), leeway)
        odd &= chart.used & ~confirmed(patches)
        for step in steps:
            odd &= ~step.beside(patches.tonals, REACH) | (errors > _DE00_BESIDE_A_STEP)
        for row in np.flatnonzero(odd).tolist():
            odd[row] = not self._borne_out(chart, row)
        return odd

    def _borne_out(self, chart: Targets, row: int) -> bool:
        """Whether like patches, from elsewhere on the sheet, depart from the fit the same way."""
        patches = chart.patches
        reach = min(_SAME_SMUDGE, len(patches) // 20)
        others = chart.used & (np.abs(np.arange(len(patches)) - row) > reach)
        if others.sum() < 2 * _NEIGHBORS:
            return False
        departures = patches.lab - self.expected
        size = np.linalg.norm(departures[row])
        along = departures[others] @ departures[row] / size
        agree = along > np.maximum(size / 3, np.linalg.norm(departures[others], axis=1) / 2)
        groups = _neighborhoods(patches.tonals[others] - patches.tonals[row])
        return any(agree[group].mean() >= share for group, share in groups)
