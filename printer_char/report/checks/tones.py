"""The checks of tone values."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from printer_char.printer.profile import Tolerances
from printer_char.references.ramps import coverage
from printer_char.references.reference import CMY
from printer_char.report.checks.verdict import NEEDS_SHEET, Check, judged, not_applicable
from printer_char.report.evidence import Evidence
from printer_char.report.figures.tones import InkTones, increases_at_50, midtone_spread, tints_of

_MIDTONES = (29.5, 60.5)  # 30 to 60 %, also where a chart was rounded to 8 bits.


class _InkTint(NamedTuple):
    ink: str
    nominal: float  # In percent.
    excess: float  # Of its tone value over the aim.


def _tints(tones: dict[str, InkTones]) -> list[_InkTint]:
    """The farthest from its aim comes first."""
    tints = [
        _InkTint(ink, **tint)
        for ink, own in tones.items()
        for tint in tints_of(own["nominal"], own)
    ]
    return sorted(tints, key=lambda tint: -abs(tint.excess))


def _ids(evidence: Evidence, tints: list[_InkTint]) -> list[str]:
    sheet = evidence.sheet
    inked = 100 * coverage(sheet.device, sheet.tonals)
    alone = np.flatnonzero(np.count_nonzero(inked, axis=1) == 1)
    ids = []
    for tint in tints:
        same = np.isclose(inked[alone, evidence.reference.inks.index(tint.ink)], tint.nominal)
        ids += [sheet.ids[row] for row in alone[same]]
    return ids


def _tone_value(evidence: Evidence, name: str, tints: list[_InkTint], limit: float) -> Check:
    if evidence.subject == "model":
        return not_applicable(name, limit, NEEDS_SHEET)
    if not tints:
        return not_applicable(name, limit, "It takes such a tint, its solid and the substrate")
    ink, nominal, excess = tints[0]
    note = f"The farthest from its aim is {ink} at {nominal:.3g} %, by {excess:+.1f}"
    if missing := set(evidence.reference.inks) - {tint.ink for tint in tints}:
        note += f"; not compared: {', '.join(sorted(missing))}"
    blamed = _ids(evidence, [tint for tint in tints if abs(tint.excess) > limit])
    return judged(name, abs(excess), limit, note, blamed)


def _spread(evidence: Evidence, tones: dict[str, InkTones], limit: float) -> Check:
    if evidence.subject == "model":
        return not_applicable("midtone_spread", limit, NEEDS_SHEET)
    if midtone_spread(tones) is None:
        return not_applicable("midtone_spread", limit, "It takes mid-tones of C, M and Y")
    increases, aims = increases_at_50(tones)
    basis = "The increases at 50 %"
    if np.ptp(aims) > limit / 2:  # A faithful print of such a reference would fail for it.
        increases = increases - aims
        basis = "The reference's inks gain unequally, so these are the differences from it at 50 %"
    listed = ", ".join(f"{ink} {value:z.1f}" for ink, value in zip(CMY, increases, strict=True))
    return judged("midtone_spread", float(np.ptp(increases)), limit, f"{basis}: {listed}")


def tone_checks(
    evidence: Evidence, tones: dict[str, InkTones], limits: Tolerances
) -> Iterator[Check]:
    low, high = _MIDTONES
    tints = _tints(tones)
    if limits.tvi_midtones:
        midtones = [tint for tint in tints if low <= tint.nominal <= high]
        yield _tone_value(evidence, "tvi_midtones", midtones, limits.tvi_midtones)
    if limits.tvi:
        others = [tint for tint in tints if not low <= tint.nominal <= high]
        yield _tone_value(evidence, "tvi", others, limits.tvi)
    if limits.midtone_spread and set(CMY) <= set(evidence.reference.inks):
        yield _spread(evidence, tones, limits.midtone_spread)
