import functools
import shutil
from dataclasses import replace

import imagecodecs
import numpy as np
import pytest

from benchmarks import argyll, lcms
from printer_char.colorimetry.cielab import lab_to_xyz
from printer_char.colorimetry.difference import delta_e00
from printer_char.colorimetry.lcms import IccProfile
from printer_char.colorimetry.oklab import oklab
from printer_char.errors import InputError
from printer_char.icc import output_profile as icc
from printer_char.measurements.reading import read_measurements
from printer_char.separation.separate import separate

pytestmark = pytest.mark.skipif(not shutil.which("transicc"), reason="needs Little CMS")

CASES = {
    "cmyk": ("CMYK", {"ink_limit": 260, "max_ink": {"K": 95}}),
    "rgb": ("RGB", {"version": 4}),
    "opaque": ("CMYKT", {"fix": {"T": 0}, "version": 4, "description": "Résine 透明"}),
    "seven": ("CMYKOGV", {"ink_limit": 300}),
}


@pytest.fixture(scope="module")
def profile(trained, tmp_path_factory):
    """profile("cmyk") is a model, its profile with coarse tables, and a full channel's value."""

    @functools.cache
    def write(case):
        (channels, options), path = CASES[case], tmp_path_factory.mktemp("icc") / f"{case}.icc"
        with pytest.MonkeyPatch.context() as patch:
            nodes = 25 if case in ("cmyk", "rgb") else 9
            forward = {**icc._USUAL.forward, 7: 5}
            patch.setattr(icc, "_USUAL", icc._Nodes(forward, nodes, nodes, nodes))
            icc.write_icc(trained(channels), path, **options)
        return trained(channels), path, 255 if case == "rgb" else 100

    return write


def random_tonals(model, count=200):
    return np.random.default_rng(0).random((count, model.ensemble.channels))


@pytest.mark.parametrize("case", CASES)
def test_the_validator_finds_nothing(profile, case):
    iccdev = pytest.importorskip("iccdev")
    assert iccdev.validate_profile_file(profile(case)[1]) == (0, "")


@pytest.mark.parametrize(("case", "allowed"), [("cmyk", 0.05), ("rgb", 0.05), ("seven", 0.5)])
def test_little_cms_reads_the_model_back(profile, case, allowed):
    model, path, full = profile(case)
    tonals = random_tonals(model)
    lab = lcms.convert(tonals * full, path, "*Lab", lcms.ABSOLUTE)
    assert delta_e00(lab, model.ensemble.lab(tonals)).mean() < allowed


@pytest.mark.skipif(not shutil.which("xicclu"), reason="needs ArgyllCMS")
def test_argyll_converts_both_ways(profile):
    model, path, _ = profile("cmyk")
    lab = model.ensemble.lab(tonals := 0.1 + 0.5 * random_tonals(model))
    back = argyll.look_up(lab, "xicclu", "-fb", "-ia", "-pl", path)

    assert delta_e00(argyll.predict_lab(path, tonals), lab).mean() < 0.05
    assert delta_e00(model.ensemble.lab(back), lab).mean() < 0.3


@pytest.mark.skipif(not shutil.which("icclu"), reason="needs ArgyllCMS")
def test_the_gamut_tag_is_zero_inside_only(profile):
    lab = np.array([[60, 5, 5], [90, 80, -80]])
    inside, outside = argyll.look_up(lab, "icclu", "-fg", profile("cmyk")[1])[:, 0]
    assert inside == 0
    assert outside > 0.1


def test_the_tables_hold_what_separate_finds(profile):
    model, path, _ = profile("cmyk")
    lab = model.ensemble.lab(0.1 + 0.5 * random_tonals(model))
    direct = separate(model, lab, **CASES["cmyk"][1]).tonals
    assert np.abs(lcms.convert(lab, "*Lab", path, lcms.ABSOLUTE) - direct).mean() < 0.7


@pytest.mark.parametrize("intent", range(4))
def test_no_intent_exceeds_the_limits(profile, intent):
    lab = np.random.default_rng(0).uniform([0, -60, -60], [50, 60, 60], (2000, 3))
    tonals = lcms.convert(lab, "*Lab", profile("cmyk")[1], intent)
    assert 230 < tonals.sum(axis=1).max() <= 260
    assert tonals[:, 3].max() < 95.01


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("intent", [lcms.PERCEPTUAL, lcms.RELATIVE, lcms.SATURATION])
def test_white_takes_no_ink(profile, case, intent):
    tonals = lcms.convert(np.full(3, 255), "*sRGB", profile(case)[1], intent)
    assert (tonals == (255 if case == "rgb" else 0)).all()


