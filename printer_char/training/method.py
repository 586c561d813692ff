"""What a method is given, and what it gives back."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from printer_char.errors import InputError
from printer_char.model.ensemble import Ensemble
from printer_char.model.record import Audit, Rung
from printer_char.model.relations import Monotonic
from printer_char.printer.profile import TrainingSettings
from printer_char.training.engine import Engine
from printer_char.training.progress import Progress
from printer_char.training.screening.findings import Findings
from printer_char.training.sheet.field import SheetField
from printer_char.training.targets import Targets

MEMBERS = 10
MOST_STEPS = 1_000_000  # About an hour of the default method.


def check_range(setting: str, value: int | None, least: int, most: int) -> None:
    """Refuse a profile's training setting with which a method would learn nothing, or never end."""
    if value is not None and not least <= value <= most:
        raise InputError(
            f"the printer profile's training.{setting} is {value:,}; "
            f"this method takes from {least} to {most:,}"
        )


@dataclass(frozen=True, eq=False)
class Job:
    targets: Targets
    relations: Sequence[Monotonic]
    overrides: TrainingSettings  # The profile's, with the caller's number of members.
    seed: int
    device: str
    audit_samples: int
    progress: Progress
    has_filler: bool = False  # A 3D printer, whose white fills what the channels leave of a voxel.
    distil: bool = True  # Not for a model that is only judged and thrown away.
    findings: Findings | None = None  # Given where the patches have been screened before.


@dataclass(frozen=True, eq=False)
class Fit:
    ensemble: Ensemble
    escalation: list[Rung]
    audit: Audit
    settings: dict[str, float]
    engine: Engine | None = None
    findings: Findings | None = None  # None if the method trained on every reading as it stood.
    sheet: SheetField | None = None  # Its unevenness, if the method found any and took it out.


class Method(ABC):
    """A way to fit an ensemble. `methods.METHODS` lists them."""

    hidden_sizes: Sequence[int] = ()  # Those among which `fit` chooses, if it does.
    enough_members: int | None = None  # As few as err about as ten do, where that is known.

    @abstractmethod
    def fit(self, job: Job) -> Fit:
        """Train one member for each fold, which it never sees, and audit their mean."""
