"""What a printer profile holds. Plain dataclasses, so that opening a bundle needs no pydantic."""

import math
from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge, Gt, Le

from printer_char.arrays import Bools, Floats
from printer_char.colorimetry.weights import D50, Viewing
from printer_char.measurements.mixtures import Mixture

Positive = Annotated[float, Gt(0)]
Count = Annotated[int, Ge(1)]


class _Section:
    __pydantic_config__ = {"extra": "forbid", "allow_inf_nan": False}  # noqa: RUF012


@dataclass(frozen=True)
class Relation(_Section):
    """A quantity that must move one way as a channel grows.

    >>> str(Relation("reflectance", "cyan", bands=(600, 700)))
    'reflectance at 600-700 nm falls with cyan'
    """

    quantity: Literal["lightness", "alpha", "reflectance"]
    channel: str  # One of the profile's channels.
    direction: Literal["falls", "rises"] = "falls"
    bands: tuple[float, float] | None = None  # For reflectance: the range in nm that is averaged.

    def __str__(self) -> str:
        quantity = {"lightness": "L*"}.get(self.quantity, self.quantity)
        bands = f" at {self.bands[0]:g}-{self.bands[1]:g} nm" if self.bands else ""
        return f"{quantity}{bands} {self.direction} with {self.channel}"

    def covers(self, wavelengths: Floats) -> Bools:
        """True for the wavelengths within `bands`, or for all if it has none."""
        low, high = self.bands or (0, math.inf)
        return (wavelengths >= low) & (wavelengths <= high)

    def lacks_bands(self, wavelengths: Floats | None) -> bool:
        """Whether it is on bands of which none is among `wavelengths`."""
        return bool(self.bands) and (wavelengths is None or not self.covers(wavelengths).any())


@dataclass(frozen=True)
class TrainingSettings(_Section):
    """Overrides of a method's own settings. None keeps the method's."""

    members: Annotated[int, Ge(1), Le(100)] | None = None
    steps: Count | None = None
    rung_steps: Count | None = None
    monotonicity_samples: Count | None = None
    laplacian_samples: Count | None = None
    learning_rate: Positive | None = None
    hidden_units: Count | None = None


@dataclass(frozen=True)
class Tolerances(_Section):
    """The QA report's limits, in dE00 unless a comment says otherwise. None leaves a check out."""

    mean: Positive | None = 2.5
    p95: Positive | None = 5.0
    max: Positive | None = 10.0  # The worst patch of a sheet.
    strip_max: Positive | None = 5.0  # Takes its place on a control strip, of up to 100 patches.
    substrate: Positive | None = 3.0
    solids: Positive | None = 3.0
    black_solid: Positive | None = None  # Without it, black is one of the `solids`.
    solids_dh: Positive | None = 2.5  # CIE 1976 ΔH* of cyan, magenta and yellow.
    grey_mean_dch: Positive | None = 2.0  # ΔCh.
    grey_max_dch: Positive | None = 3.5
    tvi_midtones: Positive | None = None  # Tone value from its aim, in percent, from 30 to 60 %.
    tvi: Positive | None = None  # The same for the other tints.
    midtone_spread: Positive | None = None  # In percent.
    alpha_p95: Positive | None = 0.1  # On 0-1.
    alpha_max: Positive | None = 0.3  # The worst patch of a sheet.
    drift: Positive | None = 1.4  # The least mean that counts as drift from a model.
    drift_ratio: Positive = 1.5  # A large new sheet's mean error over the one expected of it.
    drift_floor: Positive = 0.3  # The least that is expected: the noise of printing and measuring.
    violations: Annotated[int, Ge(0)] | None = 0  # A count.
    set_aside: Annotated[float, Ge(0)] | None = 2.0  # Percent of a chart taken for misreads.


@dataclass(frozen=True)
class PrinterProfile(_Section):
    """A kind of printer, as declared. Its channels may be in any order."""

    name: str
    channels: tuple[str, ...]  # Ink names in lower case: cyan, black, clear, red...
    relations: tuple[Relation, ...] = ()
    kind: Literal["inks", "rgb", "3d"] = "inks"
    viewing: Viewing = D50
    ink_limit: Positive | None = None  # The total in percent.
    # For 3D printers: each channel's effective tonal (0-1) at evenly spaced nominal ones.
    material_curves: dict[str, tuple[float, ...]] | None = None
    training: TrainingSettings = TrainingSettings()
    tolerances: Tolerances = Tolerances()
    mixture: Mixture | None = None  # Where the channels are shares of one whole.


@dataclass(frozen=True)
class ResolvedProfile(PrinterProfile):
    """A profile for one chart: `channels[i]` is the ink in column i of the chart's tonals."""
