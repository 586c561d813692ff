from dataclasses import replace

import numpy as np
import pytest

from printer_char.cli.summaries import record_facts
from printer_char.errors import InputError, TrainingError
from printer_char.measurements.mixtures import Mixture
from printer_char.measurements.splits import split_patches
from printer_char.model.accuracy import compare, evaluate
from printer_char.printer.profile import Relation, TrainingSettings
from printer_char.printer.profile_file import load_profile
from printer_char.training.method import Job
from printer_char.training.methods import METHODS
from printer_char.training.targets import Targets
from printer_char.training.train import train
from tests.training.faults import printed_as, with_readings

PAPER = {"members": 2, "steps": 200, "rung_steps": 5}
PAPER |= {"monotonicity_samples": 8, "laplacian_samples": 8}


def anywhere(model):
    tonals = np.random.default_rng(0).uniform(-0.5, 1.5, (3000, model.ensemble.channels))
    return model.predict(tonals.clip(0, 1), scale=1)


@pytest.mark.parametrize(("channels", "most"), [("CMYK", 0.4), ("RGB", 0.4), ("CMYKT", 1.0)])
def test_a_simulated_printer_is_learned_without_reversals(
    trained, simulated_patches, channels, most
):
    model = trained(channels)
    accuracy = evaluate(model, simulated_patches(channels, seed=1))
    assert accuracy["de00"]["mean"] < most
    assert accuracy["alpha"]["mean"] < 0.02 if "T" in channels else accuracy["alpha"] is None
    audit = model.audit(20_000, seed=5)
    assert (audit["checked"], audit["violations"]) == (True, 0)
    assert (model.record["suspects"], model.record["tone_steps"]) == ([], [])


def test_the_seed_decides_the_model(trained, simulated_patches, quick_train):
    first, patches = trained("RGB").ensemble.params, simulated_patches("RGB")
    again, other = (quick_train(patches, seed=seed).ensemble.params for seed in (0, 1))
    assert all(np.array_equal(first[name], again[name]) for name in first)
    assert not np.array_equal(first["hidden"], other["hidden"])


def test_a_test_set_is_kept_out_and_judged(simulated_patches, quick_train):
    patches = simulated_patches("RGB")
    model = quick_train(patches, test=40)
    kept_out = patches.take(np.isin(patches.ids, model.record["test_ids"]))
    assert sorted(model.patches.ids + kept_out.ids) == sorted(patches.ids)
    assert model.record["test"] == evaluate(model, kept_out)


@pytest.fixture(scope="module")
def misread(simulated_patches, quick_train):
    """A model of a chart whose substrate, a solid and one strip were misread, and those rows."""
    patches = simulated_patches("CMYK", 600)
    rows = np.arange(len(patches))
    rows[[0, 2]], rows[100:112] = (2, 0), rows[100:112][::-1].copy()
    spoiled = with_readings(patches, rows)
    return quick_train(spoiled, settings={"members": 6}), [0, 2, *range(100, 112)]


def test_misreads_are_named_and_do_no_harm(misread, simulated_patches):
    model, rows = misread
    assert model.record["suspect_rows"] == rows
    assert model.record["suspects"] == [model.patches.ids[row] for row in rows]
    summary = "\n".join("  ".join(fact) for fact in record_facts(model.record))
    assert "Suspected misreads  14," in summary
    assert "a reversed strip: the 12 patches from 101 to 112" in summary
    assert compare(model, simulated_patches("CMYK", 600).take(np.array(rows))).de00.mean() < 0.7


def test_the_models_own_estimates_hold_on_a_new_chart(misread, simulated_patches):
    model, fresh = misread[0], simulated_patches("CMYK", 600, seed=1)
    errors, validation = compare(model, fresh).de00, model.record["cross_validation"]
    assert validation["reliable"]
    assert validation["de00"]["mean"] == pytest.approx(errors.mean(), rel=0.2)
    assert sum(tone["patches"] for tone in validation["by_lightness"]) == validation["patches"]
    for tone in validation["by_lightness"][:3]:
        own = (tone["low"] <= fresh.lab[:, 0]) & (fresh.lab[:, 0] < tone["high"])
        assert tone["mean"] == pytest.approx(errors[own].mean(), rel=0.3)
    assert 0.85 < np.mean(errors < model.predict(fresh.tonals, scale=1).uncertainty) < 0.95


