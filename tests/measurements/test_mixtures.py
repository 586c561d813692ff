import numpy as np
import pytest
from scipy.optimize import minimize

from printer_char.measurements.mixtures import Mixture, find_mixture
from printer_char.measurements.patches import Device

DEVICE = Device(tuple("CMYKW"), 100)
MIXTURES = [Mixture(1, True), Mixture(1, False), Mixture(0.4, True), Mixture(2, True)]


def drawn(mixture, count=200):
    return mixture.draw(np.random.default_rng(0), (count, 5), faces=True).astype(float)


@pytest.mark.parametrize("mixture", MIXTURES)
def test_a_chart_in_whole_percents_shows_its_mixture(mixture):
    assert find_mixture(DEVICE, drawn(mixture).round(2)) == mixture


def test_ink_limits_ramps_and_rgb_are_no_mixtures():
    cube, shares = np.random.default_rng(0).random((300, 5)), drawn(Mixture(1, False))
    ramps = np.concatenate([level * np.eye(5) for level in (0.2, 0.5, 1)])
    assert find_mixture(DEVICE, Mixture(2.4, False).project(cube)) is None
    assert find_mixture(DEVICE, ramps) is None
    assert find_mixture(DEVICE, 0.1 * cube) is None
    assert find_mixture(Device(DEVICE.channels, 100, ink_limit=100), shares) is None
    assert find_mixture(Device(DEVICE.channels, 255, additive=True), shares) is None


@pytest.mark.parametrize("mixture", MIXTURES)
def test_the_projection_is_the_nearest_point(mixture):
    rule = {"type": "eq" if mixture.exact else "ineq", "fun": lambda x: mixture.total - x.sum()}
    for tonal in np.random.default_rng(1).uniform(-0.8, 1.2, (12, 5)).clip(0, 1):
        nearest = minimize(
            lambda x, to=tonal: ((x - to) ** 2).sum(), tonal, bounds=[(0, 1)] * 5, constraints=rule
        )
        np.testing.assert_allclose(mixture.project(tonal), nearest.x, atol=1e-3)


@pytest.mark.parametrize("mixture", MIXTURES)
def test_a_step_stays_within_the_mixture_and_adds_its_channel(mixture):
    before, after = mixture.step(drawn(mixture), 3, 0.01)
    np.testing.assert_allclose((after - before)[:, 3], 0.01)
    for tonals in (before, after):
        np.testing.assert_allclose(mixture.project(tonals), tonals, atol=3e-3)
    assert after.sum(axis=1).max() == pytest.approx(mixture.total, abs=1e-6)