@pytest.mark.parametrize("case", ["cmyk", "rgb"])
def test_perceptual_greys_rise_from_the_printers_black(profile, case):
    model, path, full = profile(case)
    greys = np.arange(0, 256, 3)[:, None].repeat(3, axis=1)
    tonals = lcms.convert(greys, "*sRGB", path, lcms.PERCEPTUAL)
    lightness = model.ensemble.lab(tonals / full)[:, 0]
    inking = {name: value for name, value in CASES[case][1].items() if name != "version"}

    assert lightness[0] == pytest.approx(separate(model, [0, 0, 0], **inking).lab[0, 0], abs=0.5)
    assert (np.diff(lightness) > 0).all()
    np.testing.assert_allclose(lcms.convert(tonals, path, "*sRGB", lcms.PERCEPTUAL), greys, atol=4)


def test_perceptual_keeps_apart_the_blues_that_colorimetric_clips(profile):
    model, path, _ = profile("cmyk")
    blues = np.linspace([0, 0, 150], [0, 0, 255], 8)

    def least_step(intent):
        lab = model.ensemble.lab(lcms.convert(blues, "*sRGB", path, intent) / 100)
        return np.linalg.norm(np.diff(lab, axis=0), axis=1).min()

    assert least_step(lcms.PERCEPTUAL) > max(1, least_step(lcms.RELATIVE))


def printed(profile, srgb, intent):
    """Lab relative to the paper."""
    path = profile("cmyk")[1]
    return lcms.convert(lcms.convert(srgb, "*sRGB", path, intent), path, "*Lab", lcms.RELATIVE)


@pytest.mark.parametrize("intent", [lcms.PERCEPTUAL, lcms.RELATIVE])
def test_blue_prints_blue(profile, intent):
    blues = np.linspace([0, 0, 255], [90, 140, 255], 8)
    asked, reached = (
        oklab(lab_to_xyz(lab, np.ones(3))) @ [0, 1, 1j]
        for lab in (lcms.convert(blues, "*sRGB", "*Lab", 1), printed(profile, blues, intent))
    )
    assert np.abs(np.angle(reached / asked, deg=True)).max() < 5


@pytest.mark.parametrize("intent", [lcms.PERCEPTUAL, lcms.RELATIVE, lcms.SATURATION])
def test_greys_print_without_a_cast(profile, intent):
    greys = np.arange(60, 256, 5)[:, None].repeat(3, axis=1)
    assert np.hypot(*printed(profile, greys, intent)[:, 1:].T).max() < 0.5


def test_a_printable_teal_keeps_its_lightness(profile):
    teal = np.array([[40, 140, 130], [60, 150, 70]])
    asked = lcms.convert(teal, "*sRGB", "*Lab", lcms.RELATIVE)[:, 0]
    np.testing.assert_allclose(printed(profile, teal, lcms.PERCEPTUAL)[:, 0], asked, atol=3)


def test_saturation_prints_the_primaries_in_clean_inks(profile):
    def inks(*srgb):
        return lcms.convert(255 * np.array(srgb), "*sRGB", profile("cmyk")[1], lcms.SATURATION)

    solids = inks([0, 1, 1], [1, 0, 1], [1, 1, 0])
    np.testing.assert_allclose(solids, 100 * np.eye(4)[:3], atol=0.3)
    overprints = inks([1, 0, 0], [0, 1, 0], [0, 0, 1])
    assert overprints[np.c_[np.eye(3), np.ones(3)] > 0].max() < 0.3
    assert overprints.max(axis=1).min() > 99.7


@pytest.mark.parametrize("intent", [lcms.PERCEPTUAL, lcms.SATURATION])
def test_ramps_from_black_through_a_primary_to_white_only_grow_lighter(profile, intent):
    for corner in 255 * np.r_[np.eye(3), 1 - np.eye(3)]:
        ramp = np.r_[np.linspace(0 * corner, corner, 33), np.linspace(corner, [255] * 3, 33)]
        lightness = printed(profile, ramp, intent)[:, 0]
        assert (np.maximum.accumulate(lightness) - lightness).max() < 1


def test_a_tint_comes_back_without_other_inks(profile):
    path = profile("cmyk")[1]
    tints = np.concatenate([np.eye(4)[:3] * tone for tone in (20, 45, 70)])
    back = lcms.convert(lcms.convert(tints, path, "*Lab", 1), "*Lab", path, 1)
    assert back[tints == 0].max() < 0.3


