"""What is known of a scale comes before a guess, and what is open is refused."""

from dataclasses import replace

import numpy as np
import pytest

from printer_char.errors import InputError
from printer_char.measurements.conforming import conform
from printer_char.measurements.patches import Device
from printer_char.measurements.reading import read_measurements, read_recipes
from tests.measurements.charts import BANDS, CMYK, cgats, save, simulated_chart

CHART = simulated_chart(levels=5)
SOLID = simulated_chart("CMYK", levels=5, scale=255)  # As a 3D printer names and scales them.
# Two patches whose spectra in percent could be those of light colors on 0-1.
BLACKS = CHART.take([129, 159])
TINTS = np.flatnonzero(CHART.tonals.max(axis=1) <= 0.25)
LAB = ["LAB_L", "LAB_A", "LAB_B"]


def table(patches, scale=100, reading_scale=1, *, tonals=True, bands=BANDS):
    names = ["SAMPLE_ID", *patches.device.channels * tonals, *bands]
    values = np.c_[patches.tonals[:, : 9 * tonals] * scale, patches.spectra * reading_scale]
    rows = [[label, *row] for label, row in zip(patches.ids, values.round(7), strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in [names, *rows])


def read(folder, *texts, **options):
    for name in {"reference", "replace"} & options.keys():
        options[name] = save(folder, options[name], name)
    return read_measurements([save(folder, t, f"{n}.csv") for n, t in enumerate(texts)], **options)


def assert_same(found, expected):
    np.testing.assert_allclose(found.tonals, expected.tonals, atol=1e-6)
    np.testing.assert_allclose(found.lab, expected.lab, atol=0.01)


@pytest.fixture
def blacks():
    return replace(
        BLACKS, spectra=np.full_like(BLACKS.spectra, 0.008), lab=np.tile([7.226, 0, 0], (2, 1))
    )


def test_blacks_in_percent_are_refused_alone(tmp_path, blacks):
    with pytest.raises(InputError, match="light colors on 0-1, or blacks in percent"):
        read(tmp_path, table(blacks, reading_scale=100))
    assert_same(read(tmp_path, table(blacks, reading_scale=100), reading_scale=100), blacks)


@pytest.mark.parametrize("unit", [" (%)", " [0-100]", "%"])
def test_a_unit_tells_the_scale_of_readings(tmp_path, blacks, unit):
    assert_same(read(tmp_path, table(blacks, 100, 100, bands=[b + unit for b in BANDS])), blacks)


def test_a_ti3_is_in_percent_and_a_tables_own_lab_tells_too(tmp_path, blacks):
    values = np.c_[blacks.tonals * 100, blacks.spectra * 100]
    assert_same(read(tmp_path, cgats([*CMYK, *BANDS], values, identifier="CTI3")), blacks)
    assert_same(read(tmp_path, cgats([*CMYK, *BANDS, *LAB], np.c_[values, blacks.lab])), blacks)
    xyz = cgats(
        [*CMYK, "XYZ_X", "XYZ_Y", "XYZ_Z"], [[0, 0, 0, 100, 0.8, 0.8, 0.7]], identifier="CTI3"
    )
    assert read(tmp_path, xyz).lab[0, 0] == pytest.approx(7.2, abs=0.1)
    with pytest.raises(InputError, match="even the unprinted patch is black"):
        read(tmp_path, xyz.replace("100", "0"))


@pytest.mark.parametrize("tonals", [True, False])
@pytest.mark.parametrize("chart_scale", [1, 100])
def test_reread_blacks_in_percent_follow_their_neighbors_not_the_misread(
    tmp_path, blacks, chart_scale, tonals
):
    misread = replace(CHART, spectra=CHART.spectra.copy())
    misread.spectra[[129, 159]] = 0.8
    again = table(blacks, reading_scale=100, tonals=tonals)
    assert_same(
        read(tmp_path, table(misread, 100, chart_scale), replace=again).take([129, 159]), blacks
    )


def test_reread_paper_on_0_1_is_not_black_because_its_chart_is_in_percent(tmp_path):
    assert_same(read(tmp_path, table(CHART, 100, 100), replace=table(CHART.take([0]))), CHART)


def test_blacks_follow_another_sheet_a_model_or_a_reference_and_its_model(tmp_path, blacks):
    sheet = table(blacks, reading_scale=100)
    assert_same(read(tmp_path, sheet, table(CHART)).take([0, 1]), blacks)
    assert_same(read(tmp_path, sheet, like=CHART), blacks)
    bare = table(blacks, reading_scale=100, tonals=False)
    assert_same(read(tmp_path, bare, reference=table(blacks), like=CHART), blacks)


def test_light_tints_follow_a_model_a_device_or_another_sheet_and_are_refused_alone(tmp_path):
    tints = SOLID.take(TINTS)
    sheet = table(tints, 255)
    assert_same(read(tmp_path, sheet, like=SOLID), tints)
    assert_same(read(tmp_path, sheet, like=SOLID.device), tints)
    assert_same(read(tmp_path, sheet, table(SOLID, 255)).take(np.arange(len(tints))), tints)
    assert_same(read(tmp_path, table(tints, tonals=False), reference=sheet, like=SOLID), tints)
    assert read_recipes(save(tmp_path, sheet), like=SOLID.device).tonals.max() == 0.25
    with pytest.raises(InputError, match="scale unclear"):
        read(tmp_path, sheet)


@pytest.mark.parametrize("known", [1, 100, 255])
@pytest.mark.parametrize("scale", [1, 100, 255])
def test_a_whole_chart_keeps_its_own_scale_whatever_the_models(tmp_path, scale, known):
    like = replace(SOLID, device=replace(SOLID.device, scale=known))
    for model in (like, like.device):
        assert_same(read(tmp_path, table(SOLID, scale), like=model), SOLID)


def test_tints_whose_colors_speak_against_the_models_scale_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"fit device values on 0-255, but .* on 0-100"):
        read(tmp_path, table(SOLID.take(TINTS), 255), like=simulated_chart("CMYK", levels=5))


