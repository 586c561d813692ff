"""Putting sheets of one kind below one another."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from printer_char.arrays import Floats, Ints
from printer_char.errors import InputError
from printer_char.formats import limits
from printer_char.formats.channels import named_inks
from printer_char.measurements.channels import match_channels
from printer_char.measurements.conforming import lab_of_spectra
from printer_char.measurements.patches import Device
from printer_char.measurements.sheets.sheet import Sheet


def _described(device: Device) -> str:
    return " ".join(named_inks(device) if device.inks else device.channels)


def aligned_tonals(sheet: Sheet, like: Sheet) -> Floats:
    """The tonals of `sheet` in the channel order of `like`. Both have some."""
    assert sheet.device and like.device and sheet.tonals is not None  # noqa: PT018
    order = match_channels(like.device, sheet.device)
    if order is None:
        raise InputError(
            f"{like.source} has the channels {_described(like.device)}, but {sheet.source} has "
            f"{_described(sheet.device)}; they cannot be merged"
        )
    return sheet.tonals[:, order]


def _check_alike(sheets: Sequence[Sheet]) -> None:
    kinds = {("Lab only" if s.spectra is None else "spectra"): s.source for s in sheets}
    viewings = {f"color under {sheet.viewing}": sheet.source for sheet in sheets}
    conditions = {f"{s.condition} readings": s.source for s in sheets if s.condition}
    calibrations = {f"{s.calibration} readings": s.source for s in sheets if s.calibration}
    for found in (conditions, calibrations, kinds, viewings):
        if len(found) > 1:
            listed = " and ".join(f"{source} has {kind}" for kind, source in found.items())
            raise InputError(f"{listed}; they cannot be merged")


def _stack_spectra(merged: Sheet, sheets: Sequence[Sheet]) -> None:
    parts = [(s.wavelengths, s.spectra) for s in sheets]
    measured = [(nm, values) for nm, values in parts if nm is not None and values is not None]
    low = max(nm[0] for nm, _ in measured)
    high = min(nm[-1] for nm, _ in measured)
    merged.wavelengths = np.arange(low, high + 1, 10)
    merged.spectra = np.concatenate([v[:, (nm >= low) & (nm <= high)] for nm, v in measured])
    merged.lab = lab_of_spectra(merged.spectra, merged.wavelengths)
    if any(len(nm) > len(merged.wavelengths) for nm, _ in measured):
        merged.warnings.append(f"the spectra were cut to {low:g}-{high:g} nm, which all files have")


def _stack_labels(sheets: Sequence[Sheet]) -> dict[str, list[str]]:
    kinds = dict.fromkeys(kind for sheet in sheets for kind in sheet.labels)
    return {
        kind: [label for sheet in sheets for label in sheet.labels.get(kind, [""] * sheet.rows)]
        for kind in kinds
    }


def _stack_origins(sheets: Sequence[Sheet]) -> Ints:
    parts: list[Ints] = []
    for sheet in sheets:
        first = parts[-1].max() + 1 if parts else 0
        parts.append(
            first + (np.zeros(sheet.rows, int) if sheet.origins is None else sheet.origins)
        )
    return np.concatenate(parts)


def stack(sheets: Sequence[Sheet]) -> Sheet:
    """One sheet with the rows of all. It has tonals or color only if all of them do."""
    first = sheets[0]
    if len(sheets) == 1:
        return first
    _check_alike(sheets)
    merged = replace(
        first,
        source=" + ".join(dict.fromkeys(sheet.source for sheet in sheets)),
        rows=sum(sheet.rows for sheet in sheets),
        labels=_stack_labels(sheets),
        condition=next((sheet.condition for sheet in sheets if sheet.condition), None),
        calibration=next((sheet.calibration for sheet in sheets if sheet.calibration), None),
        instrument=next((sheet.instrument for sheet in sheets if sheet.instrument), None),
        scale_is_guessed=all(
            sheet.scale_is_guessed and sheet.device == first.device for sheet in sheets
        ),
        origins=_stack_origins(sheets),
        decisions=[decision for sheet in sheets for decision in sheet.decisions],
        warnings=[warning for sheet in sheets for warning in sheet.warnings],
    )
    limits.check(merged.rows, limits.PATCHES, "patches", merged.source)
    if all(sheet.device for sheet in sheets):
        merged.tonals = np.concatenate([aligned_tonals(sheet, first) for sheet in sheets])
    else:
        merged.device = merged.tonals = None
    places = [sheet.places for sheet in sheets if sheet.places is not None]
    merged.places = np.concatenate(places) if len(places) == len(sheets) else None
    if first.spectra is not None:
        _stack_spectra(merged, sheets)
    elif first.lab is not None:
        merged.lab = np.concatenate([sheet.lab for sheet in sheets])
    if any(sheet.alpha is not None for sheet in sheets):
        alphas = [np.full(s.rows, np.nan) if s.alpha is None else s.alpha for s in sheets]
        merged.alpha = np.concatenate(alphas)
    return merged
