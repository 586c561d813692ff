import csv
import io

import numpy as np
import pytest

from printer_char.icc import output_profile as icc
from tests.cli.shell import run


def table(result):
    assert result.exit_code == 0, result.output
    return list(csv.DictReader(io.StringIO(result.stdout)))


def test_a_bare_color_is_separated_and_the_limit_is_stated(bundle):
    result = run("separate", bundle("CMYK"), stdin="60 10 -10\n50 120 120\n")
    inside, outside = table(result)

    assert " ".join(inside) == "C M Y K LAB_L LAB_A LAB_B DE00"
    assert float(inside["DE00"]) < 0.01 < 1 < float(outside["DE00"])
    assert "no header: reading L* a* b*" in result.stderr
    assert "% (the lowest total within 0.5 L* of the darkest color)" in result.stderr
    assert "1 of 2 colors are missed" in result.stderr


def test_predictions_go_back_with_their_names_and_alpha(bundle):
    model = bundle("CMYKT")
    predicted = run("predict", model, stdin="SAMPLE_ID,C,M,Y,K,T\n007,60,20,0,30,200\n")
    (wanted,), (found,) = table(predicted), table(run("separate", model, stdin=predicted.stdout))

    assert found["SAMPLE_ID"] == "007"
    assert float(found["ALPHA"]) == pytest.approx(float(wanted["ALPHA"]), abs=0.002)
    assert float(found["T"]) > 100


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
        ((), "L,a,b\n500,0,0\n", "line 2, column L: '500' is out of range"),
        ((), "C,M,Y,K\n1,2,3,4\n", "no columns LAB_L LAB_A LAB_B"),
        (("--match", "spectrum"), "L,a,b\n50,0,0\n", "no columns SPECTRAL_NM400"),
        (("--match", "hue"), "50 0 0\n", "neither lab nor spectrum"),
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


def test_icc_writes_a_profile_and_says_what_it_is(bundle, tmp_path, monkeypatch):
    monkeypatch.setattr(icc, "_COLORIMETRIC_NODES", 9)
    monkeypatch.setattr(icc, "_MAPPED_NODES", 9)
    output = tmp_path / "press.icc"
    result = run("icc", bundle("CMYK"), "-o", output, "--ink-limit", 280, "--icc-version", 4)

    assert result.stderr.splitlines() == [
        "ink limit: 280 % (as asked)",
        f"Wrote {output}: version 4, CMYK (cyan, magenta, yellow, black)",
    ]
    assert output.read_bytes()[8:24] == b"\x04\x30\0\0prtrCMYKLab "
