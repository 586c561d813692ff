import functools
import shutil

import imagecodecs
import numpy as np
import pytest

from benchmarks import lcms
from printer_char.colorimetry.difference import delta_e00
from printer_char.colorimetry.lcms import IccProfile
from printer_char.errors import InputError
from printer_char.icc import link
from printer_char.icc.output_profile import write_icc
from printer_char.separation.press import Press

pytestmark = pytest.mark.skipif(not shutil.which("transicc"), reason="needs Little CMS")
CMYK = np.random.default_rng(0).uniform(5, 55, (200, 4))


@pytest.fixture(scope="module")
def sources(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    write_icc(trained("CMYK"), folder / "cmyk.icc", small=True)
    (folder / "rgb.icc").write_bytes(imagecodecs.cms_profile("srgb"))
    return folder


@pytest.fixture(scope="module")
def linked(trained, sources):
    """linked("cmyk", "CMYK") is a coarse link, and what writing it returned."""

    @functools.cache
    def write(source, channels, **options):
        path = sources / f"{source}-{channels}-{len(list(sources.iterdir()))}.icc"
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(link, "_NODES", {"RGB": 11, "CMYK": 9})
            written = link.write_link(
                sources / f"{source}.icc", trained(channels), path, ink_limit=240, **options
            )
        return path, written

    return write


@pytest.mark.parametrize(
    ("source", "channels", "version"), [("cmyk", "CMYK", 2), ("rgb", "CMYKOGV", 4)]
)
def test_the_validator_finds_nothing(linked, source, channels, version):
    path = linked(source, channels, **{"version": 4} if version == 4 else {})[0]
    assert pytest.importorskip("iccdev").validate_profile_file(path) == (0, "")


def test_black_text_stays_solid_and_pure_inks_stay_pure(linked):
    tints = np.concatenate([np.eye(4) * tone for tone in (0, 20, 55, 100)])
    found = lcms.through_link(tints, linked("cmyk", "CMYK")[0])

    assert (found[tints == 0] == 0).all()
    assert found[-1, 3] == 100
    np.testing.assert_allclose(found[:, 3], tints[:, 3], atol=0.5)


def test_an_rgb_sources_greys_print_in_black_alone(linked):
    greys = np.linspace(0, 255, 18)[:, None].repeat(3, axis=1)
    found = lcms.through_link(greys, linked("rgb", "CMYKOGV", version=4)[0])

    assert np.delete(found, 3, axis=1).max() == 0
    assert (found[0, 3], found[-1, 3]) == (100, 0)
    assert (np.diff(found[:, 3]) < 0).all()


def test_a_link_to_the_same_printer_keeps_the_colors_and_the_black(linked, trained, sources):
    found = lcms.through_link(CMYK, linked("cmyk", "CMYK", intent="relative")[0])
    asked = IccProfile.read(sources / "cmyk.icc").to_lab(CMYK / 100)

    assert delta_e00(Press.of(trained("CMYK")).relative_lab(found / 100), asked).mean() < 0.3
    assert np.abs(found - CMYK)[:, 3].mean() < 1


def test_the_ink_limit_holds(linked):
    heavy = np.random.default_rng(0).uniform(40, 120, (500, 4)).clip(0, 100)
    assert 230 < lcms.through_link(heavy, linked("cmyk", "CMYK")[0]).sum(axis=1).max() <= 240


def test_saving_ink_says_what_it_saves(linked, sources):
    srgb = np.random.default_rng(1).uniform(0, 255, (1000, 3))
    cmyk = lcms.convert(srgb, "*sRGB", sources / "cmyk.icc", lcms.PERCEPTUAL)
    path, written = linked("cmyk", "CMYK", save_ink=True)
    usual, saving = (lcms.through_link(cmyk, p).sum() for p in (linked("cmyk", "CMYK")[0], path))

    assert written.saved_ink > 0.05
    assert written.saved_ink == pytest.approx(1 - saving / usual, abs=0.02)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("absent.icc", {}, "cannot read"),
        ("text.icc", {}, "not an ICC profile"),
        ("rgb.icc", {"save_ink": True}, "CMYK source"),
        ("cmyk.icc", {"intent": "vivid"}, "is not one of perceptual"),
        ("cmyk.icc", {"max_inks": 2}, "are for lists"),
    ],
)
def test_what_cannot_be_linked_is_refused(trained, sources, tmp_path, source, options, message):
    (sources / "text.icc").write_text("A profile of the artist")
    with pytest.raises(InputError, match=message):
        link.write_link(sources / source, trained("CMYK"), tmp_path / "link.icc", **options)
    assert not list(tmp_path.iterdir())
