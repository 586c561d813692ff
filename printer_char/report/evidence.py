"""The readings that a report judges. The model trained on none of them."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from printer_char.arrays import Bools, Floats
from printer_char.errors import InputError
from printer_char.measurements.comparison import Comparison
from printer_char.measurements.patches import Patches
from printer_char.model.accuracy import compare, compare_held_out
from printer_char.model.model import Model
from printer_char.model.suspects import outliers

# More outliers than one in twenty are no misreads, but a fault such as a blocked nozzle.
_PATCHES_PER_MISREAD = 20


@dataclass(frozen=True, eq=False)
class Evidence:
    pairs: Comparison  # What is judged.
    trusted: Comparison  # The same without suspected misreads.
    suspects: Comparison
    gain: float  # From these errors to the whole ensemble's.
    left_out: int
    is_sheet: bool


def held_out_evidence(model: Model) -> Evidence:
    """The pairs behind the record's cross-validated error."""
    pairs, record = compare_held_out(model), model.record
    suspect = np.isin(np.arange(len(model.patches)), record["suspect_rows"])
    judged = np.isfinite(pairs.de00) & ~suspect
    gain, trusted = record["cross_validation"]["ensemble_gain"], pairs.take(judged)
    return Evidence(trusted, trusted, pairs.take(suspect), gain, int((~judged).sum()), False)


def among(rows: Floats, known: Floats, within: float) -> Bools:
    """(n,) true for the rows that are also among those known."""
    return np.asarray(KDTree(known).query(rows, p=np.inf)[0] <= within)


def _trained_on(readings: Patches, chart: Patches) -> Bools:
    ours, theirs = (np.c_[patches.tonals, patches.lab] for patches in (readings, chart))
    return among(ours, theirs, within=0.005)  # A copy may have been rounded.


def sheet_evidence(model: Model, sheet: Patches) -> Evidence:
    """A new sheet against the whole ensemble."""
    pairs = compare(model, sheet)
    known = _trained_on(pairs.measured, model.patches)
    if known.all():
        names = ", ".join(source.name for source in sheet.sources) or "the sheet"
        raise InputError(
            f"the model was trained on every reading in {names}, so that is no new print\n"
            "leave it out for a report on held-out patches"
        )
    pairs = pairs.take(~known)
    suspect = outliers(pairs.measured, pairs.de00)
    if suspect.sum() > -(-len(suspect) // _PATCHES_PER_MISREAD):
        suspect[:] = False
    return Evidence(pairs, pairs.take(~suspect), pairs.take(suspect), 1.0, int(known.sum()), True)
