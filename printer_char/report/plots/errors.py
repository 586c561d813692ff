"""Pictures of where the errors are."""

from typing import NamedTuple

import numpy as np

from printer_char.arrays import Floats
from printer_char.measurements.comparison import Comparison, statistics
from printer_char.report.figures.shift import Shift, sample
from printer_char.report.plots.drawing import (
    BLUE,
    INK,
    MOST_DOTS,
    MUTED,
    ORANGE,
    RED,
    Key,
    Picture,
    dots,
    drawing,
    screen_colors,
)

_LARGEST_DOT = 150  # In square points.


def histogram(pairs: Comparison) -> Picture:
    errors = pairs.de00
    picture = Picture("Distribution of ΔE00")
    usual = statistics(errors)
    # One misread must not squeeze all other patches into a single bar.
    top = max(min(usual["max"], 3 * usual["p95"]), usual["mean"], 0.01) * 1.02
    if beyond := int((errors > top).sum()):
        picture.note = f"The last bar holds {beyond} more, up to {usual['max']:.2f}."
    bins = int(np.clip(1.5 * np.sqrt(len(errors)), 8, 50))
    with drawing(picture, "ΔE00", "Patches") as axes:
        counts, edges = np.histogram(errors.clip(max=top), bins, (0, top))
        axes.stairs(counts, edges, fill=True, color=BLUE, alpha=0.75)
        axes.locator_params("y", integer=True)
        axes.set_xlim(0, top)
        marks = ("Mean", usual["mean"], INK), ("95th percentile", usual["p95"], ORANGE)
        for label, value, color in marks:
            axes.axvline(value, color=color, linestyle="--", linewidth=1.2)
            picture.legend.append(Key(f"{label} {value:.2f}", color, "dashed"))
    return picture


def error_map(pairs: Comparison) -> Picture:
    full = max(0.5, 2 * statistics(pairs.de00)["p95"])
    # Of very many patches, an even share of each size of error, up to the worst.
    rows = pairs.de00.argsort()[:: -1 - len(pairs.de00) // MOST_DOTS][::-1]
    lab = pairs.measured.lab[rows]
    note = f"Each patch in its own color; a dot's width grows with ΔE00, up to {full:.1f}."
    picture = Picture("Errors over a* and b*", note)
    with drawing(picture, "a*", "b*") as axes:
        sizes = 1.5 + _LARGEST_DOT * (pairs.de00[rows] / full).clip(max=1) ** 2
        dots(axes, lab[:, 1], lab[:, 2], s=sizes, c=screen_colors(lab))
        axes.set_aspect("equal", "datalim")
    return picture


def _reach(differences: Floats) -> float:
    return max(1.0, 1.1 * float(np.abs(differences).max()))


def shift_pictures(pairs: Comparison, shift: Shift) -> list[Picture]:
    shown = sample(pairs, MOST_DOTS)
    lab = shown.predicted.lab
    differences = shown.measured.lab - lab
    colors = screen_colors(lab)
    note = "Below zero, the print is darker than its aim."
    light = Picture("Shift in lightness", note, [Key("Mean", RED, "dashed")])
    with drawing(light, "L* of the aim", "ΔL*") as axes:
        axes.axhline(0, color=MUTED, linewidth=0.8)
        dots(axes, lab[:, 0], differences[:, 0], s=16, c=colors)
        axes.axhline(shift["delta_l"], color=RED, linestyle="--", linewidth=1.2)
        axes.set_ylim(-(reach := _reach(differences[:, 0])), reach)
    note = "Right is redder than the aim, and up is yellower."
    cast = Picture("Shift in color", note, [Key("Mean", RED, "ring")])
    with drawing(cast, "Δa*", "Δb*") as axes:
        axes.axhline(0, color=MUTED, linewidth=0.8)
        axes.axvline(0, color=MUTED, linewidth=0.8)
        dots(axes, differences[:, 1], differences[:, 2], s=16, c=colors)
        axes.plot(shift["delta_a"], shift["delta_b"], "o", ms=9, mew=2, mec=RED, mfc="white")
        reach = _reach(differences[:, 1:])
        axes.update_datalim([(-reach, -reach), (reach, reach)])
        axes.set_aspect("equal", "datalim")
    return [light, cast]


class SpectraLines(NamedTuple):
    """Points of two SVG polylines in a box of 100 by 100."""

    measured: str
    predicted: str
    top: float  # The reflectance at the box's upper edge.


def spectra_of(pairs: Comparison, row: int) -> SpectraLines | None:
    curves = [
        (patches.wavelengths, patches.spectra[row])
        for patches in (pairs.measured, pairs.predicted)
        if patches.spectra is not None and patches.wavelengths is not None
    ]
    if len(curves) < 2 or not all(np.isfinite(values).all() for _, values in curves):
        return None
    top = max(0.05, float(np.ceil(20 * max(values.max() for _, values in curves))) / 20)
    low, high = curves[1][0][[0, -1]]

    def points(nm: Floats, values: Floats) -> str:
        x = 100 * (nm - low) / (high - low)
        y = 97 - 94 * values / top
        return " ".join(map("{:.1f},{:.1f}".format, x, y))

    return SpectraLines(points(*curves[0]), points(*curves[1]), top)
