"""One set of patches from repeated sheets."""

from collections import Counter
from dataclasses import replace

import numpy as np

from printer_char.arrays import Floats, Ints
from printer_char.colorimetry.cielab import lab_to_xyz, xyz_to_lab
from printer_char.colorimetry.difference import delta_e00
from printer_char.errors import InputError
from printer_char.measurements.comparison import mean_by_label
from printer_char.measurements.conforming import lab_of_spectra
from printer_char.measurements.sheets.joins import some
from printer_char.measurements.sheets.sheet import Sheet

# A reading is astray beyond this many dE00 from its patch's median, and this many times the usual.
_ASTRAY = 3.0
_TIMES_USUAL = 6


def _same_patch(chart: Sheet, tonals: Floats) -> Ints:
    """(n,) labels from 0. A recipe that a chart has twice stays two patches, in their order."""
    origins = np.zeros(chart.rows, int) if chart.origins is None else chart.origins
    ids = chart.labels.get("SAMPLE_ID", [""] * chart.rows)
    recipes = map(tuple, (tonals * 1000).round().astype(int).tolist())
    turns: dict[object, int] = {}
    seen: Counter[object] = Counter()
    patches: dict[object, int] = {}
    labels = []
    for row, (origin, label, recipe) in enumerate(zip(origins, ids, recipes, strict=True)):
        if (printed := (origin, recipe, label or row)) not in turns:
            turns[printed] = seen[origin, recipe]
            seen[origin, recipe] += 1
        labels.append(patches.setdefault((recipe, turns[printed]), len(patches)))
    return np.array(labels)


def _medians(values: Floats, patches: Ints) -> Floats:
    counts = np.bincount(patches)
    starts = counts.cumsum() - counts
    ranked = np.column_stack([column[np.lexsort((column, patches))] for column in values.T])
    return np.asarray((ranked[starts + (counts - 1) // 2] + ranked[starts + counts // 2]) / 2)


def averaged(chart: Sheet) -> Sheet:
    """Light is averaged, not Lab. A reading that the others of its patch outvote is left out."""
    assert chart.tonals is not None and chart.lab is not None  # noqa: PT018
    patches = _same_patch(chart, chart.tonals)
    counts = np.bincount(patches)
    if counts.max() == 1:
        raise InputError(
            f"`average=True` needs repeated sheets, but {chart.source} has each patch once"
        )
    gaps = delta_e00(chart.lab, _medians(chart.lab, patches)[patches])
    usual = np.median(gaps[counts[patches] > 1])
    astray = gaps > max(_ASTRAY, _TIMES_USUAL * usual)
    undecided = 2 * np.bincount(patches, astray) >= counts
    kept = ~astray | undecided[patches]
    first_rows = np.unique(patches, return_index=True)[1]
    mean = replace(chart.take(first_rows), warnings=list(chart.warnings))
    if chart.spectra is not None and chart.wavelengths is not None:
        mean.spectra = mean_by_label(patches[kept], chart.spectra[kept])
        mean.lab = lab_of_spectra(mean.spectra, chart.wavelengths)
    else:
        xyz = mean_by_label(patches[kept], lab_to_xyz(chart.lab[kept], np.ones(3)))
        mean.lab = xyz_to_lab(xyz, np.ones(3))
    if chart.alpha is not None:
        mean.alpha = mean_by_label(patches[kept], chart.alpha[kept])
    mean.decisions = [*chart.decisions, f"{kept.sum()} readings averaged into {mean.rows} patches"]
    ids = mean.labels.get("SAMPLE_ID", [""] * mean.rows)
    for concerned, problem in (
        (
            np.bincount(patches, ~kept) > 0,
            "had a reading far from their others, which was left out",
        ),
        (undecided, "have readings that disagree, and were averaged all the same"),
        (counts < counts.max(), f"have fewer than {counts.max()} readings"),
    ):
        if len(rows := np.flatnonzero(concerned)):
            named = some(ids[row] or str(row + 1) for row in rows)
            mean.warnings.append(f"{len(rows)} patches {problem}: {named}")
    return mean
