"""Chen and Urban's network as printed (2022, section 5.1): a trunk and two branches."""

from collections.abc import Callable

from printer_char.arrays import Namespace, Tensor
from printer_char.model.networks.layers import Params, dense, sigmoid

TRUNK_UNITS = (200, 300, 300)
BRANCH_UNITS = {"bands": 100, "alpha": 30}
_LEAK = 0.2
# The sigmoids overshoot, so that black, brightened paper, clear and opaque are within reach.
REFLECTANCE_TOP = 1.25
_ALPHA_MARGIN = 0.05


def respond(
    xp: Namespace,
    params: Params,
    tonals: Tensor,
    dropout: Callable[[Tensor], Tensor] = lambda hidden: hidden,
) -> tuple[Tensor, Tensor]:
    def layer(name: str, inputs: Tensor) -> Tensor:
        outputs = dense(xp, params[name], inputs)
        return xp.where(outputs > 0, outputs, _LEAK * outputs)

    trunk = 2 * tonals - 1
    for depth in range(len(TRUNK_UNITS)):
        trunk = layer(f"trunk_{depth}", trunk)
    trunk = dropout(trunk)
    bands, alpha = (
        sigmoid(xp, dense(xp, params[f"{branch}_output"], layer(f"{branch}_branch", trunk)))
        for branch in BRANCH_UNITS
    )
    return REFLECTANCE_TOP * bands, (1 + 2 * _ALPHA_MARGIN) * alpha[:, 0] - _ALPHA_MARGIN
