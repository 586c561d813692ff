import colour
import numpy as np
import pytest

from printer_char.colorimetry.difference import de00_metric, delta_e00

# Sharma, Wu and Dalal (2005), "The CIEDE2000 color-difference formula", Table I.
SHARMA = """
50 2.6772 -79.7751 50 0 -82.7485 2.0425
50 3.1571 -77.2803 50 0 -82.7485 2.8615
50 2.8361 -74.0200 50 0 -82.7485 3.4412
50 -1.3802 -84.2814 50 0 -82.7485 1.0000
50 -1.1848 -84.8006 50 0 -82.7485 1.0000
50 -0.9009 -85.5211 50 0 -82.7485 1.0000
50 0 0 50 -1 2 2.3669
50 -1 2 50 0 0 2.3669
50 2.49 -0.001 50 -2.49 0.0009 7.1792
50 2.49 -0.001 50 -2.49 0.0010 7.1792
50 2.49 -0.001 50 -2.49 0.0011 7.2195
50 2.49 -0.001 50 -2.49 0.0012 7.2195
50 -0.001 2.49 50 0.0009 -2.49 4.8045
50 -0.001 2.49 50 0.0010 -2.49 4.8045
50 -0.001 2.49 50 0.0011 -2.49 4.7461
50 2.5 0 50 0 -2.5 4.3065
50 2.5 0 73 25 -18 27.1492
50 2.5 0 61 -5 29 22.8977
50 2.5 0 56 -27 -3 31.9030
50 2.5 0 58 24 15 19.4535
50 2.5 0 50 3.1736 0.5854 1.0000
50 2.5 0 50 3.2972 0 1.0000
50 2.5 0 50 1.8634 0.5757 1.0000
50 2.5 0 50 3.2592 0.3350 1.0000
60.2574 -34.0099 36.2677 60.4626 -34.1751 39.4387 1.2644
63.0109 -31.0961 -5.8663 62.8187 -29.7946 -4.0864 1.2630
61.2901 3.7196 -5.3901 61.4292 2.2480 -4.9620 1.8731
35.0831 -44.1164 3.7933 35.0232 -40.0716 1.5901 1.8645
22.7233 20.0904 -46.6940 23.0331 14.9730 -42.5619 2.0373
36.4612 47.8580 18.3852 36.2715 50.5065 21.2231 1.4146
90.8027 -2.0831 1.4410 91.1528 -1.6435 0.0447 1.4441
90.9257 -0.5406 -0.9208 88.6381 -0.8985 -0.7239 1.5381
6.7747 -0.2908 -2.4247 5.8714 -0.0985 -2.2286 0.6377
2.0776 0.0795 -1.1350 0.9033 -0.0636 -0.5514 0.9082
"""


@pytest.mark.parametrize("line", SHARMA.strip().splitlines())
def test_sharma_pairs(line):
    values = np.array(line.split(), float)
    assert delta_e00(values[:3], values[3:6]) == pytest.approx(values[6], abs=6e-5)


def test_random_pairs_match_colour_science():
    first, second = np.random.default_rng(0).uniform([0, -90, -90], [100, 90, 90], (2, 5000, 3))
    np.testing.assert_allclose(delta_e00(first, second), colour.delta_E(first, second), atol=1e-3)


def test_the_metric_gives_the_de00_of_a_small_step():
    rng = np.random.default_rng(0)
    lab = np.r_[rng.uniform([0, -90, -90], [100, 90, 90], (2000, 3)), [[50, 0, 0]]]
    steps = rng.normal(0, 0.05, lab.shape)
    lengths = np.linalg.norm(de00_metric(lab) @ steps[..., None], axis=(1, 2))
    assert lengths == pytest.approx(colour.delta_E(lab, lab + steps, "CIE 2000"), rel=0.01)
