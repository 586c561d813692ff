import numpy as np
import pytest

from printer_char.rendering.gamut import Gamut, gamut_of

CENTER = np.array([50.0, 0, 0])


def test_a_concave_solid_keeps_its_hollows():
    rays = np.random.default_rng(0).normal(size=(8000, 3))
    rays /= np.linalg.norm(rays, axis=1, keepdims=True)
    radii = 30 + 6 * np.cos(3 * np.arctan2(rays[:, 2], rays[:, 1])) * (1 - rays[:, 0] ** 2)
    inside = rays[:500] * 10
    gamut = Gamut.around(CENTER + np.r_[rays * radii[:, None], inside], CENTER)

    assert gamut.volume == pytest.approx(4 / 3 * np.pi * (radii**3).mean(), rel=0.01)
    np.testing.assert_allclose(gamut.radii(rays[:200]), radii[:200], atol=0.1)
    outline = gamut.slice(50)
    expected = 30 + 6 * np.cos(3 * np.arctan2(outline[:, 1], outline[:, 0]))
    np.testing.assert_allclose(np.hypot(*outline.T), expected, atol=0.3)
    assert (outline[0] == outline[-1]).all()
    assert np.linalg.norm(np.diff(outline, axis=0), axis=1).max() < 5
    assert gamut.slice(95).shape == (0, 2)


def test_a_lower_ink_limit_shrinks_the_gamut(trained):
    volumes = [gamut_of(trained("CMYK"), limit).volume for limit in (80, 160, None)]
    assert volumes[0] < 0.9 * volumes[1] < 0.9 * volumes[2]
