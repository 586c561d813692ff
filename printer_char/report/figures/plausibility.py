"""A model's reversals, and two models' ramps side by side."""

from collections.abc import Iterator, Sequence
from typing import TypedDict

import numpy as np

from printer_char.arrays import Floats
from printer_char.measurements.channels import match_channels
from printer_char.measurements.comparison import Statistics
from printer_char.model.model import Model
from printer_char.model.record import Audit
from printer_char.references.ramps import coverage
from printer_char.references.reference import Reference, blank_patches
from printer_char.report.evidence import as_printed_by

RAMP = np.linspace(0, 1, 101)


class ModelSummary(TypedDict):
    name: str | None
    method: str
    patches: int
    de00: Statistics  # Cross-validated.
    violations: int | None  # None if its printer profile has no relation.
    mean_laplacian: float


class RampPair(TypedDict):
    """L* or alpha at 0, 1... 100 % of one channel."""

    quantity: str
    channel: str
    others: str  # The channels that are held, in words.
    reference: list[float]
    sheet: list[float]


class ModelPair(TypedDict):
    reference: ModelSummary | None  # None if the reference is not a model.
    sheet: ModelSummary
    ramps: list[RampPair]


def worst_audit(model: Model) -> Audit:
    """The audit from training or, if it found more reversals, one that was stored later."""
    later = model.stored_audit
    own = model.record["audit"]
    if later and (later["violations"], later["checked"]) > (own["violations"], own["checked"]):
        return later
    return own


def ramp_through(model: Model, at: Floats, channel: int) -> Floats:
    """(101, channels) tonals in which only that channel varies, or others make room for it."""
    tonals = np.tile(at, (len(RAMP), 1))
    tonals[:, channel] = 0
    if mixture := model.mixture:
        if mixture.exact and not tonals.any():
            tonals[:, np.arange(len(at)) != channel] = 1
        room = (mixture.total - RAMP) / max(tonals[0].sum(), 1e-9)
        tonals *= (room if mixture.exact else room.clip(max=1))[:, None]
    tonals[:, channel] = RAMP
    return mixture.project(tonals) if mixture else tonals


def held_channels(model: Model, at: Floats, varied: Sequence[int]) -> str:
    """The channels that are held, and their device values."""
    held = enumerate(zip(model.profile.channels, at * model.device.scale, strict=True))
    digits = 2 if model.device.scale < 100 else 0
    named = [
        f"{ink} {value:.{digits}f}"
        for channel, (ink, value) in held
        if channel not in varied and round(value, digits)
    ]
    return ", ".join(named) or "other channels at 0"


def _summary(name: str | None, model: Model) -> ModelSummary:
    audit = worst_audit(model)
    return ModelSummary(
        name=name,
        method=model.record["method"],
        patches=len(model.patches),
        de00=model.record["cross_validation"]["de00"],
        violations=audit["violations"] if audit["checked"] else None,
        mean_laplacian=audit["mean_laplacian"],
    )


def _places(reference: Reference, other: Model) -> Iterator[tuple[str, int, Floats]]:
    """Each quantity, channel and point that a ramp is drawn for, in `other`'s channels.

    First come the places where either model is nearest to a reversal, and then each ink alone.
    """
    for model in filter(None, (reference.model, other)):
        order = match_channels(other.device, model.device) or []
        for monotonic, audit in zip(
            model.relations, model.record["audit"]["relations"], strict=True
        ):
            at = np.array(audit["climb"]["worst_at"])[order] / model.device.scale
            quantity = "alpha" if monotonic.relation.quantity == "alpha" else "L*"
            yield quantity, order.index(monotonic.channel), at
    bare = coverage(other.device, np.zeros(other.ensemble.channels))
    for channel in range(other.ensemble.channels):
        yield "L*", channel, bare


def _ramps(reference: Reference, other: Reference, model: Model) -> Iterator[RampPair]:
    order = match_channels(reference.device, model.device)
    for quantity, channel, at in _places(reference, model):
        tonals = ramp_through(model, at, channel)[:, order]
        ours = reference.beside(blank_patches(reference.patches, tonals)).predicted
        theirs = as_printed_by(other, reference, tonals)
        first, second = (p.alpha if quantity == "alpha" else p.lab[:, 0] for p in (ours, theirs))
        if first is not None and second is not None and np.isfinite([first, second]).all():
            yield RampPair(
                quantity=quantity,
                channel=model.profile.channels[channel],
                others=held_channels(model, at, [channel]),
                reference=first.tolist(),
                sheet=second.tolist(),
            )


def model_pair(reference: Reference, other: Reference | None) -> ModelPair | None:
    if not other or not other.model:
        return None
    ramps = _ramps(reference, other, other.model)
    return ModelPair(
        reference=_summary(reference.name, reference.model) if reference.model else None,
        sheet=_summary(other.name, other.model),
        ramps=list({(r["quantity"], r["channel"], r["others"]): r for r in ramps}.values()),
    )
