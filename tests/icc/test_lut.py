from dataclasses import replace

import h5py
import numpy as np
import pytest
from scipy.interpolate import interpn

from printer_char.colorimetry.difference import delta_e00
from printer_char.errors import InputError
from printer_char.icc.lut import write_lut
from printer_char.rendering.rgb_table import _without_sharp_bends
from printer_char.rendering.source import SRGB
from printer_char.separation.press import Press
from printer_char.separation.separate import separate
from tests.cli.shell import run

AXES = ("red", "green", "blue", "alpha")


def test_interpolating_the_table_gives_what_separate_does(trained, tmp_path):
    model, path = trained("CMYKT"), tmp_path / "table.h5"
    write_lut(model, path, nodes=13, alpha_nodes=7, materials=True)
    points = np.random.default_rng(0).uniform(0.3, 0.9, (300, 4))
    with h5py.File(path) as file:
        tonals = interpn([file[axis][()] for axis in AXES], file["tonals"][()], points)
        assert file["channels"].asstr()[()].tolist() == list("CMYKT")
        np.testing.assert_allclose(file["materials"][()].sum(axis=-1), 1, atol=1e-5)
        assert (file["tonals"][-1, -1, -1, -1] == 0).all()

    lab = Press.of(model).absolute_lab(SRGB.to_lab(points[:, :3]))
    direct = separate(model, lab, alpha=points[:, 3])
    in_gamut = (direct.de00 < 0.1) & (np.abs(direct.alpha - points[:, 3]) < 0.01)
    printed = model.predict(tonals[in_gamut])
    assert in_gamut.sum() > 50
    assert delta_e00(printed.lab, direct.lab[in_gamut]).mean() < 0.6  # For so few nodes.
    assert np.abs(printed.alpha - points[in_gamut, 3]).mean() < 0.02


def test_a_printer_without_alpha_has_one_opaque_node(bundle, tmp_path):
    words = "lut", bundle("CMYK"), "-o", tmp_path / "table.h5", "--nodes", 9, "--ink-limit", 200
    assert run(*words).exit_code == 0
    assert run(*words, "--intent", "saturation").exit_code == 0
    with h5py.File(tmp_path / "table.h5") as file:
        tonals = file["tonals"][()]
        assert file["alpha"][()].tolist() == [1]

    assert tonals.shape == (9, 9, 9, 1, 4)
    assert 199 < tonals.sum(axis=-1).max() <= 200
    assert tonals[-1, -1, 0, 0].tolist() == [0, 0, 100, 0]


def test_sharp_bends_are_eased_and_the_rest_is_left_alone():
    red = np.linspace(0, 1, 33)[:, None, None, None, None] * np.ones((33, 33, 33, 1, 1))
    step = 0.2 * red + 0.6 * (red > 0.5)
    table = np.concatenate([step, 1 - step], axis=-1)
    eased = _without_sharp_bends(table)

    assert np.abs(np.diff(eased, 2, axis=0)).max() < 0.1
    np.testing.assert_array_equal(eased[:10], table[:10])
    np.testing.assert_allclose(eased.sum(axis=-1), 1)


def test_a_table_keeps_apart_the_inks_that_the_chart_did(trained, tmp_path):
    patches = trained("CMYK").patches
    model = replace(trained("CMYK"), patches=patches.take(patches.tonals[:, :2].min(axis=1) < 0.1))
    write_lut(model, tmp_path / "table.h5", nodes=7, intent="saturation")
    with h5py.File(tmp_path / "table.h5") as file:
        assert file["tonals"][..., :2].min(axis=-1).max() == 0


@pytest.mark.parametrize(
    ("channels", "options", "message"),
    [
        ("CMYK", {"materials": True}, "for 3D printers"),
        ("CMYK", {"alpha_nodes": 5}, "no alpha"),
        ("CMYK", {"nodes": 1}, "from 2 to 65"),
        ("CMYKT", {"nodes": 65}, "is the limit"),
    ],
)
def test_impossible_tables_are_refused(trained, tmp_path, channels, options, message):
    with pytest.raises(InputError, match=message):
        write_lut(trained(channels), tmp_path / "table.h5", **options)
