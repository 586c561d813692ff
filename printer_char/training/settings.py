"""How each network is trained. A printer profile may override some of this."""

from dataclasses import asdict, dataclass, replace

from printer_char.measurements.patches import Patches
from printer_char.printer.profile import TrainingSettings

METHODS = ("rpdl", "rpdl-2022", "pdl", "density")
MEMBERS = 10


@dataclass(frozen=True)
class Settings:
    as_published: bool  # The paper's network, samples, derivatives and rules, rather than ours.
    steps: int  # Of the fit, besides the ladder.
    rung_steps: int
    batch: int
    monotonicity_samples: int
    laplacian_samples: int
    learning_rate: float
    weight_decay: float = 0.0
    dropout: float = 0.0
    hidden_units: int = 0
    members: int = MEMBERS

    @property
    def network(self) -> str:
        return "pdl" if self.as_published else "anchored"

    def expected_steps(self, relations: int) -> int:
        rungs = (1 + relations) * 7 if self.laplacian_samples else 0
        return self.steps + rungs * self.rung_steps


_PUBLISHED = Settings(
    as_published=True,
    steps=4000,
    rung_steps=50,
    batch=256,
    monotonicity_samples=2000,
    laplacian_samples=2000,
    learning_rate=0.003,
    dropout=0.01,
)


def _default(patches: Patches) -> Settings:
    """More channels get more units, and more recipes get more steps and less weight decay."""
    recipes, channels = patches.recipe_count, patches.tonals.shape[1]
    return Settings(
        as_published=False,
        steps=round(min(max(40 * (recipes * channels) ** 0.5, 2000), 6000)),
        rung_steps=100,
        batch=128,
        monotonicity_samples=16,
        laplacian_samples=16,
        learning_rate=0.012,
        weight_decay=min(0.3, 0.12 * (150 / recipes) ** 0.7),
        hidden_units=8 * min(max(channels, 4), 6),
    )


def choose_settings(method: str, patches: Patches, overrides: TrainingSettings) -> Settings:
    given = {name: value for name, value in asdict(overrides).items() if value is not None}
    settings = replace(_default(patches) if method == "rpdl" else _PUBLISHED, **given)
    if method == "pdl":
        return replace(settings, monotonicity_samples=0, laplacian_samples=0)
    return settings
