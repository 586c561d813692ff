"""Charts that cannot be right, or cannot be learned. Each refusal gives evidence and a cause."""

import functools
import itertools

import numpy as np

from printer_char.arrays import Floats
from printer_char.colorimetry.difference import delta_e00
from printer_char.errors import InputError
from printer_char.measurements.mixtures import Mixture
from printer_char.measurements.patches import Patches
from printer_char.measurements.summary import repeatability
from printer_char.training.screening.rough import polynomial_error
from printer_char.training.targets import Targets

_LEAST_VARIATION = 0.01  # Along any direction of tonal space, as a part of the most.
DARKEST_PAPER = 20  # L*. Kraft board is over 50.
_LIGHTEST_PAPER = 125  # Fluorescent stock stays under 110.
_WHOLE_SLIPS = (-2, -1, 1, 2)
_ROUGH_DE00 = 2.0  # A polynomial follows no wrong order as closely as this.
_FAR_BETTER = 0.6

_SECTIONS = 40  # A second printer's patches are sought between the ends of this many.
_LEAST_PART = 0.1
_PATCHES_A_TERM = 3
_WILDEST_DEPARTURE = 25  # In Lab.
_OTHER_PRINTER_DE00 = 3.0  # Two runs of one printer, a year apart, have differed by under 2.
_TIMES_THE_REST = 2.0

_MOST_SET_ASIDE = 0.25
_HOPELESS_DE00 = 4.5  # A poor office printer errs by half of this.
# The error that is hopeless, as a part of the colors' spread, falls as a chart has more recipes for
# each channel. Shuffled readings err by the whole spread.
_RECIPES_A_CHANNEL = (10, 60)
_HOPELESS_SHARES = (0.6, 0.18)
_LEAST_REPEATS = 10
_OTHER_PRINTER_REPEATS = 6.0  # Mean dE00 between repeats.


def refusal(patches: Patches, evidence: str, cause: str) -> InputError:
    names = ", ".join(source.name for source in patches.sources) or "the chart"
    return InputError(f"{names} cannot be right: {evidence}\n{cause}")


def check_mixture(patches: Patches, mixture: Mixture | None) -> None:
    if mixture and not (kept := mixture.holds(patches.tonals)).all():
        row = kept.argmin()
        total = f"{100 * patches.tonals[row].sum():.4g} %"
        raise refusal(
            patches,
            f"on this printer {mixture}, but those of patch {patches.ids[row]} sum to {total}",
            "correct or `exclude` the patch, or check `scale` and the printer profile's mixture",
        )


def check_variation(patches: Patches, mixture: Mixture | None) -> None:
    """No model can know what a channel does unless the chart varies it on its own."""
    channels = patches.device.channels
    for name, column in zip(channels, patches.tonals.T, strict=True):
        if np.ptp(column) == 0:
            raise InputError(
                f"{name} is {column[0] * patches.device.scale:g} in every patch, so its effect "
                "cannot be learned; print patches that use it, or model the other channels alone"
            )
    centered = patches.tonals - patches.tonals.mean(axis=0)
    if mixture and mixture.exact:  # The sum need not vary, so a row stands in for that.
        centered = np.r_[centered, np.ones((1, len(channels)))]
    _, sizes, directions = np.linalg.svd(centered, full_matrices=False)
    if sizes[-1] < _LEAST_VARIATION * sizes[0]:
        parts = zip(channels, np.abs(directions[-1]), strict=True)
        tied = ", ".join(name for name, part in parts if part > _LEAST_VARIATION)
        raise InputError(
            f"{tied} always move together, as in a chart of greys only, so their "
            "effects cannot be told apart; add colored patches, or keep one of those columns"
        )


def check_range(patches: Patches) -> None:
    lightness = patches.lab[:, 0]
    too_dark = lightness.max() < DARKEST_PAPER
    if too_dark or np.median(lightness) > _LIGHTEST_PAPER:
        raise refusal(
            patches,
            f"its patches, the paper among them, lie from L* {lightness.min():.0f} to "
            f"{lightness.max():.0f}",
            f"the readings are probably 100 times too {'small' if too_dark else 'large'}: "
            "check their scale, and the instrument's calibration",
        )


