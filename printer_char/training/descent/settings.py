"""The sizes and rates of a descent. A printer profile may override some of them."""

from dataclasses import asdict, dataclass, replace
from typing import Self

from printer_char.printer.profile import TrainingSettings
from printer_char.training.method import MEMBERS, MOST_STEPS, check_range

_USUAL_RUNGS = 7
_RANGES = {
    "steps": (100, MOST_STEPS),  # Fewer would hardly outlast the warm-up.
    "rung_steps": (1, 100_000),
    "monotonicity_samples": (1, 100_000),
    "laplacian_samples": (1, 100_000),
    "hidden_units": (1, 1024),
}


@dataclass(frozen=True)
class Settings:
    steps: int  # Of the fit, besides the ladders.
    rung_steps: int
    batch: int
    monotonicity_samples: int
    laplacian_samples: int
    learning_rate: float
    weight_decay: float = 0.0
    dropout: float = 0.0
    hidden_units: int = 0
    members: int = MEMBERS
    has_filler: bool = False
    first_order: bool = False  # dE00 to first order, which serves where all errors are tiny.
    materials: int = 0  # Of a mixture, with any that fills what the channels leave.

    def overridden(self, overrides: TrainingSettings) -> Self:
        given = {name: value for name, value in asdict(overrides).items() if value is not None}
        for name, (least, most) in _RANGES.items():
            check_range(name, given.get(name), least, most)
        return replace(self, **given)

    def expected_steps(self, relations: int) -> int:
        ladders = 1 + relations if self.laplacian_samples else 0
        return self.steps + ladders * _USUAL_RUNGS * self.rung_steps
