"""The weights that training starts from."""

import itertools

import numpy as np

from printer_char.arrays import Bools, Floats
from printer_char.model.networks import anchored, pdl
from printer_char.model.networks.layers import Params
from printer_char.training.settings import Settings
from printer_char.training.targets import Targets

_RIDGE = 0.03
_DARKEST = 1e-3


def _corners(channels: int) -> Floats:
    return (np.arange(2**channels)[:, None] >> np.arange(channels) & 1).astype(float)


def _primaries(tonals: Floats, bands: Floats) -> Params:
    """A ridge fit of √R on the Demichel weights, around Beer's law for what was not printed."""
    bands, mixed = bands.clip(_DARKEST), anchored.MIXED_CHANNELS
    trust = np.sqrt(bands.mean(axis=1, keepdims=True))  # The logarithm of a dark reading is noisy.
    design = np.c_[np.ones(len(tonals)), tonals]
    beer = np.linalg.lstsq(design * trust, np.log(bands) * trust, rcond=1e-3)[0]
    substrate, densities, filters = beer[0], beer[1 : mixed + 1], beer[mixed + 1 :].clip(-4, 1)

    params, roots = {}, np.sqrt(bands)
    if len(filters):
        params["log_filters"] = (_corners(len(filters)) @ filters).T
        passed = np.exp(params["log_filters"] / 2) @ anchored.demichel_weights(np, tonals.T[mixed:])
        roots = roots / passed.T
    low, high = 0.8 * roots.min(axis=0), 1.02 * roots.max(axis=0)
    guess = np.exp((substrate + _corners(len(densities)) @ densities) / 2).clip(low, high)
    areas = anchored.demichel_weights(np, tonals.T[:mixed])
    normal = areas @ areas.T + _RIDGE * np.eye(len(areas))
    fitted = guess + np.linalg.solve(normal, areas @ (roots - areas.T @ guess))
    return params | {"log_primaries": 2 * np.log(fitted.clip(low, high)).T}


def _anchored(tonals: Floats, bands: Floats, units: int, rng: np.random.Generator) -> Params:
    channels = tonals.shape[1]
    # Members that start at different frequencies disagree where the chart says nothing.
    frequency = np.exp(rng.uniform(-0.6, 0.6))
    return _primaries(tonals, bands) | {
        "input": rng.normal(0, 0.7 * frequency / np.sqrt(3 * channels), (units, 3 * channels + 1)),
        "hidden": rng.normal(0, 0.7 / np.sqrt(units), (3, units, units + 1)),
        "output": np.zeros((channels + 3 + bands.shape[1], units + 1)),
        "curves": np.zeros((channels, anchored.CURVE_KNOTS)),
        "log_exponent": np.full((1, 1), np.log(2)),
        "primary_logits": np.zeros((1, 2 ** min(channels, anchored.MIXED_CHANNELS))),
    }


def _published(tonals: Floats, bands: Floats, rng: np.random.Generator) -> Params:
    def layer(inputs: int, outputs: int) -> Floats:
        reach = np.sqrt(6 / (inputs + outputs))  # Glorot and Bengio's, as Keras has it.
        return np.pad(rng.uniform(-reach, reach, (outputs, inputs)), ((0, 0), (0, 1)))

    sizes = itertools.pairwise((tonals.shape[1], *pdl.TRUNK_UNITS))
    params = {f"trunk_{depth}": layer(*size) for depth, size in enumerate(sizes)}
    for branch, outputs in (("bands", bands.shape[1]), ("alpha", 1)):
        params[f"{branch}_branch"] = layer(pdl.TRUNK_UNITS[-1], pdl.BRANCH_UNITS[branch])
        params[f"{branch}_output"] = layer(pdl.BRANCH_UNITS[branch], outputs)
    return params


def initial_params(
    targets: Targets, settings: Settings, used: Bools, rng: np.random.Generator
) -> Params:
    """Each member's start, from the `used` patches outside its own fold."""
    members = []
    for member in range(settings.members):
        rows = used & (targets.folds != member)
        tonals, bands = targets.patches.tonals[rows], targets.bands[rows]
        members.append(
            _published(tonals, bands, rng)
            if settings.as_published
            else _anchored(tonals, bands, settings.hidden_units, rng)
        )
    return {name: np.stack([m[name] for m in members]).astype(np.float32) for name in members[0]}