def check_order(patches: Patches) -> None:
    """On a chart in regular order, a fit could learn readings that have all slipped."""
    error = functools.partial(polynomial_error, patches)
    rows = np.arange(len(patches))
    given = error(rows)
    if given < _ROUGH_DE00 or len(patches.device.channels) == 1:  # A ramp is as smooth backward.
        return
    errors = {"in reverse order": error(rows[::-1])}
    for shift in _WHOLE_SLIPS:
        way = "later" if shift > 0 else "earlier"
        errors[f"{abs(shift)} row{'s' * (abs(shift) > 1)} {way}"] = error(np.roll(rows, shift))
    best = min(errors, key=errors.__getitem__)
    if errors[best] < _FAR_BETTER * given:
        raise refusal(
            patches,
            f"a rough fit errs by {given:.1f} dE00, but by {errors[best]:.1f} with the readings "
            f"{best}",
            "a patch was probably skipped or read twice, or the sheet was turned; read it again",
        )


def _best_part(design: Floats, departures: Floats) -> tuple[slice, Floats, Floats] | None:
    """The rows that most need a linear fit of their own; that fit, and the other rows'."""
    count, terms = design.shape
    ends = np.linspace(0, count, min(_SECTIONS, count) + 1).round().astype(int)
    both = np.c_[design, departures]
    products = [design[a:b].T @ both[a:b] for a, b in itertools.pairwise(ends)]
    sums = np.cumsum([0 * products[0], *products], axis=0)
    first, last = np.triu_indices(len(ends), 1)
    sizes = ends[last] - ends[first]
    least = max(_LEAST_PART * count, _PATCHES_A_TERM * terms)
    if not (fit := (sizes >= least) & (sizes <= count - least)).any():
        return None
    first, last = first[fit], last[fit]
    inside = sums[last] - sums[first]
    sides = np.stack([inside, sums[-1] - inside])
    moments = sides[..., terms:]
    fits = np.linalg.solve(sides[..., :terms] + 0.1 * np.eye(terms), moments)
    best = (fits * moments).sum(axis=(0, 2, 3)).argmax()
    return slice(ends[first[best]], ends[last[best]]), fits[0, best], fits[1, best]


def check_one_printer(chart: Targets, expected: Floats) -> None:
    """Refuse a chart of which one part departs from the fit in a way that the rest does not."""
    patches = chart.patches.take(chart.judged)
    expected = expected[chart.judged]
    design = np.c_[np.ones(len(patches)), (expected - [50, 0, 0]) / 50, 2 * patches.tonals - 1]
    departures = (patches.lab - expected).clip(-_WILDEST_DEPARTURE, _WILDEST_DEPARTURE)
    if not (found := _best_part(design, departures)):
        return
    rows, own_fit, other_fit = found
    inside = np.zeros(len(patches), bool)
    inside[rows] = True
    own, other = (expected + design @ fit for fit in (own_fit, other_fit))
    apart = delta_e00(own, other)
    errors = delta_e00(np.where(inside[:, None], own, other), patches.lab)
    gap = min(apart[inside].mean(), apart[~inside].mean())
    rest = max(np.median(errors[inside]), np.median(errors[~inside]))
    if gap > max(_OTHER_PRINTER_DE00, _TIMES_THE_REST * rest):
        part = patches.take(inside)
        raise refusal(
            part,
            f"the {len(part)} or so patches from {part.ids[0]} to {part.ids[-1]} print "
            f"{gap:.1f} dE00 away from the others",
            "they are probably of another printer, medium or instrument; use each set on its own",
        )


def hopeless_error(chart: Targets, expected: Floats, *, weak: bool = False) -> float | None:
    """The mean dE00, if it is so high that the patches hardly predict one another.

    Less is asked of a small chart, and of a `weak` fit.
    """
    patches = chart.patches.take(chart.judged)
    error = float(delta_e00(patches.lab, expected[chart.judged]).mean())
    spread = delta_e00(patches.lab, patches.lab.mean(axis=0)).mean()
    recipes = 0 if weak else patches.recipe_count / chart.channels
    share = np.interp(recipes, _RECIPES_A_CHANNEL, _HOPELESS_SHARES)
    return error if error > max(_HOPELESS_DE00, share * spread) else None


def check_agreement(chart: Targets, expected: Floats, *, weak: bool = False) -> None:
    patches = chart.patches
    cause = "the readings are probably of another chart, in another order, or of two printers"
    if error := hopeless_error(chart, expected, weak=weak):
        raise refusal(patches, f"its patches predict one another only to {error:.1f} dE00", cause)
    sound = patches.take(chart.used)
    if (np.bincount(sound.recipes) > 1).sum() >= _LEAST_REPEATS:
        apart = repeatability(sound) or 0
        if apart > _OTHER_PRINTER_REPEATS:
            raise refusal(patches, f"repeats of its recipes differ by {apart:.1f} dE00", cause)
    if (misread := int((~chart.used).sum())) > _MOST_SET_ASIDE * len(chart.used):
        evidence = f"{misread} of its {len(chart.used)} readings do not agree with the others"
        raise refusal(patches, evidence, cause)
