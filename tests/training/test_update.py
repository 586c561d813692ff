import hashlib
from dataclasses import replace

import numpy as np
import pytest

from examples.simulator import SimulatedPrinter
from printer_char.errors import InputError
from printer_char.measurements.splits import assign_folds
from printer_char.model.accuracy import compare, evaluate
from printer_char.model.bundle import load_model, save_model
from printer_char.printer.profile import Relation
from printer_char.training.inheritance import in_common, lessons, without_shared_noise
from printer_char.training.outcome import outcome_of
from printer_char.training.targets import Targets
from printer_char.training.transfer import fit_transfer
from printer_char.training.update import update
from tests.training.faults import with_readings, with_spectra


@pytest.fixture
def sheet(simulated_patches):
    return simulated_patches("CMYK", 80, seed=1, drift=0.2)


@pytest.fixture
def drifted(simulated_patches):
    return simulated_patches("CMYK", 300, seed=2, drift=0.2)


def quick_update(path, patches):
    return update(path, patches, audit_samples=20_000)


def error(model, patches):
    return evaluate(model, patches)["de00"]["mean"]


def test_an_update_follows_drift_and_tells_its_error(bundle, sheet, drifted):
    parent = load_model(path := bundle("CMYK"))
    model = quick_update(path, sheet)
    outcome = outcome_of(model)
    assert error(model, drifted) < 0.4 * error(parent, drifted)
    assert outcome["before"]["mean"] == pytest.approx(error(parent, drifted), rel=0.3)
    assert outcome["after"]["mean"] == pytest.approx(error(model, drifted), rel=0.5)
    assert (outcome["advice"], outcome["notes"]) == ("use the update", [])
    assert compare(model, sheet).de00[sheet.is_primary].max() < 0.5  # No fold watches over them.
    assert (model.record["audit"]["checked"], model.record["audit"]["violations"]) == (True, 0)
    digest = hashlib.sha256(path.read_bytes()).hexdigest()
    assert model.record["parent"] == {"name": "cmyk.h5", "sha256": digest}
    doubt = model.predict(drifted.tonals, scale=1).uncertainty
    assert np.mean(compare(model, drifted).de00 <= doubt) > 0.7


def test_an_update_of_an_update_that_finds_no_drift_says_so(bundle, sheet, drifted, tmp_path):
    first = quick_update(bundle("CMYK"), drifted)
    save_model(first, tmp_path / "first.h5")
    second = quick_update(tmp_path / "first.h5", sheet)
    assert len(second.printed) == 300 + len(drifted) + len(sheet)
    assert outcome_of(second)["advice"] == "keep the parent"
    assert outcome_of(second)["full_chart"] == outcome_of(first)["full_chart"]


def test_another_printer_needs_a_full_chart(bundle, sheet):
    other = replace(sheet, tonals=sheet.tonals ** [3, 0.4, 2, 0.5])
    assert outcome_of(quick_update(bundle("CMYK"), other))["advice"] == "print a full chart"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda sheet: replace(sheet, tonals=sheet.tonals[:, [1, 2, 0, 3]]), "swapped"),
        (lambda sheet: replace(sheet, tonals=1 - sheet.tonals), "the wrong way"),
        (lambda sheet: with_spectra(sheet, sheet.spectra / 100), "100 times too small"),
        (lambda sheet: with_readings(sheet, np.arange(80) * 37 % 80), "cannot be right"),
    ],
)
def test_a_sheet_that_cannot_be_right_is_refused(bundle, sheet, change, message):
    with pytest.raises(InputError, match=message):
        quick_update(bundle("CMYK"), change(sheet))


def test_misreads_are_named_and_not_learned(bundle, sheet):
    folds = assign_folds(sheet)
    wrong = [2, int(np.flatnonzero(folds == 0)[0]), int(np.flatnonzero(folds == 7)[0])]
    rows = np.arange(len(sheet))
    rows[wrong] = [4, 0, 0]
    rows[60:] = np.roll(rows[60:], 1)
    wrong += range(60, 80)
    model = quick_update(bundle("CMYK"), with_readings(sheet, rows))
    assert model.record["suspect_rows"] == sorted(set(wrong))
    assert [run["fault"] for run in model.record["misread_runs"]] == ["slipped"]
    assert compare(model, sheet).de00[wrong].max() < 2


