from dataclasses import replace

import colour
import numpy as np
import pytest
from scipy.spatial import KDTree

from printer_char.colorimetry.weights import Viewing
from printer_char.errors import InputError
from printer_char.model.accuracy import evaluate
from printer_char.model.coverage import FAR, far_from
from printer_char.neighbors import nearest


def test_lab_under_another_viewing_is_that_of_the_predicted_spectrum(trained):
    model = trained("CMYK")
    prediction = model.predict([20, 70, 0, 10], viewing=Viewing("D65", 10))
    observer = colour.MSDS_CMFS["CIE 1964 10 Degree Standard Observer"]
    xyz, white = (
        colour.sd_to_XYZ(
            colour.SpectralDistribution(spectrum, model.wavelengths),
            observer,
            colour.SDS_ILLUMINANTS["D65"],
        )
        for spectrum in (prediction.spectra[0], np.ones(31))
    )
    expected = colour.XYZ_to_Lab(xyz / 100, colour.XYZ_to_xy(white))
    np.testing.assert_allclose(prediction.lab[0], expected, atol=1e-3)


def test_a_row_does_not_depend_on_its_block(trained):
    model, tonals = trained("CMYK"), np.random.default_rng(0).uniform(0, 100, (1300, 4))
    whole = model.predict(tonals).lab
    np.testing.assert_allclose(whole[777], model.predict(tonals[777]).lab[0], atol=2e-4)
    assert model.predict(tonals[:0]).lab.shape == (0, 3)


@pytest.mark.parametrize(
    ("tonals", "message"),
    [
        ([10, 20, 30], "give rows of C M Y K"),
        ([10, 20, 30, 101], "must lie in 0-100"),
        ([10, 20, 30, np.nan], "must lie in 0-100"),
        ([0.1, 0.2, 0.3, 1], "pass `scale=1`"),
    ],
)
def test_wrong_tonals_are_refused(trained, tonals, message):
    with pytest.raises(InputError, match=message):
        trained("CMYK").predict(tonals)


def test_evaluate_refuses_other_channels_conditions_and_observers(trained, simulated_patches):
    model, sheet = trained("CMYK"), simulated_patches("CMYK", seed=1)
    with pytest.raises(InputError, match="has the channels RGB_R"):
        evaluate(model, simulated_patches("RGB"))
    under_m1 = replace(model, patches=replace(model.patches, condition="M1"))
    with pytest.raises(InputError, match="under M2, and the model under M1"):
        evaluate(under_m1, replace(sheet, condition="M2"))
    with pytest.raises(InputError, match="Lab for D50/10°"):
        evaluate(model, replace(sheet, spectra=None, wavelengths=None, viewing=Viewing("D50", 10)))


def test_far_rows_agree_with_a_tree_search():
    rng = np.random.default_rng(0)
    printed, tonals = rng.random((700, 6)) ** 2, rng.random((2000, 6))
    printed[:2] = [[0], [1]]  # So that no row is beyond the totals.
    distances, rows = KDTree(printed).query(tonals, 3)
    for count in (1, 3):
        found = nearest(tonals, printed, count)
        np.testing.assert_allclose(found, (distances[:, :count], rows[:, :count]))
    expected = distances[:, 0] > FAR
    assert 100 < expected.sum() < 1900
    np.testing.assert_array_equal(far_from(tonals, printed), expected)


def test_rows_beyond_the_charts_total_ink_are_far_however_near_a_patch():
    cube = np.random.default_rng(0).random((3000, 3))
    printed = cube[cube.sum(axis=1) <= 2]
    tonals = np.array([[0.65, 0.65, 0.65], [0.7, 0.7, 0.7]])
    assert far_from(tonals, printed).tolist() == [False, True]
    assert far_from(1 - tonals, 1 - printed).tolist() == [False, True]  # As RGB values.


@pytest.mark.parametrize(("field", "size"), [("lab", (3,)), ("spectra", (31,)), ("alpha", ())])
def test_the_jacobian_foretells_a_small_move_even_from_a_face(trained, field, size):
    model, rng = trained("CMYKT"), np.random.default_rng(0)
    tonals = rng.uniform(-50, 250, (40, 5)).clip(0)
    moves = rng.uniform(0, 0.1, tonals.shape)
    slopes = model.jacobian(tonals, of=field)
    assert slopes.shape == (40, *size, 5)
    before, after = (getattr(model.predict(at), field) for at in (tonals, tonals + moves))
    foretold = np.einsum("n...c,nc->n...", slopes, moves)
    np.testing.assert_allclose(foretold, after - before, atol=0.02 * np.abs(after - before).max())
    np.testing.assert_allclose(model.jacobian(tonals / 255, of=field, scale=1), 255 * slopes)
