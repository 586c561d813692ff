from pathlib import Path

import colour
import numpy as np
import pytest

from printer_char.colorimetry.difference import lch_differences
from printer_char.colorimetry.tone_value import spot_tone_value
from printer_char.measurements.reading import read_measurements
from printer_char.references.ramps import measured_ramp


@pytest.mark.parametrize(
    ("channel", "ink", "at_40"),
    [(0, "cyan", 13), (1, "magenta", 13), (2, "yellow", 13), (3, "black", 16)],
)
def test_fogra39_has_the_tone_value_increase_of_its_standard(channel, ink, at_40):
    chart = read_measurements(Path(__file__).parents[2] / "examples" / "FOGRA39L.ti3")
    tones = measured_ramp(chart, channel, ink).tone_values_at(np.array([0.4]), "colorimetric")
    assert 100 * tones[0] - 40 == pytest.approx(at_40, abs=1)


def test_sctv_is_a_ratio_of_distances_in_the_lightness_of_x_y_and_z():
    paper, tint, solid = lab = np.array([[94, 1, -3], [75, 30, 35], [62, 55, 78.0]])
    white = colour.xy_to_XYZ(colour.CCS_ILLUMINANTS["CIE 1931 2 Degree Standard Observer"]["D65"])
    values = colour.lightness(100 * colour.Lab_to_XYZ(lab) / white)
    expected = np.linalg.norm(values[1] - values[0]) / np.linalg.norm(values[2] - values[0])
    assert spot_tone_value(tint[None], paper, solid) == pytest.approx([expected])


def test_lightness_chroma_and_hue_differences_have_their_signs():
    measured, aims = np.array([[[52, 0, 10], [50, 0, 0]], [[50, 10, 0], [51, 3, 4.0]]])
    expected = [[2, 0, 200**0.5], [-1, -5, 0]]
    np.testing.assert_allclose(lch_differences(measured, aims), expected, atol=1e-12)
