from types import SimpleNamespace

import numpy as np
import pytest

from printer_char.model.ensemble import NETWORKS
from printer_char.training.descent.losses import laplacian_loss, monotonicity_loss
from printer_char.training.descent.on_device import OnDevice
from printer_char.training.engine import load_engine
from printer_char.training.methods import METHODS


def test_monotonicity_is_the_mean_of_each_members_positive_slopes():
    slopes = np.float32([[-5, 2, 4], [-1, -1, -1], [0, 0, 1]])
    assert float(monotonicity_loss(load_engine().xp, slopes)) == 3 + 0 + 1


def test_laplacian_is_the_mean_logarithm_of_the_magnitudes():
    curvatures = np.float32([[0, 1 - np.e**2]])
    assert float(laplacian_loss(load_engine().xp, curvatures)) == pytest.approx(1)


@pytest.mark.parametrize("method", ["rpdl", "rpdl-2022"])
def test_numpy_and_the_engine_predict_the_same(trained, method):
    model, rng = trained("CMYKT"), np.random.default_rng(0)
    chosen, patches, params = METHODS[method], model.patches, model.ensemble.params
    if chosen.network != model.ensemble.network:
        settings = chosen.settings(SimpleNamespace(overrides=model.profile.training))
        first = chosen.first_params(patches.tonals, patches.spectra, settings, rng)
        params = {name: np.float32([weights]) for name, weights in first.items()}
    engine, respond = load_engine(), NETWORKS[chosen.network]
    tonals = rng.uniform(-0.2, 1.2, (5, 200)).clip(0, 1).astype(np.float32)
    theirs = engine.compile(lambda *inputs: respond(engine.xp, *inputs))(params, tonals)
    for ours, other in zip(respond(np, params, tonals), theirs, strict=True):
        np.testing.assert_allclose(ours, other, atol=5e-6)


def test_an_ensemble_on_the_device_answers_as_in_numpy(trained):
    ensemble, tonals = trained("CMYKT").ensemble, np.random.default_rng(0).random((20_000, 5))
    theirs = OnDevice.of(ensemble, load_engine()).respond(tonals)
    for ours, other in zip(ensemble.respond(tonals), theirs, strict=True):
        np.testing.assert_allclose(ours, other, atol=5e-6)
