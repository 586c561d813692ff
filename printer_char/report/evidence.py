"""The readings that a report judges, beside their reference. No model trained on them."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from printer_char.arrays import Bools, Floats
from printer_char.errors import InputError
from printer_char.measurements.channels import match_channels
from printer_char.measurements.comparison import Comparison
from printer_char.measurements.patches import Patches, Source
from printer_char.model.accuracy import compare_held_out
from printer_char.model.model import Model
from printer_char.model.suspects import outliers
from printer_char.neighbors import nearest
from printer_char.references.loading import reference_of
from printer_char.references.paper import OnOtherPaper, on_paper_of
from printer_char.references.ramps import coverage
from printer_char.references.reference import Reference, blank_patches

Subject = Literal["model", "sheet", "models"]

STRIP_PATCHES = 100  # A sheet of no more is a control strip. The common wedges have 46 to 84.
# More outliers than one in twenty are no misreads, but a fault such as a blocked nozzle.
_PATCHES_PER_MISREAD = 20
_LEAST_MISREAD = 5  # In dE00. A good model errs by nearly as much at its hardest colors.
_ROUNDED_COPY = 0.01  # How far a copy's tonals and Lab may lie from the original's.
_RAMP_STEPS = 21


@dataclass(frozen=True, eq=False)
class Evidence:
    subject: Subject
    reference: Reference
    sheet: Patches  # All that was printed, in the reference's terms.
    pairs: Comparison  # What is judged.
    trusted: Comparison  # The same without suspected misreads.
    suspects: Comparison
    unpaired: Patches  # Those for which the reference has no color.
    left_out: int = 0
    gain: float = 1.0  # From these errors to the whole ensemble's.
    other: Reference | None = None  # Of two models, the one that stands as the sheet.

    @property
    def is_strip(self) -> bool:
        return self.subject == "sheet" and len(self.sheet) <= STRIP_PATCHES

    @property
    def is_adapted(self) -> bool:
        return isinstance(self.reference, OnOtherPaper)

    @property
    def coverage(self) -> Floats:
        """(pairs, channels) from 0, the substrate, to 1, a solid."""
        return coverage(self.sheet.device, self.pairs.measured.tonals)


def _only(pairs: Comparison, rows: Bools) -> Comparison:
    """No copy is made of a large sheet from which nothing is left out."""
    return pairs if rows.all() else pairs.take(rows)


def held_out_evidence(reference: Reference) -> Evidence:
    """The pairs behind a model's cross-validated error."""
    model = reference.model
    if not model:
        raise InputError(
            f"{reference.name or 'the reference'} is not a model, so there is nothing to judge; "
            "name a measured sheet after it"
        )
    pairs = compare_held_out(model)
    suspect = np.isin(np.arange(len(model.patches)), model.record["suspect_rows"])
    judged = np.isfinite(pairs.de00) & ~suspect
    trusted = pairs.take(judged)
    return Evidence(
        subject="model",
        reference=reference,
        sheet=model.patches.take(~suspect),
        pairs=trusted,
        trusted=trusted,
        suspects=pairs.take(suspect),
        unpaired=model.patches.take(np.arange(0)),
        left_out=int((~judged).sum()),
        gain=model.record["cross_validation"]["ensemble_gain"],
    )


def sheet_name(sheet: Patches) -> str:
    return ", ".join(source.name for source in sheet.sources) or "the sheet"


def _trained_on(sheet: Patches, model: Model) -> Bools:
    ours, theirs = (np.c_[patches.tonals, patches.lab] for patches in (sheet, model.patches))
    known = nearest(ours, theirs)[0][:, 0] <= _ROUNDED_COPY
    if known.all():
        raise InputError(
            f"the model was trained on every reading in {sheet_name(sheet)}, so that is no new "
            "print\nleave it out for a report on held-out patches"
        )
    return known


def _paired(subject: Subject, reference: Reference, sheet: Patches, new: Bools) -> Evidence:
    everything = reference.beside(sheet)
    paired = np.isfinite(everything.predicted.lab[:, 0])
    if not (paired & new).any():
        raise InputError(
            f"{reference.name or 'the reference'} has none of the recipes of {sheet_name(sheet)}; "
            "are they of one chart, and on one scale? A model or an ICC profile knows every recipe"
        )
    pairs = _only(everything, paired & new)
    suspect = outliers(pairs.measured, pairs.de00) & (pairs.de00 > _LEAST_MISREAD)
    if subject != "sheet" or suspect.sum() > -(-len(suspect) // _PATCHES_PER_MISREAD):
        suspect[:] = False
    return Evidence(
        subject=subject,
        reference=reference,
        sheet=sheet,
        pairs=pairs,
        trusted=_only(pairs, ~suspect),
        suspects=pairs.take(suspect),
        unpaired=sheet.take(~paired),
        left_out=int((~new).sum()),
    )


def sheet_evidence(reference: Reference, sheet: Patches, *, adapt_paper: bool = False) -> Evidence:
    sheet = reference.conform(sheet)
    new = ~_trained_on(sheet, reference.model) if reference.model else np.ones(len(sheet), bool)
    aim = on_paper_of(reference_of(sheet), reference) if adapt_paper else reference
    return _paired("sheet", aim, sheet, new)


def as_printed_by(other: Reference, reference: Reference, tonals: Floats) -> Patches:
    """Another model's colors for the reference's tonals, in the reference's terms."""
    order = match_channels(other.device, reference.device)
    asked = blank_patches(other.patches, tonals[:, order])
    return reference.conform(other.beside(asked).predicted)


def models_evidence(
    reference: Reference, other: Reference, *, adapt_paper: bool = False
) -> Evidence:
    """A model's predictions stand as the sheet: for both charts' recipes, and each ink's ramp.

    Their device values serve as sample IDs.
    """
    called = (Source(other.name or "the second model", ""),)  # For a refusal.
    theirs = reference.conform(replace(other.patches, sources=called)).tonals
    alone = np.kron(np.eye(theirs.shape[1]), np.linspace(0, 1, _RAMP_STEPS)[:, None])
    tonals = np.concatenate([coverage(reference.device, alone), reference.patches.tonals, theirs])
    sheet = as_printed_by(other, reference, np.unique(tonals.round(6), axis=0))
    sheet = sheet.take(np.isfinite(sheet.lab[:, 0]))
    values = (sheet.device.scale * sheet.tonals).tolist()
    sheet = replace(sheet, ids=tuple("/".join(f"{v:.3g}" for v in row) for row in values))
    aim = on_paper_of(reference_of(sheet), reference) if adapt_paper else reference
    return replace(_paired("models", aim, sheet, np.ones(len(sheet), bool)), other=other)
