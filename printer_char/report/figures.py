"""The QA report's figures. These are the keys of its JSON.

Signed differences are measured minus predicted, and tonals are on the device's scale.
"""

from typing import Literal, TypedDict

from printer_char.measurements.comparison import Accuracy, Statistics
from printer_char.model.record import Audit, Rung


class Check(TypedDict):
    name: str  # "drift", or the key of its limit among a printer profile's tolerances.
    title: str
    status: Literal["pass", "fail", "not applicable"]
    value: float | None
    limit: float | None
    note: str  # What was judged, or why nothing was.


class Verdict(TypedDict):
    passed: bool
    failed: list[str]  # Names of checks.
    unchecked: list[str]


class Spread(Statistics):
    """The statistics of an error's size."""

    best_90: float  # The mean of the best 90 %.
    worst_10: float


class Component(Spread):
    bias: float  # The mean with its sign.


class AccuracyFigures(TypedDict):
    patches: int
    sample_ids: list[str]
    left_out: int  # Primaries and suspects; for a sheet, readings that the model trained on.
    familiar: int  # Patches of a sheet whose tonals are also on the training chart.
    ensemble_gain: float  # The factor on held-out errors, as in `train`; 1 for a sheet.
    de00: Spread
    unscaled_de00: Spread
    delta_l: Component
    delta_c: Component
    delta_h: Component
    spectral_rmse: Spread | None
    alpha: Spread | None
    illuminants: dict[str, Spread]  # dE00; empty without spectra.
    repeatability: float | None  # The training chart's.
    test: Accuracy | None  # On the patches that `train --test` kept out.


class Patch(TypedDict):
    id: str
    name: str | None
    tonals: list[float]
    measured: list[float]  # Lab.
    predicted: list[float] | None  # None for a primary, which no member held out.
    de00: float | None


class Offset(TypedDict):
    """A mean difference."""

    patches: int
    delta_l: float
    delta_a: float
    delta_b: float


class Shift(Offset):
    """A sheet's error in two parts, each as a mean dE00."""

    de00: float  # What its patches have in common.
    scatter: float  # What is left.
    tones: dict[str, Offset]  # For highlights, midtones and shadows.


class Ink(TypedDict):
    """The substrate or a solid, as the model predicts it."""

    name: str
    lab: list[float]
    alpha: float | None
    tone_value_increase: list[float] | None  # In percent, at 0, 5... 100 %.


class Printer(TypedDict):
    substrate: Ink
    solids: list[Ink]
    ink_limit: float | None  # In percent.
    ink_limit_origin: str
    gamut_volume: float  # In cubic Lab units.
    darkest: float  # L*
    lightest: float


class File(TypedDict):
    name: str
    sha256: str


class Readings(TypedDict):
    files: list[File]
    patches: int
    condition: str | None
    warnings: list[str]


class Provenance(TypedDict):
    model: str | None  # The bundle's name.
    weights_sha256: str
    parent: dict[str, str] | None
    method: str
    members: int
    seed: int
    trained: str
    versions: dict[str, str]  # Those that trained the model.
    profile: str
    limits_from: str  # A printer profile's name.
    viewing: str
    channels: list[str]
    device_scale: float
    chart: Readings
    sheet: Readings | None
    reported: str
    reported_with: str


class Figures(TypedDict):
    subject: Literal["model", "sheet"]
    verdict: Verdict
    checks: list[Check]
    accuracy: AccuracyFigures
    worst: list[Patch]
    suspects: list[Patch]
    shift: Shift | None
    plausibility: Audit
    escalation: list[Rung]
    printer: Printer
    provenance: Provenance