def test_a_typo_is_not_a_scale_other_than_the_models(tmp_path):
    sheet = table(CHART.take(TINTS)).replace(",25.0,", ",250.0,", 1)
    with pytest.raises(InputError, match="250 is outside 0-100"):
        read(tmp_path, sheet, like=CHART)


def test_rgb_shadows_that_reach_100_are_not_white(tmp_path):
    text = "R,G,B,L,a,b\n100,100,100,42,0,0\n0,0,0,5,0,0\n"
    with pytest.raises(InputError, match="scale unclear"):
        read(tmp_path, text)
    assert read(tmp_path, text, like=Device(tuple("RGB"), 255, additive=True)).device.scale == 255
    rows = [line.split(",") for line in text.split()]
    assert read(tmp_path, cgats(rows[0], rows[1:], 'ORIGINATOR "i1Profiler"')).device.scale == 255


@pytest.mark.parametrize(
    "header",
    [
        "C (0-255),M (0-255),L,a,b",
        "C [0..255],M,L,a,b",
        "C (8 bit),M (8-bit),L,a,b",
        "C,M,L,a,b\n0-255,0-255,-,-,-",
        "Device scale: 255\nC,M,L,a,b",
    ],
)
def test_a_header_tells_the_device_scale_even_against_a_models(tmp_path, header):
    patches = read(tmp_path, f"{header}\n51,0,80,0,0\n", like=Device(("C", "M"), 100))
    assert patches.tonals.tolist() == [[0.2, 0]]


def test_channels_on_two_scales_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"on 0-255 and M .* on 0-100"):
        read(tmp_path, "C (0-255),M (%),L,a,b\n51,0,80,0,0\n")


def test_a_guess_gives_way_when_the_patches_meet_a_model(tmp_path):
    model = replace(CHART, device=replace(CHART.device, scale=255))
    guessed = read(tmp_path, table(CHART.take(TINTS), 255))
    assert guessed.device.scale == 100
    assert_same(conform(guessed, model), CHART.take(TINTS))
    assert_same(conform(read(tmp_path, table(CHART)), model), CHART)
    stated = read(tmp_path, table(CHART.take(TINTS)), scale=100)
    assert_same(conform(stated, model), CHART.take(TINTS))


def one_patch(spectrum):
    return cgats(["SAMPLE_ID", *CMYK, *BANDS], [[1, 100, 0, 100, 0, *spectrum]])


def test_a_lone_patch_shows_its_scale_by_a_clear_hue_or_by_passing_white(tmp_path):
    assert read(tmp_path, one_patch(np.linspace(0.1, 0.8, 31))).spectra.max() == 0.8
    assert read(tmp_path, one_patch([2] * 31)).spectra.max() == 0.02


@pytest.mark.parametrize("scale", [1, 100])
def test_with_no_neighbor_to_ask_a_reread_patch_is_on_its_charts_scale(tmp_path, scale):
    rows = [[1, 100, 0, 100, 0, *[0.05 * scale] * 31], [2, 0, 0, 0, 0, *[0.9 * scale] * 31]]
    patches = read(
        tmp_path, cgats(["SAMPLE_ID", *CMYK, *BANDS], rows), replace=one_patch([0.5] * 31)
    )
    assert patches.spectra[0, 0] == 0.5 / scale


def test_a_sheet_far_beyond_the_models_scale_has_its_own_though_it_has_no_solid(tmp_path):
    sheet = replace(SOLID, tonals=SOLID.tonals * 0.9)
    assert_same(read(tmp_path, table(sheet, 255), like=CHART.device), sheet)


def test_channels_are_put_in_the_order_of_the_first_sheet_or_the_model(tmp_path):
    inks = "LGOMCCHANNEL01 \"InkName = '{}'\"\nLGOMCCHANNEL02 \"InkName = '{}'\""
    orange_first, black_first = (
        cgats(["2CLR_1", "2CLR_2", *LAB], [[100, 0, 50, 0, 0]], inks.format(*names))
        for names in (("Orange", "Black"), ("Black", "Orange"))
    )
    assert read(tmp_path, orange_first, black_first).tonals.tolist() == [[1, 0], [0, 1]]
    model = read(tmp_path, orange_first)
    assert conform(read(tmp_path, black_first), model).tonals.tolist() == [[0, 1]]
