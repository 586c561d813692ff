"""The tables that `predict` and `separate` write."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from printer_char.arrays import Floats
from printer_char.colorimetry.weights import Viewing
from printer_char.errors import InputError
from printer_char.formats import fields
from printer_char.formats.channels import Device, named_inks
from printer_char.formats.fields import Kind, TableSpec
from printer_char.formats.format import Format
from printer_char.formats.rows import Field
from printer_char.model.coverage import beyond_total, far_from
from printer_char.model.model import Model, Prediction


class _Offered(NamedTuple):
    columns: Callable[[Model], Field]
    values: Callable[[Prediction], Floats]


def _bands(model: Model) -> Field:
    assert model.wavelengths is not None
    return fields.spectrum(model.wavelengths)


FIELDS = {
    "lab": _Offered(lambda _: fields.LAB, lambda p: p.lab),
    "xyz": _Offered(lambda _: fields.XYZ, lambda p: p.xyz),
    "srgb": _Offered(lambda _: fields.SRGB, lambda p: p.srgb * 255),
    "alpha": _Offered(lambda _: fields.ALPHA, lambda p: p.alpha),
    "spectrum": _Offered(_bands, lambda p: p.spectra),
    "uncertainty": _Offered(lambda _: fields.UNCERTAINTY, lambda p: p.uncertainty),
    "materials": _Offered(lambda m: fields.materials(m.profile.channels), lambda p: p.materials),
}


@dataclass
class Streamed:
    """Counts of the rows that were written."""

    rows: int = 0
    far_rows: int = 0  # Those far from every printed patch, or beyond the chart's total ink.
    beyond_rows: int = 0  # Those beyond it.

    @classmethod
    def of(cls, model: Model, tonals: Floats) -> "Streamed":
        far = tonals[far_from(tonals, model.printed)]
        return cls(len(tonals), len(far), int((beyond_total(far, model.printed) > 0).sum()))

    def add(self, other: "Streamed") -> None:
        self.rows += other.rows
        self.far_rows += other.far_rows
        self.beyond_rows += other.beyond_rows

    def cautions(self, model: Model) -> list[str]:
        """What the user should know of the rows that the chart does not vouch for."""
        total = "" if model.total_ink is None else f" of {model.total_ink:g} %"
        hint = "`fields=uncertainty` says how sure they are"
        counts = {
            f"beyond the chart's total ink{total}": self.beyond_rows,
            "far from any printed patch": self.far_rows - self.beyond_rows,
        }
        return [
            f"{count:,} of {self.rows:,} rows lie {where}; {hint}"
            for where, count in counts.items()
            if count
        ]


def device_with_inks(model: Model) -> Device:
    """The model's device, with the inks that training found for numbered channels."""
    if all(named_inks(model.device)):
        return model.device
    inks = tuple("" if ink.startswith("channel ") else ink for ink in model.profile.channels)
    return replace(model.device, inks=inks)


def choose_fields(
    model: Model, asked: Sequence[str] | str, format: Format, viewing: Viewing | None = None
) -> list[str]:
    """What the model lacks is refused here, before anything is read or written."""
    listed = asked.split(",") if isinstance(asked, str) else asked
    names = list(dict.fromkeys(str(name).strip().lower() for name in listed))
    if format.needs_color and not {"lab", "xyz"} & set(names):
        names.insert(0, "lab")
    trial = model.predict(model.printed[:1], scale=1, viewing=viewing)
    for name in names:
        if name not in FIELDS:
            raise InputError(f"`fields`: {name!r} is not one of {','.join(FIELDS)}")
        FIELDS[name].values(trial)
    return names


def table_for(model: Model, kind: Kind, names: Sequence[str], labels: Sequence[str]) -> TableSpec:
    measured = model.patches
    return TableSpec(
        device_with_inks(model),
        [FIELDS[name].columns(model) for name in names],
        labels,
        model.profile.viewing,
        measured.condition,
        measured.calibration,
        measured.instrument,
        kind,
    )
