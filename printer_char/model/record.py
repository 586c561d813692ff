"""What a bundle records about its training. These are the keys of the `--json` outputs."""

from typing import Literal, NotRequired, TypedDict

from printer_char.measurements.comparison import Accuracy, ToneError

LossKind = Literal["relation", "laplacian", "weight_decay"]


class CrossValidation(Accuracy):
    """Errors on patches held out of one member, scaled to estimate the whole ensemble's."""

    ensemble_gain: float  # That scale, at most 1.
    recipes: int
    reliable: bool  # Whether enough recipes were validated for the figures to mean much.
    repeatability: float | None
    by_lightness: NotRequired[list[ToneError]]


class Search(TypedDict):
    """One hunt for reversals. The slope is per full channel, and positive where it violates."""

    samples: int
    violations: int
    worst_slope: float
    worst_at: list[float]  # On the device's scale.


class RelationAudit(TypedDict):
    relation: str
    violations: int
    uniform: Search
    faces: Search
    climb: Search


class MemberAudit(TypedDict):
    """One member alone, at uniform tonals (Chen and Urban, Figure 6)."""

    samples: int
    violations: list[int]  # For each relation.
    mean_laplacian: float


class Audit(TypedDict):
    checked: bool  # False where the profile has no relation.
    violations: int
    relations: list[RelationAudit]
    mean_laplacian: float
    laplacian_samples: int
    grey_axis: NotRequired[Search]  # RGB printers: L* must rise along R = G = B.
    members: NotRequired[list[MemberAudit]]


class Rung(TypedDict):
    """A ladder is known by `loss`, `relation` and `repair`. Its name and `weights` are to read."""

    loss: LossKind  # Whose weight climbs.
    relation: int | None  # Its place among the profile's relations.
    repair: bool  # Whether the ladder was climbed after the fit.
    ladder: str
    weight: float
    weights: dict[str, float]
    validation_de00: float
    violations: int
    mean_laplacian: float
    kept: bool
    stop: Literal["5 % rule", "ceiling", "no violations"] | None  # On a ladder's last rung.


class Calibration(TypedDict):
    """Uncertainty is `scale` times the hypotenuse of the members' spread and `floor`.

    That is multiplied by `factors`, which run linearly between the L* in `lightness`, and `beyond`
    is added for each full channel outside the chart's totals. Version 1 has none of these three.
    """

    scale: float
    floor: float
    lightness: NotRequired[list[float]]
    factors: NotRequired[list[float]]
    beyond: NotRequired[float]


class MisreadRun(TypedDict):
    """Neighbors on the sheet that were misread together."""

    fault: Literal["reversed", "slipped", "misread"]
    first: str  # Sample IDs.
    last: str
    patches: int
    shift: int  # If slipped, each has the reading of the patch this many rows further on.


class ToneStep(TypedDict):
    """A jump in a channel's response, between two values on the device's scale."""

    channel: str
    low: float
    high: float


class Unevenness(TypedDict):
    """How much of the cross-validated error is the sheet's, as means in dE00."""

    mean: float  # By how much its place shifts a patch.
    remaining: float  # The error on unseen patches, once their places are allowed for.


class Record(TypedDict):
    method: str
    seed: int
    created: str
    device: str
    seconds: float
    versions: dict[str, str]
    settings: dict[str, float]
    escalation: list[Rung]
    cross_validation: CrossValidation
    test: Accuracy | None
    test_ids: list[str]
    calibration: Calibration
    suspects: list[str]  # Sample IDs of likely misreads.
    suspect_rows: list[int]
    misread_runs: NotRequired[list[MisreadRun]]  # Their patches are among the suspects.
    tone_steps: NotRequired[list[ToneStep]]
    unevenness: NotRequired[Unevenness | None]
    distilled_de00: NotRequired[float | None]  # Its mean distance from the members' mean.
    contradictions: dict[str, list[str]]  # For each relation still violated, the nearest patches.
    audit: Audit
    parent: NotRequired[dict[str, str]]
