"""The checks of color and alpha: of all patches, of the substrate and solids, and of the greys."""

from collections.abc import Iterator

import numpy as np

from printer_char.arrays import Bools, Floats
from printer_char.colorimetry.difference import delta_ch, lch_differences
from printer_char.measurements.comparison import statistics
from printer_char.printer.profile import Tolerances
from printer_char.references.greys import GREY_CHROMA
from printer_char.references.reference import CMY
from printer_char.report.checks.verdict import (
    NEEDS_SHEET,
    Check,
    counted,
    judged,
    not_applicable,
    over,
)
from printer_char.report.evidence import Evidence
from printer_char.report.figures.solids import grey_rows, rows_of


def _among(evidence: Evidence, rows: Bools, errors: Floats, limit: float) -> list[str]:
    """The IDs of those rows whose error, of one for each pair, is over the limit."""
    return over(limit, np.where(rows, errors, 0), evidence.pairs.measured.ids)


def _worst_patch(evidence: Evidence, name: str, errors: Floats, limit: float, note: str) -> Check:
    """One member's error at a lonely corner of its chart says nothing of a print."""
    if evidence.subject == "model":
        return not_applicable(name, limit, NEEDS_SHEET)
    ids = evidence.pairs.measured.ids
    worst = f"Patch {ids[np.nanargmax(errors)]}{note}"
    return judged(name, float(np.nanmax(errors)), limit, worst, over(limit, errors, ids))


def overall_checks(evidence: Evidence, limits: Tolerances) -> Iterator[Check]:
    errors = evidence.gain * evidence.pairs.de00
    ids = evidence.pairs.measured.ids
    found = statistics(errors)
    note = counted(len(errors), "held-out " if evidence.subject == "model" else "")
    if limits.mean:
        yield judged("mean", found["mean"], limits.mean, note, over(limits.mean, errors, ids))
    if limits.p95:
        yield judged("p95", found["p95"], limits.p95, note, over(limits.p95, errors, ids))
    # The strip's limit is from proofing. A model of a 3D printer can itself err by as much.
    model = evidence.reference.model
    strip = evidence.is_strip and not (model and model.profile.kind == "3d")
    if strip and limits.strip_max and limits.strip_max < (limits.max or np.inf):
        yield _worst_patch(evidence, "max", errors, limits.strip_max, "; the limit is a strip's")
    elif limits.max:
        yield _worst_patch(evidence, "max", errors, limits.max, "")


def _substrate(evidence: Evidence, limit: float) -> Check:
    if evidence.subject == "model":
        return not_applicable("substrate", limit, NEEDS_SHEET)
    if evidence.is_adapted:
        return not_applicable("substrate", limit, "The reference was carried over to this paper")
    bare = rows_of(evidence)
    if not bare.any():
        return not_applicable("substrate", limit, "No unprinted patch was compared")
    errors = evidence.pairs.de00
    note = counted(bare.sum(), "unprinted ") + ("; the worst" if bare.sum() > 1 else "")
    blamed = _among(evidence, bare, errors, limit)
    return judged("substrate", float(errors[bare].max()), limit, note, blamed)


def _solids(evidence: Evidence, name: str, inks: list[str], errors: Floats, limit: float) -> Check:
    if evidence.subject == "model":
        return not_applicable(name, limit, NEEDS_SHEET)
    rows = {ink: rows_of(evidence, ink) for ink in inks}
    worst = {ink: float(errors[own].max()) for ink, own in rows.items() if own.any()}
    if not worst:
        return not_applicable(name, limit, "No such solid was compared")
    solid = np.any(list(rows.values()), axis=0)
    note = counted(solid.sum())
    if len(inks) > 1:
        note += f"; the worst is {max(worst, key=worst.__getitem__)}"
    if missing := [ink for ink in inks if ink not in worst]:
        note += f"; not compared: {', '.join(missing)}"
    return judged(name, max(worst.values()), limit, note, _among(evidence, solid, errors, limit))


def solid_checks(evidence: Evidence, limits: Tolerances) -> Iterator[Check]:
    pairs = evidence.pairs
    inks = evidence.reference.inks
    if limits.substrate:
        yield _substrate(evidence, limits.substrate)
    colors = [ink for ink in inks if ink != "black" or not limits.black_solid]
    if limits.solids and colors:
        yield _solids(evidence, "solids", colors, pairs.de00, limits.solids)
    if limits.black_solid and "black" in inks:
        yield _solids(evidence, "black_solid", ["black"], pairs.de00, limits.black_solid)
    if limits.solids_dh and (process := [ink for ink in inks if ink in CMY]):
        hue = np.abs(lch_differences(pairs.measured.lab, pairs.predicted.lab)[:, 2])
        yield _solids(evidence, "solids_dh", process, hue, limits.solids_dh)


def grey_checks(evidence: Evidence, limits: Tolerances) -> Iterator[Check]:
    grey = grey_rows(evidence)
    casts = evidence.gain * delta_ch(evidence.pairs.measured.lab, evidence.pairs.predicted.lab)
    which = f"whose aim is within {GREY_CHROMA} C* of grey"
    for name, limit in (
        ("grey_mean_dch", limits.grey_mean_dch),
        ("grey_max_dch", limits.grey_max_dch),
    ):
        if not limit:
            continue
        if not grey.any():
            yield not_applicable(name, limit, f"No printed patch {which}")
            continue
        if name == "grey_mean_dch":
            value = casts[grey].mean()
            note = f"{counted(grey.sum(), 'printed ')} {which}"
        else:
            value = casts[grey].max()
            note = f"Patch {evidence.pairs.measured.ids[np.where(grey, casts, -1).argmax()]}"
        yield judged(name, float(value), limit, note, _among(evidence, grey, casts, limit))


def alpha_checks(evidence: Evidence, limits: Tolerances) -> Iterator[Check]:
    """None where the reference has no alpha."""
    measured = evidence.pairs.measured
    aims = evidence.pairs.predicted.alpha
    if aims is None:
        return
    if measured.alpha is None or not len(evidence.pairs.alpha_errors):
        for name, limit in ("alpha_p95", limits.alpha_p95), ("alpha_max", limits.alpha_max):
            if limit:
                yield not_applicable(name, limit, "No alpha was measured")
        return
    errors = evidence.gain * np.abs(measured.alpha - aims)
    if limit := limits.alpha_p95:
        p95 = float(np.nanpercentile(errors, 95))
        note = counted(len(evidence.pairs.alpha_errors))
        yield judged("alpha_p95", p95, limit, note, over(limit, errors, measured.ids))
    if limits.alpha_max:
        yield _worst_patch(evidence, "alpha_max", errors, limits.alpha_max, "")
