"""Leaving out misread patches, or putting new readings in their place."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from printer_char.errors import InputError
from printer_char.formats.table import shown
from printer_char.measurements.patches import Patches
from printer_char.measurements.sheets import scales
from printer_char.measurements.sheets.joins import SAME_TONAL, lend_tonals, some
from printer_char.measurements.sheets.merging import aligned_tonals, stack
from printer_char.measurements.sheets.sheet import Sheet


def as_ids(exclude: Iterable[str]) -> list[str]:
    """One ID will do for a list of them, and a number for its digits."""
    is_many = isinstance(exclude, Iterable) and not isinstance(exclude, str)
    return list(map(str, exclude if is_many else [exclude]))


def without(patches: Patches, exclude: Iterable[str]) -> Patches:
    unwanted = dict.fromkeys(as_ids(exclude))
    if not unwanted:
        return patches
    known = set(patches.ids)
    if unknown := [label for label in unwanted if label not in known]:
        raise InputError(f"`exclude`: no patch has the sample ID {some(unknown)}")
    kept = patches.take(np.array([label not in unwanted for label in patches.ids]))
    if not len(kept):
        raise InputError("`exclude` leaves no patches")
    decision = f"{len(patches) - len(kept)} patches excluded"
    return replace(kept, decisions=(*kept.decisions, decision))


def _replaced_rows(chart: Sheet, new: Sheet) -> list[int]:
    if "SAMPLE_ID" not in new.labels or new.lab is None:
        raise InputError(f"`replace`: {new.source} needs a SAMPLE_ID and a reading for each patch")
    rows_of = defaultdict(list)
    for row, label in enumerate(chart.labels["SAMPLE_ID"]):
        rows_of[label].append(row)
    tonals = None if new.tonals is None else aligned_tonals(new, chart)
    replaced: dict[int, None] = {}
    for index, label in enumerate(new.labels["SAMPLE_ID"]):
        rows = rows_of[label]
        problem = "is not in" if not rows else "has other device values in"
        if tonals is not None and chart.tonals is not None:
            rows = [r for r in rows if np.abs(chart.tonals[r] - tonals[index]).max() <= SAME_TONAL]
        if len(rows) != 1 or rows[0] in replaced:
            problem = "is not unique there or in" if rows else problem
            raise InputError(
                f"`replace`: ID {shown(label)} of {new.source} {problem} {chart.source}"
            )
        replaced[rows[0]] = None
    return list(replaced)


def _settle_like(new: Sheet, chart: Sheet) -> None:
    """A few patches cannot tell their scales, and the readings that they replace are no guide."""
    if new.device and chart.device and not new.device.scale:
        scales.put_on_scale(new, chart.device.scale)
    if new.may_be_percent:
        lend_tonals(new, chart)
    replaced = set(new.labels.get("SAMPLE_ID", ()))
    others = np.flatnonzero([label not in replaced for label in chart.labels["SAMPLE_ID"]])
    scales.settle_readings(new, chart.take(others) if len(others) else None)


def with_new_readings(chart: Sheet, sheets: list[Sheet]) -> Sheet:
    """A patch keeps its alpha unless the new sheets have one for it."""
    for sheet in sheets:
        _settle_like(sheet, chart)
    new = stack(sheets)
    rows = _replaced_rows(chart, new)
    both = stack([chart, new])
    assert both.lab is not None
    order = np.arange(chart.rows)
    order[rows] = chart.rows + np.arange(new.rows)
    alpha = both.alpha
    if alpha is not None:
        alpha = np.where(np.isnan(alpha[order]), alpha[: chart.rows], alpha[order])
    return replace(
        chart,
        lab=both.lab[order],
        wavelengths=both.wavelengths,
        spectra=None if both.spectra is None else both.spectra[order],
        alpha=alpha,
        decisions=[*both.decisions, f"{new.rows} patches replaced by those of {new.source}"],
        warnings=both.warnings,
    )
