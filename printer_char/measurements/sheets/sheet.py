"""One table as numbers. It may hold tonals, readings or both."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from printer_char.arrays import Floats, Ints
from printer_char.colorimetry.weights import D50, Viewing
from printer_char.measurements.patches import Device, Patches

_BY_ROW = ("tonals", "lab", "spectra", "alpha", "places", "origins")


@dataclass(eq=False)
class Sheet:
    """Like `Patches`, but any part may still be missing, and a scale may still be open."""

    source: str
    rows: int
    labels: dict[str, list[str]]  # By SAMPLE_ID, SAMPLE_NAME and SAMPLE_LOC.
    device: Device | None = None  # While its scale is 0, `tonals` holds the file's own values.
    tonals: Floats | None = None
    scale_is_guessed: bool = False
    extremes: tuple[str, str] = ("", "")  # Where the lowest and the highest device value stand.
    lab: Floats | None = None
    wavelengths: Floats | None = None
    spectra: Floats | None = None
    reading_scale: float | None = None  # That of the file's spectra or XYZ.
    may_be_percent: bool = False  # They were read as light colors on 0-1, but may be blacks.
    alpha: Floats | None = None
    condition: str | None = None
    calibration: str | None = None
    instrument: str | None = None
    created: str | None = None
    viewing: Viewing = D50
    places: NDArray[np.str_] | None = None  # On the sheet, unless its names or IDs are those.
    padding_id: str | None = None  # The sample ID of rows that only fill up a page.
    origins: Ints | None = None  # Once sheets are stacked: which of them each row came from.
    decisions: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, patches: Patches, source: str) -> Self:
        names = patches.names or [""] * len(patches)
        return cls(
            source,
            len(patches),
            {"SAMPLE_ID": list(patches.ids), "SAMPLE_NAME": list(names)},
            patches.device,
            patches.tonals,
            scale_is_guessed=patches.scale_is_guessed,
            lab=patches.lab,
            wavelengths=patches.wavelengths,
            spectra=patches.spectra,
            alpha=patches.alpha,
            places=np.array(patches.places) if patches.places else None,
            condition=patches.condition,
            calibration=patches.calibration,
            instrument=patches.instrument,
            created=next((file.created for file in patches.sources if file.created), None),
            viewing=patches.viewing,
            decisions=list(patches.decisions),
        )

    def take(self, rows: Ints) -> Self:
        arrays = {name: getattr(self, name) for name in _BY_ROW}
        taken = {name: array[rows] for name, array in arrays.items() if array is not None}
        labels = {kind: [texts[row] for row in rows] for kind, texts in self.labels.items()}
        return replace(self, rows=len(rows), labels=labels, **taken)

    def without_padding(self) -> Self:
        ids = self.labels.get("SAMPLE_ID", [""] * self.rows)
        return self.take(np.flatnonzero([label != self.padding_id for label in ids]))
