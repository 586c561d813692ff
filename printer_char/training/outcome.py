"""How an update went, and what to do next."""

from collections.abc import Iterator
from typing import Literal, TypedDict, cast

import numpy as np

from printer_char.arrays import Floats
from printer_char.measurements.comparison import Statistics, statistics
from printer_char.measurements.patches import Patches
from printer_char.model.accuracy import compare, compare_held_out
from printer_char.model.model import Model
from printer_char.model.record import Record
from printer_char.training import inheritance

Advice = Literal["use the update", "keep the parent", "print a full chart"]

# An update must bring the error under the first share of the parent's to be worth keeping. A full
# chart pays if it would bring the error under the second, and by so much dE00.
_WORTH_KEEPING = 0.9
_WORTH_A_CHART = 0.5
_NOTICEABLE = 0.5


class Outcome(TypedDict):
    """dE00 on the same patches of the sheet, each of which the model concerned never saw."""

    patches: int
    before: Statistics
    after: Statistics
    afresh: Statistics  # A short fit to the sheet alone.
    full_chart: float  # See `full_chart_error`.
    advice: Advice
    notes: list[str]


class UpdateRecord(Record):
    update: Outcome


def _notes(parent: Model, given: Patches, sheet: Patches) -> Iterator[str]:
    nm = sheet.wavelengths
    if not inheritance.same_bands(parent, sheet):
        has = "Lab alone" if nm is None else f"spectra of {nm[0]:g}-{nm[-1]:g} nm alone"
        yield f"the sheet lacks some of the parent's bands, so the new model predicts {has}"
    if given.spectra is not None and nm is None:
        yield "the parent has no spectra, so only the sheet's Lab was used"
    if parent.has_alpha and (sheet.alpha is None or np.isnan(sheet.alpha).all()):
        yield "the sheet has no alpha, so alpha is still the parent's"
    if given.alpha is not None and not parent.has_alpha:
        yield "the parent has no alpha, so the sheet's was not used"
    for name, column in zip(sheet.device.channels, sheet.tonals.T, strict=True):
        if np.ptp(column) == 0:
            yield f"{name} is the same in every patch, so a change in it was not followed"


def _advise(before: float, after: float, afresh: float, full_chart: float) -> Advice:
    far_from_full = full_chart < min(_WORTH_A_CHART * after, after - _NOTICEABLE)
    if far_from_full or afresh < min(before, after):
        return "print a full chart"
    return "use the update" if after < _WORTH_KEEPING * before else "keep the parent"


def outcome_of(model: Model) -> Outcome | None:
    """How the update that made this model went; None if it was trained afresh.

    It has the dE00 `before` and `after`, the `advice`, and `notes` on what the sheet lacked.
    """
    return cast(UpdateRecord, model.record).get("update")


def full_chart_error(model: Model) -> float:
    """The cross-validated mean dE00 of the last model in its line that was trained afresh."""
    outcome = outcome_of(model)
    return outcome["full_chart"] if outcome else model.record["cross_validation"]["de00"]["mean"]


def judge(parent: Model, model: Model, given: Patches, afresh: Floats) -> Outcome:
    """No figure is scaled to the whole ensemble's, so `after` and `afresh` err on the high side."""
    errors = [compare(parent, model.patches).de00, compare_held_out(model).de00, afresh]
    judged = np.isfinite(afresh)
    judged[model.record["suspect_rows"]] = False
    before, after, alone = (statistics(each[judged]) for each in errors)
    full = full_chart_error(parent)
    return Outcome(
        patches=int(judged.sum()),
        before=before,
        after=after,
        afresh=alone,
        full_chart=full,
        advice=_advise(before["mean"], after["mean"], alone["mean"], full),
        notes=list(_notes(parent, given, model.patches)),
    )
