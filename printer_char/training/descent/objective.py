"""What a method that trains by gradient descent supplies, and the objective made of it."""

from abc import abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import asdict, dataclass

import numpy as np

from printer_char.arrays import Floats, Tensor
from printer_char.model.networks.layers import Params
from printer_char.model.relations import Monotonic
from printer_char.training.descent.optimizer import Rule
from printer_char.training.descent.sampling import Draws
from printer_char.training.descent.settings import Settings
from printer_char.training.engine import Engine
from printer_char.training.method import Job, Method
from printer_char.training.targets import Targets

Losses = tuple[Tensor, list[Tensor]]  # The data's; then each relation's, and the Laplacian's.


class Descent(Method):
    network: str  # Its name in `model.ensemble.NETWORKS`.
    rules: Mapping[str, Rule]  # By the name of a weight. The others get plain Adam.
    draws_on_faces: bool  # Whether fresh tonals lie on the cube's faces too.

    @abstractmethod
    def settings(self, job: Job) -> Settings: ...

    @abstractmethod
    def first_params(
        self, tonals: Floats, bands: Floats, settings: Settings, rng: np.random.Generator
    ) -> Params:
        """The weights that one member starts from, given the patches that it trains on."""

    @abstractmethod
    def losses(self, objective: "Objective", params: Params, draws: Draws) -> Losses:
        """Each summed over the members."""

    def steps_per_call(self, engine: Engine) -> int:
        """How many steps one compiled program takes. Progress shows between calls."""
        return 50


@dataclass(frozen=True, eq=False)
class Objective:
    """Equation 10. Its `weights` are each relation's, then the Laplacian's."""

    method: Descent
    engine: Engine
    targets: Targets
    settings: Settings
    relations: Sequence[Monotonic]

    @property
    def signature(self) -> Hashable:
        """Equal for objectives that one compiled program can serve: it holds no patch."""
        unused = ("steps", "rung_steps", "learning_rate", "weight_decay", "members")
        settings = tuple(v for name, v in asdict(self.settings).items() if name not in unused)
        targets = self.targets
        outputs = targets.weights.tobytes(), targets.patches.spectra is None, targets.has_alpha
        directions = tuple((m.relation, self.direction(m).tobytes()) for m in self.relations)
        return self.method, self.engine, settings, targets.channels, outputs, directions

    def direction(self, monotonic: Monotonic) -> Floats:
        """(channels, 1) how the tonals move as the relation's channel grows."""
        direction = np.eye(self.targets.channels, dtype=np.float32)[monotonic.channel]
        if self.targets.mixture:
            before, after = self.targets.mixture.step(0 * direction, monotonic.channel, 1)
            direction = after - before
        return np.asarray(direction)[:, None]

    def __call__(self, params: Params, draws: Draws, weights: Tensor) -> Tensor:
        loss, priors = self.method.losses(self, params, draws)
        return loss + sum(weights[index] * prior for index, prior in enumerate(priors))
