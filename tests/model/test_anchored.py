import itertools

import numpy as np
import pytest

from printer_char.model.networks import anchored


@pytest.mark.parametrize("channels", [1, 3, 7])
def test_demichel_weights_are_the_products_of_coverages(channels):
    coverage = np.random.default_rng(0).random((channels, 20))
    inked = np.array(list(itertools.product((0, 1), repeat=channels)))[:, ::-1, None]
    expected = np.where(inked, coverage, 1 - coverage).prod(axis=1)
    np.testing.assert_allclose(anchored.demichel_weights(np, coverage), expected)


def test_tone_curves_start_as_the_identity_and_always_rise_from_0_to_1():
    log_slopes = np.random.default_rng(0).normal(0, 2, (50, 1, anchored.CURVE_KNOTS))
    log_slopes[0], ramp = 0, np.linspace(0, 1, 301)
    curves = anchored.tone_curves(np, log_slopes, ramp[None])[:, 0]
    np.testing.assert_allclose(curves[0], ramp, atol=1e-6)
    np.testing.assert_allclose(curves[:, [0, -1]], [[0, 1]] * 50, atol=1e-6)
    assert (np.diff(curves) > 0).all()
