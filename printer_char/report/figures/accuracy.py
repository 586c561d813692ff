"""How large the errors are, and which patches have the largest."""

from typing import TypedDict

import numpy as np

from printer_char.arrays import Floats, Ints
from printer_char.colorimetry.difference import lch_differences
from printer_char.colorimetry.weights import Viewing
from printer_char.measurements.comparison import (
    Accuracy,
    Comparison,
    Statistics,
    ToneError,
    find_recipes,
    statistics,
)
from printer_char.measurements.conforming import viewed_under
from printer_char.measurements.patches import Patches
from printer_char.report.evidence import Evidence

_ILLUMINANTS = ("D65", "A", "F11")
_WORST_PATCHES = 8


class Spread(Statistics):
    """The statistics of an error's size."""

    best_90: float  # The mean of the best 90 %.
    worst_10: float


class Component(Spread):
    bias: float  # The mean with its sign.


class AccuracyFigures(TypedDict):
    patches: int
    sample_ids: list[str]
    left_out: int  # Primaries and suspects; for a sheet, readings that the model trained on.
    familiar: int  # Patches of a sheet whose tonals are also on a model's training chart.
    ensemble_gain: float  # The factor on held-out errors, as in `train`; 1 for a sheet.
    de00: Spread
    unscaled_de00: Spread
    by_lightness: list[ToneError]
    delta_l: Component
    delta_c: Component
    delta_h: Component
    spectral_rmse: Spread | None
    alpha: Spread | None
    illuminants: dict[str, Spread]  # dE00; empty without spectra.
    repeatability: float | None  # Of a model's training chart.
    test: Accuracy | None  # On the patches that `train --test` kept out.


class ListedPatch(TypedDict):
    id: str
    name: str | None
    tonals: list[float]
    measured: list[float]  # Lab.
    predicted: list[float] | None  # The reference's. None if it has none, or no member held it out.
    de00: float | None


def spread(errors: Floats) -> Spread:
    ordered = np.sort(errors)
    best, worst = (max(1, (tenths * len(errors) + 5) // 10) for tenths in (9, 1))
    return Spread(
        **statistics(errors),
        best_90=float(ordered[:best].mean()),
        worst_10=float(ordered[-worst:].mean()),
    )


def _component(differences: Floats) -> Component:
    return Component(**spread(np.abs(differences)), bias=float(differences.mean()))


def _under_other_light(pairs: Comparison) -> dict[str, Floats]:
    if pairs.measured.spectra is None or pairs.predicted.spectra is None:
        return {}

    def errors(viewing: Viewing) -> Floats:
        both = pairs.measured, pairs.predicted
        return Comparison(*(viewed_under(patches, viewing) for patches in both)).de00

    return {name: errors(Viewing(name, pairs.measured.viewing.observer)) for name in _ILLUMINANTS}


def _familiar(evidence: Evidence) -> int:
    if evidence.subject != "sheet" or not evidence.reference.model:
        return 0
    rows = find_recipes(evidence.pairs.measured.tonals, evidence.reference.patches.tonals)
    return int((rows >= 0).sum())


def accuracy_figures(evidence: Evidence) -> AccuracyFigures:
    pairs = evidence.pairs
    gain = evidence.gain
    model = evidence.reference.model
    light, chroma, hue = gain * lch_differences(pairs.measured.lab, pairs.predicted.lab).T
    spectral = pairs.spectral_rmse
    alpha = pairs.alpha_errors
    return AccuracyFigures(
        patches=len(pairs.measured),
        sample_ids=list(pairs.measured.ids),
        left_out=evidence.left_out,
        familiar=_familiar(evidence),
        ensemble_gain=gain,
        de00=spread(gain * pairs.de00),
        unscaled_de00=spread(pairs.de00),
        by_lightness=pairs.by_lightness(gain),
        delta_l=_component(light),
        delta_c=_component(chroma),
        delta_h=_component(hue),
        spectral_rmse=spread(gain * spectral) if len(spectral) else None,
        alpha=spread(gain * alpha) if len(alpha) else None,
        illuminants={name: spread(gain * e) for name, e in _under_other_light(pairs).items()},
        repeatability=model.record["cross_validation"]["repeatability"] if model else None,
        test=model.record["test"] if model else None,
    )


def worst_rows(pairs: Comparison) -> Ints:
    return np.argsort(-pairs.de00, kind="stable")[:_WORST_PATCHES]


def _listed(patches: Patches, row: int) -> ListedPatch:
    return ListedPatch(
        id=patches.ids[row],
        name=patches.names[row] if patches.names else None,
        tonals=(patches.tonals[row] * patches.device.scale).round(3).tolist(),
        measured=patches.lab[row].tolist(),
        predicted=None,
        de00=None,
    )


def list_pairs(pairs: Comparison, rows: Ints) -> list[ListedPatch]:
    listed = [_listed(pairs.measured, row) for row in rows]
    for patch, row in zip(listed, rows, strict=True):
        if np.isfinite(pairs.de00[row]):
            patch["predicted"] = pairs.predicted.lab[row].tolist()
            patch["de00"] = float(pairs.de00[row])
    return listed


class Unpaired(TypedDict):
    """The patches for which the reference has no color."""

    patches: int
    sample_ids: list[str]


def unpaired_figures(evidence: Evidence) -> Unpaired:
    return Unpaired(patches=len(evidence.unpaired), sample_ids=list(evidence.unpaired.ids))
