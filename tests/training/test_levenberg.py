import numpy as np
import pytest

from printer_char.model.networks.density import outputs
from printer_char.training.methods.levenberg import (
    Network,
    NormalEquations,
    Readings,
    mean_squared_error,
    minimize,
)


def random_params(rng, units=3):
    return {"hidden": rng.normal(size=(units, 3)), "output": rng.normal(size=(4, units + 1))}


def flat(params):
    return np.concatenate([params["hidden"].ravel(), params["output"].ravel()])


def measure(params, rng, patches, with_alpha, noise):
    tonals = rng.random((2, patches))
    values = outputs(np, params, tonals) + rng.normal(0, noise, (4, patches))
    return [
        Readings(slice(-1), tonals, values[:-1]),
        Readings(slice(-1, None), tonals[:, :with_alpha], values[-1:, :with_alpha]),
    ]


@pytest.mark.parametrize("with_alpha", [0, 7, 20])
def test_the_blocks_agree_with_the_whole_jacobian(with_alpha):
    rng = np.random.default_rng(with_alpha)
    params, readings = random_params(rng), measure(random_params(rng), rng, 20, with_alpha, 0.1)

    def errors(vector):
        moved = {"hidden": vector[:9].reshape(3, 3), "output": vector[9:].reshape(4, 4)}
        parts = [outputs(np, moved, r.tonals)[r.outputs] - r.values for r in readings]
        return np.concatenate([part.ravel() for part in parts])

    weights, identity, decay, damping = flat(params), np.eye(25), 0.3, 0.2
    jacobian = (
        np.array([errors(weights + h) - errors(weights - h) for h in 1e-6 * identity]).T / 2e-6
    )
    curvature = jacobian.T @ jacobian + decay * identity
    gradient = jacobian.T @ errors(weights) + decay * weights

    normal = NormalEquations.at(params, readings)
    stepped = flat(normal.step(Network(params, decay), damping))
    expected = weights - np.linalg.solve(curvature + damping * identity, gradient)
    assert stepped == pytest.approx(expected, abs=1e-6)
    effective = 25 - decay * np.trace(np.linalg.inv(curvature))
    assert normal.effective_weights(decay) == pytest.approx(effective)


def test_the_decay_becomes_the_noise_over_the_weights_variance():
    rng = np.random.default_rng(1)
    truth = random_params(rng)
    for noise in (0.01, 0.1):
        readings = measure(truth, rng, 400, 400, noise)
        fitted = minimize(Network(truth, 1e-3), readings, 0, 100)
        assert mean_squared_error(fitted.params, readings) == pytest.approx(noise**2, rel=0.15)
        assert 0.5 < fitted.decay / (noise**2 / np.mean(flat(truth) ** 2)) < 2


def test_minimizing_stops_at_the_goal():
    rng = np.random.default_rng(2)
    readings, start = measure(random_params(rng), rng, 100, 100, 0), random_params(rng, units=6)
    loose, tight = (
        mean_squared_error(minimize(Network(start, 1e-3), readings, goal, 200).params, readings)
        for goal in (1e-2, 1e-6)
    )
    assert tight <= 1e-6 < loose <= 1e-2
