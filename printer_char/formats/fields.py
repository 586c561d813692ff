"""What we write: the columns, with their decimals, and the tables that they make up."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from printer_char.arrays import Floats
from printer_char.colorimetry.weights import D50, Viewing
from printer_char.formats.channels import Device
from printer_char.formats.rows import Field

Kind = Literal["chart", "measurements", "predictions", "separations"]
KINDS: tuple[Kind, ...] = get_args(Kind)

LAB = Field(("LAB_L", "LAB_A", "LAB_B"), 4)
XYZ = Field(("XYZ_X", "XYZ_Y", "XYZ_Z"), 4)  # Y = 100 for the perfect diffuser.
SRGB = Field(("SRGB_R", "SRGB_G", "SRGB_B"), 3)  # On 0-255.
ALPHA = Field(("ALPHA",), 5)
UNCERTAINTY = Field(("UNCERTAINTY",), 4)
DE00 = Field(("DE00",), 4)
ALPHA_ERROR = Field(("ALPHA_ERROR",), 5)
SPECTRAL_RMSE = Field(("SPECTRAL_RMSE",), 5)
BAND_PREFIX = "SPECTRAL_NM"


def spectrum(wavelengths: Floats) -> Field:
    return Field(tuple(f"{BAND_PREFIX}{nm:g}" for nm in wavelengths), 5)


def labels(
    ids: Sequence[str], names: Sequence[str] | None, places: Sequence[str] | None
) -> dict[str, Sequence[str]]:
    """The columns of labels that some patches have."""
    optional = {"SAMPLE_NAME": names, "SAMPLE_LOC": places}
    return {"SAMPLE_ID": ids} | {column: texts for column, texts in optional.items() if texts}


def materials(inks: Sequence[str]) -> Field:
    """A 3D printer's materials: one a channel, then the white that fills the rest."""
    names = (*inks, "filler" if "white" in inks else "white")
    return Field(tuple("MATERIAL_" + name.upper().replace(" ", "_") for name in names), 5)


@dataclass(frozen=True)
class TableSpec:
    """A table's columns: the labels, the device's channels, then `fields`."""

    device: Device
    fields: Sequence[Field] = ()
    labels: Sequence[str] = ()  # Any of SAMPLE_ID, SAMPLE_NAME and SAMPLE_LOC.
    viewing: Viewing = D50
    condition: str | None = None
    calibration: str | None = None
    instrument: str | None = None
    kind: Kind = "chart"
