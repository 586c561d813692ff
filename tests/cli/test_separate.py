import csv
import io
from dataclasses import replace

import numpy as np
import pytest

from printer_char.colorimetry.cielab import lab_to_xyz, xyz_to_lab
from printer_char.measurements.lists import open_list
from printer_char.measurements.sheets.decoding import Given
from printer_char.streaming.targets import TargetReader
from tests.cli.shell import run
from tests.measurements.charts import cgats, save


def table(result):
    assert result.exit_code == 0, result.output
    return list(csv.DictReader(io.StringIO(result.stdout)))


def test_a_bare_color_is_separated_and_the_limit_is_stated(bundle):
    result = run("separate", bundle("CMYK"), stdin="60 10 -10\n50 120 120\n")
    inside, outside = table(result)

    assert " ".join(inside) == "C M Y K LAB_L LAB_A LAB_B DE00"
    assert float(inside["DE00"]) < 0.01 < 1 < float(outside["DE00"])
    assert "no header: reading L* a* b*" in result.stderr
    assert "300 % (usual for coated paper, which the chart looks like)" in result.stderr
    assert "1 of 2 colors are missed by over 1 dE00: line 2 by" in result.stderr


def test_predictions_go_back_with_their_names_and_alpha(bundle):
    model = bundle("CMYKT")
    predicted = run("predict", model, stdin="SAMPLE_ID,C,M,Y,K,T\n007,60,20,0,30,200\n")
    (wanted,), (found,) = table(predicted), table(run("separate", model, stdin=predicted.stdout))

    assert found["SAMPLE_ID"] == "007"
    assert float(found["ALPHA"]) == pytest.approx(float(wanted["ALPHA"]), abs=0.002)
    assert float(found["T"]) > 100
    (found,) = table(run("separate", model, "--fix", "T=0", stdin=predicted.stdout))
    missed_by = abs(float(found["ALPHA"]) - float(wanted["ALPHA"]))
    assert list(found)[-2:] == ["DE00", "ALPHA_ERROR"]
    assert float(found["ALPHA_ERROR"]) == pytest.approx(missed_by, abs=2e-5)
    assert missed_by > 0.05


@pytest.mark.parametrize("format", ["csv", "ti3"])
def test_a_spectrum_on_either_scale_gives_its_recipe(bundle, format):
    model = bundle("CMYK")
    spectrum = run("predict", model, "--format", format, stdin="10 40 0 30\n").stdout
    (found,) = table(run("separate", model, "--match", "spectrum", stdin=spectrum))

    tonals = [float(found[ink]) for ink in "CMYK"]
    np.testing.assert_allclose(tonals, [10, 40, 0, 30], atol=0.1)
    assert float(found["SPECTRAL_RMSE"]) < 1e-4


def test_spectra_alone_are_matched_in_lab(bundle):
    model = bundle("CMYK")
    (wanted,) = table(run("predict", model, stdin="10 40 0 30\n"))
    spectrum = run("predict", model, "--fields", "spectrum", stdin="10 40 0 30\n").stdout
    (found,) = table(run("separate", model, "--fix", "K=25", stdin=spectrum))

    assert found["K"] == "25"
    assert float(found["LAB_L"]) == pytest.approx(float(wanted["LAB_L"]), abs=0.05)


@pytest.mark.parametrize(
    ("words", "text", "message"),
    [
        ((), "50 0\n", "2 values a row; give L* a* b*"),
        ((), "L,a,b\n500,0,0\n", "line 2, column L: 500 is out of range"),
        ((), "C,M,Y,K\n1,2,3,4\n", "no columns LAB_L LAB_A LAB_B"),
        (("--match", "spectrum"), "L,a,b\n50,0,0\n", "no columns SPECTRAL_NM400"),
        (("--match", "hue"), "50 0 0\n", "neither lab nor spectrum"),
        ((), "NAME,HEX\nsky,80\n", "line 2, column HEX: '80' is not a color"),
        ((), "R,G,B\n0.5,0.2,0.1\n", "--scale 1"),
        ((), "L,a,b,ILLUMINANT\n50,0,0,A\n", "has Lab for A/2°"),
        ((), cgats("XYZ", [[20, 20, 20]], identifier="CTI1"), "only estimates"),
        (("--colors", "hsv"), "50 0 0\n", "--colors hsv is not one of"),
        (("--tolerance", "-1"), "50 0 0\n", "--tolerance -1"),
        (("--fields", "alpha"), "50 0 0\n", "no alpha"),
        (("--fix", "K"), "50 0 0\n", "give CHANNEL=VALUE"),
        (("--max-ink", "K=5", "--max-ink", "K=6"), "50 0 0\n", "names K twice"),
        (
            (),
            'CGATS.17\nILLUMINATION_NAME "D65"\nBEGIN_DATA_FORMAT\nLAB_L LAB_A LAB_B\n'
            "END_DATA_FORMAT\nBEGIN_DATA\n50 0 0\nEND_DATA\n",
            "has Lab for D65",
        ),
    ],
)
def test_bad_input_is_explained(bundle, words, text, message):
    result = run("separate", bundle("CMYK"), *words, stdin=text)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize("command", ["separate", "icc"])
