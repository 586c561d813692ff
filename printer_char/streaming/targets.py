"""Reading a list of colors to separate, as a stream."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from printer_char.arrays import Floats
from printer_char.colorimetry.cielab import xyz_to_lab
from printer_char.colorimetry.weights import D50, tristimulus_weights
from printer_char.errors import InputError
from printer_char.formats.columns import Layout, find_layout
from printer_char.measurements import bands, declarations, scales
from printer_char.measurements.lists import Notify, OpenList, Rows
from printer_char.model.model import Model


@dataclass(frozen=True, eq=False)
class Targets:
    labels: dict[str, list[str]]
    values: Floats  # Lab, or reflectance factors at the model's wavelengths.
    alpha: Floats | None


def _checked(
    rows: Rows, columns: tuple[int, ...], low: Floats | float, high: Floats | float, problem: str
) -> Floats:
    values = rows.block.numbers(columns)
    for row, index in np.argwhere((values < low) | (values > high))[:1]:
        raise rows.block.fault(row, columns[index], problem)
    return values


def _layout(listed: OpenList, model: Model, spectral: bool, notify: Notify) -> Layout:
    table, layout = listed.table, find_layout(listed.table.columns)
    if listed.has_header:
        return layout
    wavelengths = tuple(model.wavelengths) if spectral and model.wavelengths is not None else ()
    count, given = len(wavelengths) or 3, len(table.columns)
    wanted = f"{wavelengths[0]:g}-{wavelengths[-1]:g} nm by 10" if wavelengths else "L* a* b*"
    if given not in (count, count + model.has_alpha):
        raise InputError(
            f"{table.source} has no header and {given} values a row; give {wanted}"
            + (", and then alpha if it matters" if model.has_alpha else "")
        )
    notify(f"no header: reading {wanted}{' and alpha' * (given > count)}")
    columns, alpha = tuple(range(count)), tuple(range(count, given))
    if spectral:
        return replace(layout, bands=columns, wavelengths=wavelengths, alpha=alpha)
    return replace(layout, lab=columns, alpha=alpha)


def _labs(listed: OpenList, layout: Layout, model: Model) -> Iterator[tuple[Rows, Floats]]:
    declared, own = declarations.viewing(listed.table), model.profile.viewing
    if declared != own and (declared != D50 or listed.table.keywords):
        raise InputError(f"{listed.table.source} has Lab for {declared}, but the model for {own}")
    return (
        (rows, _checked(rows, layout.lab, *scales.LAB_BOUNDS, "is out of range for CIELAB"))
        for rows in listed.rows(())
    )


def _factors(listed: OpenList, columns: tuple[int, ...]) -> Iterator[tuple[Rows, Floats]]:
    """Reflectance factors. The format settles their scale, or else the first block does."""
    scale = 100.0 if listed.table.identifier.startswith("CTI") else 0
    for rows in listed.rows(()):
        if not scale:
            in_percent = rows.block.in_percent(columns)
            scale = 100 if in_percent else scales.reading_scale(rows.block.numbers(columns))
        problem = f"is out of range for spectra on 0-{scale:g}, the scale of the first rows"
        highest = scales.HIGHEST_REFLECTANCE * scale
        yield rows, _checked(rows, columns, -highest / 20, highest, problem) / scale


def _spectra(
    listed: OpenList, layout: Layout, model: Model, spectral: bool
) -> Iterator[tuple[Rows, Floats]]:
    """At the model's wavelengths if they are to be matched, or else as Lab."""
    source, own = listed.table.source, model.wavelengths
    named = bands.exact_wavelengths(np.array(layout.wavelengths), listed.table)
    grid, matrix = bands.resampling(named, source)
    factors = _factors(listed, layout.bands)
    if not spectral or own is None:
        weights = tristimulus_weights(grid, model.profile.viewing)
        to_xyz, white = matrix @ weights, weights.sum(axis=0)
        return ((rows, xyz_to_lab(values @ to_xyz, white)) for rows, values in factors)
    # Beyond its range a spectrum keeps its end values, as in ASTM E308.
    matrix = matrix[:, np.searchsorted(grid, own).clip(max=len(grid) - 1)]
    return ((rows, values @ matrix) for rows, values in factors)


def read_targets(
    listed: OpenList, model: Model, spectral: bool, notify: Notify
) -> Iterator[Targets]:
    """Spectra if `spectral`. Otherwise the list's Lab, or that of its spectra if it has none."""
    layout, source = _layout(listed, model, spectral, notify), listed.table.source
    if layout.lab and not spectral:
        blocks = _labs(listed, layout, model)
    elif layout.wavelengths:
        blocks = _spectra(listed, layout, model, spectral)
    else:
        wanted = "SPECTRAL_NM400 and so on" if spectral else "LAB_L LAB_A LAB_B"
        raise InputError(f"{source} has no columns {wanted}")
    alpha = layout.alpha[:1] if model.has_alpha else ()
    if layout.alpha and not alpha:
        notify(f"warning: the model has no alpha, so that of {source} is not matched")

    def alpha_of(rows: Rows) -> Floats:
        return _checked(rows, alpha, -0.05, 1.05, "is outside 0-1")[:, 0].clip(0, 1)

    return (Targets(rows.labels, lab, alpha_of(rows) if alpha else None) for rows, lab in blocks)
