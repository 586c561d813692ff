from dataclasses import replace

import numpy as np
import pytest

from examples.simulator import SimulatedPrinter
from printer_char.colorimetry.difference import delta_e00
from printer_char.measurements.splits import assign_folds
from printer_char.model.ensemble import DETAIL
from printer_char.training.detail import with_detail
from printer_char.training.engine import load_engine
from printer_char.training.targets import Targets
from tests.training.faults import with_spectra


@pytest.fixture
def smooth(trained):
    ensemble = trained("RGB").ensemble
    return replace(ensemble, params={k: v for k, v in ensemble.params.items() if k != DETAIL})


def rippled(patches):
    """A driver whose red wavers with its green."""
    tonals = patches.tonals + [0.02, 0, 0] * np.sin(20 * patches.tonals[:, 1:2])
    return with_spectra(patches, SimulatedPrinter("RGB").respond(tonals.clip(0, 1))[0])


def detailed(ensemble, chart):
    return with_detail(ensemble, Targets.of(chart, assign_folds(chart)))


def test_a_ripple_is_followed_on_other_patches_and_by_the_engine(smooth, simulated_patches):
    chart, other = (rippled(simulated_patches("RGB", 900, seed=seed)) for seed in (1, 2))
    fine = detailed(smooth, chart)
    before, after = (delta_e00(each.lab(other.tonals), other.lab).mean() for each in (smooth, fine))
    assert after < 0.6 * before
    theirs = fine.each_member(load_engine().xp, other.tonals.T.astype(np.float32))[0]
    np.testing.assert_allclose(np.mean(theirs, 0).T, fine.respond(other.tonals).bands, atol=1e-4)


def test_a_member_learns_nothing_of_its_own_fold(smooth, simulated_patches):
    chart = rippled(simulated_patches("RGB", 900, seed=1))
    moved = replace(chart, lab=chart.lab + 0.3 * (assign_folds(chart) == 1)[:, None])
    one, other = (detailed(smooth, each).params[DETAIL] for each in (chart, moved))
    assert np.abs(one - other)[1].max() < 1e-3 < np.abs(one - other)[0].max()


def test_noise_alone_adds_nothing(smooth, simulated_patches):
    chart = simulated_patches("RGB", 900, seed=1)
    noise = np.random.default_rng(0).normal(0, 0.5, chart.lab.shape)
    assert detailed(smooth, replace(chart, lab=smooth.lab(chart.tonals) + noise)) is smooth