def test_the_model_is_never_overwritten(bundle, command):
    before = (model := bundle("CMYK")).read_bytes()
    assert run(command, model, "-o", model, stdin="50 0 0\n").exit_code == 2
    assert model.read_bytes() == before


def targets(model, folder, text, colors=None):
    with open_list(save(folder, text)) as listed:
        reader = TargetReader(listed, model, colors, Given(), print)
        return np.concatenate([block.values for block in reader.blocks(spectral=False)])


@pytest.mark.parametrize(
    ("text", "colors"),
    [
        ("#CC6633\n#FFF\n", None),
        ("brick #cc6633\n# a comment\npaper #ffffff\n", None),
        ("brick;#cc6633\npaper;#ffffff\n", None),
        ("HEX\n#CC6633\nFFFFFF\n", None),
        ("Hex,Name\n#CC6633,brick\n#FFFFFF,paper\n", None),
        ("Name,B,G,R\nbrick,51,102,204\npaper,255,255,255\n", None),
        ("sRGB R,sRGB G,sRGB B\n80%,40%,20%\n100%,100%,100%\n", None),
        ("204 102 51\n255 255 255\n", "srgb"),
    ],
)
def test_srgb_is_relative_to_the_substrate(trained, tmp_path, text, colors):
    model = trained("CMYK")
    paper = model.predict([0, 0, 0, 0]).lab[0]
    brick, white = lab_to_xyz(targets(model, tmp_path, text, colors), np.ones(3))
    np.testing.assert_allclose(white, lab_to_xyz(paper, np.ones(3)), atol=1e-6)
    # What Little CMS makes of this color, from sRGB to Lab.
    np.testing.assert_allclose(xyz_to_lab(brick, white), [55.24, 38.83, 47.01], atol=0.05)


def test_lch_xyz_and_paired_spectra_are_absolute(trained, tmp_path):
    model = trained("CMYK")
    paired = ["SPECTRAL_NM", "SPECTRAL_PCT"] * 31
    pairs = [cell for nm in range(400, 701, 10) for cell in (nm, 18.4187)]
    for text, lab in [
        ("L*,C*,h\n50,20,270\n", [50, 0, -20]),
        ("X,Y,Z\n17.7597,18.4187,15.1993\n", [50, 0, 0]),
        (cgats(paired, [pairs]), [50, 0, 0]),
        (cgats([*"Lab", *paired], [[51, 0, 0, *pairs]]), [51, 0, 0]),
        (cgats([*"Lab", *paired], [[51, 0, 0, *pairs]], "ILLUMINANT TL84"), [50, 0, 0]),
    ]:
        np.testing.assert_allclose(targets(model, tmp_path, text), [lab], atol=0.02)


def test_a_lone_spectrum_takes_the_scale_on_which_the_printer_makes_its_like(trained, tmp_path):
    model = trained("CMYK")
    names = [f"nm{nm:g}" for nm in model.wavelengths]
    black, paper = model.patches.spectra[model.patches.lab[:, 0].argsort()[[0, -1]]]
    black = 0.008 * black / black.mean()  # In percent, it would do for a light grey on 0-1.
    model = replace(model, patches=replace(model.patches, spectra=np.array([black, paper * 0.99])))
    assert targets(model, tmp_path, cgats(names, [100 * black]))[0, 0] < 10
    assert targets(model, tmp_path, cgats(names, [paper]))[0, 0] > 90


def test_a_color_past_the_tolerance_is_named_and_fails_the_run(bundle):
    words = "separate", bundle("CMYK"), "--fields", "xyz,uncertainty", "--tolerance"
    listed = "Name,L,a,b\ngrey,60,0,0\nneon,50,120,120\n"
    result = run(*words, 2, stdin=listed)
    assert (result.exit_code, result.stdout.count("\n")) == (1, 3)
    assert "1 of 2 colors are missed by over 2 dE00: 'neon' by" in result.stderr
    grey, _ = table(run(*words, 60, stdin=listed))
    assert " ".join(list(grey)[5:]) == "XYZ_X XYZ_Y XYZ_Z UNCERTAINTY DE00"
    assert float(grey["XYZ_Y"]) == pytest.approx(28.12, abs=0.02)


def test_a_spot_color_keeps_to_few_inks_and_no_small_dot(bundle):
    model = bundle("CMYK")
    color = run("predict", model, "--fields", "lab", stdin="3 60 40 15\n").stdout
    (found,) = table(run("separate", model, "--max-inks", 2, "--min-dot", 20, stdin=color))
    used = [float(found[ink]) for ink in "CMYK" if float(found[ink])]
    assert len(used) == 2
    assert min(used) >= 20


def test_an_empty_alpha_cell_asks_for_no_alpha(bundle):
    model = bundle("CMYKT")
    rows = table(run("separate", model, stdin="L,a,b,ALPHA\n50,9,9,\n60,0,0,0.5\n70,0,9,\n"))
    plain = table(run("separate", model, stdin="L,a,b\n50,9,9\n70,0,9\n"))
    assert [row.pop("ALPHA_ERROR") == "" for row in rows] == [True, False, True]
    assert rows[::2] == plain