def test_a_sheet_of_lab_alone_gives_a_model_of_lab_alone(bundle, sheet, drifted):
    model = quick_update(path := bundle("CMYK"), replace(sheet, spectra=None, wavelengths=None))
    assert model.wavelengths is None
    assert "Lab alone" in outcome_of(model)["notes"][0]
    assert error(model, drifted) < 0.5 * error(load_model(path), drifted)


def test_only_the_bands_that_both_have_are_kept(trained, sheet):
    nm, spectra = np.arange(420, 731, 10), np.pad(sheet.spectra[:, 2:], ((0, 0), (0, 3)))
    shared = in_common(trained("CMYK"), replace(sheet, wavelengths=nm, spectra=spectra))
    assert shared.wavelengths.tolist() == list(range(420, 701, 10))
    assert np.array_equal(shared.spectra, sheet.spectra[:, 2:])
    taught = lessons(
        trained("CMYK"), Targets.of(shared, assign_folds(shared)), np.random.default_rng(0)
    )
    assert taught.bands.shape[1] == 29


def test_alpha_stays_where_the_sheet_has_none(bundle, simulated_patches):
    parent = load_model(path := bundle("CMYKT"))
    sheet = replace(simulated_patches("CMYKT", 100, seed=1, drift=0.2), alpha=None)
    model = quick_update(path, sheet)
    assert (model.patches.alpha, model.record["cross_validation"]["alpha"]) == (None, None)
    assert outcome_of(model)["notes"] == ["the sheet has no alpha, so alpha is still the parent's"]
    old, new = (each.ensemble.respond(parent.patches.tonals).alpha for each in (parent, model))
    assert np.abs(new - old).mean() < 0.01


def test_what_cannot_be_updated_is_refused(trained, bundle, sheet, tmp_path):
    model = trained("CMYK")
    save_model(replace(model, record=model.record | {"method": "density"}), tmp_path / "other.h5")
    with pytest.raises(InputError, match="`method=density`, and only rpdl can be updated"):
        update(tmp_path / "other.h5", sheet)
    with pytest.raises(InputError, match="too few patches"):
        update(bundle("CMYK"), sheet.take(np.arange(20)))
    relation = Relation("reflectance", "cyan", bands=(600, 700))
    picky = replace(model, profile=replace(model.profile, relations=(relation,)))
    with pytest.raises(InputError, match="no spectra in that range"):
        in_common(picky, replace(sheet, spectra=None, wavelengths=None))


def test_noise_that_the_parents_chart_shares_is_taken_out(trained, sheet):
    model, rng = trained("CMYK"), np.random.default_rng(0)
    truth = SimulatedPrinter("CMYK").respond(model.patches.tonals)[0]
    blotches, others = rng.normal(1, 0.04, (2, len(truth), 1))
    parent = replace(model, patches=with_spectra(model.patches, truth * blotches))

    def noise(readings):
        laminated = with_spectra(model.patches, 0.9 * readings).take(np.arange(80))
        targets = Targets.of(laminated, assign_folds(laminated))
        cleaned = without_shared_noise(parent, targets)
        return [np.abs(each.bands - 0.9 * truth[:80]).mean() for each in (targets, cleaned)]

    as_read, cleaned = noise(truth * blotches)
    assert cleaned < 0.4 * as_read
    as_read, cleaned = noise(truth * others)
    assert cleaned == pytest.approx(as_read, rel=0.05)
    unrelated = Targets.of(sheet, assign_folds(sheet))
    assert without_shared_noise(parent, unrelated) is unrelated


def test_the_transfer_finds_a_laminate_despite_misreads():
    def halftones(tonals, exponent=1.5):
        """Yule and Nielsen's, for two inks that each absorb half of the spectrum."""
        areas, solids = tonals.repeat(4, axis=1), np.tile([0.03, 0.1, 0.3, 0.6], 2)
        return ((1 - areas) * 0.9 ** (1 / exponent) + areas * solids ** (1 / exponent)) ** exponent

    def laminated(tonals):
        return 0.97 * halftones(tonals, 2.5) - 0.005

    printed, others = np.random.default_rng(0).uniform(-0.1, 1.1, (2, 40, 2)).clip(0, 1)
    misread = laminated(np.r_[printed[:-2], printed[:2]])
    truth = np.cbrt(laminated(others))
    after = np.cbrt(fit_transfer(halftones, printed, misread)(others)) - truth
    assert np.abs(after).mean() < 0.2 * np.abs(np.cbrt(halftones(others)) - truth).mean()
