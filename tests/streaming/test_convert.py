import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image

from printer_char.colorimetry.difference import delta_e00
from printer_char.errors import InputError
from printer_char.rendering.source import ADOBE_RGB, SRGB
from printer_char.separation.press import Press
from printer_char.streaming import convert
from tests.cli.shell import run

DULL = np.random.default_rng(0).integers(100, 190, (8, 9, 3), np.uint8)


@pytest.fixture(autouse=True)
def coarse_tables(monkeypatch):
    monkeypatch.setattr(convert, "_OPAQUE_NODES", (17, 1))
    monkeypatch.setattr(convert, "_TRANSLUCENT_NODES", (9, 9))
    monkeypatch.setattr(convert, "_STRIP_PIXELS", 27)


def tonals_in(path):
    pixels = tifffile.imread(path)
    return pixels.reshape(-1, pixels.shape[-1]) / 0xFFFF


def test_a_picture_prints_the_colors_of_its_own_profile(trained, tmp_path):
    model, adobe = trained("CMYK"), imagecodecs.cms_profile("adobergb")
    image, output, proof = (tmp_path / name for name in ("in.tif", "out.tif", "proof.png"))
    turned = [(274, "H", 1, 6, True)]
    tifffile.imwrite(
        image, DULL, iccprofile=adobe, resolution=(100, 100), resolutionunit=3, extratags=turned
    )
    shares = []
    convert.convert_image(
        model, image, output, intent="relative", proof=proof, progress=shares.append
    )
    printed = Press.of(model).relative_lab(tonals_in(output))
    rgb = DULL.reshape(-1, 3) / 255

    assert np.median(delta_e00(printed, ADOBE_RGB.to_lab(rgb))) < 0.2
    assert np.median(delta_e00(printed, SRGB.to_lab(rgb))) > 1
    shown = np.asarray(Image.open(proof)).reshape(-1, 3) / 255
    assert np.median(delta_e00(printed, SRGB.to_lab(shown))) < 0.5
    with Image.open(output) as written:
        assert (written.mode, written.info["dpi"]) == ("CMYK", (254, 254))
        assert written.tag_v2[274] == 6
    assert shares[-1] == 1


def test_alpha_prints_as_translucency_in_a_smooth_gradient(bundle, trained, tmp_path):
    alpha = np.linspace(0.4, 0.9, 64)
    texture = np.c_[np.tile([0.6, 0.5, 0.4], (64, 1)), alpha][None]
    imagecodecs.imwrite(image := tmp_path / "in.png", np.rint(texture * 0xFFFF).astype("u2"))
    result = run("convert", bundle("CMYKT"), image, "-o", tmp_path / "out.tif")
    printed = trained("CMYKT").predict(tonals_in(tmp_path / "out.tif"), scale=1)

    assert "with its alpha as translucency" in result.stderr
    np.testing.assert_allclose(printed.alpha, alpha, atol=0.05)
    assert delta_e00(printed.lab[1:], printed.lab[:-1]).max() < 0.5


@pytest.mark.parametrize("extra", ["unassalpha", "assocalpha"])
def test_on_paper_what_is_transparent_takes_no_ink(trained, tmp_path, extra):
    half = 100 if extra == "unassalpha" else 50
    pixels = np.array([[[0, 0, 0, 0], [half] * 3 + [128], [177] * 3 + [255]]], np.uint8)
    tifffile.imwrite(tmp_path / "in.tif", pixels, photometric="rgb", extrasamples=[extra])
    convert.convert_image(trained("RGB"), tmp_path / "in.tif", tmp_path / "out.tif")
    clear, half_covered, same_grey = tonals_in(tmp_path / "out.tif")

    assert (clear == 1).all()
    np.testing.assert_allclose(half_covered, same_grey, atol=0.005)


def test_only_our_own_pictures_are_replaced(trained, tmp_path):
    image, output, proof = (tmp_path / name for name in ("in.png", "out.tif", "proof.png"))
    imagecodecs.imwrite(image, DULL)
    for _ in range(2):
        convert.convert_image(trained("RGB"), image, output, proof=proof)
    tifffile.imwrite(output, DULL)
    for wrong, message in [
        ({"output": output}, "not an image that printer-char wrote"),
        ({"output": tmp_path / "new.tif", "proof": image}, "also an input"),
        ({"output": tmp_path / "new.jpg"}, "end `output` in .tif"),
    ]:
        with pytest.raises(InputError, match=message):
            convert.convert_image(trained("RGB"), image, **wrong)
    np.testing.assert_array_equal(tifffile.imread(output), DULL)