def test_seven_inks_show_their_black_point_to_a_color_engine(profile):
    """ISO 18619 finds it by sending black through the perceptual table."""
    model, path, _ = profile("seven")
    written = IccProfile.read(path)
    black = written.to_lab(written.from_lab(np.zeros((1, 3)), lcms.PERCEPTUAL), lcms.ABSOLUTE)
    assert black[0, 0] == pytest.approx(separate(model, [0, 0, 0], ink_limit=300).lab[0, 0], abs=1)


def test_the_profile_carries_its_measurements_and_its_settings(profile):
    model, path, _ = profile("cmyk")
    patches = read_measurements(path)

    np.testing.assert_allclose(patches.tonals, model.patches.tonals, atol=1e-6)
    np.testing.assert_allclose(patches.spectra, model.patches.spectra, atol=1e-5)
    for text in ("ink_limit", "260", "max_ink"):
        assert text.encode("utf-16-be") in path.read_bytes()


def test_a_narrower_source_is_compressed_less(trained, tmp_path):
    (source := tmp_path / "srgb.icc").write_bytes(imagecodecs.cms_profile("srgb"))
    chroma = []
    for options in ({}, {"source": source}):
        icc.write_icc(trained("CMYK"), path := tmp_path / "a.icc", small=True, **options)
        inks = lcms.convert(np.array([0, 255, 140]), "*sRGB", path, lcms.PERCEPTUAL)
        chroma.append(np.hypot(*trained("CMYK").predict(inks).lab[0, 1:]))
    assert chroma[1] > chroma[0] + 1
    with pytest.raises(InputError, match="a profile of CMYK"):
        icc.write_icc(trained("CMYK"), tmp_path / "b.icc", source=path)


@pytest.fixture
def one_ink(trained):
    """The black ink of a model whose other channels are not process inks, and can be left out."""
    model = trained("CMYK")
    profile = replace(model.profile, channels=("orange", "green", "violet", "black"))
    return replace(model, profile=profile), {"C": 0, "M": 0, "Y": 0}


def test_one_ink_gives_a_grey_profile(one_ink, tmp_path):
    model, fix = one_ink
    path = tmp_path / "grey.icc"
    assert icc.write_icc(model, path, fix=fix).space == "GRAY"
    grey, tones = IccProfile.read(path), np.linspace(0, 1, 11)[:, None]
    lab = grey.to_lab(1 - tones, lcms.ABSOLUTE)

    assert pytest.importorskip("iccdev").validate_profile_file(path) == (0, "")
    assert delta_e00(lab, model.ensemble.lab(tones * [0, 0, 0, 1])).max() < 0.1
    np.testing.assert_allclose(grey.from_lab(grey.to_lab(tones)), tones, atol=0.005)
    shadows = grey.from_lab(np.array([[0.0, 0, 0], [5, 0, 0]]), lcms.PERCEPTUAL)[:, 0]
    assert shadows[0] < 0.001 < 0.01 < shadows[1]


def test_a_grey_profile_needs_an_ink_that_darkens(one_ink, tmp_path):
    model, fix = one_ink
    params = model.ensemble.params
    params = {**params, "log_primaries": params["log_primaries"][..., ::-1]}
    lightening = replace(model, ensemble=replace(model.ensemble, params=params))
    with pytest.raises(InputError, match="as ink is added"):
        icc.write_icc(lightening, tmp_path / "grey.icc", fix=fix)


def test_fixing_clear_makes_a_cmyk_profile(profile):
    model, path, _ = profile("opaque")
    tonals = random_tonals(model) * [1, 1, 1, 1, 0]
    lab = lcms.convert(100 * tonals[:, :4], path, "*Lab", lcms.ABSOLUTE)

    assert path.read_bytes()[16:20] == b"CMYK"
    assert "Résine 透明".encode("utf-16-be") in path.read_bytes()
    assert delta_e00(lab, model.ensemble.lab(tonals)).mean() < 0.1


def test_extra_inks_are_named(profile):
    data = profile("seven")[1].read_bytes()
    assert data[16:20] == b"7CLR"
    assert data.index(b"Cyan\0") < data.index(b"Orange\0") < data.index(b"Violet\0")


def test_an_unknown_version_is_refused(trained, tmp_path):
    with pytest.raises(InputError, match="neither 2 nor 4"):
        icc.write_icc(trained("RGB"), tmp_path / "new.icc", version=3)
    assert not list(tmp_path.iterdir())