@pytest.mark.parametrize(
    "chosen",
    [lambda chart: np.arange(40), lambda chart: ~chart.is_primary],
    ids=["forty patches", "no primaries"],
)
def test_odd_charts_give_plausible_predictions(simulated_patches, quick_train, chosen):
    patches = simulated_patches("CMYK")
    model = quick_train(patches.take(chosen(patches)))
    spectra = anywhere(model).spectra
    assert 0 < spectra.min() < spectra.max() < 1.15 * patches.spectra[0].max()
    assert not model.record["cross_validation"]["reliable"]


def test_uncertainty_grows_beyond_the_ink_limit(simulated_patches, quick_train):
    patches = simulated_patches("CMYK")
    model = quick_train(patches.take(patches.tonals.sum(axis=1) <= 2.4))
    heavy = patches.take(patches.tonals.sum(axis=1) > 2.42)
    beyond = model.predict(heavy.tonals, scale=1)
    assert beyond.far.all()
    assert np.mean(compare(model, heavy).de00 < beyond.uncertainty) > 0.9
    prediction = anywhere(model)
    total, uncertainty = prediction.tonals.sum(axis=1), prediction.uncertainty
    assert uncertainty[total > 3.4].mean() > 1.3 * uncertainty[total < 2.4].mean()
    assert prediction.far[total > 3.4].all()
    assert prediction.lab[total > 3.4, 0].max() < 30


def test_alpha_may_be_known_for_only_some_patches(simulated_patches, quick_train):
    patches = simulated_patches("CMYKT")
    known = np.arange(len(patches)) % 3 == 0
    model = quick_train(replace(patches, alpha=np.where(known, patches.alpha, np.nan)))
    assert evaluate(model, patches.take(~known))["alpha"]["mean"] < 0.04


def test_one_channel(simulated_patches, quick_train):
    model = quick_train(simulated_patches("K", 40))
    assert evaluate(model, simulated_patches("K", 40, seed=1))["de00"]["mean"] < 0.5


def test_ten_channels(simulated_patches, quick_train):
    # Light cyan, light magenta and grey are weaker copies of three of the seven inks.
    patches, share = simulated_patches("CMYKOGV"), np.random.default_rng(0).random((300, 3))
    tonals = np.c_[patches.tonals, patches.tonals[:, [0, 1, 3]] * share]
    tonals[:, [0, 1, 3]] -= 0.3 * tonals[:, 7:]
    device = replace(patches.device, channels=(*patches.device.channels, "LC", "LM", "LK"))
    model = quick_train(replace(patches, tonals=tonals, device=device), relations=())
    assert model.record["cross_validation"]["de00"]["mean"] < 3
    assert 0 < anywhere(model).spectra.min() < anywhere(model).spectra.max() < 1


def test_a_relation_on_a_range_of_bands(simulated_patches, quick_train):
    relation = Relation("reflectance", "red", "rises", (600, 700))
    model = quick_train(simulated_patches("RGB"), relations=(relation,))
    (found,) = model.record["audit"]["relations"]
    assert found["relation"] == "reflectance at 600-700 nm rises with red"
    assert found["violations"] == 0
    opposite = replace(model.profile, relations=(replace(relation, direction="falls"),))
    assert model.audit(1000, profile=opposite)["relations"][0]["uniform"]["violations"] == 1000


def test_dots_too_small_to_print_are_learned_and_no_patch_is_lost(simulated_patches, quick_train):
    def flexo(patches):
        return printed_as(patches, np.where(patches.tonals < 0.1, 0, patches.tonals))

    model = quick_train(flexo(simulated_patches("CMYK", 600)))
    steps = model.record["tone_steps"]
    assert [step["channel"] for step in steps] == list("CMYK")
    assert all(8 <= step["low"] < 10 <= step["high"] <= 11 for step in steps)
    assert model.record["suspects"] == []
    ramps = np.concatenate([level * np.eye(4) for level in (0.02, 0.05, 0.08, 0.11, 0.14)])
    tints = flexo(replace(model.patches.take(np.arange(20)), tonals=ramps))
    assert compare(model, tints).de00.max() < 1
    assert (np.diff(model.predict(np.outer(np.arange(200) / 10, [0, 0, 0, 1])).lab[:, 0]) < 0).all()


