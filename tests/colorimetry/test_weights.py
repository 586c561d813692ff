import numpy as np
import pytest

from printer_char.colorimetry.weights import (
    STORED_ILLUMINANTS,
    TABLE_WAVELENGTHS,
    Viewing,
    compute_table,
    tristimulus_weights,
    white_point,
)
from printer_char.errors import InputError


@pytest.mark.parametrize("viewing", [Viewing(name) for name in STORED_ILLUMINANTS])
def test_stored_tables_are_what_colour_science_computes(viewing):
    stored = tristimulus_weights(TABLE_WAVELENGTHS, viewing)
    np.testing.assert_allclose(stored, compute_table(viewing), atol=1e-8)


@pytest.mark.parametrize(
    ("viewing", "published"),
    [
        (Viewing("D50", 2), [96.422, 100, 82.521]),
        (Viewing("d65", 10), [94.811, 100, 107.304]),
        (Viewing("A", 2), [109.850, 100, 35.585]),
        (Viewing("FL11", 2), [100.962, 100, 64.350]),
    ],
)
def test_white_points_match_astm_e308(viewing, published):
    np.testing.assert_allclose(white_point(viewing), published, atol=0.06)


@pytest.mark.parametrize(("first", "last"), [(400, 700), (380, 730), (360, 780)])
def test_xyz_of_a_short_range_matches_colour_science(first, last):
    import colour

    wavelengths = np.arange(first, last + 1, 10)
    spectrum = np.random.default_rng(0).random(len(wavelengths))
    expected = colour.sd_to_XYZ(
        colour.SpectralDistribution(spectrum, wavelengths), illuminant=colour.SDS_ILLUMINANTS["D50"]
    )
    np.testing.assert_allclose(spectrum @ tristimulus_weights(wavelengths), expected, atol=1e-6)


def test_unknown_illuminant_is_named():
    with pytest.raises(InputError, match="'D51' is not one of"):
        Viewing("D51")
