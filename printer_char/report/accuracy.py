"""How large the errors are, and which patches have the largest."""

import numpy as np

from printer_char.arrays import Floats, Ints
from printer_char.colorimetry.weights import Viewing
from printer_char.measurements.comparison import Comparison, statistics
from printer_char.measurements.conforming import viewed_under
from printer_char.model.model import Model
from printer_char.report.evidence import Evidence, among
from printer_char.report.figures import AccuracyFigures, Component, Patch, Spread

_ILLUMINANTS = ("D65", "A", "F11")
_WORST_PATCHES = 8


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


def lch_differences(pairs: Comparison) -> Floats:
    """(3, n) CIE 1976 ΔL*, ΔC* and ΔH*."""
    one, other = pairs.measured.lab, pairs.predicted.lab
    measured, predicted = (lab[:, 1] + 1j * lab[:, 2] for lab in (one, other))
    turn = measured * predicted.conj()
    hue = 2 * np.sqrt(np.abs(turn)) * np.sin(np.angle(turn) / 2)
    return np.array([one[:, 0] - other[:, 0], np.abs(measured) - np.abs(predicted), hue])


def _under_other_light(pairs: Comparison) -> dict[str, Floats]:
    if pairs.measured.spectra is None or pairs.predicted.spectra is None:
        return {}

    def errors(viewing: Viewing) -> Floats:
        both = pairs.measured, pairs.predicted
        return Comparison(*(viewed_under(patches, viewing) for patches in both)).de00

    return {name: errors(Viewing(name, pairs.measured.viewing.observer)) for name in _ILLUMINANTS}


def accuracy_figures(model: Model, evidence: Evidence) -> AccuracyFigures:
    pairs, gain = evidence.pairs, evidence.gain
    light, chroma, hue = map(_component, gain * lch_differences(pairs))
    spectral, alpha = pairs.spectral_rmse, pairs.alpha_errors
    familiar = among(pairs.measured.tonals, model.patches.tonals, within=1e-4)
    return AccuracyFigures(
        patches=len(pairs.measured),
        sample_ids=list(pairs.measured.ids),
        left_out=evidence.left_out,
        familiar=int(familiar.sum()) if evidence.is_sheet else 0,
        ensemble_gain=gain,
        de00=spread(gain * pairs.de00),
        unscaled_de00=spread(pairs.de00),
        delta_l=light,
        delta_c=chroma,
        delta_h=hue,
        spectral_rmse=spread(gain * spectral) if len(spectral) else None,
        alpha=spread(gain * alpha) if len(alpha) else None,
        illuminants={name: spread(gain * e) for name, e in _under_other_light(pairs).items()},
        repeatability=model.record["cross_validation"]["repeatability"],
        test=model.record["test"],
    )


def worst_rows(pairs: Comparison) -> Ints:
    return np.argsort(-pairs.de00, kind="stable")[:_WORST_PATCHES]


def list_patches(pairs: Comparison, rows: Ints) -> list[Patch]:
    measured, errors = pairs.measured, pairs.de00
    return [
        Patch(
            id=measured.ids[row],
            name=measured.names[row] if measured.names else None,
            tonals=(measured.tonals[row] * measured.device.scale).round(3).tolist(),
            measured=measured.lab[row].tolist(),
            predicted=pairs.predicted.lab[row].tolist() if np.isfinite(errors[row]) else None,
            de00=float(errors[row]) if np.isfinite(errors[row]) else None,
        )
        for row in rows
    ]
