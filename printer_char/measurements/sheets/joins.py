"""Pairing the rows of two sheets by their labels."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from printer_char.arrays import Ints
from printer_char.errors import InputError
from printer_char.formats.table import shown
from printer_char.measurements.sheets.merging import aligned_tonals
from printer_char.measurements.sheets.sheet import Sheet

SAME_TONAL = 0.003  # Files round differently, to whole steps of 1/255 at worst.


def some(labels: Iterable[str]) -> str:
    """The first few, for a message."""
    distinct = list(dict.fromkeys(labels))
    return " ".join(map(shown, distinct[:3])) + (" ..." if len(distinct) > 3 else "")


def _lookup(keys: list[str], labels: list[str]) -> Ints | None:
    """The row of each label among `keys`, if each is there exactly once."""
    counts = Counter(keys)
    if any(counts[label] != 1 or not label for label in labels):
        return None
    rows = {key: row for row, key in enumerate(keys)}
    return np.array([rows[label] for label in labels])


def _keys(sheet: Sheet) -> str:
    described = (f"{kind} {some(labels)}" for kind, labels in sheet.labels.items())
    return f"{sheet.source} ({sheet.rows} rows; {', '.join(described) or 'no labels'})"


def pair_rows(target: Sheet, sheet: Sheet) -> Ints:
    """For each row of `sheet`, the row of `target` that is the same patch."""
    shared = [k for k in sheet.labels if any(sheet.labels[k]) and any(target.labels.get(k, ()))]
    passes, leftover = divmod(sheet.rows, target.rows)
    agree = all(sheet.labels[kind] == target.labels[kind] * passes for kind in shared)
    if not leftover and agree and (shared or not (sheet.labels and target.labels)):
        return np.tile(np.arange(target.rows), passes)
    alike = [(kind, kind) for kind in shared]
    crossed = [(one, other) for one in target.labels for other in sheet.labels if one != other]
    for pairs in (alike, crossed):
        lookups = (_lookup(target.labels[one], sheet.labels[other]) for one, other in pairs)
        found = [rows for rows in lookups if rows is not None]
        if found and all(np.array_equal(rows, found[0]) for rows in found):
            return found[0]
        if found:
            raise InputError(
                f"the labels of {_keys(target)} and {_keys(sheet)} pair the patches in two "
                "different ways; remove the column that is wrong"
            )
    unknown = [x for k in shared[:1] for x in set(sheet.labels[k]) - set(target.labels[k])]
    detail = f"; the first lacks {some(sorted(unknown))}" if unknown else ""
    raise InputError(f"no unique key pairs {_keys(target)} with {_keys(sheet)}{detail}")


def _check_same_tonals(target: Sheet, sheet: Sheet, rows: Ints) -> None:
    if sheet.tonals is not None and target.tonals is not None:
        gaps = np.abs(aligned_tonals(sheet, target) - target.tonals[rows]).max(axis=1)
        if gaps.max() > SAME_TONAL:
            raise InputError(
                f"patch number {gaps.argmax() + 1} of {sheet.source} has other device values "
                f"than the same patch in {target.source}"
            )


def with_reference(readings: Sheet, reference: Sheet) -> Sheet:
    """The readings with the reference's device values. Every patch must have been read."""
    if readings.rows != reference.rows:  # Or else the instrument has read the padding too.
        reference = reference.without_padding()
    assert reference.tonals is not None
    rows = pair_rows(reference, readings)
    _check_same_tonals(reference, readings, rows)
    if len(unread := np.setdiff1d(np.arange(reference.rows), rows)):
        labels = next(iter(reference.labels.values()))
        raise InputError(
            f"{readings.source} has no reading for {len(unread)} of the {reference.rows} patches "
            f"of {reference.source}: {some(labels[row] for row in unread)}"
        )
    inherited = {kind: [labels[row] for row in rows] for kind, labels in reference.labels.items()}
    places = readings.places  # The instrument knows best where it read.
    if places is None and reference.places is not None:
        places = reference.places[rows]
    return replace(
        readings,
        places=places,
        labels=inherited | readings.labels,
        device=reference.device,
        tonals=reference.tonals[rows],
        scale_is_guessed=reference.scale_is_guessed,
        decisions=[*reference.decisions, *readings.decisions],
        warnings=[*reference.warnings, *readings.warnings],
    )


def lend_tonals(sheet: Sheet, chart: Sheet) -> None:
    """Give bare readings the device values of the same patches in `chart`, if they pair."""
    if sheet.tonals is None and chart.tonals is not None:
        with suppress(InputError):
            sheet.tonals = chart.tonals[pair_rows(chart, sheet)]
            sheet.device = chart.device


def with_alpha(chart: Sheet, opacity: Sheet) -> Sheet:
    """The chart with alpha from another file, which may cover only some of its patches."""
    rows = pair_rows(chart, opacity)
    _check_same_tonals(chart, opacity, rows)
    alpha = np.full(chart.rows, np.nan) if chart.alpha is None else chart.alpha.copy()
    if len(set(rows.tolist())) < len(rows) or not np.isnan(alpha[rows]).all():
        raise InputError(f"{opacity.source} gives a second alpha to a patch of {chart.source}")
    alpha[rows] = opacity.alpha
    return replace(
        chart,
        alpha=alpha,
        decisions=[*chart.decisions, *opacity.decisions],
        warnings=[*chart.warnings, *opacity.warnings],
    )
