"""What a report was made from."""

import hashlib
from datetime import UTC, datetime
from typing import TypedDict

from printer_char import __version__
from printer_char.measurements.patches import Patches
from printer_char.model.model import Model
from printer_char.references.reference import Reference, ReferenceKind
from printer_char.report.evidence import Evidence


class FileFacts(TypedDict):
    name: str
    sha256: str


class ChartFacts(TypedDict):
    files: list[FileFacts]
    patches: int
    condition: str | None
    created: str | None  # When it was measured, if its files say.
    warnings: list[str]


class ModelFacts(TypedDict, total=False):
    """Left out if the reference is not a model."""

    model: str | None  # The bundle's name.
    weights_sha256: str
    parent: dict[str, str] | None
    method: str
    members: int
    seed: int
    trained: str
    versions: dict[str, str]  # Those that trained the model.
    profile: str


class Provenance(ModelFacts):
    reference: str | None  # Its name.
    reference_kind: ReferenceKind
    adapted_paper: bool
    limits_from: str  # proof, press, default, or the name of a file or a printer profile.
    viewing: str
    channels: list[str]
    device_scale: float
    chart: ChartFacts  # The reference's own readings; for an ICC profile, its file.
    sheet: ChartFacts | None
    second_model: ModelFacts | None
    reported: str
    reported_with: str


def _chart(patches: Patches) -> ChartFacts:
    return ChartFacts(
        files=[FileFacts(name=source.name, sha256=source.sha256) for source in patches.sources],
        patches=len(patches),
        condition=patches.condition,
        created=next((source.created for source in patches.sources if source.created), None),
        warnings=list(patches.warnings),
    )


def _weights_checksum(model: Model) -> str:
    """Unlike the bundle's own checksum, this stays the same when a result is stored."""
    params = model.ensemble.served.params
    return hashlib.sha256(b"".join(params[name].tobytes() for name in sorted(params))).hexdigest()


def _model(reference: Reference) -> ModelFacts:
    if not (model := reference.model):
        return ModelFacts()
    record = model.record
    return ModelFacts(
        model=reference.name,
        weights_sha256=_weights_checksum(model),
        parent=record.get("parent"),
        method=record["method"],
        members=model.ensemble.members,
        seed=record["seed"],
        trained=record["created"],
        versions=record["versions"],
        profile=model.profile.name,
    )


def provenance_of(evidence: Evidence, limits_from: str) -> Provenance:
    reference = evidence.reference
    return Provenance(
        reference=reference.name,
        reference_kind=reference.kind,
        adapted_paper=evidence.is_adapted,
        **_model(reference),
        limits_from=limits_from,
        viewing=str(reference.patches.viewing),
        channels=list(reference.device.channels),
        device_scale=reference.device.scale,
        chart=_chart(reference.patches),
        sheet=_chart(evidence.sheet) if evidence.subject == "sheet" else None,
        second_model=_model(evidence.other) if evidence.other else None,
        reported=datetime.now(UTC).isoformat(timespec="seconds"),
        reported_with=f"printer-char {__version__}",
    )
