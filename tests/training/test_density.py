import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from printer_char.measurements.splits import assign_folds
from printer_char.model.accuracy import evaluate
from printer_char.model.bundle import load_model, save_model
from printer_char.model.networks.density import to_density, to_reflectance
from printer_char.training.methods import density
from printer_char.training.targets import Targets


@pytest.fixture
def fit(quick_train):
    def run(patches, **settings):
        return quick_train(patches, method="density", settings={"steps": 20} | settings)

    return run


def test_density_and_reflectance_are_inverses():
    assert to_density(np.array([1, 0.1, 0.01, 0, -0.002])) == pytest.approx([0, 1, 2, 3, 3])
    assert to_reflectance(np, np.array([-0.1, 0, 2])) == pytest.approx([10**0.1, 1, 0.01])


@pytest.mark.parametrize(
    ("patches", "goal", "ratio"),
    [(50, 5e-3, 1.3), (108, 5e-3, 1.3), (360, 3e-3, 1.15), (928, 1e-3, 1.1), (1984, 1e-3, 1.1)],
)
def test_the_stopping_rule_is_the_papers_table(patches, goal, ratio):
    rule = density.stopping_rule(patches)
    assert rule == pytest.approx((goal, ratio))
    assert rule.ends_training(0.99 * ratio, 1)
    assert not rule.ends_training(1.01 * ratio, 1)


def test_each_cycle_tests_a_fresh_quarter_of_the_recipes():
    recipes, rng = np.arange(240) // 2, np.random.default_rng(0)
    rows = recipes < 100
    (training, test), (_, next_test) = (density.split_cycle(recipes, rows, rng) for _ in range(2))
    assert (training.sum(), test.sum()) == (150, 50)
    assert np.array_equal(training | test, rows)
    assert not set(recipes[training]) & set(recipes[test])
    assert (test != next_test).any()


def test_cycles_go_on_until_the_rule_is_met(simulated_patches):
    patches = simulated_patches("CMYK")
    targets = Targets.of(patches, assign_folds(patches))
    cycles = [
        density.train_member(targets, 0, 6, density.StoppingRule(0.05, ratio), 5, 0)[1]
        for ratio in (100, 0)
    ]
    assert cycles == [1, density.MOST_CYCLES]


def test_a_member_never_sees_its_own_fold(simulated_patches):
    patches = simulated_patches("CMYK")
    targets = Targets.of(patches, folds := assign_folds(patches))
    spoiled = replace(targets, bands=np.where(folds[:, None] == 1, 0.5, targets.bands))

    def weights(targets, member):
        rule = density.stopping_rule(300)
        return density.train_member(targets, member, 6, rule, 5, 0)[0].params["output"]

    assert np.array_equal(weights(targets, 1), weights(spoiled, 1))
    assert not np.array_equal(weights(targets, 0), weights(spoiled, 0))


def test_the_hidden_size_with_the_lowest_validation_error_is_kept(fit, simulated_patches):
    patches = simulated_patches("CMYK")
    chosen = fit(patches, members=1).record["settings"]
    each = [fit(patches, members=1, hidden_units=n).record["settings"] for n in range(6, 16)]
    assert [settings["hidden_units"] for settings in each] == list(range(6, 16))
    assert chosen == min(each, key=lambda settings: settings["validation_de00"])


def test_a_model_survives_its_bundle_and_never_goes_negative(fit, simulated_patches, tmp_path):
    patches = simulated_patches("CMYK")
    spectra = patches.spectra.copy()
    spectra[spectra.argmin(axis=0), np.arange(31)] = -0.001
    save_model(fit(replace(patches, spectra=spectra), hidden_units=10), tmp_path / "model.h5")
    model = load_model(tmp_path / "model.h5")
    assert (model.ensemble.members, model.record["escalation"]) == (3, [])
    assert model.record["audit"]["checked"]
    assert evaluate(model, simulated_patches("CMYK", seed=1))["de00"]["mean"] < 3
    tonals = np.random.default_rng(0).uniform(-50, 150, (5000, 4)).clip(0, 100)
    assert model.predict(tonals).spectra.min() > 0


def test_alpha_is_learned_from_the_patches_that_have_it(fit, simulated_patches):
    patches, others = simulated_patches("CMYKT"), simulated_patches("CMYKT", seed=1)
    alpha = np.where(np.arange(len(patches)) % 2, patches.alpha, np.nan)
    model = fit(replace(patches, alpha=alpha), hidden_units=12)
    guessed = np.abs(others.alpha - np.median(others.alpha)).mean()
    assert evaluate(model, others)["alpha"]["mean"] < 0.6 * guessed


def test_lab_alone_is_enough(fit, simulated_patches):
    patches = replace(simulated_patches("CMYK"), spectra=None, wavelengths=None)
    model = fit(patches, hidden_units=10)
    assert evaluate(model, simulated_patches("CMYK", seed=1))["de00"]["mean"] < 6


def test_no_engine_is_loaded():
    code = (
        "import sys, printer_char.training.methods.density; sys.exit('tensorflow' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
