import numpy as np
import pytest

from printer_char.model.uncertainty import calibrate, uncertainty_of


@pytest.fixture
def doubt(trained, simulated_patches):
    """The uncertainty at some tonals, for a chart whose lights err three times as much."""
    ensemble, chart = trained("CMYK").ensemble, simulated_patches("CMYK", 3000, seed=3)
    chart = chart.take(chart.tonals.sum(axis=1) <= 2.4)
    errors = np.random.default_rng(0).rayleigh(np.where(chart.lab[:, 0] > 50, 3, 1))
    _, calibration = calibrate(ensemble, chart.tonals, chart, errors, None, 0)

    def at(tonals):
        bands = ensemble.respond(tonals).bands
        return uncertainty_of(ensemble, calibration, chart.tonals, tonals, bands)

    return chart, errors, at


def test_nine_errors_in_ten_are_covered_in_the_lights_as_in_the_shadows(doubt):
    chart, errors, at = doubt
    within = errors < at(chart.tonals)
    for tones in (chart.lab[:, 0] < 38, chart.lab[:, 0] > 62):
        assert 0.85 < within[tones].mean() < 0.95


def test_it_grows_with_the_ink_beyond_the_charts_total(doubt):
    within, beyond = doubt[2](np.array([[0.5, 0.5, 0.4, 1], [1, 1, 0.4, 1]]))
    assert beyond - within > 3.5
