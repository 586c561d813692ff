import colour
import numpy as np

from printer_char.colorimetry.cielab import PCS_WHITE
from printer_char.colorimetry.oklab import oklab
from printer_char.colorimetry.srgb import srgb_to_xyz
from printer_char.rendering.source import ADOBE_RGB

RGB = np.random.default_rng(0).uniform(0.2, 1, (500, 3))


def test_oklab_agrees_with_colour_science():
    theirs = colour.XYZ_to_Oklab(colour.sRGB_to_XYZ(RGB))
    np.testing.assert_allclose(oklab(srgb_to_xyz(RGB, PCS_WHITE) / PCS_WHITE), theirs, atol=5e-4)


def test_adobe_rgb_agrees_with_colour_science():
    d50 = colour.XYZ_to_xy(PCS_WHITE)
    xyz = colour.RGB_to_XYZ(RGB, "Adobe RGB (1998)", d50, "Bradford", apply_cctf_decoding=True)
    np.testing.assert_allclose(ADOBE_RGB.to_lab(RGB), colour.XYZ_to_Lab(xyz, d50), atol=0.02)