def test_a_mixture_trains_as_it_is_and_is_kept_to(simulated_patches, quick_train):
    def shares(seed):
        tonals = Mixture().draw(np.random.default_rng(seed), (300, 4), faces=True).round(2)
        return printed_as(replace(simulated_patches("CMYK"), tonals=tonals.astype(float)), tonals)

    model = quick_train(shares(0))
    assert model.mixture == Mixture(1, exact=True)
    assert evaluate(model, shares(1))["de00"]["mean"] < 0.5
    with pytest.raises(InputError, match="sum to 100 %, and the tonals 50 50 50 0 do not"):
        model.predict([50, 50, 50, 0])
    with pytest.raises(InputError, match="those of patch 1 sum to 0 %"):
        train(simulated_patches("CMYK"), profile=replace(model.profile, mixture=model.mixture))


def test_a_material_that_fills_the_rest_is_mixed_in_by_what_the_channels_leave(simulated_patches):
    tonals = Mixture(exact=False).draw(np.random.default_rng(0), (300, 4), faces=True)
    chart = printed_as(replace(simulated_patches("CMYK"), tonals=tonals), tonals)
    method, targets = METHODS["rpdl"], Targets.of(chart, np.zeros(300), Mixture(exact=False))
    settings = method.settings(Job(targets, (), TrainingSettings(), 0, "auto", 1, None))
    first = method.first_params(tonals, chart.spectra, settings, np.random.default_rng(0))
    ensemble = targets.ensemble(method.network, {name: [one] for name, one in first.items()})
    filler, black, half = ensemble.respond(np.outer([0, 1, 0.5], [0, 0, 0, 1])).bands
    assert filler[10:].min() > 0.5 > 0.1 > black.max()
    np.testing.assert_allclose(half**-0.5, (filler**-0.5 + black**-0.5) / 2, rtol=1e-3)


def test_a_split_brings_its_folds_and_its_test_set(simulated_patches):
    split = split_patches(simulated_patches("CMYK"), test=30, folds=3, seed=4)
    profile = replace(load_profile("cmyk"), training=TrainingSettings(hidden_units=8, steps=10))
    model = train(split, profile=profile, method="density", audit_samples=1)
    assert (model.ensemble.members, model.folds.tolist()) == (3, split.folds.tolist())
    assert model.record["test_ids"] == list(split.test.ids)
    for options, message in (({"members": 4}, "the split has 3"), ({"test": 5}, "its own test")):
        with pytest.raises(InputError, match=message):
            train(split, **options)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("setting", [{"steps": 1}, {"steps": 10**9}, {"hidden_units": 10**6}])
def test_absurd_settings_are_refused(simulated_patches, quick_train, method, setting):
    with pytest.raises(InputError, match=f"training.{min(setting)} is"):
        quick_train(simulated_patches("CMYK"), method=method, settings=setting)


def test_a_run_that_diverges_gives_no_model(simulated_patches, quick_train):
    with pytest.raises(TrainingError, match="diverged"):
        quick_train(simulated_patches("RGB"), settings={"learning_rate": 1000})


def test_the_published_method_keeps_the_last_rung_within_five_percent(
    simulated_patches, quick_train
):
    model = quick_train(simulated_patches("CK", 100), method="rpdl-2022", settings=PAPER)
    assert model.ensemble.params["trunk_2"].shape == (2, 300, 301)
    assert model.record["cross_validation"]["de00"]["mean"] < 3
    for ladder in ("L* falls with black", "Laplacian"):
        rungs = [rung for rung in model.record["escalation"] if rung["ladder"] == ladder]
        assert rungs[0]["weight"] == 0.001
        assert rungs[-2 if rungs[-1]["stop"] == "5 % rule" else -1]["kept"]
    assert rungs[-1]["mean_laplacian"] < rungs[0]["mean_laplacian"]


def test_pdl_has_no_ladder(simulated_patches, quick_train):
    record = quick_train(simulated_patches("CK", 100), method="pdl", settings=PAPER).record
    assert record["escalation"] == []
    assert record["cross_validation"]["de00"]["mean"] < 3
